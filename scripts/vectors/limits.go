package main

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A limit makes a file that needs n of it.
type limit struct {
	name, refusal, says string
	most                int
	file                func(n int) []byte
	// export is set if only writing meets the limit.
	export options
}

// sides gives each limit a vector at it and one over it. lowered sets the caller's limits.
func sides(limits []limit, lowered func(l limit) options) (vectors []vector) {
	for _, l := range limits {
		at, over := opens(l.name+"-at-limit", l.file(l.most)), refused(l.name+"-over-limit", l.refusal, l.says, l.file(l.most+1))
		for _, v := range []vector{at, over} {
			v.Open, v.Export = options{"password": password, "limits": lowered(l)}, l.export
			vectors = append(vectors, v)
		}
	}
	return vectors
}

const (
	usualBytes   = 512 << 20
	usualRecords = 2_000_000
	usualEntries = 100_000
)

func asUsual(limit) options { return options{} }

func smallLimits() []vector {
	const lowest = 64 // the limits that follow from others go down to this part of their usual size
	return slices.Concat(
		sides(settable(1000, 1000, 2, 3, 10, 9), func(l limit) options { return options{l.name: l.most} }),
		sides(derived(usualBytes/lowest, usualRecords/lowest), func(limit) options {
			return options{"unpackedBytes": usualBytes / lowest, "records": usualRecords / lowest}
		}),
		sides(fixed(), asUsual),
		[]vector{{Name: "limit-raised", Refusal: "bad_option", Open: options{"limits": options{"depth": 257}}, data: []byte(character)}},
	)
}

func largeCases() []vector {
	usual := settable(544<<20, usualBytes, usualEntries, usualRecords, 50_000_000, 0)
	return sides(slices.Concat(usual[:len(usual)-1], derived(usualBytes, usualRecords), fixedAndLarge()), asUsual) // containers has the iterations
}

func list(element string, n int) string {
	return strings.TrimSuffix(strings.Repeat(element+",", n), ",")
}

func numbered(n int, spell func(i int) string) []string {
	all := make([]string, n)
	for i := range all {
		all[i] = spell(i)
	}
	return all
}

// dot is a character with one member more.
func dot(member string) []byte { return gzipped([]byte(`{"name":"Dot","bio":[],` + member + `}`)) }

func lettaWith(agents int, agent, members string) []byte {
	return gzipped([]byte(`{"agents":[` + list(agent, agents) + `],` + members + `}`))
}

func settable(packed, unpacked, entries, records, values, iterations int) []limit {
	padded := func(data []byte, n int, with byte) []byte {
		return append(data, slices.Repeat([]byte{with}, n-len(data))...)
	}
	return []limit{
		{"packedBytes", "too_large", "input", packed, func(n int) []byte { return padded(gzipped([]byte(character)), n, 0) }, nil},
		{"unpackedBytes", "too_large", "unpacks", unpacked, func(n int) []byte { return gzipped(padded([]byte(character), n, ' ')) }, nil},
		{"entries", "too_many_entries", "entries", entries, func(n int) []byte { return zipped(nil, append(numbered(n-1, strconv.Itoa), "SOUL.md")...) }, nil},
		{"records", "too_large", "records", records, func(n int) []byte { return dot(`"x":[` + list("0", n) + `]`) }, nil},
		{"values", "too_large", "values", values, func(n int) []byte { return dot(`"x":[[` + list("0", n-5) + `]]`) }, nil},
		{"iterations", "too_large", "rounds", iterations, func(n int) []byte { return sealed(password, n, gzipped([]byte(payload))) }, nil},
	}
}

func derived(bytes, records int) []limit {
	deep := func(element string, n int) []byte { return dot(`"x":[[[[` + list(element, n) + `]]]]`) }
	skill := func(size int) string {
		const perSkill = 100
		return `{"files":{"SKILL.md":"---\n` + strings.Repeat("#", size-perSkill-1) + `\n---\n"}}`
	}
	const plugin, name = 8000 + len(`"p"`), 8 * len(`"Dot"`) // what the estimate gives them
	return []limit{
		{"listed", "too_large", "lists", 5 * records, func(n int) []byte { return deep(`""`, n-6) }, nil},
		{"wide-members", "too_large", "members", records, func(n int) []byte { return dot(`"x":{` + list(`"a":0`, n) + `}`) }, nil},
		{"garbage", "too_large", "UTF-8", bytes / 32, func(n int) []byte { return dot(`"x":"` + strings.Repeat("\xff", n) + `"`) }, nil},
		{"blocks", "too_large", "blocks", 2 * records, func(n int) []byte { return gzipped(inBlocks(character, n)) }, nil},
		{"frontmatter", "too_large", "frontmatter", bytes / 128, func(n int) []byte {
			return lettaWith(1, `{"name":"Dot"}`, `"skills":[`+list(skill(1024), n/1024-1)+","+skill(1024+n%1024)+`]`)
		}, nil},
		{"credential-fields", "too_large", "credential fields", records, func(n int) []byte { return deep(`{"password":"x1"}`, n) }, nil},
		{"leads", "too_large", "searched", 5 * records / 2, func(n int) []byte { return deep(`"[1,2,3]"`, n) }, options{"exact": true}},
		{"problems", "unmendable", "stopped", records / 2, func(n int) []byte {
			return gzipped(replaced([]byte(payload), `"logs":[`, `"logs":[`+list("0", n)))
		}, options{"password": password}},
		{"converted", "too_large", "another format", (2*bytes - name) / plugin, func(n int) []byte {
			return dot(`"plugins":[` + list(`"p"`, n) + `]`)
		}, options{"format": "aistack"}},
	}
}

func fixed() []limit {
	besideSoul := func(name string) []byte { return gzipped(zipped(nil, "SOUL.md", name)) }
	return []limit{
		{"depth", "too_large", "256 levels", 256, func(n int) []byte { return dot(`"x":` + strings.Repeat("[", n-1) + strings.Repeat("]", n-1)) }, nil},
		{"wrappers", "too_large", "wrapped", 6, func(n int) []byte {
			data := []byte(character)
			for range n {
				data = gzipped(data)
			}
			return data
		}, nil},
		{"gzip-members", "too_many_entries", "members", usualEntries, func(n int) []byte {
			return gzipped(append(slices.Repeat(gzipped(nil), n-1), gzipped([]byte(character))...))
		}, nil},
		{"path-length", "unsafe_path", "longer", 4096, func(n int) []byte { return besideSoul(strings.Repeat("a", n)) }, nil},
		{"path-depth", "unsafe_path", "deeper", 256, func(n int) []byte { return besideSoul(strings.Repeat("a/", n) + "a") }, nil},
		{"agents", "too_large", "1,000 agents", 1000, func(n int) []byte { return lettaWith(n, `{"name":"Dot"}`, `"blocks":[]`) }, nil},
		{"shared-mebibytes", "too_large", "share", 64, func(n int) []byte {
			return lettaWith(n, `{"name":"Dot","block_ids":["b"]}`, `"blocks":[{"id":"b","value":"`+strings.Repeat("a", 1<<20)+`"}]`)
		}, nil},
	}
}

func fixedAndLarge() []limit {
	return []limit{
		{"credentials", "too_large", "20,000", 20_000, func(n int) []byte {
			return dot(`"secrets":{` + strings.Join(numbered(n, func(i int) string {
				return fmt.Sprintf(`"K%d":"%x"`, i, sha256.Sum256([]byte(strconv.Itoa(i))))
			}), ",") + `}`)
		}, options{}},
		{"folders-in-paths", "too_many_entries", "folders", 16 * usualEntries, func(n int) []byte {
			const depth = 200
			names := numbered(n/depth, func(i int) string { return strings.Repeat("a/", depth) + strconv.Itoa(i) })
			return zipped(nil, append(names, "SOUL.md", strings.Repeat("b/", n%depth)+"b")...)
		}, nil},
		{"skill-files", "too_many_entries", "files", usualEntries, func(n int) []byte {
			return lettaWith(1, `{"name":"Dot"}`, `"skills":[{"files":{`+list(`"a":""`, n)+`}}]`)
		}, nil},
	}
}

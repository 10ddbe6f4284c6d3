package pack

import (
	"encoding/binary"
	"hash/crc32"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/unbale/unbale/core/refusal"
)

// IsDeviceName reports whether Windows takes a file of this name for a device.
func IsDeviceName(name string) bool {
	stem, _, _ := strings.Cut(strings.ToLower(name), ".")
	numbered := len(stem) == len("com1") && (stem[:3] == "com" || stem[:3] == "lpt") && stem[3] >= '0' && stem[3] <= '9'
	return numbered || slices.Contains([]string{"con", "prn", "aux", "nul"}, stem)
}

// SafeName makes text one segment of a path that every system takes, and that
// leads nowhere else. It returns otherwise if nothing is left.
func SafeName(text, otherwise string) string {
	const longest = 120
	name := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || strings.ContainsRune(`/\<>:"|?*`, r) {
			return '_'
		}
		return r
	}, text)
	if len(name) > longest {
		extension := path.Ext(name)
		name = strings.ToValidUTF8(name[:longest], "") + extension[:min(len(extension), 12)]
	}
	name = norm.NFC.String(strings.TrimRight(strings.TrimSpace(strings.ToValidUTF8(name, "")), ". "))
	switch {
	case name == "":
		return otherwise
	case IsDeviceName(name) || NeverTravels(name) != "" && NeverTravels(name+"_") != "":
		return "_" + name + "_"
	case NeverTravels(name) != "":
		return name + "_"
	}
	return name
}

// entryName returns the name of a zip's entry in UTF-8. Explorer writes names in
// the machine's code page without saying which, and the standard's is 437.
func entryName(name string, extra []byte) (string, error) {
	switch others := otherNames(name, extra); {
	case len(others) == 1 && respells(name, others[0]):
		return others[0], nil
	case len(others) > 0:
		return "", refusal.AmbiguousArchive.Because("A file in the zip has two names, and readers differ on which counts.").At(name)
	case utf8.ValidString(name):
		return name, nil
	}
	letters := make([]rune, len(name))
	for i, b := range []byte(name) {
		if letters[i] = rune(b); b >= utf8.RuneSelf {
			letters[i] = codePage437[b-utf8.RuneSelf]
		}
	}
	return string(letters), nil
}

// The upper half. Package charmap would bring every other code page into the module.
var codePage437 = []rune("ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐" +
	"└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00a0")

// otherNames returns the names in Info-ZIP's Unicode Path fields, which only some
// readers honour. Such a field counts while its checksum is that of name.
func otherNames(name string, extra []byte) (others []string) {
	const unicodePath, fieldHeader, checksumAt, nameAt = 0x7075, 4, 5, 9
	checksum := crc32.ChecksumIEEE([]byte(name))
	for len(extra) >= fieldHeader {
		field := extra[:min(len(extra), fieldHeader+int(binary.LittleEndian.Uint16(extra[2:])))]
		if binary.LittleEndian.Uint16(field) == unicodePath && len(field) > nameAt && string(field[nameAt:]) != name &&
			binary.LittleEndian.Uint32(field[checksumAt:]) == checksum {
			others = append(others, string(field[nameAt:]))
		}
		extra = extra[len(field):]
	}
	return others
}

// respells reports whether two paths differ only in segments that ASCII cannot
// spell, for which the first has another code page or a placeholder.
func respells(first, second string) bool {
	segments := func(name string) []string { return strings.Split(strings.ReplaceAll(name, `\`, "/"), "/") }
	beyondASCII := func(segment string) bool {
		return strings.ContainsFunc(segment, func(r rune) bool { return r >= utf8.RuneSelf })
	}
	return slices.EqualFunc(segments(first), segments(second), func(a, b string) bool {
		return a == b || beyondASCII(b) && (beyondASCII(a) || strings.ContainsAny(a, "_?#"))
	})
}

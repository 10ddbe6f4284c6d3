// Package skill reads the frontmatter of a SKILL.md, which in the wild is often
// not quite YAML.
package skill

import (
	"bytes"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Frontmatter is what a SKILL.md says of itself.
type Frontmatter struct {
	Name, Description string
	// Needs are the credentials that the skill asks for.
	Needs []string
	// Mended is the whole file with its frontmatter made valid, or nil if it is.
	Mended []byte
}

// Real frontmatter is a few lines; parsing more only serves a hostile file.
const longest = 32 << 10

// Parse reads frontmatter as OpenClaw does: whole, or else one entry at a time.
func Parse(file []byte) (f Frontmatter) {
	fence, block, body, ok := split(file)
	if !ok {
		return f
	}
	root := mapping(block)
	if root == nil || fence != "---" {
		if root == nil {
			block = repair(block)
			root = mapping(block)
		}
		f.Mended = append([]byte("---\n"+block), body...)
	}
	f.Name, f.Description = strings.TrimSpace(get(root, "name").Value), strings.TrimSpace(get(root, "description").Value)
	metadata := get(root, "metadata")
	for _, holder := range []*yaml.Node{metadata, get(metadata, "openclaw"), get(metadata, "clawdbot")} {
		for _, name := range append(get(get(holder, "requires"), "env").Content, get(holder, "primaryEnv")) {
			if name.Value != "" {
				f.Needs = append(f.Needs, name.Value)
			}
		}
	}
	return f
}

// split returns the opening fence, the YAML, and the rest from the closing fence on.
func split(file []byte) (fence, block string, body []byte, ok bool) {
	file = bytes.TrimLeft(file, " \t\r\n")
	first, rest, _ := bytes.Cut(file, []byte("\n"))
	if fence = string(bytes.TrimSpace(first)); !strings.HasPrefix(fence, "---") || strings.HasPrefix(fence, "----") {
		return "", "", nil, false
	}
	end := 0
	for line := range bytes.Lines(rest[:min(len(rest), longest)]) {
		if string(bytes.TrimRight(line, " \t\r\n")) == "---" {
			return fence, string(rest[:end]), rest[end:], true
		}
		end += len(line)
	}
	return "", "", nil, false
}

// mapping parses into nodes, which expands no alias. It returns nil unless the
// text is a mapping without a repeated key, or empty.
func mapping(text string) *yaml.Node {
	var parsed yaml.Node
	if yaml.Unmarshal([]byte(text), &parsed) != nil {
		return nil
	}
	if len(parsed.Content) == 0 {
		return &parsed
	}
	root, seen := parsed.Content[0], map[string]bool{}
	for i := 0; i < len(root.Content); i += 2 {
		if seen[root.Content[i].Value] {
			return nil
		}
		seen[root.Content[i].Value] = true
	}
	if root.Kind != yaml.MappingNode {
		return nil
	}
	return root
}

func get(holder *yaml.Node, key string) *yaml.Node {
	if holder != nil && holder.Kind == yaml.MappingNode {
		for i := 0; i+1 < len(holder.Content); i += 2 {
			if holder.Content[i].Value == key {
				return holder.Content[i+1]
			}
		}
	}
	return &yaml.Node{}
}

// repair quotes the value of each entry that does not parse alone, and turns
// whatever is left over into comments.
func repair(block string) string {
	var entries []string
	for line := range strings.Lines(block) {
		key, _, hasColon := strings.Cut(line, ":")
		if len(entries) == 0 || hasColon && key != "" && !strings.ContainsAny(key, " \t#\"'{[") {
			entries = append(entries, "")
		}
		entries[len(entries)-1] += line
	}
	var repaired strings.Builder
	seen := map[string]bool{}
	for _, entry := range entries {
		key, value, _ := strings.Cut(entry, ":")
		quoted := key + ": " + strconv.Quote(strings.Join(strings.Fields(value), " ")) + "\n"
		switch {
		case !seen[key] && mapping(entry) != nil:
			repaired.WriteString(entry)
		case !seen[key] && strings.TrimSpace(key) == key && mapping(quoted) != nil:
			repaired.WriteString(quoted)
		default:
			repaired.WriteString(comment(entry))
		}
		seen[key] = true
	}
	if mapping(repaired.String()) == nil { // entries that parse alone need not together
		return comment(block)
	}
	return repaired.String()
}

// comment quotes as Go does, which unlike JSON escapes every character that YAML forbids.
func comment(text string) string { return "# " + strconv.Quote(strings.TrimSpace(text)) + "\n" }

// With returns a SKILL.md for text that has no frontmatter.
func With(name, description, text string) string {
	return "---\nname: " + strconv.Quote(name) + "\ndescription: " + strconv.Quote(description) + "\n---\n\n" + text
}

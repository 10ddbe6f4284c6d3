package agent

import (
	"strings"
	"unicode"
)

// TakeInstructions returns the agent's own prompts. What its platform wrote
// about its own tools would only mislead it elsewhere, and is dropped.
func (c *Conversion) TakeInstructions(where string) string {
	var prompts []string
	for i := range c.Instructions {
		switch in := &c.Instructions[i]; {
		case in.Stock && !c.KeepStock:
			c.Drop(Instructions, i, c.From+"'s stock prompt describes tools and memory that exist only in "+c.From+".")
		case !in.Text.IsBlank():
			prompts = append(prompts, c.FillPlaceholders(c.Take(in.Text)))
			c.Keep(Instructions, 1, "In "+where+".")
		}
	}
	return Paragraphs(prompts...)
}

// MemoriesIn returns the memories of the given places, in that order. Those
// that the platform's client kept up for itself are dropped.
func (c *Conversion) MemoriesIn(places ...Place) (memories []*Memory) {
	for _, place := range places {
		for i := range c.Memories {
			switch m := &c.Memories[i]; {
			case m.Place != place:
			case m.Stock && !c.KeepStock:
				c.Drop(Memories, i, c.From+"'s client maintains this block for its own use.")
			default:
				memories = append(memories, m)
			}
		}
	}
	return memories
}

// WarnOfMissingTools lists the lines of the agent's own prompt and rules that
// name a tool which will not exist, so that the user can reword them.
func (c *Conversion) WarnOfMissingTools(missing func(*Tool) bool) {
	names := map[string]bool{}
	for i := range c.Tools {
		if tool := &c.Tools[i]; missing(tool) {
			names[tool.Name.Peek()] = true
		}
	}
	var texts []Text
	for _, in := range c.Instructions {
		if !in.Stock {
			texts = append(texts, in.Text)
		}
	}
	for i := range c.Memories {
		if m := &c.Memories[i]; m.Place == Rules && !m.Stock {
			texts = append(texts, m.Text)
		}
	}
	for _, text := range texts {
		for line := range strings.Lines(text.Peek()) {
			if namesTool(line, names) {
				c.Keep("lines that name tools", 1, "These instructions name a tool that the agent will not have in "+c.To+
					". Reword them, or add the tool there.").Name(strings.TrimSpace(line))
			}
		}
	}
}

// namesTool looks for a tool's name. One that is also an ordinary word, such as
// "memory" or "Read", counts only where the line treats it as a tool.
func namesTool(line string, names map[string]bool) bool {
	inWord := func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	for {
		start := strings.IndexFunc(line, inWord)
		if start < 0 {
			return false
		}
		before, rest := line[:start], strings.TrimLeftFunc(line[start:], inWord)
		if word := line[start : len(line)-len(rest)]; names[word] && (strings.Contains(word, "_") ||
			strings.HasSuffix(before, "`") && strings.HasPrefix(rest, "`") || strings.HasPrefix(rest, "(") || strings.HasPrefix(rest, " tool")) {
			return true
		}
		line = rest
	}
}

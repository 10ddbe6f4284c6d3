package agent

import "github.com/unbale/unbale/core/document"

// NewBuilder returns a builder with room for the agent's texts, and so many bytes
// around each message. Growing a large one would leave copies behind. Unlike
// [Agent.Outweighs] it aims at the usual size, not the worst.
func (c *Conversion) NewBuilder(perMessage, perFile int) *document.Builder {
	const forEscapes, forTheRest = 16, 16 << 10
	size := 0
	for i := range c.Documents {
		size += c.Documents[i].Content.Size() + perFile
	}
	for i := range c.Memories {
		size += c.Memories[i].Text.Size() + perFile
	}
	for i := range c.Skills {
		for _, file := range c.Skills[i].Files {
			size += file.Content.Size() + perFile
		}
	}
	size += size / forEscapes
	for i := range c.Messages {
		size += c.Messages[i].Size(perMessage)
	}
	if c.Stream != nil {
		return document.NewStream(c.Stream(size + forTheRest))
	}
	return document.NewBuilder(size + forTheRest)
}

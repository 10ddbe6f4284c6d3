package core

import (
	"cmp"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
)

// A Summary says what a bundle is and what it holds. It holds no secret.
type Summary struct {
	Format string `json:"format"`
	// Layout is the generation of the format, such as "payload v2".
	Layout    string `json:"layout"`
	Encrypted bool   `json:"encrypted"`
	// SHA256 is of the input's bytes; for a folder, of its paths and contents.
	SHA256       string `json:"sha256"`
	Size         int    `json:"size"`
	UnpackedSize int    `json:"unpackedSize"`
	// Credentials are the names of those that the agents use.
	Credentials []string       `json:"credentials"`
	Agents      []AgentSummary `json:"agents"`
	// Records counts the archive's records under the format's own names.
	Records map[string]int `json:"records"`
	// Warnings say where the file contradicts its own checksums.
	Warnings []string `json:"warnings"`
}

// An AgentSummary describes one agent.
type AgentSummary struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Model       string `json:"model"`
	// Background is set if it works behind another agent and no person talks to it.
	Background bool   `json:"background"`
	Counts     Counts `json:"counts"`
}

// Counts are how many things an agent has, in terms that all formats share.
type Counts struct {
	Memories      int `json:"memories"`
	Conversations int `json:"conversations"`
	// Messages are what was said. Tool calls and machine packets do not count.
	Messages  int `json:"messages"`
	Documents int `json:"documents"`
	Skills    int `json:"skills"`
	Tools     int `json:"tools"`
	Schedules int `json:"schedules"`
}

// Summary describes the bundle. The caller must not change its lists.
func (b *Bundle) Summary() Summary { return b.summary }

func (b *Bundle) summarise() Summary {
	s := Summary{
		Format: b.format.ID, Layout: b.model.Layout, Encrypted: b.encrypted, SHA256: hex.EncodeToString(b.digest[:]),
		Size: b.size, UnpackedSize: b.source.Size(), Records: b.model.Records, Credentials: b.scanner.Credentials(),
	}
	for _, a := range b.model.Agents {
		s.Credentials = append(s.Credentials, a.Credentials...)
		s.Agents = append(s.Agents, AgentSummary{
			Name: b.caption(a.Name), Description: b.caption(describe(a)), Model: b.caption(a.Model.Name), Background: a.Background,
			Counts: Counts{
				Memories: len(a.Memories), Conversations: len(a.Conversations), Messages: a.Count(agent.Messages),
				Documents: len(a.Documents), Skills: len(a.Skills), Tools: len(a.Tools), Schedules: len(a.Schedules),
			},
		})
	}
	s.Credentials = maskAll(s.Credentials, b.mask)
	slices.Sort(s.Credentials)
	s.Credentials = slices.Compact(s.Credentials)
	if b.format.Verify != nil {
		if mismatch := b.format.Verify(b.source); mismatch != "" {
			s.Warnings = []string{mismatch}
		}
	}
	return s
}

// describe lets a bio introduce an agent whose format has no description.
func describe(a *agent.Agent) agent.Text {
	if a.Description.IsBlank() && len(a.Persona.Bio) > 0 {
		return cmp.Or(a.Persona.Gist, a.Persona.Bio[0])
	}
	return a.Description
}

// caption makes text fit to stand in a summary, which sites publish.
func (b *Bundle) caption(text agent.Text) string {
	const longest = 2000
	shown, cut := clip(b.mask(text.Peek()), longest)
	if cut {
		shown += "…"
	}
	return shown
}

// clip cuts text to at most so many bytes, between characters; 0 is no limit.
func clip(text string, size int) (clipped string, cut bool) {
	if size <= 0 || len(text) <= size {
		return document.Storable([]byte(text)), false
	}
	return strings.ToValidUTF8(text[:size], ""), true
}

func maskAll(texts []string, mask func(string) string) []string {
	masked := make([]string, len(texts))
	for i, text := range texts {
		masked[i] = mask(text)
	}
	return masked
}

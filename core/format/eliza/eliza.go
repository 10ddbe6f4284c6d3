// Package eliza is the payload of an .eliza-agent archive, versions 1 and 2.
// Package seal has the container around it.
package eliza

import (
	"strings"
	"unicode/utf16"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
	"github.com/unbale/unbale/core/format/internal/elizachar"
	"github.com/unbale/unbale/core/limit"
	"github.com/unbale/unbale/core/scan"
)

// Format is the Eliza archive.
var Format = &format.Format{
	Info: format.Info{
		ID: "eliza", Name: "Eliza archive", Platform: elizachar.Platform, Extension: extension, Sealed: true,
		Description: "A whole agent with its conversations, encrypted, for Eliza's import.",
		Steps: []string{
			"With an agent running, open Settings, Advanced, Export/Import in Eliza's dashboard, and import the file with its password.",
			"That stores a new agent and does not start it: Eliza runs only the agent in its own configuration. To use this personality, apply it to the running agent.",
		},
	},
	Sniff: sniff, Read: read, Check: check, Write: write,
	Leftovers: leftovers, Verify: verify, Hints: hints, Rename: rename, FreshIDs: freshIDs,
	Character: characters, Sweep: sweep, Finish: finish, SizeWarning: sizeWarning, FileName: fileName,
}

const (
	extension     = ".eliza-agent"
	newestVersion = 2
	// What each generation of importer inflates at most.
	largestV1 = 16 << 20
	largestV2 = 512 << 20
)

// collections are the payload's required arrays, in the exporter's order.
var collections = []string{
	"entities", "memories", "components", "rooms", "participants", "relationships", "worlds", "tasks", "logs",
}

func sniff(src *format.Source) bool {
	root := src.Root()
	return root.Get("sourceAgentId").Exists() ||
		root.Get("agent").Exists() && root.Get("memories").Exists() && root.Get("exportedAt").Exists()
}

// A payload is the archive's one JSON object.
type payload struct {
	document.Value
	version int
}

func payloadOf(src *format.Source) payload {
	root := src.Root()
	version, _ := root.Get("version").Int()
	return payload{root, max(version, 1)}
}

// character looks a field up as the importer does: the row overlays the config.
func (p payload) character(name string) document.Value {
	if field := p.Get("agent").Get(name); field.Exists() {
		return field
	}
	return p.Get("characterConfig").Get(name)
}

// The tables that memories are stored in, where Unbale tells them apart.
const (
	messagesTable  = "messages"
	documentsTable = "documents"
	fragmentsTable = "fragments"
	segmentsTable  = "message_content_segments"
)

// A memory is the members of a memory record, found in one pass.
type memory struct {
	document.Value
	id, table, createdAt, content, metadata, entity, room, world, unique document.Value
}

func memoryOf(record document.Value) (m memory) {
	m.Value = record
	for name, member := range record.Named() {
		switch string(name) {
		case "id":
			m.id = member
		case "type":
			m.table = member
		case "createdAt":
			m.createdAt = member
		case "content":
			m.content = member
		case "metadata":
			m.metadata = member
		case "entityId":
			m.entity = member
		case "roomId":
			m.room = member
		case "worldId":
			m.world = member
		case "unique":
			m.unique = member
		}
	}
	return m
}

// tableOf says where the importer stores a memory: version 1 goes by
// metadata.type first, and version 2 by the record's own type.
func (p payload) tableOf(m *memory) string {
	own := m.table.Bytes()
	if p.version == 1 || len(own) == 0 {
		switch string(m.metadata.Get("type").Bytes()) {
		case "message":
			return messagesTable
		case "document":
			return documentsTable
		case "fragment":
			return fragmentsTable
		case "description":
			return "descriptions"
		case "custom":
			return "custom"
		}
	}
	switch string(own) {
	case "", messagesTable:
		return messagesTable
	case "document_fragments":
		return fragmentsTable
	}
	return string(own)
}

func characters(src *format.Source) []document.Value {
	return []document.Value{src.Root().Get("agent"), src.Root().Get("characterConfig")}
}

func hints(src *format.Source) (h scan.Hints) {
	p := payloadOf(src)
	h.Unset = append(elizachar.Unset(p.Get("agent")), elizachar.Unset(p.Get("characterConfig"))...)
	if p.version >= 2 {
		for _, pieces := range p.segments() {
			h.Pieces = append(h.Pieces, textsOfSegments(pieces))
		}
	}
	return h
}

func rename(src *format.Source, a *agent.Agent, name string) []document.Patch {
	p, quoted := payloadOf(src), document.Quote(name)
	patches := []document.Patch{
		document.Set(p.Get("agent"), "name", quoted),
		document.Replace(p.Get("characterConfig").Get("name"), quoted),
	}
	// The agent's own entity and room carry its name too.
	self, former := p.Get("sourceAgentId").Text(), a.Name.Peek()
	for _, collection := range []string{"entities", "rooms"} {
		for record := range p.Get(collection).Objects() {
			if label := record.Get("names").First().Or(record.Get("name")); record.Get("id").Is(self) && label.Is(former) {
				patches = append(patches, document.Replace(label, quoted))
			}
		}
	}
	return patches
}

func sizeWarning(upload format.Upload) string {
	const advice = " Omit logs, conversations or documents to make it smaller."
	switch size := upload.Size; {
	case size > largestV2:
		return "The payload is " + limit.Size(size) + ", and no Eliza importer takes more than 512 MiB." + advice
	case size > largestV1:
		return "The payload is " + limit.Size(size) + ". Released versions of Eliza refuse more than 16 MiB, so it needs a v2 importer." + advice
	}
	return ""
}

// fileName follows Eliza's exporter, which replaces UTF-16 units, not characters.
func fileName(agentName string, now agent.Time) string {
	const longest = 100 // leaves room within the 255 bytes of a file's name
	var safe []byte
	for _, unit := range utf16.Encode([]rune(agentName)) {
		switch {
		case unit >= 'A' && unit <= 'Z':
			unit += 'a' - 'A'
		case (unit < 'a' || unit > 'z') && (unit < '0' || unit > '9') && unit != '-':
			unit = '_'
		}
		safe = append(safe, byte(unit))
	}
	if len(safe) == 0 {
		safe = []byte("agent")
	}
	return strings.Join([]string{string(safe[:min(len(safe), longest)]), now.UTC().Format("2006-01-02T15-04-05")}, "-") + extension
}

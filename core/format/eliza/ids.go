package eliza

import (
	"bytes"

	"github.com/google/uuid"

	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
)

const uuidLength = 36

// An idMap gives each id of the archive one new UUID, whatever sort of record
// has it: the agent shares its own with an entity and a room.
type idMap map[string]string

func (m idMap) add(id document.Value) {
	if text := id.Text(); text != "" && m[text] == "" {
		m[text] = uuid.NewString()
	}
}

// lookUp replaces a UUID wherever it is the whole text or ends it, as in the
// channel "relationships-<agent id>". An id of another shape could as well be
// a word, so it is replaced only where a reference is expected.
func (m idMap) lookUp(text []byte, isReference bool) (string, bool) {
	if fresh, found := m[string(text)]; found && (isReference || uuid.Validate(string(text)) == nil) {
		return fresh, true
	}
	if at := len(text) - uuidLength; isReference && at > 0 {
		if fresh, found := m[string(text[at:])]; found {
			return string(text[:at]) + fresh, true
		}
	}
	return "", false
}

func namesReference(name []byte) bool {
	return string(name) == "id" || string(name) == "inReplyTo" || bytes.HasSuffix(name, []byte("Id")) || bytes.HasSuffix(name, []byte("_id"))
}

// freshIDs also follows the references that Eliza's own importer leaves
// dangling: replies, fragments' documents, and worlds' owners and roles.
func freshIDs(src *format.Source) (patches []document.Patch) {
	p, fresh := payloadOf(src), idMap{}
	fresh.add(p.Get("sourceAgentId"))
	fresh.add(p.Get("agent").Get("id"))
	for _, name := range collections {
		for record := range p.Get(name).Objects() {
			for _, member := range []string{"id", "entityId", "roomId", "worldId", "sourceEntityId", "targetEntityId"} {
				fresh.add(record.Get(member))
			}
		}
	}
	var visit func(v document.Value, keyedByID bool)
	visit = func(v document.Value, keyedByID bool) {
		name := v.Name()
		if keyedByID || len(name) == uuidLength {
			if id, found := fresh.lookUp(name, keyedByID); found {
				patches = append(patches, document.Rename(v, id))
			}
		}
		if isReference := namesReference(name); v.Kind() == document.String && (isReference || v.Length() == uuidLength+2) && string(name) != "text" {
			if id, found := fresh.lookUp(v.Bytes(), isReference); found {
				patches = append(patches, document.ReplaceText(v, id))
			}
		}
		for child := range v.Children() {
			visit(child, string(name) == "roles")
		}
	}
	visit(p.Value, false)
	return patches
}

package eliza

import (
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
)

func (c *checker) checkMemory(record document.Value) {
	m := memoryOf(record)
	c.resolve(record, "entityId", m.entity, "entities")
	c.resolve(record, "roomId", m.room, "rooms")
	if m.world.IsSet() && m.world.IsEmpty() {
		c.discard(record, "worldId", "an id")
	}
	if m.unique.Exists() && m.unique.Kind() != document.Bool {
		c.discard(record, "unique", "true or false")
	}
	c.checkMemoryTime(&m)
	// The importer hands a string to the database as if it were JSON.
	if m.content.IsText() && !document.Nested(m.content.Bytes()).Exists() {
		wrapped := document.Make(func(out *document.Builder) { out.Key("text").Raw(m.content.Raw()) })
		c.Fault(plainContent, record, "content", document.Replace(m.content, wrapped))
	}
	if m.metadata.IsText() && !document.Nested(m.metadata.Bytes()).Exists() {
		c.discard(record, "metadata", "an object")
	}
	if c.version >= 2 {
		if !m.table.IsText() || m.table.IsEmpty() {
			c.FaultSaying("Version 2 memories require their storage type", missingField, record, "type",
				format.Override(record, "type", document.Quote(c.storageType(&m)))...)
		}
		c.checkSegments(&m)
	}

	switch sort := string(m.metadata.Get("type").Bytes()); {
	case sort == "fragment" || m.table.Is("document_fragments"):
		c.checkFragment(&m, sort == "fragment")
	case sort == "document" && !m.metadata.Get("timestamp").Exists():
		c.fill(m.metadata, "timestamp", m.timestamp())
	}
}

func (c *checker) storageType(m *memory) string {
	if table := c.tableOf(m); table != fragmentsTable {
		return table
	}
	return "document_fragments"
}

func (c *checker) checkFragment(m *memory, constrained bool) {
	if c.documents == nil {
		c.documents = map[string]bool{}
		for record := range c.Get("memories").Objects() {
			if record.Get("type").Is(documentsTable) || record.Get("metadata").Get("type").Is("document") {
				c.documents[record.Get("id").Text()] = true
			}
		}
	}
	parent := m.metadata.Get("documentId")
	if parent.IsText() && c.documents[parent.Text()] {
		if constrained && !m.metadata.Get("position").Exists() {
			c.fill(m.metadata, "position", "0")
		}
		return
	}
	fix := format.Override(m.Value, "type", document.Quote(documentsTable))
	if constrained {
		fix = append(fix, format.Override(m.metadata, "type", document.Quote("document"))...)
	}
	rule := orphanFragment
	if c.version == 1 && parent.Exists() && m.metadata.Get("position").Exists() {
		rule = orphanFragmentV1
	}
	c.Fault(rule, m.Value, "metadata.documentId", fix...)
}

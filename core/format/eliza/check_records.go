package eliza

import (
	"math"
	"strconv"

	"github.com/google/uuid"

	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
	"github.com/unbale/unbale/core/limit"
)

// checkRecords goes through the tables in the order that the importer fills them.
func (c *checker) checkRecords() {
	each := func(collection string, check func(document.Value)) {
		for record := range c.Get(collection).Objects() {
			check(record)
		}
	}
	each("worlds", c.checkTime)
	each("rooms", c.checkRoom)
	each("entities", c.checkEntity)
	each("participants", c.pairChecker("entityId", "roomId", "rooms", c.checkParticipant))
	each("components", c.checkComponent)
	each("memories", c.checkMemory)
	each("relationships", c.pairChecker("sourceEntityId", "targetEntityId", "entities", c.checkTags))
	each("tasks", c.checkTask)
	each("logs", c.checkLog)
	if c.version == 1 {
		c.checkBatch("entities", 4*c.Creates["entities"])
		c.checkBatch("rooms", roomParameters(c.Get("rooms")))
	}
}

// fill faults a member that the database needs and the record lacks.
func (c *checker) fill(record document.Value, name, raw string) {
	if !record.Get(name).IsSet() {
		c.Fault(missingField, record, name, document.Set(record, name, []byte(raw)))
	}
}

// discard faults a member that the database would refuse and can do without.
func (c *checker) discard(record document.Value, name, expected string) {
	c.FaultSaying("Expected "+expected+"; the importer aborts or silently skips the record.", unusableValue, record, name, without(record, name))
}

// discardForV2 is discard for what only the v2 importer minds. It takes version 1 files too.
func (c *checker) discardForV2(record document.Value, name, expected string) {
	if c.version == 1 {
		c.Fault(unusableInV2, record, name, without(record, name))
	} else {
		c.discard(record, name, expected)
	}
}

func without(record document.Value, name string) document.Patch {
	if member := record.Get(name); member.IsEmpty() {
		return document.Delete(member)
	}
	return format.SetAside(record, name)
}

func (c *checker) checkUUID(record document.Value, name string) {
	if id := record.Get(name); id.IsSet() {
		if text := id.Text(); uuid.Validate(text) != nil || text[0] == 'u' {
			c.discard(record, name, "a UUID or null")
		}
	}
}

func (c *checker) checkAgent() {
	row := c.Get("agent")
	if row.Kind() != document.Object {
		return
	}
	if !c.character("name").IsSet() {
		c.fill(row, "name", `"Agent"`)
	}
	for _, holder := range []document.Value{row, c.Get("characterConfig")} {
		decides := func(name string) bool { return holder.Get(name).Exists() && holder.Get(name) == c.character(name) }
		for _, name := range []string{"messageExamples", "postExamples", "topics", "adjectives", "knowledge", "plugins", "settings", "style"} {
			if decides(name) && !holder.Get(name).IsSet() {
				c.discard(holder, name, "a value or none at all, not null")
			}
		}
		if decides("server_id") {
			c.checkUUID(holder, "server_id")
		}
	}
}

func (c *checker) checkRoom(room document.Value) {
	c.checkBatchTime(room, roomCreatedAt)
	c.fill(room, "source", `"unknown"`)
	c.fill(room, "type", `"GROUP"`)
	c.checkUUID(room, "messageServerId")
}

func (c *checker) checkEntity(entity document.Value) { c.checkBatchTime(entity, entityCreatedAt) }

func roomParameters(rooms document.Value) (count int) {
	for room := range rooms.Objects() {
		count++ // agentId
		for _, column := range []string{"id", "source", "type", "messageServerId", "worldId", "name", "metadata", "channelId"} {
			if room.Get(column).Exists() {
				count++
			}
		}
	}
	return count
}

// checkBatch faults a table that goes in as one statement with more parameters
// than PGlite, Eliza's default database, can count.
func (c *checker) checkBatch(collection string, parameters int) {
	if parameters > math.MaxInt16 {
		c.FaultSaying("With "+limit.Count(c.Creates[collection])+" "+collection+", the v1 importer corrupts its default database, PGlite. "+
			"Import into PostgreSQL, or leave out conversations.", tooManyRows, c.Value, collection)
	}
}

// stubs are the least that makes a named but absent record exist.
var stubs = map[string]string{
	"entities": `"names":["Unknown"],"metadata":{}`,
	"rooms":    `"name":"Unknown","source":"unknown","type":"GROUP"`,
	"worlds":   `"name":"Unknown"`,
}

// resolve faults a reference, if there is one, that the archive cannot resolve.
func (c *checker) resolve(record document.Value, name string, id document.Value, collection string) {
	switch {
	case !id.IsSet():
	case id.Kind() == document.Number:
		c.FaultSaying(format.Expected("string", id), wrongType, record, name, document.ReplaceText(id, idKey(id)))
	case id.Kind() != document.String || id.IsEmpty():
		c.discard(record, name, "an id")
	default:
		if _, found := c.ids[collection][c.hash(id)]; !found {
			c.addStub(record, name, id, collection)
		}
	}
}

func (c *checker) addStub(record document.Value, name string, id document.Value, collection string) {
	c.ids[collection][c.hash(id)] = record
	members := stubs[collection]
	if own := c.character("name"); id.Is(c.self.Text()) && own.IsText() {
		members = map[string]string{
			"entities": `"names":[` + string(own.Raw()) + `],"metadata":{}`,
			"rooms":    `"name":` + string(own.Raw()) + `,"source":"elizaos","type":"SELF"`,
			"worlds":   `"name":` + string(own.Raw()),
		}[collection]
	}
	stub := document.Make(func(out *document.Builder) { out.Key("id").Raw(id.Raw()).Literal(members) })
	c.Fault(danglingReference, record, name, document.Append(c.Get(collection), stub))
}

// resolveOrSelf is resolve for a reference that must be there. The agent's own
// entity or room stands in for a missing one.
func (c *checker) resolveOrSelf(record document.Value, name, collection string) {
	if id := record.Get(name); id.IsSet() {
		c.resolve(record, name, id, collection)
	} else if c.self.IsText() {
		c.fill(record, name, string(c.self.Raw()))
	}
}

// pairChecker checks records that link two others, and of which the database
// keeps one for each pair.
func (c *checker) pairChecker(from, to, collection string, checkRest func(document.Value)) func(document.Value) {
	seen := map[[2]string]document.Value{}
	return func(record document.Value) {
		for _, name := range []string{from, to} {
			if id := record.Get(name); idKey(id) == "" {
				c.FaultSaying(format.Expected("an id", id), notARecord, record, name, document.Delete(record))
				return
			}
		}
		pair := [2]string{idKey(record.Get(from)), idKey(record.Get(to))}
		if first, repeated := seen[pair]; repeated {
			c.repeat(repeatedPair, first, record, "", func() []document.Patch {
				aside := "original_repeat_" + strconv.Itoa(record.Ordinal())
				return []document.Patch{document.Add(first, aside, record.Raw()), document.Delete(record)}
			})
			return
		}
		seen[pair] = record
		c.resolve(record, from, record.Get(from), "entities")
		c.resolve(record, to, record.Get(to), collection)
		checkRest(record)
	}
}

func (c *checker) checkParticipant(participant document.Value) {
	if state := participant.Get("userState"); state.Kind() != document.String && state.Kind() != document.Null {
		c.FaultSaying(format.Expected("string or null", state), wrongType, participant, "userState",
			format.Override(participant, "userState", []byte("null"))...)
	}
}

func (c *checker) checkTags(record document.Value) {
	if tags := record.Get("tags"); !tags.IsEmpty() && tags.Kind() != document.Array {
		c.discard(record, "tags", "an array")
	}
}

func (c *checker) checkComponent(component document.Value) {
	c.resolveOrSelf(component, "entityId", "entities")
	c.resolveOrSelf(component, "roomId", "rooms")
	c.resolve(component, "worldId", component.Get("worldId"), "worlds")
	c.resolve(component, "sourceEntityId", component.Get("sourceEntityId"), "entities")
	c.fill(component, "type", `"unknown"`)
	if component.Get("agentId").IsEmpty() && c.self.IsText() && !c.self.IsEmpty() {
		c.Fault(missingField, component, "agentId", document.Set(component, "agentId", c.self.Raw()))
	}
}

func (c *checker) checkTask(task document.Value) {
	c.fill(task, "name", `"unnamed"`)
	c.checkTags(task)
	metadata := task.Get("metadata")
	for _, name := range []string{"wakeAt", "wakeRevision"} {
		if n, ok := metadata.Get(name).Int(); metadata.Get(name).Exists() && (!ok || n < 0) {
			c.discardForV2(metadata, name, "a non-negative integer")
		}
	}
}

func (c *checker) checkLog(log document.Value) {
	c.resolveOrSelf(log, "entityId", "entities")
	if room := log.Get("roomId"); !room.IsEmpty() {
		c.resolve(log, "roomId", room, "rooms")
	} else if c.self.IsText() {
		c.resolve(log, "roomId", c.self, "rooms") // where the importer files it
	}
	if !log.Get("body").Exists() {
		c.fill(log, "body", "{}")
	}
	if c.version >= 2 {
		c.fill(log, "type", `"action"`)
	} else if !log.Get("type").IsSet() {
		c.Fault(untypedLog, log, "type", document.Set(log, "type", []byte(`"action"`)))
	}
	c.checkTime(log)
}

func (c *checker) checkLogText(log document.Value) {
	if len(c.Doc().Flawed()) == 0 {
		return
	}
	body := log.Get("body")
	for v := range log.All() {
		if flaws := v.Flaws() | v.NameFlaws(); flaws&document.LoneSurrogate != 0 || flaws&document.NUL != 0 && !body.Contains(v) {
			c.Fault(logText, v, "", document.MendFlaws(v)...)
		}
	}
}

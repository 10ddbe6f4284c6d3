package eliza

import (
	"hash/maphash"
	"strconv"
	"time"

	"github.com/google/uuid"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
)

// This file has the importer's schema, which refuses a file outright.
// check_records.go has what the schema lets through and the database does not.

var (
	wrongType = &format.Rule{
		Code: "invalid_type", Mend: "A missing or mistyped field was given a value that the importer takes; a former value is kept beside it.",
	}
	notARecord = &format.Rule{
		Code: "invalid_record", Mend: "An entry that is not a usable record was removed.", Drops: true,
	}
	tooLarge = &format.Rule{Code: "too_large_to_import", Tolerated: true}
)

type checker struct {
	payload
	*format.Verdict
	self document.Value // sourceAgentId
	// ids holds each collection's records by a hash of the id. Copies of the ids would double its size.
	ids       map[string]map[uint64]document.Value
	seed      maphash.Seed
	pieces    map[segmentKey][]memory
	documents map[string]bool
}

func check(src *format.Source, verdict *format.Verdict) {
	c := &checker{payload: payloadOf(src), Verdict: verdict, ids: map[string]map[uint64]document.Value{}, seed: maphash.MakeSeed()}
	c.self = c.Get("sourceAgentId")
	c.Creates = map[string]int{"agents": 1}
	c.CheckPlainJSON(src)
	if size := src.Size(); size > largestV2 || c.version == 1 && size > largestV1 {
		c.FaultSaying(sizeWarning(format.Upload{Size: size}), tooLarge, c.Value, "")
	}
	if c.version >= 2 {
		c.Warn("This is a version 2 payload. It is checked against the rules of Eliza's development source; released versions of Eliza refuse it.")
	}
	c.checkTop()
	for _, name := range collections {
		c.checkCollection(name)
	}
	c.checkAgent()
	c.checkRecords()
	// The importer cleans a log's body of NUL by itself, but not of the rest.
	c.CheckFlaws(c.Doc(), document.NUL|document.LoneSurrogate, c.Get("logs"))
	for log := range c.Get("logs").Objects() {
		c.checkLogText(log)
	}
	c.checkMedia()
	c.checkManifest()
	c.EstimatedBytes = c.estimate()
}

// require faults a member that is not of the given kind.
func (c *checker) require(object document.Value, name string, kind document.Kind, mend func() []byte) {
	if member := object.Get(name); member.Kind() != kind {
		c.FaultSaying(format.Expected(kind.String(), member), wrongType, object, name, format.Override(object, name, mend())...)
	}
}

func literal(raw string) func() []byte { return func() []byte { return []byte(raw) } }

func (c *checker) checkTop() {
	if version, ok := c.Get("version").Int(); !ok || version < 1 {
		message := format.Expected("a positive integer", c.Get("version"))
		c.FaultSaying(message, wrongType, c.Value, "version", format.Override(c.Value, "version", []byte("1"))...)
	}
	c.require(c.Value, "exportedAt", document.String, func() []byte { return document.Quote(agent.TimeAt(time.Now()).String()) })
	c.require(c.Value, "sourceAgentId", document.String, func() []byte {
		if id := c.Get("agent").Get("id"); id.IsText() {
			return id.Raw()
		}
		return c.newID(c.Value)
	})
	c.require(c.Value, "agent", document.Object, literal("{}"))
	if config := c.Get("characterConfig"); config.Exists() && config.Kind() != document.Object {
		c.FaultSaying(format.Expected("object", config), wrongType, c.Value, "characterConfig", format.SetAside(c.Value, "characterConfig"))
	}
}

// newID makes the same id for the same record each time it is mended.
func (c *checker) newID(record document.Value) []byte {
	name := "unbale:mend:" + c.self.Text() + ":" + strconv.Itoa(record.Ordinal()) + ":" + record.Get("id").Text()
	return document.Quote(uuid.NewSHA1(uuid.NameSpaceURL, []byte(name)).String())
}

func (c *checker) checkCollection(name string) {
	c.require(c.Value, name, document.Array, literal("[]"))
	collection := c.Get(name)
	count := collection.Len()
	c.Creates[name] = count
	if name != "logs" && name != "participants" {
		c.ids[name] = make(map[uint64]document.Value, count)
	}
	for record := range collection.Elements() {
		switch {
		case record.Kind() != document.Object:
			c.FaultSaying(format.Expected("object", record), notARecord, record, "", document.Delete(record))
		case name != "logs" && name != "participants":
			c.checkID(name, record)
		}
	}
}

func (c *checker) checkID(collection string, record document.Value) {
	id, records := record.Get("id"), c.ids[collection]
	switch {
	case id.Kind() == document.Number:
		records[c.hash(id)] = record
		c.FaultSaying(format.Expected("string", id), wrongType, record, "id", document.ReplaceText(id, idKey(id)))
	case id.Kind() != document.String:
		c.FaultSaying(format.Expected("string", id), wrongType, record, "id", format.Override(record, "id", c.newID(record))...)
	case id.IsEmpty():
		// Other tables make up an id for themselves.
		if collection == "memories" || collection == "components" {
			c.Fault(emptyID, record, "id", document.Replace(id, c.newID(record)))
		}
	case collection == "relationships": // the importer ignores their ids
	default:
		key := c.hash(id)
		if first, repeated := records[key]; repeated && idKey(first.Get("id")) == idKey(id) {
			c.repeat(repeatedID, first, record, "id", func() []document.Patch { return format.Override(record, "id", c.newID(record)) })
		} else {
			records[key] = record
		}
	}
}

func (c *checker) hash(id document.Value) uint64 { return maphash.Bytes(c.seed, idBytes(id)) }

func idKey(id document.Value) string { return string(idBytes(id)) }

func idBytes(id document.Value) []byte {
	if id.Kind() == document.Number {
		return id.Raw()
	}
	return id.Bytes()
}

// repeat faults a record that collides with an earlier one. An exact copy says
// nothing new and is removed; any other is kept apart.
func (c *checker) repeat(rule *format.Rule, first, record document.Value, member string, keepApart func() []document.Patch) {
	if first.Length() == record.Length() && string(first.Raw()) == string(record.Raw()) { // Raw may copy, and first may be huge
		c.Fault(exactCopy, record, member, document.Delete(record))
	} else {
		c.Fault(rule, record, member, keepApart()...)
	}
}

// estimate follows Eliza's own, which counts only the rooms that the agent is
// in, and their members.
func (c *checker) estimate() int {
	self := c.self.Text()
	rooms, members := map[string]bool{}, map[string]bool{}
	for participant := range c.Get("participants").Objects() {
		if participant.Get("entityId").Is(self) {
			rooms[participant.Get("roomId").Text()] = true
		}
	}
	for participant := range c.Get("participants").Objects() {
		if rooms[participant.Get("roomId").Text()] {
			members[participant.Get("entityId").Text()] = true
		}
	}
	return 2000 + 500*c.Creates["memories"] + 200*len(members) + 300*len(rooms) + 200*c.Creates["worlds"] + 400*c.Creates["tasks"]
}

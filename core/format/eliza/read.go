package eliza

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
	"github.com/unbale/unbale/core/format/internal/elizachar"
	"github.com/unbale/unbale/core/internal/grow"
	"github.com/unbale/unbale/core/refusal"
)

// A message's content.type marks what is not speech. Eliza itself writes the first.
const (
	actionResult = "action_result"
	summary      = "summary"
)

var fragmentCopy = &agent.Loss{Kind: "fragments", Reason: "These are pieces of documents, which the target cuts up for itself."}

var leftovers = slices.Concat(
	agent.Leftovers(&agent.Loss{Kind: "relationships", Reason: "Only Eliza records who knows whom."}, "relationships.*"),
	agent.Leftovers(&agent.Loss{Kind: "components", Reason: "These are plugins' data about people, which only Eliza can use."}, "components.*"),
	agent.Leftovers(&agent.Loss{Kind: "worlds", Reason: "Only Eliza groups rooms into worlds, with roles and settings."}, "worlds.*"),
	agent.Leftovers(&agent.Loss{Kind: "media", Reason: "The target has no place for attached files."}, "media.*", "memories.*.content.attachments.*"),
	agent.Leftovers(&agent.Loss{Kind: "people's details", Reason: "The target keeps no profiles of people."}, "entities.*.metadata", "entities.*.names"),
	agent.Leftovers(elizachar.Settings, "agent.settings", "characterConfig.settings", "agent.secrets", "characterConfig.secrets"),
	agent.Leftovers(elizachar.Templates, "agent.templates", "characterConfig.templates"),
	agent.Leftovers(agent.Bookkeeping,
		"version", "exportedAt", "sourceAgentId", "manifest", "participants", "rooms",
		"agent.id", "agent.enabled", "agent.server_id", "agent.createdAt", "agent.updatedAt", "agent.knowledge",
		"characterConfig.id", "characterConfig.name", "characterConfig.username", "characterConfig.system", "characterConfig.bio",
		"characterConfig.adjectives", "characterConfig.topics", "characterConfig.style", "characterConfig.plugins",
		"characterConfig.postExamples", "characterConfig.messageExamples", "characterConfig.knowledge",
		"*.*.id", "*.*.agentId", "*.*.entityId", "*.*.roomId", "*.*.worldId", "*.*.createdAt", "*.*.original_createdAt",
		"entities.*.components", "memories.*.type", "memories.*.unique", "memories.*.metadata.type", "memories.*.metadata.timestamp",
		"memories.*.metadata.scope", "memories.*.content.source", "memories.*.content.channelType", "memories.*.content.inReplyTo",
		"memories.*.content.type", "memories.*.content.actionStatus", "memories.*.content.messageTextSource"),
)

type reader struct {
	payload
	agent *agent.Agent
	// The agent spoke if a memory's author is either of its ids.
	sourceID, rowID string
	people          map[string]int32
	rooms           map[string]document.Value
	conversations   map[string]int32
	pieces          map[segmentKey][]memory
	fragments       []memory
	documents       map[string]bool
}

func read(src *format.Source) (*agent.Bundle, error) {
	p := payloadOf(src)
	if p.version > newestVersion {
		return nil, refusal.TooNew.Because("This Eliza archive has payload version %d, and Unbale reads up to version %d.",
			p.version, newestVersion).At("version")
	}
	r := reader{
		payload: p, agent: &agent.Agent{Source: p.Value},
		sourceID: p.Get("sourceAgentId").Text(), rowID: p.Get("agent").Get("id").Text(),
		people: map[string]int32{}, rooms: map[string]document.Value{},
		conversations: map[string]int32{}, documents: map[string]bool{},
	}
	r.agent.UUID = cmp.Or(r.rowID, r.sourceID)
	elizachar.Read(p.character, r.agent)

	records := map[string]int{}
	for _, name := range collections {
		records[name] = p.Get(name).Len()
	}
	if media := p.Get("media"); media.Exists() {
		records["media"] = media.Len()
	}
	r.readPeople()
	r.readMemories(records["memories"])
	r.readRelationships()
	for task := range p.Get("tasks").Objects() {
		r.agent.Schedules = append(r.agent.Schedules, readTask(task))
	}
	for log := range p.Get("logs").Objects() {
		r.agent.Logs = append(r.agent.Logs, agent.Log{
			Source: log, Type: agent.TextOf(log.Get("type")), Body: agent.JSONOf(log.Get("body")), Time: agent.TimeOf(log.Get("createdAt")),
		})
	}
	return &agent.Bundle{Layout: "payload v" + strconv.Itoa(p.version), Agents: []*agent.Agent{r.agent}, Records: records}, nil
}

func (r *reader) isSelf(id []byte) bool {
	return len(id) > 0 && (string(id) == r.sourceID || string(id) == r.rowID)
}

func (r *reader) readPeople() {
	for room := range r.Get("rooms").Objects() {
		r.rooms[room.Get("id").Text()] = room
	}
	for entity := range r.Get("entities").Objects() {
		id := entity.Get("id").Bytes()
		if _, known := r.people[string(id)]; !known && !r.isSelf(id) {
			names := entity.Get("names")
			r.addPerson(id, agent.Person{Source: entity, Name: agent.TextOf(names.First().Or(names))})
		}
	}
}

func (r *reader) readRelationships() {
	ties := map[int32][]string{}
	tie := func(person, other document.Value, arrow string, tags agent.Text) {
		name := r.agent.Name.Peek()
		if position, known := r.people[other.Text()]; known {
			name = r.agent.People[position].Called()
		} else if !r.isSelf(other.Bytes()) {
			name = agent.Person{}.Called()
		}
		if position, known := r.people[person.Text()]; known {
			ties[position] = append(ties[position], strings.TrimSuffix(arrow+name+": "+tags.Peek(), ": "))
		}
	}
	for relationship := range r.Get("relationships").Objects() {
		from, to, tags := relationship.Get("sourceEntityId"), relationship.Get("targetEntityId"), agent.Join(agent.TextsOf(relationship.Get("tags")), ", ")
		tie(from, to, "→ ", tags)
		tie(to, from, "← ", tags)
	}
	for position, lines := range ties {
		r.agent.People[position].Ties = agent.Made(strings.Join(lines, "\n"))
	}
}

func (r *reader) addPerson(id []byte, person agent.Person) int32 {
	position := int32(len(r.agent.People))
	r.people[string(id)] = position
	r.agent.People = grow.Append(r.agent.People, person)
	return position
}

// person also finds an author who is not in the archive, such as one who left.
func (r *reader) person(id []byte) int32 {
	if position, known := r.people[string(id)]; known {
		return position
	}
	return r.addPerson(id, agent.Person{})
}

func (r *reader) conversation(id []byte) int32 {
	position, known := r.conversations[string(id)]
	if !known {
		position = int32(len(r.agent.Conversations))
		r.conversations[string(id)] = position
		room := r.rooms[string(id)]
		r.agent.Conversations = grow.Append(r.agent.Conversations, agent.Conversation{
			Source: room, Name: agent.TextOf(room.Get("name")), Channel: agent.TextOf(room.Get("source")),
		})
	}
	return position
}

func (r *reader) readMemories(count int) {
	a := r.agent
	a.Messages = make([]agent.Message, 0, count)
	for record := range r.Get("memories").Objects() {
		m := memoryOf(record)
		switch table := r.tableOf(&m); table {
		case messagesTable:
			a.Messages = append(a.Messages, r.message(&m))
		case documentsTable:
			r.documents[m.id.Text()] = true
			a.Documents = append(a.Documents, documentOf(&m))
		case fragmentsTable:
			r.fragments = append(r.fragments, m)
		case segmentsTable:
			a.Asides = append(a.Asides, agent.Aside{Source: record, Why: agent.Bookkeeping})
		default:
			a.Memories = append(a.Memories, r.fact(&m, table))
		}
	}
	for _, fragment := range r.fragments {
		if r.documents[fragment.metadata.Get("documentId").Text()] {
			a.Asides = append(a.Asides, agent.Aside{Source: fragment.Value, Why: fragmentCopy})
		} else {
			a.Documents = append(a.Documents, documentOf(&fragment)) // all that is left of its document
		}
	}
	inTimeOrder(a.Messages)
}

// inTimeOrder sorts messages. The exporter writes the newest first, ties included.
func inTimeOrder(messages []agent.Message) {
	if len(messages) > 1 && messages[0].Time > messages[len(messages)-1].Time {
		slices.Reverse(messages)
	}
	for i := 1; i < len(messages); i++ {
		if messages[i].Time < messages[i-1].Time {
			sortByTime(messages)
			return
		}
	}
}

// sortByTime is a stable sort that moves each large message only once.
func sortByTime(messages []agent.Message) {
	order := make([]int32, len(messages))
	for i := range order {
		order[i] = int32(i)
	}
	unsorted := slices.Clone(messages)
	slices.SortFunc(order, func(a, b int32) int {
		return cmp.Or(cmp.Compare(unsorted[a].Time, unsorted[b].Time), cmp.Compare(a, b))
	})
	for i, from := range order {
		messages[i] = unsorted[from]
	}
}

func (m *memory) text() agent.Text {
	return agent.TextOf(m.content.Get("text")).Or(agent.TextOf(m.content))
}

func (m *memory) time() agent.Time {
	if time := agent.TimeOf(m.createdAt); time != 0 {
		return time
	}
	return agent.TimeOf(m.metadata.Get("timestamp"))
}

func (r *reader) message(m *memory) agent.Message {
	message := agent.Message{
		Source: m.Value, Text: agent.TextOf(m.content), Time: m.time(), Conversation: r.conversation(m.room.Bytes()), Role: agent.FromAgent,
	}
	var thought, sort document.Value
	for name, member := range m.content.Named() {
		switch string(name) {
		case "text":
			message.Text = agent.TextOf(member)
		case "thought":
			thought = member
		case "type":
			sort = member
		}
	}
	if message.Text.IsEmpty() {
		message.Text = r.joined(m)
	}
	switch author := m.entity.Bytes(); {
	case sort.Is(actionResult):
		message.Role = agent.ToolCall
		message.More = &agent.More{
			Thought: agent.TextOf(thought), Tool: agent.TextOf(m.content.Get("actionName")),
			Arguments: agent.JSONOf(m.content.Get("arguments")), Failed: m.content.Get("actionStatus").Is("failed"),
		}
	case sort.Is(summary):
		message.Role = agent.Summary
	case !r.isSelf(author):
		message.Role, message.Author = agent.FromUser, r.person(author)
	case !thought.IsEmpty():
		message.More = &agent.More{Thought: agent.TextOf(thought)}
	}
	return message
}

// joined returns a long message's text, which version 2 stores in segments.
func (r *reader) joined(m *memory) agent.Text {
	source := m.content.Get("messageTextSource")
	if !source.Exists() {
		return agent.Text{}
	}
	if r.pieces == nil {
		r.pieces = r.segments()
	}
	pieces := textsOfSegments(r.pieces[keyOfSource(m, source)])
	return agent.Made(string(joinTexts(pieces)), pieces...)
}

func documentOf(m *memory) agent.Document {
	name := m.metadata.Get("filename").Or(m.metadata.Get("originalFilename"), m.metadata.Get("title"))
	return agent.Document{Source: m.Value, Name: agent.TextOf(name), Content: m.text(), Time: m.time()}
}

func (r *reader) fact(m *memory, table string) agent.Memory {
	fact := agent.Memory{
		Source: m.Value, Label: agent.TextOf(m.table).Or(agent.Made(table)), Text: m.text(), Place: agent.Recalled, Time: m.time(),
	}
	if author := m.entity.Bytes(); len(author) > 0 && !r.isSelf(author) {
		fact.About = r.person(author) + 1
	}
	return fact
}

// readTask reads a plugin's task, or a trigger, which is a prompt on a timer.
func readTask(task document.Value) agent.Schedule {
	metadata := task.Get("metadata")
	trigger := metadata.Get("trigger")
	if !trigger.Exists() {
		every, _ := metadata.Get("updateInterval").Int()
		return agent.Schedule{
			Source: task, Name: agent.TextOf(task.Get("name")), Prompt: agent.TextOf(task.Get("description")),
			Every: int64(every), At: agent.TimeOf(metadata.Get("dueAt").Or(metadata.Get("scheduledAt"), task.Get("dueAt"))),
		}
	}
	every, _ := trigger.Get("intervalMs").Int()
	return agent.Schedule{
		Source: task, Name: agent.TextOf(trigger.Get("displayName")), Prompt: agent.TextOf(trigger.Get("instructions")),
		Cron: agent.TextOf(trigger.Get("cronExpression")), TimeZone: agent.TextOf(trigger.Get("timezone")),
		Every: int64(every), At: agent.TimeOf(trigger.Get("scheduledAtIso")), Disabled: !trigger.Get("enabled").Bool(),
	}
}

package eliza

import (
	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
	"github.com/unbale/unbale/core/format/internal/elizachar"
)

var (
	goesWithIt = &agent.Loss{Kind: "copies", Reason: "Fragments, segments, media and links go with what was left out."}
	quotingLog = &agent.Loss{Kind: agent.Logs, Reason: "Logs hold whole prompts, so they would repeat what was left out."}
	aboutThem  = &agent.Loss{Kind: "records of people", Reason: "Memories, components and relationships go with the person or room that they belong to."}
)

type sweeper struct {
	payload
	*format.Removal
	patches []document.Patch
}

func sweep(src *format.Source, removal *format.Removal) []document.Patch {
	s := &sweeper{payload: payloadOf(src), Removal: removal}
	s.sweepCharacter()
	people, rooms := s.goneIDs("entities"), s.goneIDs("rooms")
	s.sweepPeople(people)
	s.sweepMemories()
	s.sweepRooms(rooms)
	s.sweepMedia()
	for kind := range s.Kinds {
		if kind != agent.Logs && kind != agent.Tools {
			for log := range s.Get("logs").Elements() {
				s.Also(log, quotingLog)
			}
			break
		}
	}
	return s.patches
}

// sweepCharacter removes from characterConfig what goes from the agent's row,
// which it repeats and would bring back.
func (s *sweeper) sweepCharacter() {
	config := s.Get("characterConfig")
	for field := range s.Get("agent").Members() {
		gone := map[string]bool{}
		for v := range field.All() {
			if s.Gone[v] {
				gone[identity(v)] = true
			}
		}
		for twin := range config.Get(string(field.Name())).All() {
			if len(gone) > 0 && gone[identity(twin)] {
				s.Gone[twin] = true
			}
		}
	}
}

// identity is equal for two copies of one thing, though knowledge has two forms.
func identity(v document.Value) string {
	if text, _ := elizachar.KnowledgeText(v); text.IsText() {
		return "text " + text.Text()
	}
	return "name " + string(v.Name()) + " " + v.Kind().String()
}

func (s *sweeper) goneIDs(collection string) map[string]bool {
	ids := map[string]bool{}
	for record := range s.Get(collection).Objects() {
		if s.Gone[record] {
			ids[record.Get("id").Text()] = true
		}
	}
	delete(ids, "")
	return ids
}

// follow removes the records of a collection that name one of ids.
func (s *sweeper) follow(collection string, ids map[string]bool, why *agent.Loss, members ...string) {
	if len(ids) == 0 {
		return
	}
	for record := range s.Get(collection).Objects() {
		for _, member := range members {
			if ids[record.Get(member).Text()] {
				s.Also(record, why)
			}
		}
	}
}

func (s *sweeper) sweepPeople(people map[string]bool) {
	s.follow("memories", people, aboutThem, "entityId")
	s.follow("components", people, aboutThem, "entityId", "sourceEntityId")
	s.follow("relationships", people, aboutThem, "sourceEntityId", "targetEntityId")
	s.follow("tasks", people, aboutThem, "entityId")
	s.follow("participants", people, goesWithIt, "entityId")
	for world := range s.Get("worlds").Objects() {
		metadata := world.Get("metadata")
		for role := range metadata.Get("roles").Members() {
			if people[string(role.Name())] {
				s.Gone[role] = true
			}
		}
		if ownership := metadata.Get("ownership"); people[ownership.Get("ownerId").Text()] {
			s.Gone[ownership] = true
		}
	}
	components := s.goneIDs("components")
	for entity := range s.Get("entities").Objects() {
		for twin := range entity.Get("components").Objects() {
			if components[twin.Get("id").Text()] {
				s.Gone[twin] = true
			}
		}
	}
}

func (s *sweeper) sweepMemories() {
	memories := s.goneIDs("memories")
	for record := range s.Get("memories").Objects() {
		m := memoryOf(record)
		table := s.tableOf(&m)
		if table == fragmentsTable && memories[m.metadata.Get("documentId").Text()] ||
			table == segmentsTable && memories[m.metadata.Get("messageId").Text()] {
			s.Also(record, goesWithIt)
		}
		if reply := m.content.Get("inReplyTo"); memories[reply.Text()] {
			s.Gone[reply] = true
		}
	}
}

// sweepRooms keeps a room that something else still needs, such as a fact, but
// not its name or details.
func (s *sweeper) sweepRooms(rooms map[string]bool) {
	if len(rooms) == 0 {
		return
	}
	needed := map[string]bool{s.Get("sourceAgentId").Text(): true}
	for _, collection := range []string{"memories", "components"} {
		for record := range s.Get(collection).Objects() {
			if !s.Gone[record] {
				needed[record.Get("roomId").Text()] = true
			}
		}
	}
	for room := range s.Get("rooms").Objects() {
		if id := room.Get("id").Text(); s.Gone[room] && needed[id] {
			delete(s.Gone, room)
			delete(rooms, id)
			for _, private := range []string{"name", "metadata", "channelId"} {
				s.patches = append(s.patches, document.Delete(room.Get(private)))
			}
		}
	}
	s.follow("participants", rooms, goesWithIt, "roomId")
}

// sweepMedia removes the files that only what is gone linked to.
func (s *sweeper) sweepMedia() {
	if s.Get("media").IsEmpty() {
		return
	}
	kept := map[string]bool{}
	for record := range s.Get("memories").Objects() {
		for _, name := range mediaLinks(record) {
			kept[name] = kept[name] || !s.Gone[record]
		}
	}
	for file := range s.Get("media").Objects() {
		if stillLinked, linked := kept[file.Get("fileName").Text()]; linked && !stillLinked {
			s.Also(file, goesWithIt)
		}
	}
}

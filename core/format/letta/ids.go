package letta

import (
	"bytes"
	"cmp"
	"strconv"

	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
)

var (
	badID = &format.Rule{
		Code: "invalid_id", Message: "Expected an id such as block-0 that nothing else in the file has.",
		Mend: "An object was given a number for its id, and the references to it follow.",
	}
	danglingID = &format.Rule{
		Code: "dangling_reference", Message: "Nothing in the file has this id.", Mend: "A reference to something that is not in the file was removed.", Drops: true,
	}
	untranslatedIDs = &format.Rule{
		Code: "untranslated_ids", Message: "Letta does not translate the ids in this list, so they lead nowhere on the server.",
		Mend: "An agent's folder_ids joined its source_ids, or a group's shared_block_ids were taken out.",
	}
	foreignLink = &format.Rule{
		Code: "invalid_id", Message: "Expected the id of the agent that holds this link.", Mend: "A link to a file was given the id of its own agent.",
	}
	absentSource = &format.Rule{
		Code: "dangling_reference", Message: "The file's source is not there.", Mend: "A source was added for files whose own was missing.",
	}
)

// A numbering is the ids of one file, which are a prefix and an integer.
type numbering struct {
	checker
	highest map[string]int
	// holders has the list that each kept id is in. Messages are many, and mostly
	// numbered from 0, so those stand by their number in counted instead.
	holders map[string]*idScope
	counted []*idScope
	// sound is set if no id or reference needed mending.
	sound bool
}

// An idScope is a list whose objects references may name.
type idScope struct{ renamed map[string]string }

// countedAt returns an id's place in counted, or -1. Importers tell message-01 from message-1.
func (n *numbering) countedAt(id []byte) int {
	if at, ok := numberOf(id, "message"); ok && at < len(n.counted) && (id[len("message-")] != '0' || len(id) == len("message-0")) {
		return at
	}
	return -1
}

func (n *numbering) holderOf(id []byte) *idScope {
	if at := n.countedAt(id); at >= 0 {
		return n.counted[at]
	}
	return n.holders[string(id)]
}

func (n *numbering) hold(id []byte, scope *idScope) {
	if at := n.countedAt(id); at >= 0 {
		n.counted[at] = scope
	} else {
		n.holders[string(id)] = scope
	}
}

// resolve returns what a stated id will be, or "" if it is not in the list.
func (n *numbering) resolve(stated string, scope *idScope) string {
	if n.holderOf([]byte(stated)) == scope {
		return stated
	}
	return scope.renamed[stated]
}

func numberOf(id []byte, prefix string) (int, bool) {
	if len(id) <= len(prefix)+1 || !bytes.HasPrefix(id, []byte(prefix)) || id[len(prefix)] != '-' || id[len(prefix)+1] < '0' {
		return 0, false
	}
	n, err := strconv.Atoi(string(id[len(prefix)+1:]))
	return n, err == nil && n < 1<<53
}

func (n *numbering) next(prefix string) string {
	n.highest[prefix]++
	return prefix + "-" + strconv.Itoa(n.highest[prefix])
}

// survey notes the highest number in a list, and counts the ids that have one.
func (n *numbering) survey(list document.Value, prefix string) (count int) {
	highest := n.highest[prefix]
	for object := range list.Objects() {
		if number, ok := numberOf(object.Get("id").Bytes(), prefix); ok {
			highest, count = max(highest, number), count+1
		}
	}
	n.highest[prefix] = highest
	return count
}

func (n *numbering) number(list document.Value, prefix string) *idScope {
	scope := &idScope{renamed: map[string]string{}}
	for object := range list.Objects() {
		own := object.Get("id").Bytes()
		if _, ok := numberOf(own, prefix); ok && n.holderOf(own) == nil {
			n.hold(own, scope)
			continue
		}
		stated, id := string(own), n.next(prefix)
		scope.renamed[stated], n.sound = cmp.Or(scope.renamed[stated], id), false
		n.Stash(object.Get("id"))
		n.Fault(badID, object, "id", document.Set(object, "id", document.Quote(id)))
	}
	return scope
}

// follow checks a reference; holder is what goes if it leads nowhere.
func (n *numbering) follow(reference, holder document.Value, scope *idScope) {
	stated := reference.Text()
	switch id := n.resolve(stated, scope); {
	case !reference.IsText() || id == stated:
	case id != "":
		n.Fault(badID, reference, "", document.ReplaceText(reference, id))
	default:
		n.sound = false
		n.Fault(danglingID, reference, "", document.Delete(holder))
	}
}

func (n *numbering) followAll(list document.Value, scope *idScope) {
	for reference := range list.Elements() {
		n.follow(reference, reference, scope)
	}
}

var prefixes = []struct{ list, prefix string }{
	{"agents", "agent"}, {"groups", "group"}, {"blocks", "block"}, {"files", "file"},
	{"sources", "source"}, {"tools", "tool"}, {"mcp_servers", "mcp_server"},
}

func (c checker) checkIDs() *numbering {
	n := &numbering{checker: c, highest: map[string]int{}, sound: true}
	messages := 0
	for source := range c.agents() {
		messages += n.survey(source.Get("messages"), "message")
	}
	n.holders, n.counted = map[string]*idScope{}, make([]*idScope, messages)
	scopes := map[string]*idScope{}
	for _, p := range prefixes {
		n.survey(c.Get(p.list), p.prefix)
		scopes[p.prefix] = n.number(c.Get(p.list), p.prefix)
	}
	for stored := range c.Get("files").Objects() {
		n.followSource(stored.Get("source_id"), scopes["source"])
	}
	for source := range c.agents() {
		n.followAll(source.Get("in_context_message_ids"), n.number(source.Get("messages"), "message"))
		for _, p := range []struct{ list, prefix string }{
			{"block_ids", "block"}, {"tool_ids", "tool"}, {"source_ids", "source"}, {"folder_ids", "source"}, {"group_ids", "group"},
		} {
			n.followAll(source.Get(p.list), scopes[p.prefix])
		}
		for link := range source.Get("files_agents").Objects() {
			if own := source.Get("id"); own.IsText() && !link.Get("agent_id").Is(own.Text()) {
				n.Stash(link.Get("agent_id"))
				n.Fault(foreignLink, link, "agent_id", document.Set(link, "agent_id", own.Raw()))
			}
			for _, prefix := range []string{"file", "source"} {
				n.follow(link.Get(prefix+"_id"), link, scopes[prefix])
			}
		}
	}
	for group := range c.Get("groups").Objects() {
		n.followAll(group.Get("agent_ids"), scopes["agent"])
		n.follow(group.Get("manager_config").Get("manager_agent_id"), group, scopes["agent"])
	}
	return n
}

// followSource keeps a file whose source is missing, since it holds text.
func (n *numbering) followSource(reference document.Value, sources *idScope) {
	stated := reference.Text()
	if n.resolve(stated, sources) != "" {
		n.follow(reference, reference, sources)
		return
	}
	id := n.next("source")
	sources.renamed[stated] = id
	added := document.Make(func(out *document.Builder) {
		out.Key("id").String(id).Key("name").String(cmp.Or(stated, "files")).Key("embedding_config").Literal(defaultEmbedding)
	})
	n.Fault(absentSource, reference, "", document.Append(n.Get("sources"), added), document.ReplaceText(reference, id))
}

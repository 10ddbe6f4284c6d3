package letta

import (
	"slices"
	"strings"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
	"github.com/unbale/unbale/core/format/internal/skill"
	"github.com/unbale/unbale/core/limit"
	"github.com/unbale/unbale/core/refusal"
)

var unattached = &agent.Loss{Kind: "unattached objects", Reason: "These blocks, tools and files belong to no agent."}

const mostAgents = 1000

// Agents share objects, so a small file can stand for a huge one. This is how
// many bytes the agents may refer to between them, beyond the file's own size.
const mostShared = 64 << 20

// What even an empty object takes in the model.
const entrySize = 256

type reader struct {
	file
	blocks, tools map[string]document.Value
	files         map[string][]document.Value // by source
	skills        []agent.Skill
	servers       []agent.Tool
	used          map[document.Value]bool
	// given counts the agents that got the skills and servers.
	referredTo, given int
}

func read(src *format.Source) (*agent.Bundle, error) {
	f := file{src.Root()}
	if f.Get("agents").Len() > mostAgents {
		return nil, refusal.TooLarge.Because("The file holds more than 1,000 agents.").Try("Export the agents in smaller groups.")
	}
	skills, err := readSkills(f.Get("skills"), src.Limits)
	if err != nil {
		return nil, err
	}
	r := &reader{
		file: f, blocks: f.byID("blocks"), tools: f.byID("tools"), files: map[string][]document.Value{},
		skills: skills, servers: readServers(f.Get("mcp_servers")), used: map[document.Value]bool{},
	}
	for stored := range f.Get("files").Objects() {
		source := stored.Get("source_id").Text()
		r.files[source] = append(r.files[source], stored)
	}
	bundle := &agent.Bundle{Layout: "current layout", Records: f.records()}
	if f.isLegacy() {
		bundle.Layout = "legacy layout"
	}
	for source := range f.agents() {
		// Entries are charged before they are made, and their text as it is used.
		for _, list := range []string{"block_ids", "tool_ids", "tools", "memory_blocks", "core_memory"} {
			r.referredTo += entrySize * source.Get(list).Len()
		}
		if r.referredTo <= f.Length()+mostShared {
			bundle.Agents = append(bundle.Agents, r.readAgent(source))
		}
		if r.referredTo > f.Length()+mostShared {
			return nil, refusal.TooLarge.Because("The file's agents share more than 64 MiB of blocks, tools, files and skills between them.").
				Try("Export the agents in smaller groups.")
		}
	}
	if len(bundle.Agents) == 0 {
		return nil, refusal.NotAnArchive.Because("This looks like a Letta file, but it holds no agent.").At("agents")
	}
	for _, list := range []string{"blocks", "tools", "files"} {
		for object := range f.Get(list).Objects() {
			if !r.used[object] {
				name := agent.TextOf(object.Get("label").Or(object.Get("name"), object.Get("file_name")))
				bundle.Asides = append(bundle.Asides, agent.Aside{Source: object, Name: name, Why: unattached})
				if list == "tools" {
					bundle.SpareTools = append(bundle.SpareTools, readTool(object))
				}
			}
		}
	}
	return bundle, nil
}

func (f file) records() map[string]int {
	records := map[string]int{}
	for _, list := range []string{"blocks", "tools", "files", "sources", "groups", "skills", "mcp_servers"} {
		records[list] = f.Get(list).Len()
	}
	for source := range f.agents() {
		records["agents"]++
		records["messages"] += source.Get("messages").Len()
		records["blocks"] += source.Get("core_memory").Len() + source.Get("memory_blocks").Len()
	}
	return records
}

func (r *reader) readAgent(source document.Value) *agent.Agent {
	config, embedding, sort := source.Get("llm_config"), source.Get("embedding_config"), source.Get("agent_type")
	window, _ := config.Get("context_window").Int()
	a := &agent.Agent{
		Source: source, Name: agent.TextOf(source.Get("name")), Description: agent.TextOf(source.Get("description")),
		Background: sort.Is("sleeptime_agent") || sort.Is("voice_sleeptime_agent"),
		Model: agent.Model{
			Name: agent.TextOf(config.Get("model").Or(source.Get("model"))), Provider: agent.TextOf(config.Get("model_endpoint_type")),
			Endpoint: agent.TextOf(config.Get("model_endpoint")), ContextWindow: window, Type: agent.TextOf(sort),
			EmbeddingProvider: agent.TextOf(embedding.Get("embedding_endpoint_type")), EmbeddingEndpoint: agent.TextOf(embedding.Get("embedding_endpoint")),
		},
		Instructions: readPrompt(source.Get("system")),
	}
	for _, block := range blocksOf(source, r.blocks) {
		r.use(block)
		a.Memories = append(a.Memories, readBlock(block))
	}
	for _, tool := range append(attached(source.Get("tool_ids"), r.tools), slices.Collect(source.Get("tools").Elements())...) {
		r.use(tool)
		a.Tools = append(a.Tools, readTool(tool))
	}
	r.readDocuments(source, a)
	// Neither is linked to an agent, so they go to those that people talk to.
	if !a.Background || r.Get("agents").Len() == 1 {
		a.Skills, a.Tools = r.skills, append(a.Tools, r.servers...)
		r.referredTo += r.Get("skills").Length() + r.Get("mcp_servers").Length()
		if r.given++; r.given > 1 {
			r.referredTo += entrySize * (len(r.skills) + len(r.servers))
		}
	}
	readHistory(source.Get("messages"), a, r.speaksThroughTool(sort))
	return a
}

func (r *reader) use(object document.Value) {
	r.used[object], r.referredTo = true, r.referredTo+object.Length()
}

func blocksOf(source document.Value, shared map[string]document.Value) []document.Value {
	blocks := attached(source.Get("block_ids"), shared)
	blocks = slices.AppendSeq(blocks, source.Get("memory_blocks").Objects())
	return slices.AppendSeq(blocks, source.Get("core_memory").Objects())
}

// speaksThroughTool reports whether an agent's plain text is private thought,
// and only its send_message calls reach a person.
func (r *reader) speaksThroughTool(sort document.Value) bool {
	switch sort.Text() {
	case "memgpt_agent", "memgpt_v2_agent", "split_thread_agent", "sleeptime_agent", "voice_sleeptime_agent":
		return true
	case "":
		return r.isLegacy()
	}
	return false
}

func readTool(tool document.Value) agent.Tool {
	if tool.IsText() {
		return agent.Tool{Source: tool, Type: agent.BuiltIn, Name: agent.TextOf(tool)}
	}
	t := agent.Tool{
		Source: tool, Type: agent.Function,
		Name: agent.TextOf(tool.Get("name").Or(tool.Get("json_schema").Get("name"))), Description: agent.TextOf(tool.Get("description")),
		Code: agent.TextOf(tool.Get("source_code")), Language: agent.TextOf(tool.Get("source_type")), Schema: agent.JSONOf(tool.Get("json_schema")),
	}
	if isBuiltInType(tool.Get("tool_type").Text()) {
		t.Type = agent.BuiltIn
	}
	for _, list := range []string{"pip_requirements", "npm_requirements"} {
		for requirement := range tool.Get(list).Objects() {
			t.Packages = append(t.Packages, agent.TextOf(requirement.Get("name")))
		}
	}
	return t
}

func readServers(servers document.Value) (tools []agent.Tool) {
	for server := range servers.Objects() {
		stdio := server.Get("stdio_config")
		tools = append(tools, agent.Tool{
			Source: server, Type: agent.MCPServer, Name: agent.TextOf(server.Get("server_name")),
			Transport: agent.TextOf(server.Get("server_type")), URL: agent.TextOf(server.Get("server_url")),
			Command: slices.Concat(agent.TextsOf(stdio.Get("command")), agent.TextsOf(stdio.Get("args"))),
		})
	}
	return tools
}

func readSkills(list document.Value, limits limit.Limits) (skills []agent.Skill, err error) {
	// A package holds no more files, whatever limit the caller has put on packages.
	budget, room := skill.NewBudget(limits), limit.Default().Entries
	for source := range list.Objects() {
		if room -= max(source.Get("files").Size()-1, 1); room < 0 {
			return nil, refusal.TooManyEntries.Because("The skills have more than %s files.", limit.Count(limit.Default().Entries))
		}
		s := agent.Skill{Source: source, Name: agent.TextOf(source.Get("name")), URL: agent.TextOf(source.Get("source_url"))}
		latest := map[string]int{}
		for file := range source.Get("files").Members() {
			entry := agent.File{Path: string(file.Name()), Content: agent.TextOf(file)}
			if at, repeated := latest[entry.Path]; repeated {
				s.Files[at] = entry
			} else {
				latest[entry.Path], s.Files = len(s.Files), append(s.Files, entry)
			}
		}
		main := s.Main().PeekBytes()
		if err := budget.Spend(main); err != nil {
			return nil, err
		}
		s.Description = agent.Made(skill.Parse(main).Description)
		skills = append(skills, s)
	}
	return skills, nil
}

func (r *reader) readDocuments(source document.Value, a *agent.Agent) {
	folders := slices.Concat(agent.TextsOf(source.Get("source_ids")), agent.TextsOf(source.Get("folder_ids")))
	for link := range source.Get("files_agents").Objects() {
		folders = append(folders, agent.TextOf(link.Get("source_id")))
	}
	seen := map[string]bool{}
	for _, folder := range folders {
		id := folder.Peek()
		if seen[id] {
			continue
		}
		seen[id] = true
		for _, file := range r.files[id] {
			if r.used[file] { // no list of the agent's counts its files
				r.referredTo += entrySize
			}
			r.use(file)
			// A skill's file that Unbale wrote out again is not a document of its own.
			if isSkillCopy(file) && len(r.skills) > 0 {
				a.Asides = append(a.Asides, agent.Aside{Source: file, Why: agent.Bookkeeping})
				continue
			}
			a.Documents = append(a.Documents, agent.Document{
				Source: file, Name: agent.TextOf(file.Get("original_file_name").Or(file.Get("file_name"))), Content: agent.TextOf(file.Get("content")),
			})
		}
	}
}

// The server discards skills, so their text is written as files too, with this
// before their path.
const skillCopyPrefix = "skills/"

func isSkillCopy(file document.Value) bool {
	return strings.HasPrefix(file.Get("file_path").Text(), skillCopyPrefix)
}

func isBuiltInType(toolType string) bool { return strings.HasPrefix(toolType, "letta_") }

package core_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/unbale/unbale/core"
	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/handoff"
	"github.com/unbale/unbale/core/refusal"
)

func TestALettaModelGoesToItsOwnProvider(t *testing.T) {
	for model, want := range map[string][2]string{
		"grok-4":                  {`"xai/grok-4"`, `"https://api.x.ai/v1"`},
		"openrouter/qwen/qwen3":   {`"openrouter/qwen/qwen3"`, `"https://openrouter.ai/api/v1"`},
		"claude-sonnet-4-5":       {`"anthropic/claude-sonnet-4-5"`, ""},
		"vllm/llama":              {`"openai/gpt-4o-mini"`, ""},
		"deepseek-ai/DeepSeek-R1": {`"openai/gpt-4o-mini"`, ""},
	} {
		out := export(t, open(t, fmt.Appendf(nil, `{"name":"Reed","bio":[],"settings":{"model":%q}}`, model)), to("letta"))
		wantEqual(t, model, [2]string{compactAt(t, out.Bundle, "agents.0.llm_config.handle"), compactAt(t, out.Bundle, "agents.0.llm_config.model_endpoint")}, want)
	}
	for _, name := range []string{"letta.af", "openclaw.txtar"} {
		choice := agent.ModelChoice{Handle: "vllm/llama", Embedding: "vllm/e5"}
		_, err := tryExport(t, sample(t, name), core.ExportOptions{Format: "letta", Model: choice})
		wantRefusal(t, err, refusal.BadOption, "needs an endpoint")
		choice.Endpoint = "https://gpu.example/v1"
		out := export(t, sample(t, name), core.ExportOptions{Format: "letta", Model: choice})
		wantEqual(t, "embedding", valueAt(t, out.Bundle, "sources.0.embedding_config.embedding_endpoint").Text(), choice.Endpoint)
	}
	wantText(t, warningsOf(t, open(t, lettaFile(`"llm_config":{"model":"m","model_endpoint_type":"groq","context_window":9}`, ""))), []string{"groq has no model_endpoint"})
}

func TestAPromptBeyondLettasWindowIsWarnedOf(t *testing.T) {
	b := openFiles(t, packageOf("AGENTS.md", strings.Repeat("Rule", 40_000)))
	wantText(t, strings.Join(export(t, b, to("letta")).report.Warnings, " "), []string{"about 40,008 tokens", "32,000"})
	wide := export(t, b, core.ExportOptions{Format: "letta", Model: agent.ModelChoice{ContextWindow: 128_000}})
	wantText(t, strings.Join(wide.report.Warnings, " "), nil, "tokens")
}

// lettaFile returns a valid file, but for the given members of its agent and of
// its top level, which replace any of the same name.
func lettaFile(ofAgent, ofFile string) []byte {
	with := func(object, members string) string {
		base := document.Nested([]byte(object))
		var patches []document.Patch
		for member := range document.Nested([]byte("{" + members + "}")).Members() {
			patches = append(patches, document.Set(base, string(member.Name()), member.Raw()))
		}
		return string(base.Patched(patches...))
	}
	const one = `{"id":"agent-0","name":"Ferry","system":"Sail.","llm_config":{"model":"m","model_endpoint_type":"openai","context_window":9},
		"embedding_config":{"embedding_endpoint_type":"openai","embedding_model":"e","embedding_dim":9},
		"in_context_message_ids":["message-0"],"messages":[{"id":"message-0","role":"system","content":[]}]}`
	return []byte(with(`{"agents":[`+with(one, ofAgent)+`],"groups":[],"blocks":[],"files":[],"sources":[],"tools":[],"mcp_servers":[]}`, ofFile))
}

func TestLettasWholeSchemaIsApplied(t *testing.T) {
	saying := func(part string) string {
		return `"messages":[{"id":"message-0","role":"system","content":[` + part + `]}]`
	}
	const part = "agents.0.messages.0.content"
	for _, c := range []struct{ ofAgent, ofFile, path, mended string }{
		{saying(`{"text":"a"}`), "", part, `[{"text":"a","type":"text"}]`},
		{saying(`{"type":"reasoning","reasoning":"a"}`), "", part, `[{"type":"reasoning","reasoning":"a","is_native":false}]`},
		{saying(`{"type":"text"},{"type":"image","source":{"type":"url"}}`), "", part, `[]`},
		{`"tool_rules":[{"type":"max_count_per_step","tool_name":"a"},{"type":"exit_loop","tool_name":"a","children":[]}]`, "", "agents.0.tool_rules", `[]`},
		{`"secrets":{"TIDE":null}`, "", "agents.0.secrets", `{}`},
		{`"include_base_tools":null`, "", "agents.0.include_base_tools", ""},
		{`"response_format":{"type":"json_schema"}`, "", "agents.0.response_format", ""},
		{"", `"tools":[{"id":"tool-0","name":"a","source_type":"python","source_code":"a","pip_requirements":[{"name":""}]}]`, "tools.0.pip_requirements", `[]`},
		{"", `"groups":[{"id":"group-0","agent_ids":[],"description":"","manager_config":{"manager_type":"sleeptime"}}]`, "groups.0.manager_config", ""},
		{"", `"mcp_servers":[{"id":"mcp_server-0","server_type":"sse","server_name":"a"},{"id":"mcp_server-1","server_type":"sse","server_name":"a"}]`,
			"mcp_servers.1.server_name", `"a_2"`},
	} {
		b := open(t, lettaFile(c.ofAgent, c.ofFile))
		wantEqual(t, c.ofAgent+c.ofFile+" is valid", validation(t, b).Valid, false)
		out := export(t, b, to(""))
		wantValid(t, out.Bundle)
		wantEqual(t, c.path, compactAt(t, out.Bundle, c.path), c.mended)
	}
	wantValid(t, open(t, lettaFile(`"max_files_open":"5","hidden":"true"`,
		`"tools":[{"id":"tool-0","name":"run_code_with_tools","tool_type":"letta_builtin","source_type":"python"}]`)))
}

func TestRewrittenLettaToolsAreCallable(t *testing.T) {
	b := open(t, lettaFile(`"tool_ids":["tool-0","tool-1","tool-2"]`, `"tools":[{"id":"tool-0","name":"a","json_schema":{},"pip_requirements":[{}]},
		{"id":"tool-1","name":"a","json_schema":{"name":"a"}},{"id":"tool-2"}]`))
	out := export(t, b, core.ExportOptions{Public: true})
	wantValid(t, out.Bundle)
	for i, name := range []string{"a", "a-2", "tool"} {
		tool := valueAt(t, out.Bundle, fmt.Sprint("tools.", i))
		wantEqual(t, "names", []string{tool.Get("name").Text(), tool.Get("json_schema").Get("name").Text()}, []string{name, name})
	}
}

func TestMendingPutsTheLiveSystemMessageInContext(t *testing.T) {
	b := open(t, lettaFile(`"block_ids":["block-0"],"in_context_message_ids":[],
		"messages":[{"id":"message-0","role":"system","content":[]},{"id":"message-1","role":"system","content":[]}]`,
		`"blocks":[{"id":"block-0","label":"notes","value":"Fog."}]`))
	out := export(t, b, core.ExportOptions{Omit: []string{"memories"}})
	wantEqual(t, "context", compactAt(t, out.Bundle, "agents.0.in_context_message_ids"), `["message-1"]`)
	wantText(t, compactAt(t, out.Bundle, "agents.0.messages.1.content"), []string{"Sail."})
}

func TestMendingCannotMultiplyASharedBlock(t *testing.T) {
	large := `"value":"` + strings.Repeat("fog ", 50_000) + `"}`
	for ids, blocks := range map[string]string{
		`"block-0"`:   `{"id":"block-0",` + large,
		`[7]`:         `{"id":"7",` + large,
		`["block-0"]`: `{"id":"block-0",` + large + `,{"id":"block-0"}`,
	} {
		_, err := tryOpen(t, []core.File{{Data: []byte(`{"agents":[` + repeated(1000, `{"block_ids":`+ids+`}`) + `],"blocks":[` + blocks + `]}`)}})
		wantRefusal(t, err, refusal.TooLarge, "share")
	}
}

func repeated(times int, element string) string {
	return strings.Repeat(element+",", times-1) + element
}

func TestAnAgentWrittenForLettaCanAttachItsFiles(t *testing.T) {
	out := export(t, sample(t, "openclaw.txtar"), to("letta"))
	wantEqual(t, "has files", valueAt(t, out.Bundle, "agents.0.files_agents").IsEmpty(), false)
	wantEqual(t, "limit", compactAt(t, out.Bundle, "agents.0.max_files_open"), "5")
}

func TestALettaFileStatesItsSizeInBytes(t *testing.T) {
	for _, knowledge := range []string{`"Tide\nand \"fog\" \u00e9"`, `"Half \ud83d and \u0000"`, `"Plain"`} {
		out := export(t, open(t, []byte(`{"name":"Wren","bio":["Small."],"knowledge":[`+knowledge+`]}`)), to("letta"))
		file := valueAt(t, out.Bundle, "files.0")
		size, _ := file.Get("file_size").Int()
		wantEqual(t, "content", file.Get("content").Text(), document.Storable(document.Nested([]byte("["+knowledge+"]")).First().Bytes()))
		wantEqual(t, knowledge, size, len(file.Get("content").Bytes()))
	}
}

// wantMended checks that a file has a fault, and what stands at path once it is mended.
func wantMended(t *testing.T, file []byte, code, path, mended string) {
	t.Helper()
	b := open(t, file)
	if v := validation(t, b); v.Valid || v.Problems[0].Code != code {
		t.Errorf("%s: got %+v, want %s", path, v.Problems, code)
	}
	out := export(t, b, to(""))
	wantValid(t, out.Bundle)
	wantEqual(t, path, compactAt(t, out.Bundle, path), mended)
}

func lettaWithServer(members string) []byte {
	return lettaFile("", `"mcp_servers":[{"id":"mcp_server-0","server_name":"tides",`+members+`}]`)
}

func TestLettaTakesOnlyPublicMCPAddresses(t *testing.T) {
	for address, public := range map[string]bool{
		"https://tides.example/mcp": true, "HTTP://tides.example:8080?at=100%": true, "https://local.example/a@b.local": true,
		"${TIDES_URL}": false, "wss://tides.example": false, "tides.example/mcp": false, "https:///mcp": false,
		"http://localhost.:3000": false, "http://[::1]:3000/": false, "http://pilot@boat.local/mcp": false,
		"http://tides.harbour.svc": false, "http://nas.home.arpa": false, "http://100.101.102.103/sse": false,
	} {
		file := lettaWithServer(fmt.Sprintf(`"server_type":"sse","server_url":%q`, address))
		if public {
			wantValid(t, open(t, file))
		} else {
			wantMended(t, file, "private_mcp_url", "mcp_servers", "[]")
		}
		character := fmt.Appendf(nil, `{"name":"Reed","bio":[],"settings":{"mcp":{"servers":{"tides":{"url":%q}}}}}`, address)
		wantEqual(t, address+" is written", valueAt(t, export(t, open(t, character), to("letta")).Bundle, "mcp_servers.0").Exists(), public)
	}
}

func TestLettasMCPServersAreStricterThanItsSchema(t *testing.T) {
	wantMended(t, lettaWithServer(`"server_type":"http"`), "invalid_type", "mcp_servers.0.server_type", `"streamable_http"`)
	wantMended(t, lettaWithServer(`"server_type":"stdio","server_url":""`), "invalid_type",
		"mcp_servers.0", `{"id":"mcp_server-0","server_name":"tides","server_type":"stdio"}`)
	wantMended(t, lettaWithServer(`"server_type":"stdio","stdio_config":{"command":"tides"}`), "invalid_type",
		"mcp_servers.0.stdio_config", `{"command":"tides","server_name":"server","args":[]}`)
}

func TestLettasValidatorsOfAnAgent(t *testing.T) {
	wantMended(t, lettaFile(`"name":"Old\u00a0Ferry"`, ""), "invalid_name", "agents.0.name", `"Old Ferry"`)
	wantMended(t, lettaFile(`"agent_type":"voice_convo_agent","enable_sleeptime":false`, ""), "invalid_type", "agents.0.enable_sleeptime", "true")
	for name, value := range map[string]string{
		"model": `"gpt-4o"`, "embedding": `"openai/"`, "max_files_open": "1001", "per_file_view_window_char_limit": "2147483648",
	} {
		wantMended(t, lettaFile(`"`+name+`":`+value, ""), "invalid_type", "agents.0."+name, "")
	}
	wantValid(t, open(t, lettaFile(`"name":" Old  Ferry","model":"a/b/c","embedding":"","max_files_open":1000,"per_file_view_window_char_limit":2147483647`, "")))
}

func TestLettaFindsAToolByNameAndType(t *testing.T) {
	tool := func(members string) []byte {
		return lettaFile("", `"tools":[{"id":"tool-0","source_type":"python",`+members+`}]`)
	}
	wantMended(t, tool(`"name":"web_search","tool_type":"letta_core"`), "unknown_built_in", "tools.0.tool_type", `"letta_builtin"`)
	wantMended(t, tool(`"json_schema":{"name":"check_tide"}`), "invalid_name", "tools.0.name", `"check_tide"`)
	wantValid(t, open(t, tool(`"name":"send_message","tool_type":"letta_sleeptime_core"`)))
}

// lettaWithFile returns a valid file whose agent has a document, but for the given members of the agent.
func lettaWithFile(linkedAgent, ofAgent string) []byte {
	return lettaFile(`"files_agents":[{"id":"file_agent-0","agent_id":"`+linkedAgent+`","file_id":"file-0","source_id":"source-0","file_name":"papers/fares.md"}],`+ofAgent,
		`"files":[{"id":"file-0","source_id":"source-0","file_name":"papers/fares.md","content":"Two coins."}],
		"sources":[{"id":"source-0","name":"papers","embedding_config":{"embedding_endpoint_type":"openai","embedding_model":"e","embedding_dim":9}}]`)
}

func TestALettaMessageIsFoundOnlyByItsOwnSpelling(t *testing.T) {
	messages := `"messages":[{"id":"message-0","role":"system","content":[]},{"id":"message-1","role":"assistant","content":[]},
		{"id":"message-70","role":"assistant","content":[]}],"in_context_message_ids":`
	wantValid(t, open(t, lettaFile(messages+`["message-0","message-1","message-70"]`, "")))
	wantMended(t, lettaFile(messages+`["message-0","message-01","message-2"]`, ""), "dangling_reference", "agents.0.in_context_message_ids", `["message-0"]`)
}

func TestLettaTranslatesOnlySomeIDs(t *testing.T) {
	wantValid(t, open(t, lettaWithFile("agent-0", `"max_files_open":5,"source_ids":["source-0"],"folder_ids":[]`)))
	wantMended(t, lettaWithFile("agent-0", `"max_files_open":5,"folder_ids":["source-0"]`), "untranslated_ids", "agents.0.source_ids", `["source-0"]`)
	wantMended(t, lettaWithFile("agent-7", `"max_files_open":5`), "invalid_id", "agents.0.files_agents.0.agent_id", `"agent-0"`)
	wantMended(t, lettaWithFile("ferry", `"max_files_open":5,"id":"ferry"`), "invalid_id", "agents.0.files_agents.0.agent_id", `"agent-1"`)
	wantMended(t, lettaFile("", `"blocks":[{"id":"block-0","label":"notes","value":""}],
		"groups":[{"id":"group-0","agent_ids":["agent-0"],"description":"","shared_block_ids":["block-0"]}]`), "untranslated_ids", "groups.0.shared_block_ids", "")
}

func TestALettaAgentIsToldTheNamesOfItsFiles(t *testing.T) {
	const system = "agents.0.messages.0.content.0.text"
	out := export(t, sample(t, "openclaw.txtar"), to("letta"))
	name := valueAt(t, out.Bundle, "files.0.file_name").Text()
	wantText(t, valueAt(t, out.Bundle, system).Text(), []string{`name="` + name + `"`})
	wantText(t, valueAt(t, export(t, out.Bundle, core.ExportOptions{Omit: []string{"memories"}}).Bundle, system).Text(), []string{name})
	wantText(t, valueAt(t, export(t, out.Bundle, core.ExportOptions{Omit: []string{"documents"}}).Bundle, system).Text(), nil, name)
}

func TestLettaMayRefuseAnImportHalfway(t *testing.T) {
	request := prepare(t, "letta.af", sendTo(handoff.Letta, "https://letta.example"))
	for detail, halfway := range map[string]bool{
		"Import failed: 'message-9'": true, "Import failed: Schema validation failed: no such source": false, "Not JSON.": false,
	} {
		_, err := request.Read(handoff.Outcome{Status: 400, Body: fmt.Appendf(nil, `{"detail":%q}`, detail)})
		wantRefusal(t, err, refusal.Rejected, detail)
		wantEqual(t, detail, strings.Contains(refusal.From(err).Hint, "second agent"), halfway)
	}
}

func TestLettaAgentsPayOnceForASharedEntry(t *testing.T) {
	sharing := func(agents int, ofAgent, list, object string) error {
		var ids, objects []string
		for i := range 400 {
			ids, objects = append(ids, fmt.Sprintf(`"%d"`, i)), append(objects, fmt.Sprintf(object, i))
		}
		one := `{` + strings.Replace(ofAgent, "@", strings.Join(ids, ","), 1) + `}`
		_, err := tryOpen(t, []core.File{{Data: []byte(`{"agents":[` + repeated(agents, one) + `],"` + list + `":[` + strings.Join(objects, ",") + `]}`)}})
		return err
	}
	for _, c := range [][3]string{{`"block_ids":[@]`, "blocks", `{"id":"%d"}`}, {`"source_ids":[@]`, "files", `{"source_id":"%d"}`}} {
		if err := sharing(500, c[0], c[1], c[2]); err != nil {
			t.Error(c[1], err)
		}
		wantRefusal(t, sharing(700, c[0], c[1], c[2]), refusal.TooLarge, "share")
	}
}

func TestALettaAgentWithFilesNeedsTheirLimit(t *testing.T) {
	for _, stated := range []string{`"hidden":false`, `"max_files_open":null`} {
		wantMended(t, lettaWithFile("agent-0", stated), "no_max_files_open", "agents.0.max_files_open", "5")
	}
}

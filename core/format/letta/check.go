package letta

import (
	"cmp"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
)

// The rules that Letta's JSON Schema does not show.
var (
	legacyLayout = &format.Rule{
		Code: "legacy_layout", Message: "Letta has refused this layout since version 0.12.",
		Mend: "The legacy layout was upgraded: blocks, tools and messages were numbered, and the agent refers to them.",
	}
	badName = &format.Rule{
		Code: "invalid_name", Message: "Letta fails on a name with anything but letters, digits, spaces, _, - and '.",
		Mend: nameMended,
	}
	repeatedName = &format.Rule{
		Code: "repeated_name", Message: "Another has this name or label, so Letta refuses the file or silently attaches only one.",
		Mend: "A repeated name or label was given a number.",
	}
	unknownBuiltIn = &format.Rule{
		Code: "unknown_built_in", Message: "Letta has no built-in tool of this name and type.",
		Mend: "A built-in tool was given its right type or, if Letta lacks it, became a custom one.",
	}
	namelessTool = &format.Rule{Code: "invalid_name", Message: "Letta fails on a tool without a name.", Mend: "A tool without a name was given one."}
	emptyTool    = &format.Rule{
		Code: "empty_tool", Message: "A custom tool needs a schema or source code.", Mend: "A tool with neither schema nor code was given an empty schema.",
	}
	privateServer = &format.Rule{
		Code: "private_mcp_url", Message: "Letta refuses an MCP server whose URL is not http or https on a public host.",
		Mend: "An MCP server without a public address was taken out; add it by hand.",
	}
	emptyURL = &format.Rule{
		Code: "invalid_type", Message: "Expected a URL or null", Mend: "An MCP server's empty URL was removed.",
	}
	blockOverLimit = &format.Rule{
		Code: "block_over_limit", Message: "A block is longer than its limit, which Letta refuses up to version 0.16.6.",
		Mend: "A block's limit was raised to its length.", Advisory: true,
	}
	noEmbedding = &format.Rule{
		Code: "no_embedding_config", Message: "The agent has no embedding_config, which Letta 0.16.0 requires.",
		Mend: "A default embedding_config was added.", Advisory: true,
	}
	noFileLimit = &format.Rule{
		Code: "no_max_files_open", Message: "Letta fails on attaching files to an agent that has no max_files_open.",
		Mend: "An agent with files was given Letta's usual max_files_open.",
	}
	sleeplessVoice = &format.Rule{
		Code: "invalid_type", Message: "Letta refuses a voice_convo_agent without enable_sleeptime.", Mend: "A voice agent's enable_sleeptime was turned on.",
	}
	noSystemMessage = &format.Rule{
		Code: "no_system_message", Message: "The first message in context is not a system message, so the import succeeds and the first chat fails.",
		Mend: "A system message was put first in the agent's context.",
	}
	emptyUserMessage = &format.Rule{
		Code: "empty_message", Message: "A user's message without content makes Letta's history fail.", Mend: "A user's empty message was given an empty text.",
	}
)

const nameMended = "Letta takes only letters, digits, spaces, _, - and ' in a name. The rest were left out, and the whole name is in the agent's metadata."

type checker struct {
	file
	*format.Verdict
}

func check(src *format.Source, v *format.Verdict) {
	c := checker{file{src.Root()}, v}
	v.Creates = c.records()
	if delete(v.Creates, "skills"); !c.Get("skills").IsEmpty() {
		v.Warn("A Letta server checks the skills in a file and then discards them.")
	}
	if c.isLegacy() {
		v.Fault(legacyLayout, c.Value, "", document.Replace(c.Value, c.upgraded()))
		return
	}
	v.CheckShape(c.Value, topShape)
	var histories []document.Value
	for source := range c.agents() {
		v.CheckShape(source, settingsShape)
		histories = append(histories, source.Get("messages"))
	}
	v.CheckFlaws(c.Doc(), document.BadUTF8)
	v.CheckFlaws(c.Doc(), document.NUL|document.LoneSurrogate, histories...)
	// The rest would be led astray by values that are about to change.
	if len(v.Fixes()) == 0 {
		c.checkContent()
	} else {
		v.Foresee(func(later *format.Verdict) { checker{file{src.With(v.Fixes()).Root()}, later}.checkContent() })
	}
	v.StashIn(c.Get("agents").First(), "metadata.original_fields")
}

func (c checker) checkContent() {
	ids := c.checkIDs()
	c.checkTools()
	c.checkDistinct(slices.Collect(c.Get("sources").Objects()), "name")
	c.checkDistinct(slices.Collect(c.Get("mcp_servers").Objects()), "server_name")
	blocks := c.byID("blocks")
	for block := range c.Get("blocks").Objects() {
		c.checkLimit(block)
	}
	for source := range c.agents() {
		c.checkAgent(source, blocksOf(source, blocks))
		if ids.sound {
			c.checkContext(source, blocks, ids)
			c.checkFolders(source)
		}
	}
	for group := range c.Get("groups").Objects() {
		if shared := group.Get("shared_block_ids"); !shared.IsEmpty() {
			c.Fault(untranslatedIDs, shared, "", c.Stash(shared))
		}
	}
	for server := range c.Get("mcp_servers").Objects() {
		switch address := server.Get("server_url"); {
		case !address.IsText() || isPublicURL(address.Text()):
		case address.IsEmpty():
			c.Fault(emptyURL, address, "", document.Delete(address))
		default:
			c.Fault(privateServer, server, "server_url", c.Stash(server))
		}
	}
}

func breaksName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !strings.ContainsRune("_-' ", r)
}

func legalName(name string) string {
	legal := agent.OneLine(strings.Map(func(r rune) rune {
		switch {
		case !breaksName(r):
			return r
		case unicode.IsMark(r):
			return -1
		}
		return ' '
	}, name))
	if legal == "" {
		return "Agent"
	}
	return legal
}

func (c checker) checkAgent(source document.Value, blocks []document.Value) {
	if name := source.Get("name"); strings.ContainsFunc(name.Text(), breaksName) {
		c.Stash(name)
		c.Fault(badName, name, "", document.ReplaceText(name, legalName(name.Text())))
	}
	if !source.Get("embedding_config").IsSet() {
		c.Fault(noEmbedding, source, "embedding_config", document.Set(source, "embedding_config", []byte(defaultEmbedding)))
	}
	if sleeps := source.Get("enable_sleeptime"); source.Get("agent_type").Is("voice_convo_agent") && sleeps.IsEmpty() {
		c.Fault(sleeplessVoice, source, "enable_sleeptime", document.Set(source, "enable_sleeptime", []byte("true")))
	}
	if !source.Get("files_agents").IsEmpty() && !source.Get("max_files_open").IsSet() {
		c.Fault(noFileLimit, source, "max_files_open", document.Set(source, "max_files_open", []byte(usualOpenFiles)))
	}
	if config := source.Get("llm_config"); config.Get("model_endpoint").IsEmpty() && needsEndpoint(config.Get("model_endpoint_type").Text()) {
		c.Warn("A model of the provider %s has no model_endpoint, so Letta would send its requests to OpenAI.", config.Get("model_endpoint_type").Text())
	}
	c.checkDistinct(blocks, "label")
	for block := range source.Get("memory_blocks").Objects() {
		c.checkLimit(block)
	}
	for record := range source.Get("messages").Objects() {
		if content := record.Get("content"); content.IsEmpty() && record.Get("role").Is("user") {
			c.Fault(emptyUserMessage, record, "content", document.Replace(content, textParts([]byte(`""`))))
		}
	}
}

func (c checker) checkFolders(source document.Value) {
	if folders := source.Get("folder_ids"); !folders.IsEmpty() {
		all := document.NewBuilder(0)
		all.Array(func() {
			for _, list := range []document.Value{source.Get("source_ids"), folders} {
				for id := range list.Elements() {
					all.Raw(id.Raw())
				}
			}
		})
		c.Fault(untranslatedIDs, folders, "", document.Delete(folders), document.Set(source, "source_ids", all.Bytes()))
	}
}

func (c checker) checkDistinct(objects []document.Value, member string) {
	taken := map[string]bool{}
	for _, object := range objects {
		taken[object.Get(member).Text()] = true
	}
	seen := map[string]int{}
	for _, object := range objects {
		name := object.Get(member)
		if seen[name.Text()]++; seen[name.Text()] == 1 || !name.IsText() {
			continue
		}
		for taken[name.Text()+"_"+strconv.Itoa(seen[name.Text()])] {
			seen[name.Text()]++
		}
		distinct := name.Text() + "_" + strconv.Itoa(seen[name.Text()])
		c.Fault(repeatedName, name, "", document.ReplaceText(name, distinct), document.ReplaceText(object.Get("json_schema").Get("name"), distinct))
	}
}

func (c checker) checkLimit(block document.Value) {
	length := utf8.RuneCount(block.Get("value").Bytes())
	if most, ok := block.Get("limit").Int(); ok && length > most {
		c.Fault(blockOverLimit, block, "limit", document.Set(block, "limit", []byte(strconv.Itoa(length))))
	}
}

// builtInType returns the type under which a server finds a tool by name, or "".
// Those for groups and for voice differ between releases, and are not checked.
func builtInType(name string) string {
	switch name {
	case "send_message", "conversation_search", "archival_memory_insert", "archival_memory_search", "core_memory_append", "core_memory_replace",
		"memory", "memory_apply_patch", "memory_insert", "memory_replace", "memory_rethink", "memory_finish_edits":
		return "letta_core"
	case "web_search", "fetch_webpage", "run_code", "run_code_with_tools":
		return "letta_builtin"
	case "open_files", "grep_files", "semantic_search_files":
		return "letta_files_core"
	}
	return ""
}

func emptySchema(name string) []byte {
	return document.Make(func(out *document.Builder) {
		out.Key("name").String(name).Literal(`"description":"","parameters":{"type":"object","properties":{}}`)
	})
}

func (c checker) checkTools() {
	c.checkDistinct(slices.Collect(c.Get("tools").Objects()), "name")
	for tool := range c.Get("tools").Objects() {
		sort, name := tool.Get("tool_type").Text(), tool.Get("name").Text()
		if sort == "letta_memory_core" || sort == "letta_sleeptime_core" {
			sort = "letta_core" // the server looks for all three in one place
		}
		switch own := builtInType(name); {
		case !tool.Get("name").IsSet():
			c.Fault(namelessTool, tool, "name", document.Set(tool, "name", document.Quote(cmp.Or(tool.Get("json_schema").Get("name").Text(), "tool"))))
		case sort == "letta_multi_agent_core" || sort == "letta_voice_sleeptime_core":
		case isBuiltInType(sort) && sort != own:
			c.Fault(unknownBuiltIn, tool, "name", document.ReplaceText(tool.Get("tool_type"), cmp.Or(own, "custom")))
		case (sort == "" || sort == "custom") && tool.Get("json_schema").IsEmpty() && tool.Get("source_code").IsEmpty():
			c.Fault(emptyTool, tool, "json_schema", document.Set(tool, "json_schema", emptySchema(name)))
		}
	}
}

// isPublicURL goes by the text alone, as no name can be resolved here.
func isPublicURL(address string) bool {
	scheme, rest, _ := strings.Cut(strings.ToLower(strings.TrimSpace(address)), "://")
	if scheme != "http" && scheme != "https" {
		return false
	}
	// Not url.Parse, which fails on stray characters that Letta lets through.
	rest = rest[:strings.IndexAny(rest+"/", "/?#")]
	host := strings.TrimRight((&url.URL{Host: rest[strings.LastIndexByte(rest, '@')+1:]}).Hostname(), ".")
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsGlobalUnicast() && !ip.IsPrivate() && !netip.MustParsePrefix("100.64.0.0/10").Contains(ip)
	}
	return host != "" && !slices.ContainsFunc(privateDomains, func(domain string) bool { return strings.HasSuffix("."+host, domain) })
}

var privateDomains = strings.Fields(".localhost .local .localdomain .home.arpa .svc")

// checkContext makes sure of the one message that the model reads its prompt from.
func (c checker) checkContext(source document.Value, blocks map[string]document.Value, ids *numbering) {
	context := source.Get("in_context_message_ids")
	live := liveSystemMessage(source).Get("id")
	if live.Exists() && context.First().Is(live.Text()) {
		return
	}
	system := live.Raw()
	var fix []document.Patch
	if system == nil {
		system = document.Quote(ids.next("message"))
		message := document.Make(func(out *document.Builder) {
			out.Key("id").Raw(system).Key("role").String("system").Key("content").Raw(textParts(document.Quote(rendered(source, blocks))))
		})
		fix = append(fix, document.Set(source, "messages", prepend(message, source.Get("messages"))))
	}
	c.Fault(noSystemMessage, source, "in_context_message_ids", append(fix, document.Set(source, "in_context_message_ids", prepend(system, context)))...)
}

func prepend(first []byte, list document.Value) []byte {
	out := document.NewBuilder(len(first) + list.Length())
	return out.Array(func() {
		out.Raw(first)
		for element := range list.Elements() {
			if string(element.Raw()) != string(first) {
				out.Raw(element.Raw())
			}
		}
	}).Bytes()
}

package letta

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
	"github.com/unbale/unbale/core/limit"
)

// The shapes of Letta 0.16.8's importer. Ids and references are checked apart.

func optional(shape *format.Shape, names string) (fields []format.Field) {
	for name := range strings.FieldsSeq(names) {
		fields = append(fields, format.Optional(name, shape))
	}
	return fields
}

func fields(lists ...[]format.Field) []format.Field { return slices.Concat(lists...) }

func just(list ...format.Field) []format.Field { return list }

// A variant is one form of a tagged object: the members that it must have, and
// the others that it may have if the shape is closed.
type variant struct{ needs, allows []string }

func needing(names ...string) variant { return variant{needs: names} }

// tagged makes a shape, which has the fields of all its variants, demand those of the one that tag names.
func tagged(shape *format.Shape, tag string, variants map[string]variant) *format.Shape {
	var exclusive []string
	for _, v := range variants {
		if shape.Strict {
			exclusive = slices.Concat(exclusive, v.needs, v.allows)
		}
	}
	shape.Expects = "the fields that go with its " + tag
	shape.Valid = func(v document.Value) bool {
		own, known := variants[string(v.Get(tag).Bytes())]
		return !known || !slices.ContainsFunc(own.needs, func(name string) bool { return !v.Get(name).IsSet() }) &&
			!slices.ContainsFunc(exclusive, func(name string) bool {
				return v.Get(name).Exists() && !slices.Contains(own.needs, name) && !slices.Contains(own.allows, name)
			})
	}
	return shape
}

// orQuoted takes a value in quotes too, as Letta's schema library does.
func orQuoted(shape format.Shape) *format.Shape {
	shape.Or = &format.Shape{Kind: document.String, Expects: "a " + shape.Kind.String(), Valid: func(v document.Value) bool {
		const longest = 32
		if v.Length() > longest {
			return false
		}
		inner := document.Nested([]byte("[" + v.Text() + "]"))
		_, isInteger := inner.First().Int()
		return inner.Size() == 2 && inner.First().Kind() == shape.Kind && (isInteger || !shape.Integer)
	}}
	return &shape
}

func atMost(most int) *format.Shape {
	shape := *quantity
	shape.Expects, shape.Valid = "at most "+limit.Count(most), func(v document.Value) bool {
		n, _ := v.Int()
		return n <= most
	}
	return &shape
}

var (
	boolean   = orQuoted(*format.Bool)
	integer   = orQuoted(*format.Integer)
	number    = orQuoted(*format.Number)
	quantity  = integer.OrNull()
	textMap   = &format.Shape{Kind: document.Object, Each: format.String}
	timestamp = &format.Shape{Kind: document.String, Expects: "an ISO 8601 time", Valid: isTime, Respell: respellTime}
	text      = format.String.OrNull()
	texts     = format.Strings.OrNull()
	object    = format.Object.OrNull()
	flag      = boolean.OrNull()
	anything  = format.Anything

	modelProviders = format.Enum("openai anthropic google_ai google_vertex azure groq ollama webui webui-legacy lmstudio lmstudio-legacy " +
		"lmstudio-chatcompletions llamacpp koboldcpp vllm hugging-face minimax mistral together bedrock deepseek xai zai zai_coding baseten " +
		"fireworks openrouter chatgpt_oauth")
	embeddingProviders = format.Enum("openai anthropic bedrock google_ai google_vertex azure groq ollama webui webui-legacy lmstudio " +
		"lmstudio-legacy llamacpp koboldcpp vllm hugging-face mistral together pinecone")

	responseShape = tagged(format.Record(format.Essential("type", format.Enum("text json_schema json_object")), format.Optional("json_schema", object)),
		"type", map[string]variant{"json_schema": needing("json_schema")}).OrNull()
	modelShape = format.Record(fields(
		just(format.Essential("model", format.String), format.Essential("model_endpoint_type", modelProviders),
			format.Required("context_window", integer, "32000"), format.Optional("temperature", number), format.Optional("frequency_penalty", number.OrNull()),
			format.Optional("max_reasoning_tokens", integer), format.Optional("response_format", responseShape),
			format.Optional("provider_category", format.Enum("base byok").OrNull()), format.Optional("compatibility_type", format.Enum("gguf mlx").OrNull()),
			format.Optional("reasoning_effort", format.Enum("none minimal low medium high xhigh").OrNull()),
			format.Optional("effort", format.Enum("low medium high max").OrNull()), format.Optional("verbosity", format.Enum("low medium high").OrNull())),
		optional(text, "model_endpoint display_name provider_name model_wrapper handle tier tool_call_parser"), optional(quantity, "max_tokens top_logprobs"),
		optional(flag, "put_inner_thoughts_in_kwargs parallel_tool_calls"), optional(boolean, "enable_reasoner strict return_logprobs return_token_ids"))...)
	embeddingShape = format.Record(fields(
		just(format.Essential("embedding_endpoint_type", embeddingProviders), format.Essential("embedding_model", format.String),
			format.Essential("embedding_dim", integer), format.Optional("embedding_chunk_size", quantity), format.Optional("batch_size", integer)),
		optional(text, "embedding_endpoint handle azure_endpoint azure_version azure_deployment"))...)
	// Each provider has settings of its own, which are not checked.
	providerShape = format.Record(format.Essential("provider_type", format.Enum("openai sglang anthropic google_ai google_vertex azure xai zai "+
		"groq deepseek together bedrock baseten openrouter chatgpt_oauth"))).OrNull()

	ruleVariants = map[string]variant{
		"exit_loop": {}, "continue_loop": {}, "required_before_exit": {}, "requires_approval": {},
		"run_first": {allows: []string{"args"}}, "max_count_per_step": needing("max_count_limit"), "parent_last_tool": needing("children"),
		"constrain_child_tools": {[]string{"children"}, []string{"child_arg_nodes"}},
		"conditional":           {[]string{"child_output_mapping"}, []string{"default_child", "require_output_mapping"}},
	}
	ruleShape = tagged(format.Closed(fields(
		just(format.Essential("tool_name", format.String), format.Essential("type", format.Enum(strings.Join(slices.Sorted(maps.Keys(ruleVariants)), " "))),
			format.Optional("args", object), format.Optional("children", format.Strings), format.Optional("child_output_mapping", textMap),
			format.Optional("child_arg_nodes", format.ListOf(format.Record(format.Essential("name", format.String), format.Optional("args", object))).OrNull()),
			format.Optional("require_output_mapping", boolean), format.Optional("max_count_limit", integer)),
		optional(text, "prompt_template default_child"))...), "type", ruleVariants)

	imageShape = tagged(format.Record(fields(
		just(format.Essential("type", format.Enum("url base64 letta"))), optional(text, "url media_type data file_id detail"))...),
		"type", map[string]variant{"url": needing("url"), "base64": needing("media_type", "data"), "letta": needing("file_id")})
	partShape = tagged(&format.Shape{Kind: document.Object, Respell: respellReasoning, Fields: fields(
		just(format.Required("type", format.Enum("text image tool_call tool_return reasoning redacted_reasoning omitted_reasoning summarized_reasoning"), `"text"`)),
		optional(text, "text signature reasoning data id name tool_call_id content"), optional(flag, "is_native is_error"),
		just(format.Optional("source", imageShape), format.Optional("input", object), format.Optional("encrypted_content", format.String),
			format.Optional("summary", format.ListOf(format.Record(format.Required("index", integer, "0"), format.Essential("text", format.String))))),
	)}, "type", map[string]variant{
		"text": needing("text"), "image": needing("source"), "tool_call": needing("id", "name", "input"),
		"tool_return": needing("tool_call_id", "content", "is_error"), "reasoning": needing("reasoning", "is_native"),
		"redacted_reasoning": needing("data"), "summarized_reasoning": needing("id", "summary"),
	})
	returnShape = format.Record(fields(
		just(format.Required("status", format.Enum("success error"), `"success"`),
			format.Optional("func_response", &format.Shape{Kind: document.String, Nullable: true, Respell: spellAsJSONText, Or: format.ListOf(partShape)})),
		optional(texts, "stdout stderr"))...)
	approvalShape = &format.Shape{Kind: document.Object, Expects: "an approval or a tool's return", Valid: func(v document.Value) bool {
		return v.Get("tool_call_id").IsText() && v.Get("approve").IsSet() || v.Get("status").Is("success") || v.Get("status").Is("error")
	}}
	callShape = format.Record(
		format.Required("id", format.String, `"call"`), format.Required("type", format.Enum("function"), `"function"`),
		format.Essential("function", format.Record(
			format.Essential("name", format.String),
			format.Required("arguments", &format.Shape{Kind: document.String, Respell: spellAsJSONText}, `"{}"`))))
	messageShape = format.Record(fields(just(
		format.Essential("role", &format.Shape{Kind: document.String, OneOf: strings.Fields("system user assistant tool approval summary"), Respell: respellRole}),
		format.Required("content", &format.Shape{Kind: document.Array, Each: partShape, Respell: spellAsParts}, "[]"),
		format.Optional("tool_calls", format.ListOf(callShape).OrNull()),
		format.Optional("created_at", timestamp), format.Optional("tool_returns", format.ListOf(returnShape).OrNull()),
		format.Optional("approvals", format.ListOf(approvalShape).OrNull()), format.Optional("approve", flag),
		format.Optional("type", format.Enum("message").OrNull())),
		optional(text, "name model agent_id tool_call_id otid group_id sender_id batch_item_id approval_request_id denial_reason"))...)

	blockShape = format.Record(fields(
		just(format.Required("label", format.String, `"block"`), format.Required("value", format.String, `""`)),
		optional(format.Integer, "limit"), optional(boolean, "read_only is_template"), optional(flag, "hidden preserve_on_migration"),
		optional(text, "description project_id template_name template_id base_template_id deployment_id entity_id"),
		optional(object, "metadata"), optional(texts, "tags"))...)

	agentShape = format.Record(fields(
		just(format.Required("llm_config", modelShape, defaultModel), format.Optional("embedding_config", embeddingShape.OrNull()),
			format.Optional("name", &format.Shape{Kind: document.String, NotEmpty: true}),
			format.Optional("agent_type", format.Enum("letta_v1_agent memgpt_agent memgpt_v2_agent react_agent workflow_agent "+
				"split_thread_agent sleeptime_agent voice_convo_agent voice_sleeptime_agent")),
			format.Optional("timezone", &format.Shape{Kind: document.String, Nullable: true, Expects: "a time zone such as Europe/Lisbon", Valid: isTimeZone}),
			format.Optional("identity_ids", &format.Shape{Kind: document.Array, Nullable: true, Expects: "no identities", Valid: document.Value.IsEmpty}),
			format.Optional("tool_rules", format.ListOf(ruleShape).OrNull()), format.Optional("memory_blocks", format.ListOf(blockShape).OrNull()),
			format.Optional("messages", format.ListOf(messageShape)), format.Optional("files_agents", format.ListOf(linkShape))),
		optional(format.Strings, "in_context_message_ids group_ids"), optional(texts, "tools tags block_ids tool_ids source_ids folder_ids"),
		optional(text, "system description"), optional(object, "metadata"),
		optional(textMap.OrNull(), "secrets tool_exec_environment_variables memory_variables"))...)
	openingShape = format.Record(format.Essential("role", format.Enum("user system assistant")),
		format.Essential("content", &format.Shape{Kind: document.String, Or: format.ListOf(partShape)}))
	handleShape = &format.Shape{Kind: document.String, Nullable: true, Expects: "provider/model", Valid: func(v document.Value) bool {
		provider, model, _ := strings.Cut(v.Text(), "/")
		return v.IsEmpty() || provider != "" && model != ""
	}}
	// settingsShape is the rest of an agent, which has more fields than one shape holds.
	settingsShape = format.Record(fields(
		just(format.Optional("response_format", responseShape), format.Optional("model_settings", providerShape),
			format.Optional("compaction_settings", object), format.Optional("initial_message_sequence", format.ListOf(openingShape).OrNull()),
			format.Optional("max_files_open", atMost(1000)), format.Optional("per_file_view_window_char_limit", atMost(math.MaxInt32))),
		optional(boolean, "include_base_tools include_multi_agent_tools include_default_source template message_buffer_autoclear"),
		optional(flag, "include_base_tool_rules enable_reasoner reasoning enable_sleeptime hidden parallel_tool_calls"),
		optional(quantity, "context_window_limit embedding_chunk_size max_tokens max_reasoning_tokens"),
		optional(handleShape, "model embedding"), optional(text, "from_template project project_id template_id base_template_id"))...)

	managerShape = tagged(format.Record(fields(
		just(format.Essential("manager_type", format.Enum("round_robin supervisor dynamic sleeptime voice_sleeptime"))),
		optional(text, "manager_agent_id termination_token"),
		optional(quantity, "max_turns sleeptime_agent_frequency max_message_buffer_length min_message_buffer_length"))...),
		"manager_type", map[string]variant{
			"supervisor": needing("manager_agent_id"), "dynamic": needing("manager_agent_id"),
			"sleeptime": needing("manager_agent_id"), "voice_sleeptime": needing("manager_agent_id"),
		})
	groupShape = format.Record(
		format.Required("agent_ids", format.Strings, "[]"), format.Required("description", format.String, `""`), format.Optional("manager_config", managerShape),
		format.Optional("shared_block_ids", format.Strings), format.Optional("project_id", text), format.Optional("hidden", flag))
	commandShape = format.Record(
		format.Required("server_name", format.String, `"server"`), format.Essential("command", format.String), format.Required("args", format.Strings, "[]"))
	serverShape = format.Record(
		format.Required("server_type", format.Enum("sse stdio streamable_http"), `"streamable_http"`), format.Essential("server_name", format.String),
		format.Optional("server_url", text), format.Optional("stdio_config", commandShape.OrNull()), format.Optional("metadata_", object))
	packagesShape = format.ListOf(format.Record(
		format.Essential("name", &format.Shape{Kind: document.String, NotEmpty: true}), format.Optional("version", text))).OrNull()

	linkShape = format.Closed(fields(
		just(format.Essential("id", format.String), format.Essential("agent_id", format.String), format.Essential("file_id", format.String),
			format.Essential("source_id", format.String), format.Essential("file_name", format.String)),
		optional(boolean, "is_open"), optional(text, "visible_content"), optional(timestamp.OrNull(), "last_accessed_at"), optional(quantity, "start_line end_line"))...)

	toolShape = format.Closed(fields(
		just(format.Required("source_type", format.String, `"python"`), format.Optional("tags", format.Strings),
			format.Optional("tool_type", format.Enum("custom letta_core letta_memory_core letta_multi_agent_core letta_sleeptime_core "+
				"letta_voice_sleeptime_core letta_builtin letta_files_core external_langchain external_composio external_mcp")),
			format.Optional("return_char_limit", &format.Shape{Kind: document.Number, Integer: true, Expects: "1 to 1,000,000", Valid: func(v document.Value) bool {
				n, _ := v.Int()
				return n >= 1 && n <= 1_000_000
			}})),
		optional(text, "name description source_code"), optional(object, "json_schema args_json_schema metadata_"),
		optional(flag, "default_requires_approval enable_parallel_execution"),
		optional(packagesShape, "pip_requirements npm_requirements"), optional(text, "created_by_id last_updated_by_id project_id"), optional(anything, "id"))...)

	fileShape = format.Closed(fields(
		just(format.Essential("source_id", format.String), format.Optional("processing_status", format.Enum("pending parsing embedding completed error"))),
		optional(text, "file_name original_file_name file_path file_type content file_creation_date file_last_modified_date error_message"),
		optional(quantity, "file_size total_chunks chunks_embedded"), optional(anything, "id"))...)
	sourceShape = format.Closed(fields(
		just(format.Required("name", format.String, `"files"`), format.Required("embedding_config", embeddingShape, defaultEmbedding)),
		optional(text, "description instructions embedding"), optional(object, "metadata"), optional(quantity, "embedding_chunk_size"), optional(anything, "id"))...)
	skillShape = &format.Shape{
		Kind: document.Object, Expects: "a skill with a SKILL.md or a source_url",
		Valid: func(v document.Value) bool {
			return v.Get("files").Get(agent.SkillFile).Exists() || v.Get("source_url").IsText()
		},
		Fields: just(format.Required("name", format.String, `"skill"`), format.Optional("files", textMap.OrNull()), format.Optional("source_url", text)),
	}

	topShape = format.Record(
		format.Required("agents", format.ListOf(agentShape), "[]"),
		format.Required("groups", format.ListOf(groupShape), "[]"),
		format.Required("blocks", format.ListOf(blockShape), "[]"),
		format.Required("files", format.ListOf(fileShape), "[]"),
		format.Required("sources", format.ListOf(sourceShape), "[]"),
		format.Required("tools", format.ListOf(toolShape), "[]"),
		format.Required("mcp_servers", format.ListOf(serverShape), "[]"),
		format.Optional("skills", format.ListOf(skillShape)),
		format.Optional("metadata", textMap),
		format.Optional("created_at", timestamp.OrNull()),
	)
)

func spellAsJSONText(v document.Value) []byte {
	if !v.IsSet() {
		return nil
	}
	return document.Quote(string(v.AppendCompact(nil)))
}

// respellReasoning keeps a thought that does not say whose it is.
func respellReasoning(part document.Value) []byte {
	if !part.Get("type").Is("reasoning") || !part.Get("reasoning").IsSet() {
		return nil
	}
	return document.Make(func(out *document.Builder) {
		copyMembers(out, part, "is_native")
		out.Key("is_native").Bool(false)
	})
}

func respellRole(v document.Value) []byte {
	switch role := strings.ToLower(v.Text()); role {
	case "function":
		return []byte(`"tool"`)
	case "system", "user", "assistant", "tool":
		return document.Quote(role)
	}
	return nil
}

func textParts(quoted []byte) []byte {
	return slices.Concat([]byte(`[{"type":"text","text":`), quoted, []byte("}]"))
}

func spellAsParts(v document.Value) []byte {
	if !v.IsText() {
		return nil
	}
	return textParts(v.Raw())
}

func isTime(v document.Value) bool {
	return agent.TimeOf(v) != 0 || strings.HasPrefix(v.Text(), "1970-01-01")
}

func respellTime(v document.Value) []byte {
	if at := agent.TimeOf(v); at != 0 {
		return document.Quote(at.String())
	}
	return nil
}

// isTimeZone goes by the area alone: the full list would add 100 KB to the module.
func isTimeZone(v document.Value) bool {
	area, _, hasCity := strings.Cut(v.Text(), "/")
	if hasCity {
		return slices.Contains(strings.Fields("Africa America Antarctica Arctic Asia Atlantic Australia Brazil Canada Chile Etc Europe Indian Mexico Pacific US"), area)
	}
	return slices.Contains(strings.Fields("UTC GMT CET EET WET MET EST MST HST EST5EDT CST6CDT MST7MDT PST8PDT Japan Singapore Israel Turkey Zulu"), area)
}

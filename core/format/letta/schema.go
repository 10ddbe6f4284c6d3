package letta

import (
	"slices"
	"strings"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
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

var (
	text     = format.String.OrNull()
	texts    = format.Strings.OrNull()
	object   = format.Object.OrNull()
	flag     = format.Bool.OrNull()
	anything = format.Anything

	modelProviders = format.Enum("openai anthropic google_ai google_vertex azure groq ollama webui webui-legacy lmstudio lmstudio-legacy " +
		"lmstudio-chatcompletions llamacpp koboldcpp vllm hugging-face minimax mistral together bedrock deepseek xai zai zai_coding baseten " +
		"fireworks openrouter chatgpt_oauth")
	embeddingProviders = format.Enum("openai anthropic bedrock google_ai google_vertex azure groq ollama webui webui-legacy lmstudio " +
		"lmstudio-legacy llamacpp koboldcpp vllm hugging-face mistral together pinecone")

	modelShape = format.Record(
		format.Essential("model", format.String), format.Essential("model_endpoint_type", modelProviders),
		format.Required("context_window", format.Integer, "32000"), format.Optional("model_endpoint", text), format.Optional("temperature", format.Number))
	embeddingShape = format.Record(
		format.Essential("embedding_endpoint_type", embeddingProviders), format.Essential("embedding_model", format.String),
		format.Essential("embedding_dim", format.Integer))

	ruleShape = format.Closed(fields(
		just(format.Essential("tool_name", format.String), format.Essential("type", format.Enum("run_first exit_loop continue_loop "+
			"required_before_exit requires_approval max_count_per_step constrain_child_tools parent_last_tool conditional"))),
		optional(anything, "prompt_template args children child_arg_nodes default_child child_output_mapping require_output_mapping max_count_limit"))...)

	partShape = format.Record(format.Optional("type", format.Enum(
		"text image tool_call tool_return reasoning redacted_reasoning omitted_reasoning summarized_reasoning")))
	callShape = format.Record(
		format.Required("id", format.String, `"call"`), format.Required("type", format.Enum("function"), `"function"`),
		format.Essential("function", format.Record(
			format.Essential("name", format.String),
			format.Required("arguments", &format.Shape{Kind: document.String, Respell: spellAsJSONText}, `"{}"`))))
	messageShape = format.Record(
		format.Essential("role", &format.Shape{Kind: document.String, OneOf: strings.Fields("system user assistant tool approval summary"), Respell: respellRole}),
		format.Required("content", &format.Shape{Kind: document.Array, Each: partShape, Respell: spellAsParts}, "[]"),
		format.Optional("tool_calls", format.ListOf(callShape).OrNull()),
		format.Optional("tool_returns", format.ListOf(format.Record(format.Required("status", format.Enum("success error"), `"success"`))).OrNull()),
		format.Optional("created_at", &format.Shape{Kind: document.String, Expects: "an ISO 8601 time", Valid: isTime, Respell: respellTime}),
		format.Optional("name", text))

	blockShape = format.Record(fields(
		just(format.Required("label", format.String, `"block"`), format.Required("value", format.String, `""`)),
		optional(format.Integer, "limit"), optional(format.Bool, "read_only"), optional(text, "description"), optional(object, "metadata"))...)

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
		optional(text, "system description"), optional(object, "metadata secrets tool_exec_environment_variables"))...)

	linkShape = format.Closed(fields(
		just(format.Essential("id", format.String), format.Essential("agent_id", format.String), format.Essential("file_id", format.String),
			format.Essential("source_id", format.String), format.Essential("file_name", format.String)),
		optional(anything, "is_open visible_content last_accessed_at start_line end_line"))...)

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
		optional(anything, "id pip_requirements npm_requirements created_by_id last_updated_by_id project_id"))...)

	fileShape = format.Closed(fields(
		just(format.Essential("source_id", format.String)), optional(text, "file_name original_file_name file_path file_type content"),
		optional(anything, "id file_size file_creation_date file_last_modified_date processing_status error_message total_chunks chunks_embedded"))...)
	sourceShape = format.Closed(fields(
		just(format.Required("name", format.String, `"files"`), format.Required("embedding_config", embeddingShape, defaultEmbedding)),
		optional(anything, "id description instructions metadata embedding embedding_chunk_size"))...)
	skillShape = &format.Shape{
		Kind: document.Object, Expects: "a skill with a SKILL.md or a source_url",
		Valid: func(v document.Value) bool {
			return v.Get("files").Get(agent.SkillFile).Exists() || v.Get("source_url").IsText()
		},
		Fields: just(format.Required("name", format.String, `"skill"`), format.Optional("files", (&format.Shape{Kind: document.Object, Each: format.String}).OrNull())),
	}

	topShape = format.Record(
		format.Required("agents", format.ListOf(agentShape), "[]"),
		format.Required("groups", format.ListOf(format.Record(format.Required("agent_ids", format.Strings, "[]"), format.Required("description", format.String, `""`))), "[]"),
		format.Required("blocks", format.ListOf(blockShape), "[]"),
		format.Required("files", format.ListOf(fileShape), "[]"),
		format.Required("sources", format.ListOf(sourceShape), "[]"),
		format.Required("tools", format.ListOf(toolShape), "[]"),
		format.Required("mcp_servers", format.ListOf(format.Record(format.Essential("server_type", format.String), format.Essential("server_name", format.String))), "[]"),
		format.Optional("skills", format.ListOf(skillShape)),
		format.Optional("metadata", &format.Shape{Kind: document.Object, Each: format.String}),
	)
)

func spellAsJSONText(v document.Value) []byte {
	if !v.IsSet() {
		return nil
	}
	return document.Quote(string(v.AppendCompact(nil)))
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
	if moment := agent.TimeOf(v); moment != 0 {
		return document.Quote(moment.String())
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

package character

import (
	"slices"

	"github.com/google/uuid"

	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
	"github.com/unbale/unbale/core/format/internal/elizachar"
)

func optional(shape *format.Shape, names ...string) (fields []format.Field) {
	for _, name := range names {
		fields = append(fields, format.Optional(name, shape))
	}
	return fields
}

var (
	uuidShape = &format.Shape{Kind: document.String, Expects: "a UUID", Valid: func(v document.Value) bool {
		return len(v.Text()) == 36 && uuid.Validate(v.Text()) == nil
	}}
	contentShape = &format.Shape{Kind: document.Object, Respell: respellContent, Fields: slices.Concat(
		optional(format.String, "text", "thought", "source", "target", "url"),
		optional(format.Strings, "actions", "providers"),
		optional(uuidShape, "inReplyTo"),
		optional(format.Enum("SELF DM GROUP VOICE_DM VOICE_GROUP FEED THREAD WORLD FORUM API"), "channelType"),
		optional(format.ListOf(format.Record(slices.Concat(
			[]format.Field{format.Essential("id", format.String), format.Essential("url", format.String)},
			optional(format.String, "title", "source", "description", "text"),
			optional(format.Enum("image video audio document link"), "contentType"))...)), "attachments"),
	)}
	linesShape = format.ListOf(format.Record(format.Required("name", format.String, `"{{user1}}"`), format.Essential("content", contentShape)))
	groupShape = &format.Shape{Kind: document.Object, Fields: []format.Field{format.Essential("examples", linesShape)}, Or: linesShape}

	knowledgeShape = format.Record(format.Essential("item", format.Record(
		format.Essential("case", format.Enum("path directory")),
		format.Essential("value", &format.Shape{
			Kind: document.String, Or: format.Record(format.Essential("path", format.String), format.Optional("shared", format.Bool)),
		}),
	)))
	settingsShape = format.Record(slices.Concat(
		optional(format.String, "shouldRespondModel", "alwaysRespondChannels", "alwaysRespondSources"),
		optional(format.Bool, "useMultiStep", "basic-capabilitiesDefllmoff", "basic-capabilitiesKeepResp", "disableBasicCapabilities", "enableExtendedCapabilities"),
		optional(format.Integer, "maxMultistepIterations", "providersTotalTimeoutMs", "maxWorkingMemoryEntries", "defaultMaxTokens"),
		optional(format.Number, "defaultTemperature", "defaultFrequencyPenalty", "defaultPresencePenalty"),
		optional(format.Object, "extra"),
	)...)

	// Shape is the schema with which Eliza 2 loads a character file.
	Shape = format.Closed(slices.Concat(
		optional(uuidShape, "id"),
		[]format.Field{format.Required("name", &format.Shape{Kind: document.String, NotEmpty: true}, `"Agent"`)},
		optional(format.String, "username", "system"),
		optional(&format.Shape{Kind: document.Array, Each: format.String, Or: format.String}, "bio"),
		optional(format.Strings, "postExamples", "topics", "adjectives", "plugins"),
		optional(format.ListOf(groupShape), "messageExamples"),
		optional(format.Record(optional(format.Strings, "all", "chat", "post")...), "style"),
		optional(format.ListOf(knowledgeShape), "knowledge"),
		optional(&format.Shape{Kind: document.Object, Each: format.String}, "templates"),
		optional(settingsShape, "settings"),
		optional(&format.Shape{Kind: document.Object, Each: &format.Shape{
			Kind: document.String, Or: &format.Shape{Kind: document.Number, Or: format.Bool},
		}}, "secrets"),
		optional(format.Bool, "advancedPlanning", "advancedMemory"),
	)...)
)

func respellContent(v document.Value) []byte {
	if !v.IsText() {
		return nil
	}
	return document.Make(func(out *document.Builder) { out.Key("text").Raw(v.Raw()) })
}

// What older generations spell in ways that Eliza 2 refuses.
var (
	oldLore = &format.Rule{
		Code: "old_generation", Message: "Eliza 2 has no lore, and refuses the key.", Mend: "lore was appended to bio, where Eliza 2 reads it.",
	}
	oldSpeaker = &format.Rule{
		Code: "old_generation", Message: "Required: an example's speaker is name, no longer user.",
		Mend: "An example's user became name, and its action became actions.",
	}
	oldKnowledge = &format.Rule{
		Code: "old_generation", Message: "Eliza 2 takes knowledge only as a list of {item: {case, value}}.",
		Mend: "Knowledge was put in the form that Eliza 2 takes.",
	}
)

func check(src *format.Source, v *format.Verdict) {
	v.CheckPlainJSON(src)
	v.Creates = map[string]int{"agents": 1}
	// The schema would call an older spelling missing and set it aside, so it
	// judges the file as it is once those are mended.
	before := len(v.Fixes())
	checkLore(src.Root(), v)
	checkExamples(src.Root(), v)
	checkKnowledge(src.Root().Get("knowledge"), v)
	upgrade := v.Fixes()[before:]
	if len(upgrade) > 0 {
		v.Foresee(func(later *format.Verdict) { later.CheckShape(src.With(upgrade).Root(), Shape) })
		return
	}
	v.CheckShape(src.Root(), Shape)
	v.StashIn(src.Root(), "settings.original_fields")
	if beyond := Read(src.Root().Get).Review().Problems; len(beyond) > 0 && v.Count() == 0 {
		v.Warn("Eliza loads this file, but its character API would refuse it. %s: %s", beyond[0].Path, beyond[0].Message)
	}
}

func checkLore(root document.Value, v *format.Verdict) {
	lore, bio := root.Get("lore"), root.Get("bio")
	if lore.IsEmpty() || lore.Kind() == document.Object || bio.Kind() == document.Object {
		return
	}
	out := document.NewBuilder(lore.Length() + bio.Length())
	out.Array(func() {
		for _, list := range []document.Value{bio, lore} {
			if list.IsSet() && list.Kind() != document.Array {
				out.Raw(list.Raw())
			}
			for item := range list.Elements() {
				out.Raw(item.Raw())
			}
		}
	})
	v.Fault(oldLore, lore, "", document.Delete(lore), document.Set(root, "bio", out.Bytes()))
}

func checkExamples(root document.Value, v *format.Verdict) {
	name := root.Get("name").Text()
	for group := range root.Get("messageExamples").Elements() {
		for line := range elizachar.Lines(group).Objects() {
			user, content := line.Get("user"), line.Get("content")
			if line.Get("name").Exists() || !user.IsText() {
				continue
			}
			fix := []document.Patch{document.Rename(user, "name"), document.ReplaceText(user, elizachar.Speaker(user.Text(), name))}
			if action := content.Get("action"); action.IsText() && !content.Get("actions").Exists() {
				fix = append(fix, document.Rename(action, "actions"), document.Replace(action, format.Strings.Respell(action)))
			}
			v.Fault(oldSpeaker, line, "name", fix...)
		}
	}
}

func checkKnowledge(knowledge document.Value, v *format.Verdict) {
	if listed := knowledge.Get("documents"); listed.Kind() == document.Array {
		v.Fault(oldKnowledge, knowledge, "", document.Rename(knowledge, "original_knowledge"), document.Add(knowledge.Doc().Root(), "knowledge", listed.Raw()))
	}
	for entry := range knowledge.Elements() {
		text, _ := elizachar.KnowledgeText(entry)
		switch item := entry.Get("item"); {
		case !text.IsText() || item.Get("value").IsText() || item.Get("value").Get("path").Exists():
		case string(text.Name()) == "directory":
			v.Fault(oldKnowledge, entry, "", document.Replace(entry, document.Make(func(out *document.Builder) {
				out.Key("item").Object(func() {
					out.Key("case").String("directory").Key("value").Object(func() {
						out.Key("path").Raw(text.Raw()).Key("shared").Bool(entry.Get("shared").Or(item.Get("value").Get("shared")).Bool())
					})
				})
			})))
		case entry.IsText():
			v.Fault(oldKnowledge, entry, "", document.Replace(entry, knowledgeItem(text.Raw())))
		default: // the schema lets the entry's other members be
			v.Fault(oldKnowledge, entry, "", document.Delete(text), document.Set(entry, "item", document.Nested(knowledgeItem(text.Raw())).Get("item").Raw()))
		}
	}
}

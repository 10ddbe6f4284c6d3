package handoff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format/character"
	"github.com/unbale/unbale/core/limit"
	"github.com/unbale/unbale/core/refusal"
)

// A Query is a request to a running Eliza instance that needs no bundle.
type Query struct {
	Connection
	// IncludeLogs is for [Export], and Generation for [Generate].
	IncludeLogs bool `json:"includeLogs"`
	Generation
}

// A Generation has the instance's model write one field of a character.
type Generation struct {
	// Field is bio, system, style, chatExamples or postExamples.
	Field string `json:"field"`
	// Mode is append or replace.
	Mode      string           `json:"mode"`
	Character character.Fields `json:"character"`
}

// NewRequest returns the request for [Estimate], [Export], [Character] or [Generate].
func (q Query) NewRequest(purpose Purpose) (r *Request, err error) {
	route, known := map[Purpose][2]string{
		Estimate: {"GET", "/api/agent/export/estimate"}, Export: {"POST", "/api/agent/export"},
		Character: {"GET", elizaCharacter}, Generate: {"POST", elizaCharacter + "/generate"},
	}[purpose]
	if !known {
		return nil, refusal.BadOption.Because("There is no request %q.", purpose)
	}
	if r, err = q.newRequest(purpose, route[0], route[1]); err != nil {
		return nil, err
	}
	switch purpose {
	case Export:
		r.Password, r.ReplyLimit = OneTimePassword(), limit.Default().PackedBytes
		r.setBody(jsonType, document.Make(func(out *document.Builder) {
			out.Key("password").String(r.Password).Key("includeLogs").Bool(q.IncludeLogs)
		}))
	case Character:
		r.ReplyLimit = characterReplyLimit
	case Generate:
		if !slices.Contains([]string{"bio", "system", "style", "chatExamples", "postExamples"}, q.Field) || q.Mode != "append" && q.Mode != "replace" {
			return nil, refusal.BadOption.Because("The field must be bio, system, style, chatExamples or postExamples, and the mode append or replace.")
		}
		r.Generation = &q.Generation
		r.setBody(jsonType, q.body())
	default:
	}
	return r, nil
}

func (g *Generation) body() []byte {
	c := g.Character.Masked()
	return document.Make(func(out *document.Builder) {
		out.Key("field").String(g.Field).Key("mode").String(g.Mode).Key("context").Object(func() {
			out.Key("name").String(c.Name).Key("system").String(c.System).Key("bio").String(strings.Join(c.Bio, "\n"))
			out.Key("topics").Strings(c.Topics...).Key("postExamples").Strings(c.PostExamples...).Key("style").Raw(c.Style.JSON())
		})
	})
}

// apply puts what the model wrote in the character. Eliza asks it for JSON for
// three of the fields, and passes on whatever comes.
func (g *Generation) apply(generated string) (character.Fields, error) {
	c := g.Character
	var inner document.Value
	if start := strings.IndexAny(generated, "[{"); start >= 0 {
		inner = document.Nested([]byte(generated[start : max(start, strings.LastIndexAny(generated, "]}"))+1]))
	}
	written := character.Read(func(string) document.Value { return inner })
	lines := slices.DeleteFunc(strings.Split(generated, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	appending := g.Mode == "append"
	count := len(lines)
	switch g.Field {
	case "system":
		if !appending {
			c.System = ""
		}
		c.System = strings.TrimSpace(c.System + "\n\n" + generated)
	case "bio":
		c.Bio = extend(c.Bio, lines, appending)
	case "postExamples":
		c.PostExamples, count = extend(c.PostExamples, written.PostExamples, appending), len(written.PostExamples)
	case "chatExamples":
		c.MessageExamples, count = extend(c.MessageExamples, written.MessageExamples, appending), len(written.MessageExamples)
	default:
		s := written.Style
		c.Style = character.Style{All: extend(c.Style.All, s.All, appending), Chat: extend(c.Style.Chat, s.Chat, appending), Post: extend(c.Style.Post, s.Post, appending)}
		count = cmp.Or(len(s.All), len(s.Chat), len(s.Post))
	}
	if count == 0 {
		return c, refusal.UnexpectedReply.Because("The instance's model did not write the field in the form that it was asked for.").Try("Nothing was changed. Generate it again.")
	}
	return c, nil
}

func extend[T any](list, more []T, appending bool) []T {
	if appending {
		return slices.Concat(list, more)
	}
	return more
}

package format

import (
	"github.com/unbale/unbale/core/document"
)

// JSONSchema returns the shape as JSON Schema, but for its Valid tests.
func (s *Shape) JSONSchema(title string) []byte {
	return append(document.Indented(document.Make(func(out *document.Builder) {
		out.Key("$schema").String("https://json-schema.org/draft/2020-12/schema").Key("title").String(title)
		s.describe(out)
	})), '\n')
}

func (s *Shape) describe(out *document.Builder) {
	if s.Or == nil {
		s.describeOwn(out)
		return
	}
	out.Key("anyOf").Array(func() {
		for option := s; option != nil; option = option.Or {
			out.Object(func() { option.describeOwn(out) })
		}
	})
}

func (s *Shape) describeOwn(out *document.Builder) {
	kind := s.Kind.String()
	if s.Integer {
		kind = "integer"
	}
	switch {
	case s.Kind == document.Absent:
	case s.Nullable:
		out.Key("type").Strings(kind, "null")
	default:
		out.Key("type").String(kind)
	}
	if s.Expects != "" {
		out.Key("description").String(s.Expects)
	}
	if s.NotEmpty {
		out.Key("minLength").Int(1)
	}
	if s.OneOf != nil {
		out.Key("enum").Strings(s.OneOf...)
	}
	s.describeFields(out)
	if s.Each != nil {
		out.Key(map[document.Kind]string{document.Array: "items", document.Object: "additionalProperties"}[s.Kind]).Object(func() { s.Each.describe(out) })
	}
}

func (s *Shape) describeFields(out *document.Builder) {
	if s.Fields == nil {
		return
	}
	var required []string
	out.Key("properties").Object(func() {
		for _, field := range s.Fields {
			out.Key(field.Name).Object(func() { field.Shape.describe(out) })
			if field.Essential || field.Default != "" {
				required = append(required, field.Name)
			}
		}
	})
	if required != nil {
		out.Key("required").Strings(required...)
	}
	if s.Strict {
		out.Key("additionalProperties").Bool(false)
	}
}

package format

import (
	"slices"
	"strings"

	"github.com/unbale/unbale/core/document"
)

// A Shape is what an importer's schema asks of one value.
type Shape struct {
	// Kind is Absent if any will do. Or is the shape for a value of another kind.
	Kind document.Kind
	Or   *Shape

	Nullable, Integer, NotEmpty bool
	// OneOf lists the strings that are allowed.
	OneOf []string
	// Valid is a further test, and Expects says in words what passes it.
	Valid   func(document.Value) bool
	Expects string
	// Respell may turn a value that fails into one that says the same and passes.
	Respell func(document.Value) []byte

	// Fields are an object's known members, and Strict refuses others.
	Fields []Field
	Strict bool
	// Each is the shape of an array's elements, or of an object's other members.
	Each *Shape
}

// A Field is a known member of an object.
type Field struct {
	Name  string
	Shape *Shape
	// Default, which is JSON, makes the member required and is what mends it.
	Default string
	// Essential makes it required too, but without it the object is of no use.
	Essential bool
}

// Shapes that need no more than their kind.
var (
	Anything = &Shape{}
	String   = &Shape{Kind: document.String, Respell: spellAsString}
	Bool     = &Shape{Kind: document.Bool}
	Number   = &Shape{Kind: document.Number}
	Integer  = &Shape{Kind: document.Number, Integer: true}
	Object   = &Shape{Kind: document.Object}
	Strings  = &Shape{Kind: document.Array, Each: String, Respell: spellAsList}
)

func spellAsString(v document.Value) []byte {
	if v.Kind() != document.Number && v.Kind() != document.Bool {
		return nil
	}
	return document.Quote(string(v.Raw()))
}

func spellAsList(v document.Value) []byte {
	if v.Kind() != document.String {
		return nil
	}
	return slices.Concat([]byte("["), v.Raw(), []byte("]"))
}

// OrNull returns the shape that also takes null.
func (s *Shape) OrNull() *Shape {
	nullable := *s
	nullable.Nullable = true
	return &nullable
}

// Enum returns the shape of a string from a list separated by spaces.
func Enum(allowed string) *Shape {
	s := &Shape{Kind: document.String, OneOf: strings.Fields(allowed)}
	s.Respell = func(v document.Value) []byte {
		if at := slices.IndexFunc(s.OneOf, func(one string) bool { return strings.EqualFold(one, strings.TrimSpace(v.Text())) }); at >= 0 {
			return document.Quote(s.OneOf[at])
		}
		return nil
	}
	return s
}

// ListOf returns the shape of an array.
func ListOf(each *Shape) *Shape { return &Shape{Kind: document.Array, Each: each} }

// Record returns the shape of an object that may have other members too.
func Record(fields ...Field) *Shape { return &Shape{Kind: document.Object, Fields: fields} }

// Closed returns the shape of an object that may have no other members.
func Closed(fields ...Field) *Shape {
	return &Shape{Kind: document.Object, Fields: fields, Strict: true}
}

// Optional returns a field that may be absent.
func Optional(name string, shape *Shape) Field { return Field{Name: name, Shape: shape} }

// Required returns a field that is mended with a default.
func Required(name string, shape *Shape, mend string) Field {
	return Field{Name: name, Shape: shape, Default: mend}
}

// Essential returns a field without which its object is set aside.
func Essential(name string, shape *Shape) Field {
	return Field{Name: name, Shape: shape, Essential: true}
}

// Order returns the position of a field, or -1.
func (s *Shape) Order(name []byte) int {
	for i := range s.Fields {
		if s.Fields[i].Name == string(name) {
			return i
		}
	}
	return -1
}

var (
	invalidType = &Rule{Code: "invalid_type", Mend: "A value that the importer's schema refuses was respelt, replaced or removed."}
	unknownKey  = &Rule{Code: "unrecognized_keys", Message: "Unrecognized key: the importer's schema refuses it.", Mend: "A field that the importer refuses was taken out of its way."}
	miscasedKey = &Rule{Code: "unrecognized_keys", Message: "Unrecognized key: names are case-sensitive.", Mend: "A field's name was put in the letter case that the importer expects."}
)

// CheckShape faults everything in an object that its shape refuses. A value that
// a mend removes is stashed: see [Verdict.Stash].
func (v *Verdict) CheckShape(object document.Value, s *Shape) { v.checkMembers(object, s) }

func (s *Shape) forKind(kind document.Kind) *Shape {
	for option := s; option != nil; option = option.Or {
		if option.Kind == kind {
			return option
		}
	}
	return s
}

// complaint says what is wrong with the value itself, or "".
func (s *Shape) complaint(value document.Value) string {
	isInteger := !s.Integer
	if s.Integer {
		_, isInteger = value.Int()
	}
	switch kind := value.Kind(); {
	case kind == document.Null && s.Nullable, s.Kind == document.Absent && value.Exists():
	case kind != s.Kind:
		return Expected(s.Kind.String(), value)
	case !isInteger:
		return "Expected an integer"
	case s.NotEmpty && value.IsEmpty():
		return "Expected at least one character"
	case s.OneOf != nil && !slices.Contains(s.OneOf, string(value.Bytes())):
		return "Expected one of: " + strings.Join(s.OneOf, ", ")
	case s.Valid != nil && !s.Valid(value):
		return "Expected " + s.Expects
	}
	return ""
}

// checkValue returns a complaint that only removing or replacing the value can meet.
func (v *Verdict) checkValue(value document.Value, declared *Shape) (complaint string) {
	s := declared.forKind(value.Kind())
	if complaint = s.complaint(value); complaint != "" {
		if s.Respell == nil || !value.Exists() {
			return complaint
		}
		respelt := s.Respell(value)
		if respelt == nil {
			return complaint
		}
		v.FaultSaying(complaint, invalidType, value, "", document.Replace(value, respelt))
		return ""
	}
	if value.Kind() == document.Object && (s.Fields != nil || s.Each != nil) {
		return v.checkMembers(value, s)
	}
	if s.Each != nil {
		for element := range value.Elements() {
			if complaint := v.checkValue(element, s.Each); complaint != "" {
				v.FaultSaying(complaint, invalidType, element, "", v.Stash(element))
			}
		}
	}
	return ""
}

func (v *Verdict) checkMembers(object document.Value, s *Shape) (complaint string) {
	const mostFields = 32
	var found, miscased [mostFields]document.Value
	for member := range object.Members() {
		name := member.Name()
		if at := s.Order(name); at >= 0 {
			found[at] = member
		} else if s.Each != nil {
			if complaint := v.checkValue(member, s.Each); complaint != "" {
				v.FaultSaying(complaint, invalidType, member, "", v.Stash(member))
			}
		} else if s.Strict {
			at := slices.IndexFunc(s.Fields, func(f Field) bool { return strings.EqualFold(f.Name, string(name)) })
			if at >= 0 && !miscased[at].Exists() && !object.Get(s.Fields[at].Name).Exists() {
				miscased[at] = member
				v.Fault(miscasedKey, member, "", document.Rename(member, s.Fields[at].Name))
			} else {
				v.Fault(unknownKey, member, "", v.Stash(member))
			}
		}
	}
	for i := range s.Fields {
		field, member := &s.Fields[i], found[i]
		if !member.Exists() && field.Default == "" && !field.Essential {
			continue
		}
		switch fault := v.checkValue(member, field.Shape); {
		case fault == "":
		case miscased[i].Exists():
			v.FaultSaying(fault, miscasedKey, object, field.Name, document.Rename(miscased[i], field.Name))
		case field.Essential:
			complaint = field.Name + ": " + fault
		case field.Default != "":
			v.Stash(member)
			v.FaultSaying(fault, invalidType, object, field.Name, document.Set(object, field.Name, []byte(field.Default)))
		default:
			v.FaultSaying(fault, invalidType, member, "", v.Stash(member))
		}
	}
	return complaint
}

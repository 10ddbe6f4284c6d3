package scan

import (
	"bytes"
	"cmp"

	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/limit"
	"github.com/unbale/unbale/core/refusal"
)

var fieldRule = &rule{
	id: "credential-field", class: Secret, severity: High, certain: true, label: "credential",
	reason: "A field that is meant for a credential holds a value.",
}

// A fieldSet is the strings that are secret by where they stand.
type fieldSet struct {
	// values maps each such string to the credential's name.
	values map[document.Value]string
	// names also has those of credentials without a value.
	names map[string]bool
	// spent counts what was taken or named. Past most, the set is incomplete.
	spent, most int
	// strengths remembers the names that records repeat, once many were looked at.
	strengths map[string]strength
	weighed   int
}

func newFieldSet(limits limit.Limits) *fieldSet {
	return &fieldSet{values: map[document.Value]string{}, names: map[string]bool{}, most: limits.CredentialFields()}
}

func (f *fieldSet) spend() (affordable bool) {
	f.spent++
	return f.spent <= f.most
}

func (f *fieldSet) err() error {
	if f.spent <= f.most {
		return nil
	}
	return refusal.TooLarge.Because("The archive has more than %s credential fields.", limit.Count(f.most))
}

func (f *fieldSet) has(v document.Value) bool {
	if len(f.values) == 0 {
		return false
	}
	_, found := f.values[v]
	return found
}

func (f *fieldSet) learnInto(known map[string]string) {
	for v, name := range f.values {
		value := bytes.TrimSpace(v.Bytes())
		// The scheme is not part of the secret, which may recur without it.
		value = bytes.TrimPrefix(bytes.TrimPrefix(value, []byte("Bearer ")), []byte("Basic "))
		if former, seen := known[string(value)]; !isOrdinary(value) && (!seen || name < former) {
			known[string(value)] = name
		}
	}
}

func (f *fieldSet) name(name string) {
	const longest = 128
	if name != "" && len(name) <= longest {
		f.names[name] = true
	}
}

// take notes a string in a place that is only for credentials.
func (f *fieldSet) take(v document.Value, name string) {
	if !f.spend() {
		return
	}
	f.name(name)
	if v.IsText() && !standsIn(v.Bytes()) {
		f.values[v] = name
	}
}

// weigh notes a string under a name that may be a credential's.
func (f *fieldSet) weigh(v document.Value, name []byte, s strength) {
	if v.IsText() && s.holdsSecret(v.Bytes()) {
		f.take(v, string(name))
	} else if s != harmless && isEnvName(name) && (v.IsEmpty() || v.IsText() && standsIn(v.Bytes())) {
		f.name(string(name))
	}
}

func (f *fieldSet) find(v document.Value) {
	hasValue := false
	for name, child := range v.Named() {
		if f.spent > f.most {
			return
		}
		if mayNameCredential(name) {
			hasValue = hasValue || string(name) == "value" || string(name) == "content" && child.IsText()
			f.examine(v, child, name)
		}
		if child.Size() > 1 {
			f.find(child)
		}
	}
	if hasValue {
		f.findPair(v)
	}
}

func (f *fieldSet) strengthOf(name []byte) strength {
	const fewestRemembered, mostRemembered = 64, 4096
	s, known := f.strengths[string(name)]
	if known {
		return s
	}
	s = strengthOf(name)
	switch f.weighed++; {
	case f.weighed == fewestRemembered:
		f.strengths = map[string]strength{}
	case f.weighed > mostRemembered:
		f.spend()
	case f.strengths != nil:
		f.strengths[string(name)] = s
	}
	return s
}

var isVaultWord = oneOf("secrets credentials cookies")

func (f *fieldSet) examine(parent, member document.Value, name []byte) {
	switch string(name) {
	case "value", "content", "description", "version", "url": // too common to take apart
		return
	}
	if member.Kind() != document.Object && member.Kind() != document.Array {
		if member.IsText() || member.IsEmpty() {
			f.weigh(member, name, f.strengthOf(name))
		}
		return
	}
	if member.Size() == 1 || string(parent.Name()) == "properties" {
		return // nothing, or a parameter in a JSON Schema
	}
	switch qualifier, noun := lastWords(name); {
	case noun == "cookies":
		for cookie := range member.Objects() {
			f.take(cookie.Get("value"), "cookies")
		}
	case isVaultWord(noun), qualifier == "environment" && noun == "variables":
		f.vault(member, string(name))
	case noun == "env" || noun == "environment":
		for variable := range member.Members() {
			if isEnvName(variable.Name()) {
				f.take(variable, string(variable.Name()))
			}
		}
	default:
		s := f.strengthOf(name)
		f.weigh(member.Get("value"), name, s)
		for element := range member.Elements() {
			f.weigh(element, name, s)
		}
	}
}

// vault takes every string within v, but for those that name a credential.
func (f *fieldSet) vault(v document.Value, name string) {
	label := v.Get("key").Or(v.Get("name"))
	switch {
	case v.Get("value").Exists() && (label.IsText() || name != ""):
		if isEnvName([]byte(name)) {
			label = document.Value{}
		}
		f.take(v.Get("value"), cmp.Or(label.Text(), name))
	case v.Kind() == document.Object:
		for member := range v.Members() {
			f.vault(member, string(member.Name()))
		}
	case v.Kind() == document.Array:
		for element := range v.Elements() {
			switch listed := element.Get("key").Or(element.Get("name"), element); {
			case element.Get("value").Exists() || !listed.IsText() || !isListedName(listed.Bytes()):
				f.vault(element, name)
			default:
				f.name(listed.Text())
			}
		}
	case v.Kind() == document.Bool:
	default:
		f.take(v, name)
	}
}

// isListedName tells a credential's name in a list, such as "github:token", from a value.
func isListedName(text []byte) bool {
	return labelAlphabet.holds(text) && !looksGenerated(text) && (isEnvName(text) || !digits.meets(text) || strengthOf(text) != harmless)
}

// findPair takes the value of an object that names it in another member, as
// {"key": "API_KEY", "value": "…"} does.
func (f *fieldSet) findPair(object document.Value) {
	value, own := object.Get("value").Or(object.Get("content")), string(object.Name())
	if !value.IsText() {
		return
	}
	label := object.Get("key").Or(object.Get("name"), object.Get("label"))
	switch {
	case object.Get("secret").Bool():
		if isEnvName(object.Name()) {
			label = document.Value{}
		}
		f.take(value, cmp.Or(label.Text(), own))
	case object.Get("found").Bool() && object.Size() == 3: // what a runtime's secret_get answers
		f.take(value, "")
	case !bytes.ContainsAny(bytes.TrimPrefix(bytes.TrimSpace(value.Bytes()), []byte("Bearer ")), " \n"):
		f.weigh(value, label.Bytes(), strengthOf(label.Bytes()))
	}
}

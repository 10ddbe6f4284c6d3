package format

import (
	"fmt"

	"github.com/unbale/unbale/core/document"
)

// Rules that most importers share.
var (
	ByteOrderMark = &Rule{
		Code: "byte_order_mark", Message: "The file begins with a byte-order mark, which the importer takes for bad JSON.",
		Mend: "The byte-order mark was removed, and the text saved as UTF-8.",
	}
	DoubleEncoded = &Rule{
		Code: "double_encoded", Message: "The JSON is wrapped in a string, which the importer does not unwrap.",
		Mend: "The JSON was taken out of the string that it was wrapped in.",
	}
	nulByte = &Rule{
		Code: "nul_byte", Message: "The text holds U+0000, which the importer's database refuses.",
		Mend: "U+0000 was replaced by U+FFFD.",
	}
	loneSurrogate = &Rule{
		Code: "lone_surrogate", Message: "The text holds half of a surrogate pair, which the importer's database refuses.",
		Mend: "Half of a surrogate pair was replaced by U+FFFD.",
	}
	badUTF8 = &Rule{
		Code: "invalid_utf8", Message: "The text is not valid UTF-8.",
		Mend: "Bytes that are not UTF-8 were replaced by U+FFFD.",
	}
)

// CheckPlainJSON faults the wrappings that JSON.parse does not see through.
func (v *Verdict) CheckPlainJSON(src *Source) {
	doc := src.Docs[0]
	if doc.HasByteOrderMark() {
		v.Fault(ByteOrderMark, doc.Root(), "", document.Resave(doc))
	}
	if src.Quoted {
		v.Fault(DoubleEncoded, doc.Root(), "", document.Resave(doc))
	}
}

// CheckFlaws faults each text in doc that has one of the refused flaws, unless
// it stands within one of the exempt values, which are in document order.
func (v *Verdict) CheckFlaws(doc *document.Doc, refused document.Flaw, exempt ...document.Value) {
	for _, flawed := range doc.Flawed() {
		for len(exempt) > 0 && exempt[0].Ordinal()+exempt[0].Size() <= flawed.Ordinal() {
			exempt = exempt[1:]
		}
		if len(exempt) > 0 && exempt[0].Contains(flawed) {
			continue
		}
		switch flaws := (flawed.Flaws() | flawed.NameFlaws()) & refused; {
		case flaws&document.NUL != 0:
			v.Fault(nulByte, flawed, "", document.MendFlaws(flawed)...)
		case flaws&document.LoneSurrogate != 0:
			v.Fault(loneSurrogate, flawed, "", document.MendFlaws(flawed)...)
		case flaws != 0:
			v.Fault(badUTF8, flawed, "", document.MendFlaws(flawed)...)
		}
	}
}

// Expected words a fault of type as the importers' schema library does.
func Expected(kind string, got document.Value) string {
	if !got.Exists() {
		return "Required"
	}
	return fmt.Sprintf("Expected %s, received %s", kind, got.Kind())
}

// asidePrefix marks a member that a mend moved out of the importer's way.
const asidePrefix = "original_"

// SetAside renames a member so that the importer ignores it. It suits records
// that may hold unknown members.
func SetAside(object document.Value, name string) document.Patch {
	aside := asidePrefix + name
	for object.Get(aside).Exists() {
		aside = asidePrefix + aside
	}
	return document.Rename(object.Get(name), aside)
}

// Override gives a member a new value. A former value that said anything is set aside.
func Override(object document.Value, name string, raw []byte) []document.Patch {
	if object.Get(name).IsEmpty() {
		return []document.Patch{document.Set(object, name, raw)}
	}
	return []document.Patch{SetAside(object, name), document.Add(object, name, raw)}
}

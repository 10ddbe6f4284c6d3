package pack

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// IsDeviceName reports whether Windows takes a file of this name for a device.
func IsDeviceName(name string) bool {
	stem, _, _ := strings.Cut(strings.ToLower(name), ".")
	numbered := len(stem) == len("com1") && (stem[:3] == "com" || stem[:3] == "lpt") && stem[3] >= '0' && stem[3] <= '9'
	return numbered || slices.Contains([]string{"con", "prn", "aux", "nul"}, stem)
}

// SafeName makes text one segment of a path that every system takes, and that
// leads nowhere else. It returns otherwise if nothing is left.
func SafeName(text, otherwise string) string {
	const longest = 120
	name := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || strings.ContainsRune(`/\<>:"|?*`, r) {
			return '_'
		}
		return r
	}, text)
	if len(name) > longest {
		extension := path.Ext(name)
		name = strings.ToValidUTF8(name[:longest], "") + extension[:min(len(extension), 12)]
	}
	name = norm.NFC.String(strings.TrimRight(strings.TrimSpace(strings.ToValidUTF8(name, "")), ". "))
	switch {
	case name == "":
		return otherwise
	case IsDeviceName(name) || NeverTravels(name) != "" && NeverTravels(name+"_") != "":
		return "_" + name + "_"
	case NeverTravels(name) != "":
		return name + "_"
	}
	return name
}

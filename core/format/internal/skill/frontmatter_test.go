package skill

import "testing"

func TestMendedFrontmatterIsValid(t *testing.T) {
	for block, description := range map[string]string{
		"description: Ties: knots\n":           "Ties: knots",
		"description: Ties\x7f knots\n":        "Ties\x7f knots",
		"name: knots\nno key\x7f\u009b here\n": "",
		"? name\nname: knots\n":                "",
	} {
		mended := Parse([]byte("---\n" + block + "---\nBody.")).Mended
		if again := Parse(mended); mended == nil || again.Mended != nil || again.Description != description {
			t.Errorf("%q became %q, which reads as %+v", block, mended, again)
		}
	}
}

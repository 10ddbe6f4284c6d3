// Package limit bounds what a stranger's file may cost to open.
package limit

import (
	"fmt"
	"strconv"

	"github.com/unbale/unbale/core/refusal"
)

// Limits are checked before the cost is paid, and again while paying it.
// A zero field means its default.
type Limits struct {
	PackedBytes   int `json:"packedBytes"`
	UnpackedBytes int `json:"unpackedBytes"`
	Entries       int `json:"entries"`
	Records       int `json:"records"`
	Values        int `json:"values"`
	Depth         int `json:"depth"`
	Iterations    int `json:"iterations"`
	AgeWorkFactor int `json:"ageWorkFactor"`
}

// Default returns the limits that apply unless a caller lowers them.
func Default() Limits {
	return Limits{
		// Incompressible data grows a little when it is packed and sealed.
		PackedBytes:   544 << 20,
		UnpackedBytes: 512 << 20,
		Entries:       100_000,
		Records:       2_000_000,
		Values:        50_000_000,
		Depth:         256,
		Iterations:    1_200_000,
		AgeWorkFactor: 18,
	}
}

// At 20, scrypt takes 1 GiB, which is as much as a browser tab can spare.
const highestAgeWorkFactor = 20

// Resolve fills in the defaults, and refuses a limit that was raised.
func (l Limits) Resolve() (Limits, error) {
	defaults := Default()
	for _, field := range []struct {
		name           string
		value          *int
		usual, highest int
	}{
		{"packedBytes", &l.PackedBytes, defaults.PackedBytes, 0},
		{"unpackedBytes", &l.UnpackedBytes, defaults.UnpackedBytes, 0},
		{"entries", &l.Entries, defaults.Entries, 0},
		{"records", &l.Records, defaults.Records, 0},
		{"values", &l.Values, defaults.Values, 0},
		{"depth", &l.Depth, defaults.Depth, 0},
		{"iterations", &l.Iterations, defaults.Iterations, 0},
		{"ageWorkFactor", &l.AgeWorkFactor, defaults.AgeWorkFactor, highestAgeWorkFactor},
	} {
		highest := max(field.usual, field.highest)
		switch {
		case *field.value == 0:
			*field.value = field.usual
		case *field.value < 0 || *field.value > highest:
			return l, refusal.BadOption.Because("The limit %s must be between 1 and %s.", field.name, Count(highest))
		}
	}
	return l, nil
}

// Count spells n with thousands separators.
func Count(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Plural spells a count of things whose plural adds an s.
func Plural(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return Count(n) + " " + thing
}

// Size spells a number of bytes in the unit that it is round in, so that a
// limit reads the way its owner states it.
func Size(n int) string {
	switch {
	case n >= 1<<20 && n%(1<<20) == 0:
		return Count(n>>20) + " MiB"
	case n >= 1e6 && n%1e6 == 0:
		return Count(n/1e6) + " MB"
	case n >= 1e6:
		return fmt.Sprintf("%.1f MB", float64(n)/1e6)
	}
	return Count(n) + " bytes"
}

package seal

import (
	"crypto/rand"
	"encoding/binary"
	"math"
	"strings"
	"unicode"

	"github.com/cosmos/go-bip39"

	"github.com/unbale/unbale/core/refusal"
)

// Passphrase returns seven random words from a list of 2,048: 77 bits.
func Passphrase() string {
	words := make([]string, 7)
	for i := range words {
		var random [2]byte
		_, _ = rand.Read(random[:]) // it never fails
		words[i] = bip39.WordList[int(binary.BigEndian.Uint16(random[:]))%len(bip39.WordList)]
	}
	return strings.Join(words, "-")
}

// Advice says how a new password would stand up to guessing.
type Advice struct {
	// Strength is "refused", "weak", "fair" or "strong".
	Strength string `json:"strength"`
	Reason   string `json:"reason"`
}

// Judge estimates a password's strength. Whoever has the file can guess at it
// offline for as long as they like, so the bar is higher than for a log-in.
func Judge(password string) Advice {
	const fair, strong = 45, 65
	if err := CheckNewPassword(password); err != nil {
		return Advice{"refused", refusal.From(err).Message}
	}
	switch bits := guessingBits(password); {
	case bits < fair:
		return Advice{"weak", "Whoever gets the file could guess this. Add unrelated words, or use the generated passphrase."}
	case bits < strong:
		return Advice{"fair", "This would hold off casual guessing. Another word or two would make it strong."}
	}
	return Advice{"strong", "This is hard to guess, unless it is a quotation or you use it elsewhere."}
}

var commonPieces = strings.Fields("password passw0rd qwerty asdfgh zxcvbn letmein welcome iloveyou admin secret eliza letta agent unbale")

// guessingBits errs low: it takes letters for words, and gives next to nothing
// for a repeat, a sequence or a common piece.
func guessingBits(password string) (bits float64) {
	const listedWord, letter, other = 11, 2.2, 4.5
	password = strings.ToLower(password)
	for _, piece := range commonPieces {
		password = strings.ReplaceAll(password, piece, " ? ")
	}
	seen := map[string]bool{}
	for _, word := range strings.FieldsFunc(password, func(r rune) bool { return r == ' ' || r == '-' || r == '_' || r == '.' }) {
		_, listed := bip39.ReverseWordMap[word]
		if seen[word] {
			bits++
			continue
		}
		if seen[word] = true; listed {
			bits += listedWord
			continue
		}
		pairs := map[[2]rune]bool{}
		previous := rune(-2)
		for _, r := range word {
			switch pair := [2]rune{previous, r}; {
			case pairs[pair] || math.Abs(float64(r-previous)) <= 1:
				bits += 0.3
			case r < unicode.MaxASCII && unicode.IsLetter(r) && unicode.IsLetter(previous):
				bits += letter
			default:
				bits += other
			}
			pairs[[2]rune{previous, r}], previous = true, r
		}
	}
	return bits
}

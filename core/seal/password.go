package seal

import (
	"unicode/utf8"

	"github.com/unbale/unbale/core/refusal"
)

const (
	// Eliza's v2 importer refuses a shorter password, even the right one.
	shortestPassword = 12
	// Eliza's import route refuses a longer one.
	longestPasswordBytes = 1024
)

// CheckNewPassword refuses a password that some importer would. One that opens
// an existing file may be of any length.
func CheckNewPassword(password string) error {
	switch length := utf8.RuneCountInString(password); {
	case length == 0:
		return refusal.NewPasswordRequired.New()
	case length < shortestPassword:
		return refusal.BadNewPassword.Because("A new password needs at least %d characters.", shortestPassword)
	case len(password) > longestPasswordBytes:
		return refusal.BadNewPassword.Because("A new password may have at most 1,024 bytes.").Try("Choose a shorter one.")
	}
	return nil
}

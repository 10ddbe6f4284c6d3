package seal

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"

	"filippo.io/age"
	"filippo.io/age/armor"

	"github.com/unbale/unbale/core/limit"
	"github.com/unbale/unbale/core/refusal"
)

const ageFamily = "age-encryption.org/"

func isArmored(file []byte) bool {
	return bytes.HasPrefix(bytes.TrimSpace(file[:min(len(file), 1024)]), []byte(armor.Header))
}

// IsAge reports whether file is a standard age file, binary or armored.
func IsAge(file []byte) bool { return bytes.HasPrefix(file, []byte(ageFamily)) || isArmored(file) }

// ageKeys offers what the user gave, and notes what the file asks for.
type ageKeys struct {
	password, identities string
	highestWorkFactor    int
}

// Unwrap implements age.Identity. Every error is final, so age passes it on.
func (k ageKeys) Unwrap(stanzas []*age.Stanza) ([]byte, error) {
	if len(stanzas) == 1 && stanzas[0].Type == "scrypt" && len(stanzas[0].Args) == 2 {
		return k.unwrapWithPassword(stanzas)
	}
	if k.identities == "" {
		return nil, refusal.IdentityRequired.New()
	}
	tried := false
	for line := range strings.Lines(k.identities) {
		identity, err := age.ParseX25519Identity(strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")))
		if err != nil {
			continue // a comment
		}
		tried = true
		if fileKey, err := identity.Unwrap(stanzas); err == nil {
			return fileKey, nil
		}
	}
	if !tried {
		return nil, refusal.WrongIdentity.Because("The identity has no line that is an AGE-SECRET-KEY-1… key.")
	}
	return nil, refusal.WrongIdentity.New()
}

func (k ageKeys) unwrapWithPassword(stanzas []*age.Stanza) ([]byte, error) {
	if factor, err := strconv.Atoi(stanzas[0].Args[1]); err == nil && factor > k.highestWorkFactor {
		return nil, refusal.TooLarge.Because("This age file has work factor %d, and the limit is %d.", factor, k.highestWorkFactor).
			Try("Raise the limit ageWorkFactor, to 20 at most, or decrypt it with the age program first.")
	}
	if k.password == "" {
		return nil, refusal.PasswordRequired.Because("This is an age file, encrypted with a password. Nothing else shows without it.")
	}
	identity, err := age.NewScryptIdentity(k.password)
	if err != nil {
		return nil, err
	}
	identity.SetMaxWorkFactor(k.highestWorkFactor)
	fileKey, err := identity.Unwrap(stanzas)
	if err != nil {
		return nil, refusal.WrongPassword.New()
	}
	return fileKey, nil
}

// OpenAge decrypts an age file with a password, or with the text of an identity file.
func OpenAge(file []byte, password, identities string, limits limit.Limits) ([]byte, error) {
	var source io.Reader = bytes.NewReader(file)
	if isArmored(file) {
		source = armor.NewReader(source)
	} else if version := file[len(ageFamily):]; len(version) > 1 && version[0] == 'v' && version[1] > '1' && version[1] <= '9' {
		return nil, refusal.TooNew.Because("This file is in a newer version of age than Unbale reads.")
	}
	decrypted, err := age.Decrypt(source, ageKeys{password, identities, limits.AgeWorkFactor})
	if refused, ok := errors.AsType[*refusal.Error](err); ok {
		return nil, refused
	}
	if err != nil {
		return nil, refusal.BadHeader.Because("This age file's header is broken.")
	}
	plaintext := bytes.NewBuffer(make([]byte, 0, len(file)+bytes.MinRead))
	if _, err := plaintext.ReadFrom(decrypted); err != nil {
		return nil, refusal.Damaged.Because("The key is right, but the encrypted data is damaged or cut short.")
	}
	return plaintext.Bytes(), nil
}

// NewAgeSealer encrypts to a public key or, if there is none, with a password.
func NewAgeSealer(password, publicKey string) (Sealer, error) {
	recipient, err := ageRecipient(password, publicKey)
	if err != nil {
		return nil, err
	}
	return func(plaintext []byte) ([]byte, error) {
		const overhead = 2048 // a tag for each 64 KiB is less than one part in this, and so is the header
		file := bytes.NewBuffer(make([]byte, 0, len(plaintext)+len(plaintext)/overhead+overhead))
		writer, err := age.Encrypt(file, recipient)
		if err != nil {
			return nil, err
		}
		if _, err := writer.Write(plaintext); err != nil {
			return nil, err
		}
		err = writer.Close()
		return file.Bytes(), err
	}, nil
}

func ageRecipient(password, publicKey string) (age.Recipient, error) {
	if publicKey == "" {
		if err := CheckNewPassword(password); err != nil {
			return nil, err
		}
		return age.NewScryptRecipient(password)
	}
	recipient, err := age.ParseX25519Recipient(strings.TrimSpace(publicKey))
	if err != nil {
		// The library's error would quote it, and it may be a secret key pasted by mistake.
		return nil, refusal.BadOption.Because("The recipient is not an age public key.").Try("Give one that begins with age1, as age-keygen prints it.")
	}
	return recipient, nil
}

package seal_test

import (
	"bytes"
	"encoding/base64"
	"errors"
	"strings"
	"testing"

	"filippo.io/age"
	"filippo.io/age/armor"
	"golang.org/x/text/encoding/unicode"

	"github.com/unbale/unbale/core/limit"
	"github.com/unbale/unbale/core/refusal"
	"github.com/unbale/unbale/core/seal"
)

func sealedTo(t *testing.T, publicKey string) []byte {
	t.Helper()
	sealer, err := seal.NewAgeSealer("", publicKey)
	if err != nil {
		t.Fatal(err)
	}
	file, _ := sealer([]byte("inside"))
	return file
}

func wantOpened(t *testing.T, what string, file []byte, password, identities string) {
	t.Helper()
	if opened, err := seal.OpenAge(file, password, identities, limit.Default()); !seal.IsAge(file) || string(opened) != "inside" {
		t.Errorf("%s: %q, %v", what, opened, err)
	}
}

func inUTF16(data []byte) []byte {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(data)
	return encoded
}

func TestAgeTakesBothKindsOfKeyThatItsKeygenMakes(t *testing.T) {
	classic, _ := age.GenerateX25519Identity()
	hybrid, _ := age.GenerateHybridIdentity()
	keys := "\ufeff# created: today\r\n" + classic.String() + "\r\n" + hybrid.String() + "\r\n"
	for _, publicKey := range []string{classic.Recipient().String(), hybrid.Recipient().String()} {
		file := sealedTo(t, publicKey)
		wantOpened(t, "a file of keys", file, "", keys)
		wantOpened(t, "pasted on one line", file, "", strings.ReplaceAll(keys, "\r\n", " "))
	}
}

func TestArmorAsPeopleSaveIt(t *testing.T) {
	key, _ := age.GenerateX25519Identity()
	var text bytes.Buffer
	writer := armor.NewWriter(&text)
	_, _ = writer.Write(sealedTo(t, key.Recipient().String()))
	_ = writer.Close()
	crlf := strings.ReplaceAll(text.String(), "\n", "\r\n")
	for how, file := range map[string][]byte{
		"CRLF": []byte(crlf), "BOM": []byte("\ufeff" + crlf), "UTF-16": inUTF16([]byte(crlf)), "spaces": []byte("\n  " + text.String() + " \n"),
	} {
		wantOpened(t, how, file, "", key.String())
	}
}

func TestAnAgePasswordIsUsedAsTyped(t *testing.T) {
	const typed = " cafe\u0301 🔑 "
	recipient, _ := age.NewScryptRecipient(typed)
	recipient.SetWorkFactor(1)
	var file bytes.Buffer
	writer, _ := age.Encrypt(&file, recipient)
	_, _ = writer.Write([]byte("inside"))
	_ = writer.Close()
	wantOpened(t, "as typed", file.Bytes(), typed, "")
	for _, other := range []string{strings.TrimSpace(typed), " caf\u00e9 🔑 "} {
		if _, err := seal.OpenAge(file.Bytes(), other, "", limit.Default()); !errors.Is(err, refusal.WrongPassword) {
			t.Errorf("%q: %v", other, err)
		}
	}
}

func TestAnAgeHeaderIsNotBlamedOnTheKey(t *testing.T) {
	key, _ := age.GenerateX25519Identity()
	zeros := func(n int) string { return base64.RawStdEncoding.EncodeToString(make([]byte, n)) }
	header := func(stanzas ...string) []byte {
		body := "\n" + zeros(32) + "\n"
		return []byte("age-encryption.org/v1\n-> " + strings.Join(stanzas, body+"-> ") + body + "--- " + zeros(32) + "\n")
	}
	scrypt := "scrypt " + zeros(16)
	for _, c := range []struct {
		file   []byte
		code   *refusal.Code
		saying string
	}{
		{header(scrypt + " 01"), refusal.BadHeader, "broken"},
		{header(scrypt), refusal.BadHeader, "broken"},
		{header("scrypt " + zeros(15) + " 1"), refusal.BadHeader, "broken"},
		{header(scrypt+" 1", "X25519 "+zeros(32)), refusal.BadHeader, "broken"},
		{header("X25519 " + zeros(31)), refusal.BadHeader, "broken"},
		{bytes.ReplaceAll(header(scrypt+" 1"), []byte("\n"), []byte("\r\n")), refusal.BadHeader, "PowerShell"},
		{inUTF16(header(scrypt + " 1")), refusal.BadHeader, "PowerShell"},
		{header("ssh-ed25519 tag " + zeros(32)), refusal.WrongIdentity, "SSH"},
	} {
		_, err := seal.OpenAge(c.file, "a password", key.String(), limit.Default())
		if !seal.IsAge(c.file) || !errors.Is(err, c.code) || !strings.Contains(err.Error(), c.saying) {
			t.Errorf("%q: %v", c.file, err)
		}
	}
}

package scan

import (
	"bytes"
	"strings"
)

// A strength says how surely a name is a credential's.
type strength uint8

const (
	harmless strength = iota
	// likely names, such as "token", also have other uses: the value decides.
	likely
	certainly
)

// The last word of a credential's name is one of these, and its last but one
// decides for "key" and "token".
var (
	isSecretWord = oneOf("password passwords passwd passphrase secret mnemonic authorization cookie")
	isLikelyWord = oneOf("pwd pass credential credentials secrets auth bearer jwt pat")

	isSecretKey = oneOf("api private priv secret access auth signing signer encryption license licence master client app " +
		"service admin subscription account deploy ssh wallet role consumer")
	isHarmlessKey = oneOf("public pub publishable primary foreign sort partition cache idempotency dedupe object row hash range " +
		"lookup storage translation group session")

	isSecretToken   = oneOf("access refresh auth api bot session bearer oauth app secret security personal")
	isHarmlessToken = oneOf("page next prev previous max min continuation cursor sync pagination resume stop eos bos pad unk sep mask " +
		"termination start end first last input output base quote from to buy sell native reward cancel cancellation per design")

	secretPairs = map[[2]string]bool{
		{"seed", "phrase"}: true, {"recovery", "phrase"}: true, {"secret", "phrase"}: true, {"pass", "phrase"}: true,
		{"access", "code"}: true, {"auth", "value"}: true, {"webhook", "url"}: true, {"secret", "salt"}: true, {"key", "pair"}: true,
	}
)

// mayNameCredential rules out nearly every name by its last three letters.
func mayNameCredential(name []byte) bool {
	for len(name) > gram && !letters[name[len(name)-1]] {
		name = name[:len(name)-1]
	}
	if len(name) < gram {
		return false
	}
	return credentialEndings[hashAt(name, len(name)-gram)>>4]
}

var credentialEndings = func() (set [1 << 12]bool) {
	for ending := range strings.FieldsSeq("ord rds swd ase ret nic ion kie pwd ass ial als ets uth rer jwt pat key eys ken ode lue url alt air env les ies ent") {
		set[hashAt([]byte(ending), 0)>>4] = true
	}
	return set
}()

// wordsOf splits a name in any spelling into lower-case words, without digits.
func wordsOf(name []byte) (words []string) {
	start := 0
	for i := 0; i <= len(name); i++ {
		inWord := i < len(name) && letters[name[i]]
		// A capital starts a word after a small letter, or before one as in "APIKey".
		startsAnother := inWord && i > start && capitals[name[i]] && (smallLetters[name[i-1]] || i+1 < len(name) && smallLetters[name[i+1]])
		if (!inWord || startsAnother) && i > start {
			words = append(words, string(bytes.ToLower(name[start:i])))
			start = i
		}
		if !inWord {
			start = i + 1
		}
	}
	return words
}

// lastWords returns a name's last two words, parting a pair such as "apikey".
func lastWords(name []byte) (qualifier, noun string) {
	const longest = 128
	words := wordsOf(name[max(0, len(name)-longest):])
	if len(words) == 0 {
		return "", ""
	}
	noun = words[len(words)-1]
	for _, ending := range []string{"key", "keys", "token", "secret", "password", "phrase", "pair"} {
		if front, joined := strings.CutSuffix(noun, ending); joined && front != "" &&
			(isSecretKey(front) || isSecretToken(front) || ending == "password" || secretPairs[[2]string{front, ending}]) {
			return front, ending
		}
	}
	if len(words) > 1 {
		qualifier = words[len(words)-2]
	}
	return qualifier, noun
}

func strengthOf(name []byte) strength {
	// JSON has no comments, so files explain a key in another, as "_comment_accessCode".
	if !mayNameCredential(name) || bytes.HasPrefix(bytes.TrimLeft(name, "_$"), []byte("comment")) || name[0] == '/' {
		return harmless
	}
	switch qualifier, noun := lastWords(name); {
	case isSecretWord(noun), secretPairs[[2]string{qualifier, noun}]:
		return certainly
	case noun == "key" || noun == "keys":
		if isSecretKey(qualifier) {
			return certainly
		}
		if noun == "key" && qualifier != "" && isEnvName(name) && !isHarmlessKey(qualifier) {
			return likely
		}
	case noun == "token":
		if isSecretToken(qualifier) {
			return certainly
		}
		if !isHarmlessToken(qualifier) {
			return likely
		}
	case isLikelyWord(noun):
		return likely
	}
	return harmless
}

// holdsSecret reports whether a value under a name of this strength is one.
func (s strength) holdsSecret(value []byte) bool {
	if s == harmless || standsIn(value) {
		return false
	}
	if s == certainly {
		return !describesItself(value)
	}
	spaced := bytes.ContainsAny(value, " \n") && !bytes.HasPrefix(value, []byte("Bearer ")) && !bytes.HasPrefix(value, []byte("Basic "))
	return !spaced && !isOrdinary(value) && string(value) != "same-origin"
}

// describesItself recognises a parameter's description, such as "The user's password".
func describesItself(value []byte) bool {
	words := strings.Fields(strings.ToLower(string(value[:min(len(value), 200)])))
	if len(words) < 3 || digits.meets(value) {
		return false
	}
	for _, word := range words {
		if word = strings.Trim(word, ".,()"); word == "password" || word == "token" || word == "key" {
			return true
		}
	}
	return false
}

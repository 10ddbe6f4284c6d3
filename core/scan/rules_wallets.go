package scan

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"math/big"
	"strings"

	"github.com/cosmos/go-bip39"
)

// A wallet's key looks just like a transaction's hash or signature, so it is
// taken only where its name or its own checksum says what it is.

var (
	seedPhrase = &rule{
		id: "seed-phrase", class: Secret, severity: High, certain: true, label: "seed phrase",
		reason: "These words are a wallet's recovery phrase.", sweep: sweepPhrases,
	}
	checkedWalletKey = &rule{
		id: "wallet-keypair", class: Secret, severity: High, certain: true, label: "wallet key",
		reason: "This is a Solana key pair or a Bitcoin private key, by its own check.", sweep: sweepKeys, confirm: isCheckedKey,
	}
)

func walletRules() []*rule {
	return []*rule{seedPhrase, checkedWalletKey}
}

var isWalletQualifier = oneOf("private priv secret wallet signer deployer")

const base58Chars = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"

var (
	base58    = alphabetOf(base58Chars)
	byteList  = alphabetOf(digitChars + ", ")
	isHashTag = oneOf("tx txn hash transaction signature sha checksum digest public address")
)

// walletKeyAfter returns the key that follows within a few words, or an empty hit.
func walletKeyAfter(text []byte, from int) hit {
	const reach, longestKey = 32, 100
	for at := from; at < min(len(text), from+reach); at++ {
		if text[at] == '[' {
			end := byteList.span(text, at+1, 5*ed25519.PrivateKeySize)
			if bytes.Count(text[at:end], []byte(",")) == ed25519.PrivateKeySize-1 {
				return hit{start: at + 1, end: end, rule: assignedWalletKey}
			}
		}
		if text[at] == '\\' {
			at++
			continue
		}
		end := alphanumeric.span(text, at, longestKey)
		word := text[at:end]
		hex := bytes.TrimPrefix(word, []byte("0x"))
		if (len(hex) == 64 && hexDigits.holds(hex) || len(word) >= 86 && len(word) <= 88 && base58.holds(word)) && distinctBytes(hex) > 3 {
			return hit{start: at, end: end, rule: assignedWalletKey}
		}
		if len(word) > 1 && len(word) < 12 && isHashTag(strings.ToLower(string(word))) {
			break
		}
		at = max(at, end-1)
	}
	return hit{}
}

func decodeBase58(text []byte) []byte {
	const longest = 100
	if len(text) > longest || !base58.holds(text) {
		return nil
	}
	number, radix, digit := new(big.Int), big.NewInt(58), new(big.Int)
	for _, b := range text {
		number.Add(number.Mul(number, radix), digit.SetInt64(int64(strings.IndexByte(base58Chars, b))))
	}
	zeros := len(text) - len(bytes.TrimLeft(text, "1"))
	return append(make([]byte, zeros), number.Bytes()...)
}

func isCheckedKey(word []byte) bool {
	const checksumSize, bitcoinKey = 4, 0x80
	switch length := len(word); {
	case length >= 86 && length <= 88:
		pair := decodeBase58(word)
		return len(pair) == ed25519.PrivateKeySize && bytes.Equal(ed25519.NewKeyFromSeed(pair[:ed25519.SeedSize]), pair)
	case length == 51 || length == 52:
		key := decodeBase58(word)
		if len(key) < 37 || key[0] != bitcoinKey {
			return false
		}
		once := sha256.Sum256(key[:len(key)-checksumSize])
		twice := sha256.Sum256(once[:])
		return bytes.HasSuffix(key, twice[:checksumSize])
	}
	return false
}

const (
	shortestPhrase = 12
	longestPhrase  = 24
	// Twelve of the shortest words take this many bytes,
	// so looking at one word in each such stretch misses none.
	phraseStride = shortestPhrase*len("act ") - 1
)

var seedBeginnings = func() (set [1 << 16]bool) {
	for _, word := range bip39.WordList {
		set[beginningOf([]byte(word))] = true
	}
	return set
}()

func beginningOf(word []byte) uint16 {
	return hashAt(word, 0) + uint16(len(word))*uint16(word[len(word)-1]|0x20)
}

// seedIndex returns a word's position in the BIP-39 list, or -1.
func seedIndex(word []byte) int {
	if len(word) < 3 || len(word) > 8 || !seedBeginnings[beginningOf(word)] {
		return -1
	}
	if index, listed := bip39.ReverseWordMap[strings.ToLower(string(word))]; listed {
		return index
	}
	return -1
}

// wordFrom returns the first run of letters that ends after at.
func wordFrom(text []byte, at int) (start, end int) {
	const longestGap = 12 // such as ",\n12. "
	for stop := min(len(text), at+longestGap); at < stop && (!letters[text[at]] || at > 0 && text[at-1] == '\\'); {
		at++
	}
	start, end = letters.back(text, at, 9), letters.span(text, at, 9)
	if start > 0 && start < end && text[start-1] == '\\' {
		start++
	}
	return start, end
}

// isCalledSignature spares the check on the links and labels that fill a trading agent's history.
func isCalledSignature(before []byte) bool {
	label := bytes.TrimRight(before[max(0, len(before)-16):], `:="\ `)
	return bytes.HasSuffix(label, []byte("/tx/")) || bytes.HasSuffix(label, []byte("ignature"))
}

func sweepKeys(text []byte, to sink) {
	const shortest, longest, stride = 51, 88, 51 - 7
	for at := nextUnbroken(text, stride-1, stride); at >= 0; at = nextUnbroken(text, at+stride, stride) {
		start, end := base58.back(text, at, longest+1), base58.span(text, at, longest+1)
		if start > 0 && text[start-1] == '\\' {
			start++
		}
		if length := end - start; (length == shortest || length == shortest+1 || length >= longest-2 && length <= longest) && !isCalledSignature(text[:start]) {
			to.found(hit{start: start, end: end})
			at = end - 1
		}
	}
}

func sweepPhrases(text []byte, to sink) {
	for at := phraseStride - 1; at < len(text); at += phraseStride {
		if start, end := wordFrom(text, at); seedIndex(text[start:end]) >= 0 {
			at = max(at, findPhrases(text, start, to))
		}
	}
}

// findPhrases reads the whole run of listed words around the one at start, and
// returns where it ends.
func findPhrases(text []byte, start int, to sink) (end int) {
	for range longestPhrase {
		gap := start
		for gap > 0 && start-gap < 12 && (!letters[text[gap-1]] || gap > 1 && text[gap-2] == '\\') {
			gap--
		}
		from, until := wordFrom(text, max(gap-1, 0))
		if from >= start || seedIndex(text[from:until]) < 0 {
			break
		}
		start = from
	}
	var words []hit
	var indices []int
	for end = start; len(words) < 4*longestPhrase; {
		from, until := wordFrom(text, end)
		index := seedIndex(text[from:until])
		if index < 0 || from < end {
			break
		}
		words, indices, end = append(words, hit{start: from, end: until}), append(indices, index), until
	}
	if len(words) < shortestPhrase {
		return end
	}
	if to.spend(len(words)); isPhrase(text[:start], indices) {
		// The words around a phrase may be on the list too. Which of several
		// windows is the true one cannot be told, so the whole run goes.
		to.found(hit{start: words[0].start, end: end})
	}
	return end
}

// isPhrase accepts a run that holds a valid checksum or is introduced as a
// phrase. Prose has none so long: "the", "a", "of" and "is" are not on the list.
func isPhrase(before []byte, indices []int) bool {
	distinct := map[int]bool{}
	for _, index := range indices {
		distinct[index] = true
	}
	for length := shortestPhrase; length <= longestPhrase; length += 3 {
		for from := 0; from+length <= len(indices) && len(indices) <= length+6; from++ {
			if hasChecksum(indices[from : from+length]) {
				return true
			}
		}
	}
	introduction := bytes.ToLower(before[max(0, len(before)-48):])
	for _, word := range []string{"seed", "mnemonic", "recovery", "phrase", "wallet"} {
		if bytes.Contains(introduction, []byte(word)) || indices[0] == bip39.ReverseWordMap[word] && indices[0] > 0 {
			return len(distinct) > shortestPhrase/2
		}
	}
	return len(indices) > longestPhrase+6 && len(distinct) > longestPhrase
}

func hasChecksum(indices []int) bool {
	const bitsPerWord = 11
	number := new(big.Int)
	for _, index := range indices {
		number.Or(number.Lsh(number, bitsPerWord), big.NewInt(int64(index)))
	}
	checkBits := uint(len(indices) / 3)
	check := byte(indices[len(indices)-1]) & byte(1<<checkBits-1)
	sum := sha256.Sum256(number.Rsh(number, checkBits).FillBytes(make([]byte, checkBits*4)))
	return sum[0]>>(8-checkBits) == check
}

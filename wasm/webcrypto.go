//go:build js && wasm

package main

import (
	"crypto/sha256"
	"slices"
	"syscall/js"

	"github.com/unbale/unbale/core/seal"
)

// hostCrypto returns WebCrypto, or Go's own where a page has none, as on plain HTTP.
func hostCrypto(lend lender) seal.Crypto {
	if subtle := js.Global().Get("crypto").Get("subtle"); subtle.Truthy() {
		return &rehearsing{Crypto: webCrypto{subtle, lend}}
	}
	return seal.Go{}
}

type webCrypto struct {
	subtle js.Value
	lend   lender
}

// must is for the operations that only a lack of memory can fail.
func must(value js.Value, ok bool) js.Value {
	if !ok {
		panic("WebCrypto failed")
	}
	return value
}

func view(buffer js.Value) js.Value { return js.Global().Get("Uint8Array").New(buffer) }

func (w webCrypto) DeriveKey(password string, salt []byte, iterations int) seal.Key {
	// Waiting for the import here lets the slow part start before Go is busy again.
	base := must(await(w.subtle.Call("importKey", "raw", toJS([]byte(password)), "PBKDF2", false, []any{"deriveKey"})))
	return webKey{w, start(w.subtle.Call("deriveKey",
		map[string]any{"name": "PBKDF2", "hash": "SHA-256", "salt": toJS(salt), "iterations": iterations},
		base, map[string]any{"name": "AES-GCM", "length": 256}, false, []any{"encrypt", "decrypt"}))}
}

func (w webCrypto) SHA256(parts ...[]byte) func() [sha256.Size]byte {
	digest := w.subtle.Get("digest").Call("bind", w.subtle, "SHA-256")
	var wait func() (js.Value, bool)
	if len(parts) == 1 {
		wait = start(w.lend(digest, parts[0]))
	} else {
		wait = start(digest.Invoke(toJS(parts...)))
	}
	return func() [sha256.Size]byte { return [sha256.Size]byte(fromJS(view(must(wait())))) }
}

type webKey struct {
	webCrypto
	wait func() (js.Value, bool)
}

func (k webKey) run(operation string, nonce, data []byte) (js.Value, bool) {
	algorithm := map[string]any{"name": "AES-GCM", "iv": toJS(nonce)}
	return await(k.lend(k.subtle.Get(operation).Call("bind", k.subtle, algorithm, must(k.wait())), data))
}

// Open works in place, since every input is the bridge's own copy. WebCrypto wants the tag last.
func (k webKey) Open(nonce, tagged []byte) ([]byte, bool) {
	tag := [seal.TagSize]byte(tagged)
	copy(tagged[copy(tagged, tagged[seal.TagSize:]):], tag[:])
	plaintext, ok := k.run("decrypt", nonce, tagged)
	if !ok {
		return nil, false
	}
	return tagged[:js.CopyBytesToGo(tagged, view(plaintext))], true
}

func (k webKey) Seal(dst, nonce, plaintext []byte) []byte {
	sealed := view(must(k.run("encrypt", nonce, plaintext)))
	start := len(dst)
	dst = slices.Grow(dst, sealed.Length())[:start+sealed.Length()]
	js.CopyBytesToGo(dst[start:], sealed)
	return dst
}

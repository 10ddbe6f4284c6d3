//go:build js && wasm

package main

import (
	"crypto/sha256"
	"slices"
	"syscall/js"

	"github.com/unbale/unbale/core/seal"
)

// hostCrypto returns WebCrypto, or Go's own where a page has none, as on plain HTTP.
func hostCrypto() seal.Crypto {
	if subtle := js.Global().Get("crypto").Get("subtle"); subtle.Truthy() {
		return webCrypto{subtle}
	}
	return seal.Go{}
}

type webCrypto struct{ subtle js.Value }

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
	return webKey{w.subtle, start(w.subtle.Call("deriveKey",
		map[string]any{"name": "PBKDF2", "hash": "SHA-256", "salt": toJS(salt), "iterations": iterations},
		base, map[string]any{"name": "AES-GCM", "length": 256}, false, []any{"encrypt", "decrypt"}))}
}

func (w webCrypto) SHA256(data []byte) func() [sha256.Size]byte {
	wait := start(w.subtle.Call("digest", "SHA-256", toJS(data)))
	return func() [sha256.Size]byte { return [sha256.Size]byte(fromJS(view(must(wait())))) }
}

type webKey struct {
	subtle js.Value
	wait   func() (js.Value, bool)
}

func (k webKey) run(operation string, nonce []byte, data js.Value) (js.Value, bool) {
	return await(k.subtle.Call(operation, map[string]any{"name": "AES-GCM", "iv": toJS(nonce)}, must(k.wait()), data))
}

func (k webKey) Open(nonce, ciphertext, tag []byte) ([]byte, bool) {
	sealed := js.Global().Get("Uint8Array").New(len(ciphertext) + len(tag))
	js.CopyBytesToJS(sealed, ciphertext)
	js.CopyBytesToJS(sealed.Call("subarray", len(ciphertext)), tag)
	plaintext, ok := k.run("decrypt", nonce, sealed)
	if !ok {
		return nil, false
	}
	return fromJS(view(plaintext)), true
}

func (k webKey) Seal(dst, nonce, plaintext []byte) []byte {
	sealed := view(must(k.run("encrypt", nonce, toJS(plaintext))))
	start := len(dst)
	dst = slices.Grow(dst, sealed.Length())[:start+sealed.Length()]
	js.CopyBytesToGo(dst[start:], sealed)
	return dst
}

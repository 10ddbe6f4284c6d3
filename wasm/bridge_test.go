//go:build js && wasm

package main

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"syscall/js"
	"testing"

	"github.com/unbale/unbale/core/seal"
	"github.com/unbale/unbale/core/seal/sealtest"
)

// copying stands in for the worker's lender, which needs the module's memory.
func copying(use js.Value, data []byte) js.Value { return use.Invoke(toJS(data)) }

func TestWebCrypto(t *testing.T) {
	crypto := hostCrypto(copying)
	wrapped, isWrapped := crypto.(*rehearsing)
	if !isWrapped {
		t.Fatal("WebCrypto was not found")
	}
	if _, isHosts := wrapped.Crypto.(webCrypto); !isHosts {
		t.Fatal("what is rehearsed is not WebCrypto")
	}
	sealtest.Check(t, crypto)
}

func TestTheRehearsalOpensAnElizaAgent(t *testing.T) {
	if answer, err := rehearse(seal.Go{}); !strings.Contains(answer, `"format":"eliza"`) || !strings.Contains(answer, `"messages":1`) {
		t.Error(answer, err)
	}
}

func testBridge() *bridge {
	blob := js.FuncOf(func(_ js.Value, args []js.Value) any { return js.Global().Get("Blob").New([]any{args[0]}) })
	b := newBridge(js.ValueOf(map[string]any{"blob": blob}))
	b.lend, b.crypto = copying, hostCrypto(copying)
	return b
}

func wantReply(t *testing.T, b *bridge, method, request string, input []byte, want string) (output []byte) {
	t.Helper()
	reply, data := b.answer(t.Context(), method, request, js.ValueOf([]any{toJS(input)}))
	if !strings.Contains(reply, want) {
		t.Fatalf("%s %s: %s does not hold %s", method, request, reply, want)
	}
	if data.IsUndefined() {
		return nil
	}
	return bytesOf(data)
}

func bytesOf(blob js.Value) []byte { return fromJS(view(must(await(blob.Call("arrayBuffer"))))) }

func TestPartsOfAnySizeMakeOneBlob(t *testing.T) {
	var parts [][]byte
	for i, size := range []int{3, 0, 9 << 20, 1, 3 << 20, 2 << 20, 5} {
		parts = append(parts, bytes.Repeat([]byte{byte(i)}, size))
	}
	if !bytes.Equal(bytesOf(testBridge().blob(parts...)), slices.Concat(parts...)) {
		t.Error("the Blob is not the parts in their order")
	}
}

var smallAgent = []byte(`{"name":"Pebble","bio":["Small."]}`)

func TestBytesGoRoundThroughTheBridge(t *testing.T) {
	b := testBridge()
	wantReply(t, b, "open", `{"bundle":1}`, smallAgent, `"format":"character"`)
	sealed := wantReply(t, b, "export", `{"bundle":1,"other":1,"options":{"format":"eliza","password":"half a pair \ud83d"}}`, nil, `.eliza-agent"`)
	wantReply(t, b, "open", `{"bundle":2,"options":{"password":"another"}}`, sealed, `"code":"wrong_password"`)
	wantReply(t, b, "open", `{"bundle":2,"options":{"password":"half a pair \ufffd"}}`, sealed, `"name":"Pebble"`)
	wantReply(t, b, "close", `{"bundle":2}`, nil, "{}")
	wantReply(t, b, "validate", `{"bundle":2,"other":2}`, nil, `"code":"closed"`)
}

func TestOptionsAreCheckedAndNeverQuoted(t *testing.T) {
	b := testBridge()
	wantReply(t, b, "open", `{"options":{"pasword":"hunter2"}}`, smallAgent, `"message":"There is no option \"pasword\"."`)
	wantReply(t, b, "open", `{"options":{"password":12345}}`, smallAgent, `"message":"The option \"password\" has a value of the wrong type."`)
}

type failingCrypto struct{ seal.Go }

func (failingCrypto) SHA256(...[]byte) func() [32]byte { panic("the archive's own text") }

func TestAPanicBecomesACodedError(t *testing.T) {
	b := testBridge()
	b.crypto = failingCrypto{}
	wantReply(t, b, "open", `{}`, smallAgent, `"code":"internal","message":"Unbale failed unexpectedly."`)
	wantReply(t, b, "open", `{}`, smallAgent, `"crashed":true`)
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if reply, _ := testBridge().answer(ctx, "open", `{}`, js.ValueOf([]any{toJS(smallAgent)})); !strings.Contains(reply, `"code":"cancelled"`) {
		t.Error(reply)
	}
}

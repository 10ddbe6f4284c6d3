//go:build js && wasm

package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"syscall/js"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/unbale/unbale/core"
	"github.com/unbale/unbale/core/progress"
	"github.com/unbale/unbale/core/refusal"
	"github.com/unbale/unbale/core/seal"
)

// A bridge runs the worker's calls. The worker makes one at a time.
type bridge struct {
	host    js.Value
	lend    lender
	crypto  seal.Crypto
	bundles map[int]*core.Bundle
	cancel  context.CancelFunc
}

func newBridge(host js.Value) *bridge {
	lend := hostLender(host)
	return &bridge{host: host, lend: lend, crypto: hostCrypto(lend), bundles: map[int]*core.Bundle{}, cancel: func() {}}
}

func (b *bridge) exports() js.Value {
	return js.ValueOf(map[string]any{
		// call(method, request, buffers, done) returns at once, since blocking in a
		// callback would deadlock; done gets the reply's JSON and its output as a Blob.
		"call": js.FuncOf(func(_ js.Value, args []js.Value) any {
			ctx, cancel := context.WithCancel(context.Background())
			b.cancel = cancel
			go func() {
				defer cancel()
				reply, data := b.answer(progress.With(ctx, b.listener()), args[0].String(), args[1].String(), args[2])
				args[3].Invoke(reply, data)
			}()
			return nil
		}),
		"cancel": js.FuncOf(func(js.Value, []js.Value) any {
			b.cancel()
			return nil
		}),
	})
}

// listener passes progress on, and lets the worker read its messages: busy Go
// receives no events, so this is where a request to cancel arrives. Nor is it
// preempted, so a collection that has begun may wait until here to end.
func (b *bridge) listener() func(progress.Step) {
	const interval = 50 * time.Millisecond
	var stage progress.Stage
	last := time.Now()
	return func(step progress.Step) {
		due := time.Since(last) >= interval
		if step.Stage != stage || step.Stage == progress.Writing {
			prepareMemory(step.Stage)
		} else if due {
			keepHeapTight()
		}
		if due || step.Stage != stage {
			stage = step.Stage
			b.host.Call("progress", string(step.Stage), step.Done, step.Total)
		}
		if due {
			_, _ = await(b.host.Call("pause"))
			last = time.Now()
		}
	}
}

type reply struct {
	Result any            `json:"result,omitzero"`
	Error  *refusal.Error `json:"error,omitzero"`
	// Crashed asks for a fresh worker: after a panic, no state can be trusted.
	Crashed bool `json:"crashed,omitzero"`
	// Spent asks to be started anew in the same memory: see [reclaim].
	Spent bool `json:"spent,omitzero"`
}

var (
	// A misspelt option must not pass for a default.
	strictly = json.JoinOptions(json.RejectUnknownMembers(true), jsontext.AllowInvalidUTF8(true))
	stably   = json.JoinOptions(json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
)

func (r reply) encode() string {
	text, err := json.Marshal(r, stably)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func (b *bridge) answer(ctx context.Context, method, request string, buffers js.Value) (encoded string, data js.Value) {
	defer func() {
		if cause := recover(); cause != nil {
			encoded, data = reply{Error: crash(cause), Crashed: true}.encode(), js.Undefined()
		}
	}()
	c := &call{bridge: b, ctx: ctx, buffers: buffers}
	result, err := c.run(method, request)
	if err != nil {
		return reply{Error: refusal.From(err)}.encode(), js.Undefined()
	}
	return reply{Result: result, Spent: c.spent}.encode(), c.output
}

// crash words a panic. Only the runtime's own are quoted: they hold no archive text.
func crash(cause any) *refusal.Error {
	if fault, ok := cause.(runtime.Error); ok {
		return refusal.Internal.Because("Unbale failed unexpectedly: %v.", fault)
	}
	return refusal.Internal.New()
}

func badOptions(err error) error {
	if mismatch, ok := errors.AsType[*json.SemanticError](err); ok {
		name := mismatch.JSONPointer.LastToken()
		if errors.Is(err, json.ErrUnknownName) {
			return refusal.BadOption.Because("There is no option %q.", name)
		}
		return refusal.BadOption.Because("The option %q has a value of the wrong type.", name)
	}
	return fmt.Errorf("reading a request: %w", errors.ErrUnsupported)
}

// Package progress lets long work say how far it has come and notice that it
// was cancelled.
package progress

import "context"

// A Stage is one kind of long work.
type Stage string

// The stages, in the order in which data meets them.
const (
	Decrypting Stage = "decrypting"
	Unpacking  Stage = "unpacking"
	Reading    Stage = "reading"
	Scanning   Stage = "scanning"
	Writing    Stage = "writing"
	Packing    Stage = "packing"
	Encrypting Stage = "encrypting"
)

// Stride is how many bytes a loop should handle between checkpoints: a few
// milliseconds of work in WebAssembly.
const Stride = 512 << 10

// A Step is how far a stage has come. Total is 0 where it is unknown.
type Step struct {
	Stage Stage `json:"stage"`
	Done  int   `json:"done"`
	Total int   `json:"total"`
}

type listenerKey struct{}

// With returns a context whose checkpoints call listen. In WebAssembly that is
// also the only moment at which a request to cancel can arrive.
func With(ctx context.Context, listen func(Step)) context.Context {
	return context.WithValue(ctx, listenerKey{}, listen)
}

// Checkpoint reports a step, and returns an error if the work should stop.
func Checkpoint(ctx context.Context, stage Stage, done, total int) error {
	if listen, ok := ctx.Value(listenerKey{}).(func(Step)); ok {
		listen(Step{stage, done, total})
	}
	return ctx.Err()
}

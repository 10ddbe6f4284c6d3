// Package refusal is the vocabulary of failure: every error that leaves core
// has a code, a cause and a way forward.
package refusal

import (
	"context"
	"errors"
	"fmt"
)

// A Code is one class of refusal. Test for it with [errors.Is].
type Code struct{ name, message, hint string }

var codes []*Code

func define(name, message, hint string) *Code {
	code := &Code{name, message, hint}
	codes = append(codes, code)
	return code
}

// Codes lists every code.
func Codes() []*Code { return codes }

// Error returns the name that programs match on, such as "wrong_password".
func (c *Code) Error() string { return c.name }

// New returns the refusal in its standard words.
func (c *Code) New() *Error {
	return &Error{Code: c.name, Message: c.message, Hint: c.hint}
}

// Because returns the refusal with a more exact cause. The cause may name a
// place in an archive but must not quote a value, which could be a secret.
func (c *Code) Because(format string, args ...any) *Error {
	err := c.New()
	err.Message = fmt.Sprintf(format, args...)
	return err
}

// Error is a refusal, in sentences that are fit to show to a person.
type Error struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Hint    string `json:"hint"`
	Path    string `json:"path,omitempty"`
}

func (e *Error) Error() string { return e.Message }

// Is reports whether target is this refusal's [Code].
func (e *Error) Is(target error) bool {
	code, ok := target.(*Code)
	return ok && code.name == e.Code
}

// At names the place that the refusal is about.
func (e *Error) At(path string) *Error {
	e.Path = path
	return e
}

// Try replaces the standard way forward.
func (e *Error) Try(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// From gives any error the shape of a refusal.
func From(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return Cancelled.New()
	}
	return Internal.Because("Unbale failed unexpectedly: %v.", err)
}

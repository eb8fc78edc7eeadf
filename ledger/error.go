package ledger

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// Error is a failure with a code that a program can act on.
type Error struct {
	Code      Code           `json:"errorCode"`
	Stage     string         `json:"stage"`
	Message   string         `json:"message"`
	RetryHint string         `json:"retryHint"`
	Evidence  map[string]any `json:"evidence"`
	// HeldUntil is when sends to the site may go on, if this one was held back without reaching it.
	HeldUntil time.Time `json:"heldUntil,omitzero"`

	cause error
}

// Fail makes an Error with the stage and remedy that the table gives its code.
// The format is that of fmt.Errorf.
func Fail(code Code, format string, args ...any) *Error {
	cause := fmt.Errorf(format, args...)
	definition := code.definition()
	return &Error{Code: code, Stage: definition.Stage, Message: cause.Error(), RetryHint: definition.Remedy, Evidence: map[string]any{}, cause: cause}
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.cause }

// With adds a piece of evidence.
func (e *Error) With(name string, value any) *Error {
	e.Evidence[name] = value
	return e
}

// Hint replaces the table's remedy with one for this case.
func (e *Error) Hint(format string, args ...any) *Error {
	e.RetryHint = fmt.Sprintf(format, args...)
	return e
}

// ErrorOf returns the Error in err's chain, or else wraps err under the fallback code.
func ErrorOf(err error, fallback Code) *Error {
	if typed, ok := errors.AsType[*Error](err); ok {
		return typed
	}
	return Fail(fallback, "%w", err)
}

// Is reports whether err carries the code.
func Is(err error, code Code) bool {
	typed, ok := errors.AsType[*Error](err)
	return ok && typed.Code == code
}

// IsInput reports whether the code blames what the caller gave.
func (c Code) IsInput() bool { return strings.HasPrefix(string(c), "input.") }

// IsStore reports whether the code blames the store or the disk.
func (c Code) IsStore() bool { return strings.HasPrefix(string(c), "store.") }

// Package strictjson reads JSON that people and their programs wrote.
//
// Its invariant: nothing is dropped in silence. An unknown field is an error, and so is text after the value.
package strictjson

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

// Decode reads the one JSON value of a text. Its errors call the text "it".
func Decode(text string, into any) error {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return explain(err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("there is more after its JSON object")
	}
	return nil
}

// DecodeField is Decode for the value of a field, which its errors name.
func DecodeField(name string, value json.RawMessage, into any) error {
	err := Decode(string(value), into)
	if wrong, ok := errors.AsType[typeError](err); ok && wrong.field == "" {
		return typeError{name, wrong.kind}
	}
	if err != nil {
		return fmt.Errorf("%q: %w", name, err)
	}
	return nil
}

// typeError is a value of the wrong kind, in words that name no Go type.
type typeError struct{ field, kind string }

func (e typeError) Error() string {
	if e.field == "" {
		return "it cannot be a JSON " + e.kind
	}
	return fmt.Sprintf("%q cannot be a JSON %s", e.field, e.kind)
}

func explain(err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return typeError{wrong.Field, wrong.Value}
	}
	_, malformed := errors.AsType[*json.SyntaxError](err)
	if malformed || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return fmt.Errorf("it cannot be read as JSON: %w", err)
	}
	return errors.New(strings.TrimPrefix(err.Error(), "json: "))
}

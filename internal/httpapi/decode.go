package httpapi

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/webai-cli/webai/internal/option"
	"github.com/webai-cli/webai/internal/strictjson"
	"github.com/webai-cli/webai/internal/textfile"
	"github.com/webai-cli/webai/ledger"
)

const (
	// bodyTime bounds the arrival of a request's body.
	bodyTime  = 10 * time.Minute
	maxValues = 200_000
)

func badRequest(format string, args ...any) error {
	return ledger.Fail(ledger.Invalid, format, args...).Hint("/openapi.json describes each request. Send files as uploads, and fetch artifacts by their route.")
}

func bodyError(err error) error {
	if over, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return ledger.Fail(ledger.TooLarge, "the request is over the limit of %d bytes", over.Limit).Hint("Send less, or start the service with a larger --max-body.")
	}
	return badRequest("the request cannot be read: %w", err)
}

// limitRead gives the body a deadline, to be lifted before any wait.
func limitRead(w http.ResponseWriter) (lift func()) {
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(bodyTime))
	return func() { _ = control.SetReadDeadline(time.Time{}) }
}

// readBody returns the small body of a route that takes no prompt, as the text of a JSON value.
func readBody(w http.ResponseWriter, r *http.Request) (string, error) {
	defer limitRead(w)()
	data, err := io.ReadAll(io.LimitReader(r.Body, smallBody+1))
	if err != nil {
		return "", bodyError(err)
	}
	if len(data) > smallBody {
		return "", ledger.Fail(ledger.TooLarge, "this route takes up to %d bytes", smallBody).Hint("/openapi.json describes each request.")
	}
	text, err := jsonText(data)
	return string(text), err
}

// jsonText takes no data for an empty object. It refuses more values than any request has, since each costs far more decoded than as text.
func jsonText(data []byte) ([]byte, error) {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	if !utf8.Valid(data) {
		text, err := textfile.Decode(data)
		if err != nil {
			return nil, badRequest("the request is not text: %w", err)
		}
		data = []byte(text)
	}
	if data = bytes.TrimSpace(data); len(data) == 0 {
		return []byte("{}"), nil
	}
	if countValues(data) > maxValues {
		return nil, ledger.Fail(ledger.TooLarge, "the request has more than %d JSON values", maxValues).Hint("Send it in parts.")
	}
	return data, nil
}

// countValues is at least the number of values within a JSON text.
func countValues(text []byte) (count int) {
	quoted := false
	for at := 0; at < len(text); at++ {
		switch text[at] {
		case '\\':
			at++
		case '"':
			quoted = !quoted
		case ',', '[', '{':
			if !quoted {
				count++
			}
		}
	}
	return count
}

func readJSON(w http.ResponseWriter, r *http.Request, into any) error {
	text, err := readBody(w, r)
	if err != nil {
		return err
	}
	if err := strictjson.Decode(text, into); err != nil {
		return badRequest("the request is not valid: %w", err)
	}
	return nil
}

func readForm(w http.ResponseWriter, r *http.Request, form option.Form) (option.Values, error) {
	text, err := readBody(w, r)
	if err != nil {
		return option.Values{}, err
	}
	return decodeForm(text, form, option.Values{})
}

func decodeForm(text string, form option.Form, defaults option.Values) (option.Values, error) {
	values, err := form.Decode(text, defaults)
	if err != nil {
		return values, badRequest("the request is not valid: %w", err)
	}
	return values, nil
}

// checkQuery refuses a parameter that the route does not have, which would otherwise be a filter that silently does nothing.
func checkQuery(r *http.Request, known []string) error {
	values, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return badRequest("the query is not valid: %w", err)
	}
	for name := range values {
		if !slices.Contains(known, name) {
			return badRequest("this route has no parameter %q", name)
		}
	}
	return nil
}

func boolParameter(r *http.Request, name string, otherwise bool) (bool, error) {
	text := r.URL.Query().Get(name)
	value, err := strconv.ParseBool(cmp.Or(text, strconv.FormatBool(otherwise)))
	if err != nil {
		return false, badRequest("%s=%s is neither true nor false", name, text)
	}
	return value, nil
}

func wholeNumber(name, text string, otherwise int) (int, error) {
	value, err := strconv.Atoi(cmp.Or(text, strconv.Itoa(otherwise)))
	if err != nil || value < 0 {
		return 0, badRequest("%s is %q, which is not a whole number", name, text)
	}
	return value, nil
}

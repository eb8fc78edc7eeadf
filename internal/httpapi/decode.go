package httpapi

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/webai-cli/webai/internal/api"
	"github.com/webai-cli/webai/internal/textfile"
	"github.com/webai-cli/webai/ledger"
)

// bodyTime bounds the arrival of a request's body.
const bodyTime = 10 * time.Minute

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

func readJSON(w http.ResponseWriter, r *http.Request, into any) error {
	defer limitRead(w)()
	data, err := io.ReadAll(r.Body)
	if err != nil {
		return bodyError(err)
	}
	return decodeJSON(data, into)
}

// decodeJSON takes no body for an empty object, and refuses a field that it does not know.
func decodeJSON(data []byte, into any) error {
	text, err := textfile.Decode(data)
	if err != nil {
		return badRequest("the request is not text: %w", err)
	}
	decoder := json.NewDecoder(strings.NewReader(cmp.Or(strings.TrimSpace(text), "{}")))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return badRequest("%s cannot be a JSON %s", cmp.Or(wrong.Field[strings.LastIndex(wrong.Field, ".")+1:], "the request"), wrong.Value)
	} else if err != nil {
		return badRequest("the request is not valid: %s", strings.TrimPrefix(err.Error(), "json: "))
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return badRequest("the request goes on after its JSON object")
	}
	return nil
}

// readPrompt takes JSON, or a form with the parts request (that JSON), prompt and file.
func readPrompt(w http.ResponseWriter, r *http.Request) (prompt api.Prompt, err error) {
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "multipart/form-data" {
		err = readJSON(w, r, &prompt)
		return prompt, err
	}
	defer limitRead(w)()
	form, err := r.MultipartReader()
	if err != nil {
		return prompt, bodyError(err)
	}
	var files []api.Upload
	var text string
	for seen := map[string]bool{}; ; {
		part, err := form.NextPart()
		if err == io.EOF { //nolint:errorlint // A form that is cut short gives a wrapped EOF.
			break
		}
		var data bytes.Buffer
		if err == nil {
			_, err = data.ReadFrom(part)
		}
		if err != nil {
			return prompt, bodyError(err)
		}
		switch name := part.FormName(); {
		case name == "file" && part.FileName() != "":
			files = append(files, api.Upload{Name: part.FileName(), Data: data.Bytes()})
		case name == "request" && !seen[name]:
			err = decodeJSON(data.Bytes(), &prompt)
		case name == "prompt" && !seen[name]:
			if text, err = textfile.Decode(data.Bytes()); err != nil {
				err = badRequest("the prompt is not text: %w", err)
			}
		default:
			err = badRequest("the form's part %q is not expected: it takes one request, one prompt, and any number of file, each with a file name", name)
		}
		if seen[part.FormName()] = true; err != nil {
			return prompt, err
		}
	}
	if text != "" && prompt.Prompt != "" {
		return prompt, badRequest("the prompt is given twice")
	}
	prompt.Prompt, prompt.Uploads = cmp.Or(text, prompt.Prompt), append(prompt.Uploads, files...)
	return prompt, nil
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

package httpapi

import (
	"cmp"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/option"
	"github.com/webai-cli/webai/internal/strictjson"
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

// readBody returns a body as the text of a JSON value.
func readBody(w http.ResponseWriter, r *http.Request) (string, error) {
	defer limitRead(w)()
	data, err := io.ReadAll(r.Body)
	if err != nil {
		return "", bodyError(err)
	}
	return jsonText(data)
}

// jsonText takes no data for an empty object.
func jsonText(data []byte) (string, error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return "", badRequest("the request is not text: %w", err)
	}
	return cmp.Or(strings.TrimSpace(text), "{}"), nil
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
	return decodeForm(text, form)
}

func decodeForm(text string, form option.Form) (option.Values, error) {
	values, err := form.Decode(text, option.Values{})
	if err != nil {
		return values, badRequest("the request is not valid: %w", err)
	}
	return values, nil
}

// readPrompt takes JSON, or the multipart parts request (that JSON), prompt and file.
func readPrompt(w http.ResponseWriter, r *http.Request) (option.Values, error) {
	kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	if kind != "multipart/form-data" {
		return readForm(w, r, option.HTTPPrompt)
	}
	parts, files, err := readParts(w, r)
	if err != nil {
		return option.Values{}, err
	}
	text, err := jsonText(parts["request"])
	if err != nil {
		return option.Values{}, err
	}
	values, err := decodeForm(text, option.HTTPPrompt)
	if err != nil {
		return values, err
	}
	prompt, err := textfile.Decode(parts["prompt"])
	if err != nil {
		return values, badRequest("the prompt is not text: %w", err)
	}
	if prompt != "" && values.Request.Prompt != "" {
		return values, badRequest("the prompt is given twice")
	}
	values.Request.Prompt = cmp.Or(prompt, values.Request.Prompt)
	values.Request.Uploads = append(values.Request.Uploads, files...)
	return values, nil
}

func readParts(w http.ResponseWriter, r *http.Request) (parts map[string][]byte, files []contract.Upload, err error) {
	defer limitRead(w)()
	reader, err := r.MultipartReader()
	if err != nil {
		return nil, nil, bodyError(err)
	}
	parts = map[string][]byte{}
	for {
		part, err := reader.NextPart()
		if err == io.EOF { //nolint:errorlint // A form that is cut short gives a wrapped EOF.
			return parts, files, nil
		}
		if err != nil {
			return nil, nil, bodyError(err)
		}
		data, err := io.ReadAll(part)
		if err != nil {
			return nil, nil, bodyError(err)
		}
		switch name := part.FormName(); {
		case name == "file" && part.FileName() != "":
			files = append(files, contract.Upload{Name: part.FileName(), Data: data})
		case (name == "request" || name == "prompt") && parts[name] == nil:
			parts[name] = data
		default:
			return nil, nil, badRequest("the form's part %q is not expected: it takes one request, one prompt, and any number of file, each with a file name", name)
		}
	}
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

package httpapi

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"strings"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/option"
	"github.com/webai-cli/webai/internal/textfile"
	"github.com/webai-cli/webai/ledger"
)

// maxField has room for the largest prompt with every character escaped.
const maxField = 8 * contract.MaxPrompt

// span is a JSON value within a body. Unlike json.RawMessage it is no copy, so it is only for json.Unmarshal.
type span []byte

func (s *span) UnmarshalJSON(text []byte) error {
	*s = text
	return nil
}

func (s span) MarshalJSON() ([]byte, error) { return s, nil }

// takeField removes a field from an object, under any case of its name as encoding/json would match it.
func takeField(object map[string]span, name string) span {
	for key, value := range object {
		if strings.EqualFold(key, name) {
			delete(object, key)
			return value
		}
	}
	return nil
}

func notValid(err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return badRequest("the request is not valid: a JSON %s is out of place in it", wrong.Value)
	}
	return badRequest("the request is not valid: it cannot be read as JSON: %w", err)
}

// readPrompt takes JSON, or the multipart parts request (that JSON), prompt and file.
func (a *arrival) readPrompt() (option.Values, error) {
	kind, _, _ := mime.ParseMediaType(a.r.Header.Get("Content-Type"))
	if kind == "multipart/form-data" {
		return a.readMultipart()
	}
	text, err := a.readJSON()
	if err != nil {
		return option.Values{}, err
	}
	return a.decodePrompt(text, nil)
}

// decodePrompt moves a prompt's uploads to disk, and attaches them before the files that are there already.
func (a *arrival) decodePrompt(text []byte, files []string) (values option.Values, err error) {
	var paths []string
	if len(text) > smallBody {
		if text, paths, err = a.liftUploads(text); err != nil {
			return values, err
		}
	}
	if values, err = decodeForm(string(text), option.HTTPPrompt, option.Values{Presets: a.presets}); err != nil {
		return values, err
	}
	for _, upload := range values.Request.Uploads {
		if upload.Name == "" || upload.Data == nil {
			return values, badRequest("an upload needs a name and data")
		}
		path, err := a.saveUpload(upload.Name, bytes.NewReader(upload.Data))
		if err != nil {
			return values, err
		}
		paths = append(paths, path)
	}
	values.Request.Uploads = nil
	err = a.attach(&values.Request, append(paths, files...))
	return values, err
}

// liftUploads saves the uploads of a large object without the copies that decoding it would make, and returns the rest.
func (a *arrival) liftUploads(text []byte) (rest []byte, paths []string, err error) {
	var object map[string]span
	if err := json.Unmarshal(text, &object); err != nil {
		return nil, nil, notValid(err)
	}
	var uploads []map[string]span
	if list := takeField(object, "uploads"); list != nil {
		if err := json.Unmarshal(list, &uploads); err != nil {
			return nil, nil, notValid(err)
		}
	}
	for name, value := range object {
		if len(name)+len(value) > maxField && !strings.EqualFold(name, "context") {
			return nil, nil, ledger.Fail(ledger.TooLarge, "the field %.40q is too large; a prompt may have %d bytes", name, contract.MaxPrompt)
		}
	}
	for _, upload := range uploads {
		path, err := a.liftUpload(upload)
		if err != nil {
			return nil, nil, err
		}
		paths = append(paths, path)
	}
	if uploads == nil {
		return text, nil, nil
	}
	rest, err = json.Marshal(object)
	return rest, paths, err
}

func (a *arrival) liftUpload(upload map[string]span) (string, error) {
	var name, text string
	for field, into := range map[string]*string{"name": &name, "text": &text} {
		if value := takeField(upload, field); value != nil {
			if err := json.Unmarshal(value, into); err != nil {
				return "", notValid(err)
			}
		}
	}
	data, err := base64Reader(takeField(upload, "data"))
	if err != nil {
		return "", notValid(err)
	}
	for field := range upload {
		return "", badRequest(`the request is not valid: "uploads": unknown field %.40q`, field)
	}
	if name == "" || (text == "" && data == nil) {
		return "", badRequest("an upload needs a name and data")
	}
	return a.saveUpload(name, io.MultiReader(strings.NewReader(text), cmp.Or[io.Reader](data, strings.NewReader(""))))
}

// base64Reader decodes a JSON string as it is read. It is nil for no value.
func base64Reader(value span) (io.Reader, error) {
	if value == nil || string(value) == "null" {
		return nil, nil
	}
	if value[0] == '"' && bytes.IndexByte(value, '\\') < 0 {
		return base64.NewDecoder(base64.StdEncoding, bytes.NewReader(value[1:len(value)-1])), nil
	}
	var data []byte
	err := json.Unmarshal(value, &data)
	return bytes.NewReader(data), err
}

func (a *arrival) readMultipart() (values option.Values, err error) {
	parts, files, err := a.readParts()
	if err != nil {
		return values, err
	}
	if parts["prompt"].size > maxField {
		return values, ledger.Fail(ledger.TooLarge, "the prompt has %d bytes, and the limit is %d", parts["prompt"].size, contract.MaxPrompt)
	}
	if err := a.reserve(parts["request"].size + parts["prompt"].size); err != nil {
		return values, err
	}
	text, err := parts["request"].load()
	if err == nil {
		text, err = jsonText(text)
	}
	if err == nil {
		values, err = a.decodePrompt(text, files)
	}
	if err != nil {
		return values, err
	}
	data, err := parts["prompt"].load()
	if err != nil {
		return values, err
	}
	prompt, err := textfile.Decode(data)
	if err != nil {
		return values, badRequest("the prompt is not text: %w", err)
	}
	if prompt != "" && values.Request.Prompt != "" {
		return values, badRequest("the prompt is given twice")
	}
	values.Request.Prompt = cmp.Or(prompt, values.Request.Prompt)
	return values, nil
}

func (a *arrival) readParts() (parts map[string]pending, files []string, err error) {
	defer limitRead(a.w)()
	reader, err := a.r.MultipartReader()
	if err != nil {
		return nil, nil, bodyError(err)
	}
	parts = map[string]pending{}
	for {
		part, err := reader.NextPart()
		if err == io.EOF { //nolint:errorlint // A form that is cut short gives a wrapped EOF.
			return parts, files, nil
		}
		if err != nil {
			return nil, nil, bodyError(err)
		}
		name := part.FormName()
		switch _, repeated := parts[name]; {
		case name == "file" && part.FileName() != "":
			var path string
			path, err = a.saveUpload(part.FileName(), part)
			files = append(files, path)
		case (name == "request" || name == "prompt") && !repeated:
			parts[name], err = a.spool(part)
		default:
			err = badRequest("the form's part %.40q is not expected: it takes one request, one prompt, and any number of file, each with a file name", name)
		}
		if err != nil {
			return nil, nil, err
		}
	}
}

// readBatch returns the requests of a batch, not yet decoded.
func (a *arrival) readBatch() ([]span, error) {
	text, err := a.readJSON()
	if err != nil {
		return nil, err
	}
	var object map[string]span
	if err := json.Unmarshal(text, &object); err != nil {
		return nil, notValid(err)
	}
	var requests []span
	if list := takeField(object, "requests"); list != nil {
		if err := json.Unmarshal(list, &requests); err != nil {
			return nil, notValid(err)
		}
	}
	for field := range object {
		return nil, badRequest("the request is not valid: unknown field %.40q", field)
	}
	if len(requests) == 0 {
		return nil, badRequest("the batch has no requests")
	}
	return requests, nil
}

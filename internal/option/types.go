package option

import (
	"encoding/json"
	"errors"
	"os"
	"slices"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/extract"
	"github.com/webai-cli/webai/internal/strictjson"
	"github.com/webai-cli/webai/internal/textfile"
)

// List is a flag that may repeat. In JSON it is a list of strings, or one by itself.
type List []string

// UnmarshalJSON never leaves the list nil, so that an empty one differs from none.
func (l *List) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		text = slices.Concat([]byte("["), text, []byte("]"))
	}
	return json.Unmarshal(text, (*[]string)(l))
}

// Wait sets how long a call waits, where 0 means one look.
type Wait contract.Options

// UnmarshalText takes what a [contract.Duration] takes.
func (w *Wait) UnmarshalText(text []byte) error {
	err := (*contract.Duration)(&w.Wait).UnmarshalText(text)
	w.Once = w.Wait == 0
	return err
}

// UnmarshalJSON takes a number as well as a string.
func (w *Wait) UnmarshalJSON(text []byte) error {
	err := (*contract.Duration)(&w.Wait).UnmarshalJSON(text)
	w.Once = w.Wait == 0
	return err
}

// Source is a file of a context that is given by its contents.
type Source struct {
	Path    string `json:"path" jsonschema:"relative; it only names the file in the text"`
	Content string `json:"content"`
}

type uploads []contract.Upload

type upload struct {
	Name string `json:"name"`
	Text string `json:"text,omitempty" jsonschema:"the contents of a text file"`
	Data []byte `json:"data,omitzero" jsonschema:"in place of text: the contents, in base64"`
}

func (u uploads) MarshalJSON() ([]byte, error) {
	var files []upload
	for _, file := range u {
		files = append(files, upload{Name: file.Name, Data: file.Data})
	}
	return json.Marshal(files)
}

func (u *uploads) UnmarshalJSON(text []byte) error {
	var files []upload
	if err := strictjson.Decode(string(text), &files); err != nil {
		return err
	}
	for _, file := range files {
		if file.Text != "" {
			file.Data = append([]byte(file.Text), file.Data...)
		}
		*u = append(*u, contract.Upload{Name: file.Name, Data: file.Data})
	}
	return nil
}

// Schema is the text of a JSON Schema. In JSON it is the schema itself, or a string that holds it.
type Schema string

// UnmarshalJSON leaves it to [contract.Options.Check] to judge the schema.
func (s *Schema) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		return json.Unmarshal(text, (*string)(s))
	}
	*s = Schema(text)
	return nil
}

// Load reads the schema from a file.
func (s *Schema) Load(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := textfile.Read(file, extract.MaxSchema)
	if err == nil && text == "" {
		err = errors.New("it is empty")
	}
	*s = Schema(text)
	return err
}

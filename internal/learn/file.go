package learn

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/webai-cli/webai/internal/clock"
	"github.com/webai-cli/webai/internal/safefile"
	"github.com/webai-cli/webai/internal/textfile"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
)

// Change is one field of a profile that was learned.
type Change struct {
	Field string `json:"field"` // dotted, as in layouts.current.body
	Old   any    `json:"old"`
	New   any    `json:"new"`

	path []string
}

// changes collects the fields that differ.
type changes []Change

func (c *changes) compare(old, learned any, path ...string) {
	if !reflect.DeepEqual(old, learned) {
		*c = append(*c, Change{Field: strings.Join(path, "."), Old: old, New: learned, path: path})
	}
}

// compareFields compares two structs by their names in TOML.
func (c *changes) compareFields(old, learned reflect.Value, path ...string) {
	for at := range old.NumField() {
		field := old.Type().Field(at)
		name, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
		switch inner := append(slices.Clone(path), name); {
		case name == "" || name == "-":
		case field.Type.Kind() == reflect.Struct:
			c.compareFields(old.Field(at), learned.Field(at), inner...)
		default:
			c.compare(old.Field(at).Interface(), learned.Field(at).Interface(), inner...)
		}
	}
}

// file is the user's profile of a site, as it was when the learning began.
type file struct {
	path, vendor string
	data         []byte // nil if there was none
}

func readFile(path, vendor string) (file, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return file{}, ledger.Fail(ledger.Invalid, "reading the profile: %w", err)
	}
	return file{path: path, vendor: vendor, data: data}, nil
}

// with returns the file's text with the changes made, and the profile that this gives.
func (f file) with(all changes) (string, *provider.Profile, error) {
	table := map[string]any{}
	old, err := textfile.Decode(f.data)
	if err == nil {
		err = toml.Unmarshal([]byte(old), &table)
	}
	if err != nil {
		return "", nil, ledger.Fail(ledger.Invalid, "%s: %w", f.path, err)
	}
	for _, change := range all {
		inner := table
		for _, key := range change.path[:len(change.path)-1] {
			if _, isTable := inner[key].(map[string]any); !isTable {
				inner[key] = map[string]any{}
			}
			inner = inner[key].(map[string]any)
		}
		inner[last(change.path)] = change.New
	}
	body, err := toml.Marshal(table)
	if err != nil {
		return "", nil, err
	}
	text := fmt.Sprintf("# Written by: webai profile learn --vendor %s\n%s", f.vendor, body)
	profile, err := provider.Parse(f.vendor, f.path, text)
	return text, profile, err
}

// replace writes the text, and returns where the file that it replaces is kept, if there was one.
func (f file) replace(text string) (backup string, err error) {
	// The user may have edited it meanwhile, so it is read again.
	now, err := readFile(f.path, f.vendor)
	if err == nil && now.data != nil {
		backup = f.path + clock.Wall().Format(".20060102-150405") + ".bak"
		err = write(backup, string(now.data))
	}
	if err == nil {
		err = write(f.path, text)
	}
	if err != nil {
		return "", ledger.Fail(ledger.StoreWriteFailed, "writing the profile %s: %w", f.path, err)
	}
	return backup, nil
}

func write(path, text string) error {
	_, err := safefile.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
	return err
}

func sortedKeys[K cmp.Ordered, V any, M ~map[K]V](m M) []K { return slices.Sorted(maps.Keys(m)) }

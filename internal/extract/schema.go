package extract

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// MaxSchema is the size in bytes of the largest schema, which may be stored with a session.
const MaxSchema = 256 << 10

// drafts has the library's spelling of each draft that it validates.
var drafts = map[string]string{
	"":                                     "",
	"json-schema.org/draft-07/schema":      "http://json-schema.org/draft-07/schema#",
	"json-schema.org/draft/2020-12/schema": "https://json-schema.org/draft/2020-12/schema",
}

// Schema is a JSON Schema that is ready for use.
type Schema struct {
	resolved *jsonschema.Resolved
}

// Compile reads a JSON Schema, and fetches nothing that it refers to. The empty text gives nil, which everything fits.
func Compile(text string) (*Schema, error) {
	if text == "" {
		return nil, nil
	}
	if len(text) > MaxSchema {
		return nil, fmt.Errorf("it has %d bytes, and the limit is %d", len(text), MaxSchema)
	}
	var schema jsonschema.Schema
	var document any
	if err := json.Unmarshal([]byte(text), &document); err != nil {
		return nil, fmt.Errorf("it is not JSON: %w", err)
	}
	if err := json.Unmarshal([]byte(text), &schema); err != nil {
		return nil, fmt.Errorf("it is not a JSON Schema: %w", err)
	}
	name := strings.TrimPrefix(strings.TrimPrefix(schema.Schema, "http://"), "https://")
	draft, known := drafts[strings.TrimSuffix(name, "#")]
	if !known {
		return nil, fmt.Errorf("its $schema is %s, and only draft-07 and 2020-12 are known", schema.Schema)
	}
	schema.Schema = draft
	refs := references{root: document, ends: map[string]bool{}}
	if err := refs.check(document, true, false); err != nil {
		return nil, err
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		return nil, err
	}
	return &Schema{resolved}, nil
}

func (s *Schema) validate(text string) error {
	if s == nil {
		return nil
	}
	var value any
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		return err
	}
	return s.resolved.Validate(value)
}

// references looks for a $ref that leads back to itself, which the library would follow until the process dies.
type references struct {
	root any
	ends map[string]bool // by $ref; false while it is being followed
}

// check follows every $ref under the node. rebased says that an $id above it has changed what they mean.
func (r references) check(node any, isRoot, rebased bool) error {
	var children []any
	switch node := node.(type) {
	case []any:
		children = node
	case map[string]any:
		id, _ := node["$id"].(string)
		rebased = rebased || (!isRoot && id != "" && id[0] != '#')
		ref, refers := node["$ref"].(string)
		if _, dynamic := node["$dynamicRef"].(string); dynamic || (refers && rebased) {
			return errors.New("a $dynamicRef, or a $ref under an inner $id, cannot be followed")
		}
		if refers {
			if err := r.follow(ref); err != nil {
				return err
			}
		}
		for _, child := range node {
			children = append(children, child)
		}
	}
	for _, child := range children {
		if err := r.check(child, false, rebased); err != nil {
			return err
		}
	}
	return nil
}

func (r references) follow(ref string) error {
	if ends, seen := r.ends[ref]; ends {
		return nil
	} else if seen {
		return fmt.Errorf("the $ref %q leads back to itself", ref)
	}
	pointer, err := url.PathUnescape(ref)
	steps := strings.Split(pointer, "/")
	if err != nil || steps[0] != "#" {
		return fmt.Errorf("the $ref %q is not a place in the schema itself, such as #/$defs/name", ref)
	}
	node := r.root
	for _, step := range steps[1:] {
		list, _ := node.([]any)
		object, _ := node.(map[string]any)
		node = object[strings.NewReplacer("~1", "/", "~0", "~").Replace(step)]
		if at, err := strconv.Atoi(step); err == nil && at >= 0 && at < len(list) {
			node = list[at]
		}
	}
	r.ends[ref] = false
	err = r.inPlace(node)
	r.ends[ref] = true
	return err
}

// inPlace follows the references that apply to the same value as the node does. Those into a part of it come to an end.
func (r references) inPlace(node any) error {
	object, _ := node.(map[string]any)
	var children []any
	for keyword, value := range object {
		switch keyword {
		case "$ref":
			ref, _ := value.(string)
			if err := r.follow(ref); err != nil {
				return err
			}
		case "not", "if", "then", "else":
			children = append(children, value)
		case "allOf", "anyOf", "oneOf":
			list, _ := value.([]any)
			children = append(children, list...)
		case "dependentSchemas", "dependencies":
			named, _ := value.(map[string]any)
			for _, child := range named {
				children = append(children, child)
			}
		}
	}
	for _, child := range children {
		if err := r.inPlace(child); err != nil {
			return err
		}
	}
	return nil
}

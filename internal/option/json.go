package option

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/strictjson"
)

// Names lists the fields that a form has in JSON.
func (f Form) Names() []string {
	var names []string
	for _, option := range f.Options() {
		names = append(names, option.Name)
	}
	return names
}

// Decode lays a JSON object over the defaults, and refuses a field that the form lacks.
// A null, an empty string and a duration of 0 keep the default; false and an empty list replace it.
func (f Form) Decode(text string, defaults Values) (Values, error) {
	var object map[string]json.RawMessage
	if err := strictjson.Decode(text, &object); err != nil {
		return Values{}, err
	}
	values, err := f.withPreset(object, defaults)
	if err != nil {
		return Values{}, err
	}
	options := f.Options()
	lists := map[*List]List{} // Two names of one list add up.
	for _, name := range slices.Sorted(maps.Keys(object)) {
		at := slices.IndexFunc(options, func(o Option) bool { return strings.EqualFold(o.Name, name) })
		if at < 0 {
			return Values{}, fmt.Errorf("unknown field %q", name)
		}
		if string(object[name]) == "null" {
			continue
		}
		field := options[at].Field(&values)
		if err := decodeField(name, object[name], field); err != nil {
			return Values{}, err
		}
		if list, ok := field.(*List); ok {
			*list = slices.Insert(*list, 0, lists[list]...)
			lists[list] = *list
		}
	}
	return values, nil
}

func decodeField(name string, value json.RawMessage, field any) error {
	target := reflect.ValueOf(field).Elem()
	if target.Kind() == reflect.Slice {
		target.SetZero() // The defaults still use its array.
	}
	before := reflect.ValueOf(target.Interface())
	err := strictjson.DecodeField(name, value, field)
	switch field.(type) {
	case *string, *contract.Duration:
		if target.IsZero() {
			target.Set(before)
		}
	}
	return err
}

// Encode returns the JSON object of those of the form's options that are set.
func (f Form) Encode(values Values) map[string]any {
	// A path cannot travel, but what it implies can.
	values.Options.RequireImage = values.Options.RequireImage || values.Options.OutputImage != ""
	object := map[string]any{}
	for _, option := range f.Options() {
		field := option.Field(&values)
		if !reflect.ValueOf(field).Elem().IsZero() {
			object[option.Name] = field
		}
	}
	return object
}

// Schema describes the form's JSON. Unless the caller is on this machine, it has no option that names a path.
func (f Form) Schema(local bool) *jsonschema.Schema {
	schema := &jsonschema.Schema{
		Type:                 "object",
		Properties:           map[string]*jsonschema.Schema{},
		AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}},
	}
	for _, option := range f.Options() {
		if option.local && !local {
			continue
		}
		property := schemaOf(option.Field(&Values{}))
		property.Description = strings.ReplaceAll(option.Help, "`", "") + property.Description
		schema.Properties[option.Name] = property
		schema.PropertyOrder = append(schema.PropertyOrder, option.Name)
		if option.required {
			schema.Required = append(schema.Required, option.Name)
		}
	}
	return schema
}

// schemaOf gives no list of types, which some MCP hosts do not take.
func schemaOf(field any) *jsonschema.Schema {
	numberOrText := []*jsonschema.Schema{{Type: "number"}, {Type: "string"}}
	switch field.(type) {
	case *contract.Duration, *Wait:
		return &jsonschema.Schema{AnyOf: numberOrText, Description: "; in seconds, or as in 5m or 2h"}
	case *contract.Size:
		return &jsonschema.Schema{AnyOf: numberOrText}
	case *Schema:
		return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{{Type: "object"}, {Type: "string"}}}
	case *uploads:
		field = &[]upload{}
	}
	schema, err := jsonschema.ForType(reflect.TypeOf(field).Elem(), &jsonschema.ForOptions{
		TypeSchemas: map[reflect.Type]*jsonschema.Schema{reflect.TypeFor[[]byte](): {Type: "string", ContentEncoding: "base64"}},
	})
	if err != nil {
		panic(err) // The types are fixed, so any test meets it.
	}
	if schema.Items != nil {
		schema.Type, schema.Types = "array", nil
	}
	return schema
}

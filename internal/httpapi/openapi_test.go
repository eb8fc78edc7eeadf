package httpapi

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/api"
	"github.com/webai-cli/webai/internal/option"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

type document struct {
	Paths map[string]map[string]struct {
		Parameters []struct{ Name, In string }
		Security   *[]any
	}
	Components struct {
		Schemas map[string]struct{ Properties map[string]any }
	}
}

func TestOpenAPIDescribesTheHandlers(t *testing.T) {
	t.Parallel()
	s := startService(t, browserless(t, t.TempDir()), Config{})
	var doc document
	must(t, json.Unmarshal([]byte(s.call("GET", "/openapi.json", "").body), &doc))

	served, described := map[string][]string{}, map[string][]string{}
	for _, route := range s.server.routes() {
		served[route.pattern] = route.query
	}
	for path, operations := range doc.Paths {
		for method, operation := range operations {
			method = strings.ToUpper(method)
			var query []string
			for _, parameter := range operation.Parameters {
				if parameter.In == "query" {
					query = append(query, parameter.Name)
				}
			}
			described[method+" "+path] = query
			if open := s.call(method, path, "", "Authorization", "").code != 401; open != (operation.Security != nil) {
				t.Errorf("%s %s: open is %t, which the document does not say", method, path, open)
			}
		}
	}
	if diff := cmp.Diff(served, described); diff != "" {
		t.Errorf("routes and their parameters (-served +described):\n%s", diff)
	}

	for name, form := range map[string]option.Form{"Prompt": option.HTTPPrompt, "Adoption": option.HTTPAdoption, "Options": option.HTTPPoll} {
		described := slices.Sorted(maps.Keys(doc.Components.Schemas[name].Properties))
		if diff := cmp.Diff(slices.Sorted(slices.Values(form.Names())), described); diff != "" {
			t.Errorf("the fields of %s (-taken +described):\n%s", name, diff)
		}
	}
	for name, value := range map[string]any{
		"Batch": api.Batch{}, "Extension": api.Extension{}, "Results": api.Results{}, "Sessions": api.Sessions{},
		"Result": contract.Result{}, "Diagnosis": contract.Diagnosis{}, "Error": ledger.Error{}, "Observation": ledger.Entry{}, "Event": session.Event{},
	} {
		var fields []string
		for _, field := range reflect.VisibleFields(reflect.TypeOf(value)) {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
				fields = append(fields, name)
			}
		}
		slices.Sort(fields)
		if diff := cmp.Diff(fields, slices.Sorted(maps.Keys(doc.Components.Schemas[name].Properties))); diff != "" {
			t.Errorf("the fields of %s (-type +described):\n%s", name, diff)
		}
	}
}

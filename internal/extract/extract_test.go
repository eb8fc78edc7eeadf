package extract

import (
	"encoding/json"
	"strings"
	"testing"
)

// ticks lets a raw string hold backquotes.
func ticks(text string) string { return strings.ReplaceAll(text, "´", "`") }

// check takes a wanted text that begins with ! as words of the error.
func check(t *testing.T, answer, got string, err error, want string) {
	t.Helper()
	if words, fails := strings.CutPrefix(want, "!"); fails {
		if err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%q gave %q and %v, want an error with %q", answer, got, err, words)
		}
	} else if err != nil || got != want {
		t.Errorf("%q gave %q and %v, want %q", answer, got, err, want)
	}
}

func TestCode(t *testing.T) {
	for answer, want := range map[string]string{
		"Sure:\n\n´´´go\nfunc f() {\n\treturn\n}\n´´´\nDone.": "func f() {\n\treturn\n}\n",
		"´´´´md\n´´´sh\nls\n´´´\n´´´´":                        "´´´sh\nls\n´´´\n",
		"1. Run:\n\n   ~~~\n   a\n     b\n   ~~~":             "a\n  b\n",
		"> ´´´\n> quoted\n> ´´´":                              "quoted\n",
		"´´´\none\n´´´\n\n    aside\n\n´´´\ntwo\n´´´":         "one\n\ntwo\n",
		"Run:\n\n    indented":                                "indented\n",
		"Only ´inline´ code.":                                 "!no code",
		"´´´\n´´´":                                            "!no code",
	} {
		got, err := Code(ticks(answer))
		check(t, answer, got, err, ticks(want))
	}
}

var jsonCases = map[string]string{
	`{"n": 12345678901234567890}`: `{"n": 12345678901234567890}`,
	"42":                          "42",
	"Sure!\n\n´´´JSON\n{\"a\": 1}\n´´´\n\nSee [1].":    `{"a": 1}`,
	"´´´py\nx = {\"b\": 2}\n´´´\n´´´\n[1, 2]\n´´´":     "[1, 2]",
	"´´´py\nx = {\"b\": 2}\n´´´":                       "!no JSON",
	`It is {"a": "}"} by [1] and [2](https://x.test).`: `{"a": "}"}`,
	"The primes are: [2, 3, 5].":                       "[2, 3, 5]",
	"As shown in [2, 3], no.\n- [ ] todo":              "!no JSON",
	"´´´json\n{\"a\": {\"b\": 1},}\n´´´":               "!not valid",
	`Here: {"a": {"b": 1}, "c": …`:                     "!not valid",
	`Here: {a: {"b": 1}}`:                              "!not valid",
	"´´´json\n[1]\n´´´\nor\n´´´json\n[2]\n´´´":         "!2 JSON values",
	"´´´json\n[1]\n´´´\nagain\n´´´json\n[ 1 ]\n´´´":    "[1]",
}

func TestJSON(t *testing.T) {
	for answer, want := range jsonCases {
		got, err := JSON(ticks(answer), nil, false)
		check(t, answer, got, err, want)
	}
	const fromPage = `Here: {"a\_b": \[1\]}`
	got, err := JSON(fromPage, nil, true)
	check(t, fromPage, got, err, `{"a_b": [1]}`)
	got, err = JSON(fromPage, nil, false)
	check(t, fromPage, got, err, "!not valid")
}

func TestSchema(t *testing.T) {
	const answer = `Given {"query": "q"}, it is {"city": "Oslo", "near": {"city": "Moss"}}`
	const city = `{"city": "Oslo", "near": {"city": "Moss"}}`
	for text, want := range map[string]string{
		`{"required": ["city"]}`:    city,
		`{"required": ["country"]}`: "!country",
		`{"type": "object"}`:        "!2 JSON values",
		`{"$schema": "https://json-schema.org/draft-07/schema", "required": ["city"]}`: city,
		`{"$schema": "http://json-schema.org/draft-04/schema#"}`:                       "!draft-04",
		`{"required": ["city"], "properties": {"near": {"$ref": "#"}}}`:                city,
		`{"required": ["city"], "allOf": [{"$ref": "#"}]}`:                             "!back to itself",
		`{"$defs": {"a": {"not": {"$ref": "#/$defs/a"}}}}`:                             "!back to itself",
		`{"$ref": "other.json"}`:                                                       "!schema itself",
		`{"required": "city"}`:                                                         "!not a JSON Schema",
		`{`:                                                                            "!not JSON",
	} {
		var got string
		schema, err := Compile(text)
		if err == nil {
			got, err = JSON(answer, schema, false)
		}
		check(t, text, got, err, want)
	}
}

func FuzzJSON(f *testing.F) {
	for answer := range jsonCases {
		f.Add(ticks(answer), false)
	}
	f.Fuzz(func(t *testing.T, answer string, escaped bool) {
		if got, err := JSON(answer, nil, escaped); err == nil && !json.Valid([]byte(got)) {
			t.Errorf("%q is not JSON", got)
		}
	})
}

package provider

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"github.com/pelletier/go-toml/v2"

	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

func overridden(t *testing.T, name, text string) (*Profile, error) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, name+".toml"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(dir, name)
}

func TestWhatProfileShowPrintsIsAValidProfile(t *testing.T) {
	for _, name := range Names("") {
		want := builtInProfile(t, name)
		text, _ := toml.Marshal(want)
		got, err := overridden(t, "copy", string(text))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if diff := cmp.Diff(want.Layouts, got.Layouts); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestAnOverrideChangesOnlyItsFields(t *testing.T) {
	const text = "[layouts.autumn]\r\nsend = '.new-é'\r\n[layouts.autumn.tools.image]\r\non = '.pill'\r\n[budgets.tool]\r\nimage = '5h'\r\n"
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		wide = binary.LittleEndian.AppendUint16(wide, unit)
	}
	want := builtInProfile(t, "chatgpt")
	layout := want.Layouts["autumn"]
	layout.Send, layout.Tools["image"] = ".new-é", Tool{Labels: layout.Tools["image"].Labels, On: ".pill"}
	want.Layouts["autumn"], want.Budgets.Tool["image"] = layout, "5h"
	for name, saved := range map[string]string{"plain": text, "BOM": "\ufeff" + text, "UTF-16": string(wide)} {
		got, err := overridden(t, "chatgpt", saved)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if diff := cmp.Diff(want.Layouts, got.Layouts) + cmp.Diff(want.Budgets, got.Budgets); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestAMistakeIsNamedWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"[layouts.autumn]\nsend = 'a":                            "line 2",
		"[layouts.autumn]\n\nsned = 'a'":                         "line 3: unknown field",
		"[layouts.autumn]\nquiet_ms = 'long'":                    "line 2: the value must be a whole number",
		"[layouts.autumn]\nsend = 'a['":                          "line 2: layouts.autumn.send",
		"[layouts.autumn]\nbody = ''":                            "line 2: layouts.autumn.body: it is required",
		"[layouts.autumn]\nfinished = ''":                        "line 2: layouts.autumn.finished: it is required",
		"[layouts.autumn]\nfinished_when_idle = true\nstop = ''": "line 2: layouts.autumn.finished_when_idle: it needs stop or busy",
		"\n[layouts.winter]\nsend = 'a'":                         "line 2: layouts.winter.composer: it is required",
		"[layouts.autumn]\nmodel = { item = '>>' }":              "line 2: layouts.autumn.model.item",
		"[layouts.autumn.tools.image]\non = '['":                 "line 2: layouts.autumn.tools.image.on",
		"[layouts.autumn.markdown]\n\nbold = '['":                "line 3: layouts.autumn.markdown.bold",
		"[layouts.autumn]\nprompt_id = 'a b'":                    "line 2: layouts.autumn.prompt_id",
		"[layouts.autumn]\nsince = 'autumn'":                     "line 2: layouts.autumn.since",
		"[layouts.autumn]\nquiet_ms = -1":                        "line 2: layouts.autumn.quiet_ms",
		"\nconversation = '^/c/.+'":                              "line 2: conversation: it needs a group",
		"title = ''":                                             "line 1: title: it is required",
		"title\u00a0= 'a'":                                       "line 1: it has a no-break space",
		"title = 3":                                              "line 1: the value must be a text in quotes",
		"sign_in = 'a'":                                          "line 1: the value must be a list",
		"passing = '('":                                          "line 1: passing",
		"home = 'chatgpt.com'":                                   "line 1: home",
		"revised = 'May'":                                        "line 1: revised",
		"[api.record]\nformat = 'xml'":                           "line 2: api.record.format",
		"[aliases.pro]\nefforts = ['Pro']\nmodels = ['a', '(']":  "line 3: aliases.pro.models",
		"[budgets.model]\nslow = '2'":                            "line 2: budgets.model.slow",
	} {
		if _, err := overridden(t, "chatgpt", text); !ledger.Is(err, ledger.Invalid) || !strings.Contains(err.Error(), "chatgpt.toml, "+want) {
			t.Errorf("%q: %v, want %q", text, err, want)
		}
	}
}

func TestAnOverrideOfLayoutsThatWereRevisedSinceIsOutdated(t *testing.T) {
	const layout = "\n[layouts.current]\nsend = 'a'"
	revised := builtInProfile(t, "grok").Revised
	for text, want := range map[string]bool{
		"revised = '2020-01-01'" + layout:      true,
		"revised = '" + revised + "'" + layout: false,
		"revised = '2020-01-01'\ntitle = 'G'":  false,
	} {
		if profile, err := overridden(t, "grok", text); err != nil || (profile.Outdated != "") != want {
			t.Errorf("%q: outdated is not %t: %v", text, want, err)
		}
	}
}

func TestPlan(t *testing.T) {
	for _, tc := range []struct {
		vendor string
		want   session.Choice
		budget time.Duration
		code   ledger.Code
	}{
		{"chatgpt", session.Choice{Effort: "high"}, 0, ""},
		{"chatgpt", session.Choice{Effort: "PRO"}, 2 * time.Hour, ""},
		{"gemini", session.Choice{Tool: DeepResearch}, 2 * time.Hour, ""},
		{"claude", session.Choice{Tool: DeepResearch}, 0, ledger.ModelMismatch},
		{"claude", session.Choice{Tool: "deep-reserch"}, 0, ledger.Invalid},
		{"grok", session.Choice{Model: "Heavy"}, 2 * time.Hour, ""},
		{"grok", session.Choice{Effort: "high"}, 0, ledger.ModelMismatch},
	} {
		if budget, err := builtInProfile(t, tc.vendor).Plan(tc.want); budget != tc.budget || (err != nil) != (tc.code != "") || (err != nil && !ledger.Is(err, tc.code)) {
			t.Errorf("%s %+v: %s, %v", tc.vendor, tc.want, budget, err)
		}
	}
}

func TestTheManualNamesEveryField(t *testing.T) {
	manual, err := os.ReadFile("../docs/profiles.md")
	if err != nil {
		t.Fatal(err)
	}
	var walk func(reflect.Type)
	walk = func(kind reflect.Type) {
		if kind.Kind() == reflect.Map {
			kind = kind.Elem()
		}
		if kind.Kind() != reflect.Struct {
			return
		}
		for field := range kind.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
			if name != "" && name != "-" && !strings.Contains(string(manual), "`"+name+"`") {
				t.Errorf("docs/profiles.md lacks `%s`", name)
			}
			if field.IsExported() {
				walk(field.Type)
			}
		}
	}
	walk(reflect.TypeFor[Profile]())
}

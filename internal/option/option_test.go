package option

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/webai-cli/webai/contract"
)

func TestReleasedNamesStay(t *testing.T) {
	const (
		kept     = "requireFileArtifacts maxArtifactSize noRecord archive noWatchdog stallAfter "
		clocks   = "label timeout idleTimeout "
		choices  = "model effort tool url "
		paths    = "file context contextFromFiles contextExclude "
		delivery = "navigate out outputImage "
		ask      = kept + clocks + choices + paths + delivery + "dryRun session idempotencyKey "
		settings = clocks + choices + "vendor archive requireFileArtifacts idempotencyKey "
	)
	for form, released := range map[Form]string{
		CLIQuery:     ask + "wait",
		CLISend:      ask,
		CLIBatch:     kept + clocks + choices + paths + delivery + "wait",
		CLIAdopt:     kept + clocks + delivery + "wait",
		CLIPoll:      kept + delivery + "timeout",
		CLIReattach:  "navigate timeout",
		Line:         kept + clocks + choices + paths + "prompt promptFile vendor session wait unverifiedAfter outputImage navigate",
		HTTPPrompt:   kept + clocks + choices + "requireImage vendor prompt session idempotencyKey uploads context",
		HTTPAdoption: kept + clocks + "requireImage vendor url",
		HTTPPoll:     kept + "requireImage",
		MCPAsk:       settings + "prompt session uploads files context contextExclude dir dryRun wait out",
		MCPBatch:     settings + "prompts",
		MCPPoll:      "sessionId wait out navigate requireFileArtifacts",
	} {
		names := form.Names()
		for name := range strings.FieldsSeq(released) {
			if !slices.Contains(names, name) {
				t.Errorf("form %b has lost %s", form, name)
			}
		}
		if len(slices.Compact(slices.Sorted(slices.Values(names)))) != len(names) {
			t.Errorf("form %b has a name twice: %v", form, names)
		}
	}
}

func TestWhatIsKeptReachesEveryForm(t *testing.T) {
	const text = `{"noRecord": true, "stallAfter": 90, "archive": true, "noWatchdog": true, "maxArtifactSize": "2kB", "requireFileArtifacts": true}`
	want := contract.Options{NoRecord: true, StallAfter: 90 * time.Second, Archive: true, Unsupervised: true, MaxArtifactSize: 2000, RequireFiles: true}
	for _, form := range []Form{Line, HTTPPrompt, HTTPAdoption, HTTPPoll, MCPAsk, MCPBatch, MCPPoll} {
		got, err := form.Decode(text, Values{})
		if diff := cmp.Diff(want, got.Options); err != nil || diff != "" {
			t.Errorf("form %b: %v\n%s", form, err, diff)
		}
	}
}

func TestDecodeLaysFieldsOverDefaults(t *testing.T) {
	defaults := func() Values {
		return Values{
			Request: contract.Request{Model: "pro", Timeout: time.Hour, Files: []string{"a"}, Context: []string{"b"}},
			Options: contract.Options{Archive: true},
		}
	}
	for text, change := range map[string]func(*Values){
		`{"model": "", "timeout": 0, "file": null, "archive": null}`: func(*Values) {},
		`{"MODEL": "fast"}`:  func(v *Values) { v.Request.Model = "fast" },
		`{"timeout": "2s"}`:  func(v *Values) { v.Request.Timeout = 2 * time.Second },
		`{"archive": false}`: func(v *Values) { v.Options.Archive = false },
		`{"file": []}`:       func(v *Values) { v.Request.Files = []string{} },
		`{"file": "c"}`:      func(v *Values) { v.Request.Files = []string{"c"} },
		`{"contextFromFiles": ["d"], "context": "c"}`: func(v *Values) { v.Request.Context = []string{"c", "d"} },
	} {
		want := defaults()
		change(&want)
		given := defaults()
		got, err := Line.Decode(text, given)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", text, err, diff)
		}
		if diff := cmp.Diff(defaults(), given); diff != "" {
			t.Errorf("%s changed the defaults:\n%s", text, diff)
		}
	}
}

func TestDecodeNamesTheFault(t *testing.T) {
	for text, want := range map[string]string{
		`{"out": "a"}`:                 `unknown field "out"`,
		`{"out": null}`:                `unknown field "out"`,
		`{"uploads": [{"path": "a"}]}`: `"uploads": unknown field "path"`,
		`{"uploads": [{"name": 1}]}`:   `name" cannot be a JSON number`,
		`{"archive": "yes"}`:           `"archive" cannot be a JSON string`,
		`{"timeout": "soon"}`:          `"timeout": "soon" is not a duration`,
		`[]`:                           "it cannot be a JSON array",
		`{"prompt": "a"`:               "it cannot be read as JSON",
		`{} {}`:                        "there is more",
	} {
		if _, err := HTTPPrompt.Decode(text, Values{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestARequestTravelsWithoutItsPaths(t *testing.T) {
	want := Values{
		Request: contract.Request{
			Prompt: "Hi", Vendor: "claude", Timeout: 1500 * time.Millisecond,
			Uploads: []contract.Upload{{Name: "empty", Data: []byte{}}, {Name: "bytes", Data: []byte{0, 255}}},
		},
		Options: contract.Options{MaxArtifactSize: 1 << 40, NoRecord: true},
	}
	sent := want
	sent.Request.Files = []string{"a"}
	sent.Options.Out = "b"
	sent.Options.OutputImage = "c.png"
	want.Options.RequireImage = true
	text, err := json.Marshal(HTTPPrompt.Encode(sent))
	if err != nil {
		t.Fatal(err)
	}
	got, err := HTTPPrompt.Decode(string(text), Values{})
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%s: %v\n%s", text, err, diff)
	}
}

func TestOnlyALocalCallerNamesAPath(t *testing.T) {
	var v Values
	paths := []any{&v.PromptFile, (*List)(&v.Request.Files), (*List)(&v.Request.Context), &v.Request.Dir, &v.Options.Out, &v.Options.OutputImage}
	for _, o := range table {
		offered := o.in&http != 0 || o.in&(MCPAsk|MCPBatch|MCPPoll) != 0 && !o.local
		if offered && slices.Contains(paths, o.Field(&v)) {
			t.Errorf("the service takes %s", o.Name)
		}
	}
	if MCPAsk.Schema(true).Properties["files"] == nil || MCPAsk.Schema(false).Properties["files"] != nil {
		t.Error("files is not on stdio alone")
	}
}

func TestPerVendor(t *testing.T) {
	if SplitVendors("claude") != nil {
		t.Error("one site is taken for a list")
	}
	all, err := PerVendor(SplitVendors("Claude, grok"), contract.Request{IdempotencyKey: "k"}, contract.Options{})
	if err != nil || len(all) != 2 || all[0].Request.Vendor != "claude" || all[1].Request.IdempotencyKey != "k/grok" {
		t.Errorf("got %+v, %v", all, err)
	}
	for _, list := range []string{"grok,GROK", "grok,"} {
		if _, err := PerVendor(SplitVendors(list), contract.Request{}, contract.Options{}); err == nil {
			t.Errorf("%s is taken", list)
		}
	}
}

func FuzzDecodeAndEncodeAgree(f *testing.F) {
	f.Add(`{"prompt": "a", "timeout": 1.5, "uploads": [{"name": "a", "text": "b"}], "context": [{"path": "a", "content": "b"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		values, err := HTTPPrompt.Decode(text, Values{})
		if err != nil {
			return
		}
		encoded, err := json.Marshal(HTTPPrompt.Encode(values))
		if err != nil {
			t.Fatal(err)
		}
		again, err := HTTPPrompt.Decode(string(encoded), Values{})
		if diff := cmp.Diff(values, again); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", text, err, diff)
		}
	})
}

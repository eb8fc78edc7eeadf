package batch

import (
	"context"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/webai-cli/webai/contract"
)

// The wanted names are those that the first release made.
func TestReleasedKeysAndFoldersStay(t *testing.T) {
	const text = `{"prompt": " Name a moon! "}
{"prompt": "Name a moon!"}
{"prompt": "…"}
{"prompt": "Größe und Gewicht der äußeren Monde des Saturn, bitte", "vendor": "Grok", "model": "m", "effort": "e", "tool": "t", "url": "u"}
{"prompt": "con", "session": "s", "file": "f", "contextFromFiles": "b", "context": ["a"], "contextExclude": "x"}`
	lines, _, err := readLines(contract.Batch{Text: text, Request: contract.Request{Model: "default"}, Options: contract.Options{Out: "/out"}})
	var got []string
	for _, line := range lines {
		got = append(got, line.Request.IdempotencyKey+" "+line.Options.Out[len("/out/"):])
	}
	named := contract.Request{IdempotencyKey: "name", Vendor: "v", Model: "m", Effort: "e", Tool: "t", URL: "u"}
	for _, item := range OfPrompts([]string{"a", "a"}, named, contract.Options{}) {
		got = append(got, item.Request.IdempotencyKey)
	}
	got = append(got, SubKey("header", 0), SubKey("", 0))
	want := []string{
		"batch/b6b4843f192dd5c887f901885a34c2fc name-a-moon-3178f127",
		"batch/df2408135cbd5760b8945784b5526a9e name-a-moon-7797b41c",
		"batch/6522908c1da44ca77c5dfb001856e65a prompt-1c8a872f",
		"batch/da29f362f4088aa3f6d388b7f6ca5c56 größe-und-gewicht-der-äußeren-monde-des-84825cec",
		"batch/3020247e48ed2bed1166bbc46b3bb568 con-f920213c",
		"mcp-batch/95d5952a12f476d17a628e107614197cbcfcd82506a0a24162688d69e264401c",
		"mcp-batch/3fa035ca2b1c330d215b4ce465b1d70c4102aa2ab0c9f82969e892573d8bc1af",
		"header/0", "",
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestSubmitPassesOverOnlyAKeyThatIsTakenAndUnsent(t *testing.T) {
	past := time.Now().Add(-time.Hour)
	for name, c := range map[string]struct {
		first   contract.Result
		freesIt bool
		want    []string
	}{
		"refused earlier":      {contract.Result{Unsent: true, EndedAt: past}, false, []string{"k", "k", "k/2"}},
		"failed after sending": {contract.Result{EndedAt: past}, false, []string{"k"}},
		"refused in this call": {contract.Result{Unsent: true, EndedAt: past.Add(2 * time.Hour)}, false, []string{"k"}},
		"its key is free":      {contract.Result{Unsent: true, EndedAt: past}, true, []string{"k", "k"}},
	} {
		c.first.SessionID = "first"
		var keys []string
		Submit(t.Context(), Item{Request: contract.Request{IdempotencyKey: "k"}}, func(_ context.Context, q contract.Request, _ contract.Options) contract.Result {
			keys = append(keys, q.IdempotencyKey)
			if len(keys) == 1 || (q.IdempotencyKey == "k" && !c.freesIt) {
				return c.first
			}
			return contract.Result{SessionID: strconv.Itoa(len(keys))}
		})
		if !slices.Equal(keys, c.want) {
			t.Errorf("%s: submitted under %q, want %q", name, keys, c.want)
		}
	}
}

package e2e_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/ledger"
)

func TestReadPage(t *testing.T) {
	t.Parallel()
	config, err := webai.LoadConfig(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	client, err := webai.Open(config)
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	for file, want := range map[string]webai.PageReading{
		"chatgpt.html": {Layout: "earlier", Turns: 2, Finished: true, AnswerText: "See sales.csv.<sup>1</sup>", Files: []string{"sales.csv"}},
		"gemini.html":  {Layout: "current", Turns: 2, Finished: true, AnswerText: "It is done.", Report: "# Tides\n\nThey turn[1].\n\n## Sources\n\n1. [Tables](https://tides.example/)"},
		"grok.html":    {Layout: "current", Turns: 1, AnswerText: "Half of an ans", Images: []string{"https://assets.grok.com/users/u/generated/1/image.jpg"}},
		"claude.json":  {Layout: "record", Finished: true, AnswerText: "Good **day**."},
	} {
		want.Vendor, _, _ = strings.Cut(file, ".")
		got, err := client.ReadPage(t.Context(), want.Vendor, filepath.Join("testdata", "pages", file))
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.IgnoreFields(got, "Selectors")); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", file, err, diff)
		}
	}
	for file, code := range map[string]ledger.Code{"gemini.html": ledger.LayoutUnknown, "claude.json": ledger.Invalid, "missing.html": ledger.Invalid} {
		if _, err := client.ReadPage(t.Context(), "chatgpt", filepath.Join("testdata", "pages", file)); !ledger.Is(err, code) {
			t.Errorf("%s as ChatGPT's: %v, want %s", file, err, code)
		}
	}
}

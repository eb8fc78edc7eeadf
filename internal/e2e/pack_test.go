package e2e_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/internal/testworld"
	"github.com/webai-cli/webai/ledger"
)

func TestRepositoryReview(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Site.Auto(func(reply *fixtures.Reply) { reply.Finish("Looks fine.") })
	const code = "package main\n\nfunc main() {\n\tprintln(\"<hi>\")\n}\n"
	for name, content := range map[string]string{
		"cmd/main.go": code, ".gitignore": "*.log\n", "run.log": "UNWANTED", ".env": "KEY=UNWANTED", "big.txt": strings.Repeat("a long line\n", 4000),
	} {
		w.Write("repo/"+name, content)
	}

	dry := w.Start("send", "--dry-run", "--json", "--context", "repo", "Review")
	var packing webai.Packing
	if exit := dry.Wait(); exit != 0 || json.Unmarshal(dry.Out.Bytes(), &packing) != nil || packing.Transport != "attachment" || len(packing.Files) != 3 || len(packing.Skipped) != 2 || packing.Tokens < 12000 {
		t.Errorf("the dry run: exit %d, %s", exit, &dry.Out)
	}
	dry = w.Start("query", "--dry-run", "--context-from-files", "repo/**/*.go", "Review")
	if exit := dry.Wait(); exit != 0 || !strings.Contains(dry.Out.String(), "repo/cmd/main.go") || !strings.Contains(dry.Out.String(), "inline") {
		t.Errorf("the dry run: exit %d, %s", exit, &dry.Out)
	}
	if _, err := os.Stat(w.Home); err == nil || len(w.Proxy.Calls()) > 0 {
		t.Error("a dry run made a store or called the browser")
	}

	for uploads, flags := range [][]string{{"--context-exclude", "big.txt"}, nil} {
		result, _ := w.Run(slices.Concat([]string{"query", "--context", "repo", "Review this"}, flags)...)
		requireAnswer(t, result, "Looks fine.")
		if warnings := strings.Join(result.Warnings, "\n"); result.Title != "Review this" || !strings.Contains(warnings, string(ledger.ContextSkipped)+":repo/.env (") {
			t.Errorf("the title %q and the warnings %s", result.Title, warnings)
		}
		got := w.Site.Prompts()[uploads]
		text := got.Text
		for _, file := range got.Files {
			text += string(file.Bytes)
		}
		if len(got.Files) != uploads || strings.Count(text, "## File: repo/cmd/main.go\n\n```go\n"+code) != 1 || strings.Contains(text, "UNWANTED") {
			t.Errorf("the site got %d files and %.600q", len(got.Files), text)
		}
	}
}

func TestPackRefusals(t *testing.T) {
	for _, c := range []struct {
		request webai.Request
		want    ledger.Code
	}{
		{webai.Request{Context: []string{"contrib"}}, ledger.PromptMissing},
		{webai.Request{Prompt: "a", Context: []string{"absent"}}, ledger.Invalid},
		{webai.Request{Prompt: "a", ContextExclude: []string{"x"}}, ledger.Invalid},
		{webai.Request{Prompt: strings.Repeat("a", webai.MaxPrompt), Context: []string{"testdata"}}, ledger.TooLarge},
	} {
		if _, _, err := c.request.Pack(); !ledger.Is(err, c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

package batch

import (
	"context"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// promptsOf is the prompts joined by " / ", or the error.
func promptsOf(b contract.Batch) string {
	lines, _, err := readLines(b)
	if err != nil {
		return err.Error()
	}
	var prompts []string
	for _, line := range lines {
		prompts = append(prompts, line.Request.Prompt)
	}
	return strings.Join(prompts, " / ")
}

func TestTablesAsSpreadsheetsSaveThem(t *testing.T) {
	const both = "Acme, Inc.? / Nord AG?"
	for text, want := range map[string]string{
		"id,company\n1,\"Acme, Inc.\"\n2,Nord AG":                                      both,
		"\uFEFFid;Company\r\n1;Acme, Inc.\r\n;\r\n2;Nord AG\r\n":                       both,
		"id\tCOMPANY \n1\tAcme, Inc.\n\n2\t Nord AG\u00a0\n":                           both,
		"sep=;\nid;company\n1;Acme, Inc.\n2;Nord AG\n":                                 both,
		"Company,,\nas of May,,\n,,\nid,company,\n1,\"Acme, Inc.\",\n2,Nord AG,\n,,\n": both,
		"company\nAcme, Inc.\nNord AG\n":                                               both,
		"id, company\n1, \"Acme, Inc.\"\nid, company\n2, Nord AG\n":                    both,
		"id,company\n1,\"Two\nlines\"\n2,{{id}}\n":                                     "Two\nlines? / {{id}}?",
		"id,company\n1,5\" disks\n":                                                    "5\" disks?",
		"id,firm\n1,Acme\n":                                                            `the table has no column "company"; nothing was sent`,
		"company,Company\na,b\n":                                                       `the table has two columns named "company"; nothing was sent`,
		"id,company\n1,Acme, Inc.\n":                                                   "line 2: it has 3 cells, and the header has 2; nothing was sent",
		"id,company\n1,Acme\nTotal,\n":                                                 `line 3: it has nothing under ["company"]; nothing was sent`,
		"id,company\n":                                                                 "the batch has no prompts",
		"id,company\n1,\"Acme\n2,Nord AG\n":                                            `the table cannot be read: record on line 2; parse error on line 3, column 11: extraneous or missing " in quoted-field; nothing was sent`,
	} {
		if got := promptsOf(contract.Batch{Text: text, Template: "{{company}}?"}); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestTableWithoutATemplate(t *testing.T) {
	const refused = "the batch is a table"
	for _, c := range []struct{ name, text, want string }{
		{"firms.csv", "id,company\n1,Nord AG\n", refused},
		{"firms.TSV", "Our firms\n\nid\tcompany\n1\tNord AG\n", refused},
		{"firms.csv", "id; company\n1; Nord AG\n", refused},
		{"firms.txt", "id,company\n1,Nord AG\n", "id,company / 1,Nord AG"},
		{"asks.csv", "id;Prompt\n1;Name a moon\n", "Name a moon"},
		{"asks.csv", "Name a moon\nName a star, a near one\nName a sea\n", "Name a moon / Name a star, a near one / Name a sea"},
		{"asks.csv", "In short, what is a moon?\nAnd, what is a star?\n", "In short, what is a moon? / And, what is a star?"},
		{"asks.csv", `{"prompt":"One","label":"a"}` + "\n" + `{"prompt":"Two","label":"b"}`, "One / Two"},
	} {
		if got := promptsOf(contract.Batch{Text: c.text, Name: c.name}); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s with %q gives %q, want %q", c.name, c.text, got, c.want)
		}
	}
}

func FuzzReadTable(f *testing.F) {
	f.Add("Title\nid;company\n1;\"a\nb\"\n")
	f.Add("sep=,\ncompany,x\"\n\"")
	f.Fuzz(func(t *testing.T, text string) {
		severalColumns(text)
		read, err := readTable(text, []string{"company"})
		if err != nil {
			return
		}
		for _, row := range read.rows {
			if len(row.cells) != len(read.header) || filled(row.cells) == 0 {
				t.Errorf("the row %q does not fit the header %q", row.cells, read.header)
			}
		}
	})
}

// keyedSite answers each key once, as the store does, and fails the prompts that it is told to.
type keyedSite struct {
	contract.Asker
	failing string
	byKey   map[string]contract.Result
}

func (s *keyedSite) Query(_ context.Context, q contract.Request, _ contract.Options) contract.Result {
	if _, asked := s.byKey[q.IdempotencyKey]; !asked {
		result := contract.Result{SessionID: q.IdempotencyKey, OK: true, Status: contract.StatusComplete, State: session.Complete, AnswerText: &q.Prompt, EndedAt: time.Now()}
		if q.Prompt == s.failing {
			result.State, result.AnswerText = session.Failed, nil
			result = result.Failed(ledger.Fail(ledger.SiteError, "broken"))
		}
		s.byKey[q.IdempotencyKey] = result
	}
	return s.byKey[q.IdempotencyKey]
}

func TestResultsTableAndRetry(t *testing.T) {
	dir := t.TempDir()
	site := &keyedSite{failing: "Nord", byKey: map[string]contract.Result{}}
	b := contract.Batch{Text: "id;status;company\n007;-5;=1+1\n008;new;Nord\n", Template: "{{company}}", Table: filepath.Join(dir, "results.csv"), Options: contract.Options{Out: dir}}
	header := []string{"\uFEFFid", "status", "company", "answer", "webai status"}
	first := []string{"007", "-5", "'=1+1", "'=1+1", "complete"}
	for _, step := range []struct {
		retry  bool
		sends  int
		second []string
	}{
		{false, 2, []string{"008", "new", "Nord", "", "error"}},
		{false, 2, []string{"008", "new", "Nord", "", "error"}},
		{true, 3, []string{"008", "new", "Nord", "Nord", "complete"}},
		{false, 3, []string{"008", "new", "Nord", "Nord", "complete"}},
	} {
		b.RetryFailed = step.retry
		if _, err := Run(t.Context(), b, site); err != nil {
			t.Fatal(err)
		}
		site.failing = ""
		text, _ := os.ReadFile(b.Table)
		reader := csv.NewReader(strings.NewReader(string(text)))
		reader.Comma = ';'
		rows, _ := reader.ReadAll()
		for at := range rows {
			rows[at] = rows[at][:len(header)]
		}
		if diff := cmp.Diff([][]string{header, first, step.second}, rows); diff != "" || len(site.byKey) != step.sends {
			t.Errorf("with retry %t there were %d sends, want %d; the table differs by:\n%s", step.retry, len(site.byKey), step.sends, diff)
		}
	}
}

func TestLineTakesAPreset(t *testing.T) {
	presets := map[string]map[string]any{"hard": {"model": "pro", "idle_timeout": "2h", "wait": 5}, "odd": {"colour": "red"}}
	lines, _, err := readLines(contract.Batch{Text: `{"prompt": "a", "preset": "hard"}` + "\n" + `{"prompt": "b", "preset": "hard", "model": "fast"}`, Presets: presets})
	if err != nil || lines[0].Request.Model != "pro" || lines[0].Request.IdleTimeout != 2*time.Hour || lines[1].Request.Model != "fast" {
		t.Errorf("got %+v, %v", lines, err)
	}
	for name, want := range map[string]string{"odd": "sets colour", "absent": "has no [presets.absent]"} {
		if got := promptsOf(contract.Batch{Text: `{"prompt": "a", "preset": "` + name + `"}`, Presets: presets}); !strings.Contains(got, want) {
			t.Errorf("the preset %s gives %q", name, got)
		}
	}
}

func BenchmarkPlanTable(b *testing.B) {
	for _, rows := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			var text strings.Builder
			text.WriteString("id,company,city\n")
			for row := range rows {
				fmt.Fprintf(&text, "%d,\"Nord %[1]d, AG\",Bern\n", row)
			}
			batch := contract.Batch{Text: text.String(), Template: "What does {{company}} sell in {{city}}?", Options: contract.Options{Out: b.TempDir()}}
			last := fmt.Sprintf("What does Nord %d, AG sell in Bern?", rows-1)
			for b.Loop() {
				lines, err := Plan(b.Context(), batch, nil)
				if len(lines) != rows || lines[rows-1].Request.Prompt != last {
					b.Fatalf("got %d lines and %v, want %d that end with %q", len(lines), err, rows, last)
				}
			}
		})
	}
}

package e2e_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// scriptedAsker keeps idempotency keys as a Client does, and gives the scripted outcomes before it answers.
type scriptedAsker struct {
	script []scriptedOutcome

	mu           sync.Mutex
	byKey        map[string]webai.Result
	tries        []webai.Request
	active, most int
	resumed      int
}

type scriptedOutcome struct {
	code            ledger.Code
	state           session.State
	unsent, freeKey bool
	until           time.Time
}

func (s *scriptedAsker) Query(_ context.Context, q webai.Request, _ webai.Options) webai.Result {
	s.mu.Lock()
	defer s.mu.Unlock()
	if result, taken := s.byKey[q.IdempotencyKey]; taken {
		return result
	} else if s.byKey == nil {
		s.byKey = map[string]webai.Result{}
	}
	result, outcome := webai.Result{OK: true}, scriptedOutcome{state: session.Complete}
	if len(s.tries) < len(s.script) {
		outcome = s.script[len(s.tries)]
		result = webai.Failure(ledger.Fail(outcome.code, "scripted"))
	}
	if !outcome.until.IsZero() {
		result.Error.HeldUntil = outcome.until
	}
	s.tries = append(s.tries, q)
	result.SessionID, result.State, result.Unsent, result.URL, result.EndedAt = fmt.Sprint(len(s.tries)), outcome.state, outcome.unsent, "https://x.test", time.Now()
	if !outcome.freeKey {
		s.byKey[q.IdempotencyKey] = result
	}
	s.active++
	s.most = max(s.most, s.active)
	s.mu.Unlock()
	time.Sleep(time.Microsecond)
	s.mu.Lock()
	s.active--
	return result
}

func (s *scriptedAsker) Poll(context.Context, string, webai.Options) webai.Result {
	return webai.Result{}
}

func (s *scriptedAsker) Resume(context.Context, string, webai.Options) webai.Result {
	s.resumed++
	return webai.Result{OK: true}
}

func runScripted(t *testing.T, batch webai.Batch, asker *scriptedAsker) []webai.BatchResult {
	t.Helper()
	results, err := batch.Run(t.Context(), asker)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func TestBatchSendsAgainOnlyWhatNeverWentOut(t *testing.T) {
	refused := scriptedOutcome{code: ledger.RateLimited, state: session.Failed, unsent: true}
	held := scriptedOutcome{code: ledger.RateLimited, state: session.Failed, unsent: true, freeKey: true}
	for name, c := range map[string]struct {
		script  []scriptedOutcome
		tries   [2]int // after the first run, and after the second
		resumed int
	}{
		"a limit that refused it":      {[]scriptedOutcome{refused, refused}, [2]int{3, 3}, 0},
		"a limit after it went out":    {[]scriptedOutcome{{code: ledger.RateLimited, state: session.Failed}}, [2]int{1, 1}, 0},
		"a limit that left a key free": {[]scriptedOutcome{held, refused, held}, [2]int{4, 4}, 0},
		"a refusal of another kind":    {[]scriptedOutcome{{code: ledger.LoginRequired, state: session.Failed, unsent: true}}, [2]int{1, 2}, 0},
		"ended by reconcile":           {[]scriptedOutcome{{code: ledger.NeverSent, state: session.Failed, unsent: true, freeKey: true}}, [2]int{2, 2}, 0},
		"in doubt":                     {[]scriptedOutcome{{code: ledger.CommitUnverified, state: session.Submitting}}, [2]int{1, 1}, 0},
		"out of time":                  {[]scriptedOutcome{{code: ledger.Budget, state: session.Unconfirmed}}, [2]int{1, 1}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				asker, batch := &scriptedAsker{script: c.script}, webai.Batch{Text: "hello", Options: webai.Options{Out: t.TempDir()}}
				var tries [2]int
				for run := range tries {
					runScripted(t, batch, asker)
					tries[run] = len(asker.tries)
				}
				if tries != c.tries || asker.resumed != c.resumed {
					t.Errorf("%v tries and %d resumed, want %v and %d", tries, asker.resumed, c.tries, c.resumed)
				}
			})
		})
	}
}

func TestBatchWaitsUntilTheHoldEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		until := time.Now().Add(40 * time.Second)
		asker := &scriptedAsker{script: []scriptedOutcome{{code: ledger.RateLimited, unsent: true, freeKey: true, until: until}}}
		results := runScripted(t, webai.Batch{Text: "hello", Options: webai.Options{Out: t.TempDir()}}, asker)
		if late := time.Since(until); !results[0].OK || late < 0 || late > time.Second {
			t.Errorf("got %+v, %s after the hold's end", results[0], late)
		}
	})
}

func TestBatchKeepsToTheTabLimits(t *testing.T) {
	for line, want := range map[string]int{
		`{"prompt": "a"}`: 3, `{"prompt": "a"}` + "\n" + `{"prompt": "a", "vendor": "grok"}`: 4, `{"prompt": "a", "session": "01X"}`: 1,
	} {
		synctest.Test(t, func(t *testing.T) {
			asker := &scriptedAsker{}
			runScripted(t, webai.Batch{Text: strings.Repeat(line+"\n", 9), Options: webai.Options{Out: t.TempDir()}, Tabs: webai.TabLimits{ActivePerVendor: 3, Active: 4}}, asker)
			if asker.most != want {
				t.Errorf("%s: %d at once, want %d", line, asker.most, want)
			}
		})
	}
}

func TestBatchKnowsALineAgain(t *testing.T) {
	asker, out := &scriptedAsker{}, t.TempDir()
	for _, step := range []struct {
		text, out string
		sends     int
	}{
		{"a\nb\na", out, 3},
		{"\uFEFFb \r\n\r\na\r\na", out + "/.", 3},
		{`{"timeout": "2h", "label": "x", "prompt":"a"}`, out, 3},
		{"a\na\na", out, 4},
		{`{"prompt": "a", "model": "pro"}`, out, 5},
		{"a", filepath.Join(out, "other"), 6},
	} {
		if runScripted(t, webai.Batch{Text: step.text, Options: webai.Options{Out: step.out}}, asker); len(asker.tries) != step.sends {
			t.Fatalf("%q: %d sends so far, want %d", step.text, len(asker.tries), step.sends)
		}
	}
}

func TestBatchKeepsItsAnswersOutOfTheContext(t *testing.T) {
	dir, asker := t.TempDir(), &scriptedAsker{}
	if err := os.CopyFS(dir, os.DirFS("../../contrib")); err != nil {
		t.Fatal(err)
	}
	runScripted(t, webai.Batch{Text: `{"prompt": "a", "context": "."}`, Dir: dir, Options: webai.Options{Out: filepath.Join(dir, "systemd")}}, asker)
	_, packing, err := asker.tries[0].Pack()
	if want := []webai.SkippedFile{{Path: "systemd/", Reason: "excluded"}}; err != nil || !slices.Equal(packing.Skipped, want) {
		t.Errorf("got %+v, %v", packing, err)
	}
}

func TestBatchNamesABadLine(t *testing.T) {
	const good = `{"prompt": "fine"}` + "\n\n"
	for text, want := range map[string]string{
		good + `{"prompt": "a", "modle": "x"}`:      `line 3: unknown field "modle"`,
		good + `{"prompt": "a"`:                     "line 3: it cannot be read as JSON",
		good + `"prompt": "a"}`:                     "line 3: it is not a JSON object",
		good + `{"prompt": "a"} {"prompt": "b"}`:    "line 3: there is more",
		good + `{"prompt": 7}`:                      `line 3: "prompt" cannot be a JSON number`,
		good + `{"model": "pro"}`:                   "line 3: it has no prompt",
		good + `{"prompt": "a", "timeout": "soon"}`: `"soon" is not a duration`,
		good + `{"prompt": "a", "file": "absent"}`:  "line 3: --file",
		good + `{"promptFile": "absent"}`:           "line 3: open",
		`[{"prompt": "a"}]`:                         "JSON array",
		" \n":                                       "no prompts",
	} {
		asker := &scriptedAsker{}
		_, err := webai.Batch{Text: text, Options: webai.Options{Out: t.TempDir()}}.Run(t.Context(), asker)
		if err == nil || !strings.Contains(err.Error(), want) || !ledger.ErrorOf(err, ledger.Internal).Code.IsInput() || len(asker.tries) > 0 {
			t.Errorf("%s: got %v after %d sends, want %s", text, err, len(asker.tries), want)
		}
	}
}

func FuzzBatch(f *testing.F) {
	f.Add("../a\n../a\n\n…")
	f.Add(`{"prompt": "a", "archive": true, "contextExclude": null, "wait": 5}`)
	f.Fuzz(func(t *testing.T, text string) {
		if lower := strings.ToLower(text); strings.Contains(lower, "file") || strings.Contains(lower, `context"`) {
			t.Skip("it would read this machine's files")
		}
		asker := &scriptedAsker{}
		results, _ := webai.Batch{Text: text, Options: webai.Options{Out: t.TempDir()}}.Run(t.Context(), asker)
		if len(asker.tries) != len(results) {
			t.Errorf("%d sends for %d lines", len(asker.tries), len(results))
		}
	})
}

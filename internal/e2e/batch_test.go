package e2e_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/internal/testworld"
	"github.com/webai-cli/webai/ledger"
)

func TestBatchOfFiftySurvivesTwoKills(t *testing.T) {
	t.Parallel()
	const size, tabs = 50, 5
	w := testworld.New(t)
	w.Write("home/config.toml", "send_gap = 0")
	w.Repeats = 1
	prompts := []string{"Question 1"}
	for n := 1; n < size; n++ {
		prompts = append(prompts, fmt.Sprint("Question ", n))
	}
	// A kill comes once every tab waits at a gate: the first time for its answer, the second for the page to show the prompt.
	after, gates := []int{10, 30}, []chan struct{}{make(chan struct{}), make(chan struct{})}
	w.Site.Auto(func(reply *fixtures.Reply) {
		place := slices.IndexFunc(w.Site.Prompts(), func(p fixtures.Prompt) bool { return p.URL == reply.URL() })
		if place == after[1]-1 {
			w.Site.Set(func(o *fixtures.Options) { o.Accept.Until = gates[1] })
		}
		for at, gate := range gates {
			if place >= after[at] {
				<-gate
			}
		}
		reply.Finish("Answer to " + reply.Prompt)
	})
	w.Write("prompts.txt", strings.Join(prompts[:size-5], "\n"))
	for at, gate := range gates {
		run := w.Start("batch", "prompts.txt", "--out", "answers")
		w.Must(w.Site.Wait(w.Ctx, func() bool { return len(w.Site.Prompts()) >= after[at]+tabs }))
		run.Kill()
		close(gate)
	}

	slices.Reverse(prompts) // Lines are moved, and five are added.
	w.Write("prompts.txt", strings.Join(prompts, "\r\n"))
	run := w.Start("batch", "prompts.txt", "--out", filepath.Join(w.Dir, "answers"))
	if exit := run.Wait(); exit != 0 {
		t.Fatalf("exit %d: %s", exit, &run.Err)
	}
	lines, sessions := map[int]bool{}, map[string]bool{}
	for row := range strings.Lines(run.Out.String()) {
		var result webai.BatchResult
		w.Must(json.Unmarshal([]byte(row), &result))
		want := "Answer to " + prompts[result.Line-1]
		requireAnswer(t, result.Result, want)
		if saved, err := os.ReadFile(filepath.Join(result.Out, "transcript.md")); string(saved) != want+"\n" {
			t.Errorf("line %d: saved %q, %v", result.Line, saved, err)
		}
		lines[result.Line], sessions[result.SessionID] = true, true
	}
	folders, _ := filepath.Glob(filepath.Join(w.Dir, "answers", "*", "transcript.md"))
	if sends := len(w.Site.Prompts()); len(lines) != size || len(sessions) != size || len(folders) != size || sends != size {
		t.Errorf("%d lines, %d sessions and %d folders from %d sends, want %d of each", len(lines), len(sessions), len(folders), sends, size)
	}
}

func TestBatchWaitsOutALimitAndKeepsTheGap(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Site.Auto(func(reply *fixtures.Reply) { reply.Finish("Answer to " + reply.Prompt) })
	w.Site.Set(func(o *fixtures.Options) { o.Limited = true })
	var waited atomic.Bool
	batch := webai.Batch{Text: "limited", Options: webai.Options{Out: filepath.Join(w.Dir, "out")}, OnProgress: func(p webai.BatchProgress) {
		if p.Limited > 0 {
			waited.Store(true)
			w.Site.Set(func(o *fixtures.Options) { o.Limited = false })
		}
	}}
	// The second run meets the refused attempt first, and the third has other flags.
	for _, vendor := range []string{"", "", fixtures.Claude} {
		batch.Request.Vendor = vendor
		results, err := batch.Run(w.Ctx, w.Client())
		w.Must(err)
		requireAnswer(t, results[0].Result, "Answer to limited")
		if warned := carriesWarning(results[0].Result, ledger.IdempotencyConflict); warned != (vendor != "") || !waited.Load() || len(w.Site.Prompts()) != 1 {
			t.Fatalf("warnings %q, waited %v, %d sends", results[0].Warnings, waited.Load(), len(w.Site.Prompts()))
		}
	}

	ctx, cancel := context.WithCancel(w.Ctx)
	defer cancel()
	paced := webai.Batch{Text: "one\ntwo", Options: batch.Options, OnResult: func(webai.BatchResult) { time.AfterFunc(time.Second, cancel) }}
	// The wrapper hides all of the client but what a batch needs.
	wrapped := struct{ webai.Asker }{w.Client(func(c *webai.Config) { c.SendGap = webai.Duration(time.Hour) })}
	results, err := paced.Run(ctx, wrapped)
	if err != nil || results[0].OK == results[1].OK || len(w.Site.Prompts()) != 2 {
		t.Errorf("within the gap, want one of two lines sent; got %+v, %v", results, err)
	}
}

func TestBatchOfJSONLines(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Site.Auto(func(reply *fixtures.Reply) {
		var files []string
		for _, file := range reply.Files {
			files = append(files, string(file.Bytes))
		}
		reply.Finish(fmt.Sprint(reply.Vendor, " read ", strings.Join(files, " and ")))
	})
	w.Write("data.txt", "the default")
	w.Write("jobs/data.txt", "its own")
	w.Write("jobs/ask.md", "second")
	good := `{"prompt": "first"}` + "\n\n" + `{"promptFile": "ask.md", "file": "data.txt", "label": "own", "timeout": 90}` + "\n"
	args := []string{"batch", "jobs/batch.jsonl", "--out", "out", "--file", "data.txt", "--label", "default"}

	for bad, want := range map[string]string{`{"prompt": "x", "vendor": "nosuch"}`: "nosuch", `{"prompt": "x", "session": "01X"}`: "01X"} {
		w.Write("jobs/batch.jsonl", good+bad)
		if result, exit := w.Run(args...); exit != 64 || !strings.HasPrefix(result.Error.Message, "line 4: ") || !strings.Contains(result.Error.Message, want) || len(w.Site.Prompts()) > 0 {
			t.Fatalf("%s: exit %d, %+v", bad, exit, result.Error)
		}
	}
	w.Write("jobs/batch.jsonl", good)
	run := w.Start(append(args, "--json")...)
	var report struct {
		OK      bool
		Results []webai.BatchResult
	}
	if exit := run.Wait(); exit != 0 || json.Unmarshal(run.Out.Bytes(), &report) != nil || !report.OK {
		t.Fatalf("exit %d: %s%s", exit, &run.Out, &run.Err)
	}
	var got []string
	for _, result := range report.Results {
		got = append(got, fmt.Sprint(result.Line, " ", result.Label, ": ", result.Answer()))
	}
	if want := []string{"1 default: chatgpt read the default", "3 own: chatgpt read its own"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

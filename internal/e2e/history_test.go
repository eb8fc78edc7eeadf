package e2e_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/internal/testworld"
	"github.com/webai-cli/webai/ledger"
)

func TestArchiveLabelsAndFilters(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	for _, c := range []struct {
		args, answer     string
		archived, warned bool
	}{
		{"kept --label moons", "Titan", false, false},
		{"archived --label moons --archive", "Europa", true, false},
		{"unsupported --label stars --archive --vendor gemini", "Vega", false, true},
	} {
		run := w.Start(strings.Fields("query --json " + c.args)...)
		reply := w.Reply()
		reply.Finish(c.answer)
		result, exit := run.Result()
		requireAnswer(t, result, c.answer)
		if exit != 0 || reply.Archived() != c.archived || carriesWarning(result, ledger.ArchiveFailed) != c.warned {
			t.Errorf("%s: exit %d, archived %v, warnings %q", c.args, exit, reply.Archived(), result.Warnings)
		}
	}
	client := w.Client()
	sent, reply := w.Send(client, webai.Request{Prompt: "incomplete"}, webai.Options{Archive: true})
	reply.Finish(reply.File("a.csv", []byte("a,b\n"), fixtures.HTTPStatus(404).ForGood()))
	if result := client.Poll(w.Ctx, sent.SessionID, webai.Options{}); !result.OK || reply.Archived() || !carriesWarning(result, ledger.ArchiveFailed) {
		t.Errorf("with a file missing: archived %v, %+v", reply.Archived(), result)
	}
	w.Send(client, webai.Request{Prompt: "waiting", Label: "moons"}, webai.Options{})

	for flags, want := range map[string]string{
		"":                                "waiting incomplete unsupported archived kept",
		"--label moons":                   "waiting archived kept",
		"--label moons --status complete": "archived kept",
		"--status open":                   "waiting",
		"--status error":                  "",
		"--vendor gemini":                 "unsupported",
		"--search TITAN":                  "kept",
		"--search archi":                  "archived",
		"--search moon --limit 2":         "waiting archived",
	} {
		run := w.Start(strings.Fields("sessions list --json " + flags)...)
		var listed struct{ Sessions []webai.Result }
		exit := run.Wait()
		w.Must(json.Unmarshal(run.Out.Bytes(), &listed))
		var titles []string
		for _, result := range listed.Sessions {
			titles = append(titles, result.Title)
		}
		if got := strings.Join(titles, " "); exit != 0 || got != want {
			t.Errorf("%s: exit %d and %q, want %q", flags, exit, got, want)
		}
	}
}

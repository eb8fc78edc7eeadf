package e2e_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/internal/testworld"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

func TestImportFromAgbrowse(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	const whole, late, damaged, homeless = "01JZ0000000000000000000001", "01JZ0000000000000000000002", "01JZ0000000000000000000003", "01JZ0000000000000000000004"
	lateReply := w.Site.Earlier(fixtures.ChatGPT, fixtures.Exchange{Prompt: "Slow?", Answer: "The late answer."})
	fileReply := w.Site.Ask(fixtures.ChatGPT, "A file?")
	fileReply.Finish(fileReply.File("changed.csv", []byte("original")))
	store, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(fmt.Sprintf(`{"version": 1, "sessions": [
		{"sessionId": %q, "vendor": "chatgpt", "status": "complete", "answer": "Grüße", "createdAt": "2026-07-01T12:34:56.789Z", "warnings": ["a", {"b": 1}],
		 "artifacts": [{"kind": "transcript", "path": "transcript.md"}, {"kind": "file", "path": "a.csv", "sizeBytes": 3, "sha256": "%x"}]},
		{"sessionId": %q, "vendor": null, "status": "timeout", "answer": "The la", "conversationUrl": %q},
		{"sessionId": %q, "status": "completed", "answer": "Files", "conversationUrl": %q, "artifacts": [
		 {"kind": "file", "path": "changed.csv", "sha256": "00"}, {"kind": "file", "path": "cut.csv", "sizeBytes": 99},
		 {"kind": "file", "path": "../../../private.txt"}, {"kind": "file", "path": "link.txt"}]},
		{"sessionId": %q, "status": "complete", "answer": null, "conversationUrl": "https://chatgpt.com/"},
		{"sessionId": "..", "status": "complete", "answer": "Odd", "createdAt": "2020-01-01T00:00:00Z", "artifacts": [{"kind": "file", "path": "private.txt"}]},
		{"sessionId": "bad", "createdAt": "yesterday"}, 7, {"sessionId": %[1]q}]}`,
		whole, sha256.Sum256([]byte("a,b")), late, lateReply.URL(), damaged, fileReply.URL(), homeless))
	w.Must(err)
	for name, content := range map[string]string{
		"web-ai-sessions.json": store, "private.txt": "private", "artifacts/private.txt": "private",
		"sessions/" + whole + "/artifacts/transcript.md": "theirs", "sessions/" + whole + "/artifacts/a.csv": "a,b",
		"sessions/" + damaged + "/artifacts/changed.csv": "changed", "sessions/" + damaged + "/artifacts/cut.csv": "cut",
	} {
		w.Write("agbrowse/"+name, content)
	}
	source := filepath.Join(w.Dir, "agbrowse")
	_ = os.Symlink(filepath.Join(source, "private.txt"), filepath.Join(source, "sessions", damaged, "artifacts", "link.txt")) // Without links, it is missing.
	before := snapshotOfFolder(w, source)
	w.Write("home/config.toml", "[notify]\nwebhook_url = \""+"http://"+w.Site.Addr()+"/\"")
	w.Env = []string{"BROWSER_AGENT_HOME=" + source}

	for _, want := range []string{
		"imported/0 imported/0 imported/4 imported/1 imported/1 skipped/1 skipped/1 skipped/1",
		"present/0 present/0 present/0 present/0 present/0 skipped/1 skipped/1 skipped/1",
	} {
		run := w.Start("sessions", "import", "--json")
		var report struct{ Sessions []webai.Imported }
		exit := run.Wait()
		w.Must(json.Unmarshal(run.Out.Bytes(), &report))
		var got []string
		for _, entry := range report.Sessions {
			got = append(got, fmt.Sprint(entry.Outcome, "/", len(entry.Problems)))
		}
		if exit != 1 || strings.Join(got, " ") != want {
			t.Fatalf("exit %d and %s, want %s", exit, &run.Out, want)
		}
	}
	if !maps.Equal(before, snapshotOfFolder(w, source)) {
		t.Error("agbrowse's folder has changed")
	}
	for name, content := range snapshotOfFolder(w, filepath.Join(w.Home, "sessions")) {
		if content == "private" || content == "changed" || content == "cut" {
			t.Errorf("%s was imported", name)
		}
	}

	client := w.Client(func(c *webai.Config) { c.Notify = webai.NotifyConfig{} })
	db, _, err := w.Engine().Database(w.Ctx)
	w.Must(err)
	var notices int
	if w.Must(db.QueryRowContext(w.Ctx, `SELECT COUNT(*) FROM notices`).Scan(&notices)); notices > 0 {
		t.Errorf("%d notifications were queued", notices)
	}
	listed, err := client.Sessions(w.Ctx, webai.Filter{Label: "agbrowse"})
	if err != nil || len(listed) != 5 || listed[4].Answer() != "Odd" {
		t.Errorf("want five sessions, the one from 2020 last; got %+v, %v", listed, err)
	}

	out := filepath.Join(w.Dir, "out")
	result := client.Poll(w.Ctx, whole, webai.Options{Out: out, RequireFiles: true})
	requireAnswer(t, result, "Grüße")
	want := map[string]string{"transcript.md": "Grüße\n\nSaved: [a.csv](a.csv)\n", "agbrowse-transcript.md": "theirs", "a.csv": "a,b"}
	if !maps.Equal(contentsByLabel(t, result), want) || !maps.Equal(snapshotOfFolder(w, out), want) || result.Artifacts[0].Label != "transcript.md" {
		t.Errorf("got %+v", result.Artifacts)
	}
	if manifest := snapshotOfFolder(w, filepath.Dir(result.Artifacts[0].Path))["manifest.json"]; !strings.Contains(manifest, result.Artifacts[2].SHA256) {
		t.Errorf("the manifest is %q", manifest)
	}

	result = client.Show(w.Ctx, late)
	if requireFailure(t, result, ledger.Silence, session.Unconfirmed); result.AnswerText != nil || result.PartialText != "The la" {
		t.Errorf("unfinished text was taken for an answer: %+v", result)
	}
	requireAnswer(t, client.Resume(w.Ctx, late, webai.Options{}), "The late answer.")
	if result := client.Resume(w.Ctx, damaged, webai.Options{}); contentsByLabel(t, result)["changed.csv"] != "original" {
		t.Errorf("the damaged file was not fetched again: %+v", result)
	}
	requireFailure(t, client.Resume(w.Ctx, homeless, webai.Options{}), ledger.Invalid, "")
	if len(w.Site.Prompts()) > 0 {
		t.Error("a prompt was sent")
	}
}

func TestImportBringsTurns(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	const id = "01JZ0000000000000000000001"
	conversation := w.Site.Earlier(fixtures.ChatGPT, fixtures.Exchange{Prompt: "And Mars?", Answer: "Phobos."}).URL()
	store := fmt.Sprintf(`{"version": 1, "sessions": [{"sessionId": %q, "status": "complete", "answer": "Phobos.", "conversationUrl": %q,
		"artifacts": [{"kind": "file", "path": "moons.csv"}], "followUpCount": 4, "turns": [
		{"index": 0, "prompt": "And Saturn?\nBriefly.", "answer": "Titan, größer.", "status": "complete", "warnings": [], "sentAt": "2026-07-01T12:00:00.000Z"},
		{"index": 1, "prompt": "And Venus?", "answer": 0, "status": "complete"},
		{"index": 2, "prompt": "And Pluto?", "answer": "Cha", "status": "failed", "warnings": ["turn-timeout"], "completedAt": null},
		{"index": 3, "prompt": "And Mars?", "answer": "Phobos.", "status": "complete"}]}]}`, id, conversation)
	path := w.Write("agbrowse/web-ai-sessions.json", "\ufeff"+strings.ReplaceAll(store, "\n", "\r\n"))
	w.Write("agbrowse/sessions/"+id+"/artifacts/moons.csv", "Io")
	client := w.Client()

	// The second round finds the earlier turns stored, as after an interruption.
	for round := range 2 {
		if round > 0 {
			_, err := client.Delete(w.Ctx, id)
			w.Must(err)
		}
		entries, err := client.Import(w.Ctx, path)
		w.Must(err)
		problems := entries[0].Problems
		if entries[0].Outcome != "imported" || len(problems) != 1 || !strings.Contains(problems[0], "turn 2 cannot be read: answer cannot be a JSON number") {
			t.Fatalf("got %+v", entries)
		}
	}
	listed, err := client.Sessions(w.Ctx, webai.Filter{})
	if err != nil || len(listed) != 4 {
		t.Fatalf("got %d sessions, %v", len(listed), err)
	}

	thread, err := client.Thread(w.Ctx, "agbrowse")
	w.Must(err)
	var got []string
	for _, turn := range thread.Turns {
		got = append(got, fmt.Sprintf("%s|%s|%s|%s", turn.State, turn.Prompt, turn.Answer(), turn.PartialText))
	}
	want := []string{
		"complete|And Saturn?\nBriefly.|Titan, größer.|",
		`unconfirmed|||{"index": 1, "prompt": "And Venus?", "answer": 0, "status": "complete"}`,
		"unconfirmed|And Pluto?||Cha",
		"complete|And Mars?|Phobos.|",
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
	last := thread.Turns[3]
	if last.SessionID != id || last.URL != conversation || contentsByLabel(t, last)["moons.csv"] != "Io" {
		t.Errorf("the last turn lacks the session's id, URL or file: %+v", last)
	}
	if len(last.Warnings) != 1 || !strings.Contains(last.Warnings[0], thread.Turns[1].SessionID) {
		t.Errorf("the warnings do not name the unread turn: %q", last.Warnings)
	}
	// The conversation's latest answer is not that of an earlier turn.
	requireFailure(t, client.Resume(w.Ctx, thread.Turns[2].SessionID, webai.Options{}), ledger.Invalid, "")
}

func snapshotOfFolder(w *testworld.World, dir string) map[string]string {
	contents := map[string]string{}
	w.Must(fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var content []byte
			content, err = os.ReadFile(filepath.Join(dir, name))
			contents[name] = string(content)
		}
		return err
	}))
	return contents
}

package e2e_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/internal/testworld"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

func filesUnder(t *testing.T, folder string) []string {
	t.Helper()
	var names []string
	err := filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, entry.Name())
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	slices.Sort(names)
	return names
}

// TestKilledAtEachStepOfFinalizing kills a poll at its first command to Chrome that
// does anything, then another at its second, and so on. Archiving makes the last of
// them fall between the written manifest and the commit.
func TestKilledAtEachStepOfFinalizing(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Client()
	data, states := strings.Repeat("0123456789abcdef", 50_000), map[session.State]bool{}
	for step := int64(1); !states[session.Complete]; step++ {
		sent, reply := w.Send(client, webai.Request{Prompt: fmt.Sprint("step ", step)}, webai.Options{Archive: true})
		reply.Finish("See " + reply.File("data.bin", []byte(data)))

		var calls atomic.Int64
		started := make(chan *testworld.Process, 1)
		w.Proxy.OnCall(func(call fixtures.Call) {
			acts := slices.Contains([]string{"Runtime.callFunctionOn", "Fetch.takeResponseBodyAsStream", "IO.read", "Fetch.failRequest"}, call.Method)
			if acts && calls.Add(1) == step {
				(<-started).Kill()
			}
		})
		poll := w.Start("poll", "--session", sent.SessionID)
		started <- poll
		poll.Wait()
		w.Proxy.OnCall(nil)
		states[client.Show(w.Ctx, sent.SessionID).State] = true

		result := client.Poll(w.Ctx, sent.SessionID, webai.Options{})
		requireAnswer(t, result, reply.Text())
		if contents := contentsByLabel(t, result); len(contents) != 2 || contents["data.bin"] != data || len(result.Warnings) > 0 {
			t.Fatalf("step %d: got %d artifacts and the warnings %v", step, len(contents), result.Warnings)
		}
		want := []string{"data.bin", "manifest.json", "site-record.json", "site-turn.html", "transcript.md"}
		if diff := cmp.Diff(want, filesUnder(t, filepath.Join(w.Home, "sessions", sent.SessionID))); diff != "" {
			t.Fatalf("step %d left other files (-want +got):\n%s", step, diff)
		}
	}
	if !states[session.Sent] || !states[session.Saving] {
		t.Errorf("the kills fell in the states %v only", states)
	}
}

func TestFilesAndTheirCopies(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client, out := w.Client(), filepath.Join(w.Dir, "out")
	sent, reply := w.Send(client, webai.Request{Prompt: "files"}, webai.Options{Out: out})
	picture := fixtures.PNG(32)
	reply.Image(picture)
	reply.Image(fixtures.PNG(48))
	reply.Finish(reply.File("a/표 1.csv", []byte("a"), fixtures.Redirect()) + " " + reply.File("b/표 1.csv", []byte("b"), fixtures.CutUnsized()) + " " + reply.File("empty.txt", nil))
	w.Write("out/표 1.csv", "the user's own")

	result := client.Poll(w.Ctx, sent.SessionID, webai.Options{OutputImage: filepath.Join(w.Dir, "cat.png")})
	requireAnswer(t, result, reply.Text())
	contents := contentsByLabel(t, result)
	if contents["표 1.csv"] != "a" || contents["표 1-2.csv"] != "b" || contents["image-1.png"] != string(picture) || len(contents) != 6 || strings.Contains(contents["transcript.md"], "sandbox:") {
		t.Fatalf("got %v with the transcript %q and the warnings %v", result.Artifacts, contents["transcript.md"], result.Warnings)
	}
	var manifest struct{ Artifacts []session.Artifact }
	text, err := os.ReadFile(filepath.Join(filepath.Dir(result.Artifacts[0].Path), "manifest.json"))
	if err != nil || json.Unmarshal(text, &manifest) != nil || len(manifest.Artifacts) != 6 || manifest.Artifacts[1].SHA256 != result.Artifacts[1].SHA256 {
		t.Errorf("the manifest is %s: %v", text, err)
	}

	copied := filesUnder(t, out)
	requireAnswer(t, client.Poll(w.Ctx, sent.SessionID, webai.Options{Out: out}), reply.Text())
	own, _ := os.ReadFile(filepath.Join(out, "표 1.csv"))
	transcript, _ := os.ReadFile(filepath.Join(out, "transcript.md"))
	if len(copied) != 7 || !slices.Equal(copied, filesUnder(t, out)) || string(own) != "the user's own" || strings.Contains(string(transcript), "201.csv)") {
		t.Errorf("got the copies %v, then %v, with the transcript %q", copied, filesUnder(t, out), transcript)
	}
	if first, _ := os.ReadFile(filepath.Join(w.Dir, "cat.png")); string(first) != string(picture) || !slices.Contains(filesUnder(t, w.Dir), "cat-2.png") {
		t.Error("the images were not copied")
	}
}

func TestMissingFilesAreFetchedByASuccessor(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Client()
	sent, reply := w.Send(client, webai.Request{Prompt: "limit"}, webai.Options{MaxArtifactSize: 10})
	reply.Finish(reply.File("small.txt", []byte("small")) + " " + reply.File("large.txt", []byte("larger than ten")))

	visible := client.Poll(w.Ctx, sent.SessionID, webai.Options{})
	if requireAnswer(t, visible, reply.Text()); !carriesWarning(visible, ledger.FileTooLarge) {
		t.Fatalf("got the warnings %v", visible.Warnings)
	}
	required := client.Poll(w.Ctx, sent.SessionID, webai.Options{RequireFiles: true})
	if requireFailure(t, required, ledger.FileArtifact, session.Complete); required.Answer() != reply.Text() {
		t.Error("the answer was not kept")
	}

	before := len(w.Site.Requests())
	resumed := client.Resume(w.Ctx, sent.SessionID, webai.Options{MaxArtifactSize: 100})
	requireAnswer(t, resumed, reply.Text())
	if contents := contentsByLabel(t, resumed); contents["small.txt"] != "small" || contents["large.txt"] != "larger than ten" || resumed.Predecessor != sent.SessionID {
		t.Errorf("the successor has %v", contents)
	}
	if slices.ContainsFunc(w.Site.Requests()[before:], func(request fixtures.Request) bool { return strings.Contains(request.Query, "small.txt") }) {
		t.Error("a file that was saved already was fetched again")
	}
	if again := client.Resume(w.Ctx, sent.SessionID, webai.Options{}); again.SessionID != resumed.SessionID {
		t.Errorf("a repeat gave the successor %s after %s", again.SessionID, resumed.SessionID)
	}
}

func TestBrowserLostWhileSaving(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Client()
	for mode, missing := range map[fixtures.Mode]bool{fixtures.Up: false, fixtures.Refusing: true} {
		w.Must(w.Proxy.SetMode(fixtures.Up))
		sent, reply := w.Send(client, webai.Request{Prompt: fmt.Sprint("lost ", mode)}, webai.Options{})
		reply.Finish(reply.File("data.csv", []byte("x,y")))
		var cut atomic.Bool
		w.Proxy.OnCall(func(call fixtures.Call) {
			if call.Method == "IO.read" && !cut.Swap(true) {
				_ = w.Proxy.SetMode(mode)
			}
		})
		result := client.Poll(w.Ctx, sent.SessionID, webai.Options{UnverifiedAfter: time.Second})
		requireAnswer(t, result, reply.Text())
		if _, saved := contentsByLabel(t, result)["data.csv"]; saved == missing || carriesWarning(result, ledger.FileCDPUnavailable) != missing {
			t.Errorf("with the link %v: got %v and %v", mode, result.Artifacts, result.Warnings)
		}
	}
}

func TestUnwritableFolderLeavesTheSessionOpen(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	client := w.Client()
	sent, reply := w.Send(client, webai.Request{Prompt: "blocked"}, webai.Options{})
	reply.Finish(reply.File("data.csv", []byte("x,y")))
	obstacle := w.Write("home/sessions", "a file where the folder belongs")
	requireFailure(t, client.Poll(w.Ctx, sent.SessionID, webai.Options{}), ledger.StoreWriteFailed, session.Saving)
	w.Must(os.Remove(obstacle))
	if result := client.Poll(w.Ctx, sent.SessionID, webai.Options{}); contentsByLabel(t, result)["data.csv"] != "x,y" || len(result.Warnings) > 0 {
		t.Errorf("afterwards: %v, %v", result.Err(), result.Warnings)
	}
}

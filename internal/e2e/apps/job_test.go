//go:build apps

package apps

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const (
	halfway   = "twice a day"
	firstHalf = "## Tides\n\nThe **moon** lifts the sea " + halfway
	lastHalf  = ", as `high_water` and [the tables](https://tides.example.test/today) show. 潮汐 🌊\n\n" +
		"1. Flood\n2. Ebb\n\n" +
		"```go\nfunc rising(a, b int) bool {\n    // <b> && \"c\"\n\n    return a < b\n}\n```\n\n" +
		"| Port | Range |\n|---|---|\n| Brest | 7.5 |\n\n" +
		"Nothing follows."
)

// cases is what webai must do on every app. The first meets a Chrome that has never seen the app.
var cases = []struct {
	name    string
	run     func(*world)
	applies func(app) bool // nil: on all
}{
	{name: "cold first visit", run: coldVisit},
	{name: "exact prompt and rich answer", run: exactPrompt},
	{name: "pause", run: pause},
	{name: "follow-up", run: followUp},
	{name: "stream breaks under a poll", run: breakUnderPoll},
	{name: "stream breaks before the poll", run: breakBeforePoll},
	{name: "stop before the poll", run: stopBeforePoll},
	{name: "closed tab", run: closedTab},
	{name: "follow-up to a lost conversation", run: followUpLost, applies: func(a app) bool { return !a.hasURL }},
	{name: "upload", run: upload, applies: func(a app) bool { return a.takesFiles }},
}

func TestRealApps(t *testing.T) {
	for _, a := range realApps {
		t.Run(a.name, func(t *testing.T) {
			t.Parallel()
			running := startApp(t, a)
			for _, c := range cases {
				if c.applies != nil && !c.applies(a) {
					continue
				}
				t.Run(c.name, func(t *testing.T) {
					w := running.newWorld(t)
					w.copyProfile()
					c.run(w)
				})
			}
			t.Run("learned", func(t *testing.T) { runLearned(t, running) })
		})
	}
}

// coldVisit answers at once, so the app may never be seen busy.
func coldVisit(w *world) {
	_, r := w.ask("Hello there", "Good morning.", "--vendor", w.name)
	w.wantPrompt(r, "Hello there")
}

func exactPrompt(w *world) {
	const prompt = "# Review\n\nIs *this* right?\n\n```c\nif (a < b && c) {\n\tputs(\"<p>\");\n}\n```\n\n- größer\n- 潮汐"
	_, r := w.ask(prompt, firstHalf+lastHalf, "--vendor", w.name)
	w.wantPrompt(r, prompt)
}

func pause(w *world) {
	sent, r := w.sendToHalfway()
	// Twice the quiet window: text that has stopped growing is not an answer.
	early := w.run("poll", "--session", sent.SessionID, "--timeout", "5s")
	w.wantNoAnswer(early, "sent", "provider.poll-timeout")
	r.finish(lastHalf)
	w.wantAnswer(w.run("poll", "--session", sent.SessionID), firstHalf+lastHalf)
}

func followUp(w *world) {
	first, _ := w.ask("Once more", "The first answer.", "--vendor", w.name)
	second, r := w.ask("Once more", "The second answer.", "--session", first.SessionID)
	if r.earlier != 1 {
		w.t.Errorf("the model was given %d earlier prompts, want 1", r.earlier)
	}
	if second.URL != first.URL || (w.hasURL && first.URL == "") {
		w.t.Errorf("the conversation was at %q, and then at %q", first.URL, second.URL)
	}
}

func breakUnderPoll(w *world) {
	sent, r := w.sendToHalfway()
	poll := w.start("poll", "--session", sent.SessionID)
	// The stored partial text is the sign that the poll is attached.
	for !strings.Contains(w.run("sessions", "show", sent.SessionID).PartialText, halfway) {
		select {
		case <-poll.exited:
			w.t.Fatalf("the poll ended in mid-answer:\n%s", w.wait(poll).output)
		default:
		}
	}
	r.cut()
	w.wantHalf(w.wait(poll), "failed", "provider.site-error")
}

func breakBeforePoll(w *world) {
	sent, r := w.sendToHalfway()
	w.user.see(sent.TargetID, halfway)
	r.cut()
	w.user.see(sent.TargetID, w.errorWords)
	got := w.run("poll", "--session", sent.SessionID)
	w.wantHalf(got, "failed", "provider.site-error")
	if !strings.Contains(got.Error.Message, w.errorWords) {
		w.t.Errorf("the error lacks the app's words %q: %s", w.errorWords, got.Error.Message)
	}
}

func stopBeforePoll(w *world) {
	sent, _ := w.sendToHalfway()
	w.user.press(w.user.see(sent.TargetID, halfway), w.stop)
	w.wantHalf(w.run("poll", "--session", sent.SessionID), "cancelled", "session.cancelled")
}

func closedTab(w *world) {
	sent, _ := w.sendToHalfway()
	w.user.see(sent.TargetID, halfway)
	w.user.closeTab(sent.TargetID)
	got := w.run("poll", "--session", sent.SessionID, "--timeout", "8s")
	if !w.hasURL {
		w.wantNoAnswer(got, "unconfirmed", "session.conversation-lost")
	} else if got.AnswerText != nil || got.exit == 0 {
		w.t.Errorf("the reopened conversation gave an answer that was never finished:\n%s", got.output)
	}
}

func followUpLost(w *world) {
	first, _ := w.ask("Remember this", "I will.", "--vendor", w.name)
	w.user.closeTab(first.TargetID)
	got := w.run("query", "--session", first.SessionID, "--prompt", "What was it?")
	w.wantNoAnswer(got, "failed", "session.conversation-lost")
	if !got.Unsent {
		w.t.Errorf("the follow-up is not reported as unsent:\n%s", got.output)
	}
}

func upload(w *world) {
	const table = "port,range\nBrest,7.5"
	path := filepath.Join(w.t.TempDir(), "ports.csv")
	must(w.t, os.WriteFile(path, []byte(table), 0o600))
	_, r := w.ask("Sum this up", "One port.", "--vendor", w.name, "--file", path)
	if !strings.Contains(r.prompt, "Sum this up") || !strings.Contains(r.prompt, table) {
		w.t.Errorf("the model got %q, want the prompt and the file", r.prompt)
	}
}

// ask runs a query, which must return the answer that the model gives.
func (w *world) ask(prompt, answer string, flags ...string) (result, *reply) {
	w.t.Helper()
	query := w.start(append([]string{"query", "--prompt", prompt}, flags...)...)
	r := w.nextReply(query)
	r.finish(answer)
	got := w.wait(query)
	w.wantAnswer(got, answer)
	return got, r
}

// sendToHalfway returns once a send has exited, with the model's reply open after its first half.
func (w *world) sendToHalfway() (result, *reply) {
	w.t.Helper()
	send := w.start("send", "--vendor", w.name, "--prompt", "Explain tides")
	r := w.nextReply(send)
	r.write(firstHalf)
	sent := w.wait(send)
	if sent.Status != "sent" {
		w.t.Fatalf("want it sent:\n%s", sent.output)
	}
	return sent, r
}

func (w *world) wantPrompt(r *reply, want string) {
	w.t.Helper()
	got := r.prompt
	if w.altersSpaces {
		got = strings.Join(strings.Fields(got), " ")
		want = strings.Join(strings.Fields(want), " ")
	}
	if got != want {
		w.t.Errorf("the model got %q, want %q", got, want)
	}
}

// tablePadding is the one thing that a page does not keep of the model's Markdown.
var tablePadding = regexp.MustCompile(`[ -]*\|[ -]*`)

func (w *world) wantAnswer(got result, want string) {
	w.t.Helper()
	if got.exit != 0 || got.Status != "complete" || got.AnswerText == nil {
		w.t.Fatalf("want an answer, got exit %d:\n%s", got.exit, got.output)
	}
	answer := strings.TrimSpace(*got.AnswerText)
	if diff := cmp.Diff(tablePadding.ReplaceAllString(want, "|"), tablePadding.ReplaceAllString(answer, "|")); diff != "" {
		w.t.Errorf("the answer (-want +got):\n%s", diff)
	}
	// These apps have neither a record nor a status route.
	if proof := got.Evidence.Proof; proof != "marker" && proof != "stream" {
		w.t.Errorf("the proof is %q, want marker or stream", proof)
	}
}

func (w *world) wantNoAnswer(got result, state, code string) {
	w.t.Helper()
	if got.AnswerText != nil || got.exit == 0 || got.State != state || got.Error.ErrorCode != code {
		w.t.Fatalf("want no answer, state %s and %s; got exit %d:\n%s", state, code, got.exit, got.output)
	}
}

func (w *world) wantHalf(got result, state, code string) {
	w.t.Helper()
	w.wantNoAnswer(got, state, code)
	if strings.TrimSpace(got.PartialText) != firstHalf {
		w.t.Errorf("partialText is %q, want %q", got.PartialText, firstHalf)
	}
}

package e2e_test

import (
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

func TestChoicesAreVerifiedBeforeSending(t *testing.T) {
	t.Parallel()
	type choice = session.Choice
	efforts := func(levels ...string) func(*fixtures.Options) {
		return func(o *fixtures.Options) { o.Efforts = append([]string{}, levels...) }
	}
	models := func(labels ...string) func(*fixtures.Options) {
		return func(o *fixtures.Options) {
			for _, label := range labels {
				o.Models = append(o.Models, fixtures.Model{Slug: label, Label: label})
			}
		}
	}
	stuck := func(o *fixtures.Options) { o.ModelStuck = true }
	s := newStage(t)
	for _, tc := range []struct {
		site, name string
		account    func(*fixtures.Options)
		want, sent choice // of sent, only the fields that are set count
		refusal    string
	}{
		{site: "autumn", name: "a level and a model", want: choice{Model: "gpt-5", Effort: "extra-high"}, sent: choice{Model: "gpt-5", Effort: "Extra High"}},
		{site: "autumn", name: "max without Pro", account: efforts("Instant", "Medium", "High"), want: choice{Effort: "max"}, sent: choice{Effort: "High"}},
		{site: "autumn", name: "pro", want: choice{Model: "pro"}, sent: choice{Effort: "Pro"}},
		{site: "autumn", name: "pro without Pro", account: efforts("Instant", "Medium"), want: choice{Model: "pro"}, refusal: "it offers: Instant, Medium"},
		{site: "autumn", name: "pro with a lesser level", want: choice{Model: "pro", Effort: "high"}, refusal: "it offers: Pro"},
		{site: "autumn", name: "a model named Pro", account: models("GPT-6", "Pro"), want: choice{Model: "pro"}, sent: choice{Model: "Pro", Effort: "Instant"}},
		{site: "autumn", name: "a stuck slider", account: stuck, want: choice{Effort: "high"}, refusal: `"high"`},
		{site: "autumn", name: "no slider", account: efforts(), want: choice{Effort: "max"}, refusal: "no choice"},
		{site: "autumn", name: "a tool", want: choice{Tool: "web-search"}, sent: choice{Tool: "web-search"}},
		{site: "autumn", name: "a tool that the account lacks", account: func(o *fixtures.Options) { o.Tools = []string{"image"} }, want: choice{Tool: "web-search"}, refusal: "it offers: image"},
		{site: "earlier", name: "thinking and a tool", want: choice{Model: "thinking", Tool: "image"}, sent: choice{Effort: "Medium", Tool: "image"}},
		{site: "earlier", name: "a stuck menu", account: stuck, want: choice{Effort: "pro"}, refusal: "did not switch"},
		{site: "gemini", name: "all three", account: models("3.5 Flash-Lite", "3.8 Flash", "3.1 Pro"), want: choice{Model: "fast", Effort: "max", Tool: "image"}, sent: choice{Model: "3.8 Flash", Effort: "High", Tool: "image"}},
		{site: "gemini", name: "a stuck tool", account: stuck, want: choice{Tool: "image"}, refusal: "did not turn on"},
		{site: "gemini", name: "no facts", want: choice{Tool: "web-search"}, refusal: "not supported on Gemini"},
		{site: "claude", name: "a level and a tool", want: choice{Effort: "high", Tool: "web-search"}, sent: choice{Effort: "High", Tool: "web-search"}},
		{site: "claude", name: "an unknown level", want: choice{Effort: "ultra"}, refusal: "it offers: low, medium, high, max"},
		{site: "grok", name: "thinking", account: models("Auto", "Expert"), want: choice{Model: "thinking"}, sent: choice{Model: "Expert"}},
		{site: "grok", name: "no facts", want: choice{Effort: "max"}, refusal: "not supported on Grok"},
	} {
		t.Run(tc.site+"/"+tc.name, func(t *testing.T) {
			c := s.on(t, tc.site, tc.account)
			request := webai.Request{Model: tc.want.Model, Effort: tc.want.Effort, Tool: tc.want.Tool}
			if tc.refusal != "" {
				c.refused(request, ledger.ModelMismatch, tc.refusal)
				return
			}
			sent, reply := c.send(request)
			reply.Finish("Done.")
			result := c.answered(sent, "Done.")
			got := choice{Model: reply.Model, Effort: reply.Effort, Tool: reply.Tool}
			if tc.sent.Model == "" {
				got.Model = ""
			}
			if tc.sent.Effort == "" {
				got.Effort = ""
			}
			if got != tc.sent || reply.Prompt != t.Name() {
				t.Errorf("the site got %q with %+v, want %+v", reply.Prompt, got, tc.sent)
			}
			if result.Tool != tc.sent.Tool || (tc.sent.Model != "Pro" && !strings.EqualFold(result.Effort, tc.sent.Effort)) || len(result.Warnings) > 0 {
				t.Errorf("the result names the effort %q and the tool %q, and warns %q", result.Effort, result.Tool, result.Warnings)
			}
			if budget := sent.Deadline.Sub(sent.CreatedAt); (budget > 90*time.Minute) != (tc.site == "autumn" && (tc.want.Model == "pro" || tc.want.Effort == "max")) {
				t.Errorf("the budget is %s", budget)
			}
		})
	}
}

const (
	researchNote = "I have begun the research."
	tidalReport  = "# Tidal mills\n\nThey ground on the **ebb**."
	tidalSources = "## Sources\n\n1. [Mills](https://mills.example/a)\n2. [Tides](https://tides.example/b)"
)

func finishReport(reply *fixtures.Reply) {
	reply.Report(tidalReport, fixtures.Source{Title: "Mills", URL: "https://mills.example/a"}, fixtures.Source{Title: "Tides", URL: "https://tides.example/b"})
}

// reported checks that the report, with its sources, is both the answer and report.md.
func (c *scene) reported(result webai.Result, source string) {
	c.t.Helper()
	c.must(result.Err())
	text := result.Answer()
	if !strings.HasPrefix(text, tidalReport) || !strings.HasSuffix(text, tidalSources) || result.Evidence.Source != source {
		c.t.Fatalf("the answer, from the %s, is:\n%s", result.Evidence.Source, text)
	}
	if diff := cmp.Diff(text+"\n", c.artifact(result, "report.md")); diff != "" {
		c.t.Error(diff)
	}
}

// progresses waits until a change has counted as the session's progress.
func (c *scene) progresses(sent webai.Result, change func()) {
	c.t.Helper()
	progress := func() int { return c.client.Poll(c.Ctx, sent.SessionID, webai.Options{Once: true}).Progress }
	before := progress()
	change()
	c.until(func() bool { return progress() > before })
	c.pending(sent)
}

func TestDeepResearchOnChatGPT(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	research := webai.Request{Tool: "deep-research"}
	for _, tc := range []struct {
		name, site, source string
		noRecord, blank    bool
	}{
		{name: "from the record", site: "autumn", source: "record"},
		{name: "from the record alone", site: "autumn", source: "record", blank: true},
		{name: "from the frame", site: "earlier", source: "page", noRecord: true},
	} {
		t.Run(tc.name, func(t *testing.T) {
			c := s.on(t, tc.site, func(o *fixtures.Options) { o.BlankResearchFrame = tc.blank })
			c.options.NoRecord = tc.noRecord
			sent, reply := c.send(research)
			reply.Finish(researchNote) // The note comes before the frame does.
			c.pending(sent)
			reply.Plan("")
			c.pending(sent)
			reply.Research("Reading")
			c.progresses(sent, func() { reply.Research("Reading more") })
			finishReport(reply)
			c.reported(c.poll(sent), tc.source)
		})
	}
	t.Run("a frame that is running spares the record", func(t *testing.T) {
		c := s.on(t, "autumn", nil)
		sent, reply := c.send(research)
		reads := c.Site.RecordReads()
		reply.Research("Step 0")
		fetches := func() int {
			return len(slices.DeleteFunc(c.Site.Requests(), func(r fixtures.Request) bool {
				return !strings.HasSuffix(r.Path, "/research") || !strings.Contains(r.Query, path.Base(reply.URL()))
			}))
		}
		c.until(func() bool { return fetches() > 2 }) // The frame has painted.
		result := c.pollAside(sent)
		for step := range 3 {
			before := c.client.Show(c.Ctx, sent.SessionID).Progress
			reply.Research("Step " + strings.Repeat("I", step+1))
			c.until(func() bool { return c.client.Show(c.Ctx, sent.SessionID).Progress > before })
		}
		finishReport(reply)
		c.reported(<-result, "record")
		if reads = c.Site.RecordReads() - reads; reads != 1 {
			t.Errorf("the record was read %d times", reads)
		}
	})
	t.Run("adopt, beside another report", func(t *testing.T) {
		c := s.on(t, "earlier", nil)
		other := c.Site.Ask(c.vendor, "An earlier research")
		other.Report("# Another report")
		reply := other.AskAgain("Research tidal mills")
		finishReport(reply)
		c.reported(c.client.Adopt(c.Ctx, webai.Request{URL: reply.URL()}, webai.Options{NoRecord: true, Wait: scenePatience}), "page")
	})
	t.Run("no witness", func(t *testing.T) {
		c := s.on(t, "autumn", func(o *fixtures.Options) { o.BlankResearchFrame = true })
		c.options.NoRecord = true
		sent, reply := c.send(research)
		finishReport(reply)
		result := c.pollAside(sent)
		c.until(func() bool { return warns(c.client.Show(c.Ctx, sent.SessionID), ledger.ReadUnverified) })
		if stopped := c.client.Stop(c.Ctx, sent.SessionID); !warns(stopped, ledger.StopNotPressed) {
			t.Errorf("the research goes on, and stop warns only %q", stopped.Warnings)
		}
		c.failed(<-result, ledger.Cancelled)
	})
	t.Run("it fails", func(t *testing.T) {
		c := s.on(t, "autumn", nil)
		sent, reply := c.send(research)
		reply.FailResearch()
		c.failed(c.poll(sent), ledger.SiteError)
	})
	t.Run("a question instead", func(t *testing.T) {
		c := s.on(t, "autumn", nil)
		sent, reply := c.send(research)
		reply.Finish("Which century?")
		if result := c.failed(c.poll(sent), ledger.SiteError); result.PartialText != "Which century?" {
			t.Errorf("partialText is %q", result.PartialText)
		}
	})
}

func TestDeepResearchOnGemini(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	starts := func() (count int) {
		for _, prompt := range s.Site.Prompts() {
			if prompt.Text == fixtures.StartResearch {
				count++
			}
		}
		return count
	}
	// begin returns once webai has confirmed the plan, and the call that did so has ended.
	begin := func(c *scene) webai.Result {
		before := starts()
		sent, plan := c.send(webai.Request{Tool: "deep-research"})
		plan.Plan("Here is a plan.")
		c.until(func() bool { c.pending(sent); return starts() > before })
		s.Repeats = starts() - 1
		return sent
	}
	t.Run("the plan is confirmed and the anchor moves", func(t *testing.T) {
		c := s.on(t, "gemini", nil)
		sent := begin(c)
		reply := c.Reply()
		reply.Finish(researchNote)
		c.pending(sent)
		c.progresses(sent, func() { reply.Research("Reading") })
		// The plan's turn leaves the page, and the user goes on.
		c.Site.Set(func(o *fixtures.Options) { o.ShownTurns = 2 })
		reply.AskAgain("And meanwhile?").Finish("Something else.")
		c.must(c.Browser.CloseTab(c.Ctx, sent.TargetID))
		finishReport(reply)
		result := c.poll(sent)
		if c.reported(result, "page"); !strings.Contains(result.Answer(), "[1][2]") {
			t.Errorf("the citations are missing from:\n%s", result.Answer())
		}
	})
	t.Run("a button that still shows is not pressed again", func(t *testing.T) {
		c := s.on(t, "gemini", nil)
		sent, plan := c.send(webai.Request{Tool: "deep-research"})
		release, before := make(chan struct{}), starts()
		c.Site.Set(func(o *fixtures.Options) { o.Accept.Until = release })
		plan.Plan("Here is a plan.")
		c.until(func() bool { return warns(c.pending(sent), ledger.StalledBlocked) && starts() > before })
		close(release)
		finishReport(c.Reply())
		c.reported(c.poll(sent), "page")
		if s.Repeats = starts() - 1; starts() != before+1 {
			t.Errorf("the plan was confirmed %d times", starts()-before)
		}
	})
	t.Run("adopt confirms nothing", func(t *testing.T) {
		c := s.on(t, "gemini", nil)
		plan, before := c.Site.Ask(c.vendor, "Research tidal mills"), starts()
		plan.Plan("Here is a plan.")
		adopted := c.client.Adopt(c.Ctx, webai.Request{URL: plan.URL()}, webai.Options{Wait: glimpse})
		c.until(func() bool {
			return warns(c.client.Poll(c.Ctx, adopted.SessionID, webai.Options{Wait: 2 * time.Second}), ledger.StalledBlocked)
		})
		finishReport(plan.AskAgain(fixtures.StartResearch))
		if c.reported(c.poll(adopted), "page"); starts() != before {
			t.Error("adopt pressed the plan's button")
		}
	})
}

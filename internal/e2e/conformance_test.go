package e2e_test

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

const (
	awkwardPrompt  = "  indented\n\n\n# not a heading\n- *a* `b` \\n <b>&amp;</b>\n\ttab 한국어 😀\n1. [x](https://x.example)"
	faithfulAnswer = "## Plan\n\nUse **bold**, *slant* and `code`; see [this](https://a.example/b).\n\n- one\n- two\n\n" +
		"```python\ndef f(x):\n    if x < 1:\n\n        return \"&amp;\"\n```\n\n| a | b |\n| --- | --- |\n| 1 | 2 |\n\nThe end."
)

// conformance is what every site must do. A row names the sites that it is for, if not all.
var conformance = []struct {
	name  string
	only  []string
	site  func(*fixtures.Options)
	check func(*scene)
}{
	{name: "an awkward prompt, and Markdown from the record", site: func(o *fixtures.Options) { o.Draft = "An old\ndraft" }, check: func(c *scene) {
		sent, reply := c.send(webai.Request{Prompt: awkwardPrompt + c.site})
		if reply.Prompt != awkwardPrompt+c.site {
			c.t.Errorf("the site got %q", reply.Prompt)
		}
		reply.Finish(faithfulAnswer)
		if result := c.answered(sent, faithfulAnswer); (result.Evidence.Source == "record") != c.keepsRecord() || len(result.Warnings) > 0 {
			c.t.Errorf("it came from the %s, with the warnings %q", result.Evidence.Source, result.Warnings)
		}
	}},
	{name: "a pause, and Markdown from the page", site: func(o *fixtures.Options) { o.Lang = "ko" }, check: func(c *scene) {
		c.options.NoRecord = true
		reads := c.Site.RecordReads()
		sent, reply := c.send(webai.Request{})
		reply.Say(faithfulAnswer[:20])
		c.pending(sent)
		reply.Finish(faithfulAnswer[20:])
		if result := c.answered(sent, faithfulAnswer); result.Evidence.Source != "page" || c.Site.RecordReads() != reads {
			c.t.Errorf("it came from the %s, after %d reads of the record", result.Evidence.Source, c.Site.RecordReads()-reads)
		}
	}},
	{name: "a false finish", only: []string{"autumn", "earlier", "grok", "claude"}, check: func(c *scene) {
		sent, reply := c.send(webai.Request{})
		reply.Say("Half")
		reply.LookFinished()
		c.pending(sent)
		reply.Finish(" and whole.")
		c.answered(sent, "Half and whole.")
	}},
	{name: "a repeated prompt, and the user's next message", site: func(o *fixtures.Options) { o.ShownTurns = 3 }, check: func(c *scene) {
		c.options.NoRecord = true
		same := c.t.Name()
		old := c.Site.Earlier(c.vendor, fixtures.Exchange{Prompt: same, Answer: "First."}, fixtures.Exchange{Prompt: same, Answer: "Second."}, fixtures.Exchange{Prompt: same, Answer: "Third."})
		sent, reply := c.send(webai.Request{URL: old.URL()})
		reply.Finish("Ours.")
		reply.AskAgain(same).Finish("The user's.")
		c.must(c.Browser.CloseTab(c.Ctx, sent.TargetID))
		c.answered(sent, "Ours.")
	}},
	{name: "ours has left the page", site: func(o *fixtures.Options) { o.ShownTurns = 1 }, only: []string{"autumn", "earlier", "gemini", "grok", "claude"}, check: func(c *scene) {
		c.options.NoRecord = true
		sent, reply := c.send(webai.Request{})
		reply.Say("Ours")
		c.until(func() bool { return c.pending(sent).Characters > 0 })
		reply.Finish(".")
		reply.AskAgain(c.t.Name()).Finish("The user's.")
		c.must(c.Browser.CloseTab(c.Ctx, sent.TargetID))
		c.until(func() bool { return warns(c.pending(sent), ledger.OrderUnverified) })
	}},
	{name: "a follow-up after the tab has gone", check: func(c *scene) {
		first, reply := c.send(webai.Request{})
		reply.Finish("One.")
		c.answered(first, "One.")
		c.must(c.Browser.CloseTab(c.Ctx, first.TargetID))
		second, reply := c.send(webai.Request{Session: first.SessionID, Prompt: c.t.Name() + " again"})
		reply.Finish("Two.")
		if result := c.answered(second, "Two."); result.URL != first.URL {
			c.t.Errorf("it went to %s, not %s", result.URL, first.URL)
		}
	}},
	{name: "a model, renamed uploads, a file and an image", site: func(o *fixtures.Options) {
		o.RenameUploads, o.Models = true, []fixtures.Model{{Slug: "m-5-mini", Label: "M-5 mini"}, {Slug: "m-5", Label: "M-5"}}
	}, check: func(c *scene) {
		uploads := []webai.Upload{{Name: "a.txt", Data: []byte("one")}, {Name: "b.bin", Data: []byte{0, 0xff}}}
		sent, reply := c.send(webai.Request{Model: "m 5", Uploads: uploads})
		if reply.Model != "m-5" || !slices.EqualFunc(reply.Files, uploads, func(a fixtures.Upload, b webai.Upload) bool { return a.Name == b.Name && bytes.Equal(a.Bytes, b.Data) }) {
			c.t.Errorf("the site got the model %s and the files %v", reply.Model, reply.Files)
		}
		withImage := c.site != "claude" // It draws none.
		if withImage {
			reply.Image(fixtures.PNG(300))
		}
		reply.Say(reply.File("notes.md", []byte("# Notes\n")) + " ")
		reply.Finish("Here.")
		result := c.poll(sent)
		if c.must(result.Err()); len(result.Warnings) > 0 {
			c.t.Errorf("it warns %q", result.Warnings)
		}
		if c.artifact(result, "notes.md") != "# Notes\n" {
			c.t.Errorf("the file holds %q", c.artifact(result, "notes.md"))
		}
		if withImage && c.artifact(result, "image-1.png") != string(fixtures.PNG(300)) {
			c.t.Error("the image is not the original")
		}
	}},
	{name: "a rejected upload", site: func(o *fixtures.Options) { o.UploadFails = true }, check: func(c *scene) {
		c.refused(webai.Request{Uploads: []webai.Upload{{Name: "a.txt", Data: []byte("one")}}}, ledger.AttachmentFailed, "could not be uploaded")
	}},
	{name: "a stuck model", site: func(o *fixtures.Options) {
		o.ModelStuck, o.Models = true, []fixtures.Model{{Slug: "m-5-mini", Label: "M-5 mini"}, {Slug: "m-5", Label: "M-5"}}
	}, check: func(c *scene) { c.refused(webai.Request{Model: "m-5"}, ledger.ModelMismatch, "did not switch") }},
	{name: "another model answers", only: []string{"autumn", "earlier", "grok", "claude"}, site: func(o *fixtures.Options) {
		o.AnswerModel, o.Models = "m-5-mini", []fixtures.Model{{Slug: "m-5", Label: "M-5"}}
	}, check: func(c *scene) {
		sent, reply := c.send(webai.Request{Model: "m-5"})
		reply.Finish("Done.")
		if result := c.answered(sent, "Done."); result.Model != "m-5-mini" || !warns(result, ledger.ModelDiffers) {
			c.t.Errorf("it names %s, and warns %q", result.Model, result.Warnings)
		}
	}},
	{name: "the site fails", check: func(c *scene) {
		sent, reply := c.send(webai.Request{})
		reply.Fail("It broke.")
		if result := c.failed(c.poll(sent), ledger.SiteError); !strings.Contains(result.Error.Message, "It broke.") {
			c.t.Errorf("the error is %q", result.Error.Message)
		}
	}},
	{name: "stop", check: func(c *scene) {
		sent, reply := c.send(webai.Request{})
		reply.Say("Half")
		if result := c.client.Stop(c.Ctx, sent.SessionID); result.State != session.Cancelled || len(result.Warnings) > 0 {
			c.t.Fatalf("the session is %s, and warns %q", result.State, result.Warnings)
		}
		select {
		case <-reply.Stopped():
		case <-c.Ctx.Done():
			c.t.Error("the site's Stop was not pressed")
		}
	}},
	{name: "stopped by the user", check: func(c *scene) {
		sent, reply := c.send(webai.Request{})
		reply.Say("Half")
		reply.Interrupt()
		if result := c.failed(c.poll(sent), ledger.Cancelled); result.PartialText != "Half" {
			c.t.Errorf("partialText is %q", result.PartialText)
		}
	}},
	{name: "continue", only: []string{"autumn", "earlier", "gemini", "claude", "example"}, site: func(o *fixtures.Options) { o.Lang = "de" }, check: func(c *scene) {
		sent, reply := c.send(webai.Request{})
		reply.CutOff("It was cut in the mid")
		result := c.pollAside(sent)
		c.Reply().Finish("dle.")
		if got := <-result; got.Answer() != "It was cut in the middle." {
			c.t.Errorf("the answer is %q: %v", got.Answer(), got.Err())
		}
	}},
	{name: "two candidates", only: []string{"autumn", "earlier"}, check: func(c *scene) {
		sent, reply := c.send(webai.Request{})
		reply.Rival("The second.")
		reply.Finish("The first.")
		result := c.answered(sent, "The first.")
		if rival := c.artifact(result, "candidate-2.md"); rival != "The second." || !warns(result, ledger.Candidates) {
			c.t.Errorf("the other is %q, and it warns %q", rival, result.Warnings)
		}
	}},
	{name: "two candidates without the record", only: []string{"autumn", "earlier"}, check: func(c *scene) {
		c.options.NoRecord = true
		sent, reply := c.send(webai.Request{})
		reply.Rival("The second.")
		reply.Finish("The first.")
		c.answered(sent, "The first.")
	}},
	{name: "a usage limit", site: func(o *fixtures.Options) { o.Limited = true }, check: func(c *scene) { c.refused(webai.Request{}, ledger.RateLimited, "") }},
	{name: "signed out", site: func(o *fixtures.Options) { o.SignedOut = true }, check: func(c *scene) { c.refused(webai.Request{}, ledger.LoginRequired, "sign in") }},
	// What tells a challenge is the same for every site, and it is given seven seconds to clear.
	{name: "a challenge", only: []string{"gemini"}, site: func(o *fixtures.Options) { o.Challenge = true }, check: func(c *scene) {
		c.refused(webai.Request{}, ledger.Interstitial, "challenge")
	}},
}

func (c *scene) keepsRecord() bool { return c.site != fixtures.Example }

// The last site is added by a profile file alone, and has no ids.
func TestEverySiteConforms(t *testing.T) {
	t.Parallel()
	for _, site := range []string{"autumn", "earlier", fixtures.Gemini, fixtures.Grok, fixtures.Claude, fixtures.Example} {
		t.Run(site, func(t *testing.T) {
			t.Parallel()
			s := newStage(t)
			for _, row := range conformance {
				if row.only == nil || slices.Contains(row.only, site) {
					t.Run(row.name, func(t *testing.T) { row.check(s.on(t, site, row.site)) })
				}
			}
		})
	}
}

func (c *scene) artifact(result webai.Result, label string) string {
	c.t.Helper()
	at := slices.IndexFunc(result.Artifacts, func(a session.Artifact) bool { return a.Label == label })
	if at < 0 {
		c.t.Fatalf("%s is not among %+v; warnings: %q", label, result.Artifacts, result.Warnings)
	}
	data, err := os.ReadFile(result.Artifacts[at].Path)
	c.must(err)
	return string(data)
}

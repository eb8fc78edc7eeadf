package e2e_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/ledger"
)

func canvasCall(function, argument string) map[string]any {
	return map[string]any{"recipient": "canmore." + function, "content": map[string]any{"content_type": "code", "text": argument}}
}

func (c *scene) adopt(reply *fixtures.Reply) webai.Result {
	return c.client.Adopt(c.Ctx, webai.Request{Vendor: c.vendor, URL: reply.URL()}, webai.Options{Wait: scenePatience})
}

func (c *scene) fromRecord(result webai.Result, warnings ...string) {
	c.t.Helper()
	c.must(result.Err())
	// A page that is adopted may be looked at before it has filled in.
	told := slices.DeleteFunc(slices.Clone(result.Warnings), func(warning string) bool { return strings.HasPrefix(warning, string(ledger.ReadUnverified)) })
	if result.Evidence.Source != "record" || !slices.Equal(told, warnings) {
		c.t.Fatalf("it is from the %s and warns %q, want the record and %q", result.Evidence.Source, result.Warnings, warnings)
	}
}

func TestRecordsGiveEveryPart(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	inWorkspace := func(o *fixtures.Options) { o.Workspace = true }
	binary := []byte{0, 0xff, 0xfe}

	for name, paged := range map[string]bool{"a canvas of an earlier turn, in a workspace": false, "a canvas of an older page": true} {
		t.Run(name, func(t *testing.T) {
			c := s.on(t, "autumn", func(o *fixtures.Options) { o.Workspace, o.PagedRecord = !paged, paged })
			reply := c.Site.Ask(fixtures.ChatGPT, "Write")
			reply.RecordPart(canvasCall("create_textdoc", `{"name":"Mills","type":"document","content":"Wind mills turn."}`))
			for turn := range 11 {
				reply.Finish("Done.")
				reply = reply.AskAgain("Next " + strconv.Itoa(turn))
			}
			reply.RecordPart(canvasCall("update_textdoc", `{"updates":[{"pattern":"Wind(?= )","replacement":"Tide"}]}`))
			reply.Finish("Changed.")
			result := c.adopt(reply)
			c.fromRecord(result)
			if got := c.artifact(result, "Mills.md"); got != "Tide mills turn." {
				t.Errorf("the canvas holds %q", got)
			}
		})
	}
	t.Run("Claude's files, in another organization", func(t *testing.T) {
		c := s.on(t, fixtures.Claude, inWorkspace)
		sent, reply := c.send(webai.Request{})
		reply.File("raw/a b.bin", binary)
		reply.File("clean/a b.bin", binary[1:])
		reply.Image(fixtures.PNG(300))
		reply.RecordPart(map[string]any{"type": "slides"})
		reply.Finish("Here.")
		result := c.poll(sent)
		c.fromRecord(result, ledger.Warning(ledger.PartUnread, "slides"))
		var contents []string
		for _, content := range contentsByLabel(t, result) {
			contents = append(contents, content)
		}
		for _, want := range [][]byte{binary, binary[1:], fixtures.PNG(300)} {
			if !slices.Contains(contents, string(want)) {
				t.Errorf("the file of %d bytes is not among %+v", len(want), result.Artifacts)
			}
		}
	})
	t.Run("Grok's file card is the whole answer", func(t *testing.T) {
		c := s.on(t, fixtures.Grok, nil)
		sent, reply := c.send(webai.Request{})
		reply.File("a.bin", binary)
		reply.Finish("")
		result := c.poll(sent)
		c.fromRecord(result)
		if got := c.artifact(result, "a.bin"); got != string(binary) {
			t.Errorf("the file holds %q", got)
		}
	})
	t.Run("a filter is no limit", func(t *testing.T) {
		c := s.on(t, "autumn", nil)
		sent, reply := c.send(webai.Request{})
		reply.Say("Half")
		reply.Recorded("Half", map[string]any{"finish_details": map[string]any{"type": "content_filter"}})
		reply.LookFinished()
		c.Site.Set(func(o *fixtures.Options) { o.StatusRoute = fixtures.StatusOff })
		c.failed(c.poll(sent), ledger.Refused)
	})
}

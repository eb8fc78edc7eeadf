package provider

import (
	"bytes"
	"fmt"
	"image/png"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/session"
)

// turns are finished turns with their furniture, by site and layout. Each has a place before its body, in it and after it.
var turns = map[string]string{
	"chatgpt/autumn": `<div data-turn-key="u"><div data-talvt-turn-state="complete"><div data-chatgpt-search-unit-key="0:user" data-chatgpt-search-message-ids="u">Hi</div>
		<div data-chatgpt-search-unit-key="0:assistant">%s<div data-chatgpt-selection-message-id="a"><div data-markdown-text-style="assistant-message">%s</div>%s</div></div>
		<div class="turn-action-controls"><button>Copy</button> 2/2</div></div></div>`,
	"chatgpt/earlier": `<div data-message-author-role="user" data-message-id="u">Hi</div><article data-testid="conversation-turn-2" data-turn="assistant">%s
		<div data-message-author-role="assistant" data-message-id="a"><div class="markdown">%s</div></div>%s<div>2/2<button data-testid="copy-turn-action-button"></button></div></article>`,
	"gemini/current": `<div class="conversation-container" id="c"><user-query>Hi</user-query><model-response><model-thoughts>Let me think</model-thoughts>%s
		<message-content><div class="markdown">%s</div></message-content>%s<div class="response-footer complete">Check it</div></model-response></div>`,
	"grok/current": `<div id="response-u" class="items-end">Hi</div><div id="response-a" class="items-start"><div class="thinking-container">Let me think</div>%s
		<div class="response-content-markdown">%s</div>%s<div class="action-buttons"><button></button>1.3s</div></div>`,
	"claude/current": `<main class="font-ui"><div data-testid="user-message">Hi</div><div data-is-streaming="false"><div data-cds="TurnStatus">Searched the web</div>%s
		<div class="standard-markdown">%s</div>%s<div data-cds="MessageActions">2/2</div></div></main>`,
}

// shownTurn is all that is read of a page's last turn.
type shownTurn struct {
	Text                             string
	Files, Images, Documents, Unread []string
}

type reader struct {
	shadowApp
	profiles map[string]*Profile
}

func (r *reader) read(site, html string) (shown shownTurn, turn *Turn) {
	r.Helper()
	r.page.Profile = r.profiles[site]
	r.must(r.page.Show(r.Context(), html))
	look, err := r.page.Look(r.Context(), Watch{Anchor: &session.Anchor{Latest: true}})
	r.must(err)
	if look.Turn == nil || look.Turn.Marker != Finished {
		r.Fatalf("%s: no finished turn in %s", site, html)
	}
	layout := r.page.Profile.Layouts[look.Layout]
	shown.Text, _, err = layout.Text(look.Turn, nil)
	r.must(err)
	for _, file := range layout.Files(look.Turn) {
		shown.Files = append(shown.Files, file.Name)
	}
	for _, image := range layout.Images(look.Turn) {
		shown.Images = append(shown.Images, image.URL)
	}
	account := layout.Account(look.Turn, nil)
	for _, document := range account.Documents {
		shown.Documents = append(shown.Documents, document.Name+":"+document.Text)
	}
	for _, part := range account.Unread {
		shown.Unread = append(shown.Unread, part.String())
	}
	return shown, look.Turn
}

func TestPartsOfAnAnswer(t *testing.T) {
	t.Parallel()
	suite := &shadowApp{T: t}
	site, err := fixtures.StartSite()
	suite.must(err)
	t.Cleanup(site.Close)
	chrome, err := fixtures.StartBrowser(t.Context(), site)
	suite.must(err)
	t.Cleanup(func() { suite.must(chrome.Close()) })
	profiles := map[string]*Profile{}
	for _, name := range []string{"chatgpt", "gemini", "grok", "claude"} {
		profiles[name], err = Load(t.TempDir(), name)
		suite.must(err)
	}
	for name, test := range map[string]func(*reader){"known shapes": knownShapes, "unknown elements": unknownElements, "a canvas": canvasInPanel} {
		t.Run(name, func(t *testing.T) {
			r := &reader{shadowApp{T: t, chrome: chrome}, profiles}
			id, err := chrome.Open(t.Context(), "about:blank")
			r.must(err)
			r.attach(id, profiles["gemini"])
			test(r)
		})
	}
}

func knownShapes(r *reader) {
	const estuary = "https://chatgpt.com/backend-api/estuary/content?id="
	for _, c := range []struct {
		layout, before, body, after string
		want                        shownTurn
	}{
		{layout: "chatgpt/earlier", before: `<div id="textdoc-message-9"><b class="truncate">Route</b><button>Edit</button><div class="markdown"><h2>Go north</h2></div></div>`,
			want: shownTurn{Documents: []string{"Route.md:## Go north\n"}}},
		{layout: "chatgpt/earlier", before: `<div class="group/imagegen-image"><div class="z-2"><img src="` + estuary + `new"></div><div class="z-1"><img src="` + estuary + `old"></div></div>`,
			want: shownTurn{Images: []string{estuary + "new"}}},
		{layout: "chatgpt/autumn", body: `<div data-markdown-copy="rich-block"><header>Email</header><div class="ProseMirror"><p>Dear <span data-d-font-style="italic">Ada</span>, run <span data-markdown-copy="inline-code">a*b</span></p></div></div>`,
			want: shownTurn{Text: "Dear *Ada*, run `a*b`"}},
		{layout: "chatgpt/autumn", body: `A<a data-testid="chatgpt-citation" href="https://s.test/"><img src="/i">Atlas</a><span data-d-component="popover-trigger"><i data-d-component="favicon"><img src="/i"></i><b>Wiki</b><b>+2</b></span>`,
			want: shownTurn{Text: "A ([Atlas](https://s.test/)) (Wiki)"}},
		{layout: "chatgpt/autumn", body: `<span data-file-reference data-markdown-copy-text="a.csv">Get it</span>`,
			after: `<p class="group/resource-row"><i title="a.csv">a</i> Sheet</p><p class="group/resource-row"><i title="b.csv">b</i> Sheet</p>`,
			want:  shownTurn{Text: "Get it", Files: []string{"a.csv", "b.csv"}}},
		{layout: "gemini/current", body: `<p>A<source-inline-chip><button>Atlas</button></source-inline-chip></p><generated-file><p data-test-id="file-name" title="a.pdf">a</p>PDF</generated-file>` +
			`<code-block><div style="display: none"><pre><code>save()</code></pre></div></code-block><follow-up>More?</follow-up>`,
			want: shownTurn{Text: "A (Atlas)", Files: []string{"a.pdf"}}},
		{layout: "grok/current", body: `A<a class="citation" href="https://s.test/">s.test</a><div class="mermaid"><svg><foreignObject>Quay</foreignObject></svg></div>`,
			want: shownTurn{Text: "A ([s.test](https://s.test/))", Unread: []string{`diagram "Quay"`}}},
		{layout: "claude/current", body: `<div class="group/copy"><div data-find-omitted>go</div><pre><code class="language-go">f()</code></pre></div>`,
			after: `<div data-testid="file-card-block"><span>Fares</span><span>PDF</span></div>`,
			want:  shownTurn{Text: "```go\nf()\n```", Files: []string{"Fares.md"}}},
		{layout: "claude/current", body: "A", before: `<div class="font-ui"><div class="standard-markdown">A thought</div></div><div class="standard-markdown" style="display: none">A draft</div>`,
			want: shownTurn{Text: "A"}},
	} {
		site, _, _ := strings.Cut(c.layout, "/")
		got, turn := r.read(site, fmt.Sprintf(turns[c.layout], c.before, c.body, c.after))
		if diff := cmp.Diff(c.want, got); diff != "" {
			r.Errorf("%s (-want +got):\n%s", c.layout, diff)
		}
		if again, _ := r.read(site, turn.HTML); !cmp.Equal(got, again) {
			r.Errorf("%s: its stored turn reads %+v, not %+v", c.layout, again, got)
		}
	}

	stateless := strings.Replace(fmt.Sprintf(turns["chatgpt/autumn"], "", "A", ""), ` data-talvt-turn-state="complete"`, "", 1)
	if got, _ := r.read("chatgpt", stateless); got.Text != "A" {
		r.Errorf("a turn with no state reads %+v", got)
	}
	pasted := fmt.Sprintf(turns["claude/current"], "", "A", "") +
		`<div data-test-render-count><div data-testid="file-thumbnail">Pasted</div></div><div data-is-streaming="false"><p class="standard-markdown">B</p></div>`
	if got, _ := r.read("claude", pasted); got.Text != "B" {
		r.Errorf("the answer to a prompt that is only a paste reads %+v", got)
	}
}

// unknownElements puts elements that no profile knows into each layout. Each is kept or told if it is drawn, and neither if it is not.
func unknownElements(r *reader) {
	random := rand.New(rand.NewPCG(14, 1))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	for round := range 50 {
		layouts := []string{"chatgpt/autumn", "chatgpt/earlier", "gemini/current", "grok/current", "claude/current"}
		layout := layouts[round%len(layouts)]
		places, drawn := []string{"", "<p>The answer.</p>", ""}, map[string]bool{}
		for at := range round / len(layouts) {
			mark := fmt.Sprintf("mark%dx", at)
			element := strings.ReplaceAll(pick(
				`<canvas title="@"></canvas>`, `<svg width="200" height="90"><text>@</text></svg>`, `<svg aria-label="@" width="200" height="90"><rect width="9" height="9"/></svg>`,
				`<iframe title="@"></iframe>`, `<video title="@"></video>`, `<audio controls title="@"></audio>`, `<img alt="@" src="blob:none">`,
				`<span>@</span>`, `<button><b>@</b><i>Open</i></button>`, `<div role="button">@.pdf</div>`, `<textarea>@</textarea>`,
				`<table><tr><td>@</td></tr></table>`, `<x-opaque title="@" style="display: block; height: 90px"></x-opaque>`,
			), "@", mark)
			for range random.IntN(3) {
				tag := pick("div", "section", "figure", "aside", "span", fmt.Sprintf("x-%d", random.IntN(100)))
				element = "<" + tag + ">" + element + "</" + tag + ">"
			}
			hiding := pick("", "", "", "", "hidden", `style="display: none"`, `style="visibility: hidden"`)
			drawn[mark] = hiding == ""
			places[random.IntN(len(places))] += "<div " + hiding + ">" + element + "</div>"
		}
		site, _, _ := strings.Cut(layout, "/")
		html := fmt.Sprintf(turns[layout], places[0], places[1], places[2])
		got, _ := r.read(site, html)
		if !strings.HasPrefix(got.Text, "The answer.") || (len(drawn) == 0 && len(got.Unread) > 0) {
			r.Errorf("%s reads %+v", html, got)
		}
		for mark, want := range drawn {
			if strings.Contains(got.Text+strings.Join(got.Unread, " "), mark) != want {
				r.Errorf("%s, drawn %t, in %s reads %+v", mark, want, html, got)
			}
		}
	}
}

func canvasInPanel(r *reader) {
	server := httptest.NewServer(http.FileServer(http.Dir("testdata")))
	defer server.Close()
	code := func(indent string, lines int) string {
		text := "```python\n"
		for at := range lines {
			text += fmt.Sprintf("%sn = %d\n", indent, at)
		}
		return text + "```"
	}
	r.anchor = session.Anchor{PromptID: "c1"}
	var turn *Turn
	for _, c := range []struct {
		mode, text string
		unread     []string
	}{
		{"text", "# Counting", []string{"canvas"}},
		{"model", code("\t", 45), nil},
		{"wheel", code("  ", 45), nil},
		{"bar", code("  ", 45), nil},
		{"none", code("  ", 10), []string{"the lines beyond the 10 that its editor drew"}},
	} {
		r.must(r.page.Navigate(r.Context(), server.URL+"/canvas.html?"+c.mode))
		turn = r.await(func(look Look) bool {
			return strings.HasSuffix(look.URL, c.mode) && look.Turn != nil && len(look.Turn.Parts) > 0 && strings.Contains(look.Turn.Parts[0].HTML, "Drawn.")
		}).Turn
		text, unread, err := r.page.ReadDocument(r.Context(), r.anchor, 1)
		if err != nil || text != c.text || !slices.Equal(unread, c.unread) {
			r.Errorf("%s: %q, unread %q, error %v", c.mode, text, unread, err)
		}
	}
	account := r.page.Profile.Layouts["current"].Account(turn, nil)
	if want := []ShownDocument{{Name: "Counter.md", Card: 1}}; !slices.Equal(account.Documents, want) || len(account.Unread) > 0 {
		r.Errorf("the turn is accounted for as %+v", account)
	}
	copied, err := r.page.CopyImage(r.Context(), turn.Images[0])
	r.must(err)
	if size, err := png.DecodeConfig(bytes.NewReader(copied)); err != nil || size.Width != 70 || size.Height != 50 {
		r.Errorf("the copy of a revoked image: %+v, %v", size, err)
	}
}

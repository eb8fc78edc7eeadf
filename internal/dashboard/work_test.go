package dashboard_test

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/internal/testworld"
)

// TestWorkInTheDashboard is one visit, so its steps build on each other.
func TestWorkInTheDashboard(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Site.Set(func(o *fixtures.Options) {
		o.Models = []fixtures.Model{{Slug: "small", Label: "Small"}, {Slug: "large", Label: "Large"}}
	})
	u, client := newUser(t, w), w.Engine()
	step := steps(t)
	prompt := "Compare these.\n\n" + strings.Repeat("More detail. ", 30) + "The very end."
	const code = "if a < b:\n    print(\"<b>\")\n"
	const answer = "So \\(a*b*c\\), \\(\\unknown\\) and\n\n\\[\\int_0^1 x\\,dx\\]\n\n```python\n" + code + "```"
	replies := map[string]*fixtures.Reply{}

	step("asking two sites, with a model and a file", func(t *testing.T) {
		u.signIn(t, "#/ask")
		u.sees(t, ".site", "Claude")
		u.presses(t, "button", "Send")
		u.sees(t, ".complaint", "Write a prompt first")
		u.types(t, "textarea", prompt)
		u.until(t, "!%s", visible(".complaint", ""))
		for _, site := range []string{"chatgpt", "claude"} {
			u.until(t, `(window.box = document.querySelector(".site [value=%s]"), box.focus(), box.checked = false, true)`, site)
			u.key(" ", 32, " ")
		}
		u.types(t, `[aria-label="Model on ChatGPT"]`, "Large")
		u.until(t, `(window.picked = new DataTransfer(), picked.items.add(new File(["a,b"], "data.csv")), window.picker = document.querySelector("[type=file]"),
			picker.files = picked.files, picker.dispatchEvent(new Event("change")))`)
		u.sees(t, ".attached", "data.csv")
		u.presses(t, "button", "Send")
		for range 2 {
			reply := w.Reply()
			replies[strings.Split(reply.URL(), "/")[2]] = reply
		}
		for _, sent := range w.Site.Prompts() {
			if sent.Text != prompt || len(sent.Files) != 1 || string(sent.Files[0].Bytes) != "a,b" || (sent.Model == "large") != (sent.Vendor == "chatgpt") {
				t.Errorf("the site got %+v", sent)
			}
		}
		u.sees(t, ".prompt", "The very end.")
	})

	step("the text appears as it is written, and a search finds it", func(t *testing.T) {
		replies["chatgpt.com"].Say("Thinking of **quinces**")
		u.sees(t, ".answer strong", "quinces")
		u.sees(t, ".unfinished", "more may come")
		u.types(t, "#search", "quince think")
		u.until(t, `document.querySelectorAll("#rows a").length === 1`)
		replies["chatgpt.com"].Finish(".\n\n" + answer)
		replies["claude.ai"].Finish("Claude's view.")
	})

	step("answers stand side by side, typeset and highlighted", func(t *testing.T) {
		command(u, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{Width: 1280, Height: 800})
		u.until(t, `%s.offsetTop === %s.offsetTop && !%s`, visible(".reply", "Claude's view."), visible(".reply", "print"), visible(".unfinished", ""))
		u.sees(t, ".math.inline .katex-html", "a∗b∗c")
		u.sees(t, ".math.display .katex-html", "∫")
		u.sees(t, ".math[title]", `\(\unknown\)`)
		u.sees(t, ".hljs-keyword", "if")
		u.until(t, `[...document.fonts].some((font) => font.family === "KaTeX_Math" && font.status === "loaded") && !document.querySelector(".answer b")`)
		u.until(t, `performance.getEntriesByType("resource").every(({name}) => name.startsWith(location.origin))`)
	})

	step("copying", func(t *testing.T) {
		u.until(t, `navigator.clipboard.writeText = async (text) => { window.copied = text }`)
		u.presses(t, `[aria-label="Copy the code"]`, "")
		u.until(t, `copied === %q`, code)
		u.presses(t, `.current [aria-label="Copy the answer"]`, "")
		u.until(t, `copied.endsWith(%q)`, answer)
	})

	step("a follow-up joins the thread, which is exported whole", func(t *testing.T) {
		first := client.Show(w.Ctx, "last").SessionID
		u.types(t, `textarea[aria-label="Follow up on Claude"]`, "And then?")
		u.presses(t, `[aria-label="Follow up on Claude"] button`, "Send")
		w.Reply().Finish("Then this.")
		const turns = `[...document.querySelectorAll(".prompt, .answer")].map((e) => e.textContent.trim().slice(-9)).join("|") === "very end.|e's view.|And then?|hen this."`
		u.until(t, "%s && !%s", turns, visible(".unfinished", ""))
		last := client.Show(w.Ctx, "last").SessionID
		u.goes(t, "#/sessions/"+first)
		u.until(t, "%s && %s", visible(".beside .current", "Claude's view."), visible(".answer", "Then this."))
		exported := u.downloads(t, "button", "Export", "webai-"+last+".md")
		for _, part := range []string{"The very end.", "Claude's view.", "And then?", "Then this."} {
			if !strings.Contains(exported, part) {
				t.Errorf("the export lacks %q:\n%s", part, exported)
			}
		}
	})

	step("the list keeps its place", func(t *testing.T) {
		for n := range 70 {
			noJob := func(context.Context, *sql.Tx, contract.Result) error { return nil }
			w.Must(client.Enqueue(w.Ctx, contract.Request{Prompt: fmt.Sprint("Filler ", n)}, contract.Options{}, noJob).Err())
		}
		u.types(t, "#search", "filler")
		u.until(t, `rows.children.length === 50 && location.search === "?search=filler"`)
		u.presses(t, "#older", "")
		u.until(t, `rows.children.length === 70 && document.activeElement === %s`, visible("#rows a", "Filler 19"))
		u.until(t, `(list.scrollTop = 4000, sessionStorage.getItem("webai-place").includes("4000"))`)
		const placed = `rows.children.length === 70 && list.scrollTop === 4000`
		u.presses(t, "nav a", "Tabs")
		u.sees(t, "h1", "Tabs")
		u.presses(t, "nav a", "Sessions")
		u.until(t, placed)
		u.until(t, `(window.old = true, location.reload(), true)`)
		u.until(t, "!window.old && "+placed)
	})
}

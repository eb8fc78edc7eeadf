package provider

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// TestPageGuards runs the guards that live in the page's script, each beside the case that must pass it.
func TestPageGuards(t *testing.T) {
	t.Parallel()
	open := signsBrowser(t)
	now := func(c *signsChat) Look { return c.lookUntil(func(look Look) bool { return look.Layout != "" }) }

	t.Run("an edit in one sign", func(t *testing.T) {
		for _, idAttribute := range []string{"", "id"} {
			c := open(t)
			folder := t.TempDir()
			c.must(os.WriteFile(filepath.Join(folder, "signs.toml"), fmt.Appendf(nil, signsProfile+"prompt_id = %q\n", c.profile.Home, idAttribute), 0o600))
			var err error
			c.page.Profile, err = Load(folder, "signs")
			c.must(err)
			now(c)
			c.run(`exchange('Is 7 &gt; 5?'); $('.prompt').id = 'kept'`)
			c.anchor = Pin(session.Anchor{}, now(c).Turn)
			c.run(`$('.prompt').innerHTML = ' Is <b>7</b> &gt; 5?'`)
			if now(c).Turn == nil {
				t.Errorf("with the id %q, the same text is not found", c.anchor.PromptID)
			}
			c.run(`$('.prompt').textContent = 'Is 7 < 5?'`)
			if look := now(c); look.Turn != nil || look.InPlace.Skeleton != "Is 7 < 5?" || look.InPlace.Named != (idAttribute != "") {
				t.Errorf("with the id %q, the turn is %+v and in its place is %+v", c.anchor.PromptID, look.Turn, look.InPlace)
			}
		}
	})
	t.Run("an anchor of the first release", func(t *testing.T) {
		c := open(t)
		now(c)
		c.run(`exchange('Is 7 &gt; 5?')`)
		c.anchor = session.Anchor{Shown: "1qdyjft-17rw6ra"}
		if turn := now(c).Turn; turn == nil || turn.Belies("Is 7 > 5?") || !turn.Belies("Is 7 < 5?") {
			t.Errorf("the turn is %+v", turn)
		}
	})
	t.Run("walls", func(t *testing.T) {
		c := open(t)
		now(c)
		const corner = `style="position:fixed;inset:auto 0 0 auto;margin:0;width:80px"`
		for markup, want := range map[string]Wall{
			`<dialog open ` + corner + `>Cookies</dialog>`:                                                         NoWall,
			`<div role="dialog" ` + corner + `>Cookies</div>`:                                                      NoWall,
			`<div role="dialog" aria-modal="true" ` + corner + `>Cookies</div>`:                                    WallDialog,
			`<div role="dialog" style="position:fixed;inset:0 auto auto 0;width:200px;height:200px">Cookies</div>`: WallDialog,
			`<div style="position:fixed;inset:0"></div><div role="dialog" ` + corner + `>Cookies</div>`:            WallDialog,
		} {
			c.run("window.box?.remove(); window.box = show(`" + markup + "`)")
			if got := now(c).Wall; got != want {
				t.Errorf("%s is the wall %q, want %q", markup, got, want)
			}
		}
	})
	t.Run("input", func(t *testing.T) {
		c := open(t)
		now(c)
		c.page.Detach()
		c.run(`$('#copy').dispatchEvent(new MouseEvent('click', { bubbles: true }))`)
		c.attach()
		if since := now(c).SinceInput; since != 0 {
			t.Errorf("a press like our own counts as input, %s ago", since)
		}
		c.page.Detach()
		c.run(`$('#copy').click()`)
		c.attach()
		if now(c).SinceInput <= 0 {
			t.Error("a press went unnoticed")
		}
	})
	t.Run("the destination", func(t *testing.T) {
		for path, want := range map[string]bool{"/project/a": false, "/": true} {
			c := open(t)
			now(c)
			c.run(`history.replaceState(null, '', '/project/a'); $('textarea').oninput = () => history.replaceState(null, '', '` + path + `')`)
			_, err := c.page.compose(c.ctx, c.profile.Layouts["only"], Draft{URL: c.profile.Home + "project/a", Text: "Hello"})
			if ledger.Is(err, ledger.DestinationMismatch) != want || (err != nil) != want {
				t.Errorf("at %s the error is %v", path, err)
			}
		}
	})
}

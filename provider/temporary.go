package provider

import (
	"context"
	"net/url"
	"time"

	"github.com/webai-cli/webai/ledger"
)

// temporaryTime is how long a page may take to show the button of its temporary chat, and then its sign.
const temporaryTime = 5 * time.Second

// Temporary is the way into a site's chat that it keeps no history of.
type Temporary struct {
	// Route opens it. Its query or fragment must stay in the tab's address until the prompt is sent.
	Route string `toml:"route,omitempty" json:"route"`
	// Button is pressed on the home page where no route does.
	Button string `toml:"button,omitempty" json:"button" check:"css"`
	// On shows in a temporary chat. A Button needs it.
	On string `toml:"on,omitempty" json:"on" check:"css"`
}

// TemporaryURL is where a temporary chat starts. It is empty if the site has none.
func (p *Profile) TemporaryURL() string {
	address, err := p.home.Parse(p.Temporary.Route)
	if err != nil || p.Nameless() || (!p.MarksTemporary(address.String()) && p.Temporary.On == "") {
		return ""
	}
	return address.String()
}

// MarksTemporary reports whether a URL has the query or the fragment of the site's temporary chat.
func (p *Profile) MarksTemporary(address string) bool {
	want, wantErr := url.Parse(p.Temporary.Route)
	have, haveErr := url.Parse(address)
	if wantErr != nil || haveErr != nil || !p.sameOrigin(have) || want.RawQuery+want.Fragment == "" {
		return false
	}
	for name, values := range want.Query() {
		value := have.Query().Get(name)
		if !have.Query().Has(name) || value == "false" || (values[0] != "" && value != values[0]) {
			return false
		}
	}
	return want.Fragment == "" || want.Fragment == have.Fragment
}

// PrepareTemporary is Prepare for the first prompt of a temporary chat, which starts at the draft's URL.
func (p *Page) PrepareTemporary(ctx context.Context, draft Draft) (Prepared, error) {
	// A URL that differs from the tab's in no more than its fragment would load nothing, and carry on the tab's last chat.
	if err := p.Navigate(ctx, "about:blank"); err != nil {
		return Prepared{}, err
	}
	look, err := p.openSettled(ctx, draft.URL)
	if err != nil {
		return Prepared{}, err
	}
	if err := p.checkTemporary(ctx, p.Profile.Temporary.Button, temporaryTime); err != nil {
		return Prepared{}, err
	}
	prepared, err := p.compose(ctx, p.Profile.Layouts[look.Layout], draft)
	if err != nil {
		return prepared, err
	}
	return prepared, p.checkTemporary(ctx, "", 0)
}

// checkTemporary fails unless the page is a temporary chat, as when a workspace allows none.
func (p *Page) checkTemporary(ctx context.Context, button string, wait time.Duration) error {
	temporary, shown := p.Profile.Temporary, true
	if temporary.On != "" {
		if err := p.call(ctx, "showsTemporary", args{"button": button, "on": temporary.On, "waitMs": wait.Milliseconds()}, &shown); err != nil {
			return err
		}
	}
	look, err := p.Look(ctx, Watch{})
	if err != nil {
		return err
	}
	if !shown || (p.Profile.MarksTemporary(p.Profile.TemporaryURL()) && !p.Profile.MarksTemporary(look.URL)) {
		return ledger.Fail(ledger.DestinationMismatch, "%s did not open a temporary chat, so nothing was sent", p.Profile.Title).
			With("actualUrl", look.URL).Hint("Check in the browser that this account has temporary chats.")
	}
	return nil
}

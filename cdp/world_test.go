package cdp_test

import (
	"slices"
	"testing"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/fixtures"
)

func blankTab(t *testing.T) *cdp.Tab {
	site := must(fixtures.StartSite())(t)
	t.Cleanup(site.Close)
	user := must(fixtures.StartBrowser(t.Context(), site))(t)
	t.Cleanup(func() { _ = user.Close() })
	browser := cdp.NewBrowser(must(cdp.ParseEndpoint(user.Addr()))(t))
	t.Cleanup(func() { browser.Close() })
	return must(browser.Attach(t.Context(), must(browser.Open(t.Context(), "about:blank"))(t)))(t)
}

func TestFileTypesAreChromesOwn(t *testing.T) {
	t.Parallel()
	got := must(blankTab(t).World("({})").FileTypes(t.Context(), []string{"a.CSV", "b.docx", "c.unheard-of"}))(t)
	want := []string{"text/csv", "application/vnd.openxmlformats-officedocument.wordprocessingml.document", ""}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCommonFieldsReachEveryCallAndDocument(t *testing.T) {
	t.Parallel()
	tab := blankTab(t)
	world := tab.World("({ join: ({ first, second }) => first + second })").With(map[string]any{"first": "common "})
	join := func(argument map[string]string, want string) {
		t.Helper()
		var got string
		if err := world.Call(t.Context(), "join", argument, &got); err != nil || got != want {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
	}
	join(map[string]string{"first": "own ", "second": "one"}, "own one")
	join(map[string]string{"second": "two"}, "common two")
	must(0, tab.Navigate(t.Context(), "data:text/html,another"))(t)
	world.Forget()
	join(map[string]string{"second": "three"}, "common three")
}

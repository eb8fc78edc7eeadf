package cdp_test

import (
	"slices"
	"testing"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/fixtures"
)

func TestFileTypesAreChromesOwn(t *testing.T) {
	t.Parallel()
	site := must(fixtures.StartSite())(t)
	defer site.Close()
	user := must(fixtures.StartBrowser(t.Context(), site))(t)
	defer user.Close()
	browser := cdp.NewBrowser(must(cdp.ParseEndpoint(user.Addr()))(t))
	defer browser.Close()
	tab := must(browser.Attach(t.Context(), must(browser.Open(t.Context(), "about:blank"))(t)))(t)
	got := must(tab.World("({})").FileTypes(t.Context(), []string{"a.CSV", "b.docx", "c.unheard-of"}))(t)
	want := []string{"text/csv", "application/vnd.openxmlformats-officedocument.wordprocessingml.document", ""}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

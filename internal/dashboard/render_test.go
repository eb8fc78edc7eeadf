package dashboard_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/webai-cli/webai/internal/dashboard"
)

const opens = `" target="_blank" rel="noopener noreferrer">`

func renderings() map[string]string {
	return map[string]string{
		"**a** ~~b~~ `<i>`":                  "<p><strong>a</strong> <del>b</del> <code>&lt;i&gt;</code></p>",
		"a <b onclick=x>b</b>":               "<p>a &lt;b onclick=x&gt;b&lt;/b&gt;</p>",
		"<script>\nx()\n</script>":           "<pre><code>&lt;script&gt;\nx()\n&lt;/script&gt;</code></pre>",
		"[a](https://a.test/?b=1&amp;c=\"2)": `<p><a href="https://a.test/?b=1&amp;c=%222` + opens + "a</a></p>",
		"[a](javascript:x())":                "<p>a</p>",
		"[a](JaVa&#115;cript:x())":           "<p>a</p>",
		"[a](data:text/html,x)":              "<p>a</p>",
		"[a.csv](sandbox:/mnt/data/a.csv)":   "<p>a.csv</p>",
		"[a](#token=x)":                      "<p>a</p>",
		"<https://a.test>":                   `<p><a href="https://a.test` + opens + "https://a.test</a></p>",
		"<javascript:x()>":                   "<p>javascript:x()</p>",
		"me@a.test":                          `<p><a href="mailto:me@a.test` + opens + "me@a.test</a></p>",
		"![a](https://a.test/b.png)":         `<p><a href="https://a.test/b.png` + opens + "[image: a]</a></p>",
		"[![](b.png)](https://a.test)":       `<p><a href="https://a.test` + opens + "[image]</a></p>",
		"- [x] a":                            "<ul>\n<li><input checked=\"\" disabled=\"\" type=\"checkbox\"> a</li>\n</ul>",
		"a|\n-:|":                            "<table>\n<thead>\n<tr>\n<th align=\"right\">a</th>\n</tr>\n</thead>\n</table>",
	}
}

func TestRender(t *testing.T) {
	for markdown, want := range renderings() {
		if got := strings.TrimSpace(dashboard.Render(markdown)); got != want {
			t.Errorf("Render(%q)\n got %s\nwant %s", markdown, got, want)
		}
	}
}

// FuzzRender holds every rendering to tags and attributes that can neither run nor load anything.
func FuzzRender(f *testing.F) {
	for markdown := range renderings() {
		f.Add(markdown)
	}
	tags := strings.Fields("a blockquote br code del em h1 h2 h3 h4 h5 h6 hr input li ol p pre strong table tbody td th thead tr ul")
	attribute := regexp.MustCompile(`^(href=(?i:https?|mailto):|class=language-|type=checkbox$|(align|checked|disabled|rel|start|target)=)`)
	f.Fuzz(func(t *testing.T, markdown string) {
		tokens := html.NewTokenizer(strings.NewReader(dashboard.Render(markdown)))
		for tokens.Next() != html.ErrorToken {
			token := tokens.Token()
			if token.Type != html.TextToken && !slices.Contains(tags, token.Data) {
				t.Errorf("%q gives %s", markdown, token)
			}
			for _, a := range token.Attr {
				if !attribute.MatchString(a.Key + "=" + a.Val) {
					t.Errorf("%q gives %s", markdown, token)
				}
			}
		}
	})
}

package dashboard_test

import (
	stdhtml "html"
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
		"**a** ~~b~~ `<i>`":                    "<p><strong>a</strong> <del>b</del> <code>&lt;i&gt;</code></p>",
		"a <b onclick=x>b</b>":                 "<p>a &lt;b onclick=x&gt;b&lt;/b&gt;</p>",
		"<script>\nx()\n</script>":             "<pre><code>&lt;script&gt;\nx()\n&lt;/script&gt;</code></pre>",
		"[a](https://a.test/?b=1&amp;c=\"2)":   `<p><a href="https://a.test/?b=1&amp;c=%222` + opens + "a</a></p>",
		"[a](javascript:x())":                  "<p>a</p>",
		"[a](JaVa&#115;cript:x())":             "<p>a</p>",
		"[a](data:text/html,x)":                "<p>a</p>",
		"[a.csv](sandbox:/mnt/data/a.csv)":     "<p>a.csv</p>",
		"[a](#token=x)":                        "<p>a</p>",
		"<https://a.test>":                     `<p><a href="https://a.test` + opens + "https://a.test</a></p>",
		"<javascript:x()>":                     "<p>javascript:x()</p>",
		"me@a.test":                            `<p><a href="mailto:me@a.test` + opens + "me@a.test</a></p>",
		"![a](https://a.test/b.png)":           `<p><a href="https://a.test/b.png` + opens + "[image: a]</a></p>",
		"[![](b.png)](https://a.test)":         `<p><a href="https://a.test` + opens + "[image]</a></p>",
		"[a](saved%20%231.csv) [b](other.csv)": `<p><a href="#" data-file="saved #1.csv">a</a> b</p>`,
		`So \(a*b*c\), $x_1 < y_1$.`:           `<p>So <span class="math inline">\(a*b*c\)</span>, <span class="math inline">$x_1 &lt; y_1$</span>.</p>`,
		`\[\int x\,dx\]`:                       `<p><span class="math display">\[\int x\,dx\]</span></p>`,
		"So\n\\[\na\n=\n- b\n\\]\nand":         "<p>So</p>\n<span class=\"math display\">\\[\na\n=\n- b\n\\]</span>\n\n<p>and</p>",
		"> $$\n> a\n> $$":                      "<blockquote>\n<span class=\"math display\">$$\na\n$$</span></blockquote>",
		"So $$a\n$$ and $$b$$":                 "<p>So <span class=\"math display\">$$a\n$$</span> and <span class=\"math display\">$$b$$</span></p>",
		"$5 and $10, $5-$10, $HOME/$USER":      "<p>$5 and $10, $5-$10, $HOME/$USER</p>",
		`\[1\] \[sic\] \\(a\\) \(open \$a$`:    `<p>[1] [sic] \(a\) (open $a$</p>`,
		"`\\(a\\)` $5 `$`":                     "<p><code>\\(a\\)</code> $5 <code>$</code></p>",
		"- [x] a":                              "<ul>\n<li><input checked=\"\" disabled=\"\" type=\"checkbox\"> a</li>\n</ul>",
		"a|\n-:|":                              "<table>\n<thead>\n<tr>\n<th align=\"right\">a</th>\n</tr>\n</thead>\n</table>",
	}
}

func TestRender(t *testing.T) {
	for markdown, want := range renderings() {
		if got := strings.TrimSpace(dashboard.Render(markdown, "saved #1.csv")); got != want {
			t.Errorf("Render(%q)\n got %s\nwant %s", markdown, got, want)
		}
	}
}

// costly gives texts on which a Markdown parser takes quadratic time or memory, each with n repeats.
func costly(n int) map[string]string {
	times := func(text string) string { return strings.Repeat(text, n) }
	return map[string]string{
		"open links": times("[a]("), "brackets": times("[") + times("]"), "emphasis": times("*a_ "), "comments": times("a <!--"),
		"quotes": times(">") + "a", "lists": times("- ") + "a", "definitions": times("[a]: b\n"), "open formulas": times("\\[a\n"),
		"short rows": times("a|") + "\n" + times("-|") + "\n" + times("a\n"),
		"references": "[a]: https://a.test/" + times("b") + "\n\n" + times("[a]\n\n"),
	}
}

func TestCostlyTextIsShownPlain(t *testing.T) {
	for n, plain := range map[int]bool{10: false, 40_000: true} {
		for name, markdown := range costly(n) {
			if got := dashboard.Render(markdown); (got == `<pre class="plain">`+stdhtml.EscapeString(markdown)+"</pre>") != plain {
				t.Errorf("%s, %d times: plain is not %t: %.60s", name, n, plain, got)
			}
		}
	}
}

func TestLongAnswerIsRendered(t *testing.T) {
	table := "|a|b|c|d|\n|-|-|-|-|\n" + strings.Repeat("|**1**|`2`|[3](https://a.test)|$x$|\n", 3000)
	prose := strings.Repeat(strings.Repeat("Some **bold** words, and \\(x_1\\) with [a link](https://a.test). ", 8)+"\n\n", 1000)
	if got := dashboard.Render(table + "\n" + prose + "```\n" + strings.Repeat("a[i] = *p;\n", 20_000)); !strings.HasPrefix(got, "<table>") {
		t.Errorf("got %.60s", got)
	}
}

func BenchmarkCostlyText(b *testing.B) {
	for name, markdown := range costly(40_000) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				dashboard.Render(markdown)
			}
		})
	}
}

// FuzzRender holds every rendering to tags and attributes that can neither run nor load anything.
func FuzzRender(f *testing.F) {
	for markdown := range renderings() {
		f.Add(markdown)
	}
	tags := strings.Fields("a blockquote br code del em h1 h2 h3 h4 h5 h6 hr input li ol p pre span strong table tbody td th thead tr ul")
	attribute := regexp.MustCompile(`^(href=(?i:https?|mailto):|href=#$|data-file=saved #1.csv$|class=(language-|math |plain$)|type=checkbox$|(align|checked|disabled|rel|start|target)=)`)
	f.Fuzz(func(t *testing.T, markdown string) {
		tokens := html.NewTokenizer(strings.NewReader(dashboard.Render(markdown, "saved #1.csv")))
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

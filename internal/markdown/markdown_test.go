package markdown

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

type example struct{ name, html, want string }

// check reads ´ as a backtick, which a raw string cannot hold.
func check(t *testing.T, rules Rules, examples []example) {
	t.Helper()
	ticks := strings.NewReplacer("´", "`").Replace
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			got, err := FromHTML("<div>"+ticks(e.html)+"</div>", rules)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(ticks(e.want), got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestProse(t *testing.T) {
	check(t, Rules{}, []example{
		{"as typed", `<p>snake_case, a &lt; b, 2 * 3 * 4, AT&amp;T, $5, [1], C:\tmp\*.go, &lt;b&gt;, *args, **kwargs</p>`, `snake_case, a < b, 2 * 3 * 4, AT&T, $5, [1], C:\tmp\*.go, <b>, *args, **kwargs`},
		{"marks shown as text", `<p>*not italic* **nor bold** ´nor code´</p>`, `\*not italic\* \*\*nor bold\*\* \´nor code\´`},
		{"line ends", "<p>one\ntwo<br>\nthree<br>four</p>\n<p>five</p>", "one\ntwo\nthree\nfour\n\nfive"},
		{"a formatter's line ends", "\n  <p>\n    one\n    two <code>a\n    b</code> c\n  </p>\n", "one two ´a b´ c"},
		{"block markers", `<p># a</p><p>1. b</p><p>- c</p><p>´´´</p><p>&gt; d</p>`, "\\# a\n\n1\\. b\n\n\\- c\n\n\\´´´\n\n\\> d"},
		{"near block markers", "<p>#a</p><p>1.5 b\n2. c</p><p>-3</p><p>42.</p>", "#a\n\n1.5 b\n2. c\n\n-3\n\n42."},
		{"emphasis", `<p><b>a </b><b><strong>b</strong> </b><i>c</i> <del>d</del> x<sup>2</sup></p>`, `**a b** *c* ~~d~~ x<sup>2</sup>`},
		{"no space added", `<p>(<b><code>a</code></b>)</p>`, `(**´a´**)`},
		{"backticks in a span", `<p><code>´a´</code> <code>b  c</code></p>`, `´´ ´a´ ´´ ´b  c´`},
		{"heading", `<h2>1. C#</h2><hr>`, "## 1. C#\n\n---"},
		{"links", `<a href="https://a.test/x_(y)?a&amp;b" title="T">a]</a> <a href="/a b">b</a> <a>c</a> <a href="https://d.test">https://d.test</a>`, `[a\]](https://a.test/x_(y)?a&b "T") [b](</a b>) c https://d.test`},
		{"a link around blocks", `<a href="https://a.test"><p>a</p></a>`, "a\n\nhttps://a.test"},
		{"images", `<img alt="a" src="/a.png"><img alt="a" src="/a.png"><img src="blob:x">`, `![a](/a.png)`},
		{"controls", `<h4 class="sr-only">Said</h4><p>a<button>Copy</button><svg><text>x</text></svg> <span role="button">b</span></p><script>1<2</script><p hidden>c</p>`, `a b`},
		{"quotations", `<blockquote><p>a</p><blockquote>b</blockquote></blockquote>`, "> a\n>\n> > b"},
		{"maths", `<p>So <span class="katex"><math><mi>x</mi><annotation>a_1 &lt; \{b\}</annotation></math><span>x</span></span>.</p><span class="katex-display"><span class="katex"><annotation>x^*</annotation></span></span>`, "So $a_1 < \\{b\\}$.\n\n$$x^*$$"},
		{"maths with no source", `<span class="katex"><span>x+1</span></span>`, `x+1`},
	})
}

func TestCode(t *testing.T) {
	check(t, Rules{}, []example{
		{"white space", "<pre><code class=\"language-go\">\n\ta  \n\n\n\n  b &lt; c\n</code></pre>", "´´´go\n\n\ta  \n\n\n\n  b < c\n´´´"},
		{"a longer fence", "<pre>´´´´\na</pre>", "´´´´´\n´´´´\na\n´´´´´"},
		{"a label inside", `<pre><div>Shell<button>Copy</button></div><pre class="cm-content"><code>a<br><br>b</code></pre></pre>`, "´´´\na\n\nb\n´´´"},
		{"lines", `<pre><div data-language="c"><div class="cm-line"> a</div><div class="cm-line"><br></div><div class="cm-line">b</div></div></pre>`, "´´´c\n a\n\nb\n´´´"},
		{"in a list", "<ol><li>a<pre>\tb\n\nc</pre></li><li>d</li></ol>", "1. a\n\n   ´´´\n   \tb\n\n   c\n   ´´´\n\n2. d"},
		{"in a quotation", "<blockquote><pre>a\n\nb</pre></blockquote>", "> ´´´\n> a\n>\n> b\n> ´´´"},
	})
}

func TestListsAndTables(t *testing.T) {
	check(t, Rules{}, []example{
		{"start", `<ol start="9"><li><p>a</p></li><li>b<ul><li>c</li></ul></li></ol>`, "9. a\n10. b\n    - c"},
		{"a nested start", `<ul><li>a<ol start="2"><li>b</li></ol></li></ul>`, "- a\n\n  2. b"},
		{"a list between items", `<ul><li>a</li><ul><li>b</li></ul></ul>`, "- a\n  - b"},
		{"wrapped items", `<ul><div><li>a</li><li>b</li></div></ul>`, "- a\n- b"},
		{"tasks", `<ul><li><input type="checkbox" checked> a</li><li><button role="checkbox" aria-checked="false"></button><p>b</p></li></ul>`, "- [x] a\n- [ ] b"},
		{"alignment", `<table><thead><tr><th align="left">a</th><th style="text-align: right;">b</th></tr></thead><tbody><tr><td><code>x|y</code></td><td>- 1<br>2</td></tr></tbody></table>`, "| a | b |\n| :--- | ---: |\n| ´x\\|y´ | - 1<br>2 |"},
		{"no head, a long row", `<table><caption>T</caption><tr><td>a</td></tr><tr><td>b</td><td>c</td></tr></table>`, "T\n\n| a |  |\n| --- | --- |\n| b | c |"},
		{"spans", `<table><tr><td rowspan="2">a</td><td colspan="2">b</td></tr><tr><td>c</td><td>d</td></tr></table>`, "| a | b |  |\n| --- | --- | --- |\n|  | c | d |"},
	})
}

func TestRules(t *testing.T) {
	rules := Rules{
		Drop: []string{"x-chip"}, Keep: "button.word",
		CodeBlock: ".block", CodeSourceAttribute: "data-source", CodeLine: ".row", CodeLanguageLabel: ".label",
		InlineCode: ".mono", Bold: ".heavy", Math: "[data-tex]", MathBlock: ".wide", MathSourceAttribute: "data-tex",
		Citation: ".pill", File: "[data-file]", FileNameAttribute: "data-file",
	}
	check(t, rules, []example{
		{"a widget in a paragraph", `<p>a<x-chip><div>3 sources</div></x-chip> <button class="word">b</button></p>`, "a b"},
		{"label", `<div class="block"><b class="label">C++</b><pre>a</pre></div>`, "´´´c++\na\n´´´"},
		{"caption", `<div class="block"><b class="label">Code snippet</b><p class="row">a</p><p class="row">b</p></div>`, "´´´\na\nb\n´´´"},
		{"source", `<div data-source="a&#10;b"><div class="block"><p class="row">a</p><div class="cm-gap"></div></div></div>`, "´´´\na\nb\n´´´"},
		{"marks", `<span class="heavy">a</span> <span class="mono">b</span>`, "**a** ´b´"},
		{"maths", `<span data-tex="a">x</span><div class="wide" data-tex="b&#10;c">y</div>`, "$a$\n\n$$\nb\nc\n$$"},
		{"citation", `<p>a<span class="pill"><a href="https://s.test"><i>S</i><i>+2</i></a></span>.</p>`, "a ([S](https://s.test))."},
		{"files", `<button data-file="a.csv">Get it</button> <button data-file="b.csv"><svg></svg></button>`, "Get it b.csv"},
	})
}

func TestCheckNamesTheField(t *testing.T) {
	for field, rules := range map[string]Rules{
		"drop":                  {Drop: []string{"a", "[b"}},
		"code_line":             {CodeLine: "a >"},
		"math_source_attribute": {MathSourceAttribute: "[data-tex]"},
	} {
		if err := rules.Check(); err == nil || !strings.HasPrefix(err.Error(), field+":") {
			t.Errorf("%s: got %v", field, err)
		}
	}
}

func TestErrors(t *testing.T) {
	if _, err := FromHTML(`<pre><div class="cm-line">a</div><div class="cm-gap"></div></pre>`, Rules{}); !errors.Is(err, ErrPartial) {
		t.Errorf("lines that are not drawn: got %v", err)
	}
	if _, err := FromHTML(strings.Repeat("<div>", maxDepth), Rules{}); err == nil {
		t.Error("nesting too deep: got no error")
	}
}

const sample = `<h2>T</h2><p>Some <b>bold</b>, <a href="/a">a link</a> and <code>x_1</code>.</p><ol><li>a<pre><code>b
c</code></pre></li></ol><table><tr><th>a</th></tr><tr><td>b</td></tr></table>`

func FuzzFromHTML(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, html string) {
		if _, err := FromHTML(html, Rules{}); err != nil && !errors.Is(err, ErrPartial) && len(html) < maxDepth {
			t.Fatal(err)
		}
	})
}

func BenchmarkFromHTML(b *testing.B) {
	for _, shape := range []struct{ name, open, unit, shut string }{
		{"mixed", "<div>", sample, "</div>"},
		{"words", "<p>", "<span>word </span><b>a</b>", "</p>"},
		{"code", "<pre>", `<div class="cm-line">x = 1</div>`, "</pre>"},
		{"table", "<table>", "<tr><td>a</td><td>b</td></tr>", "</table>"},
	} {
		for _, size := range []int{256 << 10, 1 << 20} {
			html := shape.open + strings.Repeat(shape.unit, size/len(shape.unit)) + shape.shut
			b.Run(fmt.Sprintf("%s/%dKiB", shape.name, size>>10), func(b *testing.B) {
				b.SetBytes(int64(len(html)))
				for b.Loop() {
					if _, err := FromHTML(html, Rules{}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

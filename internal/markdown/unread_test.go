package markdown

import (
	"strings"
	"testing"
)

func names(reading Reading) string {
	var all []string
	for _, part := range reading.Unread {
		all = append(all, part.String())
	}
	return strings.Join(all, "; ")
}

func TestWhatMarkdownCannotSayIsTold(t *testing.T) {
	rules := Rules{Drop: []string{".advert"}, Citation: ".pill", Italic: ".slant", Bold: ".heavy"}
	const drawing = `<svg data-webai-size="300 200"><text>Start</text></svg>`
	for _, c := range []struct{ name, html, text, unread string }{
		{"a canvas", `<x-plot><canvas>No canvas</canvas></x-plot>`, "", `canvas in x-plot "No canvas"`},
		{"a canvas that is not drawn", `<x-plot hidden><canvas></canvas></x-plot>`, "", ""},
		{"a canvas that the profile lists", `<x-plot class="advert"><canvas></canvas></x-plot>`, "", ""},
		{"a frame", `<iframe title="Map"></iframe>`, "", `iframe "Map"`},
		{"players", `<video></video><audio controls></audio>`, "", "video; audio"},
		{"a drawing", `<svg viewBox="0 0 256 256" data-webai-size="49 49"><path/></svg>`, "", "svg"},
		{"an icon", `<svg viewBox="0 0 256 256" data-webai-size="48 48"><path/></svg>`, "", ""},
		{"an icon without its styles", `<svg viewBox="0 0 24 24" data-webai-size="800 800"><path/></svg>`, "", ""},
		{"a component that hides its content", `<x-map data-webai-size="400 300"></x-map>`, "", "picture in x-map"},
		{"an image with no address", `<img src="blob:a" alt="Plot">`, "", `img "Plot"`},
		{"one that is saved", `<img src="blob:a" alt="Plot" data-webai-offered>`, "", ""},
		{"a chip", `<div><button>Open the map</button></div>`, "", `button "Open the map"`},
		{"a table's control", `<div><button>Export it</button><table><tr><th>a</th></tr></table></div>`, "| a |\n| --- |", ""},
		{"a field", `<textarea>Dear Ada</textarea>`, "", `textarea "Dear Ada"`},
		{"a formula's root", `<span class="katex">x<svg width="400"><path/></svg></span>`, "x", ""},

		{"a diagram alone", `<div class="mermaid">` + drawing + `</div>`, "", `diagram "Start"`},
		{"with its source in an attribute", `<div class="mermaid" data-mermaid-source="graph LR">` + drawing + `</div>`, "```mermaid\ngraph LR\n```", ""},
		{"with its source out of view", `<pre><b>Graph</b><div hidden><code class="language-dot">a -&gt; b</code></div>` + drawing + `</pre>`, "```dot\na -> b\n```", ""},
		{"code that is out of view", `<pre><div hidden><code>run()</code></div></pre>`, "", ""},

		{"a source's icon and count", `a<a class="pill" href="https://s.test"><img src="/i.png">Wiki +3</a>`, "a ([Wiki](https://s.test))", ""},
		{"two sources", `a<i class="pill"><a href="https://s.test">S</a><a href="https://t.test">T</a></i>`, "a ([S](https://s.test), [T](https://t.test))", ""},
		{"a source with no address", `a<i class="pill"><button><b>Wiki</b><b>+1</b></button></i>`, "a (Wiki)", ""},
		{"a link's icon", `<a href="/s"><img src="/i.png" width="16">S</a>`, "[S](/s)", ""},
		{"a link's picture", `<a href="/s"><img src="/i.png" width="160">S</a>`, "[![](/i.png)S](/s)", ""},
		{"stand-ins for emphasis", `<span class="slant">a</span> <span class="slant heavy">b</span>`, "*a* ***b***", ""},
	} {
		reading, err := Read("<div>"+c.html+"</div>", rules)
		if err != nil || reading.Text != c.text || names(reading) != c.unread {
			t.Errorf("%s: text %q, unread %q, error %v; want %q and %q", c.name, reading.Text, names(reading), err, c.text, c.unread)
		}
	}
}

func TestBesideTheBodyOnlyControlsAndIconsGoUntold(t *testing.T) {
	for thing, want := range map[string]string{
		`<div><button>Try again</button><img src="/me.png" width="32"><span>·</span></div>`: "",
		`<button>plan.pdf</button>`:                              `button "plan.pdf"`,
		`<button><b>Weather</b><b>Oslo</b></button>`:             `button "Weather Oslo"`,
		`<div><img src="/map.png" width="320"></div>`:            "img",
		`<div><p data-testid="stock">ACME rose</p></div>`:        `text in stock "ACME rose"`,
		`<div hidden><p data-testid="stock">ACME rose</p></div>`: "",
	} {
		reading, err := ReadBeside([]string{thing}, Rules{})
		if err != nil || names(reading) != want {
			t.Errorf("%s: unread %q, error %v; want %q", thing, names(reading), err, want)
		}
	}
}

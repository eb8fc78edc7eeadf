package learn

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// frame is the page at one moment, with shadow roots in place.
type frame struct {
	URL string
	Top *node

	nodes []*node // elements and texts, in the order of the page
}

// node is an element or, with no Tag, a text. Its exported fields are film.js's Shot.
type node struct {
	Text, Tag  string
	ID, Root   int
	Attributes map[string]string
	Known      []int
	Hidden     bool
	Zone       bool
	Pointer    bool
	Editor     *struct {
		Value, Label  string
		Width, Bottom float64
	}
	Children []*node

	parent     *node
	start, end int    // the range of it and its descendants in the frame's nodes
	letters    string // what a reader takes for its text
	muted      bool   // it is, or lies in, what is nobody's text
	features   features
}

// captionSize is the most letters that a label, a time or a button has.
const captionSize = 40

// darkroom turns the script's JSON into frames. Most elements recur, and share their features.
type darkroom struct {
	known    []string // the selectors that the script marks
	features map[string]features
}

func (d *darkroom) develop(text string) (*frame, error) {
	f := &frame{}
	if err := json.Unmarshal([]byte(text), f); err != nil {
		return nil, fmt.Errorf("reading a frame of the page: %w", err)
	}
	if f.Top == nil {
		return nil, errors.New("a frame of the page is empty")
	}
	d.link(f, f.Top)
	for _, n := range f.nodes {
		n.muted = n.muted || (n.parent != nil && n.parent.muted)
	}
	return f, nil
}

func (d *darkroom) link(f *frame, n *node) {
	n.start = len(f.nodes)
	f.nodes = append(f.nodes, n)
	var letters strings.Builder
	letters.WriteString(lettersOf(n.Text))
	for _, child := range n.Children {
		child.parent = n
		d.link(f, child)
		letters.WriteString(child.letters)
	}
	n.end = len(f.nodes)
	// Some apps put a whole message in a button.
	isLabel := n.isButton() && letters.Len() < captionSize && n.find(isBlock) == nil
	n.muted = n.Hidden || isLabel || n.Tag == "svg" || n.hasClass("sr-only") || n.hasClass("cdk-visually-hidden")
	if !n.muted {
		n.letters = letters.String()
	}
	if n.Tag != "" {
		n.features = d.featuresOf(n)
	}
}

func (d *darkroom) featuresOf(n *node) features {
	siblings := []*node{n}
	if n.parent != nil {
		siblings = filter(n.parent.Children, isElement)
	}
	first, last := siblings[0] == n, siblings[len(siblings)-1] == n
	key := fmt.Sprint(n.Tag, n.Attributes, n.Known, first, last)
	if found, ok := d.features[key]; ok {
		return found
	}
	found := featuresOf(n.Tag, n.Attributes, first, last)
	for _, at := range n.Known {
		found[knownMark+d.known[at]] = never
	}
	if d.features == nil {
		d.features = map[string]features{}
	}
	d.features[key] = found
	return found
}

// lettersOf keeps the letters and digits, which outlast a page's rendering of white space and Markdown.
func lettersOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return r
		}
		return -1
	}, text)
}

func isElement(n *node) bool { return n.Tag != "" }
func isShown(n *node) bool   { return !n.Hidden }

func isBlock(n *node) bool {
	return n.is("p", "h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "pre", "table", "blockquote")
}

func (n *node) is(tags ...string) bool { return slices.Contains(tags, n.Tag) }

func (n *node) hasClass(class string) bool {
	return slices.Contains(strings.Fields(n.Attributes["class"]), class)
}

func (n *node) isButton() bool {
	kind := n.Attributes["type"]
	return n.Tag == "button" || n.Attributes["role"] == "button" || (n.Tag == "input" && (kind == "submit" || kind == "button"))
}

func (n *node) usable() bool {
	return n.closest(func(outer *node) bool {
		_, disabled := outer.Attributes["disabled"]
		return disabled || outer.Attributes["aria-disabled"] == "true"
	}) == nil
}

// holds reports whether inner, of the same frame, is n or lies in it.
func (n *node) holds(inner *node) bool {
	return n != nil && inner != nil && n.start <= inner.start && inner.end <= n.end
}

func (n *node) closest(test func(*node) bool) *node {
	for n != nil && !test(n) {
		n = n.parent
	}
	return n
}

// subtree lists n and all in it.
func (n *node) subtree() []*node {
	nodes := []*node{n}
	for _, child := range n.Children {
		nodes = append(nodes, child.subtree()...)
	}
	return nodes
}

// find returns the first of n and all in it that passes the test, or nil.
func (n *node) find(test func(*node) bool) *node {
	if test(n) {
		return n
	}
	for _, child := range n.Children {
		if found := child.find(test); found != nil {
			return found
		}
	}
	return nil
}

// chain lists n and its ancestors for as long as they pass the test.
func (n *node) chain(test func(*node) bool) []*node {
	var chain []*node
	for ; n != nil && test(n); n = n.parent {
		chain = append(chain, n)
	}
	return chain
}

// source is all the text in n, as it stands.
func (n *node) source() string {
	var text strings.Builder
	for _, inner := range n.subtree() {
		text.WriteString(inner.Text)
	}
	return text.String()
}

var camelHump = regexp.MustCompile(`([a-z])([A-Z])`)

// wordsOf spells names such as "sendButton" and "send_button" as lower-case words.
func wordsOf(names ...string) string {
	spaced := camelHump.ReplaceAllString(strings.Join(names, " "), "$1 $2")
	return strings.ToLower(strings.NewReplacer("-", " ", "_", " ").Replace(spaced))
}

// words are what the page's authors called an element.
func (n *node) words() string {
	names := []string{n.Tag}
	for _, name := range slices.Sorted(maps.Keys(n.Attributes)) {
		switch value := n.Attributes[name]; {
		case name == "class":
			names = append(names, filter(strings.Fields(value), func(class string) bool { return !utilityClass.MatchString(class) })...)
		case strings.HasPrefix(name, "data-") && len(value) < captionSize, slices.Contains([]string{"id", "name", "role", "icon"}, name):
			names = append(names, value)
		}
	}
	return wordsOf(names...)
}

func commonAncestor(a, b *node) *node {
	return a.closest(func(outer *node) bool { return outer.holds(b) })
}

// outermost drops the nodes that lie in another of the list, which is in the order of the page.
func outermost(nodes []*node) []*node {
	var kept []*node
	for _, n := range nodes {
		if len(kept) == 0 || !kept[len(kept)-1].holds(n) {
			kept = append(kept, n)
		}
	}
	return kept
}

func filter[T any](all []T, keep func(T) bool) []T {
	var kept []T
	for _, each := range all {
		if keep(each) {
			kept = append(kept, each)
		}
	}
	return kept
}

func every[T any](all []T, test func(T) bool) bool {
	return !slices.ContainsFunc(all, func(each T) bool { return !test(each) })
}

// last returns the zero value for an empty list.
func last[T any](all []T) (item T) {
	if len(all) == 0 {
		return item
	}
	return all[len(all)-1]
}

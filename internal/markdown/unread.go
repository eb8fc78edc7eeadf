package markdown

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html"
)

const (
	// The page script sets these attributes: a picture's drawn width and height, and a mark on what is saved as a file.
	sizeAttribute    = "data-webai-size"
	offeredAttribute = "data-webai-offered"

	// iconSize is the most pixels that an icon measures either way.
	iconSize = 48
	// quoteLength is how many characters of a part's text its name quotes.
	quoteLength = 60
)

var fileName = regexp.MustCompile(`\S\.[A-Za-z][A-Za-z0-9]{0,4}$`)

// Unread is a part of an answer that its Markdown lacks.
type Unread struct {
	Kind   string // its tag, or a word such as "diagram" or "text"
	Holder string // the site's name for it or for what holds it, if there is one
	Text   string // the words that it shows, or else its title
}

// String names the part for a warning, as in `canvas in tide-chart` or `button "Open the map"`.
func (u Unread) String() string {
	name := u.Kind
	if u.Holder != "" && u.Holder != u.Kind {
		name += " in " + u.Holder
	}
	switch text := []rune(u.Text); {
	case len(text) > quoteLength:
		return fmt.Sprintf("%s %q", name, string(text[:quoteLength])+"…")
	case len(text) > 0:
		return fmt.Sprintf("%s %q", name, u.Text)
	}
	return name
}

// tell notes a part as unread, unless it is saved as a file or an image.
func (s *simplifier) tell(kind string, n *html.Node) {
	part := Unread{Kind: kind, Text: cmp.Or(strings.Join(s.labels(nil, n), " "), attr(n, "title"), attr(n, "alt"), attr(n, "aria-label"), attr(n, "value"))}
	for at := n; at != nil; at = at.Parent {
		if isOffered(at) {
			return
		}
		part.Holder = cmp.Or(part.Holder, siteName(at))
	}
	s.unread = append(s.unread, part)
}

// named describes what a wrapper holds by its words and by the first name that the site gives in it.
func (m *matchers) named(wrapper *html.Node) Unread {
	part := Unread{Kind: "text", Text: strings.Join(m.labels(nil, wrapper), " ")}
	if picture := m.pictureIn(wrapper); picture != nil && part.Text == "" {
		part.Kind = picture.Data
	}
	if holder := find(wrapper, func(n *html.Node) bool { return siteName(n) != "" }); holder != nil {
		part.Holder = siteName(holder)
	}
	return part
}

func isOffered(n *html.Node) bool {
	_, offered := lookup(n, offeredAttribute)
	return offered
}

// siteName is what a site's own code calls an element.
func siteName(n *html.Node) string {
	if n.Type == html.ElementNode && strings.Contains(n.Data, "-") {
		return n.Data
	}
	return cmp.Or(attr(n, "data-testid"), attr(n, "data-test-id"))
}

// labels appends the runs of text in n that say something.
func (m *matchers) labels(found []string, n *html.Node) []string {
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.TextNode && hasWords(child.Data):
			found = append(found, oneLine(child.Data))
		case child.Type == html.ElementNode && !m.ignored(child):
			found = m.labels(found, child)
		}
	}
	return found
}

func hasWords(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// audit tells what is lost with an element that Markdown cannot say.
func (s *simplifier) audit(n *html.Node) {
	switch {
	case s.ignored(n):
	case n.Data == "input", n.Data == "select", n.Data == "textarea":
		if attr(n, "type") != "hidden" {
			s.tell(n.Data, n)
		}
	case n.Data == "button", attr(n, "role") == "button":
		if !s.isControl(n) {
			s.tell("button", n)
		}
	case s.isPicture(n):
		s.tell(n.Data, n)
	}
}

// isControl tells a button that acts on the answer, such as Copy, from a chip or a card that is part of it.
func (s *simplifier) isControl(button *html.Node) bool {
	labels := s.labels(nil, button)
	switch {
	case find(button, isOffered) != nil:
		return true
	case s.pictureIn(button) != nil, len(labels) > 1, slices.ContainsFunc(labels, fileName.MatchString):
		return false
	case len(labels) == 0, s.beside:
		return true
	}
	// In a body, a control shares a wrapper with what it acts on.
	for wrapper := button.Parent; wrapper.Parent != nil && wrapper.Parent.Type != html.DocumentNode; wrapper = wrapper.Parent {
		if wrapper.Data == "p" || wrapper.Data == "li" || wrapper.Data == "td" {
			return false
		}
		if s.pictureIn(wrapper) != nil || find(wrapper, func(n *html.Node) bool { return is(n, "table") || is(n, "pre") }) != nil {
			return true
		}
	}
	return false
}

// pictureIn returns the first picture that is drawn under n, or nil.
func (m *matchers) pictureIn(n *html.Node) *html.Node {
	for child := range n.ChildNodes() {
		if child.Type != html.ElementNode || m.ignored(child) {
			continue
		}
		if m.isPicture(child) {
			return child
		}
		if picture := m.pictureIn(child); picture != nil {
			return picture
		}
	}
	return nil
}

// isPicture reports whether n is drawn or played rather than written, and is more than an icon.
func (m *matchers) isPicture(n *html.Node) bool {
	switch n.Data {
	case "video", "audio", "object", "embed":
		return true
	case "canvas", "iframe", "img":
		return !isIcon(n)
	case "svg":
		return !isIcon(n) && (measure(n) > 0 || attr(n, "aria-hidden") != "true") && n.FirstChild != nil
	}
	// The page script gives the size of a component that draws something and shows no content.
	painted := attr(n, "role") == "img" || attr(n, sizeAttribute) != "" || strings.Contains(attr(n, "style"), "url(")
	return painted && !isIcon(n) && oneLine(m.text(n)) == "" && m.pictureIn(n) == nil
}

// isIcon also trusts what an element declares, since a saved page may lack the styles that size it.
func isIcon(n *html.Node) bool {
	if drawn := largest(strings.Fields(attr(n, sizeAttribute))); drawn > 0 && drawn <= iconSize {
		return true
	}
	if is(n, "svg") && find(n, func(n *html.Node) bool { return is(n, "text") || is(n, "foreignobject") }) != nil {
		return false
	}
	declared := measure(n)
	return declared > 0 && declared <= iconSize || is(n, "img") && strings.Contains(attr(n, "src"), "favicon")
}

// measure is the larger of an element's declared width and height, or 0.
func measure(n *html.Node) float64 {
	width, height := attr(n, "width"), attr(n, "height")
	if strings.HasSuffix(width, "em") || strings.HasSuffix(height, "em") {
		return iconSize
	}
	box := strings.Fields(strings.ReplaceAll(attr(n, "viewbox"), ",", " "))
	return cmp.Or(largest([]string{width, height}), largest(box[min(2, len(box)):]))
}

func largest(lengths []string) (most float64) {
	for _, length := range lengths {
		if value, err := strconv.ParseFloat(strings.TrimSuffix(length, "px"), 64); err == nil {
			most = max(most, value)
		}
	}
	return most
}

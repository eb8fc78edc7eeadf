package learn

import (
	"regexp"
	"slices"
	"strings"
)

// turn is where one exchange stands in the last frame.
type turn struct {
	*exchange
	holder *node // shows the prompt
	body   *node // the innermost element that holds all of the answer's text

	from, to int // the range of nodes in which the answer lies
	fixtures map[string]int
	tails    []string // for each frame, the text after the prompt
}

var (
	thoughtWords = regexp.MustCompile(`\b(thinking|thoughts?|reasoning|details)\b`)
	bodyWords    = regexp.MustCompile(`\b(markdown|md|prose|content|text|body)\b`)
	captionWords = regexp.MustCompile(`\b(name|author|sender|avatar|time|timestamp|date|meta|metadata|stats|statistics|info|header|footer|actions|toolbar|suggestions?|followups?)\b`)
)

// findTurns finds both prompts, and the answer after each. The thread is the least that holds them.
func findTurns(one, two *exchange) (turns [2]*turn, thread *node, err error) {
	final := two.end()
	a, b := pairOf(one.holders(final), two.holders(final))
	if a == nil {
		return turns, nil, cannot("prompt", "the page does not show the two prompts alike and in their order")
	}
	thread = commonAncestor(a, b)
	turns[0] = &turn{exchange: one, holder: a, from: a.end, to: b.start}
	turns[1] = &turn{exchange: two, holder: b, from: b.end, to: thread.end}
	fixtures := one.before.texts()
	for _, t := range turns {
		t.fixtures = fixtures
		t.readTails()
		if t.body = t.findBody(thread, a, b); t.body == nil {
			return turns, nil, cannot("answer", "no text follows the prompt in the conversation%s", alertOf(final))
		}
	}
	// An answer of one block leads further down than an answer of several.
	for at, t := range turns {
		other := turns[1-at].body
		if like := t.body.closest(func(n *node) bool { return pathOf(n, thread) == pathOf(other, thread) }); like != nil && !like.holds(t.holder) {
			t.body = like
		}
	}
	return turns, thread, nil
}

// pairOf picks the two prompts from all that repeats them: they are built alike, and have the most text around them.
func pairOf(firsts, seconds []*node) (first, second *node) {
	best := 0
	for _, a := range firsts {
		for _, b := range seconds {
			thread := commonAncestor(a, b)
			if a.end > b.start || pathOf(a, thread) != pathOf(b, thread) {
				continue
			}
			score := len(thread.letters)
			if a.Attributes["class"] == b.Attributes["class"] && a.parent.Attributes["class"] == b.parent.Attributes["class"] {
				score *= 1000
			}
			if score > best {
				first, second, best = a, b, score
			}
		}
	}
	return first, second
}

// pathOf spells the tags from a node up to an ancestor.
func pathOf(n, top *node) string {
	var path strings.Builder
	for ; n != nil && n != top; n = n.parent {
		path.WriteString(n.Tag + " ")
	}
	return path.String()
}

// readTails takes the prompt in each frame to be the holder that is built like the last frame's.
func (t *turn) readTails() {
	for _, f := range t.frames {
		var tail strings.Builder
		holders := filter(t.holders(f), func(n *node) bool { return pathOf(n, nil) == pathOf(t.holder, nil) })
		if len(holders) > 0 {
			for _, n := range f.nodes[holders[0].end:] {
				if !isElement(n) && !n.muted {
					tail.WriteString(n.letters)
				}
			}
		}
		t.tails = append(t.tails, tail.String())
	}
}

// growth says for each frame how much of a text it showed.
func (t *turn) growth(text string) []int {
	const opening = 4
	sizes := make([]int, len(t.tails))
	for at, tail := range t.tails {
		_, rest, found := strings.Cut(tail, text[:min(len(text), opening)])
		if !found {
			continue
		}
		size := min(len(text), opening)
		for size < len(text) && size-opening < len(rest) && rest[size-opening] == text[size] {
			size++
		}
		sizes[at] = size
	}
	return sizes
}

// grew reports whether a node's text came piece by piece.
func (t *turn) grew(n *node) bool {
	return len(n.letters) >= captionSize/2 && len(slices.Compact(t.growth(n.letters))) > 3
}

// midway returns a frame in which the answer had begun and not ended, or nil.
func (t *turn) midway() *frame {
	at := slices.IndexFunc(t.growth(t.body.letters), func(size int) bool { return size > 0 && 2*size < len(t.body.letters) })
	if at < 0 {
		return nil
	}
	return t.frames[at]
}

// weight is how much text in a node may be the answer's.
func (t *turn) weight(n *node) int {
	inRange := n.start >= t.from && n.end <= t.to
	switch {
	case n.muted || n.end <= t.from || n.start >= t.to:
		return 0
	case !isElement(n) && t.fixtures[n.letters] == 0:
		return len(n.letters)
	case inRange && isThought(n) && len(n.letters) < len(n.parent.letters):
		return 0
	}
	weight := 0
	for _, child := range n.Children {
		weight += t.weight(child)
	}
	return weight
}

func isThought(n *node) bool { return isElement(n) && thoughtWords.MatchString(n.words()) }

// findBody goes down from the thread for as long as one child is the answer and the others are the page's.
func (t *turn) findBody(thread *node, holders ...*node) *node {
	for n := thread; ; {
		parts := filter(n.Children, func(child *node) bool { return t.weight(child) > 0 })
		if len(parts) == 0 {
			return nil
		}
		main := t.mainPart(parts)
		others := filter(parts, func(part *node) bool { return part != main })
		if !slices.ContainsFunc(holders, n.holds) && isWhole(main, others) {
			return n
		}
		n = main
	}
}

// mainPart is the last part that grew, since thoughts come first. Failing that it is the one most like an answer.
func (t *turn) mainPart(parts []*node) *node {
	if grown := last(filter(parts, func(n *node) bool { return t.grew(n) && !isCaption(n) })); grown != nil {
		return grown
	}
	likeness := func(n *node) int {
		score := 10 * t.weight(n)
		if n.find(func(inner *node) bool {
			return !inner.muted && (isBlock(inner) || bodyWords.MatchString(inner.words()))
		}) != nil {
			score *= 4
		}
		if isCaption(n) {
			score /= 20
		}
		return score
	}
	return slices.MaxFunc(parts, func(a, b *node) int { return likeness(a) - likeness(b) })
}

func isCaption(n *node) bool {
	return isElement(n) && len(n.letters) <= 2*captionSize && captionWords.MatchString(n.words()) && n.find(isCode) == nil
}

func isCode(n *node) bool { return n.Tag == "pre" || n.hasClass("cm-content") }

// isProse reports whether a node is one that Markdown is rendered as.
func isProse(n *node) bool {
	inline := n.is("a", "b", "i", "em", "strong", "code", "del", "span") && n.find(isBlock) == nil
	return !isElement(n) || isBlock(n) || inline
}

// hasProse reports whether a node holds paragraphs, and not just a block of code or a table.
func hasProse(n *node) bool {
	return n.find(func(inner *node) bool { return isBlock(inner) && !inner.is("pre", "table") && !inner.muted }) != nil
}

func hasFigure(n *node) bool {
	return n.find(func(inner *node) bool { return isCode(inner) || inner.Tag == "table" }) != nil
}

// isWhole reports whether the parts belong together, so that their parent is the body.
func isWhole(main *node, others []*node) bool {
	named := main.Attributes["class"] != "" || main.Attributes["data-testid"] != ""
	if !isElement(main) || (isProse(main) && (!named || len(others) == 0)) {
		return true
	}
	return slices.ContainsFunc(others, func(other *node) bool {
		switch {
		case isCaption(other):
			return false
		case hasFigure(other):
			return true
		case isAlike(main, other):
			return main.Attributes["class"] != "" || hasProse(other) || len(other.letters) > captionSize
		case hasFigure(main) && !hasProse(main):
			return isProse(other) || hasProse(other)
		case isProse(main):
			return isProse(other) && (other.Attributes["class"] == "" || len(other.letters) > captionSize || other.Tag != main.Tag && isBlock(other))
		}
		return isBlock(other) && len(other.letters) > captionSize
	})
}

// isAlike allows for a class that marks one of the two, such as the block that is being written.
func isAlike(a, b *node) bool {
	x, y := a.Attributes["class"], b.Attributes["class"]
	return a.Tag == b.Tag && (x == y || strings.HasPrefix(x, y+" ") || strings.HasPrefix(y, x+" "))
}

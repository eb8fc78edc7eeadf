package learn

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	codeWords    = regexp.MustCompile(`\b(code|block|lang|language|header|line)\b`)
	languageName = regexp.MustCompile(`^[A-Za-z][\w+#.-]*$`)
)

// codeBlock is a block of code in an answer.
type codeBlock struct {
	code     *node   // holds the code alone
	wrapper  *node   // the least that holds the code and its captions
	captions []*node // the elements with the page's own words
}

// findFurniture names what the page puts into an answer's text: captions around it and around its code, and line numbers.
func (in *inference) findFurniture() {
	in.dropCaptions()
	var blocks []codeBlock
	for _, t := range in.turns {
		for _, pre := range outermost(filter(t.body.subtree(), func(n *node) bool { return isCode(n) && n.letters != "" })) {
			blocks = append(blocks, codeBlockOf(pre, t.body))
		}
	}
	if len(blocks) == 0 {
		if len(in.site.layouts) == 0 {
			in.notes = append(in.notes, "no answer had a block of code, so a caption of one may come out as text")
		}
		return
	}
	in.findCodeLines(blocks)
	if blocks = filter(blocks, func(b codeBlock) bool { return len(b.captions) > 0 }); len(blocks) > 0 {
		in.findCodeCaptions(blocks)
	}
}

func codeBlockOf(pre, body *node) codeBlock {
	block := codeBlock{code: pre, wrapper: pre}
	if code := pre.find(func(n *node) bool { return n.Tag == "code" || n.hasClass("cm-content") }); code != nil {
		block.code = code
	}
	for _, outer := range pre.chain(func(n *node) bool { return n != body && !n.is("li", "blockquote", "td") }) {
		words := filter(outer.subtree(), func(n *node) bool { return !isElement(n) && !n.muted && n.letters != "" && !block.code.holds(n) })
		if sizeOf(words) > captionSize || slices.ContainsFunc(words, func(n *node) bool {
			return n.parent.is("p", "li", "h1", "h2", "h3") && n.parent.Attributes["class"] == ""
		}) {
			break
		}
		if len(words) > len(block.captions) {
			block.wrapper, block.captions = outer, nil
			for _, word := range words {
				block.captions = append(block.captions, word.parent)
			}
		}
	}
	return block
}

// markup lists the selectors for elements of a body. They are tried on its HTML alone, and by a matcher that knows less than Chrome.
func (in *inference) markup(hint *regexp.Regexp, elements ...*node) []selector {
	inBody := func(n *node) bool { return in.turns[0].body.holds(n) || in.turns[1].body.holds(n) }
	all := search{hint: hint, plain: true, around: inBody}.selectors(elements...)
	// A bare tag would take in whatever else an answer has of it.
	return filter(all, func(s selector) bool {
		return !identifier.MatchString(s.own) || s.also != "" || s.outer != "" || strings.Contains(s.own, "-")
	})
}

// only returns a test that a selector matches nothing in the bodies but the elements.
func (in *inference) only(elements []*node) func(selector) bool {
	return func(s selector) bool {
		return every(in.turns[:], func(t *turn) bool {
			return every(filter(descendants(t.body), s.matches), func(n *node) bool { return slices.Contains(elements, n) })
		})
	}
}

func (in *inference) isDropped(n *node) bool {
	return slices.ContainsFunc(in.old.Markdown.Drop, func(text string) bool { return n.closest(known(text).matches) != nil })
}

// drop leaves elements out of the text, and reports whether a selector tells them from the rest.
func (in *inference) drop(hint *regexp.Regexp, elements []*node) bool {
	found, ok := first(in.markup(hint, elements...), in.only(elements))
	if ok && !slices.Contains(in.layout.Markdown.Drop, found.String()) {
		in.layout.Markdown.Drop = append(slices.Clone(in.layout.Markdown.Drop), found.String())
	}
	return ok
}

// dropCaptions drops a name or a time that both bodies have beside their text.
func (in *inference) dropCaptions() {
	if in.body.isKnown() {
		return
	}
	captions := func(t *turn) []*node {
		parts := filter(t.body.Children, func(n *node) bool { return n.letters != "" })
		return filter(parts, func(n *node) bool {
			atEdge := len(parts) > 1 && (n == parts[0] || n == last(parts))
			foreign := !isProse(n) && n.find(isBlock) == nil && len(n.letters) <= captionSize
			return atEdge && (isCaption(n) || isThought(n) || foreign) && !in.isDropped(n)
		})
	}
	for _, one := range captions(in.turns[0]) {
		for _, two := range captions(in.turns[1]) {
			if isAlike(one, two) && !in.drop(captionWords, []*node{one, two}) {
				in.notes = append(in.notes, "a caption beside the text could not be named, and comes out in each answer: "+one.letters)
			}
		}
	}
}

func (in *inference) findCodeLines(blocks []codeBlock) {
	var lines, numbers []*node
	for _, block := range blocks {
		rows := filter(block.code.Children, isElement)
		// An editor's lines are known without a profile.
		if len(rows) < 2 || block.code.hasClass("cm-content") || !every(rows, func(n *node) bool { return isAlike(n, rows[0]) }) {
			continue
		}
		if rows[0].Tag == "div" && !strings.Contains(block.code.source(), "\n") && !every(rows, known(in.old.Markdown.CodeLine).matches) {
			lines = append(lines, rows...)
		}
		numbers = append(numbers, filter(lineNumbers(rows), func(n *node) bool { return !in.isDropped(n) })...)
	}
	if found, ok := first(in.markup(codeWords, lines...), in.only(lines)); ok {
		in.layout.Markdown.CodeLine = found.String()
	}
	in.drop(codeWords, numbers)
}

// lineNumbers returns the element that each row begins with, if those count up from 1.
func lineNumbers(rows []*node) []*node {
	var numbers []*node
	for at, row := range rows {
		if len(row.Children) == 0 || !isElement(row.Children[0]) || row.Children[0].letters != strconv.Itoa(at+1) {
			return nil
		}
		numbers = append(numbers, row.Children[0])
	}
	return numbers
}

// findCodeCaptions names the whole block, of which only the code is then read, or else drops each caption.
func (in *inference) findCodeCaptions(blocks []codeBlock) {
	var wrappers, labels []*node
	for _, block := range blocks {
		wrappers = append(wrappers, block.wrapper)
		labels = append(labels, block.captions[0])
	}
	isWhole := func(n *node) bool {
		return n.Tag == "pre" || n.closest(known(in.old.Markdown.CodeBlock).matches) != nil
	}
	if !every(wrappers, isWhole) {
		if every(blocks, func(b codeBlock) bool { return every(b.captions, in.isDropped) }) {
			return
		}
		found, ok := first(in.markup(codeWords, wrappers...), in.only(wrappers))
		if !ok || identifier.MatchString(found.own) && !strings.Contains(found.own, "-") {
			in.dropCodeCaptions(blocks)
			return
		}
		in.layout.Markdown.CodeBlock = found.String()
	}
	declares := func(n *node) bool {
		return strings.Contains(n.Attributes["class"], "language-") || n.Attributes["data-language"] != ""
	}
	if every(wrappers, func(n *node) bool { return n.find(declares) != nil }) || !languageName.MatchString(strings.TrimSpace(labels[0].source())) {
		return
	}
	fresh := func() []selector { return in.markup(codeWords, labels...) }
	label, ok := choose(in.old.Markdown.CodeLanguageLabel, fresh, func(s selector) bool {
		return every(blocks, func(b codeBlock) bool {
			found := b.wrapper.find(s.matches)
			return found != nil && found.letters == b.captions[0].letters
		})
	})
	if ok {
		in.layout.Markdown.CodeLanguageLabel = label.String()
	}
}

func (in *inference) dropCodeCaptions(blocks []codeBlock) {
	for at := range blocks[0].captions {
		var chains [][]*node
		for _, block := range blocks {
			if at < len(block.captions) {
				chains = append(chains, block.captions[at].chain(func(n *node) bool { return !n.holds(block.code) }))
			}
		}
		if !in.dropOutermost(chains) {
			in.notes = append(in.notes, "a caption of code blocks could not be named, and comes out as text: "+blocks[0].captions[at].letters)
		}
	}
}

// dropOutermost drops the outermost level of the chains that a selector tells from the rest.
func (in *inference) dropOutermost(chains [][]*node) bool {
	for level := len(chains[0]) - 1; level >= 0; level-- {
		var elements []*node
		for _, chain := range chains {
			if level < len(chain) {
				elements = append(elements, chain[level])
			}
		}
		if in.drop(codeWords, elements) {
			return true
		}
	}
	return false
}

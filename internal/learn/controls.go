package learn

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// anyEditor matches all that could be a composer.
const anyEditor = `textarea, [contenteditable=""], [contenteditable="true"], [contenteditable="plaintext-only"], input[type="text"], input:not([type])`

var (
	composerWords = regexp.MustCompile(`\b(message|prompt|ask|chat|question|composer|reply)`)
	// otherFieldWords are of fields that a prompt must never go into.
	otherFieldWords = regexp.MustCompile(`\b(search|filter|system|instructions?|user ?name|e ?mail|login|password|api ?key|token|url|feedback|rename|cm content)\b`)
	sendWords       = regexp.MustCompile(`\b(send|submit|senden|absenden|envoyer|enviar|invia|verzenden|arrow up(ward)?|paper ?(air)?plane)\b|отправить|보내기|전송|发送|發送|傳送|送信`)
	stopWords       = regexp.MustCompile(`\b(stop|abort|interrupt|stopp|stoppen|anhalten|detener|parar|interrompi)\b|arrêter|остановить|중지|停止`)
	// otherButtonWords are of buttons that must never be taken for Send or Stop.
	otherButtonWords = regexp.MustCompile(`\b(clear|delete|remove|reset|new|attach\w*|upload|file|mic\w*|voice|dictat\w*|record\w*|speech|improve|enhance|feedback|report|share|settings|search|scroll|regenerate|retry|(sign|log) ?(in|up|out))\b`)
)

// composer returns the editor that is most like a chat's, or nil. One that the profile knows comes first.
func (f *frame) composer(preferred []selector) *node {
	var best *node
	var bestScore float64
	for _, n := range f.nodes {
		if n.Editor == nil || n.Hidden || n.parent.closest(func(outer *node) bool { return outer.Editor != nil }) != nil {
			continue
		}
		score, possible := composerScore(n)
		if matchesAny(preferred, n) {
			score, possible = score+100, true
		}
		if possible && (best == nil || score >= bestScore) {
			best, bestScore = n, score
		}
	}
	return best
}

func matchesAny(selectors []selector, n *node) bool {
	return slices.ContainsFunc(selectors, func(s selector) bool { return s.matches(n) })
}

func composerScore(n *node) (score float64, possible bool) {
	names := n.words() + " " + wordsOf(n.Editor.Label)
	// A placeholder is a sentence, such as "Search or ask anything", and so says less than a name.
	sentence := wordsOf(n.Attributes["placeholder"], n.Attributes["aria-label"])
	asksSecret := n.zone().find(func(other *node) bool {
		return !other.Hidden && slices.Contains([]string{"password", "email"}, other.Attributes["type"])
	})
	if otherFieldWords.MatchString(names) || n.Editor.Width < 40 || asksSecret != nil {
		return 0, false
	}
	if otherFieldWords.MatchString(sentence) {
		if n.Tag == "input" && !composerWords.MatchString(sentence) {
			return 0, false
		}
		score -= 4
	}
	if n.Tag != "input" {
		score += 3
	}
	if composerWords.MatchString(names + " " + sentence) {
		score += 2
	}
	if slices.ContainsFunc(n.controls(), isNamed(sendWords)) {
		score += 3
	}
	if n.has("[readonly]") {
		score -= 6
	}
	if n.closest(isAside) != nil {
		score -= 4
	}
	return score + min(n.Editor.Width, 800)/400 + min(n.Editor.Bottom, 1000)/1000, true
}

func isAside(n *node) bool {
	return n.is("nav", "aside", "header") || n.Attributes["role"] == "navigation"
}

// zone is what holds an editor and its buttons.
func (n *node) zone() *node {
	if zone := n.closest(func(outer *node) bool { return outer.Zone }); zone != nil {
		return zone
	}
	return n
}

// controls lists what can be pressed beside an editor.
func (n *node) controls() []*node {
	return outermost(filter(n.zone().subtree(), func(inner *node) bool {
		switch {
		case inner.Hidden || !isElement(inner) || inner.holds(n) || n.holds(inner):
			return false
		case inner.isButton():
			return true
		}
		isLeaf := len(inner.letters) < captionSize && inner.find((*node).isButton) == nil
		return isLeaf && (inner.Pointer || isNamed(sendWords)(inner) || isNamed(stopWords)(inner))
	}))
}

// caption has the words of a button, its labels and its icon.
func (n *node) caption() string {
	var words []string
	for _, inner := range filter(n.subtree(), isShown) {
		words = append(words, inner.words(), wordsOf(inner.Text, inner.Attributes["aria-label"], inner.Attributes["title"], inner.Attributes["value"]))
	}
	return strings.Join(words, " ")
}

func isNamed(words *regexp.Regexp) func(*node) bool {
	return func(n *node) bool {
		caption := n.caption()
		return words.MatchString(caption) && !otherButtonWords.MatchString(caption)
	}
}

// couldSend reports whether a control is ready, and neither opens a menu nor is named for something else.
func couldSend(n *node) bool {
	caption := n.caption()
	opens := n.Attributes["aria-haspopup"]
	_, toggles := n.Attributes["aria-pressed"]
	return n.usable() && (opens == "" || opens == "false") && !toggles && !stopWords.MatchString(caption) && !otherButtonWords.MatchString(caption)
}

// namedSend returns the button beside a filled composer that says that it sends, or nil.
func namedSend(composer *node, preferred []selector) *node {
	for _, n := range composer.zone().subtree() {
		if !n.Hidden && n.usable() && matchesAny(preferred, n) && !stopWords.MatchString(n.caption()) {
			return n
		}
	}
	return last(filter(filter(composer.controls(), couldSend), isNamed(sendWords)))
}

// unnamedSend returns the one button that can be Send although it does not say so, or nil.
func unnamedSend(empty, filled *node) *node {
	ready := filter(filled.controls(), couldSend)
	before := looksOf(empty.controls())
	for _, likely := range [][]*node{
		filter(ready, func(n *node) bool { return n.Attributes["type"] == "submit" }),
		filter(ready, func(n *node) bool { return !slices.Contains(before, lookOf(n)) }),
		ready,
	} {
		if len(likely) == 1 {
			return likely[0]
		}
	}
	return nil
}

// lookOf spells a control without what changes from one drawing to the next.
func lookOf(control *node) string {
	var look strings.Builder
	for _, n := range filter(control.subtree(), isShown) {
		fmt.Fprint(&look, n.Tag, n.Text, n.Attributes["class"], n.Attributes["data-testid"], n.Attributes["aria-label"], n.Attributes["d"], n.usable(), ";")
	}
	return look.String()
}

func looksOf(controls []*node) []string {
	looks := make([]string, len(controls))
	for at, control := range controls {
		looks[at] = lookOf(control)
	}
	return looks
}

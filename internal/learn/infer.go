package learn

import (
	"regexp"
	"slices"
	"strings"

	"github.com/webai-cli/webai/provider"
)

var (
	promptWords = regexp.MustCompile(`\b(user|human|you|query|question|prompt)\b`)
	answerWords = regexp.MustCompile(`\b(assistant|bot|ai|model|response|answer|reply)\b`)
	formWords   = regexp.MustCompile(`\b(form|composer|input)\b`)
)

// inference works out a layout from the films of two exchanges in one conversation. Each field
// keeps the selector that it has if the films bear that out, and otherwise gets the cheapest that they do.
type inference struct {
	site   knownSite
	old    provider.Layout
	layout provider.Layout // old, as mended so far
	notes  []string

	turns  [2]*turn
	thread *node
	final  *frame
	idle   []*frame // in which nothing is being written

	prompt, answer, body, notBody, stop selector
}

func infer(site knownSite, one, two *exchange) (*inference, error) {
	turns, thread, err := findTurns(one, two)
	if err != nil {
		return nil, err
	}
	in := &inference{site: site, old: site.layoutFor(two.end()), turns: turns, thread: thread, final: two.end()}
	in.layout, in.notBody = in.old, known(in.old.NotBody)
	in.idle = []*frame{one.before, one.typed, one.end(), two.typed, two.end()}
	for _, step := range []func() error{in.findComposer, in.findSend, in.findPrompt, in.findAnswer, in.findEnd} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	in.findForm()
	in.findIDs()
	in.findFurniture()
	return in, nil
}

// choose returns the field's present selector if it passes the test, and otherwise the first new one that does.
func choose(present string, fresh func() []selector, test func(selector) bool) (selector, bool) {
	if present != "" && test(known(present)) {
		return known(present), true
	}
	return first(fresh(), test)
}

func (in *inference) findComposer() error {
	var composers []*node
	frames := filter(in.idle, func(f *frame) bool { return f.composer(in.site.composers) != nil })
	for _, f := range frames {
		composers = append(composers, f.composer(in.site.composers))
	}
	fresh := func() []selector { return search{hint: composerWords}.selectors(composers...) }
	found, ok := choose(in.old.Composer, fresh, func(s selector) bool {
		return every(frames, func(f *frame) bool {
			matches := s.shown(f)
			return last(matches) == f.composer(in.site.composers) && (len(matches) == 1 || s.isKnown())
		})
	})
	if !ok {
		return cannot("composer", "nothing tells the composer from the page's other fields")
	}
	in.layout.Composer = found.String()
	return nil
}

func (in *inference) findSend() error {
	one, two := in.turns[0], in.turns[1]
	if one.send == nil || two.send == nil {
		in.layout.Send = ""
		return nil
	}
	fresh := func() []selector { return search{hint: sendWords}.selectors(one.send, two.send) }
	found, ok := choose(in.old.Send, fresh, func(s selector) bool {
		return every(in.turns[:], func(t *turn) bool {
			matches := s.shown(t.typed)
			return slices.Contains(matches, t.send) && (len(matches) == 1 || s.isKnown())
		})
	})
	if !ok {
		return cannot("send", "nothing tells Send from the page's other buttons")
	}
	in.layout.Send = found.String()
	return nil
}

// findForm names what holds the composer and its buttons, where the nearest form does not.
func (in *inference) findForm() {
	t := in.turns[1]
	reaches := func(form *node, t *turn) bool { return form != nil && (t.send == nil || form.holds(t.send)) }
	present := known(in.old.Form)
	if in.old.Form == "" {
		present = selector{own: "form"}
	}
	works := func(t *turn) bool {
		form := t.composer.closest(present.matches)
		// A profile that has done without one can go on so: the engine then looks in the whole page.
		return reaches(form, t) || (form == nil && in.old.Form == "" && in.old.Composer != "")
	}
	if every(in.turns[:], works) {
		return
	}
	var chains [][]*node
	for _, t := range in.turns {
		inner := t.composer.parent.closest(func(n *node) bool { return reaches(n, t) && (t.send != nil || n.Zone) })
		chains = append(chains, inner.chain(func(n *node) bool { return n.parent != nil && !holdsPrompt(n) }))
	}
	found, _ := first(search{hint: formWords, plain: true}.atLevels(1, chains...), func(s selector) bool {
		form := t.composer.closest(s.matches)
		return s.cost < costPlainTag && reaches(form, t) && form != t.composer && len(s.shown(t.typed)) == 1
	})
	in.layout.Form = found.String()
}

// holdsPrompt reports whether a node shows one of our prompts outside the composer.
func holdsPrompt(n *node) bool {
	return n.find(func(inner *node) bool {
		return strings.Contains(inner.Text, promptMark) && inner.closest(func(outer *node) bool { return outer.Editor != nil }) == nil
	}) != nil
}

// chains lists for each turn the ancestors of one of its nodes that hold none of the other parts, outermost first.
func (in *inference) chains(part func(*turn) *node) [][]*node {
	var chains [][]*node
	for _, t := range in.turns {
		others := filter([]*node{in.turns[0].holder, in.turns[0].body, in.turns[1].holder, in.turns[1].body}, func(n *node) bool { return n != part(t) })
		chain := part(t).chain(func(n *node) bool { return !slices.ContainsFunc(others, n.holds) })
		slices.Reverse(chain)
		chains = append(chains, chain)
	}
	// The newest turn may have a wrapper more.
	shortest := min(len(chains[0]), len(chains[1]))
	return [][]*node{chains[0][len(chains[0])-shortest:], chains[1][len(chains[1])-shortest:]}
}

func holderOf(t *turn) *node { return t.holder }
func bodyOf(t *turn) *node   { return t.body }

// tops are the outermost elements of chains.
func tops(chains [][]*node) []*node {
	if len(chains[0]) == 0 {
		return nil
	}
	return []*node{chains[0][0], chains[1][0]}
}

func (in *inference) findPrompt() error {
	chains := in.chains(holderOf)
	fresh := func() []selector {
		// A prompt of several paragraphs has several of the innermost.
		return search{hint: promptWords, avoid: tops(in.chains(bodyOf))}.atLevels(0.7, chains...)
	}
	var ok bool
	in.prompt, ok = choose(in.old.Prompt, fresh, func(s selector) bool {
		prompts := outermost(s.shown(in.final))
		if len(prompts) != 2 || len(s.shown(in.turns[0].before)) > 0 || len(outermost(s.shown(in.turns[0].end()))) != 1 {
			return false
		}
		isLine := prompts[0].Tag == "p" && prompts[0] != chains[0][0]
		return !isLine && every([]int{0, 1}, func(at int) bool {
			return prompts[at].holds(in.turns[at].holder) && !prompts[at].holds(in.turns[at].body)
		})
	})
	if !ok {
		return cannot("prompt", "nothing tells a prompt from an answer")
	}
	in.layout.Prompt = in.prompt.String()
	return in.findPromptText(chains)
}

func (in *inference) findPromptText(chains [][]*node) error {
	prompts := outermost(in.prompt.shown(in.final))
	exact := func(s selector) bool {
		return every([]int{0, 1}, func(at int) bool {
			parts := outermost(filter(prompts[at].subtree(), s.matches))
			if len(parts) == 0 {
				parts = prompts[at : at+1]
			}
			var text strings.Builder
			for _, part := range parts {
				text.WriteString(skeleton(part))
			}
			return text.String() == lettersOf(in.turns[at].prompt)
		})
	}
	if exact(known(in.old.PromptText)) {
		return nil
	}
	found, ok := first(search{hint: bodyWords}.atLevels(2, chains...), exact)
	if !ok {
		return cannot("prompt_text", "no element holds the prompt alone, without the page's own words")
	}
	in.layout.PromptText = found.String()
	return nil
}

// skeleton is a prompt's text as the engine reads it.
func skeleton(n *node) string {
	var text strings.Builder
	for _, child := range n.Children {
		if child.Tag != "button" && !child.muted {
			text.WriteString(lettersOf(child.Text) + skeleton(child))
		}
	}
	return text.String()
}

// answers lists the selectors that find each answer and nothing else, the present one first.
func (in *inference) answers() []selector {
	fits := func(s selector) bool {
		answers := filter(outermost(s.shown(in.final)), func(n *node) bool { return n.end > in.turns[0].holder.start })
		for at, t := range in.turns {
			other := in.turns[1-at]
			if !slices.ContainsFunc(answers, func(n *node) bool { return n.holds(t.body) && !n.holds(other.body) && !n.holds(other.holder) }) {
				return false
			}
		}
		return every(answers, func(n *node) bool {
			isAnswer := n.holds(in.turns[0].body) || n.holds(in.turns[1].body)
			return isAnswer || (s.isKnown() && !n.holds(in.turns[0].holder) && !n.holds(in.turns[1].holder))
		})
	}
	if present := known(in.old.Answer); fits(present) {
		return []selector{present}
	}
	all := filter(search{hint: answerWords, avoid: tops(in.chains(holderOf))}.atLevels(0.7, in.chains(bodyOf)...), fits)
	// A selector that holds only once the answer has ended would hide it while it is being written.
	early := filter(all, func(s selector) bool {
		return every([]int{0, 1}, func(at int) bool {
			midway := in.turns[at].midway()
			return midway == nil || in.answerIn(midway, at, s) != nil
		})
	})
	if len(early) > 0 {
		return early
	}
	return all
}

// answerIn returns the element that answers a turn's prompt in a frame, or nil.
func (in *inference) answerIn(f *frame, at int, answer selector) *node {
	prompts := outermost(in.prompt.shown(f))
	if at >= len(prompts) {
		return nil
	}
	return last(filter(outermost(answer.shown(f)), func(n *node) bool {
		return n.end > prompts[at].start && (at+1 == len(prompts) || n.end <= prompts[at+1].start)
	}))
}

// findAnswer takes the cheapest selector, unless a wider one is needed to take in a marker.
func (in *inference) findAnswer() error {
	answers := in.answers()
	if len(answers) == 0 {
		return cannot("answer", "nothing tells an answer from a prompt")
	}
	tried := map[*node]bool{}
	for _, answer := range answers {
		if element := in.answerIn(in.final, 1, answer); !tried[element] {
			tried[element] = true
			if in.useAnswer(answer) == nil && in.hasMarker() {
				return nil
			}
		}
	}
	return in.useAnswer(answers[0])
}

func (in *inference) useAnswer(answer selector) error {
	in.answer, in.layout.Answer = answer, answer.String()
	var chains [][]*node
	for at, t := range in.turns {
		element := in.answerIn(in.final, at, answer)
		chains = append(chains, t.body.chain(func(n *node) bool { return element.holds(n) && n.letters == t.body.letters }))
	}
	in.findNotBody()
	fresh := func() []selector {
		all := search{hint: bodyWords}.atLevels(0.5, chains...)
		if slices.ContainsFunc(in.turns[:], hasSeveralBlocks) {
			return all
		}
		// An answer of one block does not show whether the innermost element is the body or just that block.
		return append(search{hint: bodyWords}.atLevels(-0.5, wrappers(chains[0]), wrappers(chains[1])), all...)
	}
	reads := func(s selector) bool { return in.readsBody(s, 0) && in.readsBody(s, 1) }
	found, ok := choose(in.old.Body, fresh, func(s selector) bool { return reads(s) && (s.isKnown() || in.readsEarly(s)) })
	if !ok {
		found, ok = first(fresh(), reads)
	}
	if !ok {
		return cannot("body", "nothing tells an answer's text from what surrounds it")
	}
	in.body, in.layout.Body = found, found.String()
	return nil
}

// wrappers cuts a chain of ancestors at the first that holds more than the one before.
func wrappers(chain []*node) []*node {
	for at := 1; at < len(chain); at++ {
		if len(filter(chain[at].Children, isElement)) > 1 {
			return chain[:at]
		}
	}
	return chain
}

func hasSeveralBlocks(t *turn) bool {
	return len(filter(t.body.Children, func(n *node) bool { return n.letters != "" && (isBlock(n) || !isProse(n)) })) > 1
}

// findNotBody names the thoughts beside an answer's text, which are often drawn as that is.
func (in *inference) findNotBody() {
	in.notBody, in.layout.NotBody = known(in.old.NotBody), in.old.NotBody
	var thoughts []*node
	for at, t := range in.turns {
		if answer := in.answerIn(in.final, at, in.answer); answer != nil {
			thoughts = append(thoughts, outermost(filter(answer.subtree(), func(n *node) bool {
				return isThought(n) && n.letters != "" && !n.holds(t.body) && !t.body.holds(n) && n.closest(in.notBody.matches) == nil
			}))...)
		}
	}
	if len(thoughts) == 0 {
		return
	}
	found, ok := first(search{hint: thoughtWords, plain: true}.selectors(thoughts...), func(s selector) bool {
		return every(in.turns[:], func(t *turn) bool { return t.body.closest(s.matches) == nil && !s.in(t.body) })
	})
	if ok {
		in.notBody, in.layout.NotBody = found, found.String()
	}
}

// bodies lists an answer's bodies as the engine finds them.
func (in *inference) bodies(answer *node, body selector) []*node {
	if answer == nil {
		return nil
	}
	return filter(outermost(filter(answer.subtree(), body.matches)), func(n *node) bool {
		return n.closest(in.notBody.matches) == nil && n.closest(in.prompt.matches) == nil
	})
}

func sizeOf(nodes []*node) int {
	size := 0
	for _, n := range nodes {
		size += len(n.letters)
	}
	return size
}

// readsBody allows the present selector a caption more or less, since its author saw more than two answers.
func (in *inference) readsBody(s selector, at int) bool {
	body := in.turns[at].body
	found := in.bodies(in.answerIn(in.final, at, in.answer), s)
	if !s.isKnown() {
		return len(found) == 1 && found[0].holds(body) && found[0].letters == body.letters
	}
	within := sizeOf(filter(found, body.holds))
	return slices.ContainsFunc(found, func(n *node) bool { return n.holds(body) }) || (within > 0 && 10*within >= 9*len(body.letters))
}

func (in *inference) readsEarly(s selector) bool {
	return every([]int{0, 1}, func(at int) bool {
		midway := in.turns[at].midway()
		return midway == nil || len(in.bodies(in.answerIn(midway, at, in.answer), s)) > 0
	})
}

// findIDs gives up strict ids that the page no longer shows, so that the engine goes by the text.
// It learns no new source: an attribute that differs by turn need not be the id that the site's request has.
func (in *inference) findIDs() {
	if !in.old.StrictIDs {
		return
	}
	if !readsID(in.old.AnswerID, in.answerIn(in.final, 0, in.answer)) {
		in.layout.AnswerID = ""
	}
	if in.old.PromptID != "" && !readsID(in.old.PromptID, outermost(in.prompt.shown(in.final))[0]) {
		in.layout.PromptID, in.layout.StrictIDs = "", false
		in.notes = append(in.notes, "prompt_id no longer matches and was not learned, so a prompt is found by its text")
	}
}

func readsID(source string, element *node) bool {
	holder, attribute := splitSource(source)
	n := element.closest(known(holder).matches)
	return n != nil && n.Attributes[attribute] != ""
}

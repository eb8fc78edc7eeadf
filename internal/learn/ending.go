package learn

import (
	"regexp"
	"slices"
)

var (
	finishedWords = regexp.MustCompile(`\b(done|complete|completed|finished|streaming|busy|state|status|copy|regenerate|retry|actions)\b`)
	busyWords     = regexp.MustCompile(`\b(stream\w*|generating|processing|loading|pending|typing|busy|writing|cursor|disabled)\b`)
)

// moment is a frame in which a turn's answer was not yet whole.
type moment struct {
	*frame
	at     int   // of the turn
	answer *node // nil before it shows
}

// moments lists the frames in which an answer was awaited, and those in which a part of its text showed.
func (in *inference) moments() (waiting, writing []moment) {
	for at, t := range in.turns {
		whole := sizeOf(in.bodies(in.answerIn(in.final, at, in.answer), in.body))
		for _, f := range t.frames {
			m := moment{frame: f, at: at, answer: in.answerIn(f, at, in.answer)}
			switch size := sizeOf(in.bodies(m.answer, in.body)); {
			case len(outermost(in.prompt.shown(f))) != at+1:
			case size == 0:
				waiting = append(waiting, m)
			case 100*size < 92*whole: // A page may add a caption or two once the answer has ended.
				writing = append(writing, m)
			}
		}
	}
	return waiting, writing
}

// ended lists the answers as they are once they have ended: the first, both as the last and later on, and the second.
func (in *inference) ended() []*node {
	return []*node{in.answerIn(in.turns[0].end(), 0, in.answer), in.answerIn(in.final, 0, in.answer), in.answerIn(in.final, 1, in.answer)}
}

// marks reports whether an answer has a match outside its prompt.
func (in *inference) marks(s selector, answer *node) bool {
	return answer != nil && answer.find(func(n *node) bool { return s.matches(n) && n.closest(in.prompt.matches) == nil }) != nil
}

// inAnswer lists the selectors for an answer and for what is in it, less its text, which differs each time.
func (in *inference) inAnswer(answer *node, hint *regexp.Regexp) []selector {
	bodies := in.bodies(answer, in.body)
	thread := answer.closest(func(n *node) bool { return pathOf(n, nil) == pathOf(in.thread, nil) })
	q := search{hint: hint, plain: true, around: func(n *node) bool { return !n.holds(thread) }}
	var all []selector
	for _, n := range filter(answer.subtree(), isElement) {
		if !slices.ContainsFunc(bodies, func(body *node) bool { return body != n && body.holds(n) }) {
			all = append(all, q.selectors(n)...)
		}
	}
	return cheapestFirst(all)
}

// marker returns what every answer has once it has ended, and none has before.
func (in *inference) marker() (selector, bool) {
	waiting, writing := in.moments()
	atEnd := func(s selector) bool {
		return every(in.ended(), func(answer *node) bool { return in.marks(s, answer) })
	}
	// The present one is known to flash on some sites, which its quiet window allows for.
	present := known(in.old.Finished)
	if atEnd(present) && (len(writing) == 0 || !every(writing, func(m moment) bool { return in.marks(present, m.answer) })) {
		return present, true
	}
	if len(writing) == 0 {
		return selector{}, false
	}
	return first(in.inAnswer(last(in.ended()), finishedWords), func(s selector) bool {
		return atEnd(s) && every(slices.Concat(writing, waiting), func(m moment) bool { return !in.marks(s, m.answer) })
	})
}

func (in *inference) hasMarker() bool {
	_, found := in.marker()
	return found
}

// findEnd finds how the page tells writing from finished: by a marker in the answer, or else by being busy and idle again.
func (in *inference) findEnd() error {
	waiting, writing := in.moments()
	evidence := writing
	if len(writing) == 0 {
		evidence = lastOfEach(waiting)
		in.notes = append(in.notes, "both answers came at once, so it was not seen what the page shows while one is half written")
	}
	hasStop := in.findStop(evidence, len(writing) > 0)
	if !in.showsOnlyAtWork(known(in.old.Busy)) {
		in.layout.Busy = ""
	}
	if slices.ContainsFunc(in.ended(), func(answer *node) bool { return in.marks(known(in.old.Unfinished), answer) }) {
		in.layout.Unfinished = ""
	}
	keepsIdle := in.old.FinishedWhenIdle && in.old.Finished == ""
	if marker, found := in.marker(); found && (!keepsIdle || !hasStop) {
		in.layout.Finished, in.layout.FinishedWhenIdle = marker.String(), in.old.FinishedWhenIdle && marker.isKnown() && hasStop
		return nil
	}
	in.layout.Finished, in.layout.FinishedWhenIdle = "", true
	if !hasStop {
		busy, found := in.findBusy(evidence)
		if !found {
			return cannot("finished", "nothing was seen that tells an answer that is being written from one that has ended")
		}
		in.layout.Busy = busy.String()
	} else if gaps := in.beforeStop(waiting); len(gaps) == len(in.turns) && !keepsIdle {
		if busy, found := in.findBusy(gaps); found {
			in.layout.Busy = busy.String()
		}
	}
	if !keepsIdle {
		in.findUnfinished(writing)
		in.notes = append(in.notes, "no marker of a finished answer was found, so an answer counts only if the page was seen busy with it; adopt cannot work")
	}
	return nil
}

func lastOfEach(moments []moment) []moment {
	var lasts []moment
	for at, m := range moments {
		if at+1 == len(moments) || moments[at+1].at != m.at {
			lasts = append(lasts, m)
		}
	}
	return lasts
}

// beforeStop returns for each turn a moment in which the answer was awaited and Stop had not yet come.
func (in *inference) beforeStop(waiting []moment) []moment {
	return lastOfEach(filter(waiting, func(m moment) bool { return len(in.stop.shown(m.frame)) == 0 }))
}

func (in *inference) showsOnlyAtWork(s selector) bool {
	return every(in.idle, func(f *frame) bool { return len(s.shown(f)) == 0 })
}

// lasts reports whether a selector shows throughout the moments of each turn. A page may draw the last words after it has gone.
func lasts(s selector, moments []moment) bool {
	return len(moments) > 0 && every([]int{0, 1}, func(at int) bool {
		own := filter(moments, func(m moment) bool { return m.at == at })
		return 10*len(filter(own, func(m moment) bool { return len(s.shown(m.frame)) > 0 })) >= 7*len(own)
	})
}

// findStop reports whether a Stop was seen at work. webai stop presses it, so a button that does not say what it is must be the only one.
func (in *inference) findStop(evidence []moment, sawText bool) bool {
	in.stop = known(in.old.Stop)
	fits := func(s selector) bool { return in.showsOnlyAtWork(s) && lasts(s, evidence) }
	if fits(in.stop) {
		return true
	}
	var named, unnamed []selector
	if len(evidence) > 0 {
		sample := evidence[len(evidence)/2]
		for _, button := range in.buttonsIn(sample) {
			found, ok := first(search{hint: stopWords, avoid: in.sendButtons()}.selectors(button), func(s selector) bool {
				return len(s.shown(sample.frame)) == 1 && fits(s)
			})
			if ok && isNamed(stopWords)(button) {
				named = append(named, found)
			} else if ok && sawText && !otherButtonWords.MatchString(button.caption()) {
				unnamed = append(unnamed, found)
			}
		}
	}
	if len(named) == 0 && len(unnamed) == 1 {
		named = unnamed
	}
	if len(named) > 0 {
		in.stop, in.layout.Stop = named[0], named[0].String()
		return true
	}
	if !in.showsOnlyAtWork(in.stop) {
		in.layout.Stop = ""
	}
	in.notes = append(in.notes, "no Stop button was seen, so webai stop may have none to press")
	return false
}

func (in *inference) sendButtons() []*node {
	return filter([]*node{in.turns[0].send, in.turns[1].send}, func(n *node) bool { return n != nil })
}

// buttonsIn lists what could be Stop: the composer's buttons, and any other that is called so.
func (in *inference) buttonsIn(m moment) []*node {
	var buttons []*node
	if composer := m.composer(in.site.composers); composer != nil {
		buttons = filter(composer.controls(), func(n *node) bool { return !m.answer.holds(n) })
	}
	buttons = append(buttons, filter(m.nodes, func(n *node) bool { return !n.Hidden && n.isButton() && isNamed(stopWords)(n) })...)
	return filter(buttons, (*node).usable)
}

// findBusy returns what shows throughout the moments, and never on an idle page.
func (in *inference) findBusy(moments []moment) (selector, bool) {
	fresh := func() []selector {
		if len(moments) == 0 {
			return nil
		}
		sample := moments[len(moments)/2]
		familiar := map[string]bool{}
		for _, f := range in.idle {
			for _, n := range filter(f.nodes, isShown) {
				for feature := range n.features {
					familiar[feature] = true
				}
			}
		}
		var all []selector
		for _, n := range filter(sample.nodes, isShown) {
			if n.has("[disabled]") || !every(sortedKeys(n.features), func(feature string) bool { return familiar[feature] }) {
				all = append(all, search{hint: busyWords, plain: true}.selectors(n)...)
			}
		}
		return cheapestFirst(all)
	}
	return choose(in.old.Busy, fresh, func(s selector) bool { return in.showsOnlyAtWork(s) && lasts(s, moments) })
}

// findUnfinished names what an answer has only while it is being written, which may stay when its stream breaks.
func (in *inference) findUnfinished(writing []moment) {
	if len(writing) == 0 || in.layout.Unfinished != "" {
		return
	}
	found, _ := first(in.inAnswer(writing[len(writing)/2].answer, busyWords), func(s selector) bool {
		atEnd := slices.ContainsFunc(in.ended(), func(answer *node) bool { return in.marks(s, answer) })
		return s.cost < costLabel && !atEnd && lasts(s, writing)
	})
	in.layout.Unfinished = found.String()
}

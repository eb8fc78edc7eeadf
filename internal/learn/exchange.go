package learn

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// exchange is the film of one prompt and its answer.
type exchange struct {
	prompt        string
	before, typed *frame   // with the composer empty, and holding the prompt
	composer      *node    // in typed
	send          *node    // in typed; nil if Enter sent it
	frames        []*frame // from the press on
}

const (
	// maxFrames bounds a film. Its start is kept whole, for some signs show only there.
	maxFrames  = 90
	keptFrames = 20
)

func (x *exchange) add(f *frame) {
	if len(x.frames) == maxFrames {
		thinned := x.frames[:keptFrames:keptFrames]
		for at := keptFrames; at < maxFrames; at += 2 {
			thinned = append(thinned, x.frames[at])
		}
		x.frames = thinned
	}
	x.frames = append(x.frames, f)
}

func (x *exchange) end() *frame {
	if len(x.frames) == 0 {
		return x.typed
	}
	return last(x.frames)
}

// holders lists the innermost elements of a frame that show the whole prompt. A sidebar or an answer may repeat it.
func (x *exchange) holders(f *frame) []*node {
	letters := lettersOf(x.prompt)
	shows := func(n *node) bool { return isElement(n) && strings.Contains(n.letters, letters) }
	return filter(f.nodes, func(n *node) bool {
		return shows(n) && !n.muted && !slices.ContainsFunc(n.Children, shows) && n.closest(func(outer *node) bool { return outer.Editor != nil }) == nil
	})
}

// texts counts the frame's pieces of text.
func (f *frame) texts() map[string]int {
	counts := map[string]int{}
	for _, n := range f.nodes {
		if !isElement(n) && !n.muted {
			counts[n.letters]++
		}
	}
	return counts
}

// freshSize is how much text has come since the press, beside the prompt.
func (x *exchange) freshSize() int {
	before, prompt := x.before.texts(), lettersOf(x.prompt)
	size := 0
	for text, count := range x.end().texts() {
		if len(text) < captionSize/4 || !strings.Contains(prompt, text) {
			size += len(text) * max(0, count-before[text])
		}
	}
	return size
}

// How long the page must be still for its answer to count as ended, by how sure its other signs are.
const (
	stillAfterBusy = 2500 * time.Millisecond
	stillNeverBusy = 8 * time.Second
	stillInDoubt   = 15 * time.Second
)

// stillness is how long the page must stay as it now is. It is false if the answer has plainly not ended.
func (x *exchange) stillness(site knownSite) (time.Duration, bool) {
	busy := func(f *frame) bool { return site.busySigns(f) > site.busySigns(x.before) }
	if len(x.holders(x.end())) == 0 || x.freshSize() == 0 || busy(x.end()) {
		return 0, false
	}
	idle, ready := site.controlsLook(x.before), site.controlsLook(x.typed)
	changed := slices.ContainsFunc(x.frames, func(f *frame) bool {
		look := site.controlsLook(f)
		return look != idle && look != ready && len(x.holders(f)) > 0
	})
	idleAgain := site.controlsLook(x.end()) == idle
	switch {
	case slices.ContainsFunc(x.frames, busy), changed && idleAgain:
		return stillAfterBusy, true
	case idleAgain && x.freshSize() > captionSize:
		return stillNeverBusy, true
	}
	return stillInDoubt, true
}

// busySigns counts what says outright that the page is at work.
func (s knownSite) busySigns(f *frame) int {
	signs := filter(f.nodes, func(n *node) bool {
		return !n.Hidden && (n.Attributes["aria-busy"] == "true" || matchesAny(s.stops, n) || (n.isButton() && n.usable() && isNamed(stopWords)(n)))
	})
	return len(signs)
}

// controlsLook spells the state of the composer and its buttons.
func (s knownSite) controlsLook(f *frame) string {
	composer := f.composer(s.composers)
	if composer == nil {
		return ""
	}
	return fmt.Sprint(composer.usable(), looksOf(composer.controls()))
}

// pulse changes for as long as an answer or the page's controls do. It goes by size, since a clock may tick.
func (s knownSite) pulse(f *frame) string {
	return fmt.Sprint(f.URL, len(f.Top.letters), s.controlsLook(f))
}

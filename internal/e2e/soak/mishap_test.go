//go:build soak && unix

package soak

import (
	"context"
	"strings"
	"time"

	"github.com/webai-cli/webai/fixtures"
)

// mishap is what befalls one job in mid-answer, on the site or in its page.
type mishap string

const (
	edited  mishap = "prompt edited in one sign"
	frozen  mishap = "page frozen"
	broken  mishap = "stream broken"
	stopped mishap = "Stop pressed"
)

// mishapOf gives every third job one, in turn, so that sixty jobs meet each on each site.
func mishapOf(number uint64) mishap {
	if number%3 != 0 {
		return ""
	}
	return []mishap{edited, frozen, broken, stopped}[number/3%4]
}

// befall reports whether the answer goes on afterwards.
func (s *soak) befall(j *job, reply *fixtures.Reply) bool {
	switch j.mishap {
	case edited:
		// The turn is theirs from here on, and so is any tab that shows it.
		s.user.edited.Store(reply.URL(), true)
		reply.Edit(strings.Replace(j.prompt, "?", "!", 1)).Finish("An answer to another prompt.")
	case frozen:
		reply.Freeze()
	case broken:
		reply.BreakStreams()
	case stopped:
		if !s.pressStop(reply) {
			return true
		}
	default:
		return true
	}
	j.note("%s", j.mishap)
	s.faults.add(string(j.mishap))
	return j.mishap == frozen || j.mishap == broken
}

// pressStop presses in a tab that shows the answer, and reports whether one did.
func (s *soak) pressStop(reply *fixtures.Reply) bool {
	ctx, cancel := context.WithTimeout(s.ctx, 10*time.Second)
	defer cancel()
	for ; ctx.Err() == nil; time.Sleep(200 * time.Millisecond) {
		tabs, _ := s.browser.Tabs(ctx)
		for _, tab := range tabs {
			if tab.URL != reply.URL() || s.browser.Evaluate(ctx, tab.ID, `document.querySelector('[data-standin=action]').click()`, nil) != nil {
				continue
			}
			select {
			case <-reply.Stopped():
				return true
			case <-time.After(2 * time.Second):
			}
		}
	}
	return false
}

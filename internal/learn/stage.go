package learn

import (
	"context"
	_ "embed"
	"errors"
	"strings"
	"time"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
)

//go:embed film.js
var filmScript string

const (
	filmPace = 200 * time.Millisecond
	callTime = 20 * time.Second
	// readyTime is how long a composer may take to be usable, and wakeTime its Send after typing.
	readyTime = 15 * time.Second
	wakeTime  = time.Second
	// enterTime is how long a page must have ignored Enter before a button is tried.
	enterTime  = 6 * time.Second
	echoTime   = 30 * time.Second
	answerTime = 5 * time.Minute
)

// stage is the tab in which the prompts are sent and filmed.
type stage struct {
	script   *provider.Extension
	site     knownSite
	darkroom darkroom
	latest   *frame
	sent     *int
	// ignoresEnter is set once the page has done so.
	ignoresEnter bool
}

func newStage(page *provider.Page, site knownSite, sent *int) *stage {
	return &stage{script: page.Extend(filmScript, "filmMethods"), site: site, darkroom: darkroom{known: site.selectors}, sent: sent}
}

func (s *stage) call(ctx context.Context, method string, arguments map[string]any, result any) error {
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	return s.script.Call(ctx, method, arguments, result)
}

// film hands each new frame to keep until done, and reports whether that came within the time.
func (s *stage) film(ctx context.Context, limit time.Duration, keep func(*frame), done func() bool) (bool, error) {
	for end := time.Now().Add(limit); time.Now().Before(end); {
		var texts []string
		request := map[string]any{"known": s.site.selectors, "hidden": s.site.hidden, "editors": anyEditor, "waitMs": filmPace.Milliseconds()}
		err := s.call(ctx, "film", request, &texts)
		if errors.Is(err, cdp.ErrNavigated) {
			continue // Some pages send by loading another.
		} else if err != nil {
			return false, err
		}
		for _, text := range texts {
			if s.latest, err = s.darkroom.develop(text); err != nil {
				return false, err
			}
			if keep != nil {
				keep(s.latest)
			}
		}
		if s.latest != nil && done() {
			return true, nil
		}
	}
	return false, nil
}

// settle waits for an app that is still starting, which shows its composer and loses the prompt.
func (s *stage) settle(ctx context.Context) error {
	err := s.call(ctx, "settle", map[string]any{"stillMs": 1000, "waitMs": 6000}, nil)
	if errors.Is(err, cdp.ErrNavigated) {
		return nil
	}
	return err
}

func (s *stage) composer() *node { return s.latest.composer(s.site.composers) }

// ask sends a prompt, and films until its answer has ended.
func (s *stage) ask(ctx context.Context, prompt string) (*exchange, error) {
	x := &exchange{prompt: prompt}
	ready, err := s.film(ctx, readyTime, nil, func() bool { return s.composer() != nil && s.composer().usable() })
	if err != nil {
		return nil, err
	}
	if !ready {
		return nil, cannot("composer", "the page at %s has no field that takes a prompt", s.latest.URL)
	}
	x.before = s.latest
	if err := s.enter(ctx, x); err != nil {
		return nil, err
	}
	if err := s.send(ctx, x); err != nil {
		return nil, err
	}
	return x, s.awaitAnswer(ctx, x)
}

func (s *stage) enter(ctx context.Context, x *exchange) error {
	var taken bool
	if composer := s.composer(); composer != nil {
		if err := s.call(ctx, "typeInto", map[string]any{"id": composer.ID, "text": x.prompt}, &taken); err != nil {
			return err
		}
	}
	_, err := s.film(ctx, wakeTime, nil, func() bool { return s.composer() != nil && namedSend(s.composer(), s.site.sends) != nil })
	if err != nil {
		return err
	}
	if !taken || !s.holds(x) {
		return cannot("composer", "the field on the page at %s did not take the prompt", s.latest.URL)
	}
	x.typed, x.composer = s.latest, s.composer()
	return nil
}

func (s *stage) holds(x *exchange) bool {
	return s.composer() != nil && lettersOf(s.composer().Editor.Value) == lettersOf(x.prompt)
}

// send presses a button that says that it sends, or else Enter. It tries a button that does
// not say so only once Enter has plainly done nothing, since a prompt goes out at most once.
func (s *stage) send(ctx context.Context, x *exchange) error {
	if x.send = namedSend(x.composer, s.site.sends); x.send != nil {
		return s.press(ctx, x.send)
	}
	if !s.ignoresEnter {
		if err := s.press(ctx, x.composer); err != nil {
			return err
		}
		reacted, err := s.film(ctx, enterTime, x.add, func() bool {
			return !s.holds(x) || len(x.holders(s.latest)) > 0 || s.site.pulse(s.latest) != s.site.pulse(x.typed)
		})
		if reacted || err != nil {
			return err
		}
		s.ignoresEnter, x.frames = true, nil
		*s.sent--
		if err := s.enter(ctx, x); err != nil {
			return err
		}
	}
	if x.send = unnamedSend(x.before.composer(s.site.composers), x.composer); x.send == nil {
		return cannot("send", "Enter sends nothing, and no button beside the composer is plainly Send")
	}
	return s.press(ctx, x.send)
}

// press presses a button, or Enter in the composer.
func (s *stage) press(ctx context.Context, n *node) error {
	pressed := true
	err := s.call(ctx, "pressFilmed", map[string]any{"id": n.ID, "attributes": n.Attributes, "enter": n.Editor != nil}, &pressed)
	if !pressed {
		return cannot("send", "the page changed just before the press")
	}
	*s.sent++
	if errors.Is(err, cdp.ErrNavigated) {
		return nil
	}
	return err
}

func (s *stage) awaitAnswer(ctx context.Context, x *exchange) error {
	shown, err := s.film(ctx, echoTime, x.add, func() bool { return len(x.holders(s.latest)) > 0 })
	if err != nil {
		return err
	}
	if !shown {
		return cannot("prompt", "the page does not show the prompt %s after it was sent%s", echoTime, alertOf(s.latest))
	}
	var pulse string
	var since time.Time
	ended, err := s.film(ctx, answerTime, x.add, func() bool {
		if now := s.site.pulse(s.latest); now != pulse {
			pulse, since = now, time.Now()
		}
		if time.Since(since) < stillAfterBusy {
			return false
		}
		still, mayEnd := x.stillness(s.site)
		return mayEnd && time.Since(since) >= still
	})
	if err == nil && !ended {
		return cannot("finished", "no answer had ended after %s%s", answerTime, alertOf(s.latest))
	}
	return err
}

// alertOf quotes what the page warns of, if anything.
func alertOf(f *frame) string {
	alert := f.Top.find(func(n *node) bool {
		return n.letters != "" && !n.muted && (strings.HasPrefix(n.Attributes["role"], "alert") || n.Attributes["role"] == "dialog")
	})
	if alert == nil {
		return ""
	}
	return "; it says: " + ledger.Line(alert.source())
}

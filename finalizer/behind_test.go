package finalizer

import (
	"context"
	"testing"
	"time"

	"github.com/webai-cli/webai/internal/record"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

const (
	// The end repeats the words of the opening, so no single word tells whether a page has it.
	opening      = "The brook runs past the cedar grove and the amber dune."
	openingToEnd = opening + " The amber grove runs past the dune and the cedar brook, and the dune."
)

// catchingUp is a scene whose page shows the end once it is loaded again.
type catchingUp struct {
	*scene
	reloads int
}

func (c *catchingUp) Reload(context.Context) error {
	c.reloads++
	c.always(showing(provider.Finished, openingToEnd), nil)
	return nil
}

func TestRecordAheadOfThePage(t *testing.T) {
	ahead := func(name string, recorded record.Answer, look provider.Look, test func(*scene)) {
		play(t, name, func(s *scene) {
			recorded.Status = record.Finished
			s.record = func(time.Duration) (record.Answer, error) { return recorded, nil }
			s.always(look, nil)
			test(s)
		})
	}
	withoutFiles := record.Answer{Text: openingToEnd, OmitsFiles: true}
	stale := showing(provider.Finished, opening)

	ahead("is enough where it lists the files", record.Answer{Text: openingToEnd}, stale, func(s *scene) {
		s.want(session.Saving, "", openingToEnd)
		s.wantTime(0, catchUp)
		s.wantNoted(ledger.PartUnread, false)
	})
	ahead("warns of a page that never shows the end", withoutFiles, stale, func(s *scene) {
		s.want(session.Saving, "", openingToEnd)
		s.wantNoted(ledger.PartUnread, true)
	})
	ahead("warns of a frozen page", withoutFiles, showing(provider.Writing, openingToEnd), func(s *scene) {
		s.want(session.Saving, "", openingToEnd)
		s.wantNoted(ledger.PartUnread, true)
	})
	ahead("waits for a page that catches up", withoutFiles, stale, func(s *scene) {
		s.from(cardTime/2, showing(provider.Finished, openingToEnd), nil)
		s.want(session.Saving, "", openingToEnd)
		s.wantNoted(ledger.PartUnread, false)
	})
	ahead("reloads a page that does not", withoutFiles, stale, func(s *scene) {
		page := &catchingUp{scene: s}
		if err := s.watcher.Run(s.Context(), page); err != nil || page.reloads != 1 {
			s.Errorf("%d reloads and error %v, want one reload", page.reloads, err)
		}
		s.wantNoted(ledger.PartUnread, false)
	})
	cited := record.Answer{Text: openingToEnd + " [A Gazetteer of Brooks, Groves and Dunes](https://example.test/g)", OmitsFiles: true}
	ahead("does not wait for a citation's title", cited, showing(provider.Finished, openingToEnd), func(s *scene) {
		s.want(session.Saving, "", cited.Text)
		s.wantTime(0, catchUp)
		s.wantNoted(ledger.PartUnread, false)
	})
}

//go:build unix

package httpapi

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/testworld"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

func TestAStoreThatWentTakesNoJob(t *testing.T) {
	t.Parallel()
	for name, harm := range map[string]func(path string) error{
		"deleted":     func(path string) error { return os.RemoveAll(filepath.Dir(path)) },
		"copied over": func(path string) error { return os.Truncate(path, 4096) },
		"replaced": func(path string) error {
			must(t, os.WriteFile(path+".other", make([]byte, 4<<20), 0o600))
			return os.Rename(path+".other", path)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home := t.TempDir()
			s := startService(t, browserless(t, home), Config{})
			// Once this job has failed for want of Chrome, the queue has started and is idle.
			s.call("GET", "/v1/sessions/"+s.submit(`{"prompt":"a","timeout":0.001}`)+"?wait=2m", "")
			s.expect(s.call("GET", "/healthz", ""), http.StatusOK, "")
			must(t, harm(filepath.Join(home, "webai.db")))
			s.expect(s.call("GET", "/healthz", ""), http.StatusServiceUnavailable, "")
			s.expect(s.call("POST", "/v1/sessions", `{"prompt":"a"}`), http.StatusInternalServerError, ledger.StoreUnreadable)
		})
	}
}

func TestAJobWaitsForTheNetworkForItsBudget(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Site.Close()
	client := w.Engine()
	s := startService(t, client, Config{})
	patient := s.submit(`{"prompt":"a","vendor":"claude"}`)
	// This budget is spent before the first try, which must not count against it.
	hasty := s.call("GET", "/v1/sessions/"+s.submit(`{"prompt":"b","timeout":0.001}`)+"?wait=2m", "")
	if !ledger.Is(hasty.Err(), ledger.SiteError) || !hasty.Unsent || len(hasty.Observations) != 1 || hasty.Observations[0].Count != 2 {
		t.Errorf("past its budget, got %s", hasty.body)
	}
	awaitEvent(w, client, patient, string(ledger.SiteUnreachable))
	if got := client.Show(w.Ctx, patient); got.State != session.Queued {
		t.Errorf("within its budget, got %+v", got)
	}
}

func TestAStuckJobGivesUpItsPlace(t *testing.T) {
	t.Parallel()
	client := browserless(t, t.TempDir(), func(config *contract.Config) { config.Tabs.ActivePerVendor = 1 })
	s := startService(t, client, Config{})
	awaitTry := func(id string) {
		ctx, seen := context.WithTimeout(t.Context(), 2*time.Minute)
		defer seen()
		_ = client.Follow(ctx, id, 0, func(event session.Event) {
			if event.Event == string(ledger.LivenessUnverified) {
				seen()
			}
		})
		if !errors.Is(ctx.Err(), context.Canceled) {
			t.Fatalf("no worker took %s", id)
		}
	}
	first := s.submit(`{"prompt":"first"}`)
	awaitTry(first)
	// As if it had been sent before Chrome went. With no last look to be had, its clock cannot end it.
	_, err := client.Update(t.Context(), first, func(r *session.Record) error {
		r.State = session.Sent
		r.Clock.Start(session.Instant{Wall: time.Now().Add(-time.Minute)})
		return nil
	})
	if err != nil || client.IsOverdue(t.Context(), first) {
		t.Fatalf("within its budget it is overdue, or: %v", err)
	}
	_, err = client.Update(t.Context(), first, func(r *session.Record) error {
		r.Clock.Budget = time.Second
		return nil
	})
	must(t, err)
	awaitTry(s.submit(`{"prompt":"second"}`))
	if got := client.Show(t.Context(), first); got.State != session.Sent {
		t.Errorf("the first is %+v", got)
	}
}

//go:build unix

package httpapi

import (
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
	w := testworld.New(t)
	client := w.Engine(func(config *contract.Config) { config.Tabs.ActivePerVendor = 1 })
	s := startService(t, client, Config{})
	first := s.submit(`{"prompt":"first"}`)
	reply := w.Reply()
	awaitEvent(w, client, first, string(session.Sent))
	// With no page to be had, its clock cannot end it.
	w.Proxy.Fail("Runtime.callFunctionOn", "Runtime.evaluate")
	_, err := client.Update(w.Ctx, first, func(r *session.Record) error {
		r.Clock.Budget = time.Millisecond
		return nil
	})
	must(t, err)
	second := s.submit(`{"prompt":"second"}`)
	awaitEvent(w, client, second, string(ledger.LivenessUnverified))
	if got := client.Show(w.Ctx, first); got.State != session.Sent {
		t.Fatalf("the first is %+v", got)
	}
	reply.Finish("Late.")
	w.Site.Auto(echo)
	w.Proxy.Fail()
	s.expectAnswer(first, "Late.")
	s.expectAnswer(second, "Answer to second")
}

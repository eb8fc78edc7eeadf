package server

import (
	"net/http"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/internal/inside"
)

// health says whether the service can take a job, for which it needs the store and no browser.
func (s *Server) health(w http.ResponseWriter, r *http.Request) error {
	status := http.StatusOK
	if _, err := s.client.Inside(inside.Pass).Count(r.Context(), webai.Filter{Status: "submitting"}); err != nil {
		status = http.StatusServiceUnavailable
	}
	writeJSON(w, status, map[string]bool{"ok": status == http.StatusOK})
	return nil
}

type probedLease struct {
	webai.Lease
	Liveness string `json:"liveness"`
}

func (s *Server) leases(w http.ResponseWriter, r *http.Request) error {
	leases, err := s.client.Leases(r.Context())
	if err != nil {
		return err
	}
	probed := make([]probedLease, len(leases))
	for at, liveness := range s.client.Inside(inside.Pass).Liveness(r.Context(), leases) {
		probed[at] = probedLease{leases[at], liveness}
	}
	writeJSON(w, http.StatusOK, map[string]any{"ok": true, "leases": probed})
	return nil
}

func (s *Server) doctor(w http.ResponseWriter, r *http.Request) error {
	sites, err := boolParameter(r, "sites", false)
	if err != nil {
		return err
	}
	ctx, done := s.untilDrain(r)
	defer done()
	diagnosis, err := s.client.Doctor(ctx, webai.DoctorOptions{SkipSites: !sites})
	if err == nil {
		writeJSON(w, http.StatusOK, diagnosis)
	}
	return err
}

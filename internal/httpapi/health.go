package httpapi

import (
	"net/http"

	"github.com/webai-cli/webai/contract"
)

// health says whether the service can take a job, for which it needs the store and no browser.
func (s *Server) health(w http.ResponseWriter, r *http.Request) error {
	status := http.StatusOK
	if _, err := s.client.Count(r.Context(), contract.Filter{Status: "submitting"}); err != nil {
		status = http.StatusServiceUnavailable
	}
	writeJSON(w, status, map[string]bool{"ok": status == http.StatusOK})
	return nil
}

type probedLease struct {
	contract.Lease
	Liveness string `json:"liveness"`
}

func (s *Server) leases(w http.ResponseWriter, r *http.Request) error {
	leases, err := s.client.Leases(r.Context())
	if err != nil {
		return err
	}
	probed := make([]probedLease, len(leases))
	for at, liveness := range s.client.Browsers.Liveness(r.Context(), leases) {
		probed[at] = probedLease{leases[at], liveness.String()}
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
	diagnosis, err := s.client.Doctor().Diagnose(ctx, contract.DoctorOptions{SkipSites: !sites})
	if err == nil {
		writeJSON(w, http.StatusOK, diagnosis)
	}
	return err
}

package httpapi

import (
	"context"
	"net/http"
	"time"

	"github.com/webai-cli/webai/internal/dashboard"
)

// chromeTime is how long Chrome has to answer before the dashboard says that it does not.
const chromeTime = 4 * time.Second

// service tells what a prompt may ask for, and whether it can go out now.
func (s *Server) service(w http.ResponseWriter, r *http.Request) error {
	ctx, cancel := context.WithTimeout(r.Context(), chromeTime)
	defer cancel()
	running := s.client.Browsers.Status(ctx).Running
	writeJSON(w, http.StatusOK, map[string]any{"ok": true, "node": s.client.Node(), "sites": s.config.Vendors, "chromeRunning": running})
	return nil
}

func (s *Server) related(w http.ResponseWriter, r *http.Request) error {
	related, err := s.client.Related(r.Context(), r.PathValue("id"))
	if err == nil {
		writeJSON(w, http.StatusOK, map[string]any{"ok": true, "thread": related.Thread, "beside": related.Beside})
	}
	return err
}

func (s *Server) rendered(w http.ResponseWriter, r *http.Request) error {
	text, files, err := s.client.LinkedText(r.Context(), r.PathValue("id"))
	if err == nil {
		writeJSON(w, http.StatusOK, map[string]any{"ok": true, "html": dashboard.Render(text, files...)})
	}
	return err
}

// Welcome says where the dashboard is and how to sign in to it. It does not give the token away, for it ends up in logs.
func (s *Server) Welcome(tokenGiven bool) string {
	source := "the value of WEBAI_TOKEN"
	if !tokenGiven {
		source = "the token in " + tokenFile(s.client.Config().Home)
	}
	return "The dashboard is at " + s.URL() + "/ (sign in with " + source + ")."
}

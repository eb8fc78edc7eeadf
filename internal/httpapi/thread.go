package httpapi

import (
	"cmp"
	"fmt"
	"net/http"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/thread"
	"github.com/webai-cli/webai/session"
)

// thread serves a conversation as data, or as a document to download.
func (s *Server) thread(w http.ResponseWriter, r *http.Request) error {
	format := cmp.Or(r.URL.Query().Get("format"), "json")
	if format != "json" && format != "markdown" {
		return badRequest("format is json or markdown, not %q", format)
	}
	found, err := s.client.Thread(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	if format == "json" {
		writeJSON(w, http.StatusOK, struct {
			OK bool `json:"ok"`
			contract.Thread
		}{true, found})
		return nil
	}
	header := w.Header()
	header.Set("Content-Type", "text/markdown; charset=utf-8")
	header.Set("Content-Disposition", `attachment; filename="thread.md"`)
	header.Set("Content-Security-Policy", "sandbox; default-src 'none'")
	fmt.Fprint(w, thread.Markdown(found, func(int, session.Artifact) string { return "" }))
	return nil
}

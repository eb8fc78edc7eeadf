package httpapi

import (
	"cmp"
	"context"
	"mime"
	"net/http"
	"time"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/api"
	"github.com/webai-cli/webai/internal/option"
)

const defaultListLimit = 100

func (s *Server) list(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	limit, badLimit := wholeNumber("limit", query.Get("limit"), defaultListLimit)
	brief, badBrief := boolParameter(r, "brief", false)
	if err := cmp.Or(badLimit, badBrief); err != nil {
		return err
	}
	sessions, err := s.client.Sessions(r.Context(), contract.Filter{
		Status: query.Get("status"), Vendor: query.Get("vendor"), Label: query.Get("label"), Search: query.Get("search"), Before: query.Get("before"),
		Limit: cmp.Or(limit, -1), Brief: brief,
	})
	if err == nil {
		writeJSON(w, http.StatusOK, api.Sessions{OK: true, Sessions: sessions})
	}
	return err
}

func (s *Server) show(w http.ResponseWriter, r *http.Request) error {
	var wait contract.Duration
	if err := wait.UnmarshalText([]byte(cmp.Or(r.URL.Query().Get("wait"), "0"))); err != nil {
		return badRequest("wait: %w", err)
	}
	brief, err := boolParameter(r, "brief", false)
	if err != nil {
		return err
	}
	ctx, done := s.untilDrain(r)
	defer done()
	ctx, cancel := context.WithTimeout(ctx, time.Duration(wait))
	defer cancel()
	reply(w, http.StatusOK, s.client.Await(ctx, r.PathValue("id"), brief))
	return nil
}

func (s *Server) infer(w http.ResponseWriter, r *http.Request) error {
	id, err := s.client.Infer(r.Context(), r.URL.Query().Get("vendor"))
	if err == nil {
		reply(w, http.StatusOK, s.client.Show(r.Context(), id))
	}
	return err
}

// handOver serves a call that leaves a session to the queue.
func (s *Server) handOver(call func(context.Context, string, contract.Options) contract.Result) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, r *http.Request) error {
		values, err := readForm(w, r, option.HTTPPoll)
		if err != nil {
			return err
		}
		result := call(r.Context(), r.PathValue("id"), values.Options)
		status := http.StatusAccepted
		if !result.EndedAt.IsZero() {
			status = http.StatusOK
		}
		reply(w, status, result)
		return nil
	}
}

func (s *Server) stop(w http.ResponseWriter, r *http.Request) error {
	if err := readJSON(w, r, &struct{}{}); err != nil {
		return err
	}
	// A client that hangs up must not leave the session cancelled and the site still writing.
	if result := s.client.Stop(context.WithoutCancel(r.Context()), r.PathValue("id")); result.EndedAt.IsZero() {
		replyToAct(w, result)
	} else {
		reply(w, http.StatusOK, result)
	}
	return nil
}

func (s *Server) extend(w http.ResponseWriter, r *http.Request) error {
	var extension api.Extension
	if err := readJSON(w, r, &extension); err != nil {
		return err
	}
	replyToAct(w, s.client.Extend(r.Context(), r.PathValue("id"), time.Duration(extension.By)))
	return nil
}

// artifact serves what a model wrote, which must never run as a page of the service.
func (s *Server) artifact(w http.ResponseWriter, r *http.Request) error {
	file, artifact, err := s.client.OpenArtifact(r.Context(), r.PathValue("id"), r.PathValue("label"))
	if err != nil {
		return err
	}
	defer file.Close()
	header := w.Header()
	header.Set("Content-Type", cmp.Or(artifact.MimeType, "application/octet-stream"))
	header.Set("Content-Disposition", cmp.Or(mime.FormatMediaType("attachment", map[string]string{"filename": artifact.Label}), "attachment"))
	header.Set("Content-Security-Policy", "sandbox; default-src 'none'")
	header.Set("ETag", `"`+artifact.SHA256+`"`)
	http.ServeContent(w, r, "", time.Time{}, file)
	return nil
}

package httpapi

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/ledger"
)

func hostName(hostPort string) string {
	if host, _, err := net.SplitHostPort(hostPort); err == nil {
		hostPort = host
	}
	return strings.ToLower(strings.Trim(hostPort, "[]"))
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || (err == nil && address.IsLoopback())
}

// foreign refuses a name that was rebound to this machine, and a request from another site's page.
// The port in Host is free, for tunnels; a page on another port is another site.
func (s *Server) foreign(r *http.Request) error {
	if host := hostName(r.Host); !isLoopback(host) && !slices.Contains(s.config.AllowHosts, host) {
		return ledger.Fail(ledger.Unauthorized, "the service does not answer to the host %q", host).Hint("If that is its name, start it with --allow-host.")
	}
	for _, origin := range r.Header.Values("Origin") {
		if page, err := url.Parse(origin); err != nil || !strings.EqualFold(page.Host, r.Host) {
			return ledger.Fail(ledger.Unauthorized, "the service takes no requests from pages of %q", origin).Hint("Call it from a program. A proxy must pass the Host header on unchanged.")
		}
	}
	return nil
}

// guard is in front of every route.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		if err := s.foreign(r); err != nil {
			writeJSON(w, http.StatusForbidden, contract.Failure(err))
			return
		}
		next.ServeHTTP(w, r)
	})
}

// private is in front of every route that shows or changes data.
func (s *Server) private(next http.Handler) http.Handler {
	want := sha256.Sum256([]byte(s.config.Token))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		switch got := sha256.Sum256([]byte(strings.TrimSpace(token))); {
		case subtle.ConstantTimeCompare(got[:], want[:]) != 1 || !strings.EqualFold(scheme, "Bearer"):
			w.Header().Set("WWW-Authenticate", `Bearer realm="webai"`)
			fail(w, ledger.Fail(ledger.Unauthorized, "the token is missing or wrong"))
		case r.ContentLength > s.config.MaxBody:
			fail(w, bodyError(&http.MaxBytesError{Limit: s.config.MaxBody}))
		default:
			r.Body = http.MaxBytesReader(w, r.Body, s.config.MaxBody)
			next.ServeHTTP(w, r)
		}
	})
}

// untilDrain returns a context for a wait, which also ends when the service stops.
func (s *Server) untilDrain(r *http.Request) (context.Context, func()) {
	ctx, cancel := context.WithCancel(r.Context())
	stop := context.AfterFunc(s.draining, cancel)
	return ctx, func() { stop(); cancel() }
}

// streaming ends a handler's waits when the service stops.
func (s *Server) streaming(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, done := s.untilDrain(r)
		defer done()
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}

type statusWriter struct {
	http.ResponseWriter
	status int
}

func (w *statusWriter) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

func (w *statusWriter) Flush() { _ = http.NewResponseController(w.ResponseWriter).Flush() }

func (w *statusWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// logged names a request by its route's pattern, which holds nothing that a client wrote.
func (s *Server) logged(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		began, writer := time.Now(), &statusWriter{w, http.StatusOK}
		next.ServeHTTP(writer, r)
		level := slog.LevelInfo
		if r.Method == http.MethodGet && writer.status < http.StatusBadRequest {
			level = slog.LevelDebug
		}
		s.config.Log.Log(r.Context(), level, "request", "route", r.Pattern, "status", writer.status, "took", time.Since(began).Round(time.Millisecond), "from", r.RemoteAddr)
	})
}

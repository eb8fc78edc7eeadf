package httpapi

import (
	"net/http"
	"strings"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/dashboard"
	"github.com/webai-cli/webai/internal/mcp"
	"github.com/webai-cli/webai/ledger"
)

// route is one operation of openapi.json. Those under /v1 need the token.
type route struct {
	pattern string
	query   []string
	// serve writes the reply, or returns the error that is to be the reply.
	serve func(http.ResponseWriter, *http.Request) error
}

func (s *Server) routes() []route {
	return []route{
		{"POST /v1/sessions", nil, s.submit},
		{"POST /v1/batches", nil, s.submitBatch},
		{"POST /v1/adoptions", nil, s.adopt},
		{"POST /v1/inferences", []string{"vendor"}, s.infer},
		{"GET /v1/sessions", []string{"status", "vendor", "label", "search", "limit", "before", "brief"}, s.list},
		{"GET /v1/sessions/{id}", []string{"wait", "brief"}, s.show},
		{"GET /v1/sessions/{id}/thread", []string{"format"}, s.thread},
		{"GET /v1/sessions/{id}/events", []string{"follow"}, s.events},
		{"GET /v1/sessions/{id}/rendered", nil, s.rendered},
		{"GET /v1/sessions/{id}/related", nil, s.related},
		{"GET /v1/sessions/{id}/artifacts/{label}", nil, s.artifact},
		{"POST /v1/sessions/{id}/poll", nil, s.handOver(s.queue.HandOff)},
		{"POST /v1/sessions/{id}/resume", nil, s.handOver(s.queue.Resume)},
		{"POST /v1/sessions/{id}/stop", nil, s.stop},
		{"POST /v1/sessions/{id}/extend", nil, s.extend},
		{"GET /v1/service", nil, s.service},
		{"GET /v1/leases", nil, s.leases},
		{"GET /v1/doctor", []string{"sites"}, s.doctor},
		{"GET /healthz", nil, s.health},
		{"GET /metrics", nil, s.metrics.serve},
		{"GET /openapi.json", nil, serveOpenAPI},
	}
}

func (route route) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	err := checkQuery(r, route.query)
	if err == nil {
		err = route.serve(w, r)
	}
	if err != nil {
		fail(w, err)
	}
}

func (s *Server) handler() http.Handler {
	mux, methods := http.NewServeMux(), map[string][]string{}
	for _, route := range s.routes() {
		if method, path, _ := strings.Cut(route.pattern, " "); strings.HasPrefix(path, "/v1/") {
			mux.Handle(route.pattern, s.private(route))
			methods[path] = append(methods[path], method)
		} else {
			mux.Handle(route.pattern, route)
		}
	}
	for path, allowed := range methods {
		mux.Handle(path, s.private(noRoute(http.StatusMethodNotAllowed, allowed)))
	}
	mux.Handle("/v1/", s.private(noRoute(http.StatusNotFound, nil)))
	mux.Handle("/mcp", s.private(s.streaming(s.intake.metered(mcp.Handler(s.client, s.queue)))))
	mux.Handle("/", dashboard.Handler())
	return s.logged(s.guard(mux))
}

func noRoute(status int, allowed []string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header()["Allow"] = allowed
		writeJSON(w, status, contract.Failure(ledger.Fail(ledger.Invalid, "there is no route %s %s", r.Method, r.URL.Path).Hint("/openapi.json lists them.")))
	}
}

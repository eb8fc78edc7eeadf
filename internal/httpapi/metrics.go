package httpapi

import (
	"context"
	"net/http"
	"slices"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/engine"
	"github.com/webai-cli/webai/session"
)

// metrics are counts under fixed labels. They hold nothing of any one session, and so need no token.
type metrics struct {
	client  *engine.Engine
	handler http.Handler

	outcomes, warnings, probes *prometheus.CounterVec
	finishLag                  prometheus.Histogram
	depth, open                *prometheus.Desc
}

func newMetrics(client *engine.Engine) *metrics {
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return prometheus.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	m := &metrics{
		client:   client,
		outcomes: counter("webai_sessions_total", "Sessions that ended under this node, by their final state.", "vendor", "outcome"),
		warnings: counter("webai_warnings_total", "Warnings of the sessions that ended under this node.", "code"),
		probes:   counter("webai_probes_total", "Probes of a session's tab.", "verdict"),
		finishLag: prometheus.NewHistogram(prometheus.HistogramOpts{
			Name: "webai_finish_lag_seconds", Help: "Time from storing a whole answer to the session's end, which is that of saving its files.",
			Buckets: prometheus.ExponentialBuckets(0.005, 4, 9),
		}),
		depth: prometheus.NewDesc("webai_queue_depth", "Sessions in the store that wait to be sent.", []string{"vendor"}, nil),
		open:  prometheus.NewDesc("webai_sessions_open", "Sessions in the store that have not ended.", []string{"state"}, nil),
	}
	for _, verdict := range []string{"alive", "gone", "unknown"} {
		m.probes.WithLabelValues(verdict)
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(m, m.outcomes, m.warnings, m.probes, m.finishLag)
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	m.handler = promhttp.HandlerFor(registry, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError})
	return m
}

func (m *metrics) serve(w http.ResponseWriter, r *http.Request) error {
	m.handler.ServeHTTP(w, r)
	return nil
}

func (m *metrics) Describe(into chan<- *prometheus.Desc) {
	into <- m.depth
	into <- m.open
}

// Collect leaves out what it cannot count, rather than report 0.
func (m *metrics) Collect(into chan<- prometheus.Metric) {
	gauge := func(desc *prometheus.Desc, filter contract.Filter, label string) {
		if count, err := m.client.Count(context.Background(), filter); err == nil {
			into <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(count), label)
		}
	}
	for _, vendor := range m.client.Sites.Names() {
		gauge(m.depth, contract.Filter{Status: string(session.Queued), Vendor: vendor}, vendor)
	}
	for _, state := range session.OpenStates() {
		gauge(m.open, contract.Filter{Status: string(state)}, string(state))
	}
}

func (m *metrics) probed(liveness string) { m.probes.WithLabelValues(liveness).Inc() }

func (m *metrics) ended(result contract.Result) {
	for _, observation := range result.Observations {
		m.warnings.WithLabelValues(string(observation.Code)).Inc()
	}
	events, _ := m.client.Events(context.Background(), result.SessionID)
	if at := slices.IndexFunc(events, func(event session.Event) bool { return event.Event == string(session.Saving) }); at >= 0 {
		m.finishLag.Observe(result.EndedAt.Sub(events[at].At).Seconds())
	}
	m.outcomes.WithLabelValues(result.Vendor, string(result.State)).Inc()
}

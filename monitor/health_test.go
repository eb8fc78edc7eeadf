package monitor

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/session"
)

// virtual runs a subtest on virtual time.
func virtual(t *testing.T, name string, test func(*testing.T)) {
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTabHealth(t *testing.T) {
	const closed, recovered = session.EventTabClosed, session.EventTabRecovered
	for _, c := range []struct {
		probes []cdp.Liveness
		want   []string
	}{
		{[]cdp.Liveness{cdp.Alive, cdp.Gone, cdp.Alive}, []string{closed, recovered}},
		{[]cdp.Liveness{cdp.Alive, cdp.Unknown, cdp.Alive}, nil},
		{[]cdp.Liveness{cdp.Gone, cdp.Gone}, []string{closed}},
		{[]cdp.Liveness{cdp.Gone, cdp.Unknown, cdp.Gone}, []string{closed}},
	} {
		r := &session.Record{TargetID: "tab"}
		for _, probe := range c.probes {
			NoteTab(r, probe, time.Now())
		}
		var got []string
		events, _ := r.Drain()
		for _, event := range events {
			got = append(got, event.Event)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%v gave %q, want %q", c.probes, got, c.want)
		}
	}
}

//go:build fleet && unix

package httpapi

import (
	"syscall"
	"testing"
)

func TestFleetFencesOutAFrozenNode(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	a, _ := f.node("a", "team")
	id := a.submit(`{"prompt":"frozen"}`)
	reply := f.Reply()
	awaitEvent(f.World, f.reader, id, "sent")
	b, _ := f.node("b", "team")
	must(t, a.Process.Signal(syscall.SIGSTOP))
	echo(reply)
	taken := b.expectAnswer(id, "Answer to frozen")

	// It has one tab for the site, so its next answer shows that it has let go of the first.
	b.kill()
	must(t, a.Process.Signal(syscall.SIGCONT))
	f.Site.Auto(echo)
	a.expectAnswer(a.submit(`{"prompt":"awake"}`), "Answer to awake")
	if after := a.expectAnswer(id, "Answer to frozen"); after.Node != "b" || !after.EndedAt.Equal(taken.EndedAt) {
		t.Errorf("the session ended on %s at %s, and is now %+v", taken.Node, taken.EndedAt, after)
	}
}

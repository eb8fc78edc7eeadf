//go:build unix

package e2e_test

import (
	"syscall"
	"testing"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/internal/testworld"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

func TestStoppedWatcher(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Write("home/config.toml", `heartbeat = "700ms"`)
	client := w.Client()
	watched := func(prompt string) (string, *testworld.Process, func()) {
		sent, reply := w.Send(client, webai.Request{Prompt: prompt}, webai.Options{})
		poll := w.Start("poll", "--session", sent.SessionID, "--json")
		reply.Say("An")
		untilEvent(t, w, client, sent.SessionID, session.EventProgress)
		return sent.SessionID, poll, func() { reply.Finish("swer.") }
	}
	// Holding the lock meanwhile makes sure that it is not stopped inside a transaction.
	freeze := func(poll *testworld.Process) {
		db, _, err := w.Engine().Database(w.Ctx)
		w.Must(err)
		tx, err := db.BeginTx(w.Ctx, nil)
		w.Must(err)
		w.Must(poll.Process.Signal(syscall.SIGSTOP))
		w.Must(tx.Rollback())
	}

	t.Log("the watchdog stops a zombie, and leaves a healthy watcher alone")
	zombieID, zombie, finishZombie := watched("zombie")
	healthyID, healthy, finishHealthy := watched("healthy")
	freeze(zombie)
	finishZombie()
	for client.Show(w.Ctx, zombieID).State != session.Complete && w.Ctx.Err() == nil {
		_, err := client.Reconcile(w.Ctx)
		w.Must(err)
	}
	if result := client.Show(w.Ctx, zombieID); zombie.Wait() != -1 || result.Answer() != "Answer." || !carriesWarning(result, ledger.WatcherReplaced) {
		t.Errorf("the zombie was not replaced: %+v", result)
	}
	finishHealthy()
	if result, exit := healthy.Result(); exit != 0 || result.SessionID != healthyID || len(result.Warnings) > 0 {
		t.Errorf("the healthy watcher ended with %d and %v", exit, result.Warnings)
	}

	t.Log("a watcher that wakes after being fenced out writes nothing")
	sleeperID, sleeper, finishSleeper := watched("sleeper")
	freeze(sleeper)
	finishSleeper()
	taken := client.Poll(w.Ctx, sleeperID, webai.Options{})
	requireAnswer(t, taken, "Answer.")
	events := len(eventNames(t, w, client, sleeperID))
	w.Must(sleeper.Process.Signal(syscall.SIGCONT))
	if woken, _ := sleeper.Result(); woken.Artifacts[0] != taken.Artifacts[0] || len(eventNames(t, w, client, sleeperID)) != events {
		t.Errorf("the woken watcher has %+v", woken)
	}
}

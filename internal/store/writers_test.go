package store

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/webai-cli/webai/lease"
	"github.com/webai-cli/webai/session"
)

const (
	writerPlace                = "WEBAI_TEST_WRITER" // makes the test binary one of the writers
	processes, writers, rounds = 4, 4, 5
)

func TestMain(m *testing.M) {
	if place := os.Getenv(writerPlace); place != "" {
		if err := writeSideBySide(place); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	goleak.VerifyTestMain(m)
}

func writeSideBySide(place string) error {
	s, err := storeAt(place)
	if err != nil {
		return err
	}
	errs := make([]error, writers)
	var all sync.WaitGroup
	for at := range errs {
		all.Go(func() { errs[at] = compete(s, fmt.Sprintf("W%d-%d", os.Getpid(), at)) })
	}
	all.Wait()
	return errors.Join(append(errs, s.Close())...)
}

// compete races for all that only one may win, and adds to all that each may add to.
func compete(s *Store, name string) error {
	id, err := idOf(s.Create(ctx, &session.Record{ID: name, State: session.Queued, Key: "key"}, nil))
	if err != nil {
		return err
	} else if id == "" {
		id = name
	}
	if _, err := s.Update(ctx, id, func(r *session.Record) error { return r.Move(session.Submitting, now) }); err != nil && !errors.Is(err, session.ErrState) {
		return err
	}
	_, err = s.Succeed(ctx, &session.Record{ID: "after-" + name, Predecessor: id})
	for round := 0; round < rounds && err == nil; round++ {
		_, err = s.Update(ctx, id, func(r *session.Record) error {
			r.Clock.Progress++
			r.Emit(now.Wall, session.EventProgress, name)
			return nil
		})
		err = errors.Join(err, s.EditHold(ctx, "hold", func(hold *session.Hold) { hold.Count++ }), s.EditLeases(ctx, "", func(leases []lease.Lease) []lease.Lease {
			return append(leases, lease.Lease{ID: fmt.Sprint(len(leases))})
		}))
	}
	return err
}

// testManyWriters starts on a database that has yet to be made, which they race for too.
func testManyWriters(r rig) {
	program, err := os.Executable()
	r.must(err)
	var all sync.WaitGroup
	for range processes {
		all.Go(func() {
			command := exec.CommandContext(r.Context(), program)
			command.Env = append(os.Environ(), writerPlace+"="+r.place)
			if output, err := command.CombinedOutput(); err != nil {
				r.Errorf("%v: %s", err, output)
			}
		})
	}
	all.Wait()

	const writes = processes * writers * rounds
	r.got(r.s.Count(ctx, Filter{}))(2) // the key's session, and its one successor
	record, err := r.s.ByKey(ctx, "key")
	r.must(err)
	r.got(record.Clock.Progress, err)(writes)
	events, err := r.s.Events(ctx, record.ID, 0)
	r.got(len(events), err)(writes + 1) // and one submit
	hold, err := r.s.Hold(ctx, "hold")
	r.got(hold.Count, err)(writes)
	leases, err := r.s.Leases(ctx, "")
	r.got(len(leases), err)(writes)
	r.must(r.s.Check(ctx))
}

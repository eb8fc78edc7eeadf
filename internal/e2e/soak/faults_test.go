//go:build soak && unix

package soak

import (
	"context"
	"math/rand/v2"
	"slices"
	"syscall"
	"time"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/fixtures"
)

// fault reports whether it found something to hit.
type fault struct {
	name   string
	inject func(*rand.Rand) bool
}

// deck has thirty faults, so that even a short soak meets every kind.
func (s *soak) deck() []fault {
	return slices.Concat(
		slices.Repeat([]fault{{"webai killed", s.killCall}}, 8),
		slices.Repeat([]fault{{"CDP cut", s.outage(fixtures.Up)}}, 2),
		slices.Repeat([]fault{{"tab closed", s.onTab(s.browser.CloseTab)}}, 3),
		slices.Repeat([]fault{{"tab crashed", s.onTab(s.browser.Crash)}}, 2),
		slices.Repeat([]fault{{"tab navigated", s.takeTab}}, 2),
		slices.Repeat([]fault{{"webai stopped and continued", s.freeze(heartbeat)}}, 2),
		slices.Repeat([]fault{{"cleanup run", s.run("lease", "cleanup")}}, 2),
		slices.Repeat([]fault{{"reconcile run", s.run("reconcile")}}, 2),
		[]fault{
			{"cleanup run with no pool", s.run("lease", "cleanup", "--pool-ttl", "1ms")},
			{"webai stopped until its heartbeat is stale", s.freeze(6 * heartbeat)},
			{"CDP refusing", s.outage(fixtures.Refusing)},
			{"CDP hanging", s.outage(fixtures.Hanging)},
			{"CDP garbling", s.outage(fixtures.Garbling)},
			{"CDP stalled", s.stall},
			{"Chrome restarted", s.restart},
		},
	)
}

func (s *soak) misbehave(random *rand.Rand, due <-chan struct{}) {
	var deck []fault
	for range due {
		if len(deck) == 0 {
			deck = s.deck()
			random.Shuffle(len(deck), func(a, b int) { deck[a], deck[b] = deck[b], deck[a] })
		}
		for range 4 {
			linger(random, 400*time.Millisecond)
			if deck[0].inject(random) {
				s.faults.add(deck[0].name)
				for _, r := range s.running(func(running) bool { return true }) {
					r.note("(somewhere: %s)", deck[0].name)
				}
				break
			}
		}
		deck = deck[1:]
	}
}

func linger(random *rand.Rand, most time.Duration) {
	time.Sleep(time.Duration(random.Int64N(int64(most))))
}

func pick[T any](random *rand.Rand, all []T) (one T, found bool) {
	if len(all) == 0 {
		return one, false
	}
	return all[random.IntN(len(all))], true
}

func (s *soak) running(fits func(running) bool) (all []running) {
	for _, j := range s.jobs {
		if r := j.now(); r.kill != nil && fits(r) {
			all = append(all, r)
		}
	}
	return all
}

func (s *soak) killCall(random *rand.Rand) bool {
	victim, found := pick(random, s.running(func(running) bool { return true }))
	if found {
		victim.kill()
	}
	return found
}

// freeze stops a process, and has reconcile meet it before it goes on.
func (s *soak) freeze(d time.Duration) func(*rand.Rand) bool {
	return func(random *rand.Rand) bool {
		victim, found := pick(random, s.running(func(r running) bool { return r.process != nil }))
		if !found || victim.process.Signal(syscall.SIGSTOP) != nil {
			return false
		}
		victim.note("stopped for %s", d)
		s.background.Go(func() {
			if time.Sleep(d); d > heartbeat {
				s.run("reconcile")(nil)
				time.Sleep(2 * heartbeat)
			}
			_ = victim.process.Signal(syscall.SIGCONT) // The watchdog may have killed it.
		})
		return true
	}
}

func (s *soak) run(args ...string) func(*rand.Rand) bool {
	return func(*rand.Rand) bool {
		s.background.Go(func() {
			command := s.command(s.ctx, args...)
			// Exit 3 is an outage, and 1 a close that failed in one.
			if output, err := command.CombinedOutput(); err != nil && !slices.Contains([]int{1, 3}, command.ProcessState.ExitCode()) {
				s.t.Errorf("%q: %v: %s", args, err, output)
			}
		})
		return true
	}
}

func (s *soak) outage(mode fixtures.Mode) func(*rand.Rand) bool {
	return func(random *rand.Rand) bool {
		if mode != fixtures.Up {
			_ = s.proxy.SetMode(mode)
			linger(random, time.Second)
		}
		// Another connection may hold the port for a moment as its source.
		for s.proxy.SetMode(fixtures.Up) != nil && s.ctx.Err() == nil {
			time.Sleep(100 * time.Millisecond)
		}
		return true
	}
}

// stall ends in a cut, as it does on a real link, which never loses one command alone.
func (s *soak) stall(random *rand.Rand) bool {
	s.proxy.Stall("Runtime.callFunctionOn", "Target.getTargets", "Target.closeTarget", "IO.read")
	linger(random, 1500*time.Millisecond)
	s.proxy.Stall()
	return s.outage(fixtures.Up)(random)
}

// onTab hits any tab of webai's, whatever it is doing.
func (s *soak) onTab(hit func(context.Context, string) error) func(*rand.Rand) bool {
	return func(random *rand.Rand) bool {
		ctx, cancel := context.WithTimeout(s.ctx, 5*time.Second)
		defer cancel()
		tabs, _ := s.browser.Tabs(ctx)
		tab, found := pick(random, slices.DeleteFunc(tabs, func(tab cdp.TabInfo) bool { return s.user.has(tab.ID) }))
		return found && hit(ctx, tab.ID) == nil
	}
}

func (s *soak) restart(*rand.Rand) bool {
	s.checkUserTabs()
	err := s.browser.Restart(s.ctx)
	if err == nil {
		err = s.sitDown()
	}
	if err != nil {
		s.t.Errorf("restarting Chrome: %v", err)
	}
	return true
}

//go:build soak && unix

package soak

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"
	"golang.org/x/sync/errgroup"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/internal/testworld"
)

const sessionsAtOnce = 8

// The broken promises, of which there must be none.
const (
	wrongAnswers   = "wrong answers"
	doubleSends    = "double sends"
	lostArtifacts  = "lost artifacts"
	neverEnded     = "sessions with no honest end"
	unanswered     = "finished answers not fetched"
	tabsTouched    = "user's tabs touched"
	tabsLeft       = "tabs left"
	leasesLeft     = "leases left"
	goroutinesLeft = "goroutines left"
)

type soak struct {
	t       *testing.T
	ctx     context.Context
	home    string
	binary  string
	site    *fixtures.Site
	browser *fixtures.Browser
	proxy   *fixtures.Proxy
	client  *webai.Client // shared by the sessions that run in this process
	jobs    []*job
	user    user

	outcomes, sites, files, faults, broken tally
	background                             sync.WaitGroup
}

func TestSoak(t *testing.T) {
	count, seed := setting(t, "SOAK_SESSIONS", 30), setting(t, "SOAK_SEED", 1)
	fmt.Printf("soak: %d sessions, SOAK_SEED=%d\n", count, seed)
	t.Cleanup(testworld.Cleanup)
	s := &soak{t: t, ctx: t.Context(), home: filepath.Join(t.TempDir(), "home"), binary: testworld.Binary(t)}
	for number := range count {
		s.jobs = append(s.jobs, newJob(seed, number))
	}
	before, began := goleak.IgnoreCurrent(), time.Now()
	shutDown := s.start()

	// One fault is due for each session, so a slow machine sees no more of them than a fast one.
	due := make(chan struct{}, count)
	s.background.Go(func() { s.misbehave(rand.New(rand.NewPCG(seed, count)), due) })
	var sessions errgroup.Group
	sessions.SetLimit(sessionsAtOnce)
	for _, j := range s.jobs {
		sessions.Go(func() error {
			due <- struct{}{}
			s.site.Set(func(o *fixtures.Options) { o.Layout = j.layout })
			s.judge(j, s.drive(j))
			return nil
		})
		if j.number%100 == 99 {
			fmt.Printf("soak: %d begun after %s\n", j.number+1, time.Since(began).Round(time.Second))
		}
	}
	_ = sessions.Wait()
	close(due)
	s.background.Wait()

	s.checkSends()
	s.checkLeftovers()
	shutDown()
	if err := goleak.Find(before); err != nil {
		for range strings.Count(err.Error(), " on top of the stack") - 1 {
			s.broken.add(goroutinesLeft)
		}
		s.fail(goroutinesLeft, "%v", err)
	}

	fmt.Printf("soak: %d sessions in %s, SOAK_SEED=%d\n", count, time.Since(began).Round(time.Second), seed)
	s.outcomes.print("sessions by outcome")
	s.sites.print("answers compared")
	s.files.print("artifacts compared")
	s.faults.print("faults injected")
	s.broken.print("broken promises", wrongAnswers, doubleSends, lostArtifacts, neverEnded, unanswered, tabsTouched, tabsLeft, leasesLeft, goroutinesLeft)
	if answered := s.sites.total(); uint64(answered) < count*2/3 {
		t.Errorf("only %d of %d sessions gave an answer to compare", answered, count)
	}
}

func setting(t *testing.T, name string, otherwise uint64) uint64 {
	text := os.Getenv(name)
	if text == "" {
		return otherwise
	}
	value, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		t.Fatalf("%s=%s is not a whole number", name, text)
	}
	return value
}

func (s *soak) start() (shutDown func()) {
	var closers []func()
	shutDown = sync.OnceFunc(func() {
		for _, closer := range slices.Backward(closers) {
			closer()
		}
	})
	s.t.Cleanup(shutDown)
	var err error
	s.site, err = fixtures.StartSite()
	s.must(err)
	closers = append(closers, s.site.Close)
	s.browser, err = fixtures.StartBrowser(s.ctx, s.site)
	s.must(err)
	closers = append(closers, func() { _ = s.browser.Close() })
	s.proxy, err = fixtures.StartProxy(s.browser)
	s.must(err)
	closers = append(closers, s.proxy.Close)
	s.client = s.open(time.Hour)
	closers = append(closers, func() { _ = s.client.Close() })
	s.must(s.sitDown())
	s.proxy.OnCall(s.checkCall)
	s.site.Auto(s.answer)
	return shutDown
}

func (s *soak) open(poolTTL time.Duration) *webai.Client {
	config, err := webai.LoadConfig(s.home)
	s.must(err)
	config.CDP, config.Database, config.Server, config.Account = webai.Endpoint(s.proxy.Addr()), "", "", ""
	config.Heartbeat, config.Tabs.PoolTTL = webai.Duration(heartbeat), webai.Duration(poolTTL)
	client, err := webai.Open(config)
	s.must(err)
	return client
}

func (s *soak) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *soak) fail(promise, format string, args ...any) {
	s.t.Helper()
	s.broken.add(promise)
	s.t.Errorf("%s: %s", promise, fmt.Sprintf(format, args...))
}

type tally struct {
	mu     sync.Mutex
	counts map[string]int
}

func (t *tally) add(name string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.counts == nil {
		t.counts = map[string]int{}
	}
	t.counts[name]++
}

func (t *tally) total() (sum int) {
	for _, count := range t.counts {
		sum += count
	}
	return sum
}

// print lists the given names, or else all that were counted.
func (t *tally) print(title string, names ...string) {
	if names == nil {
		names = slices.Sorted(maps.Keys(t.counts))
	}
	fmt.Printf("%s: %d\n", title, t.total())
	for _, name := range names {
		fmt.Printf("%7d  %s\n", t.counts[name], name)
	}
}

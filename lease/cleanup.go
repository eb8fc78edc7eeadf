package lease

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/go-multierror"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/internal/failures"
	"github.com/webai-cli/webai/ledger"
)

const (
	// openingTime is how long a reservation may go without its tab before its process counts as dead.
	openingTime = time.Minute
	// scratchTime is longer than any check takes.
	scratchTime = 5 * time.Minute
)

// Report is what a sweep did, or in a dry run would do. Its lists are never nil.
type Report struct {
	Closed   []Lease  `json:"closed"`
	Removed  []Lease  `json:"removed"` // the tab was gone, or is the user's now
	Kept     []Lease  `json:"kept"`
	Failed   []Lease  `json:"failed"` // the close failed, and the lease is kept
	Warnings []string `json:"warnings"`
	// Unasked is why the browser could not be asked, if it could not.
	Unasked error `json:"-"`
}

// NewReport returns the report of a sweep that had nothing to do.
func NewReport() Report {
	return Report{Closed: []Lease{}, Removed: []Lease{}, Kept: []Lease{}, Failed: []Lease{}, Warnings: []string{}}
}

type action int

const (
	keep action = iota
	drop
	expire
)

// decide is the rule of a sweep. An idle lease is due once it is too old or one too many.
func decide(l Lease, liveness cdp.Liveness, due bool) action {
	switch liveness {
	case cdp.Unknown:
		return keep // Not knowing is no reason to close or forget a tab.
	case cdp.Gone:
		return drop
	case cdp.Alive:
	}
	if due || l.State == Closing {
		return expire
	}
	return keep
}

// due returns the ids of the idle leases that the pool has no room or no more time for.
func (limits Limits) due(leases []Lease, now time.Time) map[string]bool {
	idle := slices.DeleteFunc(slices.Clone(leases), func(l Lease) bool { return !l.idle() })
	slices.SortStableFunc(idle, func(a, b Lease) int { return b.Since.Compare(a.Since) })
	due, total, byVendor := map[string]bool{}, 0, map[string]int{}
	for _, l := range idle {
		if now.Sub(l.Since) >= limits.PoolTTL || total >= limits.Pool || byVendor[l.Vendor] >= limits.PoolPerVendor {
			due[l.ID] = true
			continue
		}
		total++
		byVendor[l.Vendor]++
	}
	for _, l := range leases {
		if l.State == Scratch && now.Sub(l.Since) > scratchTime {
			due[l.ID] = true
		}
	}
	return due
}

// Expire closes the idle tabs that are due. It asks the browser only if there are any.
func (p *Pool) Expire(ctx context.Context) error {
	leases, err := p.Store.Leases(ctx, p.Key)
	if err != nil || len(p.Limits.due(leases, p.Now())) == 0 {
		return err
	}
	_, err = p.Cleanup(ctx, false)
	return err
}

// Retire treats one idle lease as due. What it cannot do is left to a later sweep.
func (p *Pool) Retire(ctx context.Context, l Lease) {
	s := sweep{Pool: p}
	_ = s.judge(ctx, l, cdp.ProbeTabAlive(ctx, p.Browser, l.TargetID), l.idle())
}

// Cleanup is one sweep, which goes on past an error and returns them all. It is safe at any time, beside polls and beside itself.
func (p *Pool) Cleanup(ctx context.Context, dryRun bool) (Report, error) {
	s := sweep{Pool: p, dryRun: dryRun, report: NewReport()}
	// Leases are read before tabs, or a tab opened in between would look gone.
	leases, err := p.Store.Leases(ctx, p.Key)
	if err != nil {
		return s.report, err
	}
	census := cdp.TakeCensus(ctx, p.Browser)
	s.report.Unasked = census.Err
	if census.Err != nil {
		s.warn(ledger.LivenessUnverified, census.Err)
	}
	due := p.Limits.due(leases, p.Now())
	var errs *multierror.Error
	for _, l := range leases {
		switch l.State {
		case Waiting:
		case Reserved:
			errs = multierror.Append(errs, s.reservation(ctx, l, census))
		case Active, Pooled, Released, Scratch, Closing:
			errs = multierror.Append(errs, s.judge(ctx, l, census.Probe(l.TargetID), due[l.ID]))
		}
	}
	errs = multierror.Append(errs, s.strays(ctx, census))
	errs = multierror.Append(errs, s.count(ctx, leases, census))
	return s.report, failures.All(errs)
}

type sweep struct {
	*Pool
	dryRun bool
	report Report
}

func (s *sweep) warn(code ledger.Code, cause error) {
	s.report.Warnings = append(s.report.Warnings, ledger.Entry{Code: code, Detail: ledger.Line(cause.Error())}.String())
}

func (s *sweep) judge(ctx context.Context, l Lease, probe cdp.Probe, due bool) error {
	act := decide(l, probe.Liveness, due)
	if act == expire && !s.Unused(probe.URL) {
		switch s.Inspect(ctx, l, probe.URL) {
		case OwnerUnknown:
			act = keep
			s.warn(ledger.IdentityUnverified, fmt.Errorf("tab %s was kept, for it may be in the user's hands", l.TargetID))
		case Theirs:
			act = drop
		case Ours:
		}
	}
	switch act {
	case drop:
		return s.remove(ctx, l)
	case expire:
		return s.close(ctx, l)
	case keep:
		s.report.Kept = append(s.report.Kept, l)
	}
	return nil
}

func (s *sweep) remove(ctx context.Context, l Lease) (err error) {
	removed := true
	if !s.dryRun {
		_, removed, err = s.swap(ctx, l, nil)
	}
	if removed {
		s.report.Removed = append(s.report.Removed, l)
	}
	return err
}

func (s *sweep) close(ctx context.Context, l Lease) error {
	if s.dryRun {
		s.report.Closed = append(s.report.Closed, l)
		return nil
	}
	closed, err := s.Close(ctx, l)
	if ledger.Is(err, ledger.CloseFailed) {
		s.report.Failed = append(s.report.Failed, l)
		s.warn(ledger.CloseFailed, err)
		return nil
	}
	if closed {
		s.report.Closed = append(s.report.Closed, l)
	}
	return err
}

// Close closes a lease's tab and removes the lease, unless it has changed hands since it was read.
func (p *Pool) Close(ctx context.Context, l Lease) (bool, error) {
	l, marked, err := p.swap(ctx, l, p.become(Closing))
	if !marked {
		return false, err
	}
	if err := p.closeTab(ctx, l.TargetID); err != nil {
		return false, err
	}
	return true, p.Drop(ctx, l)
}

func (p *Pool) closeTab(ctx context.Context, id string) error {
	err := p.Browser.CloseTab(ctx, id)
	if err != nil && cdp.ProbeTabAlive(ctx, p.Browser, id).Liveness != cdp.Gone {
		return ledger.Fail(ledger.CloseFailed, "closing tab %s: %w", id, err)
	}
	return nil
}

// reservation drops one whose process must have died; strays then closes its tab, if it has one.
func (s *sweep) reservation(ctx context.Context, l Lease, census cdp.Census) error {
	if census.Err == nil && s.Now().Sub(l.Since) > openingTime {
		return s.remove(ctx, l)
	}
	s.report.Kept = append(s.report.Kept, l)
	return nil
}

// strays closes the blank tabs that bear our mark and have no lease.
func (s *sweep) strays(ctx context.Context, census cdp.Census) error {
	var errs *multierror.Error
	for _, tab := range census.Tabs {
		id, marked := strings.CutPrefix(tab.URL, s.markPrefix())
		if !marked {
			continue
		}
		// Read anew, and of every browser: the tab may be younger than the first
		// reading, or leased under another name of this browser.
		leases, err := s.Store.Leases(ctx, "")
		if err != nil {
			errs = multierror.Append(errs, err)
			continue
		}
		if slices.ContainsFunc(leases, func(l Lease) bool { return l.ID == id }) {
			continue
		}
		// Since the list was read, it may also have been used and left to the user.
		if cdp.ProbeTabAlive(ctx, s.Browser, tab.ID).URL != tab.URL {
			continue
		}
		stray := Lease{ID: id, Browser: s.Key, TargetID: tab.ID, State: Closing}
		if !s.dryRun {
			if err := s.closeTab(ctx, tab.ID); err != nil {
				s.report.Failed = append(s.report.Failed, stray)
				s.warn(ledger.CloseFailed, err)
				continue
			}
		}
		s.report.Closed = append(s.report.Closed, stray)
	}
	return errs.ErrorOrNil()
}

// count keeps, for doctor, how long each lease has been unknown.
func (s *sweep) count(ctx context.Context, read []Lease, census cdp.Census) error {
	changes := slices.ContainsFunc(read, func(l Lease) bool { return census.Err != nil || l.Unknown > 0 })
	if s.dryRun || !changes {
		return nil
	}
	return s.Store.EditLeases(ctx, s.Key, func(leases []Lease) []Lease {
		for i := range leases {
			l := &leases[i]
			if census.Err == nil {
				l.Unknown, l.UnknownSince = 0, time.Time{}
				continue
			}
			l.Unknown++
			if l.Unknown == 1 {
				l.UnknownSince = s.Now()
			}
		}
		return leases
	})
}

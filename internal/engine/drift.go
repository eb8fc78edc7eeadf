package engine

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/clock"
	"github.com/webai-cli/webai/internal/sites"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/session"
)

const (
	driftPace = 2 * time.Second
	// driftTime is how long a page must contradict its profile, unchanged, before that is told.
	driftTime = 8 * time.Second
)

// runWatcher runs the watcher, and meanwhile holds the page against its profile. That has a clock
// of its own, since a watcher that cannot find its prompt reports no look for half a minute.
func (d *driver) runWatcher(ctx context.Context, page *provider.Page) error {
	watching, cancel := context.WithCancel(ctx)
	var beside sync.WaitGroup
	beside.Go(func() { d.watchDrift(watching, page) })
	err := d.watcher.Run(ctx, page)
	cancel()
	beside.Wait()
	// The site's record gives the answer all the same, and would hide the drift until the day that it fails.
	if d.claim.Record().State == session.Saving && d.profile.HasRecord() {
		d.lastDrift.Go(func() {
			if drift := d.drift(ctx, page); drift.Plain {
				d.noteDrift(ctx, page, drift.Fields)
			}
		})
	}
	return err
}

func (d *driver) watchDrift(ctx context.Context, page *provider.Page) {
	var standing string
	var since time.Time
	for clock.Sleep(ctx, driftPace) == nil {
		drift := d.drift(ctx, page)
		if drift.Print != standing {
			standing, since = drift.Print, time.Now()
		}
		if time.Since(since) >= driftTime {
			// A draft beside the answer is the user's, and the composer has done its work.
			d.noteDrift(ctx, page, slices.DeleteFunc(drift.Fields, isComposing))
		}
	}
}

func isComposing(field string) bool { return field == "composer" || field == "send" }

// drift finds none in a page that cannot be read, which is the watcher's to report.
func (d *driver) drift(ctx context.Context, page *provider.Page) provider.Drift {
	r := d.claim.Record()
	drift, _ := page.Drift(ctx, r.Anchor, r.Title)
	return drift
}

// noteUnsentDrift names the field for want of which a prompt could not be entered or sent.
func (d *driver) noteUnsentDrift(ctx context.Context, page *provider.Page, failure error) {
	if page == nil || (!ledger.Is(failure, ledger.LayoutUnknown) && !ledger.Is(failure, ledger.PromptNotEntered)) {
		return
	}
	fields := slices.DeleteFunc(d.drift(ctx, page).Fields, func(field string) bool { return !isComposing(field) })
	if ledger.Is(failure, ledger.LayoutUnknown) {
		saved, _ := ledger.ErrorOf(failure, ledger.LayoutUnknown).Evidence["page"].(string)
		d.recordDrift(ctx, fields, saved)
		return
	}
	d.noteDrift(ctx, page, fields)
}

// noteDrift saves the page and records the fields that the session has not yet been told of.
func (d *driver) noteDrift(ctx context.Context, page *provider.Page, fields []string) {
	warnings := d.claim.Record().Ledger.Warnings()
	fields = slices.DeleteFunc(fields, func(field string) bool {
		told := ledger.Warning(ledger.LayoutDrifted, field) + ":"
		return slices.ContainsFunc(warnings, func(warning string) bool { return strings.HasPrefix(warning, told) })
	})
	if len(fields) > 0 {
		ctx = context.WithoutCancel(ctx)
		saved, _ := d.engine.Sites.SavePage(ctx, page)
		d.recordDrift(ctx, fields, saved)
	}
}

func (d *driver) recordDrift(ctx context.Context, fields []string, saved string) {
	for _, field := range fields {
		detail := field + ": it no longer matches the page. Mend it: " + sites.MendCommand(d.profile.Name)
		if saved != "" {
			detail += " (the page is saved as " + saved + ")"
		}
		// A store that fails here also fails the work's next write, which reports it.
		_ = d.claim.observe(ctx, ledger.LayoutDrifted, detail)
		if r := d.claim.Record(); d.options.OnProgress != nil && r.State != session.Queued && r.State != session.Saving {
			d.options.OnProgress(contract.Progress{SessionID: r.ID, State: r.State, Characters: r.Clock.Size, Drift: ledger.Warning(ledger.LayoutDrifted, detail)})
		}
	}
}

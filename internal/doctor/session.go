package doctor

import (
	"context"
	"fmt"

	"github.com/webai-cli/webai/cdp"
	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/finalizer"
	"github.com/webai-cli/webai/provider"
	"github.com/webai-cli/webai/recovery"
	"github.com/webai-cli/webai/session"
)

// examine is Diagnose for one session.
func (d *Doctor) examine(ctx context.Context, options contract.DoctorOptions) (contract.Diagnosis, error) {
	r, err := d.Store.Find(ctx, options.Session)
	if err != nil {
		return contract.Diagnosis{}, err
	}
	v, err := d.Browsers.Verify(ctx, r)
	if err != nil {
		return contract.Diagnosis{}, err
	}
	state := contract.Check{Name: "session", Status: checkOK, Message: fmt.Sprintf("%s is %s", r.ID, r.State)}
	if why := d.stuck(r); why != "" && !r.State.Final() {
		state.Status = checkWarn
		state.Message += ", and " + why
		state.Advice = "webai sessions events " + r.ID
	}
	recommendation, tab := advise(r, v)
	if options.SavePage && v.Valid {
		tab.Saved = d.saveTab(ctx, r, v.TargetID)
	}
	checks := []contract.Check{state, tab}
	if !options.SkipSites {
		if layout, checked := d.checkSessionLayout(ctx, r, v); checked {
			checks = append(checks, layout)
		}
	}
	found := diagnosis(checks)
	found.Liveness, found.Recommendation = v.Liveness.String(), recommendation
	return found, nil
}

// advise never advises recovery, or --navigate, for a tab that may be alive.
func advise(r *session.Record, v recovery.Verdict) (recommendation string, tab contract.Check) {
	check := func(status, message, advice string) contract.Check {
		return contract.Check{Name: "tab", Status: status, Message: message, Advice: advice}
	}
	switch resumable := r.WasSent() && (!r.Nameless || v.Valid) && r.State != session.Cancelled; {
	case r.State.Final() && resumable && (r.State != session.Complete || finalizer.Missing(r) > 0):
		return "resume", check(checkWarn, "the answer or its files may still be fetched", "webai sessions resume "+r.ID)
	case r.State.Final():
		return "none", check(checkOK, "the session has ended, and needs no tab", "")
	case v.Liveness == cdp.Unknown:
		return "check-browser", check(checkUnknown, fmt.Sprintf("cannot tell whether the tab is open: %v", v.Cause), "Check the browser: webai browser status")
	case r.State == session.Queued:
		return "poll", check(checkOK, "the prompt has not been sent yet", "webai poll --session "+r.ID)
	case r.Nameless && !v.Valid:
		return "poll", check(checkWarn, "the conversation went with its tab, so a poll will end the session", "webai poll --session "+r.ID)
	case v.NeedsRecovery:
		return "recover", check(checkWarn, "the tab is gone", "webai sessions reattach "+r.ID)
	case v.Moved:
		return "navigate", check(checkWarn, "the tab now shows "+v.URL, "webai poll --session "+r.ID+" --navigate")
	}
	return "poll", check(checkOK, "the tab is open, at "+v.URL, "webai poll --session "+r.ID)
}

func (d *Doctor) saveTab(ctx context.Context, r *session.Record, targetID string) []string {
	profile, err := d.Sites.Load(r.Vendor)
	if err != nil {
		return nil
	}
	at, err := d.Browsers.PlaceOf(ctx, r)
	if err != nil {
		return nil
	}
	page, err := provider.Attach(ctx, at.Browser, targetID, profile)
	if err != nil {
		return nil
	}
	defer page.Detach()
	return d.savedPaths(ctx, page)
}

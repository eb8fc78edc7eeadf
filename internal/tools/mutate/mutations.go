package main

// mutation removes one guard by replacing text that occurs once in a file.
type mutation struct {
	guard    string
	file     string
	old, new string
	pkg      string // the folder of the test that must go red
	test     string // its whole name, with a slash before a subtest's
}

var mutations = []mutation{
	{
		"the gate's identity condition", "finalizer/gate.go",
		"if f.identity != Verified {", "if f.identity == Mismatch {",
		"finalizer", "TestLoopChecksIdentity",
	},
	{
		"the gate's mismatch", "finalizer/gate.go",
		"if f.identity != Verified {", "if f.identity == Unknown {",
		"finalizer", "TestLoopChecksIdentity",
	},
	{
		"the last look's use of the gate", "finalizer/watch.go",
		"d, err := w.consult(ctx, page, identity)", "if w.late { identity = Verified }; d, err := w.consult(ctx, page, identity)",
		"finalizer", "TestLastLookChecksIdentity",
	},
	{
		"an unknown look resets stability", "finalizer/watch.go",
		"\tw.see(look)\n", "\tif was := w.heldSince; w.look.Phase == \"\" || look.Phase == \"\" { defer func() { w.heldSince = was }() }\n\tw.see(look)\n",
		"finalizer", "TestUnknownLookResetsStability",
	},
	{
		"a page behind a record that omits files", "finalizer/behind.go",
		"return lacking >= clearlyMore", "return lacking < 0",
		"finalizer", "TestRecordAheadOfThePage",
	},
	{
		"a batch's files as they were at its start", "internal/batch/batch.go",
		"run.askAll(ctx, frozen)", "run.askAll(ctx, lines[:len(frozen)])",
		"internal/batch", "TestLinesUploadFilesAsTheyWereAtTheStart",
	},
	{
		"the probe's unknown", "cdp/probe.go",
		"if c.Err != nil {", "if false {",
		"cdp", "TestProbe",
	},
	{
		"pool expiry", "lease/cleanup.go",
		"return keep // Not knowing", "if due { return drop }; return keep // Not knowing",
		"lease", "TestPoolExpiry",
	},
	{
		"pool checkout", "lease/acquire.go",
		"return Lease{}, false, nil // skipped", "return Lease{}, false, p.Drop(ctx, pooled) // skipped",
		"lease", "TestPoolCheckout",
	},
	{
		"cleanup", "lease/cleanup.go",
		"return keep // Not knowing", "if !due { return drop }; return keep // Not knowing",
		"lease", "TestCleanup",
	},
	{
		"the failed close", "lease/cleanup.go",
		".Liveness != cdp.Gone {", ".Liveness == cdp.Alive {",
		"lease", "TestFailedClose",
	},
	{
		"a lease's compare-and-swap", "lease/lease.go",
		"return l.ID == other.ID && ", "return l.ID == other.ID || false && ",
		"lease", "TestRandomLeasesProbesAndCrashes",
	},
	{
		"the monitor", "monitor/health.go",
		"switch liveness {", "if liveness == cdp.Unknown { liveness = cdp.Gone }; switch liveness {",
		"monitor", "TestTabHealth",
	},
	{
		"recovery's guard", "recovery/resolve.go",
		"return holdBack //", "return reopen //",
		"recovery", "TestRecovery",
	},
	{
		"liveness in the verify result", "recovery/verify.go",
		"Verdict{Liveness: probe.Liveness,", "Verdict{Liveness: max(probe.Liveness, cdp.Alive),",
		"recovery", "TestVerify",
	},
	{
		"resolve's unverified branch", "recovery/resolve.go",
		"return Resolution{Strategy: Unverified, Cause: v.Cause}, nil", "return Resolution{}, v.Cause",
		"recovery", "TestRecovery",
	},
	{
		"forced recovery", "recovery/resolve.go",
		"case v.Liveness == cdp.Unknown:", "case v.Liveness == cdp.Unknown && !options.Force:",
		"recovery", "TestForcedRecovery",
	},
	{
		"poll's first guard", "recovery/finder.go",
		"f.setLiveness(cdp.Unknown, resolution.Cause)", "return nil, ErrNoURL",
		"internal/e2e", "TestUnknownHoldsBack/poll_at_its_start",
	},
	{
		"poll's page-death guard", "recovery/finder.go",
		"f.setLiveness(cdp.Unknown, cause)", "f.setLiveness(cdp.Gone, cause); f.Options.Force = true",
		"internal/e2e", "TestUnknownHoldsBack/poll_when_the_page_dies",
	},
	{
		"doctor's advice", "internal/doctor/session.go",
		"case v.Liveness == cdp.Unknown:", "case func() bool { v.NeedsRecovery = v.Liveness != cdp.Alive; return false }():",
		"internal/e2e", "TestUnknownHoldsBack/doctor",
	},
	{
		"the CLI's mapper", "cmd/webai/exit.go",
		"case code == ledger.LivenessUnknown:", "case false:",
		"cmd/webai", "TestExitCode",
	},
	{
		"the cdp-unavailable warning", "finalizer/fetch.go",
		"case ledger.Is(err, ledger.LivenessUnknown):", "case false:",
		"finalizer", "TestMissingFileIsVisible",
	},
	{
		"--require-file-artifacts, a file missing", "finalizer/save.go",
		"case options.RequireFiles && lost > 0:", "case false:",
		"finalizer", "TestRequireFiles",
	},
	{
		"--require-file-artifacts, none offered", "finalizer/save.go",
		"case options.RequireFiles && offered[session.File] == 0:", "case false:",
		"finalizer", "TestRequireFiles",
	},
	{
		"--output-image, an image missing", "finalizer/save.go",
		"case wantImage && missing[session.Image] > 0:", "case false:",
		"finalizer", "TestRequireImage",
	},
	{
		"--output-image, none offered", "finalizer/save.go",
		"case wantImage && offered[session.Image] == 0:", "case false:",
		"finalizer", "TestRequireImage",
	},
	{
		"a nameless conversation's document", "provider/nameless.go",
		"case look.Since == nil:", "case false:",
		"internal/e2e", "TestNamelessConversationGoesWithItsDocument",
	},
	{
		"recovery leaves a nameless tab alone", "recovery/resolve.go",
		"if record.Nameless {", "if false {",
		"internal/e2e", "TestNamelessConversationGoesWithItsDocument",
	},
	{
		"the pool keeps a nameless tab", "lease/acquire.go",
		" || l.Sole }", " }",
		"internal/e2e", "TestFollowUpStaysInItsDocument",
	},
	{
		"a follow-up spares the user's draft", "provider/stay.go",
		"case look.Draft:", "case false:",
		"internal/e2e", "TestFollowUpStaysInItsDocument",
	},
	{
		"a follow-up loads nothing", "recovery/followup.go",
		"case s.isCurrent(ctx, held, draft.URL):", "case false:",
		"internal/e2e", "TestFollowUpStaysInItsDocument",
	},
	{
		"the nudge spares a nameless tab", "monitor/stall.go",
		" && !r.Nameless", "",
		"monitor", "TestStall",
	},
	{
		"a pattern that can never match", "provider/check.go",
		"return checkAddress(value)", "return nil",
		"provider", "TestPatternThatCanNeverMatch",
	},
	{
		"a sign beats the marker", "finalizer/trouble.go",
		"case !troubled(signs):", "case true:",
		"finalizer", "TestTroubleBeatsTheMarker",
	},
	{
		"a sign ends an answer that looks busy", "finalizer/gate.go",
		" && !f.givesUpWriting()", "",
		"finalizer", "TestTroubleBeatsTheMarker",
	},
	{
		"a finished record beats a sign", "finalizer/trouble.go",
		"recorded.Status != record.Unfinished ||", "false ||",
		"finalizer", "TestTroubleBeatsTheMarker",
	},
	{
		"a sign waits for a site that streams", "finalizer/trouble.go",
		"case f.status == provider.Streaming:", "case false:",
		"finalizer", "TestTroubleWaitsForASiteThatGoesOn",
	},
	{
		"the sign of Stop", "provider/script/stop.js",
		"watch.notes.stopped = true;", "",
		"provider", "TestSigns",
	},
	{
		"a Stop that is known by its label", "provider/script/stop.js",
		"STOP_LABEL.test(label)", "false",
		"provider", "TestStopThatTheProfileLacks",
	},
	{
		"a Stop that is a bare icon", "provider/script/stop.js",
		"!known && event.isTrusted", "false",
		"provider", "TestStopThatTheProfileLacks",
	},
	{
		"a notice that fades in", "provider/script/signs.js",
		"within(target, NOTICE_ANY).length", "false",
		"provider", "TestNoticeThatFadesIn",
	},
	{
		"an old notice is no sign", "provider/script/signs.js",
		"return at < 0;", "return true;",
		"provider", "TestSigns",
	},
	{
		"a harmless notice is no sign", "provider/script/notices.js",
		"HARMLESS_WORDS.test(text) ||", "",
		"provider", "TestSigns",
	},
	{
		"the sign of a broken request", "provider/carriers.go",
		"c.broken = failure", "c.broken = \"\"",
		"provider", "TestBrokenRequest",
	},
	{
		"an aborted request is no sign", "provider/carriers.go",
		"if event.Canceled {", "if false {",
		"provider", "TestBrokenRequest",
	},
	{
		"idle counts only after busy", "provider/script/idle.js",
		"if (busyNote() === 'begun') return { marker", "if (busyNote()) return { marker",
		"provider", "TestAppInShadowRoots/idle_but_never_busy",
	},
	{
		"idle counts only in the page that was busy", "provider/script/idle.js",
		"return { marker: 'failed', error:", "return { marker: 'finished', error:",
		"provider", "TestAppInShadowRoots/idle_after_busy",
	},
	{
		"Stop outside the form", "provider/script/look.js",
		"?? shown(layout, layout.stop).find(", "?? [].find(",
		"provider", "TestAppInShadowRoots/idle_after_busy",
	},
	{
		"a cold page settles", "provider/settle.go",
		"if warm || err != nil {", "if warm || true {",
		"provider", "TestAppInShadowRoots/idle_after_busy",
	},
	{
		"an edited prompt is no redrawn one", "provider/shown.go",
		"prompt) >= likeness.Cut", "prompt) >= likeness.Other",
		"provider", "TestRedraws",
	},
	{
		"a prompt's signs count", "internal/likeness/likeness.go",
		"if h.value != w.value || (", "if (h.value != w.value && inWord(w.value)) || (",
		"internal/likeness", "TestOf",
	},
	{
		"only markup may be left out of a prompt", "internal/likeness/likeness.go",
		"if p.kind == markup ||", "if p.kind == plain || p.kind == markup ||",
		"internal/likeness", "TestOf",
	},
	{
		"a turn's id does not vouch for its text", "provider/script/anchor.js",
		"if (at >= 0 && exchanges[at].prompt &&", "if (false && exchanges[at].prompt &&",
		"provider", "TestPageGuards/an_edit_in_one_sign",
	},
	{
		"an older anchor is held against the whole prompt", "finalizer/redraw.go",
		"&& turn.Belies(prompt)", "&& false",
		"finalizer", "TestEditedPromptIsAnother",
	},
	{
		"the record's prompt is held against ours", "finalizer/redraw.go",
		"w.site.foreign = checkable &&", "w.site.foreign = false &&",
		"finalizer", "TestEditedPromptIsAnother",
	},
	{
		"the record does not overrule an edit by id alone", "finalizer/redraw.go",
		"case !checkable && w.look.InPlace.Named:", "case false:",
		"finalizer", "TestEditedPromptIsAnother",
	},
	{
		"a cut prompt does not overrule the record", "finalizer/gate.go",
		"case f.disowned:", "case false:",
		"finalizer", "TestEditedPromptIsAnother",
	},
	{
		"two sends take turns", "internal/engine/turn.go",
		"case watched && !r.Claim.Stale(now):", "case false:",
		"internal/engine", "TestKeepsTurn",
	},
	{
		"complete is no proof of an unknown conversation", "finalizer/gate.go",
		"f.unknown && f.status == provider.Complete:", "false:",
		"finalizer", "TestCompleteIsNoProof",
	},
	{
		"complete is no proof of a page that stood still", "finalizer/witness.go",
		"return w.noteStandstill(ctx, now)", "return nil",
		"finalizer", "TestCompleteIsNoProof",
	},
	{
		"a frozen page gives way to the site", "finalizer/gate.go",
		"case writing && f.silence.long:", "case false:",
		"finalizer", "TestFrozenPageGivesWay",
	},
	{
		"a frozen page keeps to the ration", "finalizer/silence.go",
		"gap := min(max(2*r.SilentRead.Gap, streamingPatience), maxRecordGap)", "gap := streamingPatience",
		"finalizer", "TestFrozenPageGivesWay",
	},
	{
		"no reload while the record is limited", "finalizer/silence.go",
		"&& !s.limited &&", "&&",
		"finalizer", "TestFrozenPageGivesWay",
	},
	{
		"no nudge while the record is limited", "finalizer/silence.go",
		"return !w.site.limited", "return true",
		"finalizer", "TestMayReload",
	},
	{
		"the cap on Retry-After", "session/ration.go",
		"min(retryAfter, maxLimit)", "retryAfter",
		"finalizer", "TestRetryAfterIsCapped",
	},
	{
		"the destination, up to the click", "provider/submit.go",
		"if armed.Problem == \"\" && !p.Profile.isAt(armed.URL, draft.URL) {", "if false {",
		"provider", "TestPageGuards/the_destination",
	},
	{
		"a notice that covers nothing is no wall", "provider/script/look.js",
		"obstructs(layout, dialog)", "dialog",
		"provider", "TestPageGuards/walls",
	},
	{
		"input makes a pooled tab the user's", "internal/chrome/tabs.go",
		"if look.SinceInput > 0 &&", "if false &&",
		"internal/chrome", "TestUsedSinceEnd",
	},
	{
		"regenerating makes a pooled tab the user's", "internal/chrome/tabs.go",
		"return wasFinished && (", "return false && wasFinished && (",
		"internal/chrome", "TestUsedSinceEnd",
	},
	{
		"only one conversation may fit", "recovery/history.go",
		"case found != \"\":", "case false:",
		"recovery", "TestSearchTakesOnlyTheOneThatFits",
	},
	{
		"an older twin does not fit", "recovery/history.go",
		"return l.isOfItsTime(at) && ", "return !at.IsZero() && ",
		"recovery", "TestSearchTakesOnlyTheOneThatFits",
	},
	{
		"two lost twins take nothing", "recovery/history.go",
		"if l.HasTwin && ", "if false && ",
		"recovery", "TestSearchTakesOnlyTheOneThatFits",
	},
	{
		"another session's conversation is left out", "recovery/history.go",
		"return l.Taken(each.URL) || ", "return ",
		"recovery", "TestSearchTakesOnlyTheOneThatFits",
	},
	{
		"a history that cannot be asked ends nothing", "internal/engine/history.go",
		"if !errors.Is(err, recovery.ErrNotSingledOut) && ", "if false && ",
		"internal/e2e", "TestHistoryThatCannotBeAskedEndsNothing",
	},
	{
		"a search with no verdict is told from one that found nothing", "internal/engine/history.go",
		"case errors.Is(err, recovery.ErrNotSingledOut):", "case true:",
		"internal/e2e", "TestTabTakenBeforeItsURLTellsWhatTheSearchFound",
	},
	{
		"a temporary chat is verified", "provider/temporary.go",
		"if !shown || (", "if false && (",
		"internal/e2e", "TestNoTemporaryChatGetsNothingSent",
	},
	{
		"a limit in the page's words", "provider/script/notices.js",
		"if (LIMIT_WORDS.test(text))", "if (false)",
		"internal/e2e", "TestOtherTransport",
	},
	{
		"Gemini's unknown phase is no end", "internal/record/gemini.go",
		"case phase != phaseWriting:", "case false:",
		"internal/record", "TestGeminiStatus",
	},
	{
		"no hint advises a second send", "contract/hint.go",
		"case r.mayBeOnSite() && !r.failedOnSite(failure.Code):", "case false:",
		"contract", "TestNoHintAdvisesASecondSend",
	},
	{
		"a server's error may hide a prompt that was taken", "contract/hint.go",
		"r.Progress > 0 && ", "",
		"contract", "TestHintFollowsTheState",
	},
	{
		"a Send by the user", "provider/script/composer.js",
		"const sendPressed = () => pressSeen;", "const sendPressed = () => false;",
		"provider", "TestAppInShadowRoots/a_send_that_the_page_does_not_show",
	},
	{
		"a Send by the user, as the page shows it", "provider/submit.go",
		"if err != nil && p.Preempted(ctx) {", "if false {",
		"internal/e2e", "TestPromptThatTheUserSentIsOut",
	},
	{
		"an upload is the file as it was", "internal/artifact/attachments.go",
		"attachment.Path = kept", "_ = kept",
		"internal/e2e", "TestUploadIsTheFileAsItWas",
	},
	{
		"a taken tab frees its place", "lease/lease.go",
		" && !l.Parked", "",
		"internal/e2e", "TestTakenTabFreesItsPlace",
	},
	{
		"a failed copy ends the session", "internal/engine/driver.go",
		"if err == nil || ctx.Err() != nil {", "if true {",
		"internal/e2e", "TestFailedCopyEndsTheSession",
	},
}

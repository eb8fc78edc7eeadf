package finalizer

import (
	"time"

	"github.com/webai-cli/webai/internal/record"
	"github.com/webai-cli/webai/provider"
)

const (
	// streamingPatience is how long the status route may contradict a finished page before the record settles it.
	streamingPatience = 30 * time.Second
	// catchUp lets the page show the last words after the status route has said that they are written.
	catchUp = 300 * time.Millisecond
	// imageTime is how long a finished turn may show an image that has no address yet.
	imageTime = 15 * time.Second
)

// facts are all that the gate knows: one look, and what the site has said since the page became as it is.
type facts struct {
	identity Verdict
	look     provider.Look
	held     time.Duration // for how long the page has been exactly so
	quiet    time.Duration // the layout's quiet window
	named    bool          // the anchor has an id, by which the record can find it
	cutSize  int           // the size of the text when Continue was last pressed
	errand   errand
	silence  silence

	readsRecord bool // the site has a record, and the session may read it

	statusAsked  bool
	status       provider.Status
	statusAge    time.Duration // of the first answer of this kind, as of the look
	statusStuck  bool          // the page has long looked as it does, or this is the last look
	recordAsked  bool
	recordStale  bool           // the page has changed since it was read
	recordAnswer *record.Answer // nil if the record is unavailable
	unknown      bool           // the record says that the site has no such conversation or prompt
	disowned     bool           // the record has another prompt under the anchor's id, and the page shows too little to tell
}

type verb int

const (
	unverified verb = iota // it cannot be told whose page this is
	mismatch
	unordered  // it cannot be told which turn answers the anchor
	unfinished // the answer is being written
	blocked    // the answer waits for the user
	settling   // the page looks finished, and must hold for longer
	askStatus
	askRecord
	probeRecord // ask it although the page is not finished
	reload
	readPage // look again, with the text
	pressContinue
	doneByRecord
	doneByPage
	cancelled
	failed
	refused
	unresearched // a research was asked for, and the site answered without one
)

type decision struct {
	verb  verb
	again time.Duration // for settling: how much longer
}

// decide is the gate. An answer passes only with a verified identity, a turn
// that answers the anchor, and the site's word that it has finished.
func decide(f facts) decision {
	if f.identity != Verified {
		if f.identity == Mismatch {
			return decision{verb: mismatch}
		}
		return decision{verb: unverified}
	}
	turn := f.look.Turn
	writing := turn != nil && turn.Marker == provider.Writing && !f.givesUpWriting()
	findable := (f.named && f.look.Turns > 0) || plainTrouble(f.look.Signs)
	switch {
	case turn == nil && (!findable || f.held < f.quiet):
		return decision{verb: unordered}
	case writing && turn.Question != "":
		return decision{verb: blocked}
	case writing && f.silence.long:
		return bySilence(f)
	case writing:
		return decision{verb: unfinished} // Text that has merely stopped growing proves nothing.
	case f.sparesRecord():
		return decision{verb: unfinished}
	case turn != nil && turn.Marker != provider.Finished && turn.Marker != provider.Writing && f.held < f.quiet:
		return decision{verb: settling, again: f.quiet - f.held}
	case turn != nil && turn.Marker == provider.Cancelled:
		return decision{verb: cancelled}
	}

	// The status route speaks of the conversation, and so of its last turn only.
	latest := turn == nil || turn.Last
	switch {
	case latest && !f.statusAsked:
		return decision{verb: askStatus}
	case latest && f.status == provider.Streaming && f.statusAge < streamingPatience && !f.statusStuck:
		return waitFor(turn)
	case latest && f.status == provider.Failure && turn != nil && turn.Marker == provider.Failed:
		return decision{verb: failed}
	case !f.recordAsked:
		return decision{verb: askRecord}
	case f.disowned:
		return decision{verb: unordered}
	case !latest, f.unknown && f.status == provider.Complete:
		f.status = provider.NoStatus
	}
	if d, decided := byTrouble(f); decided {
		return d
	}
	if f.isResearch() {
		return byResearch(f)
	}
	if f.recordAnswer != nil {
		return byRecord(f)
	}
	return byPage(f)
}

func waitFor(turn *provider.Turn) decision {
	if turn == nil {
		return decision{verb: unordered}
	}
	return decision{verb: unfinished}
}

func (f facts) showsFailure() bool {
	return f.look.Turn != nil && f.status != provider.Streaming && (f.look.Turn.Marker == provider.Failed || f.status == provider.Failure)
}

func byRecord(f facts) decision {
	turn := f.look.Turn
	switch f.recordAnswer.Status {
	case record.Finished:
		if !f.recordAnswer.PageText {
			return decision{verb: doneByRecord}
		}
		if turn == nil || turn.Marker != provider.Finished {
			return waitFor(turn)
		}
		return pageText(f, catchUp-f.statusAge, catchUp-f.held)
	case record.Interrupted:
		return decision{verb: cancelled}
	case record.Refused:
		return decision{verb: refused}
	case record.CutOff:
		if turn != nil && turn.CanContinue {
			return decision{verb: pressContinue}
		}
		return decision{verb: blocked}
	case record.Unfinished, record.NotFound:
	}
	if f.showsFailure() {
		return decision{verb: failed}
	}
	return waitFor(turn)
}

func byPage(f facts) decision {
	turn := f.look.Turn
	switch {
	case turn == nil || f.status == provider.Streaming:
		return waitFor(turn)
	case f.showsFailure():
		return decision{verb: failed}
	case turn.CanContinue:
		return decision{verb: pressContinue}
	case turn.Question != "":
		return decision{verb: blocked}
	case f.cutSize > 0 && turn.Size <= f.cutSize:
		return decision{verb: unfinished} // Continue was pressed, and the rest has not begun.
	case f.silence.stoodStill && f.silence.limited && !f.silence.last:
		return decision{verb: unfinished} // The page may lack the end, and the record will tell.
	case f.silence.stoodStill && !f.readsRecord && f.silence.mayReload:
		return decision{verb: reload}
	case f.status == provider.Complete:
		return pageText(f, catchUp-f.statusAge)
	}
	return pageText(f, f.quiet-f.held)
}

// pageText takes the text from the page once the longest of the waits has passed.
func pageText(f facts, waits ...time.Duration) decision {
	turn := f.look.Turn
	var wait time.Duration
	for _, image := range turn.Images {
		if image == "" {
			wait = imageTime - f.held
		}
	}
	for _, other := range waits {
		wait = max(wait, other)
	}
	switch {
	case wait > 0:
		return decision{verb: settling, again: wait}
	case turn.Size == 0 && len(turn.Images) == 0 && len(turn.Files) == 0:
		return decision{verb: unfinished} // An empty turn is no answer.
	case len(turn.Parts) > 0 && turn.Parts[0].HTML == "":
		return decision{verb: readPage}
	}
	return decision{verb: doneByPage}
}

package contract

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/webai-cli/webai/internal/safefile"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// Options say how a call waits and what it does with the answer. The zero value follows the settings.
type Options struct {
	// Wait is how long the call waits, for a tab and for the answer. Zero means what is left of the budget, and five minutes of grace.
	Wait time.Duration
	// Once takes one look instead of waiting.
	Once bool
	// UnverifiedAfter is the unbroken "cannot tell" after which the call gives up.
	UnverifiedAfter time.Duration
	// Navigate reopens the conversation in a new tab if the user has moved the session's.
	Navigate bool
	// Out is a folder that gets a copy of the answer and its files. Nothing in it is overwritten.
	Out string
	// Paced keeps the setting send_gap between sends to a site, as a batch and a service always do.
	Paced bool
	// OnProgress is told how the call stands. It must not block, and may be called by several goroutines.
	OnProgress func(Progress)
	// Stream has the text so far read about each second, and not only as often as it is stored.
	Stream bool
	// OnResult is told each result of SendAll or QueryAll as it comes, with the index of its site. Calls do not overlap.
	OnResult func(at int, result Result)
	// Extract is "code" or "json", to have that taken out of the answer. Schema is the text of
	// a JSON Schema that the JSON must fit, and implies "json". Send keeps both with the session.
	Extract, Schema string

	// The rest is kept with an open session, and so holds for later calls too.

	RequireFiles    bool   // fail if a file is missing or none is offered
	RequireImage    bool   // the same for images
	OutputImage     string // where the image is copied to; implies RequireImage
	MaxArtifactSize int64
	NoRecord        bool // never read the site's record
	Archive         bool // archive the conversation once everything is saved
	Unsupervised    bool // the watchdog leaves the session alone
	StallAfter      time.Duration
}

// Progress is how a call stands.
type Progress struct {
	SessionID  string
	State      session.State
	Characters int // of the answer so far
	// Text is the answer so far, as last read. It is unfinished, and the site may yet rewrite it.
	Text string
	// NoFreeTab says that the prompt waits for another session to end.
	NoFreeTab bool
	// Drift is a layout-drifted warning that has just been recorded. The wait goes on, and may be in vain.
	Drift string
	// While a file is being downloaded: its name, its bytes so far, and its size or -1.
	File         string
	Bytes, Total int64
}

// Check refuses a destination that cannot work, before an hour is spent on the answer. Every call does so by itself.
func (o Options) Check() error {
	if o.Wait < 0 || o.UnverifiedAfter < 0 || o.StallAfter < 0 || o.MaxArtifactSize < 0 {
		return ledger.Fail(ledger.Invalid, "a duration or a size cannot be negative")
	}
	if info, err := os.Stat(o.OutputImage); err == nil && info.IsDir() {
		return ledger.Fail(ledger.Invalid, "--output-image %s is a folder", o.OutputImage).Hint("Name a file, or use --out for a folder.")
	}
	for _, folder := range []string{o.Out, filepath.Dir(o.OutputImage)} {
		for ; folder != "" && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
			if info, err := os.Stat(folder); err == nil && !info.IsDir() {
				return ledger.Fail(ledger.Invalid, "%s is a file, where a folder is needed", folder)
			}
		}
	}
	_, err := o.compileSchema()
	return err
}

// Apart returns the options of one answer among several: its folder under Out, and its image, bear the name.
func (o Options) Apart(name string) Options {
	name = safefile.CleanName(strings.NewReplacer(":", "-", "/", "-").Replace(name))
	if o.Out != "" {
		o.Out = filepath.Join(o.Out, name)
	}
	if ending := filepath.Ext(o.OutputImage); o.OutputImage != "" {
		o.OutputImage = strings.TrimSuffix(o.OutputImage, ending) + "-" + name + ending
	}
	return o
}

package contract

import (
	"cmp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/webai-cli/webai/internal/names"
	"github.com/webai-cli/webai/internal/textfile"
	"github.com/webai-cli/webai/ledger"
)

// MaxPrompt is the size in bytes of the largest prompt.
const MaxPrompt = 1 << 20

// Request is a prompt, and where and how it is to be sent.
type Request struct {
	Prompt string
	Vendor string // by default that of Session or URL, or else the setting; "site:model" also gives Model
	// Model, Effort and Tool are selected and verified, or nothing is sent.
	Model, Effort, Tool string
	// Files are paths or globs on this machine, and Uploads are files in memory.
	Files   []string
	Uploads []Upload
	// Context holds folders, files and globs on this machine that are sent as one
	// text, less what matches ContextExclude; see [Request.Pack].
	Context, ContextExclude []string
	// ContextTexts are parts of the context that have no file, such as a diff.
	ContextTexts []Upload
	// LineNumbers numbers the lines of the context's files.
	LineNumbers bool
	// MaxTokens refuses a prompt and context that are estimated to be larger. Zero means no limit.
	MaxTokens int
	// Dir is the base of relative paths in Files and Context. Empty means the working folder.
	Dir string
	// Encoding names that of the text files that have no BOM, as in "windows-1252": those of
	// Context, and the prompt files of a batch. Empty means UTF-8. Files are attached as they are.
	Encoding string

	Session string // follow up in this session's conversation: its id, "last", or a label
	URL     string // or start in this project or conversation
	// Temporary starts a chat that the site keeps no history of, or else sends nothing. It has no URL, and goes with its tab.
	Temporary bool
	// AllTurns has Adopt save every exchange, each as a session that follows up the one before.
	AllTurns bool

	IdempotencyKey string
	Label          string
	Timeout        time.Duration // the session's budget
	IdleTimeout    time.Duration // the silence that ends it
}

// Upload is a file to attach.
type Upload struct {
	Name string
	Data []byte
}

func (q Request) check() error {
	switch {
	case strings.TrimSpace(q.Prompt) == "":
		return ledger.Fail(ledger.PromptMissing, "the prompt is empty")
	case len(q.Prompt) > MaxPrompt:
		return ledger.Fail(ledger.TooLarge, "the prompt has %d bytes, and the limit is %d", len(q.Prompt), MaxPrompt)
	case !utf8.ValidString(q.Prompt) || strings.ContainsRune(q.Prompt, 0):
		return ledger.Fail(ledger.Invalid, "the prompt is not UTF-8 text").Hint("Save it as UTF-8, or attach it with --file.")
	case q.Session != "" && q.URL != "":
		return ledger.Fail(ledger.Invalid, "--session and --url both say where to start").Hint("Give one of them.")
	case len(q.ContextExclude) > 0 && len(q.Context)+len(q.ContextTexts) == 0:
		return ledger.Fail(ledger.Invalid, "--context-exclude has no --context to exclude from").Hint("Add --context, or leave it out.")
	case q.MaxTokens < 0:
		return ledger.Fail(ledger.Invalid, "--max-tokens cannot be negative")
	case q.Timeout < 0 || q.IdleTimeout < 0:
		return ledger.Fail(ledger.Invalid, "a timeout cannot be negative")
	}
	if err := textfile.Encoding(q.Encoding).Check(); err != nil {
		return ledger.Fail(ledger.Invalid, "--encoding: %w", err)
	}
	return names.Check(q.IdempotencyKey, q.Label)
}

// ForVendor returns the request and the options as one of several sites gets them.
func ForVendor(vendor string, request Request, options Options) (Request, Options) {
	request.Vendor = vendor
	request = request.WithSiteModel()
	if request.IdempotencyKey != "" {
		request.IdempotencyKey += "/" + vendor
	}
	return request, options.Apart(vendor)
}

// WithSiteModel returns the request with a Vendor of the form "site:model" split into Vendor and Model.
func (q Request) WithSiteModel() Request {
	if site, model, found := strings.Cut(q.Vendor, ":"); found {
		q.Vendor = strings.TrimSpace(site)
		q.Model = cmp.Or(strings.TrimSpace(model), q.Model)
	}
	return q
}

package webai

import "github.com/webai-cli/webai/contract"

// What goes in. Package contract documents the fields.
type (
	// Request is a prompt, and where and how it is to be sent.
	Request = contract.Request
	// Upload is a file to attach.
	Upload = contract.Upload
	// Options say how a call waits and what it does with the answer.
	Options = contract.Options
	// Filter selects sessions.
	Filter = contract.Filter
	// DoctorOptions say what Doctor examines.
	DoctorOptions = contract.DoctorOptions
)

// The settings.
type (
	// Config holds the settings. Start from [LoadConfig].
	Config = contract.Config
	// NotifyConfig says where notifications go.
	NotifyConfig = contract.NotifyConfig
	// TabLimits bound the tabs of one browser.
	TabLimits = contract.TabLimits
	// Duration is a length of time, written as seconds or with a unit.
	Duration = contract.Duration
	// Size is a number of bytes, written plainly or with a unit.
	Size = contract.Size
	// Endpoint names a Chrome.
	Endpoint = contract.Endpoint
)

// What comes out.
type (
	// Result is the outcome of a call about a session.
	Result = contract.Result
	// Status is how a call went.
	Status = contract.Status
	// Conversation is an entry of a site's own history.
	Conversation = contract.Conversation
	// Evidence says where an answer's text came from.
	Evidence = contract.Evidence
	// Thread is the exchanges of one conversation.
	Thread = contract.Thread
	// Progress is how a call stands.
	Progress = contract.Progress
	// Packing says what a request's Context came to.
	Packing = contract.Packing
	// PackedFile is a file in the bundle.
	PackedFile = contract.PackedFile
	// SkippedFile is a file or folder that was left out of it.
	SkippedFile = contract.SkippedFile
	// Damage is a saved file that is missing or has changed.
	Damage = contract.Damage
	// Imported is what became of one of agbrowse's sessions.
	Imported = contract.Imported
	// Lease is a tab's tie to a session, or to the pool.
	Lease = contract.Lease
	// CleanupReport lists what a cleanup closed, removed, kept and failed to close.
	CleanupReport = contract.CleanupReport
	// Reconciliation is what one pass of Reconcile did.
	Reconciliation = contract.Reconciliation
	// BrowserStatus describes the client's browser.
	BrowserStatus = contract.BrowserStatus
	// Diagnosis is what Doctor found.
	Diagnosis = contract.Diagnosis
	// Check is one finding of Doctor.
	Check = contract.Check
	// Model is one choice of a site's model menu.
	Model = contract.Model
	// PageReading is what a profile makes of a saved page.
	PageReading = contract.PageReading
	// SelectorMatch says how many elements of a page one selector matches.
	SelectorMatch = contract.SelectorMatch
)

// The statuses of a call. The last three leave the session open.
const (
	StatusQueued         = contract.StatusQueued
	StatusSent           = contract.StatusSent
	StatusComplete       = contract.StatusComplete
	StatusError          = contract.StatusError
	StatusCancelled      = contract.StatusCancelled
	StatusTimeout        = contract.StatusTimeout
	StatusUnverified     = contract.StatusUnverified
	StatusTargetMismatch = contract.StatusTargetMismatch
)

// MaxPrompt is the size in bytes of the largest prompt.
const MaxPrompt = contract.MaxPrompt

// Failure returns the result of a call that failed before it had a session.
func Failure(err error) Result {
	return contract.Failure(err)
}

// ForVendor returns the request and the options as one of several sites gets them.
func ForVendor(vendor string, request Request, options Options) (Request, Options) {
	return contract.ForVendor(vendor, request, options)
}

package contract

import (
	"github.com/webai-cli/webai/provider"
)

// BrowserStatus describes this client's browser.
type BrowserStatus struct {
	Endpoint string `json:"endpoint"`
	Managed  bool   `json:"managed"`
	Running  bool   `json:"running"` // it answered
	Version  string `json:"version,omitempty"`
	Problem  string `json:"problem,omitempty"` // why it did not
	// Of the managed Chrome: its debugging address, process and mode.
	Address  string `json:"address,omitempty"`
	PID      int    `json:"pid,omitempty"`
	Headless bool   `json:"headless,omitempty"`
	// NoWindow is why it is headless although its user signed in with a window.
	NoWindow string `json:"noWindow,omitempty"`
	// SigningIn says that the plain Chrome that Login opened has its profile.
	SigningIn bool `json:"signingIn,omitempty"`
}

// Check is one finding of Doctor.
type Check struct {
	Name    string `json:"name"`
	Status  string `json:"status"` // ok, warn, fail or unknown
	Message string `json:"message"`
	Advice  string `json:"advice"`
	// For a site: which selectors match its page, and where the page was saved.
	Selectors []SelectorMatch `json:"selectors,omitempty"`
	Saved     []string        `json:"saved,omitempty"`
}

// Diagnosis is what Doctor found. It is OK if no check failed or could not be made.
type Diagnosis struct {
	OK             bool    `json:"ok"`
	Checks         []Check `json:"checks"`
	Liveness       string  `json:"liveness,omitempty"`
	Recommendation string  `json:"recommendation,omitempty"`
}

// DoctorOptions say what Doctor examines.
type DoctorOptions struct {
	Session   string // this session, instead of the set-up
	Vendor    string // this site, with its selectors, instead of all
	SkipSites bool   // open no tab
	SavePage  bool   // save each page's HTML and a screenshot
	URL       string // this conversation, on which its site's profile is checked, instead of the set-up
}

// Model is one choice of a site's model menu.
type Model = provider.Item

// SelectorMatch says how many elements of a page one selector of a profile matches.
type SelectorMatch = provider.Match

// PageReading is what a profile makes of a saved page.
type PageReading struct {
	Vendor     string          `json:"vendor"`
	Layout     string          `json:"layout"`         // "record" for a saved record
	Turns      int             `json:"turns"`          // prompts with their answers; 0 for a record
	Wall       string          `json:"wall,omitempty"` // what would stand between the user and the site
	Finished   bool            `json:"finished"`       // the last answer bears the layout's marker
	AnswerText string          `json:"answerText"`
	Report     string          `json:"report,omitempty"` // of a Deep Research, where the page itself holds it
	Files      []string        `json:"files"`
	Images     []string        `json:"images"`
	Warnings   []string        `json:"warnings"` // the parts of the answer that are not read
	Selectors  []SelectorMatch `json:"selectors"`
}

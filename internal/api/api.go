// Package api holds the bodies of the service's requests, for the service and its client alike.
//
// Its invariant: no field names a path on the server's disk.
package api

import (
	"time"

	"github.com/webai-cli/webai/contract"
)

// Options are what may be asked of any open session.
type Options struct {
	RequireFiles    bool              `json:"requireFileArtifacts,omitempty"`
	RequireImage    bool              `json:"requireImage,omitempty"`
	MaxArtifactSize contract.Size     `json:"maxArtifactSize,omitempty"`
	NoRecord        bool              `json:"noRecord,omitempty"`
	Archive         bool              `json:"archive,omitempty"`
	NoWatchdog      bool              `json:"noWatchdog,omitempty"`
	StallAfter      contract.Duration `json:"stallAfter,omitempty"`
}

// Adoption is what any new session may be given. Alone, it names a conversation to adopt.
type Adoption struct {
	URL         string            `json:"url,omitempty"`
	Vendor      string            `json:"vendor,omitempty"`
	Label       string            `json:"label,omitempty"`
	Timeout     contract.Duration `json:"timeout,omitempty"`
	IdleTimeout contract.Duration `json:"idleTimeout,omitempty"`
	Options
}

// Prompt asks for a new session.
type Prompt struct {
	Prompt         string   `json:"prompt"`
	Model          string   `json:"model,omitempty"`
	Effort         string   `json:"effort,omitempty"`
	Tool           string   `json:"tool,omitempty"`
	Session        string   `json:"session,omitempty"`
	IdempotencyKey string   `json:"idempotencyKey,omitempty"`
	Uploads        []Upload `json:"uploads,omitempty"`
	Context        []Source `json:"context,omitempty"`
	Adoption
}

// Source is a file of the context. Its path only names it in the bundle.
type Source struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

// Upload is a file to attach. In JSON its data is base64.
type Upload struct {
	Name string `json:"name"`
	Data []byte `json:"data"`
}

// Batch asks for many sessions.
type Batch struct {
	Requests []Prompt `json:"requests"`
}

// Extension adds to a session's budget.
type Extension struct {
	By contract.Duration `json:"by"`
}

// Results is the reply to a batch, or to a prompt for several sites.
type Results struct {
	OK      bool              `json:"ok"`
	Results []contract.Result `json:"results"`
}

// Sessions is the reply to a listing.
type Sessions struct {
	OK       bool              `json:"ok"`
	Sessions []contract.Result `json:"sessions"`
}

// OptionsOf keeps those of a call's options that stay with a session.
func OptionsOf(o contract.Options) Options {
	return Options{
		RequireFiles: o.RequireFiles, RequireImage: o.RequireImage || o.OutputImage != "", MaxArtifactSize: contract.Size(o.MaxArtifactSize),
		NoRecord: o.NoRecord, Archive: o.Archive, NoWatchdog: o.Unsupervised, StallAfter: contract.Duration(o.StallAfter),
	}
}

// Kept is the reverse of OptionsOf.
func (o Options) Kept() contract.Options {
	return contract.Options{
		RequireFiles: o.RequireFiles, RequireImage: o.RequireImage, MaxArtifactSize: int64(o.MaxArtifactSize),
		NoRecord: o.NoRecord, Archive: o.Archive, Unsupervised: o.NoWatchdog, StallAfter: time.Duration(o.StallAfter),
	}
}

// PromptOf is a request as it travels. Files that it names by path are left out.
func PromptOf(q contract.Request, o contract.Options) Prompt {
	p := Prompt{
		Prompt: q.Prompt, Model: q.Model, Effort: q.Effort, Tool: q.Tool, Session: q.Session, IdempotencyKey: q.IdempotencyKey,
		Adoption: Adoption{
			URL: q.URL, Vendor: q.Vendor, Label: q.Label, Timeout: contract.Duration(q.Timeout), IdleTimeout: contract.Duration(q.IdleTimeout), Options: OptionsOf(o),
		},
	}
	for _, upload := range q.Uploads {
		p.Uploads = append(p.Uploads, Upload(upload))
	}
	return p
}

// Request is the adoption as the client takes it.
func (a Adoption) Request() contract.Request {
	return contract.Request{URL: a.URL, Vendor: a.Vendor, Label: a.Label, Timeout: time.Duration(a.Timeout), IdleTimeout: time.Duration(a.IdleTimeout)}
}

// Request is the reverse of PromptOf.
func (p Prompt) Request() contract.Request {
	q := p.Adoption.Request()
	q.Prompt, q.Model, q.Effort, q.Tool, q.Session, q.IdempotencyKey = p.Prompt, p.Model, p.Effort, p.Tool, p.Session, p.IdempotencyKey
	for _, upload := range p.Uploads {
		q.Uploads = append(q.Uploads, contract.Upload(upload))
	}
	return q
}

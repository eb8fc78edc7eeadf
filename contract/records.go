package contract

import (
	"github.com/webai-cli/webai/lease"
	"github.com/webai-cli/webai/session"
)

// Filter selects sessions.
type Filter struct {
	// Status lists states, with commas. It may also have "open", and "error" for failed and unconfirmed.
	Status string
	Vendor string
	Label  string
	Search string // in prompts, answers and labels, ignoring case
	Before string // only sessions older than the one with this whole id
	Limit  int    // 100 if zero, and no limit if negative
	Brief  bool   // leave out the answers
}

// Damage is a saved file that is missing or has changed.
type Damage struct {
	SessionID string `json:"sessionId"`
	Label     string `json:"label"`
	Path      string `json:"path"`
	Problem   string `json:"problem"`
}

// Imported is what became of one of agbrowse's sessions.
type Imported struct {
	// Source is its id there, or else its place in the file, as in "#3".
	Source string `json:"source"`
	// Outcome is "imported", "present" if an earlier import has it, or "skipped".
	Outcome   string        `json:"outcome"`
	SessionID string        `json:"sessionId,omitempty"`
	State     session.State `json:"state,omitempty"`
	Problems  []string      `json:"problems"`
}

// Lease is a tab's tie to a session, or to the pool.
type Lease = lease.Lease

// CleanupReport lists what a cleanup closed, removed, kept and failed to close.
type CleanupReport = lease.Report

// Reconciliation is what one pass did. Its lists are never nil.
type Reconciliation struct {
	// Sessions are those that it looked at, as it left them, without their answers.
	Sessions []Result      `json:"sessions"`
	Cleanup  CleanupReport `json:"cleanup"`
	Warnings []string      `json:"warnings"`
}

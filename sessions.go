package webai

import (
	"context"
	"os"
	"time"

	"github.com/webai-cli/webai/session"
)

// Show returns a session as it stands, with its prompt, and needs no browser.
func (c *Client) Show(ctx context.Context, id string) Result {
	return c.engine.Show(ctx, id)
}

// Thread returns the prompts and answers of a session's conversation, up to its own.
func (c *Client) Thread(ctx context.Context, id string) (Thread, error) {
	return c.engine.Thread(ctx, id)
}

// Sessions lists sessions, newest first. The list is never nil.
func (c *Client) Sessions(ctx context.Context, f Filter) ([]Result, error) {
	return c.engine.Sessions(ctx, f)
}

// Events returns a session's events so far.
func (c *Client) Events(ctx context.Context, id string) ([]session.Event, error) {
	return c.engine.Events(ctx, id)
}

// Follow passes on a session's events after the given number, until it has ended
// or ctx has. It only reads the store, and drives nothing.
func (c *Client) Follow(ctx context.Context, id string, after int64, each func(session.Event)) error {
	return c.engine.Follow(ctx, id, after, each)
}

// OpenArtifact opens one of a session's saved files by its label.
func (c *Client) OpenArtifact(ctx context.Context, id, label string) (*os.File, session.Artifact, error) {
	return c.engine.OpenArtifact(ctx, id, label)
}

// Verify checks the hashes of one session's files, or of all for the empty id. It returns how many it checked.
func (c *Client) Verify(ctx context.Context, id string) (checked int, damaged []Damage, err error) {
	return c.engine.Verify(ctx, id)
}

// Delete removes an ended session and its files, and returns its whole id. The conversation stays on the site.
func (c *Client) Delete(ctx context.Context, id string) (string, error) {
	return c.engine.Delete(ctx, id)
}

// Prune deletes the sessions that ended longer ago than the age, or in a dry run only lists them. Open ones are never touched.
func (c *Client) Prune(ctx context.Context, age time.Duration, dryRun bool) ([]string, error) {
	return c.engine.Prune(ctx, age, dryRun)
}

// Import copies agbrowse's sessions and their files, from its web-ai-sessions.json
// or, for the empty path, from where agbrowse keeps that. It changes nothing
// there and can be repeated. A session's problems are in its entry, and lose no other.
func (c *Client) Import(ctx context.Context, path string) ([]Imported, error) {
	return c.engine.Import(ctx, path)
}

// History lists up to limit of a site's own conversations, newest first.
func (c *Client) History(ctx context.Context, vendor string, limit int) ([]Conversation, error) {
	return c.engine.History(ctx, vendor, limit)
}

// Package inside admits this module's own service, MCP server and remote client
// to the parts of webai.Client that are no part of its public API.
package inside

import (
	"context"
	"io"
)

// Key is what Client.Inside asks for. Only this module can name one.
type Key struct{ _ struct{} }

// Pass is the key.
var Pass Key

// Hooks are how a service extends a Client. All are optional.
type Hooks struct {
	// Storage gets a copy of each artifact before its session's commit, so that any node can serve it.
	Storage Storage
	// Probed is told each verdict on a session's tab: alive, gone or unknown.
	Probed func(liveness string)
}

// Storage keeps files under slash-separated keys.
type Storage interface {
	Put(ctx context.Context, key string, content io.Reader) error
	Get(ctx context.Context, key string, into io.Writer) error
	// Delete removes all files whose keys begin with the prefix.
	Delete(ctx context.Context, prefix string) error
}

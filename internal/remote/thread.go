package remote

import (
	"context"
	"net/http"

	"github.com/webai-cli/webai/contract"
)

// Thread returns the prompts and answers of a session's conversation. Only files that are here already have a path.
func (c *Client) Thread(ctx context.Context, id string) (contract.Thread, error) {
	var thread contract.Thread
	if err := c.call(ctx, http.MethodGet, sessionPath(id, "thread"), nil, &thread); err != nil {
		return contract.Thread{}, err
	}
	for at, turn := range thread.Turns {
		thread.Turns[at] = c.local.Files.Receive(ctx, turn, contract.Options{}, nil)
	}
	return thread, nil
}

// withoutExtraction returns the options for a service to keep. A call that sees the answer extracts for itself.
func withoutExtraction(options contract.Options) contract.Options {
	options.Extract, options.Schema = "", ""
	return options
}

package contract

import "github.com/webai-cli/webai/provider"

// Conversation is an entry of a site's own history.
type Conversation = provider.Listed

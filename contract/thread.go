package contract

// Thread is the exchanges of one conversation, up to a session.
type Thread struct {
	// Turns are oldest first, each with its Prompt. A turn that was resumed is given as its successor.
	Turns []Result `json:"turns"`
	// Missing is the id of the session before the first turn, if that has been deleted.
	Missing string `json:"missing,omitempty"`
}

package session

import "context"

// Handle is a session as the holder of its claim has it.
type Handle interface {
	// Record is the session as last read or written. It is not to be changed.
	Record() *Record
	// Update changes the stored session in one transaction. It fails with
	// ErrFenced or ErrState once the claim is lost or the session has ended.
	Update(ctx context.Context, change func(*Record) error) error
	// Text reads a stored text; one that was never stored is empty.
	Text(ctx context.Context, name Text) (string, error)
	// Now is the present by the session's clocks.
	Now() Instant
}

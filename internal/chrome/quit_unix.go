//go:build unix

package chrome

import (
	"context"
	"syscall"
)

// quitRequests ask a Chrome with no debugging port to quit, the gentler first. Ctrl-C's
// signal goes to its whole group, and so gets past the wrapper of a package or a Flatpak.
var quitRequests = []func(ctx context.Context, pid int){
	func(_ context.Context, pid int) { _ = syscall.Kill(-pid, syscall.SIGINT) },
	func(_ context.Context, pid int) { _ = syscall.Kill(pid, syscall.SIGTERM) },
}

// Command webai sends a prompt to a chat site in the user's own Chrome, and
// saves the answer. It only turns flags into calls of webai.Client, and results
// into text or JSON and an exit code.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	_ "github.com/webai-cli/webai/internal/rodflag"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second Ctrl-C ends the process at once.
	os.Exit(run(ctx, os.Args[1:]))
}

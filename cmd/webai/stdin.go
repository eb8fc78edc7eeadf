package main

import (
	"context"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/bundle"
	"github.com/webai-cli/webai/ledger"
)

const stdinName = "stdin"

func isStdin(path string) bool { return path == "-" || path == "/dev/stdin" || path == "/dev/fd/0" }

// readPipes moves stdin and the shell's other pipes from a request's context into its texts, for a pipe can be read only once.
func (a *app) readPipes(ctx context.Context, request *contract.Request) error {
	var paths []string
	for _, path := range request.Context {
		name := stdinName
		if !isStdin(path) {
			if info, err := os.Stat(path); err != nil || info.Mode()&os.ModeNamedPipe == 0 {
				paths = append(paths, path)
				continue
			}
			name = "pipe-" + strconv.Itoa(len(request.ContextTexts)+1)
		}
		text, err := a.readInput(ctx, path, request.Encoding, bundle.DefaultMaxBytes)
		if err != nil {
			return err
		}
		if strings.TrimSpace(text) == "" {
			return ledger.Fail(ledger.Invalid, "--context %s is empty, so nothing was sent", path).Hint("Check the command that feeds it.")
		}
		request.ContextTexts = append(request.ContextTexts, contract.Upload{Name: name, Data: []byte(text)})
	}
	request.Context = paths
	return nil
}

// readInput is readText that lets only one input have stdin.
func (a *app) readInput(ctx context.Context, path, encoding string, limit int) (string, error) {
	if !isStdin(path) {
		return readText(ctx, path, encoding, limit)
	}
	if a.stdinRead {
		return "", ledger.Fail(ledger.Invalid, "stdin is wanted twice, and can be read only once").Hint(`Give the prompt as the argument, as in: git diff | webai query "Review this" --context -`)
	}
	a.stdinRead = true
	return readText(ctx, "-", encoding, limit)
}

// stdinWarnings tells of data that waits on stdin and was not read. It is asked late, when the pipe's writer has had its time.
func (a *app) stdinWarnings() []string {
	info, err := os.Stdin.Stat()
	if a.stdinRead || err != nil || isTerminal(os.Stdin) {
		return nil
	}
	offset, _ := os.Stdin.Seek(0, io.SeekCurrent)
	if (info.Mode().IsRegular() && info.Size() > offset) || pipeHasData(os.Stdin) {
		return []string{ledger.Warning(ledger.StdinIgnored, "it was not sent; add --context - to send it")}
	}
	return nil
}

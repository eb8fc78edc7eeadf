package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/config"
	"github.com/webai-cli/webai/internal/textfile"
	"github.com/webai-cli/webai/ledger"
)

// promptFlags are the ways to give a prompt, besides the argument and stdin.
type promptFlags struct {
	texts, files []string
}

func (p *promptFlags) add(flags *pflag.FlagSet) {
	flags.Var(textFlag{"text", func(text string) error { p.texts = append(p.texts, text); return nil }}, "prompt", "the prompt; or give it as the argument, or on stdin")
	flags.StringArrayVar(&p.files, "prompt-file", nil, "read the prompt from this `file`")
}

func (a *app) readPrompt(ctx context.Context, p promptFlags, args []string, encoding string) (string, error) {
	texts, files := append(p.texts, args...), p.files
	if len(args) == 1 && args[0] == "-" {
		texts, files = p.texts, append(files, "-")
	}
	switch given := len(texts) + len(files); {
	case given > 1:
		return "", ledger.Fail(ledger.Invalid, "the prompt is given %d times", given).Hint("Give it once, and put it in quotes if it has spaces.")
	case len(texts) == 1:
		return texts[0], nil
	case len(files) == 1:
		return a.readInput(ctx, files[0], encoding, contract.MaxPrompt)
	case isTerminal(os.Stdin):
		return "", ledger.Fail(ledger.PromptMissing, "no prompt was given")
	}
	return a.readInput(ctx, "-", encoding, contract.MaxPrompt)
}

// readRequest gathers what the command line gives besides its flags: the prompt, pipes, and the setting context_exclude.
func (a *app) readRequest(ctx context.Context, q *asking, args []string) (err error) {
	if q.Request.Prompt, err = a.readPrompt(ctx, q.prompt, args, q.Request.Encoding); err != nil {
		return err
	}
	if err := a.readPipes(ctx, &q.Request); err != nil {
		return err
	}
	q.Request = config.WithExcludes(a.client.Config(), q.Request)
	if q.SaveBundle == "" {
		return nil
	}
	if len(q.Request.Context) > 0 {
		// An earlier run's bundle must not become part of this one.
		saved, _ := filepath.Abs(q.SaveBundle)
		q.Request.ContextExclude = append(q.Request.ContextExclude, saved)
	}
	return saveBundle(q.Request, q.SaveBundle)
}

// readText reads a file as people save them, or stdin for "-". A pipe that never ends does not outlast ctx.
func readText(ctx context.Context, path, encoding string, limit int) (string, error) {
	if err := textfile.Encoding(encoding).Check(); err != nil {
		return "", ledger.Fail(ledger.Invalid, "--encoding: %w", err)
	}
	var text string
	done := make(chan error, 1)
	go func() {
		file, err := os.Stdin, error(nil)
		if path != "-" {
			if file, err = os.Open(path); err != nil {
				done <- err
				return
			}
			defer file.Close()
		}
		text, err = textfile.Encoding(encoding).Read(file, limit)
		done <- err
	}()
	name := path
	if path == "-" {
		name = "stdin"
	}
	select {
	case err := <-done:
		if errors.Is(err, textfile.ErrTooLarge) {
			return "", ledger.Fail(ledger.TooLarge, "%s has more than %d bytes of text", name, limit)
		} else if err != nil {
			return "", ledger.Fail(ledger.Invalid, "reading %s: %w", name, err)
		}
		return text, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

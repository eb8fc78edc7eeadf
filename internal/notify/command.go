package notify

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"time"
)

const maxStderr = 2048

func (c Config) sendCommand(ctx context.Context, m Message) error {
	line, err := json.Marshal(m)
	if err != nil {
		return permanent(err)
	}
	return program{
		argv:   c.Command,
		stdin:  append(line, '\n'),
		remedy: `command is run without a shell, so write it as ["program", "argument"]`,
	}.run(ctx)
}

type program struct {
	argv   []string
	env    []string // nil for our own
	stdin  []byte
	remedy string // if it cannot be started
}

func (p program) run(ctx context.Context) error {
	var stderr head
	cmd := exec.CommandContext(ctx, p.argv[0], p.argv[1:]...)
	cmd.Env, cmd.Stdin, cmd.Stderr = p.env, bytes.NewReader(p.stdin), &stderr
	cmd.WaitDelay = time.Second // a child left in the background may keep the pipes open
	cancelWithChildren(cmd)
	err := cmd.Run()
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return nil
	case errors.Is(err, exec.ErrNotFound), errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrPermission):
		return permanent(fmt.Errorf("%w; %s", err, p.remedy))
	}
	if said := stderr.String(); said != "" {
		return fmt.Errorf("%s: %w: %s", p.argv[0], err, said)
	}
	return fmt.Errorf("%s: %w", p.argv[0], err)
}

// head keeps the start of what is written to it.
type head []byte

func (h *head) Write(p []byte) (int, error) {
	*h = append(*h, p[:min(len(p), maxStderr-len(*h))]...)
	return len(p), nil
}

// String drops a word that was cut, as half a secret would escape redaction.
func (h *head) String() string {
	text := *h
	if len(text) == maxStderr {
		text = text[:bytes.LastIndexAny(text, " \n")+1]
	}
	return string(bytes.TrimSpace(text))
}

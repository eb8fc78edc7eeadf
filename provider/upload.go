package provider

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/webai-cli/webai/ledger"
)

const (
	stageSize = 2 << 20
	// An upload gets uploadTime, and a second more for each slowBytes.
	uploadTime = time.Minute
	slowBytes  = 50_000
)

// File is a file to attach.
type File struct {
	Name string
	Open func() (io.ReadCloser, error)
}

// upload returns once the site has confirmed every file.
func (p *Page) upload(ctx context.Context, layout Layout, files []File, patience time.Duration) error {
	if len(files) == 0 {
		return nil
	}
	if layout.Upload.Input == "" || layout.Upload.Chip == "" {
		return ledger.Fail(ledger.AttachmentFailed, "attaching files is not supported on %s", p.Profile.Title)
	}
	names := make([]string, len(files))
	for at, file := range files {
		names[at] = file.Name
	}
	types, err := p.world.FileTypes(ctx, names)
	if err != nil {
		return err
	}
	if len(types) != len(files) {
		return ledger.Fail(ledger.AttachmentFailed, "Chrome gave the types of %d of %d files", len(types), len(files))
	}
	var described []args
	wait := uploadTime
	for at, file := range files {
		size, err := p.stage(ctx, at, file)
		if err != nil {
			return err
		}
		wait += time.Duration(size/slowBytes) * time.Second
		described = append(described, args{"name": file.Name, "type": types[at]})
	}
	wait = min(wait, patience)
	ctx, cancel := context.WithTimeout(ctx, wait+lookMargin)
	defer cancel()
	var problem string
	if err := p.call(ctx, "upload", args{"files": described, "waitMs": wait.Milliseconds()}, &problem); err != nil || problem == "" {
		return err
	}
	return ledger.Fail(ledger.AttachmentFailed, "nothing was sent to %s: %s", p.Profile.Title, ledger.Line(problem))
}

func (p *Page) stage(ctx context.Context, at int, file File) (size int64, err error) {
	unreadable := func(err error) error { return ledger.Fail(ledger.AttachmentFailed, "reading %s: %w", file.Name, err) }
	content, err := file.Open()
	if err != nil {
		return 0, unreadable(err)
	}
	defer content.Close()
	buffer := make([]byte, stageSize)
	for {
		n, err := io.ReadFull(content, buffer)
		if errors.Is(err, io.EOF) {
			return size, nil
		} else if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) {
			return 0, unreadable(err)
		}
		if err := p.world.Call(ctx, "stage", args{"file": at, "data": buffer[:n]}, nil); err != nil {
			return 0, err
		}
		size += int64(n)
	}
}

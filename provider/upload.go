package provider

import (
	"context"
	"errors"
	"io"
	"mime"
	"path/filepath"
	"strings"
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
	var described []args
	wait := uploadTime
	for at, file := range files {
		size, err := p.stage(ctx, at, file)
		if err != nil {
			return err
		}
		wait += time.Duration(size/slowBytes) * time.Second
		kind, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(file.Name)), ";")
		described = append(described, args{"name": file.Name, "type": kind})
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

package cdp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/chromedp/cdproto"
	stream "github.com/chromedp/cdproto/io"
)

// chunkSize keeps a few downloads at once within a few megabytes.
const chunkSize = 512 << 10

// body reads a download a chunk at a time, and checks its length at the end.
type body struct {
	ctx     context.Context
	next    func(ctx context.Context, offset int64) (chunk []byte, last bool, err error)
	release func()
	size    int64
	read    int64
	chunk   []byte
	last    bool
}

func (b *body) Read(into []byte) (int, error) {
	for len(b.chunk) == 0 {
		if b.last && b.size >= 0 && b.read != b.size {
			return 0, fmt.Errorf("%w: it ended after %d of %d bytes", ErrFetch, b.read, b.size)
		} else if b.last {
			return 0, io.EOF
		}
		ctx, cancel := context.WithTimeout(b.ctx, stallTimeout)
		chunk, last, err := b.next(ctx, b.read)
		cancel()
		if err != nil {
			return 0, blameSite(err)
		}
		b.chunk, b.last, b.read = chunk, last, b.read+int64(len(chunk))
	}
	n := copy(into, b.chunk)
	b.chunk = b.chunk[n:]
	return n, nil
}

func (b *body) Close() error {
	b.release()
	return nil
}

func (t *Tab) streamBody(ctx context.Context, handle stream.StreamHandle, size int64, abort func()) *body {
	return &body{
		ctx: ctx, size: size,
		next: func(ctx context.Context, _ int64) ([]byte, bool, error) {
			part, err := Call(ctx, t, stream.Read, stream.ReadParams{Handle: handle, Size: chunkSize})
			return part.Data, part.EOF, err
		},
		// Detaching discards the stream.
		release: func() { abort(); t.Detach() },
	}
}

func (t *Tab) downloadBlob(ctx context.Context, address string) (*Response, error) {
	world := t.downloadWorld()
	var blob struct {
		Size int64
		Type string
	}
	if err := world.Call(ctx, "open", address, &blob); err != nil {
		return nil, blameSite(err)
	}
	return &Response{Status: http.StatusOK, Header: http.Header{"Content-Type": {blob.Type}}, Size: blob.Size, Body: &body{
		ctx: ctx, size: blob.Size, last: blob.Size == 0, release: t.Detach,
		next: func(ctx context.Context, offset int64) (chunk []byte, last bool, err error) {
			err = world.Call(ctx, "read", map[string]int64{"from": offset, "to": offset + chunkSize}, &chunk)
			return chunk, offset+chunkSize >= blob.Size, err
		},
	}}, nil
}

// blameSite marks as ErrFetch what Chrome answered of a download, as opposed to its not answering.
func blameSite(err error) error {
	if refusal, ok := errors.AsType[*cdproto.Error](err); (ok && refusal.Code == serverError) || errors.Is(err, ErrScript) {
		return fmt.Errorf("%w: %w", ErrFetch, err)
	}
	return err
}

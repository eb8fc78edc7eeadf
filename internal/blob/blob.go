// Package blob keeps a fleet's artifacts in a shared folder or an S3-compatible bucket.
package blob

import (
	"context"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/webai-cli/webai/internal/safefile"
	"github.com/webai-cli/webai/ledger"
)

// Storage keeps files under slash-separated keys.
type Storage interface {
	Put(ctx context.Context, key string, content io.Reader) error
	Get(ctx context.Context, key string, into io.Writer) error
	// Delete removes all files whose keys begin with the prefix.
	Delete(ctx context.Context, prefix string) error
}

func invalid(format string, args ...any) error {
	return ledger.Fail(ledger.Invalid, "--artifacts: "+format, args...).Hint("Give file:///shared/folder, or s3://bucket/prefix?region=REGION&endpoint=URL.")
}

// Open fails now, rather than at the first answer, if the storage cannot be reached.
func Open(ctx context.Context, address string) (Storage, error) {
	where, err := url.Parse(address)
	switch {
	case err == nil && where.Scheme == "s3" && where.Host != "" && where.User == nil:
		return openBucket(ctx, where)
	case err != nil || where.Scheme != "file" || where.Host != "" || where.Path == "":
		return nil, invalid("it is not a file:/// or an s3:// URL")
	case runtime.GOOS == "windows":
		where.Path = strings.TrimPrefix(where.Path, "/")
	}
	// A folder that is missing may be a share that is not mounted, so it is not made.
	if info, err := os.Stat(where.Path); err != nil || !info.IsDir() {
		return nil, invalid("%s is not a folder", where.Path)
	}
	return folder(where.Path), nil
}

type folder string

func (f folder) at(key string, do func(path string) error) error {
	name, err := filepath.Localize(key)
	if err != nil {
		return err
	}
	return do(filepath.Join(string(f), name))
}

func (f folder) Put(_ context.Context, key string, content io.Reader) error {
	return f.at(key, func(path string) error {
		_, err := safefile.Write(path, func(w io.Writer) error { _, err := io.Copy(w, content); return err })
		return err
	})
}

func (f folder) Get(_ context.Context, key string, into io.Writer) error {
	return f.at(key, func(path string) error {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = io.Copy(into, file)
		return err
	})
}

// Delete takes a prefix that names a folder.
func (f folder) Delete(_ context.Context, prefix string) error {
	return f.at(strings.TrimSuffix(prefix, "/"), os.RemoveAll)
}

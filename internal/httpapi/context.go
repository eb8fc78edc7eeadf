package httpapi

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/option"
	"github.com/webai-cli/webai/ledger"
)

const maxSources = 10_000

// withContext bundles files that came inline, by the rules of --context. They
// pass through a private folder, which no path of theirs can leave.
func withContext(request contract.Request, sources []option.Source) (contract.Request, error) {
	if len(sources) > maxSources {
		return request, ledger.Fail(ledger.TooLarge, "the context has %d files, and the limit is %d", len(sources), maxSources).Hint("Send fewer.")
	}
	dir, err := os.MkdirTemp("", "webai-context-")
	if err != nil {
		return request, ledger.ErrorOf(err, ledger.StoreWriteFailed)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	for _, source := range sources {
		name, err := filepath.Localize(path.Clean(strings.ReplaceAll(source.Path, `\`, "/")))
		if err != nil || name == "." {
			return request, badRequest("the context's path %q is not a relative one such as src/main.go", source.Path)
		}
		name = filepath.Join(dir, name)
		if err = writeNew(name, source.Content); err != nil {
			if at, ok := errors.AsType[*fs.PathError](err); ok {
				err = at.Err
			}
			return request, badRequest("the context's path %q cannot be used: %w", source.Path, err)
		}
		request.Context = append(request.Context, name)
	}
	request.Dir = dir
	request, packing, err := request.Pack()
	if err == nil && len(packing.Skipped) > 0 {
		err = badRequest("the context cannot take %s (%s)", packing.Skipped[0].Path, packing.Skipped[0].Reason)
	}
	return request, err
}

func writeNew(name, content string) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	return errors.Join(err, file.Close())
}

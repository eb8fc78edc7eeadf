package batch

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/webai-cli/webai/contract"
)

// overwriter notes what each line would upload, and then changes the original.
type overwriter struct {
	contract.Asker
	t        *testing.T
	original string
	paths    []string
	uploads  []string
}

func (o *overwriter) Query(_ context.Context, request contract.Request, _ contract.Options) contract.Result {
	for _, path := range request.Files {
		content, err := os.ReadFile(path)
		if err != nil {
			o.t.Error(err)
		}
		o.paths = append(o.paths, path)
		o.uploads = append(o.uploads, filepath.Base(path)+": "+string(content))
	}
	if err := os.WriteFile(o.original, []byte("changed"), 0o600); err != nil {
		o.t.Error(err)
	}
	return contract.Result{OK: true}
}

func TestLinesUploadFilesAsTheyWereAtTheStart(t *testing.T) {
	folder := t.TempDir()
	asker := &overwriter{t: t, original: filepath.Join(folder, "notes [1].txt")}
	if err := os.WriteFile(asker.original, []byte("first"), 0o600); err != nil {
		t.Fatal(err)
	}
	b := contract.Batch{Text: "one\ntwo", Options: contract.Options{Out: t.TempDir()}}
	b.Request.Files = []string{filepath.Join(folder, "*.txt")}
	if _, err := Run(t.Context(), b, asker); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{"notes [1].txt: first", "notes [1].txt: first"}, asker.uploads); diff != "" {
		t.Fatalf("the uploads (-want +got):\n%s", diff)
	}
	if _, err := os.Stat(asker.paths[0]); !os.IsNotExist(err) {
		t.Errorf("the copy was left behind: %v", err)
	}
}

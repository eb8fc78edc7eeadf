package batch

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/webai-cli/webai/contract"
)

func TestAPromptFileIsReadInTheEncodingOfItsLineOrElseOfTheBatch(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "p"), []byte("caf\xe9"), 0o600); err != nil {
		t.Fatal(err)
	}
	text := `{"promptFile": "p"}` + "\n" + `{"promptFile": "p", "encoding": "windows-1251"}`
	lines, _, err := readLines(contract.Batch{Text: text, Dir: dir, Request: contract.Request{Encoding: "windows-1252"}})
	if err != nil || lines[0].Request.Prompt != "café" || lines[1].Request.Prompt != "cafй" {
		t.Errorf("got %+v, %v", lines, err)
	}
}

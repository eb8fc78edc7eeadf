package batch

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/option"
)

func TestALineTakesASchemaOrItsFileAndNoMovingName(t *testing.T) {
	const schema = `{"type": "object"}`
	b := contract.Batch{Dir: t.TempDir()}
	if err := os.WriteFile(filepath.Join(b.Dir, "s.json"), []byte("\ufeff"+schema), 0o600); err != nil {
		t.Fatal(err)
	}
	for fields, valid := range map[string]bool{
		`"schema": "s.json"`:                    true,
		`"schema": "none.json"`:                 false,
		`"schema": ` + schema:                   true,
		`"schema": "s.json", "session": "work"`: true,
		`"schema": "s.json", "session": "last"`: false,
	} {
		_, merged, err := parseLine(b, `{"prompt": "p", `+fields+`}`, option.Values{}, 1)
		if (err == nil) != valid || (valid && merged.Options.Schema != schema) {
			t.Errorf("%s gave the schema %q and %v", fields, merged.Options.Schema, err)
		}
	}
}

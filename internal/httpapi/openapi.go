package httpapi

import (
	_ "embed"
	"encoding/json"
	"net/http"

	"github.com/webai-cli/webai/internal/option"
)

//go:embed openapi.json
var openAPI []byte

// serveOpenAPI completes the document with the schemas that come from the table of options.
func serveOpenAPI(w http.ResponseWriter, _ *http.Request) error {
	var document map[string]any
	if err := json.Unmarshal(openAPI, &document); err != nil {
		return err
	}
	components, _ := document["components"].(map[string]any)
	schemas, _ := components["schemas"].(map[string]any)
	schemas["Prompt"] = option.HTTPPrompt.Schema(false)
	schemas["Adoption"] = option.HTTPAdoption.Schema(false)
	schemas["Options"] = option.HTTPPoll.Schema(false)
	writeJSON(w, http.StatusOK, document)
	return nil
}

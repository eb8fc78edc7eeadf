package contract

import (
	"encoding/json"

	"github.com/webai-cli/webai/internal/extract"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

// What [Options].Extract may ask for.
const (
	ExtractCode = "code"
	ExtractJSON = "json"
)

// compileSchema checks Extract and Schema together.
func (o Options) compileSchema() (*extract.Schema, error) {
	switch {
	case o.Extract != "" && o.Extract != ExtractCode && o.Extract != ExtractJSON:
		return nil, ledger.Fail(ledger.Invalid, "--extract takes code or json, not %q", o.Extract)
	case o.Extract == ExtractCode && o.Schema != "":
		return nil, ledger.Fail(ledger.Invalid, "--schema is for JSON, and --extract asks for code").Hint("Give one of them.")
	}
	schema, err := extract.Compile(o.Schema)
	if err != nil {
		return nil, ledger.Fail(ledger.Invalid, "--schema cannot be used: %w", err)
	}
	return schema, nil
}

// WithExtraction returns the result with what the options ask to be taken out of its answer,
// in place of an earlier extraction. If they ask for none, it returns the result as it is.
func (r Result) WithExtraction(o Options) Result {
	if o.Extract == "" && o.Schema == "" {
		return r
	}
	if r.Error != nil && r.Error.Code == ledger.NotExtractable {
		r.OK, r.Error, r.Status = true, nil, StatusComplete
	}
	if r.AnswerText == nil {
		return r
	}
	r.Extract = ExtractJSON
	if o.Extract == ExtractCode {
		r.Extract = ExtractCode
	}
	var err error
	r.Extracted, err = r.extracted(o)
	if err != nil && r.OK && r.State == session.Complete {
		return r.Failed(ledger.ErrorOf(err, ledger.NotExtractable))
	}
	return r
}

func (r Result) extracted(o Options) (json.RawMessage, error) {
	schema, err := o.compileSchema()
	if err != nil {
		return nil, err
	}
	if o.Extract == ExtractCode {
		code, err := extract.Code(r.Answer())
		if err != nil {
			return nil, err
		}
		return json.Marshal(code)
	}
	value, err := extract.JSON(r.Answer(), schema, r.Evidence != nil && r.Evidence.Source == "page")
	if err != nil {
		return nil, err
	}
	return json.RawMessage(value), nil
}

// Output returns what the command prints: the extracted code or JSON if that was asked for, and otherwise the answer.
func (r Result) Output() string {
	switch r.Extract {
	case ExtractCode:
		var code string
		_ = json.Unmarshal(r.Extracted, &code) // Without any code, there is no output.
		return code
	case ExtractJSON:
		return string(r.Extracted)
	}
	return r.Answer()
}

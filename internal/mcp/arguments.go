package mcp

import (
	"reflect"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/webai-cli/webai/contract"
)

// localOnly names the arguments that the service does not have: those with a path, and what its queue decides.
func localOnly() []string {
	return []string{"files", "context", "contextExclude", "dir", "dryRun", "out", "navigate"}
}

// settings are the arguments that one prompt and a batch share.
type settings struct {
	Vendor               string            `json:"vendor,omitempty" jsonschema:"The site: chatgpt, gemini, grok or claude. Default: the user's setting."`
	Model                string            `json:"model,omitempty" jsonschema:"A model's name, or pro, thinking or fast. If it cannot be selected, nothing is sent."`
	Effort               string            `json:"effort,omitempty" jsonschema:"The site's level of reasoning effort, or max."`
	Tool                 string            `json:"tool,omitempty" jsonschema:"deep-research, web-search or image."`
	URL                  string            `json:"url,omitempty" jsonschema:"Start in this project or conversation of the site."`
	Label                string            `json:"label,omitempty" jsonschema:"A name by which list_sessions finds it."`
	Timeout              contract.Duration `json:"timeout,omitempty" jsonschema:"The session's whole budget, in seconds or as 2h. Default: an hour. This is not how long the call waits."`
	IdleTimeout          contract.Duration `json:"idleTimeout,omitempty" jsonschema:"The silence that ends the session, in seconds or as 10m. Default: 30m."`
	Archive              bool              `json:"archive,omitempty" jsonschema:"Archive the conversation on the site once everything is saved."`
	RequireFileArtifacts bool              `json:"requireFileArtifacts,omitempty" jsonschema:"Fail unless the answer has files and all are saved."`
}

func (a settings) request(prompt string) contract.Request {
	return contract.Request{
		Prompt: prompt, Vendor: a.Vendor, Model: a.Model, Effort: a.Effort, Tool: a.Tool, URL: a.URL, Label: a.Label,
		Timeout: time.Duration(a.Timeout), IdleTimeout: time.Duration(a.IdleTimeout),
	}
}

func (a settings) options() contract.Options {
	return contract.Options{Archive: a.Archive, RequireFiles: a.RequireFileArtifacts}
}

// delivery are the arguments of every call that waits.
type delivery struct {
	Wait *contract.Duration `json:"wait,omitempty" jsonschema:"How long this call may block, in seconds or as 5m. Default: 50. The session goes on after it."`
	Out  string             `json:"out,omitempty" jsonschema:"The absolute path of a folder that gets a copy of the answer and its files. Nothing is overwritten."`
}

type askArguments struct {
	Prompt string `json:"prompt" jsonschema:"The whole question, with all that is needed to answer it."`
	settings
	Session        string   `json:"session,omitempty" jsonschema:"Follow up in the conversation of this session id."`
	IdempotencyKey string   `json:"idempotencyKey,omitempty" jsonschema:"A repeat with this key returns the first call's session, and sends nothing."`
	Uploads        []upload `json:"uploads,omitempty" jsonschema:"Files to attach, given by their contents."`
	Files          []string `json:"files,omitempty" jsonschema:"Paths or globs of files to attach."`
	Context        []string `json:"context,omitempty" jsonschema:"Folders, files or globs (with **) to send as one text, as for a code review. Leaves out secrets, binaries and what git ignores."`
	ContextExclude []string `json:"contextExclude,omitempty" jsonschema:"Globs to leave out of context."`
	Dir            string   `json:"dir,omitempty" jsonschema:"The absolute path of the folder that files and context are relative to."`
	DryRun         bool     `json:"dryRun,omitempty" jsonschema:"Only list the files, bytes and tokens that would be sent."`
	delivery
}

func (a askArguments) request() contract.Request {
	request := a.settings.request(a.Prompt)
	request.Session, request.IdempotencyKey, request.Files = a.Session, a.IdempotencyKey, a.Files
	request.Context, request.ContextExclude, request.Dir = a.Context, a.ContextExclude, a.Dir
	for _, file := range a.Uploads {
		request.Uploads = append(request.Uploads, contract.Upload{Name: file.Name, Data: append([]byte(file.Text), file.Data...)})
	}
	return request
}

type upload struct {
	Name string `json:"name"`
	Text string `json:"text,omitempty" jsonschema:"The contents of a text file."`
	Data []byte `json:"data,omitempty" jsonschema:"In place of text: the contents, in base64."`
}

type sessionArguments struct {
	SessionID string `json:"sessionId" jsonschema:"A session's id, or a unique prefix of it."`
}

type pollArguments struct {
	sessionArguments
	delivery
	Navigate             bool `json:"navigate,omitempty" jsonschema:"Reopen the conversation in a new tab if the user has moved the session's tab elsewhere."`
	RequireFileArtifacts bool `json:"requireFileArtifacts,omitempty" jsonschema:"Fail unless the answer has files and all are saved."`
}

func (a pollArguments) options() contract.Options {
	return contract.Options{Out: a.Out, Navigate: a.Navigate, RequireFiles: a.RequireFileArtifacts}
}

type listArguments struct {
	Status string `json:"status,omitempty" jsonschema:"States, with commas: open, error, queued, sent, complete, failed, unconfirmed or cancelled."`
	Vendor string `json:"vendor,omitempty"`
	Label  string `json:"label,omitempty"`
	Search string `json:"search,omitempty" jsonschema:"Text in the prompt, the answer or the label."`
	Before string `json:"before,omitempty" jsonschema:"Only sessions older than the one with this id."`
	Limit  uint16 `json:"limit,omitempty" jsonschema:"Default: 20."`
}

// schemaOf describes a tool's arguments. The SDK refuses a call with any other.
func schemaOf[Arguments any](local bool) *jsonschema.Schema {
	schema, err := jsonschema.For[Arguments](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[contract.Duration](): {AnyOf: []*jsonschema.Schema{{Type: "number"}, {Type: "string"}}},
		reflect.TypeFor[[]byte]():            {Type: "string"},
	}})
	if err != nil {
		panic(err) // The types are fixed, so any test meets it.
	}
	for _, name := range localOnly() {
		if !local {
			delete(schema.Properties, name)
		}
	}
	// Some hosts take no list of types, which is how a slice or a pointer comes out.
	for _, property := range schema.Properties {
		if count := len(property.Types); count > 0 {
			property.Type, property.Types = property.Types[count-1], nil
		}
		if property.AnyOf != nil {
			property.Type = ""
		}
	}
	return schema
}

// Package option defines what may be asked along with a prompt, once for every front end.
//
// The flags, the fields of a batch line, the bodies of the service with their
// OpenAPI schemas, and the arguments of the MCP tools are all made from one
// table. A new option is a field in package contract, a row here, and its use.
//
// Its invariant: no form that crosses a network names a path on the server's disk.
package option

import (
	"slices"

	"github.com/webai-cli/webai/contract"
)

// Values is what the options of one call come to.
type Values struct {
	Request contract.Request
	Options contract.Options

	// The rest is for the front end, and never reaches the engine.

	DryRun          bool
	PromptFile      string
	SaveBundle      string
	Preset          string
	Presets         map[string]map[string]any // those that Preset may name
	Template, Table string                    // of a batch
	RetryFailed     bool
	Prompts         []string // of an MCP batch
	Sources         []Source // a context that came with its contents
	SessionID       string   // the session that a tool is to wait for
	SessionIDs      []string // or several
	Offset          int      // in bytes, at which a tool's page of the answer begins
	Structured      bool     // that page is for a host that shows only structured content
	Continue        bool     // the command's short way to follow up the last session
}

// Form is a place where options are given, or a set of such places.
type Form uint

// The forms. Those for polling also serve resume and watch.
const (
	CLIQuery Form = 1 << iota
	CLISend
	CLIBatch
	CLIAdopt
	CLIPoll
	CLIReattach
	Line // of a batch
	HTTPPrompt
	HTTPAdoption
	HTTPPoll
	MCPAsk
	MCPBatch
	MCPPoll
)

const (
	cliAsk = CLIQuery | CLISend
	cli    = cliAsk | CLIBatch | CLIAdopt | CLIPoll | CLIReattach
	http   = HTTPPrompt | HTTPAdoption | HTTPPoll

	onePrompt   = cliAsk | Line | HTTPPrompt | MCPAsk
	anyPrompt   = onePrompt | CLIBatch | MCPBatch
	newSession  = anyPrompt | CLIAdopt | HTTPAdoption
	anySession  = newSession | CLIPoll | HTTPPoll | MCPPoll
	extracting  = anySession &^ MCPBatch &^ HTTPAdoption
	localPrompt = cliAsk | CLIBatch | Line | MCPAsk
)

// Option is a row of the table. A name has several rows where its meaning differs by form.
type Option struct {
	Name  string // as in JSON; the flag is the same with dashes
	Short string // the flag's letter, if it has one
	Help  string // a word in backquotes names the flag's value
	// Field returns a pointer to the option's value. Its type decides how that is written.
	Field func(*Values) any

	in       Form
	required bool
	local    bool // MCP has it on stdio alone: it names a path, or what a service's queue decides
}

// Options lists the options of a form.
func (f Form) Options() []Option {
	return slices.DeleteFunc(slices.Clone(table), func(o Option) bool { return o.in&f == 0 })
}

var table = []Option{
	// What is asked. The command has ways of its own to take the prompt, and --vendor on every subcommand.
	{Name: "prompt", in: onePrompt &^ cli, required: true, Field: func(v *Values) any { return &v.Request.Prompt },
		Help: "the whole question, with all that is needed to answer it; at most 1 MiB"},
	{Name: "promptFile", in: Line, Field: func(v *Values) any { return &v.PromptFile },
		Help: "read the prompt from this file"},
	{Name: "prompts", in: MCPBatch, required: true, Field: func(v *Values) any { return &v.Prompts },
		Help: "up to 100 prompts"},
	{Name: "sessionId", in: MCPPoll, Field: func(v *Values) any { return &v.SessionID },
		Help: "a session's id, a unique prefix of it, last, or a label"},
	{Name: "sessionIds", in: MCPPoll, Field: func(v *Values) any { return &v.SessionIDs },
		Help: "in place of sessionId: up to 20 sessions, to wait for all of them"},
	{Name: "offset", in: MCPPoll, Field: func(v *Values) any { return &v.Offset },
		Help: "where the page of a long answer begins, as the last result's next gives it"},
	{Name: "structured", in: MCPPoll, Field: func(v *Values) any { return &v.Structured },
		Help: "put the page of a long answer in the structured content, and not in a text block"},
	{Name: "vendor", in: newSession &^ cli &^ HTTPPrompt, Field: func(v *Values) any { return &v.Request.Vendor },
		Help: "the site, such as chatgpt, gemini, grok or claude, or site:model (default: the user's setting)"},
	{Name: "vendor", in: HTTPPrompt, Field: func(v *Values) any { return &v.Request.Vendor },
		Help: "the site, such as chatgpt, gemini, grok or claude, or site:model; several with commas"},
	{Name: "model", Short: "m", in: anyPrompt, Field: func(v *Values) any { return &v.Request.Model },
		Help: "select this `model` or alias (pro, thinking, fast), or fail before sending"},
	{Name: "effort", in: anyPrompt, Field: func(v *Values) any { return &v.Request.Effort },
		Help: "select this `level` of effort, or max"},
	{Name: "tool", in: anyPrompt, Field: func(v *Values) any { return &v.Request.Tool },
		Help: "switch on a `tool`: deep-research, web-search or image"},
	{Name: "url", in: anyPrompt, Field: func(v *Values) any { return &v.Request.URL },
		Help: "start at this `address` of a project or conversation"},
	{Name: "url", in: HTTPAdoption, required: true, Field: func(v *Values) any { return &v.Request.URL },
		Help: "the address of the conversation"},
	{Name: "allTurns", in: CLIAdopt | HTTPAdoption, Field: func(v *Values) any { return &v.Request.AllTurns },
		Help: "save every exchange, as one thread of sessions; the result is the last"},
	{Name: "temporary", in: anyPrompt, Field: func(v *Values) any { return &v.Request.Temporary },
		Help: "use the site's chat that it keeps no history of, or fail before sending"},
	{Name: "session", in: onePrompt, Field: func(v *Values) any { return &v.Request.Session },
		Help: "follow up in the conversation of this session: its `id`, last, or a label"},
	{Name: "continue", Short: "c", in: cliAsk, Field: func(v *Values) any { return &v.Continue },
		Help: "follow up in the last session's conversation, as --session last does"},
	{Name: "idempotencyKey", in: onePrompt &^ Line, Field: func(v *Values) any { return &v.Request.IdempotencyKey },
		Help: "a repeat with this `key` returns the first call's session, and sends nothing"},
	{Name: "idempotencyKey", in: MCPBatch, Field: func(v *Values) any { return &v.Request.IdempotencyKey },
		Help: "names the batch; a prompt is sent once for each name and settings, so give a new name to ask the same again"},
	{Name: "dryRun", in: cliAsk | MCPAsk, local: true, Field: func(v *Values) any { return &v.DryRun },
		Help: "only list what would be sent: files, bytes and estimated tokens"},
	{Name: "dryRun", in: CLIBatch, Field: func(v *Values) any { return &v.DryRun },
		Help: "only check the batch, and print each prompt"},
	{Name: "preset", in: anyPrompt, Field: func(v *Values) any { return &v.Preset },
		Help: "take the options under [presets.NAME] in config.toml for this `name` as defaults"},
	{Name: "template", in: CLIBatch, Field: func(v *Values) any { return &v.Template },
		Help: "read the file as a CSV or TSV table, and ask this `text` of each row with {{column}} filled in"},
	{Name: "table", in: CLIBatch, Field: func(v *Values) any { return &v.Table },
		Help: "write each row with its answer, status, warnings and folder to this CSV or TSV `file`"},
	{Name: "retryFailed", in: CLIBatch, Field: func(v *Values) any { return &v.RetryFailed },
		Help: "also send again the lines that went out and then failed or were stopped"},

	// What goes with it.
	{Name: "file", Short: "f", in: localPrompt &^ MCPAsk, Field: func(v *Values) any { return (*List)(&v.Request.Files) },
		Help: "attach this `file` or glob"},
	{Name: "files", in: MCPAsk, local: true, Field: func(v *Values) any { return (*List)(&v.Request.Files) },
		Help: "paths or globs of files to attach"},
	{Name: "uploads", in: HTTPPrompt | MCPAsk, Field: func(v *Values) any { return (*uploads)(&v.Request.Uploads) },
		Help: "files to attach, given by their contents"},
	{Name: "context", in: localPrompt, local: true, Field: func(v *Values) any { return (*List)(&v.Request.Context) },
		Help: "send this `path` (a folder, a file, or a glob with **; - for stdin in the command) as one text, without binaries, secrets or what git ignores"},
	{Name: "contextFromFiles", in: localPrompt &^ MCPAsk, Field: func(v *Values) any { return (*List)(&v.Request.Context) },
		Help: "a `path`, as for --context"},
	{Name: "context", in: HTTPPrompt, Field: func(v *Values) any { return &v.Sources },
		Help: "files that are sent as one text"},
	{Name: "contextExclude", in: localPrompt, local: true, Field: func(v *Values) any { return (*List)(&v.Request.ContextExclude) },
		Help: "leave this `glob` out of the context"},
	{Name: "lineNumbers", in: localPrompt | HTTPPrompt, Field: func(v *Values) any { return &v.Request.LineNumbers },
		Help: "number the lines of the context's files"},
	{Name: "maxTokens", in: anyPrompt, Field: func(v *Values) any { return &v.Request.MaxTokens },
		Help: "refuse a prompt and context of more than this `number` of tokens, as estimated"},
	{Name: "saveBundle", in: cliAsk, Field: func(v *Values) any { return &v.SaveBundle },
		Help: "write the context, exactly as it is sent, to this `file`"},
	{Name: "encoding", in: localPrompt, local: true, Field: func(v *Values) any { return &v.Request.Encoding },
		Help: "read prompt, batch and context files that have no BOM in the encoding of this `name`, as in windows-1252 (default utf-8)"},
	{Name: "dir", in: MCPAsk, local: true, Field: func(v *Values) any { return &v.Request.Dir },
		Help: "the absolute path of the folder that files and context are relative to"},

	// What is kept with the session.
	{Name: "label", in: newSession, Field: func(v *Values) any { return &v.Request.Label },
		Help: "a `name` that stands for the session, and for its follow-ups"},
	{Name: "timeout", in: newSession, Field: func(v *Values) any { return (*contract.Duration)(&v.Request.Timeout) },
		Help: "the session's budget, not how long the call waits (WEBAI_JOB_TIMEOUT_S; default 3600s)"},
	{Name: "idleTimeout", in: newSession, Field: func(v *Values) any { return (*contract.Duration)(&v.Request.IdleTimeout) },
		Help: "silence that ends the session (default 30m)"},
	{Name: "stallAfter", in: anySession, Field: func(v *Values) any { return (*contract.Duration)(&v.Options.StallAfter) },
		Help: "silence that is reported (WEBAI_STALL_IDLE_S; default 600s)"},
	{Name: "requireFileArtifacts", in: anySession, Field: func(v *Values) any { return &v.Options.RequireFiles },
		Help: "fail if a file is missing, or none is offered"},
	{Name: "requireImage", in: http, Field: func(v *Values) any { return &v.Options.RequireImage },
		Help: "fail if there is no image"},
	{Name: "outputImage", in: anySession&cli | Line, Field: func(v *Values) any { return &v.Options.OutputImage },
		Help: "copy the image to this `file`, and fail if there is none"},
	{Name: "maxArtifactSize", in: anySession, Field: func(v *Values) any { return (*contract.Size)(&v.Options.MaxArtifactSize) },
		Help: "limit for each file, in bytes or as in 20MB (default 2GiB)"},
	{Name: "noRecord", in: anySession, Field: func(v *Values) any { return &v.Options.NoRecord },
		Help: "never read the site's record of the conversation"},
	{Name: "archive", in: anySession, Field: func(v *Values) any { return &v.Options.Archive },
		Help: "archive the conversation on the site once everything is saved"},
	{Name: "noWatchdog", in: anySession, Field: func(v *Values) any { return &v.Options.Unsupervised },
		Help: "exclude the session from the watchdog"},

	// What is taken out of the answer. A call that does not see the answer keeps it with the session.
	{Name: "extract", in: extracting, Field: func(v *Values) any { return &v.Options.Extract },
		Help: "give only the answer's code or json, and fail if it has none of that `kind`"},
	{Name: "schema", in: extracting & cli, Field: func(v *Values) any { return (*Schema)(&v.Options.Schema) },
		Help: "hold the answer's JSON to the JSON Schema in this `file`; implies --extract json"},
	{Name: "schema", in: extracting &^ cli, Field: func(v *Values) any { return (*Schema)(&v.Options.Schema) },
		Help: "a JSON Schema that the answer's JSON must fit; implies extract json"},

	// What holds for this call alone.
	{Name: "stream", in: CLIQuery | CLIAdopt | CLIPoll, Field: func(v *Values) any { return &v.Options.Stream },
		Help: "show the text on stderr as it comes; stdout still gets the whole answer or nothing"},
	{Name: "wait", in: cliAsk | CLIAdopt, Field: func(v *Values) any { return (*Wait)(&v.Options) },
		Help: "how long this call waits, for a free tab too; 0 for one look (default: what is left of the budget, and 300s)"},
	{Name: "timeout", in: CLIPoll, Field: func(v *Values) any { return (*Wait)(&v.Options) },
		Help: "how long this call waits; 0 for one look (default: what is left of the budget, and 300s)"},
	{Name: "wait", in: MCPAsk | MCPPoll, Field: func(v *Values) any { return (*Wait)(&v.Options) },
		Help: "how long this call may block (default 50s); the session goes on after it"},
	{Name: "wait", in: CLIBatch | Line, Field: func(v *Values) any { return (*contract.Duration)(&v.Options.Wait) },
		Help: "how long to wait for each answer (default: its budget, and 300s)"},
	{Name: "timeout", in: CLIReattach, Field: func(v *Values) any { return (*contract.Duration)(&v.Options.Wait) },
		Help: "how long this call may take"},
	{Name: "unverifiedAfter", in: Line, Field: func(v *Values) any { return (*contract.Duration)(&v.Options.UnverifiedAfter) },
		Help: "give up after so long of not being able to tell (default 30s)"},
	{Name: "navigate", in: cli | Line | MCPPoll, local: true, Field: func(v *Values) any { return &v.Options.Navigate },
		Help: "if the tab has been moved, reopen the conversation in a new one"},
	{Name: "out", in: cliAsk | CLIAdopt | CLIPoll, Field: func(v *Values) any { return &v.Options.Out },
		Help: "copy the answer and its files to this `folder`; overwrites nothing"},
	{Name: "out", in: MCPAsk | MCPPoll, local: true, Field: func(v *Values) any { return &v.Options.Out },
		Help: "the absolute path of a folder that gets a copy of the answer and its files; overwrites nothing"},
	{Name: "out", in: CLIBatch, Field: func(v *Values) any { return &v.Options.Out },
		Help: "the `folder` that gets a folder for each answer, and names this batch; required without --table"},
}

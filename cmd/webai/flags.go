package main

import (
	"errors"
	"time"

	"github.com/spf13/pflag"

	"github.com/webai-cli/webai/contract"
)

// textFlag is a flag whose value a function parses.
type textFlag struct {
	kind string
	set  func(string) error
}

func (f textFlag) Set(text string) error { return f.set(text) }
func (f textFlag) String() string        { return "" }
func (f textFlag) Type() string          { return f.kind }

// anyDuration is a flag of seconds or a duration with a unit, which may be 0.
func anyDuration(use func(time.Duration)) pflag.Value {
	return textFlag{"duration", func(text string) error {
		var d contract.Duration
		if err := d.UnmarshalText([]byte(text)); err != nil {
			return err
		}
		use(time.Duration(d))
		return nil
	}}
}

// duration is anyDuration for a length that must be more than 0.
func duration(into *time.Duration) pflag.Value {
	return textFlag{"duration", func(text string) error {
		if err := anyDuration(func(d time.Duration) { *into = d }).Set(text); err != nil || *into > 0 {
			return err
		}
		return errors.New("it must be more than 0")
	}}
}

// waitFlag adds the flag that says how long a call waits, where 0 means one look.
func waitFlag(flags *pflag.FlagSet, name string, options *contract.Options) {
	flags.Var(anyDuration(func(d time.Duration) { options.Wait, options.Once = d, d == 0 }), name,
		"how long this call waits; 0 for one look (default: what is left of the budget, and 300s)")
}

func tabFlags(flags *pflag.FlagSet, options *contract.Options) {
	flags.BoolVar(&options.Navigate, "navigate", false, "if the tab has been moved, reopen the conversation in a new one")
}

// answerFlags adds the flags of every command that may finalize an answer.
func answerFlags(flags *pflag.FlagSet, options *contract.Options) {
	tabFlags(flags, options)
	flags.StringVar(&options.Out, "out", "", "copy the answer and its files to this `folder`; overwrites nothing")
	flags.StringVar(&options.OutputImage, "output-image", "", "copy the image to this `file`, and fail if there is none")
	flags.BoolVar(&options.RequireFiles, "require-file-artifacts", false, "fail if a file is missing, or none is offered")
	flags.Var(textFlag{"size", func(text string) error {
		return (*contract.Size)(&options.MaxArtifactSize).UnmarshalText([]byte(text))
	}}, "max-artifact-size", "limit for each file, in bytes or as in 20MB (default 2GiB)")
	flags.BoolVar(&options.NoRecord, "no-record", false, "never read the site's record of the conversation")
	flags.BoolVar(&options.Archive, "archive", false, "archive the conversation on the site once everything is saved")
	flags.Var(duration(&options.StallAfter), "stall-after", "silence that is reported (WEBAI_STALL_IDLE_S; default 600s)")
	flags.BoolVar(&options.Unsupervised, "no-watchdog", false, "exclude the session from the watchdog")
}

// clockFlags adds the flags of a command that starts a session.
func clockFlags(flags *pflag.FlagSet, request *contract.Request) {
	flags.Var(duration(&request.Timeout), "timeout", "the session's budget (WEBAI_JOB_TIMEOUT_S; default 3600s)")
	flags.Var(duration(&request.IdleTimeout), "idle-timeout", "silence that ends the session (default 30m)")
	flags.StringVar(&request.Label, "label", "", "a `name` to find the session by")
}

// requestFlags adds the flags that say how a prompt is sent.
func requestFlags(flags *pflag.FlagSet, request *contract.Request) {
	clockFlags(flags, request)
	flags.StringArrayVar(&request.Files, "file", nil, "attach this `file` or glob; may repeat")
	context := textFlag{"path", func(text string) error { request.Context = append(request.Context, text); return nil }}
	flags.Var(context, "context", "send this folder, file or glob as one text, without what git ignores or secrets; may repeat")
	flags.Var(context, "context-from-files", "the same as --context")
	flags.StringArrayVar(&request.ContextExclude, "context-exclude", nil, "leave this `glob` out of the context; may repeat")
	flags.StringVar(&request.Model, "model", "", "select this `model` or alias (pro, thinking, fast), or fail before sending")
	flags.StringVar(&request.Effort, "effort", "", "select this `level` of effort, or max")
	flags.StringVar(&request.Tool, "tool", "", "switch on a `tool`: deep-research, web-search or image")
	flags.StringVar(&request.URL, "url", "", "start at this `address` of a project or conversation")
}

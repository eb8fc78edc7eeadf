package main

import (
	"encoding/json"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/session"
)

// fail reports an error that came before there was anything else to report.
func (a *app) fail(err error) { a.report(contract.Failure(err)) }

// report prints the result of a call: its answer, if it has one.
func (a *app) report(result contract.Result) {
	a.reportAs(result, func() { a.printAnswer(result, "") })
}

// printAnswer prints the answer, or what was to be taken out of it. One of several has a heading.
func (a *app) printAnswer(result contract.Result, heading string) {
	output := result.Output()
	if heading != "" {
		a.printf("## %s\n\n%s\n\n", heading, strings.TrimSuffix(output, "\n"))
	} else if output != "" {
		a.print(output)
	}
}

// reportAs prints a result as JSON, or else has plain print it, and sets the exit code.
func (a *app) reportAs(result contract.Result, plain func()) {
	a.exit = exitCode(result)
	if a.json {
		a.printJSON(result)
	} else {
		plain()
	}
	if !a.json || a.exit == exitInterrupted {
		a.explain(result)
	}
}

// explain tells a person, on stderr, all of a result but its answer.
func (a *app) explain(result contract.Result) {
	for _, artifact := range result.Artifacts {
		if artifact.Kind != session.Transcript || artifact.Label != result.Artifacts[0].Label {
			a.notef("saved %s (%s)", artifact.Path, humanize.Bytes(uint64(artifact.SizeBytes)))
		}
	}
	a.warn(result.Warnings)
	if result.Error != nil {
		a.notef("webai: %s [%s]\n%s", result.Error.Message, result.Error.Code, result.Error.RetryHint)
	}
}

func (a *app) warn(warnings []string) {
	for _, warning := range warnings {
		a.notef("warning: %s", warning)
	}
}

// reportAll makes a call about several sessions. Without --json it has plain print each result as that comes.
func (a *app) reportAll(options contract.Options, plain func(at int, result contract.Result), call func(contract.Options) ([]contract.Result, error)) error {
	shown := newDisplay(&options)
	options.OnResult = func(at int, result contract.Result) {
		shown.finish(result, func() {
			if !a.json {
				plain(at, result)
			}
			if !a.json || exitCode(result) == exitInterrupted {
				a.explain(result)
			}
		})
	}
	results, err := call(options)
	shown.close()
	if err != nil {
		return err
	}
	a.exit = exitCodeOfAll(results)
	if a.json {
		a.printJSON(fields{"ok": a.exit == exitOK, "results": results})
	}
	return nil
}

// fields are the members of a JSON object.
type fields map[string]any

// reportValue prints what is not a session's result: as a JSON object with "ok"
// and any error added, or else by plain. The error, if any, sets the exit code.
func (a *app) reportValue(value any, err error, plain func()) {
	var failure contract.Result
	if err != nil {
		failure = contract.Failure(err)
	}
	a.exit = exitCode(failure)
	if !a.json {
		plain()
		a.explain(failure)
		return
	}
	object := map[string]json.RawMessage{"ok": json.RawMessage("true")}
	encoded, _ := json.Marshal(value)
	_ = json.Unmarshal(encoded, &object)
	if err != nil {
		object["ok"] = json.RawMessage("false")
		object["error"], _ = json.Marshal(failure.Error)
	}
	a.printJSON(object)
}

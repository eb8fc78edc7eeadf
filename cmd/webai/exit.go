package main

import (
	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/ledger"
)

// The exit codes. docs/results.md says what each asks of the caller.
const (
	exitOK          = 0
	exitFailure     = 1
	exitSilence     = 2
	exitNotYet      = 3
	exitBudget      = 4
	exitUsage       = 64
	exitInterrupted = 130
)

// exitCode is the one place where an outcome becomes an exit code.
func exitCode(result contract.Result) int {
	if result.Error == nil {
		return exitOK
	}
	switch code := result.Error.Code; {
	case code == ledger.Interrupted:
		return exitInterrupted
	case code == ledger.LivenessUnknown:
		return exitNotYet // Not being able to tell is no failure, of a session or of a sweep.
	case result.Status == contract.StatusTimeout, result.Status == contract.StatusTargetMismatch:
		return exitNotYet
	case result.Status == contract.StatusUnverified && code != ledger.LivenessUnknown:
		return exitNotYet
	case code == ledger.Silence:
		return exitSilence
	case code == ledger.Budget:
		return exitBudget
	case code.IsInput():
		return exitUsage
	}
	return exitFailure
}

// exitCodeOfAll is that of the first result that failed, unless one was interrupted.
func exitCodeOfAll(results []contract.Result) int {
	first := exitOK
	for _, result := range results {
		if code := exitCode(result); first == exitOK || code == exitInterrupted {
			first = code
		}
	}
	return first
}

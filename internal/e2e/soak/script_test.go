//go:build soak && unix

package soak

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/webai-cli/webai"
	"github.com/webai-cli/webai/ledger"
	"github.com/webai-cli/webai/session"
)

const (
	heartbeat = time.Second
	callWait  = 10 * time.Second
	// jobTime is far more than any run of faults can cost one session.
	jobTime = 4 * time.Minute
)

type verb string

const (
	send     verb = "send"
	query    verb = "query"
	poll     verb = "poll"
	navigate verb = "navigate"
	resume   verb = "resume"
	stop     verb = "stop"
)

// drive takes a job to its end as a script would: by the results alone, with no look at the site.
func (s *soak) drive(j *job) (last webai.Result) {
	first := map[bool]verb{true: send, false: query}[j.split]
	next, id, round := first, "", 0
	for end := time.Now().Add(jobTime); time.Now().Before(end); {
		result, returned := s.call(j, next, id, fmt.Sprintf("soak-%d-%d", j.number, round))
		if !returned {
			j.note("%s was killed", next)
			continue // The same call again, with the same key.
		}
		last = result
		j.note("%s: %s, %s %s in tab %s: %v %q", next, result.Status, result.SessionID, result.State, result.TargetID, result.Err(), result.Warnings)
		missing := slices.ContainsFunc(result.Warnings, func(warning string) bool { return strings.HasPrefix(warning, "file-artifact-") })
		switch ended := result.State.Final(); {
		case result.SessionID == "":
			time.Sleep(300 * time.Millisecond)
		case result.Unsent:
			next, round = first, round+1
		case result.State == session.Complete && !missing, result.State == session.Cancelled:
			return result
		case ended && result.URL == "" && next == resume, ended && j.mishap == edited:
			return result // Nobody goes on asking for a prompt that the history lacks, or that they have rewritten.
		case ended:
			next, id = resume, result.SessionID
		case next == navigate && ledger.Is(result.Err(), ledger.CommitUnverified) && strings.Contains(result.Error.RetryHint, "webai adopt"):
			next = stop // The user has the tab, and the history does not have the prompt.
		case result.Status == webai.StatusTargetMismatch:
			next, id = navigate, result.SessionID
		default:
			next, id = poll, result.SessionID
		}
	}
	return last
}

func (s *soak) call(j *job, what verb, id, key string) (result webai.Result, returned bool) {
	ctx, kill := context.WithTimeout(s.ctx, jobTime)
	defer kill()
	defer j.setCall(nil, nil)
	if j.inProcess {
		j.setCall(nil, kill)
		result = s.callClient(ctx, j, what, id, key)
		return result, ctx.Err() == nil
	}
	ask, wait := []string{j.prompt, "--vendor", j.vendor, "--idempotency-key", key, "--timeout", j.budget.String()}, callWait.String()
	command := s.command(ctx, map[verb][]string{
		send:     append([]string{"send"}, ask...),
		query:    append([]string{"query", "--wait", wait}, ask...),
		poll:     {"poll", "--session", id, "--timeout", wait},
		navigate: {"poll", "--session", id, "--timeout", wait, "--navigate"},
		resume:   {"sessions", "resume", id, "--timeout", wait},
		stop:     {"stop", "--session", id},
	}[what]...)
	var out, complaints bytes.Buffer
	command.Stdout, command.Stderr = &out, &complaints
	if err := command.Start(); err != nil {
		s.t.Errorf("starting webai: %v", err)
		return result, true
	}
	j.setCall(command.Process, kill)
	_ = command.Wait()
	if !command.ProcessState.Exited() {
		return result, false // by a fault, or by the watchdog
	}
	if err := json.Unmarshal(out.Bytes(), &result); err != nil || (result.Error != nil && (result.Error.Code.IsInput() || result.Error.Code == ledger.Internal)) {
		s.t.Errorf("%q gave no usable result: %s%s\n%s", command.Args[1:], &out, &complaints, j)
	}
	return result, true
}

func (s *soak) callClient(ctx context.Context, j *job, what verb, id, key string) webai.Result {
	request := webai.Request{Prompt: j.prompt, Vendor: j.vendor, IdempotencyKey: key, Timeout: j.budget}
	options := webai.Options{Wait: callWait, Navigate: what == navigate}
	switch what {
	case send:
		return s.client.Send(ctx, request, options)
	case query:
		return s.client.Query(ctx, request, options)
	case resume:
		return s.client.Resume(ctx, id, options)
	case stop:
		return s.client.Stop(ctx, id)
	case poll, navigate:
	}
	return s.client.Poll(ctx, id, options)
}

// command is killed with SIGKILL when the context ends.
func (s *soak) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, s.binary, append(args, "--json")...)
	command.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "WEBAI_") })
	command.Env = append(command.Env, "WEBAI_HOME="+s.home, "WEBAI_CDP="+s.proxy.Addr(), fmt.Sprintf("WEBAI_HEARTBEAT_S=%.0f", heartbeat.Seconds()))
	return command
}

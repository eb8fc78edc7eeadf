package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"time"
)

// result is what both programs print.
type result struct {
	SessionID  string
	TargetID   string
	AnswerText string
}

// process is a timed run of a program.
type process struct {
	command *exec.Cmd
	stdout  timedBuffer
	stderr  bytes.Buffer
	began   time.Time
	ended   time.Time
	exited  chan struct{}
	failure error
}

// timedBuffer notes when it was last written to.
type timedBuffer struct {
	text      []byte
	writtenAt time.Time
}

func (b *timedBuffer) Write(text []byte) (int, error) {
	b.writtenAt = time.Now()
	b.text = append(b.text, text...)
	return len(text), nil
}

func startProcess(command *exec.Cmd) (*process, error) {
	p := &process{command: command, began: time.Now(), exited: make(chan struct{})}
	command.Stdout = &p.stdout
	command.Stderr = &p.stderr
	if err := command.Start(); err != nil {
		return nil, err
	}
	go func() {
		p.failure = command.Wait()
		p.ended = time.Now()
		close(p.exited)
	}()
	return p, nil
}

// wait fails unless the program ends well, with exactly that answer.
func (p *process) wait(answer string) (result, error) {
	<-p.exited
	var printed result
	err := p.failure
	if err == nil {
		err = json.Unmarshal(p.stdout.text, &printed)
	}
	if err == nil && printed.AnswerText != answer {
		err = fmt.Errorf("the answer should be %q", answer)
	}
	if err != nil {
		return printed, fmt.Errorf("%s: %w\n%s%s", p.command, err, p.stdout.text, &p.stderr)
	}
	return printed, nil
}

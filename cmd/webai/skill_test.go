package main

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

func TestSkillNamesRealCommandsAndEveryExit(t *testing.T) {
	if !strings.HasPrefix(skill, "---\nname: webai\ndescription: ") {
		t.Error("the front matter is missing")
	}
	for _, exit := range []int{exitOK, exitFailure, exitSilence, exitNotYet, exitBudget, exitUsage, exitInterrupted} {
		if !strings.Contains(skill, fmt.Sprintf("\n| %d |", exit)) {
			t.Errorf("exit %d is not explained", exit)
		}
	}
	for _, example := range regexp.MustCompile("`webai ([^`]+)`").FindAllStringSubmatch(skill, -1) {
		command, rest, err := new(app).root().Find(strings.Fields(example[1]))
		if err == nil {
			err = command.ParseFlags(rest)
		}
		if err != nil || command.HasSubCommands() {
			t.Errorf("%s: %v", example[0], err)
		}
	}
}

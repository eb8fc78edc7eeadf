package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/webai-cli/webai/internal/testworld"
)

// cleanedUp removes the built binary before testscript ends the process.
type cleanedUp struct{ *testing.M }

func (m cleanedUp) Run() int {
	defer testworld.Cleanup()
	return m.M.Run()
}

func TestMain(m *testing.M) {
	testscript.Main(cleanedUp{m}, map[string]func(){"webai": main})
}

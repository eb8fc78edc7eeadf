package rodflag_test

import (
	"flag"
	"testing"

	_ "github.com/go-rod/rod/lib/defaults"

	_ "github.com/webai-cli/webai/internal/rodflag"
)

func TestRodLeavesTheArgumentsAlone(t *testing.T) {
	if flag.Lookup("rod") != nil {
		t.Error("rod was initialised first, and has read the arguments")
	}
}

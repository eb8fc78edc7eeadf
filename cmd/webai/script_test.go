package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/internal/testworld"
)

// TestScripts runs testdata/*.txtar. Besides the usual commands they have:
//
//	site             start the stand-in site and a Chrome
//	answer TEXT      finish the open reply, in which {NAME} offers a file of that name
//	exit N ARGS...   run webai, which must exit with N
//	field NAME VAR   set VAR from the JSON object on stdout
//	link up|down     mend or cut the way to Chrome
//	write FILE TEXT  write a file, with TEXT's Go escapes as bytes
//
// A prompt that begins with "Say " is answered at once with the rest.
func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("WEBAI_HOME", env.WorkDir+"/home")
			env.Values["t"], env.Values["world"] = env.T(), &scriptWorld{}
			env.Setenv("WEBAI_CHROME", os.Getenv("WEBAI_CHROME"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"site": startSite, "answer": finishReply, "exit": expectExit, "field": readField, "link": setLink, "write": writeBytes,
		},
	})
}

// scriptWorld is kept in a script's values, once it has one.
type scriptWorld struct {
	*testworld.World
	replies chan *fixtures.Reply
}

func worldOf(ts *testscript.TestScript) *scriptWorld { return ts.Value("world").(*scriptWorld) }

func writeBytes(ts *testscript.TestScript, _ bool, args []string) {
	data, err := strconv.Unquote(`"` + args[1] + `"`)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(data), 0o600))
}

func startSite(ts *testscript.TestScript, _ bool, _ []string) {
	w := worldOf(ts)
	w.World, w.replies = testworld.New(ts.Value("t").(testing.TB)), make(chan *fixtures.Reply, 16)
	w.Site.Auto(func(reply *fixtures.Reply) {
		if text, ok := strings.CutPrefix(reply.Prompt, "Say "); ok {
			reply.Finish(text)
		} else {
			w.replies <- reply
		}
	})
	ts.Setenv("WEBAI_CDP", w.Proxy.Addr())
}

func finishReply(ts *testscript.TestScript, _ bool, args []string) {
	w := worldOf(ts)
	select {
	case reply := <-w.replies:
		for at, word := range args {
			if name := strings.Trim(word, "{}"); name != word {
				args[at] = reply.File(name, []byte("content of "+name+"\n"))
			}
		}
		reply.Finish(strings.Join(args, " "))
	case <-w.Ctx.Done():
		ts.Fatalf("no prompt came")
	}
}

func expectExit(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	err := ts.Exec("webai", args[1:]...)
	if exited, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exited.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("webai exited with %d, want %s", got, args[0])
	}
}

func readField(ts *testscript.TestScript, _ bool, args []string) {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &value))
	for step := range strings.SplitSeq(args[0], ".") {
		if at, err := strconv.Atoi(step); err == nil {
			value = value.([]any)[at]
		} else {
			value = value.(map[string]any)[step]
		}
	}
	ts.Setenv(args[1], value.(string))
}

func setLink(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(worldOf(ts).Proxy.SetMode(map[string]fixtures.Mode{"up": fixtures.Up, "down": fixtures.Refusing}[args[0]]))
}

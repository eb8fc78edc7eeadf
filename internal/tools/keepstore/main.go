// Command keepstore has a webai binary fill a store against the stand-in sites, so that tests
// can prove that later versions read it. internal/store/testdata/README.md says how to run it.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/webai-cli/webai/fixtures"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: keepstore BINARY HOME > SHOWN.json")
	}
	if err := run(os.Args[1], os.Args[2]); err != nil {
		log.Fatal("keepstore: ", err)
	}
}

// maker runs one binary in one home.
type maker struct {
	binary  string
	home    string
	site    *fixtures.Site
	browser *fixtures.Browser
}

func run(binary, home string) error {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()
	binary, err := filepath.Abs(binary)
	if err != nil {
		return err
	}
	home, err = filepath.Abs(home)
	if err != nil {
		return err
	}
	if err := os.Mkdir(home, 0o700); err != nil {
		return err
	}
	site, err := fixtures.StartSite()
	if err != nil {
		return err
	}
	defer site.Close()
	browser, err := fixtures.StartBrowser(ctx, site)
	if err != nil {
		return err
	}
	defer browser.Close()
	m := &maker{binary: binary, home: home, site: site, browser: browser}
	if err := m.fill(ctx); err != nil {
		return err
	}
	return m.printShown(ctx)
}

func (m *maker) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, m.binary, args...)
	command.Dir = m.home
	command.Env = append(os.Environ(), "WEBAI_HOME=.", "WEBAI_CDP="+m.browser.Addr(), "WEBAI_NODE=kept", "WEBAI_SERVER=", "WEBAI_TOKEN=")
	return command
}

// call runs a command and decodes its output. A session that fails is no failure here.
func (m *maker) call(ctx context.Context, output any, args ...string) error {
	text, err := m.command(ctx, append(args, "--json")...).Output()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		return err
	}
	if err := json.Unmarshal(text, output); err != nil {
		return fmt.Errorf("%v printed %q: %w", args, text, err)
	}
	return nil
}

// printShown prints what the binary itself says of each session, newest first, with paths from the home folder.
func (m *maker) printShown(ctx context.Context) error {
	var list struct{ Sessions []map[string]any }
	if err := m.call(ctx, &list, "sessions", "list"); err != nil {
		return err
	}
	fmt.Println("[")
	for at, shown := range list.Sessions {
		events, err := m.command(ctx, "sessions", "events", fmt.Sprint(shown["sessionId"])).Output()
		if err != nil {
			return err
		}
		shown["events"] = json.RawMessage("[" + strings.ReplaceAll(strings.TrimSpace(string(events)), "\n", ",") + "]")
		line, err := json.Marshal(shown)
		if err != nil {
			return err
		}
		if at < len(list.Sessions)-1 {
			line = append(line, ',')
		}
		fmt.Println(strings.ReplaceAll(string(line), m.home+"/", ""))
	}
	fmt.Println("]")
	return nil
}

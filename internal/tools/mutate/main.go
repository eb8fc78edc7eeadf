// Command mutate removes each guard in turn, and shows the test that goes red.
// It works on overlays, and leaves the tree alone. Run it in the module's root;
// an argument selects the guards whose names contain it.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

func main() {
	wanted := strings.Join(os.Args[1:], " ")
	chosen := slices.DeleteFunc(mutations, func(m mutation) bool { return !strings.Contains(m.guard, wanted) })
	if err := run(".", chosen); err != nil {
		fmt.Fprintln(os.Stderr, "mutate:", err)
		os.Exit(1)
	}
}

func run(root string, chosen []mutation) error {
	if len(chosen) == 0 {
		return errors.New("no guard has such a name")
	}
	scratch, err := os.MkdirTemp("", "webai-mutate-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	l := newLab(root, scratch, chosen)
	began := time.Now()
	var failures atomic.Int32
	var trials errgroup.Group
	trials.SetLimit(runtime.NumCPU())
	for _, m := range chosen {
		trials.Go(func() error {
			if red, err := l.try(m); err != nil {
				failures.Add(1)
				fmt.Printf("FAIL   %s (%s): %v\n", m.guard, m.file, err)
			} else {
				fmt.Printf("caught %s (%s)\n       %s\n", m.guard, m.file, red)
			}
			return nil
		})
	}
	_ = trials.Wait()
	if count := failures.Load(); count > 0 {
		return fmt.Errorf("%d of %d mutations were not caught", count, len(chosen))
	}
	fmt.Printf("All %d mutations were caught, in %s.\n", len(chosen), time.Since(began).Round(time.Second))
	return nil
}

// lab builds and runs the tests of a module.
type lab struct {
	root, scratch string
	intact        map[string]func() (string, error) // builds a package's tests as they are, once
}

func newLab(root, scratch string, chosen []mutation) *lab {
	l := &lab{root: root, scratch: scratch, intact: map[string]func() (string, error){}}
	for _, m := range chosen {
		l.intact[m.pkg] = sync.OnceValues(func() (string, error) { return l.build(m.pkg, "", "") })
	}
	return l
}

// try returns how the test went red, or why the mutation does not count as caught.
func (l *lab) try(m mutation) (string, error) {
	source, err := os.ReadFile(filepath.Join(l.root, m.file))
	if err != nil {
		return "", err
	}
	text := strings.ReplaceAll(string(source), "\r\n", "\n")
	if count := strings.Count(text, m.old); count != 1 {
		return "", fmt.Errorf("it no longer applies: %q occurs %d times", m.old, count)
	}
	intact, err := l.intact[m.pkg]()
	if err != nil {
		return "", err
	}
	if output, err := l.test(intact, m); err != nil || !strings.Contains(output, "--- PASS: "+m.test+" ") {
		return "", fmt.Errorf("%s does not pass without the mutation:\n%s", m.test, output)
	}
	mutant, err := l.build(m.pkg, m.file, strings.Replace(text, m.old, m.new, 1))
	if err != nil {
		return "", err
	}
	defer func() { _ = os.Remove(mutant) }()
	output, err := l.test(mutant, m)
	switch {
	case err == nil:
		return "", fmt.Errorf("it survived %s", m.test)
	case !strings.Contains(output, "--- FAIL: "+m.test+" "):
		return "", fmt.Errorf("the run broke, but not by %s:\n%s", m.test, output)
	}
	return redTests(output), nil
}

// build compiles a package's tests, with the file's content replaced if one is named.
func (l *lab) build(pkg, file, content string) (string, error) {
	folder, err := os.MkdirTemp(l.scratch, "")
	if err != nil {
		return "", err
	}
	binary, overlay, replace := filepath.Join(folder, "test.exe"), filepath.Join(folder, "overlay.json"), map[string]string{}
	if file != "" {
		replace[file] = filepath.Join(folder, "mutant.go")
		err = os.WriteFile(replace[file], []byte(content), 0o600)
	}
	listing, _ := json.Marshal(map[string]any{"Replace": replace})
	if err := errors.Join(err, os.WriteFile(overlay, listing, 0o600)); err != nil {
		return "", err
	}
	command := exec.Command("go", "test", "-c", "-vet=off", "-ldflags=-s -w", "-overlay", overlay, "-o", binary, "./"+pkg)
	command.Dir = l.root
	if output, err := command.CombinedOutput(); err != nil {
		return "", fmt.Errorf("it does not compile: %w\n%s", err, output)
	}
	return binary, nil
}

func (l *lab) test(binary string, m mutation) (string, error) {
	command := exec.Command(binary, "-test.v", "-test.timeout=2m", "-test.run=^"+strings.ReplaceAll(m.test, "/", "$/^")+"$")
	command.Dir = filepath.Join(l.root, m.pkg)
	output, err := command.CombinedOutput()
	return string(output), err
}

var failed = regexp.MustCompile(`--- FAIL: (\S+)`)

// redTests names the failed tests that have no failed subtest.
func redTests(output string) string {
	var names []string
	for _, match := range failed.FindAllStringSubmatch(output, -1) {
		if !strings.Contains(output, "--- FAIL: "+match[1]+"/") {
			names = append(names, match[1])
		}
	}
	if len(names) > 2 {
		return fmt.Sprintf("%s and %d more", names[0], len(names)-1)
	}
	return strings.Join(names, ", ")
}

package bundle

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const gitTime = time.Minute

// errNoGit says that there is no git to ask, or no repository to ask it about.
var errNoGit = errors.New("git has no say here")

// askGit returns the paths that git ignores in the repository at root, with a slash after a folder.
// Only git knows the user's global rules, core.ignorecase, and which files are tracked in spite of a rule.
func askGit(root string) (map[string]bool, error) {
	ctx, cancel := context.WithTimeout(context.Background(), gitTime)
	defer cancel()
	// A repository's own configuration could name a program as its monitor.
	command := exec.CommandContext(ctx, "git", "-C", root, "-c", "core.fsmonitor=false", "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	// Inside a git hook, these name the hook's repository.
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE" || name == "GIT_COMMON_DIR"
	})
	command.Env = append(command.Env, "GIT_CEILING_DIRECTORIES="+filepath.Dir(root), "LC_ALL=C")
	listing, err := command.Output()
	if refusal, ok := errors.AsType[*exec.ExitError](err); ok {
		words, _, _ := strings.Cut(string(refusal.Stderr), "\n")
		if strings.Contains(words, "not a git repository") {
			return nil, errNoGit
		}
		return nil, fmt.Errorf("%s (%w)", words, err)
	} else if err != nil {
		return nil, errNoGit
	}
	ignored := map[string]bool{}
	for name := range strings.SplitSeq(string(listing), "\x00") {
		ignored[name] = true
	}
	return ignored, nil
}

// listsPath reports whether git's list has the path, or a folder above it.
func listsPath(ignored map[string]bool, rel string) bool {
	for up := rel; up != "." && up != "/"; up = path.Dir(up) {
		if ignored[up+"/"] {
			return true
		}
	}
	return ignored[rel]
}

package bundle

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-pkgs/gitignore"

	"github.com/webai-cli/webai/internal/textfile"
)

// ignores answers for paths below top, reading each folder's rules when first needed.
type ignores struct {
	top   string
	repos map[string]*repo // by folder
	// unasked is why git could not be asked about a repository, whose own rule files were then read in its place.
	unasked error
	err     error // rules that could not be read; going on could leak what they hide
}

type repo struct {
	root string
	// Either git has listed what it ignores, or the rules are read here.
	listed map[string]bool
	rules  *gitignore.Matcher
}

// ignoresFor starts at the repository that holds folder or, outside any, at dir.
func ignoresFor(folder, dir string) *ignores {
	top := folder
	if within(dir, folder) {
		top = dir
	}
	for up := folder; ; up = filepath.Dir(up) {
		if isRepo(up) {
			top = up
			break
		}
		if up == filepath.Dir(up) {
			break
		}
	}
	ig := &ignores{top: top, repos: map[string]*repo{}}
	if ig.match(folder, true) {
		// The user named an ignored folder, so only the rules inside it count.
		return &ignores{top: folder, repos: map[string]*repo{}}
	}
	return ig
}

func (ig *ignores) match(path string, isDir bool) bool {
	if path == ig.top {
		return false
	}
	r := ig.repoOf(filepath.Dir(path))
	if r.listed != nil {
		return listsPath(r.listed, relative(r.root, path))
	}
	return r.rules.MatchPath(relative(r.root, path), isDir)
}

func (ig *ignores) repoOf(folder string) *repo {
	if r := ig.repos[folder]; r != nil {
		return r
	}
	var r *repo
	scope := ""
	if folder == ig.top || isRepo(folder) {
		r = ig.open(folder)
	} else {
		r = ig.repoOf(filepath.Dir(folder))
		scope = relative(r.root, folder)
	}
	if r.listed == nil {
		r.rules.AddPatterns([]byte(ig.read(filepath.Join(folder, ".gitignore"))), scope)
	}
	ig.repos[folder] = r
	return r
}

func (ig *ignores) open(root string) *repo {
	if isRepo(root) {
		listed, err := askGit(root)
		if err == nil {
			return &repo{root: root, listed: listed}
		}
		if !errors.Is(err, errNoGit) {
			ig.unasked = err
		}
	}
	r := &repo{root: root, rules: gitignore.New("")}
	r.rules.AddPatterns([]byte(ig.read(filepath.Join(ig.gitDir(root), "info", "exclude"))), "")
	return r
}

// gitDir follows the .git file of a submodule or a linked worktree.
func (ig *ignores) gitDir(root string) string {
	dir := filepath.Join(root, ".git")
	if target, ok := strings.CutPrefix(ig.read(dir), "gitdir:"); ok {
		dir = resolve(root, strings.TrimSpace(target))
		dir = resolve(dir, strings.TrimSpace(ig.read(filepath.Join(dir, "commondir"))))
	}
	return dir
}

func (ig *ignores) read(path string) string {
	if stat, err := os.Stat(path); err != nil || !stat.Mode().IsRegular() {
		return ""
	}
	data, err := os.ReadFile(path)
	if err != nil {
		ig.err = fmt.Errorf("cannot tell what git ignores: %w; make that file readable", err)
	}
	if text, err := textfile.Decode(data); err == nil {
		return text
	}
	return textfile.Normalize(string(data)) // to git, rules are bytes in any encoding
}

func isRepo(folder string) bool {
	_, err := os.Lstat(filepath.Join(folder, ".git"))
	return err == nil
}

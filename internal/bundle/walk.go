package bundle

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// selection gathers what the patterns match, by path in the bundle.
type selection struct {
	dir      string
	excludes excludes
	entries  map[string]entry
	unasked  error
}

func (s *selection) include(pattern string) error {
	base, glob, err := split(s.dir, pattern)
	if err != nil {
		return err
	}
	source, err := filepath.EvalSymlinks(base)
	if err != nil {
		return err
	}
	if inGit(source) {
		return fmt.Errorf("%q is part of .git, which is never sent; name the working files", pattern)
	}
	stat, err := os.Stat(source)
	switch {
	case err != nil:
		return err
	case stat.IsDir():
		return s.includeFolder(pattern, relative(s.dir, base), source, glob)
	case glob != "":
		return noMatch(s.dir, pattern)
	}
	name, e := relative(s.dir, base), entry{source: source, named: true}
	if s.excludes.match(name) {
		e.reason = reasonExcluded
	} else if !stat.Mode().IsRegular() {
		e.reason = reasonSpecial
	}
	s.add(name, e)
	return nil
}

func (s *selection) includeFolder(pattern, name, root, glob string) error {
	dir, err := filepath.EvalSymlinks(s.dir)
	if err != nil {
		return err
	}
	w := &walk{selection: s, root: root, prefix: name, glob: glob, ignores: ignoresFor(root, dir)}
	if err := w.folder("", glob == ""); err != nil {
		return err
	}
	s.unasked = cmp.Or(s.unasked, w.ignores.unasked)
	if w.ignores.err == nil && !w.matched {
		return noMatch(s.dir, pattern)
	}
	return w.ignores.err
}

// add keeps the strongest claim on a path, so that the order of patterns does not matter.
func (s *selection) add(name string, e entry) {
	if old, seen := s.entries[name]; !seen || e.named || !old.named && e.reason == "" {
		s.entries[name] = e
	}
}

// walk is one pattern's pass over the folder root.
type walk struct {
	*selection
	root    string // with links resolved
	prefix  string // root's path in the bundle
	glob    string
	ignores *ignores
	matched bool
}

// folder visits what is in rel; all says that rel itself matched.
func (w *walk) folder(rel string, all bool) error {
	children, err := os.ReadDir(filepath.Join(w.root, rel))
	if err != nil {
		return err
	}
	for _, child := range children {
		rel := path.Join(rel, child.Name())
		wanted := all || doublestar.MatchUnvalidated(w.glob, rel)
		switch {
		case inGit(child.Name()):
		case child.IsDir() && (wanted || mayHold(w.glob, rel)):
			w.subfolder(rel, wanted)
		case wanted:
			w.matched = true
			w.add(path.Join(w.prefix, rel), w.file(rel, child.Type()))
		}
	}
	return nil
}

func (w *walk) subfolder(rel string, all bool) {
	reason := w.screen(rel, true)
	if reason == "" {
		err := w.folder(rel, all)
		if err == nil {
			return
		}
		reason = causeOf(err)
	}
	// A folder that merely might hold a match must not hide a mistyped glob.
	w.matched = w.matched || all
	w.add(path.Join(w.prefix, rel)+"/", entry{reason: reason})
}

func (w *walk) file(rel string, mode fs.FileMode) entry {
	e := entry{source: filepath.Join(w.root, rel), reason: w.screen(rel, false)}
	switch {
	case e.reason != "", mode.IsRegular():
	case mode&fs.ModeSymlink != 0:
		return w.link(e.source)
	default:
		e.reason = reasonSpecial
	}
	return e
}

// link holds the target to the same rules, or a harmless name could bring in a secret.
func (w *walk) link(source string) entry {
	target, err := filepath.EvalSymlinks(source)
	if err != nil {
		return entry{reason: reasonBroken}
	}
	stat, err := os.Lstat(target)
	switch {
	case err != nil:
		return entry{reason: reasonBroken}
	case !within(w.root, target):
		return entry{reason: reasonOutside}
	case inGit(target):
		return entry{reason: reasonGit}
	case stat.IsDir():
		return entry{reason: reasonFolder}
	}
	return w.file(relative(w.root, target), stat.Mode())
}

// screen returns the reason to leave rel out that its path alone gives.
func (w *walk) screen(rel string, isDir bool) string {
	source := filepath.Join(w.root, rel)
	switch {
	case w.excludes.match(rel), w.excludes.match(path.Join(w.prefix, rel)):
		return reasonExcluded
	case w.ignores.match(source, isDir):
		return reasonIgnored
	case isDir && isSecretFolder(source), !isDir && isSecretFile(source):
		return reasonSecret
	}
	return ""
}

func inGit(file string) bool {
	return strings.Contains("/"+strings.ToLower(filepath.ToSlash(file))+"/", "/.git/")
}

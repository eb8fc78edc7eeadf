package bundle

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Glob returns the absolute paths of the regular files that pattern names,
// sorted. An existing name wins over glob syntax, and as in a shell a wildcard
// does not match a leading dot. No match is an error.
func Glob(dir, pattern string) ([]string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	base, glob, err := split(dir, pattern)
	if err != nil {
		return nil, err
	}
	if glob == "" {
		if !isRegular(base) {
			return nil, fmt.Errorf("%q is not a regular file; name files, or send a folder with --context", pattern)
		}
		return []string{base}, nil
	}
	matches, err := doublestar.Glob(os.DirFS(base), glob, doublestar.WithNoFollow(), doublestar.WithNoHidden())
	if err != nil {
		return nil, fmt.Errorf("cannot expand %q: %w", pattern, err)
	}
	var files []string
	for _, match := range matches {
		if file := filepath.Join(base, match); isRegular(file) {
			files = append(files, file)
		}
	}
	if len(files) == 0 {
		return nil, noMatch(dir, pattern)
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

// split cuts pattern into the longest path that exists and the glob after it,
// so that a real name such as app/[id] is never read as syntax.
func split(dir, pattern string) (base, glob string, err error) {
	if pattern == "" {
		return "", "", errors.New("a file pattern is empty; give a path or a glob")
	}
	for base = resolve(dir, pattern); base != filepath.Dir(base); base = filepath.Dir(base) {
		if _, err := os.Stat(base); err == nil {
			break
		}
		glob = path.Join(filepath.Base(base), glob)
	}
	if !doublestar.ValidatePattern(glob) {
		return "", "", badGlob(pattern)
	}
	return base, glob, nil
}

// mayHold reports whether glob could match something below the folder rel.
func mayHold(glob, rel string) bool {
	parts := strings.Split(glob, "/")
	for i, name := range strings.Split(rel, "/") {
		// A part is invalid alone when a slash in braces was cut through.
		if strings.Contains(parts[i], "**") || !doublestar.ValidatePattern(parts[i]) {
			return true
		}
		if i == len(parts)-1 || !doublestar.MatchUnvalidated(parts[i], name) {
			return false
		}
	}
	return true
}

type excludes []string

func parseExcludes(dir string, patterns []string) (excludes, error) {
	var globs excludes
	for _, pattern := range patterns {
		glob := filepath.ToSlash(filepath.Clean(pattern))
		switch {
		case filepath.IsAbs(pattern):
			glob = relative(dir, pattern)
		case !strings.Contains(strings.TrimRight(filepath.ToSlash(pattern), "/"), "/"):
			glob = "**/" + glob
		}
		if !doublestar.ValidatePattern(glob) {
			return nil, badGlob(pattern)
		}
		globs = append(globs, glob)
	}
	return globs, nil
}

// match reports whether rel or a folder above it is excluded.
func (e excludes) match(rel string) bool {
	for ; rel != path.Dir(rel) && path.Base(rel) != ".."; rel = path.Dir(rel) {
		for _, glob := range e {
			if glob == rel || glob == "**/"+path.Base(rel) || doublestar.MatchUnvalidated(glob, rel) {
				return true
			}
		}
	}
	return false
}

func noMatch(dir, pattern string) error {
	return fmt.Errorf("no file matches %q from %s; check the path, and use **/ to look in subfolders", pattern, dir)
}

func badGlob(pattern string) error {
	return fmt.Errorf("%q is not a valid glob; close every [ and {", pattern)
}

func resolve(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

// relative gives file from dir with slashes, or whole if it is on another drive.
func relative(dir, file string) string {
	if rel, err := filepath.Rel(dir, file); err == nil {
		file = rel
	}
	return filepath.ToSlash(file)
}

func within(dir, file string) bool {
	rel, err := filepath.Rel(dir, file)
	return err == nil && rel != ".." && !strings.HasPrefix(rel, ".."+string(filepath.Separator))
}

func isRegular(file string) bool {
	stat, err := os.Stat(file)
	return err == nil && stat.Mode().IsRegular()
}

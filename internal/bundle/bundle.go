// Package bundle packs source files into one text for a model to read. What
// git ignores and what looks like a secret goes in only when named one by one,
// .git never does, and whatever else is left out is listed with its reason.
package bundle

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/webai-cli/webai/internal/textfile"
)

// DefaultMaxBytes is the limit when Options sets none.
const DefaultMaxBytes = 16 << 20

// ErrTooLarge means that the bundle would be over Options.MaxBytes.
var ErrTooLarge = errors.New("the context is too large")

// Options selects the files.
type Options struct {
	// Include holds files, folders and globs. A folder that a glob matches is taken whole.
	Include []string
	// Texts are contents that have no file, such as stdin, by name. Nothing leaves them out.
	Texts map[string]string
	// Exclude holds globs, and beats Include. One without a slash matches a name
	// at any depth; others match from Dir or from an included folder.
	Exclude []string
	// Dir is the base of relative patterns and of the bundle's paths. Empty
	// means the working folder.
	Dir string
	// Encoding is that of the files that have no BOM.
	Encoding textfile.Encoding
	// LineNumbers puts its number before each line.
	LineNumbers bool
	// MaxBytes limits the text.
	MaxBytes int64
}

// Bundle is the text, and an account of it in path order.
type Bundle struct {
	Text    string `json:"-"`
	Files   []File `json:"files"`
	Skipped []Skip `json:"skipped"`
	Bytes   int64  `json:"bytes"`  // of Text
	Tokens  int    `json:"tokens"` // an estimate
	// Unasked is why git could not say what it ignores, if it is installed and could not.
	Unasked error `json:"-"`
}

// File is a file in the bundle, with its size once decoded.
type File struct {
	Path   string `json:"path"`
	Bytes  int64  `json:"bytes"`
	Tokens int    `json:"tokens"`
}

// Skip is a file that was left out, or a folder if Path ends in a slash.
type Skip struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

const (
	reasonIgnored  = "ignored by git"
	reasonExcluded = "excluded"
	reasonSecret   = "may hold a secret; name the file itself to include it"
	reasonBinary   = "binary, or UTF-16 without a BOM, which --encoding utf-16le reads"
	reasonSpecial  = "not a regular file"
	reasonOutside  = "link that leads outside the folder"
	reasonFolder   = "link to a folder"
	reasonBroken   = "broken link"
	reasonGit      = "part of .git"
)

// Build finds and reads the files. It fails if an included pattern matches
// nothing, if everything is left out, or if the text is too large.
func Build(o Options) (*Bundle, error) {
	if len(o.Include)+len(o.Texts) == 0 {
		return nil, errors.New("no context was given; name a file, a folder or a glob")
	}
	if err := o.Encoding.Check(); err != nil {
		return nil, err
	}
	dir, err := filepath.Abs(o.Dir)
	if err != nil {
		return nil, err
	}
	excludes, err := parseExcludes(dir, o.Exclude)
	if err != nil {
		return nil, err
	}
	s := &selection{dir: dir, excludes: excludes, entries: map[string]entry{}}
	for _, pattern := range o.Include {
		if err := s.include(pattern); err != nil {
			return nil, err
		}
	}
	if o.MaxBytes <= 0 {
		o.MaxBytes = DefaultMaxBytes
	}
	for name, text := range o.Texts {
		s.entries["("+name+")"] = entry{text: &text}
	}
	return s.pack(o)
}

func (s *selection) pack(o Options) (*Bundle, error) {
	b := &Bundle{Files: []File{}, Skipped: []Skip{}, Unasked: s.unasked}
	limit := o.MaxBytes
	var text strings.Builder
	for _, path := range slices.Sorted(maps.Keys(s.entries)) {
		content, reason, err := s.entries[path].read(o.Encoding, limit)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if reason != "" {
			b.Skipped = append(b.Skipped, Skip{path, reason})
			continue
		}
		if o.LineNumbers {
			content = numberLines(content)
		}
		b.Files = append(b.Files, File{path, int64(len(content)), EstimateTokens(content)})
		writeSection(&text, path, content)
		if int64(text.Len()) > limit {
			largest := slices.MaxFunc(b.Files, func(a, b File) int { return cmp.Compare(a.Bytes, b.Bytes) })
			return nil, fmt.Errorf("%w: over %d bytes after %d files, of which %s is the largest (%d bytes); "+
				"narrow it or use --context-exclude", ErrTooLarge, limit, len(b.Files), largest.Path, largest.Bytes)
		}
	}
	if len(b.Files) == 0 {
		return nil, fmt.Errorf("the context is empty: every match was left out, such as %s (%s)", b.Skipped[0].Path, b.Skipped[0].Reason)
	}
	b.Text = text.String()
	b.Bytes, b.Tokens = int64(len(b.Text)), EstimateTokens(b.Text)
	return b, nil
}

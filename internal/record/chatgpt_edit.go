package record

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/dlclark/regexp2"
)

// editTime bounds one edit, whose pattern is the model's and may backtrack without end.
const editTime = time.Second

// canvasEdit is a pattern and a replacement in Python's syntax. Models use lookarounds, which package regexp lacks.
type canvasEdit struct {
	Pattern     string `json:"pattern"`
	Replacement string `json:"replacement"`
	Multiple    bool   `json:"multiple"`
}

// edit leaves no content when it cannot tell the result: a file that is visibly missing is better than one that is wrong.
func (c *canvas) edit(e canvasEdit) {
	if slices.Contains([]string{".*", "^.*$", "(?s).*", "(?s)^.*$", `[\s\S]*`}, e.Pattern) {
		c.content, c.doubted = held(e.Replacement), false
		return
	}
	if c.content == nil {
		return
	}
	// Since ".*" rewrites a whole document, a dot seems to match line ends. No source says so.
	across, matchesAcross := e.replace(string(c.content), regexp2.Singleline)
	within, matchesWithin := e.replace(string(c.content), regexp2.None)
	switch {
	case matchesAcross:
		c.content, c.doubted = held(across), c.doubted || (matchesWithin && within != across)
	case matchesWithin:
		c.content = held(within)
	default:
		c.content = nil
	}
}

// replace reports whether the pattern matched and the edit could be made.
func (e canvasEdit) replace(text string, dot regexp2.RegexOptions) (string, bool) {
	// Named groups are numbered after the others here, and in their places in Python, so they lose their names.
	source, names := unnameGroups(e.Pattern)
	pattern, err := regexp2.Compile(source, dot)
	if err != nil {
		return "", false
	}
	pattern.MatchTimeout = editTime
	deadline := time.Now().Add(editTime)
	runes := []rune(text)
	match, err := pattern.FindRunesMatch(runes)
	if match == nil {
		return "", false
	}
	var b strings.Builder
	done := 0
	for match != nil {
		replacement, ok := expandTemplate(e.Replacement, match, names)
		if !ok || b.Len() > MaxRaw || time.Now().After(deadline) {
			return "", false
		}
		b.WriteString(string(runes[done:match.Index]) + replacement)
		done = match.Index + match.Length
		if !e.Multiple {
			break
		}
		match, err = pattern.FindNextMatch(match)
	}
	return b.String() + string(runes[done:]), err == nil
}

// patternPiece matches an escape, a class, or the start of a group.
var patternPiece = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\(\?P<\w+>|\(\??`)
})

// unnameGroups respells a Python pattern, and returns the numbers of its named groups.
func unnameGroups(pattern string) (string, map[string]int) {
	names, groups := map[string]int{}, 0
	return patternPiece().ReplaceAllStringFunc(pattern, func(piece string) string {
		switch name, isNamed := strings.CutPrefix(piece, "(?P<"); {
		case isNamed:
			groups++
			names[strings.TrimSuffix(name, ">")] = groups
			return "("
		case piece == "(":
			groups++
		case piece == `\Z`:
			return `\z`
		case piece == `\_`:
			return "_"
		}
		return piece
	}), names
}

var templatePiece = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\(?:g<\w+>|[1-9]\d?|[\\nrt])`) })

// expandTemplate does as Python's Match.expand. It fails for a group that the pattern lacks.
func expandTemplate(template string, match *regexp2.Match, names map[string]int) (text string, ok bool) {
	ok = true
	text = templatePiece().ReplaceAllStringFunc(template, func(piece string) string {
		if escaped, isEscape := map[string]string{`\\`: `\`, `\n`: "\n", `\r`: "\r", `\t`: "\t"}[piece]; isEscape {
			return escaped
		}
		name := strings.TrimSuffix(strings.TrimPrefix(piece[1:], "g<"), ">")
		number, known := names[name]
		if parsed, err := strconv.Atoi(name); err == nil {
			number, known = parsed, true
		}
		if !known || number >= match.GroupCount() {
			ok = false
			return ""
		}
		return match.GroupByNumber(number).String()
	})
	return text, ok
}

package safefile

import (
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	maxName = 200 // leaves room for a number under the usual limit of 255
	maxExt  = 20
)

// CleanName turns a name from a site into one path element that is valid on
// Linux, macOS and Windows, is not hidden, and cannot be taken for a flag.
func CleanName(untrusted string) string {
	name := strings.TrimRight(untrusted, `/\`)
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	name = norm.NFC.String(strings.Map(cleanRune, strings.ToValidUTF8(name, "_")))
	name = shorten(strings.TrimRight(strings.TrimLeft(name, ".- "), ". "))
	if isDevice(name) {
		name = shorten("_" + name)
	}
	if name == "" {
		return "file"
	}
	return name
}

func cleanRune(r rune) rune {
	switch {
	case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r), r == '\uFEFF', r == '\u200B':
		return -1
	case unicode.IsSpace(r):
		return ' '
	case strings.ContainsRune(`<>:"|?*`, r):
		return '_'
	case !unicode.IsGraphic(r) && !unicode.Is(unicode.Cf, r):
		return '_' // APFS refuses unassigned code points
	}
	return r
}

func shorten(name string) string {
	if len(name) <= maxName {
		return name
	}
	stem, ext := splitExt(name)
	stem = strings.ToValidUTF8(stem[:maxName-len(ext)], "")
	return strings.TrimRight(stem, ". ") + ext
}

// isDevice reports whether Windows reserves name, which it does with any extension.
func isDevice(name string) bool {
	stem, _, _ := strings.Cut(strings.ToUpper(name), ".")
	stem = strings.TrimRight(stem, " ")
	switch stem {
	case "CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$":
		return true
	}
	if !strings.HasPrefix(stem, "COM") && !strings.HasPrefix(stem, "LPT") {
		return false
	}
	port := []rune(stem[3:])
	return len(port) == 1 && strings.ContainsRune("0123456789¹²³", port[0])
}

// splitExt keeps ".tar.gz" together, and sees no extension in ".env".
func splitExt(name string) (stem, ext string) {
	dot := strings.LastIndexByte(name, '.')
	if dot <= 0 || len(name)-dot > maxExt {
		return name, ""
	}
	if tar := dot - len(".tar"); tar > 0 && strings.EqualFold(name[tar:dot], ".tar") {
		dot = tar
	}
	return name[:dot], name[dot:]
}

// Numbered names the nth file of a series: cat.png, cat-2.png, cat-3.png.
func Numbered(path string, n int) string {
	if n <= 1 {
		return path
	}
	dir, name := filepath.Split(path)
	stem, ext := splitExt(name)
	return dir + stem + "-" + strconv.Itoa(n) + ext
}

// Names keeps the files of one folder apart, also where the file system ignores
// case. The zero value is ready, and safe for concurrent use.
type Names struct {
	mu    sync.Mutex
	taken map[string]bool
}

// Take reserves name, or the first free name numbered after it.
func (s *Names) Take(name string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.taken == nil {
		s.taken = map[string]bool{}
	}
	for n := 1; ; n++ {
		candidate := Numbered(name, n)
		if key := fold(candidate); !s.taken[key] {
			s.taken[key] = true
			return candidate
		}
	}
}

// fold goes through upper case to join σ with ς. APFS also joins ß with ss.
func fold(name string) string {
	return strings.ReplaceAll(strings.ToLower(strings.ToUpper(norm.NFD.String(name))), "ß", "ss")
}

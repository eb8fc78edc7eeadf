package textfile

import (
	"encoding/binary"
	"errors"
	"math"
	"strings"
	"testing"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

var le, be = binary.LittleEndian, binary.BigEndian

func as16(order binary.AppendByteOrder, text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func as32(order binary.AppendByteOrder, text string) string {
	var data []byte
	for _, r := range text {
		data = order.AppendUint32(data, uint32(r))
	}
	return string(data)
}

func TestDecodeReadsEveryEncodingAlike(t *testing.T) {
	for _, want := range []string{"", "hi", "café 😀\n\tend\n", "Привет, мир", "日本語の文章です。\n"} {
		dos := strings.ReplaceAll(want, "\n", "\r\n")
		for name, data := range map[string]string{
			"UTF-8":         want,
			"lone CR":       strings.ReplaceAll(want, "\n", "\r"),
			"UTF-8 BOM":     "\uFEFF" + dos,
			"UTF-16LE BOM":  as16(le, "\uFEFF"+dos),
			"UTF-16BE BOM":  as16(be, "\uFEFF"+dos),
			"UTF-16LE bare": as16(le, dos),
			"UTF-16BE bare": as16(be, dos),
			"UTF-32LE BOM":  as32(le, "\uFEFF"+dos),
			"UTF-32BE BOM":  as32(be, "\uFEFF"+dos),
		} {
			if got, err := Decode([]byte(data)); got != want || err != nil {
				t.Errorf("%s: got %q, %v; want %q", name, got, err, want)
			}
		}
	}
}

func TestDecodeRefuses(t *testing.T) {
	for _, c := range []struct {
		name, good, bad string
		want            error
		says            string
	}{
		{"code page", "a\r\nb\rcafé", "a\r\nb\rcaf\xE9", ErrEncoding, "line 3"},
		{"stray NUL", "hello world!", "hello world\x00", ErrBinary, "UTF-8"},
		{"image", "PNG\r\n", "\x89PNG\r\n\x1A\n\x00\x00\x00\rIHDR", ErrBinary, "binary"},
		{"small integers", "a\x00b\x00", "\x01\x00\x02\x00", ErrBinary, "binary"},
		{"cut UTF-16", "\xFF\xFE\n\x00a\x00", "\xFF\xFE\n\x00a", ErrEncoding, "line 2"},
		{"lone surrogate", "\xFF\xFE\x3D\xD8\x00\xDE", "\xFF\xFE\x3D\xD8a\x00", ErrEncoding, "UTF-16"},
	} {
		if _, err := Decode([]byte(c.good)); err != nil {
			t.Errorf("%s: the good twin: %v", c.name, err)
		}
		if _, err := Decode([]byte(c.bad)); !errors.Is(err, c.want) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s: got %v; want %v, naming %q", c.name, err, c.want, c.says)
		}
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, "yes\n"), nil }

func TestReadLimitsTheDecodedSize(t *testing.T) {
	for _, data := range []string{"\n\n\n", as32(le, "\uFEFF\r\n\r\n\r\n")} {
		for limit, want := range map[int]error{2: ErrTooLarge, 3: nil, math.MaxInt: nil} {
			if _, err := Read(strings.NewReader(data), limit); !errors.Is(err, want) {
				t.Errorf("Read(%q, %d) = %v; want %v", data, limit, err, want)
			}
		}
	}
	if _, err := Read(endless{}, 100); !errors.Is(err, ErrTooLarge) {
		t.Errorf("an endless source: %v", err)
	}
}

func TestPrintable(t *testing.T) {
	for text, want := range map[string]string{
		"a\tb\n👩\u200D💻 שלום\u200F": "a\tb\n👩\u200D💻 שלום\u200F",
		"a\r\nb":                    "a\nb",
		"a\rb":                      "a␍b",
		"\x1B]52;c;eA==\a":          "␛]52;c;eA==␇",
		"\u009B2J\x9B2J":            "\uFFFD2J\uFFFD2J",
		"a\u202Eb\u2066":            "a\uFFFDb\uFFFD",
	} {
		if got := Printable(text); got != want {
			t.Errorf("Printable(%q) = %q; want %q", text, got, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"a\r\n", "caf\xE9", as16(le, "hi 😀"), as32(be, "\uFEFFhi")} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		text, err := Decode(data)
		if err != nil {
			return
		}
		if !utf8.ValidString(text) || strings.ContainsAny(text, "\r\x00") {
			t.Fatalf("not normalized: %q", text)
		}
		if again, err := Decode([]byte(as16(be, "\uFEFF"+text))); again != text || err != nil {
			t.Fatalf("%q came back as %q, %v", text, again, err)
		}
	})
}

func FuzzPrintable(f *testing.F) {
	f.Add("\x1B[2J\r\r\n\x9B\u202E")
	f.Fuzz(func(t *testing.T, text string) {
		got := Printable(text)
		steers := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' || isBidiOverride(r) }
		if !utf8.ValidString(got) || strings.ContainsFunc(got, steers) {
			t.Fatalf("Printable(%q) = %q", text, got)
		}
	})
}

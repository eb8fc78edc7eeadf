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

func TestDecodeReadsEveryEncodingAlike(t *testing.T) {
	for _, want := range []string{"", "hi", "café 😀\n\tend\n", "Привет, мир", "日本語の文章です。\n", "its own \uFFFD"} {
		dos := strings.ReplaceAll(want, "\n", "\r\n")
		for name, data := range map[string]string{
			"UTF-8":        want,
			"lone CR":      strings.ReplaceAll(want, "\n", "\r"),
			"UTF-8 BOM":    "\uFEFF" + dos,
			"UTF-16LE BOM": as16(le, "\uFEFF"+dos),
			"UTF-16BE BOM": as16(be, "\uFEFF"+dos),
		} {
			if got, err := Decode([]byte(data)); got != want || err != nil {
				t.Errorf("%s: got %q, %v; want %q", name, got, err, want)
			}
		}
	}
}

func TestAnEncodingIsNamedAndNeverGuessed(t *testing.T) {
	for _, c := range []struct {
		name             Encoding
		data, want, says string
	}{
		{"utf-16le", as16(le, "café 😀\r\n\uFFFD"), "café 😀\n\uFFFD", "UTF-16 without a BOM"},
		{"UTF-16BE", as16(be, "Привет, мир"), "Привет, мир", "UTF-16 without a BOM"},
		{"windows-1252", "caf\xE9 \x80", "café €", "line 1 is not UTF-8"},
		{"shift_jis", "a\n\x93\xFA\x96\x7B", "a\n日本", "line 2 is not UTF-8"},
	} {
		_, err := Encoding("").Decode([]byte(c.data))
		if err == nil || !strings.Contains(err.Error(), c.says) || !strings.Contains(err.Error(), "--encoding") {
			t.Errorf("%s, not named: got %v; want %q and the flag", c.name, err, c.says)
		}
		for _, data := range []string{c.data, "\uFEFF" + c.want, as16(be, "\uFEFF"+c.want)} {
			if got, err := c.name.Read(strings.NewReader(data), 100); got != c.want || err != nil {
				t.Errorf("%s: %q gave %q, %v; want %q", c.name, data, got, err, c.want)
			}
		}
	}
	if _, err := Encoding("shift_jis").Decode([]byte("\x93\xFA\x96")); !errors.Is(err, ErrEncoding) {
		t.Errorf("half a character in a named encoding: got %v", err)
	}
	if Encoding("latin1").Check() != nil || Encoding("latin0").Check() == nil {
		t.Error("Check does not tell a known name from an unknown one")
	}
}

func TestDecodeRefuses(t *testing.T) {
	for _, c := range []struct {
		name, good, bad string
		want            error
		says            string
	}{
		{"code page", "a\r\nb\rcafé", "a\r\nb\rcaf\xE9", ErrEncoding, "line 3"},
		{"code page after a BOM", "\uFEFFcafé", "\uFEFFcaf\xE9", ErrEncoding, "line 1"},
		{"damage beside U+FFFD", "\uFFFDé", "\uFFFD\xE9", ErrEncoding, "line 1"},
		{"UTF-32", "\xFF\xFEa\x00", "\xFF\xFE\x00\x00a\x00\x00\x00", ErrBinary, "UTF-32"},
		{"stray NUL", "hello world!", "hello world\x00", ErrBinary, "UTF-8"},
		{"image", "PNG\r\n", "\x89PNG\r\n\x1A\n\x00\x00\x00\rIHDR", ErrBinary, "binary"},
		{"small integers", "\x01\x02", "\x01\x00\x02\x00", ErrBinary, "binary"},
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
	for _, data := range []string{"\n\n\n", as16(le, "\uFEFF\r\n\r\n\r\n")} {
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
	for _, seed := range []string{"a\r\n", "caf\xE9", as16(le, "hi 😀"), as16(be, "\uFEFFhi")} {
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

package textfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

type wideEncoding struct {
	bom   string
	width int
	order binary.ByteOrder
}

var (
	utf16LE = wideEncoding{"\xFF\xFE", 2, binary.LittleEndian}
	utf16BE = wideEncoding{"\xFE\xFF", 2, binary.BigEndian}

	// UTF-32 comes first: its little-endian BOM starts with UTF-16's.
	wideEncodings = []wideEncoding{
		{"\xFF\xFE\x00\x00", 4, binary.LittleEndian},
		{"\x00\x00\xFE\xFF", 4, binary.BigEndian},
		utf16LE,
		utf16BE,
	}
)

func (e wideEncoding) decode(data []byte) (string, error) {
	var text strings.Builder
	for len(data) > 0 {
		r, size := e.next(data)
		if size == 0 {
			return "", fmt.Errorf("%w: the UTF-%d is cut off or damaged on line %d; save it again as UTF-8",
				ErrEncoding, 8*e.width, lineAfter(text.String()))
		}
		text.WriteRune(r)
		data = data[size:]
	}
	return text.String(), nil
}

// next returns the first character and its size, which is 0 if it is invalid.
func (e wideEncoding) next(data []byte) (rune, int) {
	if len(data) < e.width {
		return 0, 0
	}
	r := rune(e.order.Uint16(data))
	if e.width == 4 {
		r = rune(e.order.Uint32(data))
	}
	if utf8.ValidRune(r) {
		return r, e.width
	}
	if e.width == 2 && len(data) >= 4 {
		if r = utf16.DecodeRune(r, rune(e.order.Uint16(data[2:]))); r != utf8.RuneError {
			return r, 4
		}
	}
	return 0, 0
}

// guessUTF16 recognizes UTF-16 without a BOM by its high bytes, which for
// alphabets are control characters that no 8-bit text holds.
func guessUTF16(data []byte) (string, bool) {
	if len(data)%2 != 0 || bytes.IndexByte(data, 0) < 0 {
		return "", false
	}
	var controls [2]int
	for i, b := range data {
		if b < '\t' {
			controls[i%2]++
		}
	}
	enc, high := utf16LE, controls[1]
	if controls[0] > high {
		enc, high = utf16BE, controls[0]
	}
	text, err := enc.decode(data)
	if err != nil || strings.ContainsFunc(text, isImplausible) {
		return "", false
	}
	if units := len(data) / 2; 2*high > units {
		return text, true
	}
	// Ideographs have few such bytes. Any ASCII with a stray NUL also decodes
	// to ideographs, so ask for a separator and for no reading as UTF-8.
	return text, !utf8.Valid(data) && strings.ContainsAny(text, " \n")
}

func isImplausible(r rune) bool {
	if r < ' ' {
		return isBinaryControl(r)
	}
	return !unicode.IsGraphic(r) && !unicode.Is(unicode.Cf, r)
}

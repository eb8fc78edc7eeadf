package finalizer

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	// phraseLength is how many words in a row must agree to count as the same text.
	phraseLength = 3
	// clearlyMore is how many bytes of words in a row one witness must lack for that to be more than their markup.
	clearlyMore = 24
)

// unspoken is the Markdown that two witnesses spell differently for the same answer: images, links' addresses and lists' numbers.
var unspoken = regexp.MustCompile(`!\[[^\]]*\]\([^)]*\)|\]\([^)]*\)|(?m:^[ >]*\d+[.)] )`)

// wording is a text's words in their order, whatever its markup.
type wording []string

func wordingOf(text string) wording {
	text = strings.ToLower(unspoken.ReplaceAllString(text, " "))
	var words wording
	start := 0
	for at, r := range text + " " {
		// These scripts set no spaces, so each character is a word.
		alone := r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
		if !alone && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			continue
		}
		if start < at {
			words = append(words, text[start:at])
		}
		start = at + len(string(r))
		if alone {
			words = append(words, string(r))
		}
	}
	return words
}

// lacks reports whether a text says clearly more than w.
func (w wording) lacks(text string) bool {
	longest, _ := w.compare(wordingOf(text))
	return longest >= clearlyMore
}

// has reports whether w says what a text says, give or take a label.
func (w wording) has(text string) bool {
	words := wordingOf(text)
	longest, shared := w.compare(words)
	return longest < clearlyMore && 2*shared > len(words)
}

// compare returns the bytes of the longest run of words that w lacks, and how many of the words it has.
func (w wording) compare(words wording) (longest, shared int) {
	if slices.Equal(w, words) {
		return 0, len(words)
	}
	length := min(phraseLength, len(words))
	phraseAt := func(words wording, at int) (phrase [phraseLength]string) {
		copy(phrase[:], words[at:at+length])
		return phrase
	}
	known := map[[phraseLength]string]bool{}
	for at := 0; at+length <= len(w); at++ {
		known[phraseAt(w, at)] = true
	}
	run, coveredTo := 0, 0
	for at, word := range words {
		if at+length <= len(words) && known[phraseAt(words, at)] {
			coveredTo = at + length
		}
		if at < coveredTo {
			run = 0
			shared++
			continue
		}
		run += len(word)
		longest = max(longest, run)
	}
	return longest, shared
}

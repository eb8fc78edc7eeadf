package store

import (
	"encoding/hex"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
)

// The full-text index holds grams, the short runs of characters within words, and not the words
// themselves. So it finds a part of a word, and a word of a script that is written without spaces,
// and both databases find the same. Grams are part of the stored format.
const (
	// A gram is four Latin letters at most, three Cyrillic ones or two Chinese characters.
	gramRunes = 4
	gramBytes = 6
	// maxGrams keeps a session within PostgreSQL's limit of 1 MB for a tsvector.
	maxGrams = 60_000
	// anyGram stands in for more grams than that, and matches every search.
	anyGram = "any"
	// searchedGrams narrow a search enough. More of them only cost time.
	searchedGrams = 16
)

// longestGram returns the longest gram that a word begins with.
func longestGram(word string) string {
	end := 0
	for range gramRunes {
		_, size := utf8.DecodeRuneInString(word[end:])
		if end+size > gramBytes {
			break
		}
		end += size
	}
	return word[:end]
}

// gramsOf returns all grams of a text in lower case, in hexadecimal, which neither database splits or changes.
func gramsOf(text string) string {
	grams := map[string]struct{}{}
	for word := range strings.FieldsSeq(text) {
		for at := range word {
			for gram := longestGram(word[at:]); gram != ""; {
				if _, known := grams[gram]; known {
					break // So are the shorter ones.
				}
				grams[gram] = struct{}{}
				_, size := utf8.DecodeLastRuneInString(gram)
				gram = gram[:len(gram)-size]
			}
			if len(grams) > maxGrams {
				return anyGram
			}
		}
	}
	return strings.Join(inHex(slices.Collect(maps.Keys(grams))), " ")
}

// requiredGrams returns grams that every text with these words has.
func requiredGrams(words []string) []string {
	var grams []string
	for _, word := range words {
		covered := 0
		for at := range word {
			if gram := longestGram(word[at:]); at+len(gram) > covered {
				grams = append(grams, gram)
				covered = at + len(gram)
			}
		}
	}
	var spread []string
	for at := 0; at < len(grams); at += 1 + (len(grams)-1)/searchedGrams {
		spread = append(spread, grams[at])
	}
	return inHex(spread)
}

func inHex(grams []string) []string {
	for at, gram := range grams {
		grams[at] = hex.EncodeToString([]byte(gram))
	}
	return grams
}

package provider

import (
	"cmp"
	"net/url"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
)

// addressPattern is a profile's pattern for the site's URLs. It sees the query
// only if it spells out a "?", and the fragment only if it spells out a "#", so
// that a pattern for a path cannot take either for a part of an id.
type addressPattern struct {
	pattern         *regexp.Regexp // nil matches nothing
	query, fragment bool
}

func compileAddress(source string) (addressPattern, error) {
	if source == "" {
		return addressPattern{}, nil
	}
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return addressPattern{}, err
	}
	pattern, err := regexp.Compile(source)
	return addressPattern{pattern: pattern, query: spells(tree, '?'), fragment: spells(tree, '#')}, err
}

// spells reports whether a pattern has the character as a literal, or in a list of delimiters such as [?&].
func spells(tree *syntax.Regexp, character rune) bool {
	if tree.Op == syntax.OpLiteral {
		return slices.Contains(tree.Rune, character)
	}
	if tree.Op == syntax.OpCharClass {
		listed := false
		for bounds := range slices.Chunk(tree.Rune, 2) {
			if bounds[1]-bounds[0] > 1 {
				return false
			}
			listed = listed || slices.Contains(bounds, character)
		}
		return listed
	}
	return slices.ContainsFunc(tree.Sub, func(sub *syntax.Regexp) bool { return spells(sub, character) })
}

// find matches the first text that it can, and returns the first group that took part.
func (a addressPattern) find(texts ...string) (id string, found bool) {
	if a.pattern == nil {
		return "", false
	}
	for _, text := range texts {
		if match := a.pattern.FindStringSubmatch(text); match != nil {
			return cmp.Or(match[1:]...), true
		}
	}
	return "", false
}

// beyondPath lists the forms of a URL with its query or fragment that the pattern
// is tried on. Each parameter comes alone first, since sites add and reorder others.
func (a addressPattern) beyondPath(u *url.URL) []string {
	var tails []string
	if a.query && u.RawQuery != "" {
		for parameter := range strings.SplitSeq(u.RawQuery, "&") {
			if plain, err := url.QueryUnescape(parameter); err == nil {
				tails = append(tails, "?"+plain)
			}
		}
		tails = append(tails, "?"+u.RawQuery)
	}
	if a.fragment && u.Fragment != "" {
		route, _, _ := strings.Cut(u.Fragment, "?")
		tails = append(tails, "#"+strings.TrimRight(route, "/"), "#"+u.Fragment)
		if a.query {
			tails = append(tails, "?"+u.RawQuery+"#"+u.Fragment)
		}
	}
	var forms []string
	for _, tail := range tails {
		forms = append(forms, barePath(u)+tail, cmp.Or(u.Path, "/")+tail)
	}
	return forms
}

// barePath is a URL's path with no slash at its end.
func barePath(u *url.URL) string { return "/" + strings.Trim(u.Path, "/") }

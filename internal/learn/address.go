package learn

import (
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	uuidShape = regexp.MustCompile(`^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$`)
	numeral   = regexp.MustCompile(`^\d+$`)
	wordShape = regexp.MustCompile(`^[\w-]+$`)
)

// looksLikeID tells an id from a route's name, such as "chat" or "v1".
func looksLikeID(part string) bool {
	mixedCase := part != strings.ToLower(part) && part != strings.ToUpper(part)
	return numeral.MatchString(part) || len(part) >= 16 || (len(part) >= 4 && strings.ContainsAny(part, "0123456789")) || (len(part) >= 8 && mixedCase)
}

// idPattern matches ids like this one, and as few passing names as it can.
func idPattern(id string) string {
	switch {
	case uuidShape.MatchString(id):
		return `[0-9a-fA-F-]{36}`
	case numeral.MatchString(id):
		return `\d+`
	case wordShape.MatchString(id):
		return `[\w-]{` + strconv.Itoa(min(len(id)-1, 6)) + `,}`
	}
	return `[^/&#]+`
}

// conversationPattern returns a pattern for the part of a conversation's URL that a new chat's lacks and that
// stays from one answer to the next. It is empty if there is none.
func conversationPattern(start, first, second string) string {
	from, err1 := url.Parse(start)
	one, err2 := url.Parse(first)
	two, err3 := url.Parse(second)
	if err1 != nil || err2 != nil || err3 != nil {
		return ""
	}
	if pattern := routePattern(from.Path, one.Path, two.Path); pattern != "" {
		return "^/" + pattern + "$"
	}
	if name, id := newParameter(from.Query(), one.Query(), two.Query()); id != "" {
		return `\?` + regexp.QuoteMeta(name) + "=(" + idPattern(id) + ")$"
	}
	if pattern := routePattern(route(from), route(one), route(two)); pattern != "" && !strings.Contains(two.Fragment, "=") {
		return "#/?" + pattern + "$"
	}
	if name, id := newParameter(fragmentQuery(from), fragmentQuery(one), fragmentQuery(two)); id != "" {
		return `#(?:.*\W)?` + regexp.QuoteMeta(name) + "=(" + idPattern(id) + ")"
	}
	if pattern := routePattern(route(from), route(one), route(two)); pattern != "" {
		return "#/?" + pattern + "$"
	}
	return ""
}

// route is the path in a URL's fragment.
func route(u *url.URL) string {
	path, _, _ := strings.Cut(u.Fragment, "?")
	return path
}

func fragmentQuery(u *url.URL) url.Values {
	// What does not parse is left out, and so is no id.
	values, _ := url.ParseQuery(u.Fragment[strings.IndexByte(u.Fragment, '?')+1:])
	return values
}

func segments(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
}

// routePattern puts a group around the last segment that is new, lasting and like an id.
func routePattern(start, first, second string) string {
	parts := segments(second)
	isNew := func(part string) bool { return looksLikeID(part) && !slices.Contains(segments(start), part) }
	id := last(filter(parts, func(part string) bool { return isNew(part) && slices.Contains(segments(first), part) }))
	if id == "" {
		return ""
	}
	for at, part := range parts {
		switch {
		case part == id:
			parts[at] = "(" + idPattern(id) + ")"
		case isNew(part):
			parts[at] = "[^/]+"
		default:
			parts[at] = regexp.QuoteMeta(part)
		}
	}
	return strings.Join(parts, "/")
}

var conversationWords = regexp.MustCompile(`(?i)^(c|id)$|chat|conv|thread|session`)

func newParameter(start, first, second url.Values) (name, id string) {
	for _, each := range sortedKeys(second) {
		value := second.Get(each)
		if looksLikeID(value) && value == first.Get(each) && value != start.Get(each) && (id == "" || conversationWords.MatchString(each)) {
			name, id = each, value
		}
	}
	return name, id
}

// passingPattern matches the paths beside one that a tab had on its way to a conversation.
func passingPattern(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	parts := segments(u.Path)
	for at, part := range parts {
		parts[at] = regexp.QuoteMeta(part)
		if looksLikeID(part) {
			parts[at] = "[^/]+"
		}
	}
	return "^/" + strings.Join(parts, "/") + "$"
}

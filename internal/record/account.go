package record

import (
	"cmp"
	"path"
	"slices"
)

// RefusalKind is why a site ended a turn without a whole answer.
type RefusalKind int

// The kinds of refusal. One that cannot be told is Broken.
const (
	Broken   RefusalKind = iota // the site failed, or ended the turn in a way that is not known
	Declined                    // a filter, or a conversation too long: the same prompt would fail again
	Limited                     // a usage limit
)

// Refusal goes with the status Refused.
type Refusal struct {
	Kind   RefusalKind
	Reason string // follows the site's name in a sentence
}

const (
	emptyAnswer = "gave an empty answer"
	unknownEnd  = "ended the answer for a reason that is not known, so it may not be whole: "
	unnamed     = "unnamed part"
)

func (a *Answer) refuse(kind RefusalKind, reason string) {
	a.Status, a.Refusal = Refused, Refusal{Kind: kind, Reason: reason}
}

func (a *Answer) empty() bool {
	return blank(a.Text) && !a.PageText && len(a.Files) == 0 && len(a.Images) == 0
}

// tell names a part that is not kept. The parsers name every such part, and the profile's list takes some back.
func (a *Answer) tell(names ...string) {
	for _, name := range names {
		a.Unread = append(a.Unread, cmp.Or(name, unnamed))
	}
}

// unlisted returns, once each, the names that match no pattern of working.
func unlisted(names, working []string) []string {
	var rest []string
	seen := map[string]bool{}
	for _, name := range names {
		listed := slices.ContainsFunc(working, func(pattern string) bool {
			matches, _ := path.Match(pattern, name)
			return matches
		})
		if !listed && !seen[name] {
			rest = append(rest, name)
		}
		seen[name] = true
	}
	return rest
}

// settle applies the rules that hold for every format.
func (a *Answer) settle(working []string) {
	a.Unread = unlisted(a.Unread, working)
	switch {
	case a.Status != Finished || !a.empty():
	case len(a.Unread) > 0: // All of it is unread, but the page may show it.
		a.Text, a.PageText = "", true
	default:
		a.refuse(Broken, emptyAnswer)
	}
	if a.Status != Finished {
		a.Raw = nil
	}
	a.Raw = maskSecrets(shorten(a.Raw))
}

package learn

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// selector is a CSS selector made of features, which can be tried on a frame without a browser.
type selector struct {
	own, also   string // of the element
	not         string
	outer       string // of an ancestor, or with child of the parent
	child       bool
	has, hasNot string // of a descendant
	cost        float64
}

// known is a selector of the present profile. The page has tried it, so it may be any CSS.
func known(text string) selector { return selector{own: knownMark + text} }

func (s selector) isKnown() bool { return strings.HasPrefix(s.own, knownMark) }

func (s selector) String() string {
	text := strings.TrimPrefix(s.own, knownMark) + s.also
	if identifier.MatchString(s.also) {
		text = s.also + s.own // A tag comes first.
	}
	if s.not != "" {
		text += ":not(" + s.not + ")"
	}
	if s.has != "" {
		text += ":has(" + s.has + ")"
	}
	if s.hasNot != "" {
		text += ":not(:has(" + s.hasNot + "))"
	}
	switch {
	case s.child:
		return s.outer + " > " + text
	case s.outer != "":
		return s.outer + " " + text
	}
	return text
}

func (n *node) has(feature string) bool {
	_, found := n.features[feature]
	return found
}

// matches keeps to one shadow root, as CSS does.
func (s selector) matches(n *node) bool {
	if !n.has(s.own) || (s.also != "" && !n.has(s.also)) || n.has(s.not) {
		return false
	}
	with := func(feature string) func(*node) bool {
		return func(other *node) bool { return other != n && other.Root == n.Root && other.has(feature) }
	}
	switch {
	case s.child:
		return n.parent != nil && with(s.outer)(n.parent)
	case s.outer != "":
		return n.closest(with(s.outer)) != nil
	case s.has != "":
		return n.find(with(s.has)) != nil
	case s.hasNot != "":
		return n.find(with(s.hasNot)) == nil
	}
	return true
}

// shown lists the matches that a frame draws.
func (s selector) shown(f *frame) []*node { return filter(filter(f.nodes, s.matches), isShown) }

// in reports whether it matches n or anything in it.
func (s selector) in(n *node) bool { return n.find(s.matches) != nil }

// search says which selectors are worth trying for a set of elements.
type search struct {
	avoid []*node        // look-alikes that must not match
	hint  *regexp.Regexp // words that suit the field
	// around limits the ancestors that a selector may name; nil allows all.
	around func(*node) bool
	// plain leaves out what goes by descendants or by position, which change as an answer grows.
	plain bool
}

const (
	// widest bounds the features of each kind that are combined.
	widest     = 24
	hintBonus  = 2
	costJoin   = 1.5 // of each further part
	costAbsent = 3   // of going by what an element lacks
)

type priced struct {
	feature string
	cost    float64
}

// shared lists, cheapest first, the features that each element has somewhere among its relatives.
func (q search) shared(elements []*node, relatives func(*node) []*node) []priced {
	var common features
	for _, n := range elements {
		found := features{}
		for _, relative := range relatives(n) {
			if relative.Root == n.Root {
				maps.Copy(found, relative.features)
			}
		}
		if common != nil {
			maps.DeleteFunc(found, func(feature string, _ float64) bool { return common[feature] == 0 })
		}
		common = found
	}
	var list []priced
	for feature, cost := range common {
		if cost == never || (q.plain && strings.HasPrefix(feature, ":")) {
			continue
		}
		if q.hint != nil && q.hint.MatchString(wordsOf(feature)) {
			cost -= min(hintBonus, cost/2)
		}
		list = append(list, priced{feature, cost})
	}
	slices.SortFunc(list, func(a, b priced) int { return cmp.Or(cmp.Compare(a.cost, b.cost), cmp.Compare(a.feature, b.feature)) })
	return list[:min(len(list), widest)]
}

func itself(n *node) []*node      { return []*node{n} }
func descendants(n *node) []*node { return n.subtree()[1:] }

func (q search) ancestors(n *node) []*node {
	return n.parent.chain(func(outer *node) bool { return q.around == nil || q.around(outer) })
}

// selectors lists what matches all the elements, cheapest first.
func (q search) selectors(elements ...*node) []selector {
	own := q.shared(elements, itself)
	outer := q.shared(elements, q.ancestors)
	parents := q.shared(elements, func(n *node) []*node {
		ancestors := q.ancestors(n)
		return ancestors[:min(1, len(ancestors))]
	})
	var inner, others, othersInner []priced
	if !q.plain {
		inner = q.shared(elements, descendants)
		othersInner = q.shared(q.avoid, descendants)
	}
	others = append(q.shared(q.avoid, itself), priced{"[disabled]", costState})
	var all []selector
	for at, a := range own {
		join := func(list []priced, extra float64, build func(string) selector) {
			for _, b := range list {
				s := build(b.feature)
				s.own = a.feature
				// A selector lasts as long as its weakest part.
				s.cost = max(a.cost, b.cost) + min(a.cost, b.cost)/4 + extra
				all = append(all, s)
			}
		}
		if !strings.HasPrefix(a.feature, ":") {
			all = append(all, selector{own: a.feature, cost: a.cost})
		}
		join(own[at+1:], costJoin, func(f string) selector { return selector{also: f} })
		join(outer, costJoin, func(f string) selector { return selector{outer: f} })
		join(parents, costJoin+0.5, func(f string) selector { return selector{outer: f, child: true} })
		join(inner, costJoin+0.5, func(f string) selector { return selector{has: f} })
		join(others, costAbsent, func(f string) selector { return selector{not: f} })
		join(othersInner, costAbsent+1, func(f string) selector { return selector{hasNot: f} })
	}
	return cheapestFirst(filter(all, func(s selector) bool { return every(elements, s.matches) }))
}

// atLevels lists the selectors for each level of several chains of ancestors. Each level costs step more than the one before.
func (q search) atLevels(step float64, chains ...[]*node) []selector {
	var all []selector
	for level := 0; every(chains, func(chain []*node) bool { return level < len(chain) }); level++ {
		var elements []*node
		for _, chain := range chains {
			elements = append(elements, chain[level])
		}
		for _, s := range q.selectors(elements...) {
			s.cost += step * float64(level)
			all = append(all, s)
		}
	}
	return cheapestFirst(all)
}

func cheapestFirst(all []selector) []selector {
	slices.SortStableFunc(all, func(a, b selector) int { return cmp.Compare(a.cost, b.cost) })
	return all
}

// first returns the first selector that passes the test.
func first(all []selector, test func(selector) bool) (selector, bool) {
	if at := slices.IndexFunc(all, test); at >= 0 {
		return all[at], true
	}
	return selector{}, false
}

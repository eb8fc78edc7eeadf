package provider

import (
	"errors"
	"fmt"
	"maps"
	"regexp/syntax"
	"slices"

	"github.com/webai-cli/webai/ledger"
)

// shape is how far a text has come through the form of an address.
type shape int

const (
	impossible shape = iota
	atStart
	atRoot
	inSegment
	afterSlash
	freeText // a query, a fragment, or a text that is no address
)

// subject describes the texts that a pattern is tried on.
type subject struct {
	start                          shape
	query, fragment, trailingSlash bool
}

func (s subject) after(from shape, r rune) shape {
	switch {
	case from == freeText:
		return freeText
	case from == atStart && r == '/':
		return atRoot
	case from == atStart:
		return impossible
	case r == '?' && s.query, r == '#' && s.fragment:
		return freeText
	case r == '?', r == '#', r == '/' && from != inSegment:
		return impossible
	case r == '/':
		return afterSlash
	}
	return inSegment
}

func (s subject) endsAt(at shape) bool {
	return at != atStart && (at != afterSlash || s.trailingSlash)
}

// canMatch reports whether the pattern matches any text of the subject. It walks
// the pattern's automaton and the subject's shapes side by side.
func (s subject) canMatch(source string) bool {
	tree, err := syntax.Parse(`(?s:.*)(?:`+source+`)(?s:.*)`, syntax.Perl)
	if err != nil {
		return true // It cannot be told, as with a \Q that is left open.
	}
	program, err := syntax.Compile(tree.Simplify())
	if err != nil {
		return true
	}
	type state struct {
		pc       uint32
		shape    shape
		previous rune
	}
	const edge = -1 // stands for the text's start and its end
	alphabet := append(alphabetOf(program), edge)
	todo := []state{{uint32(program.Start), s.start, edge}}
	seen := map[state]bool{}
	for len(todo) > 0 {
		from := todo[0]
		todo = todo[1:]
		for _, r := range alphabet {
			for _, inst := range reachable(program, from.pc, syntax.EmptyOpContext(from.previous, r), map[uint32]bool{}) {
				if inst.Op == syntax.InstMatch && r == edge && s.endsAt(from.shape) {
					return true
				}
				if inst.Op == syntax.InstMatch || r == edge || !inst.MatchRune(r) {
					continue
				}
				to := state{inst.Out, s.after(from.shape, r), '-'}
				if syntax.IsWordChar(r) {
					to.previous = 'a' // All that \b asks of it.
				}
				if to.shape != impossible && !seen[to] {
					seen[to] = true
					todo = append(todo, to)
				}
			}
		}
	}
	return false
}

// alphabetOf has a character of each kind that the program or an address tells apart.
func alphabetOf(program *syntax.Prog) []rune {
	alphabet := []rune("/?#a-")
	for _, inst := range program.Inst {
		alphabet = append(alphabet, inst.Rune...)
	}
	slices.Sort(alphabet)
	return slices.Compact(alphabet)
}

// reachable lists the instructions that take a character or end the match, from pc on and in the given context.
func reachable(program *syntax.Prog, pc uint32, context syntax.EmptyOp, visited map[uint32]bool) []*syntax.Inst {
	if visited[pc] {
		return nil
	}
	visited[pc] = true
	inst := &program.Inst[pc]
	switch inst.Op {
	case syntax.InstAlt, syntax.InstAltMatch:
		return append(reachable(program, inst.Out, context, visited), reachable(program, inst.Arg, context, visited)...)
	case syntax.InstEmptyWidth:
		if syntax.EmptyOp(inst.Arg)&^context != 0 {
			return nil
		}
		return reachable(program, inst.Out, context, visited)
	case syntax.InstCapture, syntax.InstNop:
		return reachable(program, inst.Out, context, visited)
	case syntax.InstFail:
		return nil
	case syntax.InstMatch, syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
	}
	return []*syntax.Inst{inst}
}

// checkAddress refuses a pattern that no URL could match.
func checkAddress(source string) error {
	pattern, err := compileAddress(source)
	if err != nil || (subject{start: atStart, query: pattern.query, fragment: pattern.fragment}).canMatch(source) {
		return err
	}
	return errors.New(`it can never match: it is tried on a path with no host before it and no slash at its end, such as /c/1, /p?chat=1 or /#/chat/1; write a question mark as \?`)
}

// CheckPatterns refuses the patterns that can never match but do not keep a profile from loading.
func (p *Profile) CheckPatterns() error {
	field, err := p.deadPattern()
	if err != nil {
		return ledger.Fail(ledger.Invalid, "the profile of %s: %s: %w", p.Name, field, err).Hint("Correct or remove it in profiles/%s.toml in the home folder.", p.Name)
	}
	return nil
}

func (p *Profile) deadPattern() (field string, err error) {
	if err := checkAddress(p.Passing); err != nil {
		return "passing", err
	}
	if !(subject{start: atStart, trailingSlash: true}).canMatch(p.API.Submit.Path) {
		return "api.submit.path", errors.New("it can never match: it is tried on a path with no host and no query, such as /api/chat")
	}
	for _, name := range slices.Sorted(maps.Keys(p.Aliases)) {
		for _, model := range p.Aliases[name].Models {
			if !(subject{start: freeText}).canMatch(model) {
				return "aliases." + name + ".models", fmt.Errorf("%q can never match", model)
			}
		}
	}
	return "", nil
}

// Package extract takes the code or the JSON out of an answer's Markdown.
//
// Its invariant: it never mends or guesses. What is broken or ambiguous is an error that says so.
package extract

import (
	"errors"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// block is a code block, and where its lines lie in the answer.
type block struct {
	fenced      bool
	language    string
	content     string
	start, stop int
}

// blocksOf lists the code blocks that are not blank, in order.
func blocksOf(answer string) []block {
	source := []byte(answer)
	var blocks []block
	document := goldmark.DefaultParser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		fence, fenced := node.(*ast.FencedCodeBlock)
		if !entering || (!fenced && node.Kind() != ast.KindCodeBlock) {
			return ast.WalkContinue, nil
		}
		lines := node.Lines()
		found := block{fenced: fenced, content: string(lines.Value(source))}
		if strings.TrimSpace(found.content) == "" {
			return ast.WalkContinue, nil
		}
		found.start = lines.At(0).Start
		found.stop = lines.At(lines.Len() - 1).Stop
		if fenced {
			found.language = strings.ToLower(string(fence.Language(source)))
		}
		blocks = append(blocks, found)
		return ast.WalkContinue, nil
	})
	return blocks
}

func fencedOnly(blocks []block) []block {
	return slices.DeleteFunc(slices.Clone(blocks), func(b block) bool { return !b.fenced })
}

// Code returns the fenced code blocks, or else the indented ones, with an empty line between them.
func Code(answer string) (string, error) {
	blocks := blocksOf(answer)
	if fenced := fencedOnly(blocks); len(fenced) > 0 {
		blocks = fenced
	}
	if len(blocks) == 0 {
		return "", errors.New("the answer has no code block")
	}
	contents := make([]string, len(blocks))
	for at, b := range blocks {
		contents[at] = strings.TrimSuffix(b.content, "\n") + "\n"
	}
	return strings.Join(contents, "\n"), nil
}

// Package tomlfile reads the TOML files that people edit. Every mistake is
// reported with its line, and a field that is not known is a mistake.
package tomlfile

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// Decode lays the text's fields over what into holds. The path is for messages.
func Decode(path, text string, into any) error {
	err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(into)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("%s, line %d: unknown field %s", path, line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if mistake, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := mistake.Position()
		return fmt.Errorf("%s, line %d: %s", path, line, plain(mistake.Error(), text, line))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// plain rewords the decoder's messages that speak of Go's types, and points out a character that cannot be seen.
func plain(message, text string, line int) string {
	_, kind, _ := strings.Cut(message, " of type ")
	switch {
	case kind == "int" || kind == "int64":
		return "the value must be a whole number, without quotes"
	case kind == "bool":
		return "the value must be true or false, without quotes"
	case kind == "string":
		return "the value must be a text in quotes"
	case strings.HasPrefix(kind, "[]"):
		return "the value must be a list in square brackets"
	}
	message = strings.TrimPrefix(message, "toml: ")
	if lines := strings.Split(text, "\n"); line > 0 && line <= len(lines) && strings.Contains(lines[line-1], "\u00a0") {
		return "it has a no-break space, which may be the cause: " + message
	}
	return message
}

// Blame places an error about a dotted field at its line, or at that of the nearest table around it.
func Blame(path, text, field string, err error) error {
	lines := keyLines(text)
	for key := field; key != ""; key = key[:max(strings.LastIndexByte(key, '.'), 0)] {
		if line, ok := lines[key]; ok {
			return fmt.Errorf("%s, line %d: %s: %w", path, line, field, err)
		}
	}
	return fmt.Errorf("%s: %s: %w", path, field, err)
}

func keyLines(text string) map[string]int {
	lines, table := map[string]int{}, ""
	var parser unstable.Parser
	parser.Reset([]byte(text))
	for parser.NextExpression() {
		expression := parser.Expression()
		key := table
		if expression.Kind != unstable.KeyValue {
			key = ""
		}
		for parts := expression.Key(); parts.Next(); {
			key = strings.TrimPrefix(key+"."+string(parts.Node().Data), ".")
			if _, seen := lines[key]; !seen {
				lines[key] = parser.Shape(parts.Node().Raw).Start.Line
			}
		}
		if expression.Kind != unstable.KeyValue {
			table = key
		}
	}
	return lines
}

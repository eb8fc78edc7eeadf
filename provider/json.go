package provider

import (
	"encoding/json"
	"strconv"
	"strings"
)

// pluck returns the strings at a dotted path in decoded JSON, where * stands for every element of a list.
func pluck(value any, path string) []string {
	if path == "" {
		if text, ok := value.(string); ok {
			return []string{text}
		}
		return nil
	}
	step, rest, _ := strings.Cut(path, ".")
	var found []string
	switch value := value.(type) {
	case map[string]any:
		return pluck(value[step], rest)
	case []any:
		for at, element := range value {
			if step == "*" || step == strconv.Itoa(at) {
				found = append(found, pluck(element, rest)...)
			}
		}
	}
	return found
}

// pluckText is pluck for JSON text; what is not JSON holds nothing.
func pluckText(text, path string) []string {
	var value any
	_ = json.Unmarshal([]byte(text), &value)
	return pluck(value, path)
}

// leaves returns every string in decoded JSON.
func leaves(value any) []string {
	var found []string
	switch value := value.(type) {
	case string:
		return []string{value}
	case map[string]any:
		for _, inner := range value {
			found = append(found, leaves(inner)...)
		}
	case []any:
		for _, inner := range value {
			found = append(found, leaves(inner)...)
		}
	}
	return found
}

func first(texts []string) string {
	if len(texts) == 0 {
		return ""
	}
	return texts[0]
}

package provider

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/andybalholm/cascadia"

	"github.com/webai-cli/webai/internal/record"
)

// field is one text of a profile, with its dotted name and the rules of its check tag.
type field struct {
	name, value string
	rules       []string
}

// fieldsOf lists the checked fields of a struct, and of the structs and maps within it.
func fieldsOf(prefix string, value reflect.Value) []field {
	var fields []field
	if value.Kind() == reflect.Map {
		keys := value.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		for _, key := range keys {
			fields = append(fields, fieldsOf(prefix+key.String()+".", value.MapIndex(key))...)
		}
	}
	if value.Kind() != reflect.Struct {
		return fields
	}
	for declared, inner := range value.Fields() {
		name, _, _ := strings.Cut(declared.Tag.Get("toml"), ",")
		if rules := declared.Tag.Get("check"); rules != "" {
			fields = append(fields, textsOf(prefix+name, inner, strings.Split(rules, ","))...)
		} else if declared.IsExported() {
			fields = append(fields, fieldsOf(prefix+name+".", inner)...)
		}
	}
	return fields
}

// textsOf lists a text, or those of a list or a table.
func textsOf(name string, value reflect.Value, rules []string) (fields []field) {
	switch texts := value.Interface().(type) {
	case []string:
		for _, text := range texts {
			fields = append(fields, field{name, text, rules})
		}
	case map[string]string:
		for _, key := range slices.Sorted(maps.Keys(texts)) {
			fields = append(fields, field{name + "." + key, texts[key], rules})
		}
	case string:
		fields = []field{{name, texts, rules}}
	}
	return fields
}

// check returns the first field that is wrong, and why.
func (p *Profile) check() (string, error) {
	for _, f := range fieldsOf("", reflect.ValueOf(*p)) {
		for _, rule := range f.rules {
			if err := checkRule(rule, f.value); err != nil {
				return f.name, err
			}
		}
	}
	if len(p.Layouts) == 0 {
		return "layouts", errors.New("a site needs a table such as [layouts.current]")
	}
	for _, name := range slices.Sorted(maps.Keys(p.Layouts)) {
		if field, err := p.Layouts[name].check(); err != nil {
			return "layouts." + name + "." + field, err
		}
		if err := p.Layouts[name].Markdown.Check(); err != nil {
			inner, reason, _ := strings.Cut(err.Error(), ": ")
			return "layouts." + name + ".markdown." + inner, errors.New(reason)
		}
	}
	return "", nil
}

func checkRule(rule, value string) error {
	if value == "" {
		if rule == "required" {
			return errors.New("it is required")
		}
		return nil
	}
	switch rule {
	case "css":
		return checkSelector(value)
	case "css-or-attribute":
		return checkSelector(strings.TrimPrefix(value, "@"))
	case "attribute":
		return checkSelector("[" + value + "]")
	case "source":
		if at := strings.LastIndexByte(value, '@'); at >= 0 {
			return checkSelector(value[:at])
		}
		return checkSelector("[" + value + "]")
	case "regexp", "group":
		pattern, err := regexp.Compile(value)
		if err == nil && rule == "group" && pattern.NumSubexp() == 0 {
			return errors.New("it needs a group in parentheses around the conversation's id")
		}
		return err
	case "address":
		return checkAddress(value)
	case "url":
		if u, err := url.Parse(value); err != nil || u.Host == "" || (u.Scheme != "https" && u.Scheme != "http") {
			return fmt.Errorf("%q is not an http or https URL", value)
		}
	case "date":
		if _, err := time.Parse(time.DateOnly, value); err != nil {
			return fmt.Errorf("%q is not a date such as \"2026-11-30\"", value)
		}
	case "month":
		if _, err := time.Parse("2006-01", value[:min(len(value), len("2006-01"))]); err != nil {
			return fmt.Errorf("%q is not a month such as \"2026-09\"", value)
		}
	case "duration":
		if d, err := time.ParseDuration(value); err != nil || d <= 0 {
			return fmt.Errorf("%q is not a duration such as \"90m\" or \"2h\"", value)
		}
	case "glob":
		if _, err := path.Match(value, ""); err != nil {
			return fmt.Errorf("%q is not a name, or a pattern such as \"web.*\"", value)
		}
	case "format":
		if !slices.Contains(record.Formats(), value) {
			return fmt.Errorf("%q is not one of %s", value, strings.Join(record.Formats(), ", "))
		}
	}
	return nil
}

// checkSelector first respells what Chrome knows and the parser does not as forms of the same shape.
func checkSelector(selector string) error {
	plain := strings.NewReplacer(":scope", "*", ":is(", ":not(", ":where(", ":not(", ":has(>", ":has(", ":has(+", ":has(", ":has(~", ":has(").Replace(selector)
	if _, err := cascadia.ParseGroup(plain); err != nil {
		return fmt.Errorf("%q is not a CSS selector: %w", selector, err)
	}
	return nil
}

package main

import (
	"encoding"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/option"
)

// textFlag is a flag whose value a function parses.
type textFlag struct {
	kind string
	set  func(string) error
}

func (f textFlag) Set(text string) error { return f.set(text) }
func (f textFlag) String() string        { return "" }
func (f textFlag) Type() string          { return f.kind }

// anyDuration is a flag of seconds or a duration with a unit, which may be 0.
func anyDuration(use func(time.Duration)) pflag.Value {
	return textFlag{"duration", func(text string) error {
		var d contract.Duration
		if err := d.UnmarshalText([]byte(text)); err != nil {
			return err
		}
		use(time.Duration(d))
		return nil
	}}
}

// duration is anyDuration for a length that must be more than 0.
func duration(into *time.Duration) pflag.Value {
	return textFlag{"duration", func(text string) error {
		err := (*contract.Duration)(into).UnmarshalText([]byte(text))
		if err == nil && *into == 0 {
			return errors.New("it must be more than 0")
		}
		return err
	}}
}

// parsed is a flag whose value parses itself.
func parsed(kind string, into encoding.TextUnmarshaler) pflag.Value {
	return textFlag{kind, func(text string) error { return into.UnmarshalText([]byte(text)) }}
}

// repeated is a flag that adds to a list, which another flag may add to as well.
func repeated(into *option.List) pflag.Value {
	return textFlag{"text", func(text string) error {
		*into = append(*into, text)
		return nil
	}}
}

var capital = regexp.MustCompile(`[A-Z]`)

// addOptions adds a flag for each option of the form.
func addOptions(flags *pflag.FlagSet, form option.Form, values *option.Values) {
	for _, o := range form.Options() {
		name := strings.ToLower(capital.ReplaceAllString(o.Name, "-$0"))
		switch field := o.Field(values).(type) {
		case *string:
			flags.StringVarP(field, name, o.Short, "", o.Help)
		case *int:
			flags.IntVarP(field, name, o.Short, 0, o.Help)
		case *bool:
			flags.BoolVarP(field, name, o.Short, false, o.Help)
		case *option.List:
			flags.VarP(repeated(field), name, o.Short, o.Help+"; may repeat")
		case *contract.Duration:
			flags.VarP(duration((*time.Duration)(field)), name, o.Short, o.Help)
		case *option.Wait:
			flags.VarP(parsed("duration", field), name, o.Short, o.Help)
		case *option.Schema:
			flags.VarP(textFlag{"file", field.Load}, name, o.Short, o.Help)
		case *contract.Size:
			flags.VarP(parsed("size", field), name, o.Short, o.Help)
		default:
			panic(fmt.Sprintf("--%s: no flag takes a %T", name, field)) // The table is fixed, so any test meets it.
		}
	}
}

package main

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/webai-cli/webai/internal/option"
)

// applyPreset sets the flags that the command's --preset names, except those that were given.
func (a *app) applyPreset(command *cobra.Command, _ []string) error {
	flags := command.Flags()
	preset, _ := flags.GetString("preset")
	if preset == "" {
		return nil
	}
	config, err := a.config()
	if err != nil {
		return err
	}
	var flagNames []string
	flags.VisitAll(func(flag *pflag.Flag) { flagNames = append(flagNames, flag.Name) })
	values, err := option.Preset(config.Presets, preset, flagNames)
	if err != nil {
		return fmt.Errorf("--preset: %w", err)
	}
	// A follow-up says where to go, whatever the preset does.
	if flags.Changed("session") || flags.Changed("continue") {
		delete(values, "url")
	}
	for name, value := range values {
		if flags.Changed(name) {
			continue
		}
		list, isList := value.([]any)
		if !isList {
			list = []any{value}
		}
		for _, each := range list {
			if err := flags.Set(name, fmt.Sprint(each)); err != nil {
				return fmt.Errorf("[presets.%s] in config.toml: %w", preset, err)
			}
		}
	}
	return nil
}

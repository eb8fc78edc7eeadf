package option

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// plainName is the same for a flag, its JSON field and its key in config.toml.
func plainName(name string) string {
	return strings.ToLower(strings.NewReplacer("-", "", "_", "").Replace(name))
}

// Preset returns the values of a preset, each under the one of the names that its key spells.
// A key that spells none is refused, unless it only says how a call waits.
func Preset(presets map[string]map[string]any, preset string, names []string) (map[string]any, error) {
	settings, found := presets[preset]
	if !found {
		return nil, fmt.Errorf("config.toml has no [presets.%s]; its presets are %q", preset, slices.Sorted(maps.Keys(presets)))
	}
	values := map[string]any{}
	for key, value := range settings {
		at := slices.IndexFunc(names, func(name string) bool { return plainName(name) == plainName(key) })
		switch {
		case at >= 0 && names[at] != "preset":
			values[names[at]] = value
		case key != "wait" && key != "stream":
			return nil, fmt.Errorf("[presets.%s] sets %s, which is not an option here", preset, key)
		}
	}
	return values, nil
}

// withPreset lays the preset that a JSON object names, if any, over the defaults.
func (f Form) withPreset(object map[string]json.RawMessage, defaults Values) (Values, error) {
	var preset string
	if json.Unmarshal(object["preset"], &preset) != nil || preset == "" || !slices.Contains(f.Names(), "preset") {
		return defaults, nil
	}
	values, err := Preset(defaults.Presets, preset, f.Names())
	if err != nil {
		return defaults, err
	}
	text, err := json.Marshal(values)
	if err == nil {
		defaults, err = f.Decode(string(text), defaults)
	}
	if err != nil {
		return defaults, fmt.Errorf("[presets.%s]: %w", preset, err)
	}
	return defaults, nil
}

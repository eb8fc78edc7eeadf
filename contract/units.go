package contract

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// Duration is a length of time that people write as seconds ("90") or with a unit ("90s", "2h", "30d").
type Duration time.Duration

// UnmarshalText refuses a negative duration.
func (d *Duration) UnmarshalText(text []byte) error {
	value := strings.TrimSpace(string(text))
	number, unit := value, time.Second
	if days, ok := strings.CutSuffix(value, "d"); ok {
		number, unit = days, 24*time.Hour
	}
	parsed, err := time.ParseDuration(value)
	if count, plainErr := strconv.ParseFloat(number, 64); plainErr == nil && math.Abs(count*float64(unit)) < math.MaxInt64/2 {
		parsed, err = time.Duration(count*float64(unit)), nil
	}
	if err != nil || parsed < 0 || parsed >= math.MaxInt64/2 {
		return fmt.Errorf("%q is not a duration: give seconds, as in 90, or a unit, as in 90s, 5m, 2h or 30d", value)
	}
	*d = Duration(parsed)
	return nil
}

// MarshalText gives the duration with its units.
func (d Duration) MarshalText() ([]byte, error) { return []byte(time.Duration(d).String()), nil }

// UnmarshalJSON takes a number as well as a string.
func (d *Duration) UnmarshalJSON(text []byte) error { return fromJSON(text, d.UnmarshalText) }

// Size is a number of bytes that people write plainly or with a unit ("20MB", "2GiB").
type Size int64

// UnmarshalText refuses a size of nothing.
func (s *Size) UnmarshalText(text []byte) error {
	bytes, err := humanize.ParseBytes(strings.TrimSpace(string(text)))
	if err != nil || bytes == 0 || bytes > math.MaxInt64 {
		return fmt.Errorf("%q is not a size: give bytes, or a unit, as in 20MB or 2GiB", text)
	}
	*s = Size(bytes)
	return nil
}

// UnmarshalJSON takes a number as well as a string.
func (s *Size) UnmarshalJSON(text []byte) error { return fromJSON(text, s.UnmarshalText) }

func fromJSON(text []byte, parse func([]byte) error) error {
	if string(text) == "null" {
		return nil
	}
	return parse([]byte(strings.Trim(string(text), `"`)))
}

// Endpoint names a Chrome: a port, host:port, an http or ws URL, or a profile folder.
type Endpoint string

// UnmarshalText lets a config file give a port without quotes.
func (e *Endpoint) UnmarshalText(text []byte) error {
	*e = Endpoint(text)
	return nil
}

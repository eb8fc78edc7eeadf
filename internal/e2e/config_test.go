package e2e_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/webai-cli/webai"
)

func TestDuration(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]time.Duration{`90`: 90 * time.Second, `0.5`: time.Second / 2, `"90"`: 90 * time.Second, `"1h30m"`: 90 * time.Minute, `"30d"`: 720 * time.Hour} {
		var got webai.Duration
		if err := json.Unmarshal([]byte(text), &got); err != nil || time.Duration(got) != want {
			t.Errorf("%s gave %v, %v", text, time.Duration(got), err)
		}
	}
	for _, text := range []string{"", "-1", "soon", "NaN", "1e30", "5 m"} {
		if err := new(webai.Duration).UnmarshalText([]byte(text)); err == nil {
			t.Errorf("%q was taken", text)
		}
	}
}

func FuzzDuration(f *testing.F) {
	f.Add("90")
	f.Add("1.5d")
	f.Fuzz(func(t *testing.T, text string) {
		var parsed, again webai.Duration
		if parsed.UnmarshalText([]byte(text)) != nil {
			return
		}
		written, _ := parsed.MarshalText()
		if err := again.UnmarshalText(written); err != nil || again != parsed || parsed < 0 {
			t.Errorf("%q gave %v, and then %v, %v", text, parsed, again, err)
		}
	})
}

func TestEnvironmentBeatsTheFile(t *testing.T) {
	home := t.TempDir()
	if err := os.WriteFile(filepath.Join(home, "config.toml"), []byte("\ufefftimeout = \"2h\"\r\ncdp = 9222\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("WEBAI_CDP", "")
	t.Setenv("CDP_PORT", "")
	for value, want := range map[string]time.Duration{"": 2 * time.Hour, "90": 90 * time.Second, "0": time.Hour, "1.5": time.Hour, "soon": time.Hour} {
		t.Setenv("WEBAI_JOB_TIMEOUT_S", value)
		config, err := webai.LoadConfig(home)
		warned := strings.Contains(strings.Join(config.Warnings, " "), "WEBAI_JOB_TIMEOUT_S")
		if err != nil || time.Duration(config.Timeout) != want || warned != (want == time.Hour) || config.CDP != "9222" {
			t.Errorf("with %q: got %v, %v, %v", value, time.Duration(config.Timeout), config.Warnings, err)
		}
	}
}

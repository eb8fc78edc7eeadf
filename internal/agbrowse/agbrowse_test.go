package agbrowse

import (
	"strings"
	"testing"
	"time"
)

func TestParseStore(t *testing.T) {
	for text, want := range map[string]string{
		`{"version": 1, "sessions": []}`: "",
		`{"sessions": []}`:               "",
		`{"version": 2, "sessions": []}`: "version 2",
		`{"version": 1}`:                 "not of the form",
		`[]`:                             "not of the form",
		"{\n\"sessions\": [,]}":          "line 2",
		``:                               "line 1",
	} {
		if err := new(Store).parse(text); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestTimes(t *testing.T) {
	want := time.Date(2026, 7, 1, 12, 0, 0, 5e8, time.UTC)
	for text, valid := range map[string]bool{
		`"2026-07-01T12:00:00.500Z"`: true, `"2026-07-01 14:00:00.5+0200"`: true, `"2026-07-01T12:00:00.5"`: false, `"9999-12-31T23:00:00-02:00"`: false,
	} {
		var got Time
		if err := got.UnmarshalJSON([]byte(text)); (err == nil) != valid || valid && !got.Equal(want) {
			t.Errorf("%s: got %s, %v", text, got, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"sessions": [{"sessionId": "a", "createdAt": "2026-07-01T12:34:56.789Z", "artifacts": [{"path": "x"}]}, null, 7, {"createdAt": 1}]}`)
	f.Add(`{"sessions": [{"sessionId": "a", "status": "partial", "answer": "b", "turns": [{"prompt": "c"}, 7]}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		var store Store
		_ = store.parse(text)
		for _, record := range store.Sessions {
			s, err := Parse(record)
			if err == nil && s.ID == "" {
				t.Errorf("%s was accepted without an id", record)
			}
			if _, last := splitExchanges(s); last.ID != s.ID || last.problem != nil {
				t.Errorf("the thread of %s does not end in the session", record)
			}
		}
	})
}

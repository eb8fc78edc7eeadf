package record

import (
	"encoding/json"
	"fmt"
	"testing"
)

// researchRecord is a turn whose tool message has the metadata, followed by a finished note.
func researchRecord(metadata string) []byte {
	return fmt.Appendf(nil, `{"current_node":"note","messages":[
		{"id":"ask","author":{"role":"user"},"content":{"content_type":"text","parts":["Research"]}},
		{"id":"tool","author":{"role":"tool"},"status":"finished_successfully","metadata":%s},
		{"id":"note","author":{"role":"assistant"},"recipient":"all","status":"finished_successfully","end_turn":true,"content":{"content_type":"text","parts":["It has begun."]}}]}`, metadata)
}

func TestOnlyACompletedReportEndsAResearch(t *testing.T) {
	const report = `"report_message":{"content":{"parts":["# Title\ue200cite\ue202a\ue201"]},"metadata":{"content_references":[
		{"matched_text":"\ue200cite\ue202a\ue201","items":[{"title":"A [page]","url":"https://a.test/(1)"}],"safe_urls":["https://a.test/(1)?utm_source=chatgpt.com","javascript:x"]},
		{"matched_text":" ","items":{"of":"another shape"}}]}}`
	for name, tc := range map[string]struct {
		state  string
		status Status
		text   string
	}{
		"a plan":                    {`{"status":"waiting_for_user_response_on_plan"}`, Unfinished, ""},
		"a report that is not done": {`{"status":"researching",` + report + `}`, Unfinished, ""},
		"done without a report":     {`{"status":"completed","plan":{"plan_id":"p"},"report_message":null}`, Unfinished, ""},
		"an unknown status":         {`{"status":"paused","plan":{"plan_id":"p"}}`, Unfinished, ""},
		"a spent quota":             {`{"status":"rate_limited","plan":{"plan_id":"p"}}`, Refused, ""},
		"another app's widget":      {`{"status":"completed"}`, Finished, "It has begun."},
		"a report":                  {`{"status":"completed",` + report + `}`, Finished, "# Title[1]\n\n## Sources\n\n1. [A \\[page\\]](https://a.test/%281%29)"},
	} {
		quoted, _ := json.Marshal(tc.state)
		for _, state := range []string{string(quoted), tc.state} {
			got, err := ParseSaved("chatgpt", researchRecord(`{"chatgpt_sdk":{"widget_state":`+state+`}}`))
			if err != nil || got.Status != tc.status || got.Text != tc.text {
				t.Errorf("%s: %s %q, %v", name, got.Status, got.Text, err)
			}
		}
	}
}

func FuzzWidgetState(f *testing.F) {
	f.Add(`{"status":"completed","report_message":{"content":{"parts":["x"]}}}`)
	f.Add(`{"status":"completed","report_message":{"content":{"parts":[null,3]}}}`)
	f.Fuzz(func(t *testing.T, state string) {
		quoted, _ := json.Marshal(state)
		got, err := ParseSaved("chatgpt", researchRecord(`{"chatgpt_sdk":{"widget_state":`+string(quoted)+`}}`))
		if err != nil || (got.Status == Finished && blank(got.Text)) {
			t.Errorf("%+v, %v", got, err)
		}
	})
}

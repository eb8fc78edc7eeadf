package agbrowse

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestSplitExchanges(t *testing.T) {
	const (
		one     = `{"prompt": "One?", "answer": "1", "status": "complete"}`
		two     = `{"prompt": "Two?", "answer": "2", "status": "complete"}`
		cut     = `{"prompt": "Cut?", "answer": "Ha", "status": "failed"}`
		unsent  = `{"prompt": "Unsent?", "answer": null, "status": "failed"}`
		session = `{"sessionId": "s", "status": %q, "answer": %q, "turns": %s}`
	)
	for name, tc := range map[string]struct {
		status, answer, turns string
		want                  []string // prompt, status, text and problem
	}{
		"no turns":   {"complete", "0", `[]`, []string{"|complete|0|<nil>"}},
		"null turns": {"complete", "0", `null`, []string{"|complete|0|<nil>"}},
		"whole":      {"complete", "2", "[" + one + "," + two + "]", []string{"One?|complete|1|<nil>", "Two?|complete|2|<nil>"}},
		"the turn knows that its text is unfinished": {"complete", "Ha", "[" + one + "," + cut + "]",
			[]string{"One?|complete|1|<nil>", "Cut?|failed|Ha|<nil>"}},
		"a prompt that got no text is not the session's": {"partial", "1", "[" + one + "," + unsent + "]",
			[]string{"One?|complete|1|<nil>", "Unsent?|failed||<nil>", "|partial||<nil>"}},
		"the first answer is still there": {"partial", "0", "[" + unsent + "]",
			[]string{"|complete|0|<nil>", "Unsent?|failed||<nil>", "|partial||<nil>"}},
		"a later poll fetched the answer": {"complete", "Half", "[" + cut + "]",
			[]string{"Cut?|failed|Ha|<nil>", "|complete|Half|<nil>"}},
		"malformed turns": {"complete", "2", `[7, null, {"prompt": "A", "answer": []}, {"prompt": "A", "sentAt": "noon"}, ` + two + "]", []string{
			"|unreadable|7|turn 1 cannot be read: a turn cannot be a JSON number",
			"|unreadable|null|turn 2 cannot be read: it has no prompt",
			`|unreadable|{"prompt": "A", "answer": []}|turn 3 cannot be read: answer cannot be a JSON array`,
			`|unreadable|{"prompt": "A", "sentAt": "noon"}|turn 4 cannot be read: "noon" is not a time like 2026-07-01T12:34:56Z`,
			"Two?|complete|2|<nil>",
		}},
		"turns of another type": {"complete", "0", `"many"`, []string{`|unreadable|"many"|turns is not a list`, "|complete|0|<nil>"}},
	} {
		old, err := Parse(json.RawMessage(fmt.Sprintf(session, tc.status, tc.answer, tc.turns)))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		earlier, last := splitExchanges(old)
		var got []string
		for _, each := range append(earlier, last) {
			got = append(got, fmt.Sprintf("%s|%s|%s|%v", each.prompt, each.Status, each.text(), each.problem))
		}
		if diff := cmp.Diff(tc.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestEarlierIDsSortBeforeTheirSession(t *testing.T) {
	const id, neighbour = "01JZ0000000000000000000001", "01JZ0000000000000000000002"
	ids := []string{earlierID(id, 0), earlierID(id, 1), earlierID(id, 256), id}
	if !slices.IsSorted(ids) || ids[0] == ids[1] {
		t.Errorf("got %v", ids)
	}
	if timeless := importedID(Session{ID: "b"}); earlierID(timeless, 1) >= timeless {
		t.Errorf("%s does not come before %s", earlierID(timeless, 1), timeless)
	}
	if earlierID(neighbour, 1) == ids[1] {
		t.Error("two sessions of one millisecond share a turn's id")
	}
}

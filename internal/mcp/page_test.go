package mcp_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/webai-cli/webai/fixtures"
	"github.com/webai-cli/webai/internal/testworld"
)

func TestLongAnswersSeveralSessionsAndModels(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	h := overStdio(t, w, "")
	var long strings.Builder
	for word := range 9000 {
		fmt.Fprintf(&long, "語%dé", word)
	}
	answers := map[string]string{"Long": long.String(), "Data": "Sure:\n\n```json\n{\"n\": 1}\n```"}
	w.Site.Auto(func(reply *fixtures.Reply) {
		if answer := answers[reply.Prompt]; answer != "" {
			reply.Finish(answer)
		}
	})
	// small makes a call, whose result must be within the hosts' limit.
	small := func(tool string, with arguments) *mcp.CallToolResult {
		result, err := h.CallTool(w.Ctx, &mcp.CallToolParams{Name: tool, Arguments: with})
		w.Must(err)
		if encoded, _ := json.Marshal(result); len(encoded) > 40_000 {
			t.Fatalf("%s gave %d bytes", tool, len(encoded))
		}
		return result
	}

	var joined strings.Builder
	for tool, with := "ask", (arguments{"prompt": "Long", "label": "long"}); with != nil; tool = "poll" {
		result := small(tool, with)
		got := outcomeOf(t, result)
		if got.failed || got.AnswerText != nil || !strings.Contains(got.text, "a part of the answer") {
			t.Fatalf("a page passed for the whole answer, or failed:\n%.300s", got.text)
		}
		joined.WriteString(result.Content[0].(*mcp.TextContent).Text)
		with = nil
		if got.Next != nil {
			with = got.Next.Arguments
		}
	}
	if joined.String() != long.String() {
		t.Errorf("the pages have %d bytes, and are not the answer of %d", joined.Len(), long.Len())
	}
	inside := small("poll", arguments{"sessionId": "long", "structured": true})
	if encoded, _ := json.Marshal(inside.StructuredContent); !strings.Contains(string(encoded), "語0é語1é") {
		t.Errorf("the page is not in %.300s", encoded)
	}
	h.call(t, "poll", arguments{"sessionId": "long", "offset": 1}).wantError(t, "no page")
	h.call(t, "poll", arguments{}).wantError(t, "sessionId")

	sent := h.call(t, "send", arguments{"prompt": "Data", "label": "data", "schema": arguments{"required": []string{"n"}}})
	got := h.call(t, "poll", arguments{"sessionId": sent.SessionID, "extract": "json"})
	if got.failed || string(got.Extracted) != `{"n":1}` || !strings.HasPrefix(got.text, "{\"n\": 1}\n") {
		t.Errorf("extracted %s, in:\n%s", got.Extracted, got.text)
	}
	h.call(t, "poll", arguments{"sessionId": "data", "schema": arguments{"required": []string{"city"}}}).wantError(t, "answer.not-extractable")

	open := h.call(t, "send", arguments{"prompt": "Open"})
	all := outcomeOf(t, small("poll", arguments{"sessionIds": []string{"long", "data", open.SessionID}, "wait": 0}))
	if all.failed || !strings.Contains(all.text, "語0é") || !strings.Contains(all.text, "Sure:") || fmt.Sprint(all.Next.Arguments["sessionIds"]) != "["+open.SessionID+"]" {
		t.Errorf("next is %+v, in:\n%.600s", all.Next, all.text)
	}

	if models := h.call(t, "models", nil); models.failed || !strings.Contains(models.text, "(selected)") {
		t.Errorf("models gave:\n%s", models.text)
	}
	h.call(t, "models", arguments{"vendor": "nobody"}).wantError(t, "input.invalid")
}

package recovery

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/webai-cli/webai/internal/record"
	"github.com/webai-cli/webai/provider"
)

// chat is a conversation that began so long after the click.
type chat struct {
	url, id, text string
	after         time.Duration
	listedAfter   time.Duration
	refusal       int
}

type fakeHistory struct {
	sentAt time.Time
	chats  []chat
	cut    bool
	reads  int
}

// History gives only the last change, as Gemini's list does.
func (h *fakeHistory) History(context.Context, provider.HistoryQuery) (listed []provider.Listed, whole bool, err error) {
	for _, each := range h.chats {
		if time.Since(h.sentAt) >= each.listedAfter {
			listed = append(listed, provider.Listed{URL: each.url, UpdatedAt: h.sentAt.Add(max(each.after, 0))})
		}
	}
	return listed, !h.cut, nil
}

func (h *fakeHistory) Thread(_ context.Context, url string) (record.Thread, error) {
	h.reads++
	for _, each := range h.chats {
		if each.url == url && each.refusal != 0 {
			return record.Thread{}, &provider.SiteError{Status: each.refusal}
		} else if each.url == url {
			return record.Thread{Prompts: []record.Prompt{{ID: each.id, Text: each.text, At: h.sentAt.Add(each.after)}}}, nil
		}
	}
	return record.Thread{}, errors.New("it was not listed")
}

func TestSearchTakesOnlyTheOneThatFits(t *testing.T) {
	const prompt, cannotTell = "Is 7 > 5?", "cannot tell"
	ours := chat{url: "ours", id: "m1", text: prompt, after: time.Second}
	crowd := func(count int, after time.Duration) (chats []chat) {
		for at := range count {
			chats = append(chats, chat{url: fmt.Sprint("other", at), text: "Hello", after: after})
		}
		return append(chats, ours)
	}
	for name, c := range map[string]struct {
		chats     []chat
		id        string
		twin, cut bool
		want      string
	}{
		"alone":                     {chats: []chat{ours}, want: "ours"},
		"other white space":         {chats: []chat{{url: "ours", text: "Is 7  >\n5?\n"}}, want: "ours"},
		"another sign":              {chats: []chat{{url: "other", text: "Is 7 < 5?"}}},
		"an older twin":             {chats: []chat{{url: "twin", text: prompt, after: -time.Minute}, ours}, want: "ours"},
		"only an older twin":        {chats: []chat{{url: "twin", text: prompt, after: -time.Minute}}},
		"only a later twin":         {chats: []chat{{url: "twin", text: prompt, after: time.Hour}}},
		"a twin of that time":       {chats: []chat{ours, {url: "twin", text: prompt, after: time.Minute}}},
		"a twin, told by the id":    {chats: []chat{{url: "twin", id: "m2", text: prompt}, ours}, id: "m1", want: "ours"},
		"the text with another id":  {chats: []chat{ours}, id: "m2"},
		"another session's":         {chats: []chat{{url: "taken", text: prompt}}},
		"beside another session's":  {chats: []chat{{url: "taken", text: prompt}, ours}, want: "ours"},
		"two sessions were lost":    {chats: []chat{ours}, twin: true},
		"a list that is cut":        {chats: []chat{ours}, cut: true},
		"a rival without a record":  {chats: []chat{ours, {url: "other", refusal: http.StatusNotFound}}},
		"a limited record":          {chats: []chat{ours, {url: "other", refusal: http.StatusTooManyRequests}}, want: cannotTell},
		"listed late":               {chats: []chat{{url: "other", text: "Hello"}, {url: "ours", text: prompt, listedAfter: 5 * time.Second}}, want: "ours"},
		"a crowd within the ration": {chats: crowd(maxReads-1, 0), want: "ours"},
		"a crowd past the ration":   {chats: crowd(maxReads, 0)},
		"a crowd of later days":     {chats: crowd(50, 48*time.Hour), want: "ours"},
	} {
		synctest.Test(t, func(t *testing.T) {
			site := &fakeHistory{sentAt: time.Now(), chats: c.chats, cut: c.cut}
			lost := Lost{PromptID: c.id, Text: prompt, SentAt: site.sentAt, Budget: time.Hour, HasTwin: c.twin, Taken: func(url string) bool { return url == "taken" }}
			got, err := lost.Search(t.Context(), site)
			if err != nil && !errors.Is(err, ErrNotSingledOut) {
				got = cannotTell
			}
			if got != c.want || (got == "" && err == nil) || site.reads > min(len(c.chats), maxReads) {
				t.Errorf("%s: got %q after %d reads, with %v", name, got, site.reads, err)
			}
		})
	}
}

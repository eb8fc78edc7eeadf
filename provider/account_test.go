package provider

import (
	"slices"
	"strconv"
	"testing"
)

func TestAnOlderTurnIsLoadedWithTheNewest(t *testing.T) {
	var ids []string
	for at := range 100 {
		ids = append(ids, strconv.Itoa(at))
	}
	for root, want := range map[string][]string{"": {"70", "99"}, "4": {"4", "5", "99"}, "69": {"69", "70", "99"}, "98": {"98", "99"}} {
		got := idsToLoad(ids, root)
		if len(got) != loadedResponses || slices.ContainsFunc(want, func(id string) bool { return !slices.Contains(got, id) }) {
			t.Errorf("for %q: %v", root, got)
		}
	}
}

func TestOnlyOrganizationsThatChatAreTried(t *testing.T) {
	api := Organizations{Route: Route{Field: "uuid"}, Where: "capabilities.*", Has: "chat"}
	got := api.ids(`[{"uuid":"a","capabilities":["api"]},{"uuid":"b","capabilities":["api","chat"]},{"uuid":"c"}]`)
	if !slices.Equal(got, []string{"b", "c"}) {
		t.Errorf("got %q", got)
	}
}

func TestAWorkingPatternIsChecked(t *testing.T) {
	for pattern, valid := range map[string]bool{"web.[a-z]*": true, "web.[a-z*": false} {
		profile, err := Load(t.TempDir(), "claude")
		if err != nil {
			t.Fatal(err)
		}
		profile.API.Working = []string{pattern}
		if field, err := profile.check(); (err == nil) != valid || (!valid && field != "api.working") {
			t.Errorf("%q: %s: %v", pattern, field, err)
		}
	}
}

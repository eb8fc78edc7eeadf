//go:build apps

package apps

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// modelPace spaces the pieces of an answer as a model does: what shows in between is what there is to learn from.
const modelPace = 250 * time.Millisecond

// learnedCases are those that depend on each field of a profile.
var learnedCases = []string{"exact prompt and rich answer", "pause", "follow-up", "stream breaks under a poll", "stop before the poll"}

// runLearned learns the app, and runs cases with that profile in place of the one in contrib.
func runLearned(t *testing.T, running *runningApp) {
	profile := running.newWorld(t).learn()
	t.Logf("learned:\n%s", profile)
	for _, c := range cases {
		if slices.Contains(learnedCases, c.name) {
			t.Run(c.name, func(t *testing.T) {
				w := running.newWorld(t)
				w.writeProfile(profile)
				c.run(w)
			})
		}
	}
}

// learn returns the profile that profile learn writes. The model answers the same whatever it is asked.
func (w *world) learn() []byte {
	// Each of its three prompts gets the time of a case.
	ctx, cancel := context.WithTimeout(w.t.Context(), 3*caseTimeout)
	defer cancel()
	w.ctx = ctx
	learning := w.start("profile", "learn", w.url, "--vendor", w.name, "--yes")
	for range 3 {
		r := w.nextReply(learning)
		for piece := range slices.Chunk([]rune(firstHalf+lastHalf), 13) {
			r.write(string(piece))
			time.Sleep(modelPace)
		}
		r.finish("")
	}
	if got := w.wait(learning); got.exit != 0 {
		w.t.Fatalf("nothing was learned:\n%s", got.output)
	}
	profile, err := os.ReadFile(filepath.Join(w.home, "profiles", w.name+".toml"))
	must(w.t, err)
	return profile
}

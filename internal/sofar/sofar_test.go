package sofar

import (
	"testing"
	"time"
)

func TestReadsOfAGrowingAnswerAddUpToAFewTimesItsSize(t *testing.T) {
	const size, seconds = 10_000_000, 2400
	start := time.Now()
	for name, c := range map[string]struct {
		pace  Pace
		times int
	}{"live": {Live(), 13}, "kept": {Kept(start), 3}} {
		total, reads := 0, 0
		for second := range seconds {
			now := start.Add(time.Duration(second) * time.Second)
			if c.pace.Left(now) <= 0 {
				shown := size / seconds * second
				c.pace.Spend(now, shown)
				total += shown
				reads++
			}
		}
		if total > c.times*size || reads < 10 {
			t.Errorf("%s: %d reads took %d bytes", name, reads, total)
		}
	}
}

func TestCommonEndsBetweenCharacters(t *testing.T) {
	for texts, want := range map[[2]string]int{{"", "a"}: 0, {"ab", "abc"}: 2, {"abc", "ab"}: 2, {"aé", "aè"}: 1, {"x", "y"}: 0} {
		if got := Common(texts[0], texts[1]); got != want {
			t.Errorf("%q share %d bytes, want %d", texts, got, want)
		}
	}
}

package proc

import (
	"slices"
	"testing"
)

func TestTrimDropsOnlyWhatTheFileCanGiveBack(t *testing.T) {
	const smaps = `1000-2000 r-xp 00000000 fe:00 7 /bin/web ai
Anonymous:             0 kB
2000-3000 r--p 00001000 fe:00 7 /bin/web ai
Anonymous:             4 kB
3000-4000 rw-p 00002000 fe:00 7 /bin/web ai
Anonymous:             0 kB
4000-5000 r--p 00000000 fe:00 8 /lib/other
Anonymous:             0 kB
`
	if got, want := cleanSpans(smaps, "/bin/web ai"), [][2]uintptr{{0x1000, 0x2000}}; !slices.Equal(got, want) {
		t.Errorf("got %x, want %x", got, want)
	}
	Trim()
	if Check(Self()) != Alive {
		t.Error("the process does not work after a trim")
	}
}

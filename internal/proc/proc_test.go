package proc

import (
	"io/fs"
	"testing"
)

func TestCheckDecides(t *testing.T) {
	const local = "m/b/p/c"
	for _, c := range []struct {
		name    string
		id      ID
		readErr error
		want    State
	}{
		{"the same process", ID{7, "100", local}, nil, Alive},
		{"a reused pid", ID{7, "99", local}, nil, Gone},
		{"an exited process", ID{7, "100", local}, errGone, Gone},
		{"an unreadable entry", ID{7, "100", local}, fs.ErrPermission, Unknown},
		{"a renamed host", ID{7, "100", "M/b/p/c"}, nil, Alive},
		{"an earlier boot", ID{7, "100", "m/B/p/c"}, nil, Gone},
		{"another machine", ID{7, "100", "M/B/p/c"}, nil, Unknown},
		{"an unknown boot", ID{7, "100", "m//p/c"}, nil, Unknown},
		{"another pid namespace", ID{7, "100", "m/b/P/c"}, errGone, Unknown},
		{"another time namespace", ID{7, "99", "m/b/p/C"}, nil, Unknown},
		{"no scope", ID{7, "100", ""}, nil, Unknown},
		{"no start", ID{7, "", local}, nil, Unknown},
		{"no pid", ID{0, "100", local}, nil, Unknown},
	} {
		got := check(c.id, parseScope(local), func(int) (string, error) { return "100", c.readErr })
		if got != c.want {
			t.Errorf("%s: got %v; want %v", c.name, got, c.want)
		}
	}
}

func TestMachinesWithoutAnIDAreNotOneMachine(t *testing.T) {
	if got := check(ID{7, "100", "/B/p/c"}, parseScope("/b/p/c"), nil); got != Unknown {
		t.Errorf("got %v; want unknown", got)
	}
}

package proc

import (
	"errors"
	"fmt"
	"testing"
)

func TestParseStat(t *testing.T) {
	for _, c := range []struct {
		state   string
		threads int
		want    error
	}{{"S", 1, nil}, {"T", 1, nil}, {"Z", 1, errGone}, {"Z", 2, nil}} {
		stat := fmt.Sprintf("7 (a) Z (b) %s 1 7 7 0 -1 0 0 0 0 0 0 0 0 0 20 0 %d 0 4242 0 0\n", c.state, c.threads)
		if start, err := parseStat(stat); !errors.Is(err, c.want) || err == nil && start != "4242" {
			t.Errorf("%+v: got %q, %v", c, start, err)
		}
	}
	if _, err := parseStat("7 (a) S 1"); err == nil || errors.Is(err, errGone) {
		t.Errorf("a cut entry: %v", err)
	}
}

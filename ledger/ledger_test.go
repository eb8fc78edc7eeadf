package ledger

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
)

func TestEveryCodeIsDefinedOnce(t *testing.T) {
	source, err := parser.ParseFile(token.NewFileSet(), "codes.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	var declared, defined []string
	for node := range ast.Preorder(source) {
		if spec, ok := node.(*ast.ValueSpec); ok && fmt.Sprint(spec.Type) == "Code" {
			code, _ := strconv.Unquote(spec.Values[0].(*ast.BasicLit).Value)
			declared = append(declared, code)
		}
	}
	for _, definition := range Definitions() {
		if defined = append(defined, string(definition.Code)); definition.Meaning == "" || definition.Remedy == "" {
			t.Errorf("%s lacks a meaning or a remedy", definition.Code)
		}
	}
	slices.Sort(declared)
	slices.Sort(defined)
	if diff := cmp.Diff(declared, slices.Compact(slices.Clone(defined))); diff != "" || len(defined) != len(declared) {
		t.Errorf("%d constants and %d definitions:\n%s", len(declared), len(defined), diff)
	}
}

func TestRepeatsAreCounted(t *testing.T) {
	first := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	last := first.Add(time.Hour)
	var l Ledger
	fresh := []bool{l.Record(first, StalledIdle, ""), l.Record(first, RecordUnavailable, "HTTP\n 500"), l.Record(last, StalledIdle, "")}
	want := Ledger{{StalledIdle, "", 2, first, last}, {RecordUnavailable, "HTTP 500", 1, first, first}}
	if diff := cmp.Diff(want, l); diff != "" || !slices.Equal(fresh, []bool{true, true, false}) {
		t.Errorf("new: %v\n%s", fresh, diff)
	}
	if got := l.Warnings(); !slices.Equal(got, []string{"stalled:idle", "record-unavailable:HTTP 500"}) || Ledger(nil).Warnings() == nil {
		t.Errorf("the warnings are %q", got)
	}
}

func TestDoubtsAreBoundedButNoMissingFileIsDropped(t *testing.T) {
	for code, entries := range map[Code]int{IdentityUnverified: maxDetails, FileFetchFailed: 100} {
		var l Ledger
		for n := range 100 {
			l.Record(time.Time{}, code, strconv.Itoa(n))
		}
		if len(l) != entries || l[entries-1].Count != 100-entries+1 {
			t.Errorf("%s: %d entries, the last %+v", code, len(l), l[len(l)-1])
		}
	}
}

func TestLineCutsBetweenCharacters(t *testing.T) {
	if got := Line(strings.Repeat("한\n", 1000)); !utf8.ValidString(got) || utf8.RuneCountInString(got) != maxDetail+1 || strings.Contains(got, "\n") {
		t.Errorf("got %q", got)
	}
}

func TestErrorKeepsItsCodeAndCause(t *testing.T) {
	err := fmt.Errorf("polling: %w", Fail(StoreUnreadable, "opening: %w", fs.ErrPermission))
	if got := ErrorOf(err, Internal); got.Code != StoreUnreadable || got.Stage != "store" || got.RetryHint == "" || !errors.Is(err, fs.ErrPermission) || !Is(err, StoreUnreadable) {
		t.Errorf("got %+v", got)
	}
	if got := ErrorOf(fs.ErrPermission, Internal); got.Code != Internal || Is(fs.ErrPermission, Internal) {
		t.Errorf("an error with no code became %+v", got)
	}
}

// Command compat fails if the Go API of a public package has changed, since the given
// commit, in a way that could break a program. Run it from the repository's root.
package main

import (
	"fmt"
	"go/types"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"
)

// harmless lists the changes that break nobody. Inside took a value that no other module could name.
var harmless = []string{"(*Client).Inside: removed"}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: compat COMMIT")
	}
	breaks, err := breaksSince(os.Args[1])
	if err != nil {
		log.Fatal("compat: ", err)
	}
	if len(breaks) > 0 {
		log.Fatalf("compat: these changes break programs written against %s:\n%s", os.Args[1], strings.Join(breaks, "\n"))
	}
}

func breaksSince(commit string) ([]string, error) {
	released, err := os.MkdirTemp("", "webai-compat-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(released) }()
	// An index of its own leaves the checkout's alone.
	checkout := exec.Command("git", "--work-tree", released, "restore", "--source", commit, ".")
	checkout.Env = append(os.Environ(), "GIT_INDEX_FILE="+filepath.Join(released, ".index"))
	if output, err := checkout.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("cannot read %s (a shallow clone needs git fetch --unshallow): %w: %s", commit, err, output)
	}
	return breaksBetween(released, ".")
}

func breaksBetween(oldDir, newDir string) ([]string, error) {
	released, err := loadPublic(oldDir)
	if err != nil {
		return nil, err
	}
	current, err := loadPublic(newDir)
	if err != nil {
		return nil, err
	}
	adoptAliases(released, released)
	adoptAliases(current, released)
	var breaks []string
	for _, change := range apidiff.ModuleChanges(released, current).Changes {
		if !change.Compatible && !slices.Contains(harmless, change.Message) {
			breaks = append(breaks, change.Message)
		}
	}
	return breaks, nil
}

// loadPublic loads the packages that another module can import.
func loadPublic(dir string) (*apidiff.Module, error) {
	all, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.NeedName}, "./...")
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, pkg := range all {
		if pkg.Name != "main" && !strings.Contains(pkg.PkgPath+"/", "/internal/") {
			paths = append(paths, pkg.PkgPath)
		}
	}
	public, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.NeedTypes | packages.NeedModule}, paths...)
	if err != nil {
		return nil, err
	}
	if len(public) == 0 || packages.PrintErrors(public) > 0 {
		return nil, fmt.Errorf("the packages in %s do not build", dir)
	}
	module := &apidiff.Module{Path: public[0].Module.Path}
	for _, pkg := range public {
		module.Packages = append(module.Packages, pkg.Types)
	}
	return module, nil
}

// adoptAliases makes each type that has moved behind an alias look as if it were still defined there.
// apidiff compares the types of other packages by name alone: it would report the move, and miss a lost field.
func adoptAliases(module, released *apidiff.Module) {
	for _, pkg := range module.Packages {
		for _, name := range pkg.Scope().Names() {
			alias := pkg.Scope().Lookup(name)
			if _, isAlias := alias.Type().(*types.Alias); !isAlias || !hasType(released, pkg.Path(), name) {
				continue
			}
			target, ok := types.Unalias(alias.Type()).(*types.Named)
			if !ok || target.Obj().Pkg() == nil {
				continue
			}
			home := target.Obj().Pkg().Path()
			if strings.HasPrefix(home, module.Path) && !hasType(released, home, target.Obj().Name()) {
				*target.Obj() = *types.NewTypeName(alias.Pos(), pkg, name, target)
			}
		}
	}
}

func hasType(module *apidiff.Module, path, name string) bool {
	return slices.ContainsFunc(module.Packages, func(pkg *types.Package) bool {
		found, ok := pkg.Scope().Lookup(name).(*types.TypeName)
		return ok && pkg.Path() == path && found.Exported()
	})
}

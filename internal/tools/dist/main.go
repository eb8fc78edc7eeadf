// Command dist builds the release: an archive for each platform, a .deb for each
// Linux one, a Homebrew formula and their checksums. Run it from the repository's
// root. It needs only Go and git, and the same commit gives the same bytes.
package main

import (
	"cmp"
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	homepage    = "https://github.com/webai-cli/webai"
	description = "Ask ChatGPT, Gemini, Grok or Claude in your own Chrome, and save the answer"
	allTargets  = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64"
)

// tree is files by their slash-separated paths.
type tree map[string][]byte

// release is one run.
type release struct {
	version string // without a leading v
	time    time.Time
	out     string
	scratch string
	sums    map[string]string // of what is written, by name
}

func main() {
	log.SetFlags(0)
	targets := flag.String("targets", allTargets, "the platforms, with commas")
	version := flag.String("version", "", "the version (default: from the latest v* tag)")
	out := flag.String("out", "dist", "the folder to write to")
	flag.Parse()
	if err := run(strings.Split(*targets, ","), *version, *out); err != nil {
		log.Fatal("dist: ", err)
	}
}

func run(targets []string, version, out string) (err error) {
	r := &release{version: strings.TrimPrefix(cmp.Or(version, gitVersion()), "v"), time: commitTime(), out: out, sums: map[string]string{}}
	if !regexp.MustCompile(`^\d+\.\d+\.\d+[0-9A-Za-z.+-]*$`).MatchString(r.version) {
		return fmt.Errorf("%q is not a version like 1.2.3", r.version)
	}
	for _, target := range targets {
		if !slices.Contains(strings.Split(allTargets, ","), target) {
			return fmt.Errorf("%q is not one of %s", target, allTargets)
		}
	}
	if r.scratch, err = os.MkdirTemp("", "webai-dist-"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(r.scratch) }()
	shared, err := r.sharedFiles()
	if err != nil {
		return err
	}
	for _, target := range targets {
		goos, arch, _ := strings.Cut(target, "/")
		binary, err := r.compile(goos, arch)
		if err == nil {
			err = r.pack(goos, arch, binary, shared)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
	}
	return r.finish()
}

func git(args ...string) string {
	output, _ := exec.Command("git", args...).Output() // Outside a repository, the callers' defaults hold.
	return strings.TrimSpace(string(output))
}

// gitVersion gives a commit after a tag a version that sorts after the tag's.
func gitVersion() string {
	described := git("describe", "--tags", "--match", "v[0-9]*")
	return cmp.Or(regexp.MustCompile(`-(\d+)-(g[0-9a-f]+)$`).ReplaceAllString(described, "+$1.$2"), "0.0.0-dev.g"+git("rev-parse", "--short", "HEAD"))
}

func commitTime() time.Time {
	if seconds, err := strconv.ParseInt(cmp.Or(os.Getenv("SOURCE_DATE_EPOCH"), git("log", "-1", "--format=%ct")), 10, 64); err == nil {
		return time.Unix(seconds, 0).UTC()
	}
	return time.Now().UTC().Truncate(time.Second)
}

func (r *release) goTool(env []string, verb string, args ...string) error {
	command := exec.Command("go", append([]string{verb, "-trimpath", "-ldflags=-s -w -X main.release=v" + r.version}, args...)...)
	command.Env = slices.Concat(os.Environ(), env, []string{"CGO_ENABLED=0", fmt.Sprint("SOURCE_DATE_EPOCH=", r.time.Unix())})
	command.Stdout, command.Stderr = os.Stderr, os.Stderr
	return command.Run()
}

func (r *release) compile(goos, arch string) ([]byte, error) {
	binary := filepath.Join(r.scratch, goos+"-"+arch)
	if err := r.goTool([]string{"GOOS=" + goos, "GOARCH=" + arch}, "build", "-o", binary, "./cmd/webai"); err != nil {
		return nil, err
	}
	return os.ReadFile(binary)
}

// sharedFiles returns all that goes with a binary.
func (r *release) sharedFiles() (tree, error) {
	if err := r.goTool([]string{"GOOS=", "GOARCH="}, "run", "-tags", "manual", "./cmd/webai", r.scratch); err != nil {
		return nil, fmt.Errorf("writing the man pages (is this the repository's root?): %w", err)
	}
	files := tree{}
	for root, patterns := range map[string][]string{r.scratch: {"man/*", "completions/*"}, ".": {"LICENSE", "*.md", "docs/*.md", "contrib/*/*"}} {
		for _, pattern := range patterns {
			names, err := fs.Glob(os.DirFS(root), pattern)
			for _, name := range names {
				if err == nil {
					files[name], err = fs.ReadFile(os.DirFS(root), name)
				}
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}

func (r *release) stem(goos, arch string) string {
	return "webai_" + r.version + "_" + goos + "_" + arch
}

func (r *release) pack(goos, arch string, binary []byte, shared tree) error {
	stem, name, ending, archive := r.stem(goos, arch), "webai", ".tar.gz", tarGz
	if goos == "windows" {
		name, ending, archive = "webai.exe", ".zip", zipped
	}
	files := tree{path.Join(stem, name): binary}
	for name, content := range shared {
		files[path.Join(stem, name)] = content
	}
	content, err := archive(files, r.time)
	if err == nil {
		err = r.write(stem+ending, content)
	}
	if err != nil || goos != "linux" {
		return err
	}
	if content, err = r.deb(arch, binary, shared); err != nil {
		return err
	}
	return r.write(stem+".deb", content)
}

func (r *release) finish() error {
	formula, err := r.formula()
	if err == nil && formula != nil {
		err = r.write("webai.rb", formula)
	}
	if err != nil {
		return err
	}
	var list []byte
	for _, name := range slices.Sorted(maps.Keys(r.sums)) {
		list = fmt.Appendf(list, "%s  %s\n", r.sums[name], name)
	}
	return r.write("checksums.txt", list)
}

func (r *release) write(name string, content []byte) error {
	r.sums[name] = fmt.Sprintf("%x", sha256.Sum256(content))
	if err := os.MkdirAll(r.out, 0o755); err != nil {
		return err
	}
	fmt.Println(filepath.Join(r.out, name))
	return os.WriteFile(filepath.Join(r.out, name), content, 0o644)
}

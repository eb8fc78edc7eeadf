package main

import (
	"crypto/md5"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

const control = `Package: webai
Version: %s
Architecture: %s
Maintainer: The webai project <webai-cli@users.noreply.github.com>
Installed-Size: %d
Suggests: chromium | google-chrome-stable
Section: utils
Priority: optional
Homepage: %s
Description: %s
 webai sends a prompt to a chat site in your own signed-in Chrome, waits for
 the answer, and saves it with every file and image in it.
`

// debFiles puts each file where Debian looks for it.
func debFiles(binary []byte, shared tree) tree {
	places := map[string]string{
		"LICENSE":                "doc/webai/copyright",
		"completions/webai.bash": "bash-completion/completions/webai",
		"completions/_webai":     "zsh/vendor-completions/_webai",
		"completions/webai.fish": "fish/vendor_completions.d/webai.fish",
	}
	files := tree{"./usr/bin/webai": binary}
	for name, content := range shared {
		switch folder, base := path.Split(name); {
		case places[name] != "":
			files["./usr/share/"+places[name]] = content
		case folder == "man/":
			files["./usr/share/man/man1/"+base+".gz"] = gzipped(content)
		case folder == "contrib/systemd/":
			files["./usr/lib/systemd/user/"+base] = content
		case folder != "completions/" && folder != "contrib/launchd/":
			files["./usr/share/doc/webai/"+name] = content
		}
	}
	return files
}

// deb is an ar archive of three members; see deb(5).
func (r *release) deb(arch string, binary []byte, shared tree) ([]byte, error) {
	files := debFiles(binary, shared)
	var sums []byte
	kibibytes := 0
	for _, name := range slices.Sorted(maps.Keys(files)) {
		sums = fmt.Appendf(sums, "%x  %s\n", md5.Sum(files[name]), strings.TrimPrefix(name, "./"))
		kibibytes += (len(files[name]) + 1023) / 1024
	}
	// To dpkg a dash begins the packager's revision, and a tilde a pre-release.
	fields := fmt.Appendf(nil, control, strings.ReplaceAll(r.version, "-", "~"), arch, kibibytes, homepage, description)
	about, err := tarGz(tree{"./control": fields, "./md5sums": sums}, r.time)
	if err != nil {
		return nil, err
	}
	data, err := tarGz(files, r.time)
	archive, members := []byte("!<arch>\n"), [][]byte{[]byte("2.0\n"), about, data}
	for at, name := range []string{"debian-binary", "control.tar.gz", "data.tar.gz"} {
		archive = fmt.Appendf(archive, "%-16s%-12d%-6d%-6d%-8s%-10d`\n%s", name, r.time.Unix(), 0, 0, "100644", len(members[at]), members[at])
		if len(archive)%2 == 1 {
			archive = append(archive, '\n')
		}
	}
	return archive, err
}

package main

import (
	"bytes"
	_ "embed"
	"text/template"
)

//go:embed webai.rb.tmpl
var formulaTemplate string

// formula covers the archives that were built for Homebrew's platforms. It is nil if there are none.
func (r *release) formula() ([]byte, error) {
	type download struct{ URL, SHA256 string }
	systems := map[string]map[string]download{}
	for goos, system := range map[string]string{"darwin": "macos", "linux": "linux"} {
		for arch, cpu := range map[string]string{"amd64": "intel", "arm64": "arm"} {
			name := r.stem(goos, arch) + ".tar.gz"
			if r.sums[name] == "" {
				continue
			} else if systems[system] == nil {
				systems[system] = map[string]download{}
			}
			systems[system][cpu] = download{homepage + "/releases/download/v" + r.version + "/" + name, r.sums[name]}
		}
	}
	if len(systems) == 0 {
		return nil, nil
	}
	var text bytes.Buffer
	err := template.Must(template.New("").Parse(formulaTemplate)).Execute(&text, map[string]any{
		"Description": description, "Homepage": homepage, "Version": r.version, "Systems": systems,
	})
	return text.Bytes(), err
}

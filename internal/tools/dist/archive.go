package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"
)

// entries lists the files in order, each after its folders, whose names end in a slash.
func (t tree) entries() []string {
	names := slices.Collect(maps.Keys(t))
	for name := range t {
		for at, r := range name {
			if r == '/' {
				names = append(names, name[:at+1])
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func modeOf(name string) fs.FileMode {
	switch program := strings.TrimSuffix(path.Base(name), ".exe") == "webai"; {
	case strings.HasSuffix(name, "/"):
		return fs.ModeDir | 0o755
	case program && !strings.Contains(name, "completions/"):
		return 0o755
	}
	return 0o644
}

func tarGz(files tree, at time.Time) ([]byte, error) {
	var content bytes.Buffer
	archive := tar.NewWriter(&content)
	for _, name := range files.entries() {
		header := &tar.Header{Name: name, Size: int64(len(files[name])), Mode: int64(modeOf(name).Perm()), ModTime: at, Uname: "root", Gname: "root", Format: tar.FormatGNU}
		if err := archive.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := archive.Write(files[name]); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return gzipped(content.Bytes()), err
}

// gzipped writes to memory, which cannot fail.
func gzipped(content []byte) []byte {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write(content)
	_ = writer.Close()
	return packed.Bytes()
}

func zipped(files tree, at time.Time) ([]byte, error) {
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for _, name := range files.entries() {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: at}
		header.SetMode(modeOf(name))
		file, err := archive.CreateHeader(header)
		if err == nil {
			_, err = file.Write(files[name])
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return content.Bytes(), err
}

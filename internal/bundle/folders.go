package bundle

import (
	"cmp"
	"path"
	"slices"
)

// Folder totals the bundle's files under one folder, at any depth. Its Path ends in a slash.
type Folder struct {
	Path   string `json:"path"`
	Files  int    `json:"files"`
	Bytes  int64  `json:"bytes"`
	Tokens int    `json:"tokens"`
}

// Folders totals the files by folder, the largest first. The list is never nil.
func Folders(files []File) []Folder {
	folders := []Folder{}
	index := map[string]int{}
	for _, file := range files {
		for up := path.Dir(file.Path); up != path.Dir(up) && path.Base(up) != ".."; up = path.Dir(up) {
			if _, seen := index[up]; !seen {
				index[up] = len(folders)
				folders = append(folders, Folder{Path: up + "/"})
			}
			folder := &folders[index[up]]
			folder.Files++
			folder.Bytes += file.Bytes
			folder.Tokens += file.Tokens
		}
	}
	slices.SortFunc(folders, func(a, b Folder) int { return cmp.Or(b.Tokens-a.Tokens, cmp.Compare(a.Path, b.Path)) })
	return folders
}

// Package litter knows the files that systems put in a folder unasked. A folder that holds only those counts as empty.
package litter

import (
	"slices"
	"strings"
)

// In lower case, as the file systems that most of them come from ignore case.
var (
	names = []string{
		"thumbs.db", "ehthumbs.db", "desktop.ini", "$recycle.bin", "system volume information", // Windows
		".ds_store", ".localized", "icon\r", ".spotlight-v100", ".fseventsd", ".trashes", ".temporaryitems", "__macosx", // macOS
		"lost+found", ".directory", // Linux
		".snapshot", ".snapshots", ".zfs", "@eadir", // file servers
		".ipynb_checkpoints",
	}
	prefixes = []string{"._", ".nfs", ".fuse_hidden", ".trash-"}
)

// Is reports whether a file or folder of this name is litter.
func Is(name string) bool {
	name = strings.ToLower(name)
	begins := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	return slices.Contains(names, name) || slices.ContainsFunc(prefixes, begins)
}

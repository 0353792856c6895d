package disk

import (
	"os"
	"path/filepath"
	"strings"
)

// Clean is filepath.Clean, but reads ".." as the system does, by following links, and not as text.
// Checking a folder one way and writing it the other would touch the wrong files.
func Clean(path string) string {
	lastUp := strings.LastIndex("/"+filepath.ToSlash(path)+"/", "/../")
	if lastUp < 0 {
		return filepath.Clean(path)
	}
	end := lastUp + len("..")
	head, err := filepath.EvalSymlinks(path[:end])
	if err != nil {
		return filepath.Clean(path)
	}
	return filepath.Join(head, path[end:])
}

// Abs is filepath.Abs in the same way. The working folder's own path may lead through a link.
func Abs(path string) (string, error) {
	path = Clean(path)
	if !strings.HasPrefix(path, "..") {
		return filepath.Abs(path)
	}
	working, err := os.Getwd()
	return Clean(working + string(filepath.Separator) + path), err
}

// Missing lists a path and its parents, deepest first, as far as they do not exist.
func Missing(path string) (missing []string) {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, err := os.Lstat(path); err == nil {
			break
		}
		missing = append(missing, path)
	}
	return missing
}

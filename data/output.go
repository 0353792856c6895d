package data

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/data/internal/disk"
	"github.com/boardmill/boardmill/data/internal/lock"
	"github.com/boardmill/boardmill/data/internal/scratch"
	"github.com/boardmill/boardmill/solver"
)

// ownEntries are what a run is made of. Any other name in its folder is the user's, as for a report or a dataset.
var ownEntries = []string{
	manifestFile, resultsFolder, importedFolder, progressFolder, retriesFolder, historyFolder, lock.Folder, scratch.Parent,
}

// CheckOutput returns a *solver.InputError if writing a file or a folder at path would change any run, by whatever links.
func CheckOutput(path string) error {
	for _, step := range ancestry(path) {
		dir, name := filepath.Dir(step), strings.ToLower(filepath.Base(step)) // some file systems ignore case
		if slices.Contains(ownEntries, name) && isRun(dir) {
			return &solver.InputError{Place: path, Cause: fmt.Sprintf(
				"that would damage the run in %s; choose a path outside its %s", dir, name)}
		}
	}
	return nil
}

func isRun(dir string) bool {
	_, err := readManifest(dir)
	return err == nil || holdsParts(dir)
}

// liesIn reports whether a path is a folder or below it.
func liesIn(path, folder string) bool {
	wanted, _ := os.Stat(folder)
	return slices.ContainsFunc(ancestry(path), func(step string) bool {
		info, err := os.Stat(step)
		return err == nil && os.SameFile(info, wanted)
	})
}

// ancestry lists a path, which need not exist, and the folders that it is really in. A link comes before its target.
func ancestry(path string) (steps []string) {
	path, _ = disk.Abs(path)
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		steps = append(steps, path)
		if target, err := filepath.EvalSymlinks(path); err == nil && target != path {
			path = target
			steps = append(steps, path)
		}
	}
	return steps
}

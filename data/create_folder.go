package data

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/boardmill/boardmill/data/internal/disk"
	"github.com/boardmill/boardmill/data/internal/litter"
	"github.com/boardmill/boardmill/data/internal/lock"
	"github.com/boardmill/boardmill/data/internal/scratch"
	"github.com/boardmill/boardmill/solver"
)

// resolve gives a folder one name.
func resolve(dir string) (string, error) {
	if dir == "" {
		return "", &solver.InputError{Cause: "the name of the run's folder is empty"}
	}
	return disk.Clean(dir), nil
}

// isNoFolder reports whether a path, or one of its parents, is a file. Windows has no error that tells.
func isNoFolder(path string) bool {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil {
			return !info.IsDir()
		}
	}
	return false
}

// checkFolder accepts no folder, an empty one, a run with or without its manifest, and what a creation has left so far.
func checkFolder(dir string) error {
	if isNoFolder(dir) {
		return &solver.InputError{Place: dir, Cause: "found a file, expected a folder"}
	}
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	marked, noLocks := lock.Marks(dir)
	// The manifest is read last, as a sibling shard may be creating the run right now.
	_, err = readManifest(dir)
	if errors.Is(err, errNoManifest) && holdsParts(dir) {
		return nil
	}
	anotherProgramsManifest := errors.Is(err, errForeignManifest) && !marked
	if !errors.Is(err, errNoManifest) && !anotherProgramsManifest {
		return err
	}
	// A creation makes the folder of locks, then its mark there, and only then anything else.
	// One that fails takes its mark back, perhaps just as a sibling begins.
	ours := map[string]bool{
		lock.Folder:    marked || noLocks,
		scratch.Parent: marked || scratch.HasNoOtherFiles(dir),
		importedFolder: marked,
		resultsFolder:  marked,
	}
	for _, entry := range entries {
		if name := entry.Name(); !litter.Is(name) && !ours[name] {
			return &solver.InputError{Place: dir, Cause: fmt.Sprintf(
				"holds other files, such as %q; choose a new or empty folder", name)}
		}
	}
	return nil
}

func holdsParts(dir string) bool {
	entries, _ := os.ReadDir(filepath.Join(dir, resultsFolder))
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		_, isPart := parsePartName(entry.Name())
		return isPart
	})
}

func lostManifest(dir string) error {
	return fmt.Errorf("%s is missing; give the run's latest boardmill run command again, which restores it and keeps every row",
		filepath.Join(dir, manifestFile))
}

// strayFile explains a file among the parts that the manifest has no place for.
func strayFile(dir, name string) error {
	path := filepath.Join(dir, resultsFolder, name)
	if _, isPart := parsePartName(name); !isPart {
		return fmt.Errorf("%s is no part of this run; move it out of the folder", path)
	}
	return fmt.Errorf("%s is no part of this run as %s lays it out. "+
		"If the part came from another copy of the run, put it back and merge the copies; "+
		"if the manifest did, remove that and give the run's latest boardmill run command again", path, manifestFile)
}

// removeIfUnused takes back the lock and the folders of a creation that failed before it placed anything.
// It does its best: the next attempt accepts what stays behind.
func removeIfUnused(dir string, madeFolders []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); name != lock.Folder && name != scratch.Parent && !litter.Is(name) {
			return
		}
	}
	if !disk.RemoveIfEmpty(filepath.Join(dir, scratch.Parent)) {
		return
	}
	lock.Unmark(dir)
	for _, folder := range append([]string{filepath.Join(dir, lock.Folder)}, madeFolders...) {
		disk.RemoveIfEmpty(folder)
	}
}

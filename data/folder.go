package data

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/boardmill/boardmill/solver"
)

// checkFolder accepts no folder, an empty one, a run, and what a creation has left so far.
func checkFolder(dir string) error {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return &solver.InputError{Place: dir, Cause: "found a file, expected a folder"}
	}
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	results, _ := os.ReadDir(filepath.Join(dir, resultsFolder))
	hasRows := len(results) > 1 || len(results) == 1 && !isEmptyPart(filepath.Join(dir, resultsFolder, results[0].Name()))
	locks, _ := os.ReadDir(filepath.Join(dir, locksFolder))
	marked := slices.ContainsFunc(locks, func(lock fs.DirEntry) bool { return lock.Name() == manifestLock })
	// The manifest is read last, as a sibling shard may be creating the run right now.
	if _, err := readManifest(dir); !errors.Is(err, errNoManifest) && !errors.Is(err, errForeignManifest) {
		return err
	}
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name == resultsFolder && marked && hasRows:
			return fmt.Errorf("%s is missing, yet the folder holds results; restore it, or choose another folder", filepath.Join(dir, manifestFile))
		case name == locksFolder && entry.IsDir() && (marked || len(locks) == 0):
		case marked && (name == tempFolder || name == importedFolder || name == resultsFolder):
		case name == ".DS_Store" || name == "lost+found":
		default:
			return &solver.InputError{Place: dir, Cause: fmt.Sprintf("holds other files, such as %q; choose a new or empty folder", name)}
		}
	}
	return nil
}

// isEmptyPart recognises the part that a new run starts with: its footer follows the magic number at once.
func isEmptyPart(path string) bool {
	content, err := os.ReadFile(path)
	const magic, trailer = 4, 8
	if err != nil || len(content) < magic+trailer {
		return false
	}
	return int(binary.LittleEndian.Uint32(content[len(content)-trailer:])) == len(content)-magic-trailer
}

// missingFolders lists dir and its parents, deepest first, as far as they do not exist.
func missingFolders(dir string) []string {
	var missing []string
	for dir = filepath.Clean(dir); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		missing = append(missing, dir)
	}
	return missing
}

// clearRemains undoes a creation that did not get as far as the manifest.
func clearRemains(dir string) error {
	var err error
	for _, folder := range []string{resultsFolder, importedFolder, tempFolder} {
		err = errors.Join(err, os.RemoveAll(filepath.Join(dir, folder)))
	}
	return err
}

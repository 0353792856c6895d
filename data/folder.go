package data

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/boardmill/boardmill/solver"
)

// resolve gives a folder one name. filepath.Join reads ".." as text, and the system by following links:
// checking a folder one way and writing it the other would touch the wrong files.
func resolve(dir string) (string, error) {
	if dir == "" {
		return "", &solver.InputError{Cause: "the name of the run's folder is empty"}
	}
	if up := strings.LastIndex("/"+filepath.ToSlash(dir)+"/", "/../"); up >= 0 {
		if head, err := filepath.EvalSymlinks(dir[:up+len("..")]); err == nil {
			return filepath.Join(head, dir[up+len(".."):]), nil
		}
	}
	return filepath.Clean(dir), nil
}

// isNoFolder reports whether a path, or one of its parents, is a file.
func isNoFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() || errors.Is(err, syscall.ENOTDIR)
}

// checkFolder accepts no folder, an empty one, a run, and what a creation has left so far.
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
	begun := hasRows(dir)
	locks, _ := os.ReadDir(filepath.Join(dir, locksFolder))
	marked := slices.ContainsFunc(locks, func(lock fs.DirEntry) bool { return lock.Name() == manifestLock })
	// The manifest is read last, as a sibling shard may be creating the run right now.
	if _, err := readManifest(dir); !errors.Is(err, errNoManifest) && !errors.Is(err, errForeignManifest) {
		return err
	}
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name == resultsFolder && marked && begun:
			return lostManifest(dir)
		case name == locksFolder && entry.IsDir() && (marked || len(locks) == 0):
		case marked && (name == tempFolder || name == importedFolder || name == resultsFolder):
		case name == ".DS_Store" || name == "lost+found":
		default:
			return &solver.InputError{Place: dir, Cause: fmt.Sprintf("holds other files, such as %q; choose a new or empty folder", name)}
		}
	}
	return nil
}

func hasRows(dir string) bool {
	parts, _ := os.ReadDir(filepath.Join(dir, resultsFolder))
	return len(parts) > 1 || len(parts) == 1 && !isEmptyPart(filepath.Join(dir, resultsFolder, parts[0].Name()))
}

func lostManifest(dir string) error {
	path := filepath.Join(dir, manifestFile)
	if hasRows(dir) {
		return fmt.Errorf("%s is missing, yet the folder holds results; to restore it, start the same run in another folder and copy its manifest", path)
	}
	return fmt.Errorf("%s is missing; if the run was killed as it started, give its command again", path)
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
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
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

package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sync/errgroup"
)

// MakeFolder durably makes one folder, unless it is there. It never brings back a parent that was removed.
// Its error matches syscall.ENOTDIR if something else has the name.
func MakeFolder(path string) error {
	err := os.Mkdir(path, 0o777)
	if err == nil {
		return SyncFolder(filepath.Dir(path))
	} else if !errors.Is(err, fs.ErrExist) {
		return err
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return fmt.Errorf("%s is in the way: %w", path, syscall.ENOTDIR)
	}
	return nil
}

// SyncTree makes all that a folder holds durable. It flushes many files at once, which a disk does for the price of a few.
func SyncTree(folder string) error {
	const atOnce = 64
	var flushes errgroup.Group
	flushes.SetLimit(atOnce)
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		} else if entry.IsDir() {
			return SyncFolder(path)
		}
		flushes.Go(func() error {
			file, err := os.OpenFile(path, os.O_WRONLY, 0) // as Windows needs
			if err != nil {
				return err
			}
			return errors.Join(file.Sync(), file.Close())
		})
		return nil
	})
	return errors.Join(err, flushes.Wait())
}

// SyncParent makes a new folder durable, unless the user may not read its parent.
func SyncParent(folder string) error {
	if err := SyncFolder(filepath.Join(folder, "..")); !errors.Is(err, fs.ErrPermission) {
		return err
	}
	return nil
}

// RemoveIfEmpty leaves the judging to the file system, and never removes a file or a link.
func RemoveIfEmpty(folder string) bool { return syscall.Rmdir(folder) == nil }

// RemoveAll is os.RemoveAll, and also works under Wine 8, which lacks the system call that Go uses there.
func RemoveAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		entries, _ := os.ReadDir(path) // what stays makes the removal below fail
		for _, entry := range entries {
			_ = RemoveAll(filepath.Join(path, entry.Name()))
		}
	}
	return os.Remove(path)
}

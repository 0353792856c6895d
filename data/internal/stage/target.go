package stage

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/boardmill/boardmill/data/internal/disk"
	"github.com/boardmill/boardmill/data/internal/litter"
	"github.com/boardmill/boardmill/solver"
)

// checkTarget returns the absolute path of a folder that is new or empty, and the folders to make for it, deepest first.
func checkTarget(typed string) (out string, missing []string, err error) {
	refuse := func(found string) (string, []string, error) {
		return "", nil, &solver.InputError{Place: typed, Cause: "found " + found + ", expected a new or empty folder"}
	}
	if out, err = disk.Abs(typed); err != nil {
		return "", nil, err
	}
	existing := out
	if missing = disk.Missing(out); len(missing) > 0 {
		existing = filepath.Dir(missing[len(missing)-1])
	}
	switch info, err := os.Stat(existing); {
	case err != nil:
		return refuse("a link that leads nowhere")
	case !info.IsDir():
		return refuse(fmt.Sprintf("the file %q", filepath.Base(existing)))
	case len(missing) > 0:
		return out, missing, nil
	}
	out, err = filepath.EvalSymlinks(out)
	return out, nil, cmp.Or(err, checkEmpty(typed, out))
}

func checkEmpty(typed, folder string) error {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if entry.Name() != suffix && !litter.Is(entry.Name()) {
			cause := fmt.Sprintf("is not empty: it holds %q; choose a new or empty folder", entry.Name())
			return &solver.InputError{Place: typed, Cause: cause}
		}
	}
	return err
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// replaceable reports whether a sibling can take an empty folder's place.
// It cannot if that is the working folder, a mount point, or in a folder that the user may not change;
// nor if it holds a stage or litter, which is not ours to delete.
func replaceable(folder string) bool {
	entries, _ := os.ReadDir(folder)
	if len(entries) > 0 || sameFile(folder, ".") {
		return false
	}
	probe, err := os.MkdirTemp(filepath.Dir(folder), suffix)
	if err != nil {
		return false
	}
	moved := filepath.Join(folder, suffix)
	if os.Rename(probe, moved) != nil {
		_ = os.Remove(probe)
		return false
	}
	return os.Remove(moved) == nil
}

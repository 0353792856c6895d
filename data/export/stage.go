package export

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/solver"
	"github.com/gofrs/flock"
)

const stageSuffix = ".boardmill-partial"

// stage is the hidden folder in which a dataset is built, to be renamed into place once it is whole.
// Its name follows from the target's and it is locked, so the next export clears what a killed one left.
type stage struct {
	typed string // the target, as the user named it
	out   string // absolute, without links
	dir   string // beside out; inside it if out cannot be replaced
	lock  *flock.Flock
	made  []string // parents of out that did not exist, deepest first
}

func (s *stage) content() string { return filepath.Join(s.dir, "content") }
func (s *stage) scratch() string { return filepath.Join(s.dir, "scratch") }
func (s *stage) inside() bool    { return filepath.Dir(s.dir) == s.out }

func newStage(typed string, run *data.Run) (*stage, error) {
	if typed == "" {
		return nil, &solver.InputError{Place: "-o", Cause: "found nothing, expected a new or empty folder"}
	}
	existing, missing, err := resolve(typed)
	if err != nil {
		return nil, err
	}
	if err := checkTarget(typed, existing, len(missing) == 0, run); err != nil {
		return nil, err
	}
	s := &stage{typed: typed, out: existing}
	if len(missing) > 0 {
		s.out, s.made = missing[0], missing[1:]
	}
	s.dir = filepath.Join(filepath.Dir(s.out), "."+filepath.Base(s.out)+stageSuffix)
	if len(missing) == 0 && !replaceable(s.out) {
		s.dir = filepath.Join(s.out, stageSuffix)
	}
	if err := os.MkdirAll(s.dir, 0o777); err != nil {
		return nil, fmt.Errorf("cannot create %s: %w", typed, errors.Unwrap(err))
	}
	s.lock = flock.New(filepath.Join(s.dir, "lock"))
	if locked, err := s.lock.TryLock(); err == nil && !locked {
		return nil, fmt.Errorf("another export is writing %s", typed)
	} else if err != nil {
		return nil, errors.Join(err, s.clear())
	}
	if err := errors.Join(os.RemoveAll(s.content()), os.Mkdir(s.content(), 0o777)); err != nil {
		return nil, errors.Join(err, s.clear())
	}
	return s, nil
}

// resolve returns the real path of the deepest thing on a path that exists, and the folders below it, deepest first.
func resolve(path string) (existing string, missing []string, err error) {
	if existing, err = filepath.Abs(path); err != nil {
		return "", nil, err
	}
	var names []string
	for ; existing != filepath.Dir(existing); existing = filepath.Dir(existing) {
		if _, err := os.Lstat(existing); err == nil {
			break
		}
		names = append(names, filepath.Base(existing))
	}
	if existing, err = filepath.EvalSymlinks(existing); err != nil {
		return "", nil, &solver.InputError{Place: path, Cause: "found a link that leads nowhere, expected a new or empty folder"}
	}
	missing = make([]string, len(names))
	for i, parent := len(names)-1, existing; i >= 0; i-- {
		parent = filepath.Join(parent, names[i])
		missing[i] = parent
	}
	return existing, missing, nil
}

// checkTarget is given the target itself, or else its nearest parent that exists.
func checkTarget(typed, existing string, isTarget bool, run *data.Run) error {
	if info, err := os.Stat(existing); err != nil {
		return err
	} else if !info.IsDir() {
		return &solver.InputError{Place: typed, Cause: fmt.Sprintf("found the file %q, expected a new or empty folder", filepath.Base(existing))}
	}
	if sameFile(existing, filepath.Dir(run.Path(data.Part{}))) {
		return &solver.InputError{Place: typed, Cause: "lies among the run's parts; choose another folder"}
	}
	if !isTarget {
		return nil
	}
	return checkEmpty(typed, existing)
}

func checkEmpty(typed, folder string) error {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if entry.Name() != stageSuffix {
			return &solver.InputError{Place: typed, Cause: fmt.Sprintf("is not empty: it holds %q; choose a new or empty folder", entry.Name())}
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
// It cannot if that is the working folder, a mount point, or in a folder that the user may not change.
func replaceable(folder string) bool {
	if _, err := os.Lstat(filepath.Join(folder, stageSuffix)); err == nil || sameFile(folder, ".") {
		return false
	}
	probe, err := os.MkdirTemp(filepath.Dir(folder), stageSuffix)
	if err != nil {
		return false
	}
	moved := filepath.Join(folder, stageSuffix)
	if os.Rename(probe, moved) != nil {
		_ = os.Remove(probe)
		return false
	}
	return os.Remove(moved) == nil
}

// publish puts the content in place. It never replaces a file.
func (s *stage) publish() error {
	if s.inside() {
		return s.moveEntries()
	}
	info, err := os.Stat(s.out)
	if errors.Is(err, fs.ErrNotExist) {
		return os.Rename(s.content(), s.out)
	} else if err != nil {
		return err
	}
	if err := checkEmpty(s.out, s.out); err != nil {
		return err
	}
	_ = os.Chmod(s.content(), info.Mode()) // not every file system has modes
	if err := os.Remove(s.out); err != nil {
		return err
	}
	return os.Rename(s.content(), s.out)
}

func (s *stage) moveEntries() error {
	if err := checkEmpty(s.out, s.out); err != nil {
		return err
	}
	entries, err := os.ReadDir(s.content())
	for i, entry := range entries {
		if err := os.Rename(filepath.Join(s.content(), entry.Name()), filepath.Join(s.out, entry.Name())); err != nil {
			for _, moved := range entries[:i] {
				err = errors.Join(err, os.RemoveAll(filepath.Join(s.out, moved.Name())))
			}
			return err
		}
	}
	return err
}

// explain names the target in a write error, as the stage's own files are gone by the time it is read.
func (s *stage) explain(err error) error {
	var failed *fs.PathError
	if errors.As(err, &failed) && strings.HasPrefix(failed.Path, s.dir) {
		return fmt.Errorf("cannot write %s: %w", s.typed, failed.Err)
	}
	return err
}

// clear removes the stage, and the parents made for it unless they now hold something.
func (s *stage) clear() error {
	err := errors.Join(os.RemoveAll(s.content()), s.lock.Unlock(), os.RemoveAll(s.dir))
	for _, folder := range s.made {
		_ = os.Remove(folder)
	}
	return err
}

// Package stage builds a folder out of sight, so that it appears whole or not at all.
package stage

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/data/internal/disk"
	"github.com/boardmill/boardmill/solver"
	"github.com/gofrs/flock"
)

const suffix = ".boardmill-partial"

// Stage is the hidden folder in which the content is built, to be renamed into place once it is whole.
// Its name follows from the target's and it is locked, so the next command clears what a killed one left.
type Stage struct {
	typed     string // the target, as the user named it
	out       string // absolute, and no link itself
	dir       string // beside out; inside it if out cannot be replaced
	lock      *flock.Flock
	made      []string // out and its parents, as far as they did not exist
	published bool

	// Last names the entry that marks the content as whole. Where the entries must be moved one by one, it goes last.
	Last string
}

// Content returns the folder to fill.
func (s *Stage) Content() string { return filepath.Join(s.dir, "content") }

// Scratch returns a path for a file that is not published.
func (s *Stage) Scratch() string { return filepath.Join(s.dir, "scratch") }

func (s *Stage) inside() bool { return filepath.Dir(s.dir) == s.out }

// New prepares to write the folder typed, which must be new or empty. The command's name is for messages.
func New(typed, command string) (*Stage, error) {
	if typed == "" {
		return nil, &solver.InputError{Place: "-o", Cause: "found nothing, expected a new or empty folder"}
	}
	out, missing, err := checkTarget(typed)
	if err != nil {
		return nil, err
	}
	s := &Stage{typed: typed, out: out, made: missing}
	s.dir = filepath.Join(filepath.Dir(s.out), "."+filepath.Base(s.out)+suffix)
	if len(missing) == 0 && !replaceable(s.out) {
		s.dir = filepath.Join(s.out, suffix)
	}
	if err := s.claim(command); err != nil {
		return nil, err
	}
	if err := errors.Join(disk.RemoveAll(s.Content()), os.Mkdir(s.Content(), 0o777)); err != nil {
		return nil, s.Close(err)
	}
	return s, nil
}

// tryLock is a variable for tests of file systems without locks.
var tryLock = (*flock.Flock).TryLock

// claim makes the hidden folder ours. Where there are no locks, it belongs to whoever created it.
func (s *Stage) claim(command string) error {
	err := os.MkdirAll(filepath.Dir(s.dir), 0o777)
	if err == nil {
		err = os.Mkdir(s.dir, 0o777)
	}
	created := err == nil
	if !created && !errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("cannot create %s: %w", s.typed, errors.Unwrap(err))
	}
	// NFS grants an exclusive lock only on a file that is open for writing.
	s.lock = flock.New(filepath.Join(s.dir, "lock"), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	switch locked, err := tryLock(s.lock); {
	case err == nil && !locked:
		return fmt.Errorf("another %s is writing %s", command, s.typed)
	case err != nil && !created:
		return fmt.Errorf("cannot tell whether another %s is writing %s, as no lock can be taken there (%w); if none is, remove %s",
			command, s.typed, err, s.dir)
	}
	return nil
}

// Publish puts the content in place. It never replaces a file.
func (s *Stage) Publish() error {
	err := s.moveIntoPlace()
	s.published = err == nil
	return err
}

func (s *Stage) moveIntoPlace() error {
	info, err := os.Stat(s.out)
	if errors.Is(err, fs.ErrNotExist) {
		return os.Rename(s.Content(), s.out)
	} else if err != nil {
		return err
	}
	if err := checkEmpty(s.out, s.out); err != nil {
		return err
	}
	removed := !s.inside() && disk.RemoveIfEmpty(s.out) // litter may have arrived meanwhile
	if !removed {
		return s.moveEntries()
	}
	_ = os.Chmod(s.Content(), info.Mode()) // not every file system has modes
	return os.Rename(s.Content(), s.out)
}

func (s *Stage) moveEntries() error {
	entries, err := os.ReadDir(s.Content())
	if i := slices.IndexFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == s.Last }); i >= 0 {
		last := len(entries) - 1
		entries[i], entries[last] = entries[last], entries[i]
	}
	for i, entry := range entries {
		if err := os.Rename(filepath.Join(s.Content(), entry.Name()), filepath.Join(s.out, entry.Name())); err != nil {
			for _, moved := range entries[:i] {
				err = errors.Join(err, disk.RemoveAll(filepath.Join(s.out, moved.Name())))
			}
			return err
		}
	}
	return err
}

// Close removes the stage, and the parents made for it unless they now hold something. It takes the error of the work,
// and returns the one to report. What is published has succeeded, even if an empty stage cannot be removed.
func (s *Stage) Close(failure error) error {
	leftover := errors.Join(disk.RemoveAll(s.Content()), s.lock.Unlock(), disk.RemoveAll(s.dir))
	if s.published {
		return failure
	}
	for _, folder := range s.made {
		disk.RemoveIfEmpty(folder)
	}
	// The stage's own files are gone by the time that an error is read, so it names the target.
	var failed *fs.PathError
	if errors.As(failure, &failed) && strings.HasPrefix(failed.Path, s.dir) {
		failure = fmt.Errorf("cannot write %s: %w", s.typed, failed.Err)
	}
	return errors.Join(failure, leftover)
}

package scratch

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"
)

func succeed(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func newFolder(t *testing.T, dir string) *Folder {
	folder, err := New(dir, "job")
	succeed(t, err)
	t.Cleanup(folder.Close)
	return folder
}

func writing(text string) func(io.Writer) error {
	return func(file io.Writer) error { _, err := io.WriteString(file, text); return err }
}

func TestAStaleWriterChangesNothing(t *testing.T) {
	for name, shutOut := range map[string]func(dir string, stale *Folder) error{
		"taken over": func(dir string, stale *Folder) error { return newFolder(t, dir).Remove(stale.Path) },
		"removed":    func(dir string, _ *Folder) error { return errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o777)) },
		"moved": func(dir string, _ *Folder) error {
			return errors.Join(os.Rename(dir, dir+".old"), os.Mkdir(dir, 0o777))
		},
	} {
		dir := filepath.Join(t.TempDir(), "run")
		path := filepath.Join(dir, "rows")
		succeed(t, os.Mkdir(dir, 0o777))
		stale := newFolder(t, dir)
		succeed(t, stale.Replace(path, writing("first")), shutOut(dir, stale), newFolder(t, dir).Replace(path, writing("successor")))

		err := stale.Replace(path, writing("stale"))
		_ = stale.Remove(path)
		stale.Close()
		if text, _ := os.ReadFile(path); !errors.Is(err, fs.ErrNotExist) || string(text) != "successor" || len(List(dir)) == 0 {
			t.Errorf("%s: got %v, and the file holds %q", name, err, text)
		}
	}
}

func TestOnlyScratchFoldersAreListed(t *testing.T) {
	dir := t.TempDir()
	folder := newFolder(t, dir)
	if listed := List(dir); len(listed) != 1 || listed[0].Job != "job" || listed[0].MayBeAlive() || !HasNoOtherFiles(dir) {
		t.Errorf("listed %+v", listed)
	}
	succeed(t, os.WriteFile(filepath.Join(dir, Parent, "my.own.notes"), nil, 0o666), folder.Remove(filepath.Join(dir, "missing")))
	folder.Close()
	if listed := List(dir); len(listed) > 0 || HasNoOtherFiles(dir) {
		t.Errorf("listed %+v", listed)
	}
}

func TestAWriterIsDeadOnlyOnceNoCacheCouldHideItsPulse(t *testing.T) {
	const never = time.Hour
	for _, c := range []struct {
		name              string
		age, shows, waits time.Duration // of the pulse that is seen first, until a later one is, and for the verdict
		alive             bool
	}{
		{"no cache", 0, pulseInterval, pulseInterval, true},
		{"a cache that has just been filled", pulseInterval, cachedFor, cachedFor, true},
		{"a cache that is about to expire", cachedFor, pulseInterval, pulseInterval, true},
		{"killed a moment ago", 0, never, 75 * time.Second, false},
		{"killed long ago", time.Hour, never, 0, false},
	} {
		synctest.Test(t, func(t *testing.T) {
			remote := Entry{Path: t.TempDir(), remote: true}
			start := time.Now()
			succeed(t, os.Chtimes(remote.Path, start, start.Add(-c.age)))
			defer time.AfterFunc(c.shows, func() { _ = os.Chtimes(remote.Path, start, time.Now()) }).Stop()
			alive, err := remote.IsAlive(t.Context())
			if waited := time.Since(start); err != nil || alive != c.alive || (waited-c.waits).Abs() > pulsePoll {
				t.Errorf("%s: alive is %t after %v, %v", c.name, alive, waited, err)
			}
		})
	}
}

func TestAnotherMachineSeesThePulseUntilTheProcessEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		folder := newFolder(t, t.TempDir())
		seen := Entry{Path: folder.Path, remote: true}
		time.Sleep(10 * pulsePatience)
		if !seen.SeemsAlive() {
			t.Error("it has no pulse")
		}
		folder.stopPulse()
		time.Sleep(pulsePatience + pulseInterval)
		stopped, stop := context.WithCancel(t.Context())
		stop()
		if _, err := seen.IsAlive(stopped); seen.SeemsAlive() || !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})
}

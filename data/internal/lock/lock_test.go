package lock

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/boardmill/boardmill/data/internal/scratch"
)

var whole = Shard{0, 1}

func succeed(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func newRun(t *testing.T) string {
	dir := t.TempDir()
	succeed(t, os.Mkdir(filepath.Join(dir, Folder), 0o777))
	return dir
}

func claimBriefly(ctx context.Context, dir string, shard Shard) error {
	claim, err := NewClaim(ctx, dir, shard)
	if err != nil {
		return err
	}
	return claim.Close()
}

func wantBusy(t *testing.T, dir string, want ...Shard) {
	t.Helper()
	if busy, err := Busy(t.Context(), dir); err != nil || !slices.Equal(busy, want) {
		t.Errorf("busy are %v, want %v: %v", busy, want, err)
	}
}

// repeatDuring makes one call again and again, until another has returned.
func repeatDuring(repeated, once func()) {
	finished := make(chan struct{})
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			select {
			case <-finished:
				return
			case <-time.After(20 * time.Microsecond):
				repeated()
			}
		}
	}()
	defer func() { <-stopped }()
	defer close(finished)
	once()
}

func TestAWriterOnAnotherMachineIsSeenWithoutItsLock(t *testing.T) {
	dir := newRun(t)
	remote := filepath.Join(dir, scratch.Parent, "shard-1-of-2.elsewhere.X")
	pulseAt := func(when time.Time) { _ = os.Chtimes(remote, when, when) }
	succeed(t, os.MkdirAll(remote, 0o777))
	wantBusy(t, dir, Shard{1, 2})
	succeed(t, claimBriefly(t.Context(), dir, Shard{0, 2}))

	repeatDuring(func() { pulseAt(time.Now()) }, func() {
		if err := claimBriefly(t.Context(), dir, whole); !errors.Is(err, ErrLocked) {
			t.Errorf("beside a live writer: %v", err)
		}
	})
	pulseAt(time.Now().Add(-40 * time.Second)) // as NFS may show a live writer's
	soon, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if err := claimBriefly(soon, dir, whole); !errors.Is(err, context.DeadlineExceeded) || len(scratch.List(dir)) != 1 {
		t.Errorf("beside a cached pulse: %v", err)
	}
	pulseAt(time.Now().Add(-2 * time.Minute))
	succeed(t, claimBriefly(t.Context(), dir, whole))
	if left := scratch.List(dir); len(left) > 0 {
		t.Errorf("after a dead writer: %v", left)
	}
}

func TestLookingForWritersNeverTurnsOneAway(t *testing.T) {
	dir := newRun(t)
	first, err := NewClaim(t.Context(), dir, whole)
	succeed(t, err)
	wantBusy(t, dir, whole)
	succeed(t, first.Close())
	repeatDuring(func() { _, _ = Busy(t.Context(), dir) }, func() {
		for range 100 {
			succeed(t, claimBriefly(t.Context(), dir, whole))
		}
	})
	wantBusy(t, dir)
}

func TestOnlySiblingsWorkSideBySide(t *testing.T) {
	dir := newRun(t)
	claim, err := NewClaim(t.Context(), dir, Shard{1, 3})
	succeed(t, err)
	for shard, refused := range map[Shard]bool{{0, 3}: false, {1, 3}: true, {0, 2}: true, whole: true} {
		for _, err := range []error{Probe(t.Context(), dir, shard), claimBriefly(t.Context(), dir, shard)} {
			if errors.Is(err, ErrLocked) != refused || refused && !strings.Contains(err.Error(), "shard 1/3") {
				t.Errorf("%v: got %v", shard, err)
			}
		}
	}
	succeed(t, claim.Check(), claim.Close(), claimBriefly(t.Context(), dir, whole))
}

func TestAClaimEndsWithItsFolder(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a locked file cannot be removed")
	}
	for name, change := range map[string]func(*Claim) error{
		"run removed": func(c *Claim) error { return os.RemoveAll(c.Scratch.Dir) },
		"lock replaced": func(c *Claim) error {
			return errors.Join(os.Remove(c.lock.Path()), os.WriteFile(c.lock.Path(), nil, 0o666))
		},
		"taken over where the lock does not hold": func(c *Claim) error {
			return errors.Join(c.lock.Unlock(), claimBriefly(t.Context(), c.Scratch.Dir, Shard{0, 2}))
		},
	} {
		claim, err := NewClaim(t.Context(), newRun(t), whole)
		succeed(t, err)
		succeed(t, change(claim))
		if err := claim.Check(); err == nil {
			t.Errorf("%s: the claim holds", name)
		}
		succeed(t, claim.Close())
	}
}

func TestCreationsTakeTurnsAndLeaveAMark(t *testing.T) {
	dir := newRun(t)
	wantMarks := func(wantMarked, wantEmpty bool) {
		t.Helper()
		if marked, empty := Marks(dir); marked != wantMarked || empty != wantEmpty {
			t.Errorf("marked is %t, and empty %t", marked, empty)
		}
	}
	wantMarks(false, true)
	soon, cancel := context.WithTimeout(t.Context(), 4*poll)
	defer cancel()
	err := WhileCreating(t.Context(), dir, func() error { return WhileCreating(soon, dir, func() error { return nil }) })
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("two at once: %v", err)
	}
	wantMarks(true, false)
	Unmark(dir)
	wantMarks(false, true)
}

func TestAFileSystemWithoutLocksIsNamedAsTheCause(t *testing.T) {
	if err := cannotLock(newLock("run", gateLock), syscall.ENOLCK); !strings.Contains(err.Error(), "needs a file system with flock") {
		t.Errorf("got %v", err)
	}
}

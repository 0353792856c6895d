package data

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// The locks are the operating system's, so they die with their process. Their files mean nothing.
const (
	gateLock      = "gate.lock"      // held for a moment, while a writer looks at the shards' locks
	manifestLock  = "boardmill.lock" // held while a run is created or extended; marks the folder as ours
	shardLockName = "shard-%d-of-%d.lock"
)

// ErrLocked is matched by the error of a writer whose work another process is doing.
var ErrLocked = errors.New("in use by another boardmill process")

func newLock(dir, name string) *flock.Flock {
	// NFS grants an exclusive lock only on a file that is open for writing.
	return flock.New(filepath.Join(dir, locksFolder, name), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
}

// withLock waits for a lock, and holds it during a call.
func withLock(ctx context.Context, dir, name string, call func() error) error {
	lock := newLock(dir, name)
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return fmt.Errorf("cannot lock %s: %w", lock.Path(), err)
	}
	err := call()
	if unlockErr := lock.Unlock(); err == nil {
		err = unlockErr
	}
	return err
}

// lockShard claims a shard, unless another process holds it, or holds any share of a different count.
func lockShard(ctx context.Context, dir string, shard Shard) (*flock.Flock, error) {
	own := newLock(dir, fmt.Sprintf(shardLockName, shard.Index, shard.Count))
	return own, withLock(ctx, dir, gateLock, func() error {
		entries, err := os.ReadDir(filepath.Join(dir, locksFolder))
		if err != nil {
			return err
		}
		for _, entry := range entries {
			var other Shard
			if _, err := fmt.Sscanf(entry.Name(), shardLockName, &other.Index, &other.Count); err != nil || other.Count == shard.Count {
				continue
			}
			probe := newLock(dir, entry.Name())
			if err := errors.Join(take(probe, dir, other), probe.Unlock()); err != nil {
				return err
			}
		}
		return take(own, dir, shard)
	})
}

func take(lock *flock.Flock, dir string, shard Shard) error {
	switch taken, err := lock.TryLock(); {
	case err != nil:
		return fmt.Errorf("cannot lock %s: %w", lock.Path(), err)
	case !taken && shard.Count == 1:
		return fmt.Errorf("%s is locked: it is %w", dir, ErrLocked)
	case !taken:
		return fmt.Errorf("%s is locked: shard %d/%d is %w", dir, shard.Index, shard.Count, ErrLocked)
	}
	return nil
}

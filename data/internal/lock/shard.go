package lock

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/boardmill/boardmill/data/internal/scratch"
	"github.com/gofrs/flock"
)

// Shard is share Index, from 0, of Count.
type Shard struct {
	Index, Count int
}

const shardNameFormat = "shard-%d-of-%d"

func (s Shard) name() string     { return fmt.Sprintf(shardNameFormat, s.Index, s.Count) }
func (s Shard) lockName() string { return s.name() + ".lock" }

// parseShardName reads the shard at the start of a name.
func parseShardName(name string) (shard Shard, ok bool) {
	_, err := fmt.Sscanf(name, shardNameFormat, &shard.Index, &shard.Count)
	return shard, err == nil
}

// isSiblingOf reports whether two shards can have no part in common.
func (s Shard) isSiblingOf(other Shard) bool { return s.Count == other.Count && s.Index != other.Index }

// Probe fails with ErrLocked if a lock would turn the shard's writer away now.
func Probe(ctx context.Context, dir string, shard Shard) error {
	lock, err := lockShard(ctx, dir, shard)
	return errors.Join(err, lock.Unlock())
}

// lockShard takes a shard's lock, unless another process holds it, or holds any share of a different count.
func lockShard(ctx context.Context, dir string, shard Shard) (*flock.Flock, error) {
	own := newLock(dir, shard.lockName())
	return own, whileHolding(ctx, newLock(dir, gateLock), func() error {
		rivals, err := heldShards(dir, func(other Shard) bool { return other.Count != shard.Count })
		if err != nil {
			return err
		} else if len(rivals) > 0 {
			return lockedError(dir, rivals[0])
		}
		taken, err := own.TryLock()
		if err != nil {
			return cannotLock(own, err)
		} else if !taken {
			return lockedError(dir, shard)
		}
		return nil
	})
}

// heldShards returns those of the wanted shards whose locks are held.
// It is called behind the gate, where a writer that starts meanwhile waits, rather than take a probe for a rival.
func heldShards(dir string, wanted func(Shard) bool) (held []Shard, err error) {
	entries, err := os.ReadDir(filepath.Join(dir, Folder))
	for _, entry := range entries {
		shard, ok := parseShardName(entry.Name())
		if !ok || entry.Name() != shard.lockName() || !wanted(shard) {
			continue
		}
		probe := readLock(dir, shard.lockName())
		free, err := probe.TryRLock()
		if err := errors.Join(err, probe.Unlock()); err != nil {
			return nil, cannotLock(probe, err)
		}
		if !free {
			held = append(held, shard)
		}
	}
	return held, err
}

func readLock(dir, name string) *flock.Flock {
	return flock.New(filepath.Join(dir, Folder, name), flock.SetFlag(os.O_RDONLY))
}

func lockedError(dir string, holder Shard) error {
	if holder.Count == 1 {
		return fmt.Errorf("%s is locked: it is %w", dir, ErrLocked)
	}
	return fmt.Errorf("%s is locked: shard %d/%d is %w", dir, holder.Index, holder.Count, ErrLocked)
}

// Busy returns the shards that are being written, on any machine. It needs no right to write, and changes nothing.
func Busy(ctx context.Context, dir string) (busy []Shard, err error) {
	gate := readLock(dir, gateLock)
	if _, err = gate.TryRLockContext(ctx, poll); err == nil {
		busy, err = heldShards(dir, func(Shard) bool { return true })
		err = errors.Join(err, gate.Unlock())
	}
	if errors.Is(err, fs.ErrNotExist) { // a copy may have no locks
		err = nil
	}
	for _, other := range scratch.List(dir) {
		shard, ok := parseShardName(other.Job)
		if ok && other.SeemsAlive() && !slices.Contains(busy, shard) {
			busy = append(busy, shard)
		}
	}
	return busy, err
}

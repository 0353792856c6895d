package scratch

// A process touches its scratch folder now and then, which shows it to machines that its locks do not reach.

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

const (
	pulseInterval = 2 * time.Second
	pulsePatience = 15 * time.Second
	cachedFor     = time.Minute // the longest that NFS, by default, answers from its cache
	pulsePoll     = 100 * time.Millisecond
)

func pulse(ctx context.Context, path string) {
	for {
		select {
		case <-ctx.Done():
			return
		case now := <-time.After(pulseInterval):
			_ = os.Chtimes(path, now, now)
		}
	}
}

var hostTag = sync.OnceValue(func() string {
	host, _ := os.Hostname()
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(host)))
})

// Entry is a scratch folder as other processes see it.
type Entry struct {
	Path, Job string
	remote    bool
}

// List returns the scratch folders of the run at dir.
func List(dir string) []Entry {
	folders, _ := os.ReadDir(filepath.Join(dir, Parent))
	var entries []Entry
	for _, folder := range folders {
		if job, host, ok := parseName(folder); ok {
			entries = append(entries, Entry{Path: filepath.Join(dir, Parent, folder.Name()), Job: job, remote: host != hostTag()})
		}
	}
	return entries
}

// HasNoOtherFiles reports whether the run's Parent is missing, or holds scratch folders alone.
func HasNoOtherFiles(dir string) bool {
	folders, err := os.ReadDir(filepath.Join(dir, Parent))
	for _, folder := range folders {
		if _, _, ok := parseName(folder); !ok {
			return false
		}
	}
	return err == nil || errors.Is(err, fs.ErrNotExist)
}

func parseName(folder fs.DirEntry) (job, host string, ok bool) {
	fields := strings.Split(folder.Name(), ".")
	if len(fields) != 3 || !folder.IsDir() {
		return "", "", false
	}
	return fields[0], fields[1], true
}

// lastPulse opens the folder, for which NFS asks the server, unless it is mounted with nocto. For a stat it would not.
func (e Entry) lastPulse() time.Time {
	folder, err := os.Open(e.Path)
	if err != nil {
		return time.Time{}
	}
	defer func() { _ = folder.Close() }() // it was only looked at
	info, err := folder.Stat()
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

func (e Entry) pulsedWithin(limit time.Duration) bool {
	return e.remote && time.Since(e.lastPulse()).Abs() < limit
}

// SeemsAlive reports a recent pulse from another machine. On this one, the locks tell.
func (e Entry) SeemsAlive() bool { return e.pulsedWithin(pulsePatience) }

// MayBeAlive is SeemsAlive for a caller that would remove the folder: it allows for a pulse that came from a cache.
func (e Entry) MayBeAlive() bool { return e.pulsedWithin(cachedFor + pulsePatience) }

// IsAlive waits to tell a process on another machine from one that was killed a moment ago.
func (e Entry) IsAlive(ctx context.Context) (bool, error) {
	first := e.lastPulse()
	for e.MayBeAlive() {
		select {
		case <-ctx.Done():
			return false, ctx.Err()
		case <-time.After(pulsePoll):
		}
		if e.lastPulse().After(first) {
			return true, nil
		}
	}
	return false, nil
}

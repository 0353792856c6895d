// Package report turns a run into one HTML file, which needs no network and no script.
//
// Its size is bounded whatever the run's: charts show at most so many settings, evenly spaced, and say so.
package report

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/solver"
)

// Write reads a run, which may be unfinished or running, and saves its report at path.
// At every instant path is the old file or the whole new one. A path that cannot take a report,
// such as one of the run's own files, is a *solver.InputError.
func Write(ctx context.Context, run *data.Run, path string) error {
	path, err := destination(run, path)
	if err != nil {
		return err
	}
	page, err := compose(ctx, run)
	if err != nil {
		return err
	}
	var html bytes.Buffer
	if err := page.document().Render(&html); err != nil {
		return err
	}
	if err := replace(path, html.Bytes()); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// destination follows a link, and refuses a path where a report would destroy something.
func destination(run *data.Run, path string) (string, error) {
	refuse := func(cause string) (string, error) { return "", &solver.InputError{Place: path, Cause: cause} }
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return refuse("found a folder, expected the name of a file")
	} else if err == nil && !info.Mode().IsRegular() {
		return refuse("found a device or a pipe, expected the name of a file")
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		target = path
	}
	folder := filepath.Dir(target)
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return refuse("there is no folder " + folder)
	}
	for _, own := range []string{"manifest.json", "results.parquet", "imported", "locks"} {
		if own := filepath.Join(run.Dir, own); isSameFile(own, target) || isSameFile(own, folder) {
			return refuse("that would damage the run; choose another file")
		}
	}
	return target, nil
}

func isSameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

func replace(path string, content []byte) error {
	// Not os.CreateTemp, whose files only their owner can read.
	temp := filepath.Join(filepath.Dir(path), fmt.Sprintf(".report-%x.tmp", rand.Uint64()))
	file, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = os.Rename(temp, path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(temp))
	}
	return nil
}

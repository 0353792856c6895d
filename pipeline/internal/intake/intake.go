// Package intake streams the boards of the paths given to --from: text, tables, and folders of either.
package intake

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"strconv"
	"strings"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/solver"
)

const (
	absent    = -1
	stdinPath = "-"
)

// Boards yields the boards of every path, in order. A batch is valid until the next.
// Bad input is a *solver.InputError. What was skipped is noted, in a line or two for all the paths.
func (d *Describer) Boards(ctx context.Context, paths []string) iter.Seq2[*data.Batch, error] {
	return func(yield func(*data.Batch, error) bool) {
		in := intake{ctx: ctx, describer: d, note: d.note, yield: yield}
		if err := in.readPaths(paths); err != nil && !errors.Is(err, errStopped) {
			yield(nil, err)
		}
	}
}

func (in *intake) readPaths(paths []string) error {
	// A mistyped last path should not wait for a long first one.
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil && path != stdinPath {
			return openError(path, err)
		}
	}
	for _, path := range paths {
		before := in.boards
		if err := in.readPath(path); err != nil {
			return err
		}
		if in.boards == before {
			return fault(displayName(path), "found no boards, expected at least one")
		}
	}
	switch {
	case in.filesWithText == 1:
		in.note(in.firstNote)
	case in.filesWithText > 1:
		in.note(fmt.Sprintf("%s (%d files have skipped text)", in.firstNote, in.filesWithText))
	}
	return nil
}

// intake is one call of Boards.
type intake struct {
	ctx       context.Context
	describer *Describer
	note      func(string)
	yield     func(*data.Batch, error) bool

	boards        int
	partition     record // of the file in hand
	filesWithText int
	firstNote     string
}

func (in *intake) readPath(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() && path != stdinPath {
		return in.readFolder(path)
	}
	if err := checkIfPart(path); err != nil {
		return err
	}
	return in.readFile(path)
}

// noteSkipped takes a file's note about skipped text.
func (in *intake) noteSkipped(note string) {
	if note == "" {
		return
	}
	if in.filesWithText == 0 {
		in.firstNote = note
	}
	in.filesWithText++
}

// displayName is a path as it stands in sources and messages.
func displayName(path string) string {
	if path == stdinPath {
		return "stdin"
	}
	return strings.ToValidUTF8(path, "\uFFFD")
}

func source[T int | int64](name string, line T) string {
	return name + ":" + strconv.FormatInt(int64(line), 10)
}

func fault(place, format string, args ...any) error {
	return &solver.InputError{Place: place, Cause: fmt.Sprintf(format, args...)}
}

// openError blames the input for a path that cannot be opened.
func openError(path string, err error) error {
	var failed *fs.PathError
	if errors.As(err, &failed) {
		err = failed.Err
	}
	return fault(displayName(path), "%v", err)
}

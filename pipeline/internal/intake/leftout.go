package intake

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/boardmill/boardmill/data"
)

// The search for boards that a folder's files leave out is bounded, since the folder may be a whole home directory.
const (
	searchDepth   = 2       // below this, only files with the extension of a test or a table are opened
	searchBytes   = 4 << 20 // of each file: enough for the largest board
	searchFinds   = 100
	searchFolders = 100_000
)

var errEnough = errors.New("searched enough")

// findLeftOut describes the files in and below dir that hold boards and were not chosen, or returns "".
func (in *intake) findLeftOut(dir string, chosen []string) string {
	read := make(map[string]bool, len(chosen))
	for _, path := range chosen {
		read[path] = true
	}
	notRun := func(folder string, _ int) bool {
		_, isRun := runFolder(folder)
		return !isRun
	}
	var found []string
	folders := 0
	// What cannot be listed was not asked for.
	err := walk(in.ctx, dir, notRun, func(files []string, depth int, _ error) error {
		if depth > searchDepth {
			files = withExtension(files, slices.Concat(textExtensions, tableExtensions)...)
		}
		for _, path := range files {
			if len(found) < searchFinds && !read[path] && mayBeMeant(path) && in.fileHoldsBoard(path) {
				found = append(found, displayName(path))
			}
		}
		folders++
		if len(found) == searchFinds || folders > searchFolders {
			return errEnough
		}
		return nil
	})
	switch {
	case len(found) == 0 && errors.Is(err, errEnough):
		return fmt.Sprintf("whatever lies beyond its first %d folders, which was not searched", searchFolders)
	case len(found) == 0:
		return ""
	case errors.Is(err, errEnough):
		return fmt.Sprintf("%d or more files hold boards, such as %s; give them their own --from", len(found), found[0])
	case len(found) == 1:
		return found[0] + " holds boards; give it its own --from"
	}
	return fmt.Sprintf("%d files hold boards, such as %s; give them their own --from", len(found), found[0])
}

// mayBeMeant is false of answers, and of hidden files other than tests.
func mayBeMeant(path string) bool {
	extension := filepath.Ext(path)
	return extension == ".in" || !isHidden(path) && extension != ".ans" && extension != ".out"
}

func (in *intake) fileHoldsBoard(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || in.ctx.Err() != nil {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	return in.holdsBoard(path, io.LimitReader(file, searchBytes), file)
}

func (in *intake) holdsBoard(path string, stream io.Reader, file *os.File) bool {
	silent := &Describer{puzzle: in.describer.puzzle}
	probe := intake{ctx: in.ctx, describer: silent, yield: func(*data.Batch, error) bool { return false }}
	return errors.Is(probe.readStream(path, stream, file), errStopped)
}

package intake

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	textExtensions  = []string{".in", ".txt"}
	tableExtensions = []string{".parquet", ".jsonl", ".csv"}
	shardName       = regexp.MustCompile(`^(.*)-\d{5}-of-(\d{5})\.parquet$`)
)

func (in *intake) readFolder(dir string) error {
	if run, found := runFolder(dir); found {
		return in.readRun(run)
	}
	files, err := chooseFiles(dir)
	if err != nil {
		return err
	}
	if err := checkShards(files); err != nil {
		return err
	}
	for _, file := range files {
		if err := in.readFile(file); err != nil {
			return err
		}
	}
	leftOut := in.findLeftOut(dir, files)
	switch {
	case len(files) == 0 && leftOut != "":
		return fault(displayName(dir), "found no .in or .txt files, expected some: %s", leftOut)
	case len(files) == 0:
		return fault(displayName(dir), "found no boards, expected .in or .txt files, tables, or a run or export folder")
	case leftOut != "":
		in.note("left out of " + displayName(dir) + ": " + leftOut)
	}
	return in.ctx.Err()
}

// chooseFiles returns the first of these that a folder has: a Parquet export's shards, its own text files,
// its own tables, or the judge tests in its subfolders.
func chooseFiles(dir string) ([]string, error) {
	files, folders, err := list(dir)
	if err != nil {
		return nil, err
	}
	inData, _, _ := list(filepath.Join(dir, "data")) // most folders have none
	shards := slices.DeleteFunc(inData, func(path string) bool { return !shardName.MatchString(path) })
	for _, chosen := range [][]string{shards, withExtension(files, textExtensions...), withExtension(files, tableExtensions...)} {
		if len(chosen) > 0 {
			return chosen, nil
		}
	}
	var tests []string
	for _, folder := range folders {
		if files, _, err = list(folder); err != nil {
			return nil, err
		}
		tests = append(tests, withExtension(files, ".in")...)
	}
	return tests, nil
}

// list returns the paths in a folder in natural order, without hidden ones such as the "._1.in" that macOS leaves.
func list(dir string) (files, folders []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, nil, openError(dir, err)
	}
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return compareNaturally(a.Name(), b.Name()) })
	for _, entry := range entries {
		path, isDir := filepath.Join(dir, entry.Name()), entry.IsDir()
		if entry.Type()&fs.ModeSymlink != 0 {
			info, err := os.Stat(path)
			isDir = err == nil && info.IsDir()
		}
		switch {
		case strings.HasPrefix(entry.Name(), "."):
		case isDir:
			folders = append(folders, path)
		default:
			files = append(files, path)
		}
	}
	return files, folders, nil
}

func withExtension(paths []string, extensions ...string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return !slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
	})
}

// compareNaturally orders runs of digits by their value, so that 2.in comes before 10.in.
func compareNaturally(a, b string) int {
	for a != "" && b != "" {
		restA, restB := strings.TrimLeft(a, "0123456789"), strings.TrimLeft(b, "0123456789")
		var order int
		if restA == a || restB == b {
			order, restA, restB = cmp.Compare(lower(a[0]), lower(b[0])), a[1:], b[1:]
		} else {
			numberA, numberB := strings.TrimLeft(a[:len(a)-len(restA)], "0"), strings.TrimLeft(b[:len(b)-len(restB)], "0")
			order = cmp.Or(cmp.Compare(len(numberA), len(numberB)), cmp.Compare(numberA, numberB))
		}
		if order != 0 {
			return order
		}
		a, b = restA, restB
	}
	return cmp.Compare(len(a), len(b))
}

func lower(c byte) byte {
	if c >= 'A' && c <= 'Z' {
		return c - 'A' + 'a'
	}
	return c
}

// checkShards refuses a split that lacks one of the files its names count, as after a broken download.
func checkShards(files []string) error {
	found := map[[2]string]int{}
	for _, file := range files {
		if match := shardName.FindStringSubmatch(file); match != nil {
			found[[2]string(match[1:])]++
		}
	}
	for _, file := range files {
		if match := shardName.FindStringSubmatch(file); match != nil {
			if expected, _ := strconv.Atoi(match[2]); found[[2]string(match[1:])] < expected {
				return fault(displayName(file), "found %d of this split's files, expected %d", found[[2]string(match[1:])], expected)
			}
		}
	}
	return nil
}

// The search for boards that a folder's files leave out is bounded, since the folder may be a whole home directory.
const (
	searchDepth = 2
	searchBytes = 4 << 20 // of each file: enough for the largest board
	searchFinds = 100
)

// findLeftOut describes the files in and below dir that hold boards and were not chosen, or returns "".
func (in *intake) findLeftOut(dir string, chosen []string) string {
	read := make(map[string]bool, len(chosen))
	for _, path := range chosen {
		read[path] = true
	}
	var found []string
	var search func(dir string, depth int)
	search = func(dir string, depth int) {
		files, folders, _ := list(dir) // what cannot be listed was not asked for
		for _, path := range files {
			if len(found) < searchFinds && !read[path] && filepath.Ext(path) != ".ans" && in.fileHoldsBoard(path) {
				found = append(found, displayName(path))
			}
		}
		for _, folder := range folders {
			if _, isRun := runFolder(folder); depth < searchDepth && !isRun {
				search(folder, depth+1)
			}
		}
	}
	search(dir, 0)
	switch len(found) {
	case 0:
		return ""
	case 1:
		return found[0] + " holds boards; give it its own --from"
	case searchFinds:
		return fmt.Sprintf("%d or more files hold boards, such as %s; give them their own --from", len(found), found[0])
	}
	return fmt.Sprintf("%d files hold boards, such as %s; give them their own --from", len(found), found[0])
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

var errFound = errors.New("found a board")

func (in *intake) holdsBoard(path string, stream io.Reader, file *os.File) bool {
	probe := intake{ctx: in.ctx, puzzle: in.puzzle, visit: func(Board) error { return errFound }}
	return errors.Is(probe.readStream(path, stream, file), errFound)
}

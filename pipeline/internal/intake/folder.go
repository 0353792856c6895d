package intake

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/maruel/natural"
)

var (
	textExtensions  = []string{".in", ".txt"}
	tableExtensions = []string{".parquet", ".jsonl", ".csv"}
	inputName       = regexp.MustCompile(`(?s)^(.*)input([^/\\]*\.txt)$`)
	shardName       = regexp.MustCompile(`^(.*)-\d{5}-of-(\d{5})\.parquet$`)
)

func (in *intake) readFolder(dir string) error {
	if run, found := runFolder(dir); found {
		return in.readRun(run)
	}
	files, err := in.chooseFiles(dir)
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

// chooseFiles returns the first kind of file that a folder has.
func (in *intake) chooseFiles(dir string) ([]string, error) {
	inData, _, _ := list(filepath.Join(dir, "data")) // most folders have none
	shards := slices.DeleteFunc(inData, func(path string) bool { return isHidden(path) || !shardName.MatchString(path) })
	if len(shards) > 0 {
		return shards, nil
	}
	for _, kind := range []struct {
		extensions []string
		enter      folderTest
	}{
		{textExtensions, func(string, int) bool { return false }},
		{tableExtensions, inPartition},
		{[]string{".in"}, func(_ string, depth int) bool { return depth == 1 }},
		{[]string{".in"}, func(string, int) bool { return true }},
		{[]string{".json", ".ndjson"}, inPartition}, // last, as many a folder has a note in JSON
	} {
		var chosen []string
		err := walk(in.ctx, dir, kind.enter, func(files []string, _ int, err error) error {
			chosen = append(chosen, slices.DeleteFunc(withExtension(files, kind.extensions...), isHidden)...)
			return err
		})
		if err != nil || len(chosen) > 0 {
			return withoutOutputs(chosen), err
		}
	}
	return nil, nil
}

// withoutOutputs drops each file such as output1.txt that has an input1.txt beside it, as it holds answers.
func withoutOutputs(files []string) []string {
	outputs := map[string]bool{}
	for _, file := range files {
		if match := inputName.FindStringSubmatch(foldCase(file)); match != nil {
			outputs[match[1]+"output"+match[2]] = true
		}
	}
	return slices.DeleteFunc(files, func(file string) bool { return outputs[foldCase(file)] })
}

// folderTest says whether to enter a folder, at a depth that is 1 for those in the top one.
type folderTest func(folder string, depth int) bool

func inPartition(folder string, _ int) bool { return isPartition(folder) }

// walk visits the files of dir and then of the folders below it, or the error in listing them.
// It follows links, but not in circles.
func walk(ctx context.Context, dir string, enter folderTest, visit func(files []string, depth int, err error) error) error {
	var descend func(dir string, above []fs.FileInfo) error
	descend = func(dir string, above []fs.FileInfo) error {
		info, _ := os.Stat(dir) // list reports a failure
		if slices.ContainsFunc(above, func(ancestor fs.FileInfo) bool { return os.SameFile(ancestor, info) }) {
			return nil
		}
		files, folders, err := list(dir)
		if err := cmp.Or(visit(files, len(above), err), ctx.Err()); err != nil {
			return err
		}
		for _, folder := range folders {
			if !enter(folder, len(above)+1) {
				continue
			}
			if err := descend(folder, append(above, info)); err != nil {
				return err
			}
		}
		return nil
	}
	return descend(dir, nil)
}

// systemFolders may be closed to the user, or hold stale copies.
var systemFolders = []string{"lost+found", "system volume information", "$recycle.bin", "__macosx", "@eadir"}

// isHidden is true of dot files such as macOS's "._1.in", of Office's lock files, and of what systems put in a folder.
func isHidden(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || slices.Contains(systemFolders, name)
}

// list returns the paths in a folder in natural order, without hidden folders.
func list(dir string) (files, folders []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, nil, openError(dir, err)
	}
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int {
		return natural.Compare(foldCase(a.Name()), foldCase(b.Name()))
	})
	for _, entry := range entries {
		path, isDir := filepath.Join(dir, entry.Name()), entry.IsDir()
		if entry.Type()&fs.ModeSymlink != 0 {
			info, err := os.Stat(path)
			isDir = err == nil && info.IsDir()
		}
		if !isDir {
			files = append(files, path)
		} else if !isHidden(path) {
			folders = append(folders, path)
		}
	}
	return files, folders, nil
}

func withExtension(paths []string, extensions ...string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return !slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
	})
}

// foldCase lowers ASCII letters alone, so that names in any encoding keep their order.
func foldCase(name string) string {
	folded := []byte(name)
	for i, c := range folded {
		if c >= 'A' && c <= 'Z' {
			folded[i] += 'a' - 'A'
		}
	}
	return string(folded)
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
			expected, _ := strconv.Atoi(match[2])
			if count := found[[2]string(match[1:])]; count < expected {
				return fault(displayName(file), "found %d of this split's files, expected %d", count, expected)
			}
		}
	}
	return nil
}

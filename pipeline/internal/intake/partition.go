package intake

import (
	"net/url"
	"path/filepath"
	"strings"
)

// A partitioned table, as Hive has it, keeps some columns in the names of its folders: height=8/width=8/part-0.parquet.

func isPartition(folder string) bool { return strings.Contains(filepath.Base(folder), "=") }

// partitionOf returns the columns that the folders right above a file give to all its rows. The file's own come first.
// The folders count as they were named, and then as they are behind any links.
func partitionOf(path string) (partition record) {
	if path == stdinPath {
		return partition
	}
	path, _ = filepath.Abs(path) // where any of these fails, there is no partition to find
	realFolder, _ := filepath.EvalSymlinks(filepath.Dir(path))
	realPath, _ := filepath.EvalSymlinks(path)
	for _, folder := range []string{filepath.Dir(path), realFolder, filepath.Dir(realPath)} {
		for ; isPartition(folder); folder = filepath.Dir(folder) {
			heading, text, _ := strings.Cut(filepath.Base(folder), "=")
			if unescaped, err := url.PathUnescape(text); err == nil {
				text = unescaped
			}
			if column := columnOf(heading); column != absent && partition[column].text == nil {
				partition[column].text = []byte(text)
			}
		}
	}
	return partition
}

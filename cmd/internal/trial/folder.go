package trial

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/maruel/natural"

	"github.com/boardmill/boardmill/solver"
)

// naming is a way to name the files of a test. Its groups are the start of the stem, the mark of an answer, and the stem's end.
type naming struct{ *regexp.Regexp }

func byExtension() naming { return naming{regexp.MustCompile(`(?i)^(.*)\.(?:in|(ans|out))()$`)} }
func byWord() naming      { return naming{regexp.MustCompile(`(?i)^(.*)(?:in|(out))put([^/\\]*)\.txt$`)} }

// test is an input file and the answer files beside it.
type test struct {
	input   string
	answers []string
}

// testsAmong returns a test for each input file, in natural order.
func (n naming) testsAmong(files []string) (tests []test) {
	stemOf := func(path string) string { return n.ReplaceAllString(path, "$1/$3") }
	answers := map[string][]string{}
	for _, path := range slices.SortedFunc(slices.Values(files), natural.Compare) {
		switch match := n.FindStringSubmatch(path); {
		case match == nil:
		case match[2] == "":
			tests = append(tests, test{input: path})
		default:
			answers[stemOf(path)] = append(answers[stemOf(path)], path)
		}
	}
	for i := range tests {
		tests[i].answers = answers[stemOf(tests[i].input)]
	}
	return tests
}

// findTests takes names such as input1.txt only where there is no .in file.
func findTests(paths []string) (tests []test, unanswered []string, err error) {
	seen := map[string]bool{} // the paths may overlap
	for _, root := range paths {
		files, err := listFiles(root)
		if err != nil {
			return nil, nil, err
		}
		found := byExtension().testsAmong(files)
		if found == nil {
			found = byWord().testsAmong(files)
		}
		for _, t := range found {
			switch {
			case seen[t.input]:
			case t.answers == nil:
				unanswered = append(unanswered, t.input)
			default:
				tests = append(tests, t)
			}
			seen[t.input] = true
		}
	}
	if len(tests) == 0 {
		const cause = "found no .in file with an .ans or .out file beside it, and no pair such as input1.txt and output1.txt; " +
			"to test a program, name it after --"
		return nil, nil, &solver.InputError{Place: strings.Join(paths, ", "), Cause: cause}
	}
	return tests, unanswered, nil
}

// listFiles looks at any depth of a folder, and skips hidden names such as the "._1.in" that macOS leaves.
// For a file, it adds those that may hold its answer.
func listFiles(root string) (files []string, err error) {
	info, err := os.Stat(root)
	if err != nil {
		return nil, &solver.InputError{Place: root, Cause: errors.Unwrap(err).Error()}
	}
	if !info.IsDir() {
		stem := strings.TrimSuffix(root, filepath.Ext(root))
		for _, path := range []string{root, stem + ".ans", stem + ".out", byWord().ReplaceAllString(root, "${1}output$3.txt")} {
			if _, err := os.Stat(path); err == nil {
				files = append(files, path)
			}
		}
		return files, nil
	}
	// The separator makes WalkDir follow a root that is a link.
	start := filepath.Clean(root) + string(filepath.Separator)
	err = filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
		hidden := err == nil && path != start && strings.HasPrefix(entry.Name(), ".")
		switch {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case err == nil && !hidden && !entry.IsDir():
			files = append(files, path)
		}
		return err
	})
	return files, err
}

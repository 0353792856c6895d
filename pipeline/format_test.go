package pipeline

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/data"
)

// Each folder in testdata/formatN was written in that format version, and its rows, as Polars reads them, are beside it.
// They stand for users' runs: never write them again.
func TestRunsOfEveryFormatVersionOpenAndResume(t *testing.T) {
	listings := must(filepath.Glob("testdata/format*/*.jsonl"))
	if len(listings) == 0 {
		t.Fatal("no stored runs")
	}
	for _, listing := range listings {
		dir := t.TempDir()
		if err := os.CopyFS(dir, os.DirFS(strings.TrimSuffix(listing, ".jsonl"))); err != nil {
			t.Fatal(err)
		}
		lines := func() (lines []string) {
			for _, row := range loadRows(dir) {
				lines = append(lines, string(must(row.MarshalJSON()))+"\n")
			}
			return lines
		}
		stored := lines()
		if strings.Join(stored, "") != string(must(os.ReadFile(listing))) {
			t.Errorf("%s: read other rows", listing)
		}
		summary := must(Run(t.Context(), Config{Dir: dir}))
		finished := lines()
		if planned := must(data.Open(dir)).Manifest.Planned(); int64(len(finished)) != planned || summary.Attempted != planned-int64(len(stored)) {
			t.Errorf("%s: %d rows after %+v", listing, len(finished), summary)
		}
		for _, line := range stored {
			if !strings.Contains(strings.Join(finished, ""), line) {
				t.Errorf("%s: resuming changed %s", listing, line)
			}
		}
	}
}

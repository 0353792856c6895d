package main

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/data"
)

// sayAndExit runs a command in this process, and checks its exit code and that its output has each phrase.
func sayAndExit(t *testing.T, code int, args []string, phrases ...string) {
	t.Helper()
	var output strings.Builder
	a := &app{stdin: strings.NewReader(""), stdout: &output, stderr: &output}
	if got := a.execute(t.Context(), args); got != code {
		t.Fatalf("%v exits with %d, want %d:\n%s", args, got, code, &output)
	}
	for _, phrase := range phrases {
		if !strings.Contains(output.String(), phrase) {
			t.Errorf("%v does not say %q:\n%s", args, phrase, &output)
		}
	}
}

// editedRun makes a princess run of 30 boards in one part, and stores its rows again, edited and well checksummed.
func editedRun(t *testing.T, edit func(rows []data.Row)) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "run")
	sayAndExit(t, 0, []string{"run", "princess", "-n", "30", "-o", dir})
	writer, err := data.OpenWriter(t.Context(), dir, data.Shard{})
	if err != nil {
		t.Fatal(err)
	}
	part := writer.Parts()[0]
	rows, err := writer.Load(part)
	if err != nil {
		t.Fatal(err)
	}
	edit(rows)
	block, err := new(data.Encoder).Encode(rows)
	if err := errors.Join(err, writer.Commit(part, []*data.Block{block}), writer.Close()); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestVerifyNamesWrongRows(t *testing.T) {
	dir := editedRun(t, func(rows []data.Row) {
		for i := range rows[5:] {
			rows[5+i].GroupCount.Small++
		}
	})
	sayAndExit(t, exitFailed, []string{"verify", dir},
		"has 25 faults", "part-0000000000000.parquet: id 5: its count is", "and 5 more wrong rows", "delete these parts")
	sayAndExit(t, exitFailed, []string{"verify", dir, "--json"},
		`"solved":30,"proven":0,"solved_again":5,"unchecked":25,"faults":["`, `,"and 5 more wrong rows"]}`)
}

func TestUnsolvedRowsAreSaidPlainly(t *testing.T) {
	dir := editedRun(t, func(rows []data.Row) {
		rows[1].Status = data.Timeout
		rows[2].Status, rows[2].Error = data.Failed, "over the memory limit"
		rows[3].Status, rows[3].Error = data.Failed, "\x1b[2J"
	})
	sayAndExit(t, 0, []string{"show", dir, "1"}, "\ntimeout: the count is unknown\n", "--retry")
	sayAndExit(t, 0, []string{"show", dir, "2"}, "\nfailed: over the memory limit\n", "--retry")
	sayAndExit(t, 0, []string{"show", dir, "3"}, `failed: \x1b[2J`)
	sayAndExit(t, 0, []string{"verify", dir}, "27 solved, 1 timeout, 2 failed", "OK")
	sayAndExit(t, 0, []string{"export", dir, "-o", dir + "-out"}, "Left out 3 rows: 1 timeout, 2 failed.")
}

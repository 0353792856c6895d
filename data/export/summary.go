package export

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Summary says what became of the boards. Each is in one of the splits, or in one of the counts.
type Summary struct {
	Splits     []Split // in the order given
	Duplicates int64   // left out by Unique
	Timeout    int64   // left out by Status
	Failed     int64   // left out by Status
	ToDo       int64   // boards that have no row yet

	Solved    int64 // left out by Status
	Unmatched int64 // left out by Where
	Surplus   int64 // left out by Balance and Limit; once Limit alone is reached, Where is no longer tried, and its rows count here

	ToDoByRun []int64  // ToDo, for each run of the study
	Notes     []string // what the user may not expect of the dataset, each a sentence
}

// Split is one share of a dataset.
type Split struct {
	Name string
	Rows int64
}

// Rows returns the number of rows in the dataset.
func (s *Summary) Rows() (rows int64) {
	for _, split := range s.Splits {
		rows += split.Rows
	}
	return rows
}

// explain notes what fell short, or returns an error if there is nothing to export.
func (j *job) explain() error {
	s := &j.summary
	if s.Rows() == 0 {
		return j.nothingToExport()
	}
	if s.Rows() < j.options.Limit {
		rows := humanize.Comma(s.Rows()) + " " + english.PluralWord(int(s.Rows()), "row", "")
		j.note("Only %s matched, and --limit asks for %s.", rows, humanize.Comma(j.options.Limit))
	}
	for _, split := range s.Splits {
		if split.Rows == 0 {
			j.note("The split %s is empty: no class fell in its share.", split.Name)
		}
	}
	if s.Timeout+s.Failed > 0 {
		j.note("Unsolved boards tend to be the hard ones, so the dataset leans toward easy boards.")
	}
	return nil
}

func (j *job) nothingToExport() error {
	var dirs []string
	for _, run := range j.study.Runs {
		dirs = append(dirs, run.Dir)
	}
	s := &j.summary
	subject := strings.Join(dirs, ", ") + " " + english.PluralWord(len(dirs), "has", "have")
	switch unsolved := s.Timeout + s.Failed; {
	case s.Unmatched > 0 && unsolved > 0:
		return fmt.Errorf("%s no board to export: 0 of %s solved rows matched --where; --status all also tries the %s unsolved",
			subject, humanize.Comma(s.Unmatched), humanize.Comma(unsolved))
	case s.Unmatched > 0:
		return fmt.Errorf("%s no board to export: 0 of %s rows matched --where", subject, humanize.Comma(s.Unmatched))
	}
	return fmt.Errorf("%s no board to export with --status %s: %d solved, %d timed out, %d failed, %d still to do",
		subject, j.options.Status, s.Solved, s.Timeout, s.Failed, s.ToDo)
}

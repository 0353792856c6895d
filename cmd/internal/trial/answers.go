package trial

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/cmd/internal/terminal"
	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/boardtext"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// maxAnswerFile is room for the answers of about a million boards.
const maxAnswerFile = 16 << 20

// AnswerReport is what a check of answer files found. Its Results have every board.
type AnswerReport struct {
	Report
	Files      int64    // the answer files
	Faults     []string // a line for each wrong answer
	Unanswered []string // the input files with no answer file
}

// CheckAnswers solves the input files in config.Files, which are folders or such files, and compares the answer files beside them.
// A file of several boards has an answer for each, in order.
func CheckAnswers(ctx context.Context, config pipeline.SolveConfig, progress func(done, total int64)) (*AnswerReport, error) {
	tests, unanswered, err := findTests(config.Files)
	if err != nil {
		return nil, err
	}
	config.Files = nil
	for _, t := range tests {
		config.Files = append(config.Files, t.input)
	}
	report := &AnswerReport{Report: Report{Puzzle: config.Puzzle}, Unanswered: unanswered}
	var boards []*data.Row // of the test in hand
	done := 0
	finishTest := func() error {
		err := report.compare(tests[done], boards)
		boards, done = nil, done+1
		progress(int64(done), int64(len(tests)))
		return err
	}
	err = pipeline.Solve(ctx, config, func(rows []data.Row) error {
		for _, row := range rows {
			if len(boards) > 0 && fileOf(&row) != fileOf(boards[0]) {
				if err := finishTest(); err != nil {
					return err
				}
			}
			row.Cells, row.Facings = slices.Clone(row.Cells), slices.Clone(row.Facings)
			boards = append(boards, &row)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return report, finishTest()
}

func fileOf(row *data.Row) string { return row.Source[:strings.LastIndexByte(row.Source, ':')] }

// compare checks a test's answer files against our rows for its boards.
func (r *AnswerReport) compare(t test, boards []*data.Row) error {
	attempts := make([]*Attempt, len(boards))
	for _, path := range t.answers {
		answers, err := readAnswers(path, len(boards))
		if err != nil {
			return err
		}
		r.Files++
		for i, ours := range boards {
			a := &Attempt{Board: Board{Grid: ours.Grid(), ID: ours.ID, Source: path}, Ours: ours, Verdict: OK}
			a.Stdout.Text = answers[i]
			if !mayBeAnswer(ours, answers[i]) {
				a.Verdict = Wrong
				r.Faults = append(r.Faults, faultOf(a, len(boards) > 1))
			}
			if attempts[i] == nil || attempts[i].Verdict == OK {
				attempts[i] = a
			}
		}
	}
	for _, a := range attempts {
		r.Boards++
		r.add(a, true)
	}
	return nil
}

func faultOf(a *Attempt, oneOfSeveral bool) string {
	fault := fmt.Sprintf("%s: wrong: expected %s, found %s", a.Name(), expected(a.Ours), orNothing(cell(a.Stdout.Text)))
	if oneOfSeveral {
		fault += ", for the board at " + visible(a.Ours.Source)
	}
	return fault
}

// readAnswers returns one text for each board. The last takes all that is left, so that an extra answer is a wrong one.
func readAnswers(path string, boards int) ([]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, &solver.InputError{Place: path, Cause: errors.Unwrap(err).Error()}
	}
	defer func() { _ = file.Close() }() // it was only read
	text, err := io.ReadAll(io.LimitReader(boardtext.Decode(file), maxAnswerFile+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxAnswerFile {
		return nil, &solver.InputError{Place: path, Cause: "found more than " + humanize.IBytes(maxAnswerFile) + ", expected answers"}
	}
	words, answers := strings.Fields(string(text)), make([]string, boards)
	copy(answers, words)
	if len(words) > boards {
		answers[boards-1] = strings.Join(words[boards-1:], " ")
	}
	return answers, nil
}

// Print names each wrong file.
func (r *AnswerReport) Print(w io.Writer) error {
	var text bytes.Buffer
	for _, fault := range r.Faults {
		text.WriteString(fault + "\n")
	}
	if files := terminal.Counted(r.Files, "answer file"); len(r.Faults) > 0 {
		fmt.Fprintf(&text, "Found %s in %s.\n", terminal.Counted(int64(len(r.Faults)), "wrong answer"), files)
	} else {
		fmt.Fprintf(&text, "Found no wrong answer in %s, for %s.\n", files, terminal.Counted(r.Boards, "board"))
	}
	r.printUnproven(&text)
	_, err := text.WriteTo(w)
	return err
}

// Incomplete returns an error if an input file has no answer file.
func (r *AnswerReport) Incomplete() error {
	if len(r.Unanswered) == 0 {
		return nil
	}
	const mostNamed = 10
	names := r.Unanswered
	if more := len(names) - mostNamed; more > 0 {
		names = append(names[:mostNamed:mostNamed], fmt.Sprintf("%d more", more))
	}
	missing := ".ans or .out"
	if strings.HasSuffix(names[0], ".txt") {
		missing = "output"
	}
	return &solver.InputError{Cause: "found no " + missing + " file beside " + english.WordSeries(names, "and")}
}

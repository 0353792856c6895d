package export

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/boardtext"
	"github.com/boardmill/boardmill/solver"
)

// fileFormat writes a folder for each split, with a file for each row's question, and perhaps one for its answer.
// They are not synced, which would take milliseconds a board.
type fileFormat struct {
	job            *job
	writeQuestion  func(context.Context, *bufio.Writer, *data.Row) // stops if its context ends, and leaves errors to Flush
	questionSuffix string
	answerSuffix   string // empty for no answers

	mu         sync.Mutex
	rules      map[uint64]bool // of the rows that were written
	unanswered bool
}

func newFileFormat(j *job, questionSuffix, answerSuffix string) (*fileFormat, error) {
	if j.labels != nil {
		return nil, badFlag("--labels", "adds columns, and --format %s has none", j.options.Format)
	}
	return &fileFormat{
		job: j, rules: map[uint64]bool{},
		writeQuestion: writeJudgeInput, questionSuffix: questionSuffix, answerSuffix: answerSuffix,
	}, nil
}

func writeJudgeInput(_ context.Context, w *bufio.Writer, row *data.Row) {
	_, _ = w.Write(boardtext.Append(w.AvailableBuffer(), row.Setting.Puzzle, row.Grid()))
}

func newJudge(j *job) (format, error) { return newFileFormat(j, ".in", ".ans") }

// newOJ lays tests out as online-judge-tools looks for them.
func newOJ(j *job) (_ format, err error) {
	if j.options.Split != "" {
		return nil, badFlag("--split", "does not apply to --format oj, which has the one folder test; --format judge has splits")
	}
	if j.shares, err = parseShares("test=100"); err != nil {
		return nil, err
	}
	return newFileFormat(j, ".in", ".out")
}

func newLP(j *job) (format, error) {
	f, err := newFileFormat(j, ".lp", "")
	if err != nil {
		return nil, err
	}
	if puzzle := j.study.Runs[0].Manifest.Puzzle; puzzle != solver.CCTV {
		return nil, badFlag("--format", "found lp, which cannot state %s: its answer is a count, not an optimum", puzzle)
	}
	f.writeQuestion = writeCCTVModel
	return f, nil
}

func (f *fileFormat) write(scan func(partWriter) error) error {
	for _, name := range f.job.shares.names {
		if err := os.Mkdir(filepath.Join(f.job.dir, name), 0o777); err != nil {
			return err
		}
	}
	err := scan(f.writePart)
	if len(f.rules) > 1 {
		f.job.note("The rows differ in --group-size or --min-s, which a judge's input does not state, " +
			"so one input may have two answers. Choose one rule with --where.")
	}
	if f.unanswered && f.answerSuffix != "" {
		f.job.note("Unsolved boards have no %s file.", f.answerSuffix)
	}
	return err
}

func (f *fileFormat) writePart(ctx context.Context, part *chosenPart) error {
	prefix := f.prefix(part.stored.RunIndex)
	buffer := bufio.NewWriterSize(nil, 1<<16)
	return part.each(ctx, func(_ int, entries []entry) error {
		f.notice(entries)
		for _, entry := range entries {
			row := entry.Row
			path := filepath.Join(f.job.dir, entry.split, prefix+strconv.FormatInt(row.ID, 10))
			err := writeNew(path+f.questionSuffix, buffer, func() { f.writeQuestion(ctx, buffer, row) })
			if err == nil && f.answerSuffix != "" && row.Status == data.Solved {
				err = writeNew(path+f.answerSuffix, buffer, func() { _, _ = buffer.WriteString(row.Answer().String() + "\n") })
			}
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
		}
		return nil
	})
}

// prefix returns how the names of a run's files start. It makes none a hidden file, which --from and shells would pass over.
func (f *fileFormat) prefix(run int) string {
	names := f.job.study.Names
	switch {
	case len(names) == 1:
		return ""
	case strings.HasPrefix(names[run], "."), strings.HasPrefix(names[run], "~$"):
		return "_" + names[run] + "-"
	}
	return names[run] + "-"
}

// notice keeps what write may have to warn of.
func (f *fileFormat) notice(entries []entry) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, entry := range entries {
		f.rules[ruleOf(entry.Row.Setting)] = true
		f.unanswered = f.unanswered || entry.Row.Status != data.Solved
	}
}

// writeNew makes a file of what fill writes to buffer.
// It replaces no file: the names of two runs may differ only by case, which some file systems ignore.
func writeNew(path string, buffer *bufio.Writer, fill func()) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	buffer.Reset(file)
	fill()
	return errors.Join(buffer.Flush(), file.Close())
}

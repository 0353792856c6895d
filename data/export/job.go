package export

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/solver"
	"github.com/dustin/go-humanize/english"
)

// maxReaders bounds memory, since each holds some tens of MB of a part and its output.
const maxReaders = 8

// job is one export: its checked options, and then its progress.
type job struct {
	study    *data.Study
	options  Options
	statuses statusSet
	filter   *data.Filter
	balance  []data.Field
	labels   []data.Field
	shares   *shares
	format   format
	readers  int

	dir     string // where the files go until they are published
	summary Summary
}

type statusSet [data.Failed + 1]bool

var statusSets = map[string]statusSet{
	"solved":   {data.Solved: true},
	"unsolved": {data.Timeout: true, data.Failed: true},
	"all":      {data.Solved: true, data.Timeout: true, data.Failed: true},
}

// newJob checks everything that needs no row.
func newJob(study *data.Study, options Options) (_ *job, err error) {
	options.Format = cmp.Or(options.Format, "parquet")
	options.Status = cmp.Or(options.Status, "solved")
	j := &job{study: study, options: options, statuses: statusSets[options.Status]}
	j.readers = min(runtime.GOMAXPROCS(0), maxReaders)
	open, err := j.checkFormat()
	if err != nil {
		return nil, err
	}
	if j.statuses == (statusSet{}) {
		return nil, badFlag("--status", "found %q, expected solved, unsolved or all", options.Status)
	}
	if options.Limit < 0 {
		return nil, badFlag("--limit", "found %d, expected a whole number from 1", options.Limit)
	}
	if j.shares, err = parseShares(cmp.Or(options.Split, "train=100")); err != nil {
		return nil, err
	}
	if j.filter, err = study.Filter(options.Where); err != nil {
		return nil, err
	}
	if j.balance, err = lookUp(study.Expression, "--balance", options.Balance); err != nil {
		return nil, err
	}
	if j.labels, err = lookUp(study.Field, "--labels", options.Labels); err != nil {
		return nil, err
	}
	j.format, err = open(j)
	return j, err
}

func (j *job) checkFormat() (open func(*job) (format, error), err error) {
	var names []string
	for _, f := range formats {
		names = append(names, f.name)
	}
	i := slices.Index(names, j.options.Format)
	_, mixed := j.study.Puzzle()
	switch {
	case i < 0:
		return nil, badFlag("--format", "found %q, expected %s", j.options.Format, english.WordSeries(names, "or"))
	case j.options.Format == "prompts": // the two limits below are those of the others
	case j.options.Ask != "":
		return nil, badFlag("--ask", "applies only to --format prompts")
	case mixed != nil:
		return nil, fmt.Errorf("%w; only --format prompts takes several puzzles", mixed)
	}
	return formats[i].open, nil
}

// lookUp finds the fields given to a flag, and drops repeats.
func lookUp(find func(flag, name string) (data.Field, error), flag string, names []string) (fields []data.Field, err error) {
	for _, name := range names {
		field, err := find(flag, strings.TrimSpace(name))
		if err != nil {
			return nil, err
		}
		if !slices.Contains(namesOf(fields), field.Name) {
			fields = append(fields, field)
		}
	}
	return fields, nil
}

func namesOf(fields []data.Field) (names []string) {
	for _, field := range fields {
		names = append(names, field.Name)
	}
	return names
}

// tableFields returns the columns of a table: the run's name if there are several, the stored columns, and the labels.
func (j *job) tableFields() ([]data.Field, error) {
	names := namesOf(slices.Concat(data.Columns(j.study.Runs[0].Manifest.Puzzle), j.labels))
	if len(j.study.Runs) > 1 {
		names = slices.Insert(names, 0, "run")
	}
	return lookUp(j.study.Field, "--labels", names)
}

// fieldsIn binds fields to a run.
func fieldsIn(run *data.Run, fields []data.Field) []data.Field {
	bound := make([]data.Field, len(fields))
	for i, field := range fields {
		bound[i] = field.In(run)
	}
	return bound
}

func badFlag(flag, format string, args ...any) error {
	return &solver.InputError{Place: flag, Cause: fmt.Sprintf(format, args...)}
}

func (j *job) note(format string, args ...any) {
	j.summary.Notes = append(j.summary.Notes, fmt.Sprintf(format, args...))
}

// The two readings of the runs.
const (
	choosing = iota
	writing
)

func (j *job) scan(ctx context.Context, reading int64, detail data.Detail, visit func(context.Context, *data.Piece) error) error {
	scan := data.Scan{Detail: detail, Readers: j.readers}
	if j.options.Progress != nil {
		scan.Progress = func(done, total int64) { j.options.Progress((reading*total+done)/2, total) }
	}
	return j.study.Scan(ctx, scan, visit)
}

const batchCells = 1 << 14

// readInBatches passes on a part's rows so few at a time that a signal is seen soon, even where each has a slow label.
func readInBatches(ctx context.Context, part *data.Piece, visit func([]data.Row) error) error {
	return part.Read(func(rows []data.Row) error {
		for len(rows) > 0 {
			count := 0
			for cells := 0; count < len(rows) && cells < batchCells; count++ {
				cells += len(rows[count].Cells)
			}
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := visit(rows[:count]); err != nil {
				return err
			}
			rows = rows[count:]
		}
		return nil
	})
}

// Package export turns the rows of runs into a dataset: tables, prompts, judges' tests, or models for other solvers.
//
// It reads the runs twice. The first reading chooses the rows and their splits, and keeps a few bits for each.
// The second writes the chosen rows, so a format never has to take one back.
package export

import (
	"context"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/internal/stage"
)

// Options are the flags of the export command. The zero value exports every solved row as Parquet, in the split "train".
// Rows are chosen by Status, Where, Unique, then Balance and Limit, in that order.
type Options struct {
	Format string // "parquet", "jsonl", "csv", "judge", "oj", "lp" or "prompts"
	Unique bool   // keep only the first row of each class under rotation and reflection
	Split  string // names and shares, such as "train=80,validation=10,test=10"

	// Progress, if not nil, is called at the start and after each part, one call at a time.
	// It counts the ids of the stored parts, and each of the two readings makes half.
	Progress func(done, total int64)

	Status  string   // "solved", "unsolved" or "all"
	Where   string   // a condition on fields, as for data.Study.Filter
	Balance []string // fields or expressions to spread the rows evenly over, the outermost first
	Limit   int64    // the most rows to keep; 0 for no limit
	Labels  []string // fields to add as columns
	Ask     string   // what prompts ask for: "answer" or "facings"
}

// Write is WriteStudy for one run.
//
// Deprecated: Use WriteStudy.
func Write(ctx context.Context, run *data.Run, out string, options Options) (*Summary, error) {
	study, err := data.NewStudy(ctx, run)
	if err != nil {
		return nil, err
	}
	return WriteStudy(ctx, study, out, options)
}

// WriteStudy exports runs to the folder out, which must be new or empty. The folder appears whole, or on an error not at all.
// The runs may be unfinished or still going. Bad options, or a folder that is taken, give a *solver.InputError.
func WriteStudy(ctx context.Context, study *data.Study, out string, options Options) (_ *Summary, err error) {
	job, err := newJob(study, options)
	if err != nil {
		return nil, err
	}
	if err := data.CheckOutput(out); err != nil {
		return nil, err
	}
	stage, err := stage.New(out, "export")
	if err != nil {
		return nil, err
	}
	defer func() { err = stage.Close(err) }()

	job.dir = stage.Content()
	choices, err := job.choose(ctx, stage.Scratch())
	if err != nil {
		return nil, err
	}
	if err := job.write(ctx, choices); err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if err := stage.Publish(); err != nil {
		return nil, err
	}
	return &job.summary, nil
}

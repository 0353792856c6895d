// Package report turns a run, or a study of several, into one HTML file, which needs no network and no script.
//
// Its size is bounded whatever the run's: charts show at most so many settings, evenly spaced, and say so.
package report

import (
	"cmp"
	"context"

	g "maragu.dev/gomponents"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/solver"
)

// Output says where a report goes, and what it is of.
type Output struct {
	Page    string // the HTML file
	Figures string // a folder for the charts and boards as SVG and the numbers as CSV, which is made if need be; empty for none

	Of    string // as in a stats.Query, but not text; empty for the answer
	Where string // a condition on the rows
}

// Write is WriteStudy for the page of one run.
//
// Deprecated: Use WriteStudy.
func Write(ctx context.Context, run *data.Run, path string) error {
	study, err := data.NewStudy(ctx, run)
	if err != nil {
		return err
	}
	return WriteStudy(ctx, study, Output{Page: path})
}

// WriteStudy reads a study of one puzzle, whose runs may be unfinished or running, and saves its report.
// At every instant each file is the old one or the whole new one. A path that cannot take a report,
// such as one of a run's own files, is a *solver.InputError.
func WriteStudy(ctx context.Context, study *data.Study, output Output) error {
	if output.Figures != "" {
		if err := checkFigures(output); err != nil {
			return err
		}
	}
	path, err := destination(output)
	if err != nil {
		return err
	}
	page, err := compose(ctx, study, output)
	if err != nil {
		return err
	}
	if output.Figures != "" {
		if err := page.writeFigures(ctx, output.Figures); err != nil {
			return err
		}
	}
	return replace(path, page.document().Render)
}

// WriteBoard saves a row's whole board as SVG, drawn as in a report. The row need not have a result.
// The path is treated as a report's.
func WriteBoard(ctx context.Context, row *data.Row, path string) error {
	path, err := destination(Output{Page: path})
	if err := cmp.Or(err, row.Grid().Check(row.Setting.Puzzle)); err != nil {
		return err
	}
	drawing, err := puzzles[row.Setting.Puzzle].picture(ctx, row, solver.MaxSide)
	if err != nil {
		return err
	}
	return replace(path, g.Raw(drawing+"\n").Render)
}

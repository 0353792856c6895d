package report

import (
	"context"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/report/internal/picture"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/princess"
	"github.com/dustin/go-humanize"
)

// puzzle is what a report must know of a puzzle, beyond its fields and its flags.
type puzzle struct {
	one     string            // the singular of the answer's name
	leaders map[string]string // for a flag whose default depends on another flag, that one
	drawn   []string          // the flags that say how boards are drawn, of which a user's own boards have no value
	legend  []picture.Key
	picture func(ctx context.Context, row *data.Row, side int) (string, error)
	detail  func(*data.Row) string // for a picture's caption
}

var puzzles = map[solver.Puzzle]*puzzle{
	solver.CCTV: {
		one:     "blind spot",
		leaders: map[string]string{"size": "layout", "walls": "layout"},
		drawn:   []string{"types", "layout"},
		legend:  picture.CCTVLegend,
		picture: func(_ context.Context, row *data.Row, side int) (string, error) {
			return picture.CCTV(row.Grid(), row.Facings, side), nil
		},
		detail: func(row *data.Row) string { return countOf(row.Nodes, "node") },
	},
	solver.Princess: {
		one:     "group",
		leaders: map[string]string{"min-s": "group-size"},
		drawn:   []string{"s-rate"},
		legend:  picture.PrincessLegend,
		picture: princessPicture,
		detail:  func(row *data.Row) string { return humanize.Comma(int64(row.SCells)) + " S" },
	},
}

func princessPicture(ctx context.Context, row *data.Row, side int) (string, error) {
	var group []int
	if row.Status == data.Solved && row.GroupCount != (solver.Count{}) {
		detail, err := princess.Explain(ctx, row.Grid(), ruleOf(row.Setting), 1)
		if err != nil {
			return "", err
		}
		if len(detail.Groups) > 0 {
			group = detail.Groups[0]
		}
	}
	return picture.Princess(row.Grid(), group, side), nil
}

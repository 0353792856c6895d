package report

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/report/internal/figure"
	"github.com/dustin/go-humanize"
)

// mostDrawn is the rows and columns that a board on the page has at most. Past it, a cell would be smaller than a pixel.
const mostDrawn = 256

// exhibit is a drawn board.
type exhibit struct {
	run                     int
	row                     *data.Row
	names                   []string // of its records
	drawing, title, caption string
	origin                  string // its id, and its setting or its source
}

// exhibits draws the boards that hold a record, each once.
func (s *study) exhibits(ctx context.Context) (exhibits []exhibit, err error) {
	records, err := s.findRecords(ctx)
	if err != nil {
		return nil, err
	}
	names := [recordKinds]string{"least", "greatest", "easiest", "hardest", "timeout", "failed"}
	titles := [recordKinds]string{"fewest " + s.subject, "most " + s.subject, "easiest", "hardest solved", "timed out", "failed"}
	if !s.field.IsAnswer() {
		titles[least], titles[greatest] = "least "+s.subject, "greatest "+s.subject
	}
	for kind, r := range records {
		if !r.held {
			continue
		}
		if i := slices.IndexFunc(exhibits, func(e exhibit) bool { return e.run == r.run && e.row.ID == r.id }); i >= 0 {
			exhibits[i].title += "; " + titles[kind]
			exhibits[i].names = append(exhibits[i].names, names[kind])
			continue
		}
		e := exhibit{run: r.run, names: []string{names[kind]}, title: capitalized(titles[kind])}
		if err := s.draw(ctx, &e, r.id); err != nil {
			return nil, err
		}
		exhibits = append(exhibits, e)
	}
	return exhibits, nil
}

func (s *study) draw(ctx context.Context, e *exhibit, id int64) (err error) {
	run := s.Runs[e.run]
	if e.row, err = run.Row(id); err != nil {
		return err
	}
	board := e.row.Grid()
	if fault := board.Check(s.name); fault != nil {
		part, _ := run.PartOf(id)
		return &data.DamageError{Path: run.Path(part), Cause: fault}
	}
	e.caption = s.resultOf(e.row)
	if max(board.Height, board.Width) > mostDrawn {
		e.caption += fmt.Sprintf("; only the first %d rows and columns are drawn", mostDrawn)
	}
	e.origin = fmt.Sprintf("id %d", id)
	if len(s.Runs) > 1 {
		e.origin += " of " + run.Dir
	}
	e.origin += ": " + cmp.Or(e.row.Source, e.row.Setting.String())
	e.drawing, err = s.puzzle.picture(ctx, e.row, mostDrawn)
	return err
}

func (s *study) resultOf(row *data.Row) string {
	var text string
	answer := row.Answer()
	lower, upper, isBounded := row.Bounds()
	switch {
	case row.Status == data.Failed:
		return row.Error
	case row.Status == data.Solved && answer.Big != nil:
		text = fmt.Sprintf("%.4e %s", new(big.Float).SetInt(answer.Big), s.name.AnswerName())
	case row.Status == data.Solved:
		text = countOf(answer.Small, s.puzzle.one)
	case isBounded:
		text = humanize.Comma(lower) + " to " + countOf(upper, s.puzzle.one)
	default:
		text = "no count"
	}
	text += ", " + s.puzzle.detail(row)
	if row.ElapsedUS < 0 {
		return text
	}
	if row.Status == data.Timeout {
		return text + ", stopped after " + figure.Microseconds.Format(float64(row.ElapsedUS), 3)
	}
	return text + ", " + figure.Microseconds.Format(float64(row.ElapsedUS), 3)
}

package report

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/report/internal/figure"
	"github.com/boardmill/boardmill/data/report/internal/picture"
	"github.com/dustin/go-humanize"
)

// exhibit is a drawn board.
type exhibit struct {
	record
	drawing, title, caption string
	origin                  string // its id, and its setting or its source
	isStrip                 bool   // far wider than tall
}

// exhibits draws the boards that hold a record, each once.
func (s *study) exhibits(ctx context.Context) (exhibits []exhibit, err error) {
	records, err := s.findRecords(ctx)
	if err != nil {
		return nil, err
	}
	titles := [recordKinds]string{"Fewest " + s.answer, "Most " + s.answer, "Easiest", "Hardest solved", "Timed out", "Failed"}
	for kind, r := range records {
		if !r.held {
			continue
		}
		shown := slices.IndexFunc(exhibits, func(e exhibit) bool { return e.run == r.run && e.id == r.id })
		if shown >= 0 {
			exhibits[shown].title += "; " + strings.ToLower(titles[kind])
			continue
		}
		e, err := s.exhibit(ctx, r, titles[kind])
		if err != nil {
			return nil, err
		}
		exhibits = append(exhibits, e)
	}
	return exhibits, nil
}

func (s *study) exhibit(ctx context.Context, r record, title string) (exhibit, error) {
	run := s.Runs[r.run]
	row, err := run.Row(r.id)
	if err != nil {
		return exhibit{}, err
	}
	board := row.Grid()
	if fault := board.Check(s.name); fault != nil {
		part, _ := run.PartOf(row.ID)
		return exhibit{}, &data.DamageError{Path: run.Path(part), Cause: fault, Run: run.Dir}
	}
	e := exhibit{record: r, title: title, caption: s.resultOf(row), isStrip: board.Width > max(16, 3*board.Height)}
	if max(board.Height, board.Width) > picture.MaxSide {
		e.caption += fmt.Sprintf("; only the first %d rows and columns are drawn", picture.MaxSide)
	}
	e.origin = fmt.Sprintf("id %d", row.ID)
	if len(s.Runs) > 1 {
		e.origin += " of " + visible(run.Dir)
	}
	if row.Source != "" {
		e.origin += ": " + visible(row.Source)
	} else {
		e.origin += ": " + row.Setting.String()
	}
	e.drawing, err = s.puzzle.picture(ctx, row)
	return e, err
}

func (s *study) resultOf(row *data.Row) string {
	var text string
	answer := row.Answer()
	switch {
	case row.Status == data.Failed:
		return visible(row.Error)
	case row.Status == data.Solved && answer.Big != nil:
		text = answerText(answer.Big) + " " + s.answer
	case row.Status == data.Solved:
		text = countOf(answer.Small, s.puzzle.one)
	case s.hasBounds():
		text = fmt.Sprintf("%s to %s %s, the widest gap", humanize.Comma(int64(row.LowerBound)), humanize.Comma(int64(row.UpperBound)), s.answer)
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

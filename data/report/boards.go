package report

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/report/internal/figure"
	"github.com/boardmill/boardmill/data/report/internal/picture"
	"github.com/boardmill/boardmill/solver/princess"
	"github.com/dustin/go-humanize"
)

// exhibit is a drawn board.
type exhibit struct {
	chart
	id      int64
	origin  string // its setting or its source
	isStrip bool   // far wider than tall
}

// exhibits draws the boards that hold a record, each once.
func (s *study) exhibits(ctx context.Context) (exhibits []exhibit, err error) {
	titles := [recordKinds]string{"Fewest " + s.answer, "Most " + s.answer, "Easiest", "Hardest solved", "Timed out", "Failed"}
	for kind, record := range s.survey.records {
		if isEffort := kind == leastEffort || kind == greatestEffort; !record.held || isEffort && !s.isTimed() && !s.survey.nodes.varies() {
			continue
		}
		if i := slices.IndexFunc(exhibits, func(e exhibit) bool { return e.id == record.id }); i >= 0 {
			exhibits[i].title += "; " + strings.ToLower(titles[kind])
			continue
		}
		row, drawing, err := s.draw(ctx, record.id)
		if err != nil {
			return nil, err
		}
		e := exhibit{chart: chart{drawing, titles[kind], s.resultOf(&row)}, id: row.ID, origin: visible(row.Source), isStrip: row.Setting.Width > 3*row.Setting.Height && row.Setting.Width > 16}
		if !s.isImported() {
			e.origin = row.Setting.String()
		}
		if max(row.Setting.Height, row.Setting.Width) > picture.MaxSide {
			e.caption += fmt.Sprintf("; only the first %d rows and columns are drawn", picture.MaxSide)
		}
		exhibits = append(exhibits, e)
	}
	return exhibits, nil
}

// draw returns a row, without its cells, and its picture.
func (s *study) draw(ctx context.Context, id int64) (row data.Row, drawing string, err error) {
	found := errors.New("found")
	part, _ := s.run.PartOf(id)
	err = s.run.Read(part, data.Everything, func(rows []data.Row) error {
		for i := range rows {
			if rows[i].ID == id {
				row = rows[i]
				if drawing, err = s.pictureOf(ctx, &row); err != nil {
					return err
				}
				return found
			}
		}
		return nil
	})
	switch {
	case errors.Is(err, found):
		return row, drawing, nil
	case err == nil:
		err = fmt.Errorf("id %d vanished from %s while the report was made", id, s.run.Path(part))
	}
	return row, "", err
}

func (s *study) pictureOf(ctx context.Context, row *data.Row) (string, error) {
	if fault := row.Grid().Check(s.run.Manifest.Puzzle); fault != nil {
		part, _ := s.run.PartOf(row.ID)
		return "", &data.DamageError{Path: s.run.Path(part), Cause: fault}
	}
	if s.isCCTV() {
		return picture.CCTV(row.Grid(), row.Facings), nil
	}
	var group []int
	if row.Status == data.Solved && row.GroupCount != (princess.Count{}) {
		detail, err := princess.Explain(ctx, row.Grid(), ruleOf(row.Setting), 1)
		if err != nil {
			return "", err
		}
		if len(detail.Groups) > 0 {
			group = detail.Groups[0]
		}
	}
	return picture.Princess(row.Grid(), group), nil
}

func (s *study) resultOf(row *data.Row) string {
	var text string
	switch answer := row.Answer(); {
	case row.Status == data.Failed:
		return visible(row.Error)
	case row.Status == data.Solved && answer.Big != nil:
		text = answerText(answer.Big) + " " + s.answer
	case row.Status == data.Solved:
		text = countOf(answer.Small, s.answer[:len(s.answer)-1])
	case s.isCCTV():
		text = fmt.Sprintf("%s to %s %s, the widest gap", humanize.Comma(int64(row.LowerBound)), humanize.Comma(int64(row.UpperBound)), s.answer)
	default:
		text = "no count"
	}
	if s.isCCTV() {
		text += ", " + countOf(row.Nodes, "node")
	} else {
		text += ", " + humanize.Comma(int64(row.SCells)) + " S"
	}
	if row.ElapsedUS >= 0 {
		text += ", " + figure.Microseconds.Format(float64(row.ElapsedUS), 3)
	}
	return text
}

package report

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/report/internal/figure"
	"github.com/dustin/go-humanize"
)

const maxTableRows = 1000

// page is the content of a report.
type page struct {
	*study
	answerCharts, effortCharts []chart
	panelCharts                []chart
	panelCaption               string
	boards                     []exhibit
}

type headline struct{ label, value, detail string }

// chart is a drawing, as markup that holds no text of the user's, and plain text about it.
type chart struct{ drawing, title, caption string }

type table struct {
	headings []string
	rows     [][]string
}

func compose(ctx context.Context, run *data.Run) (*page, error) {
	s, err := newStudy(ctx, run)
	if err != nil {
		return nil, err
	}
	if s.census, err = takeCensuses(ctx, slices.Concat(s.panelSamples(), s.samples)); err != nil {
		return nil, err
	}
	p := &page{study: s, effortCharts: s.effortHistograms()}
	p.answerCharts = slices.Concat(s.trends(s.meanAnswer()), s.heatMaps(s.meanAnswer(), maxHeatMaps), s.distribution())
	p.panelCharts, p.panelCaption = s.panels()
	for _, m := range s.effortMeasures() {
		if len(s.flags) == 2 && !s.isImported() {
			p.effortCharts = append(p.effortCharts, s.heatMaps(m, 1)...)
		} else {
			p.effortCharts = append(p.effortCharts, s.trends(m)...)
		}
	}
	p.boards, err = s.exhibits(ctx)
	return p, err
}

// subject names what the report counts, and what all its boards share.
func (s *study) subject() string {
	subject := fmt.Sprintf("%s of %s boards", s.answer, s.run.Manifest.Puzzle)
	if s.isImported() {
		return subject
	}
	settings := s.run.Manifest.Settings
	shared := strings.Fields(settings[0].String())
	for i := range settings {
		words := strings.Fields(settings[i].String())
		shared = slices.DeleteFunc(shared, func(word string) bool { return !slices.Contains(words, word) })
	}
	if len(shared) > 0 {
		subject += ", at " + strings.Join(shared, " ")
	}
	return subject
}

func (s *study) warnings() (warnings []string) {
	all, planned := &s.all, s.run.Manifest.Planned()
	if all.Boards < planned {
		warnings = append(warnings, fmt.Sprintf("This run is unfinished or still running: %s of %s (%s) are stored.",
			humanize.Comma(all.Boards), countOf(planned, "board"), share(all.Boards, planned)))
	}
	if all.Solved == all.Boards {
		return warnings
	}
	var losses []string
	if all.Timeout > 0 {
		losses = append(losses, fmt.Sprintf("%s (%s) timed out", countOf(all.Timeout, "board"), share(all.Timeout, all.Boards)))
	}
	if all.Failed > 0 {
		losses = append(losses, fmt.Sprintf("%s (%s) failed", countOf(all.Failed, "board"), share(all.Failed, all.Boards)))
	}
	warning := strings.Join(losses, " and ") + ". The figures leave unsolved boards out, and since those are the hard ones, the figures are biased."
	if s.isCCTV() {
		warning += fmt.Sprintf(" The bounds put the mean of all boards at %s.", boundsText(all))
	}
	return append(warnings, warning)
}

func (s *study) headlines() []headline {
	all := &s.all
	if all.Boards == 0 {
		return nil
	}
	headlines := []headline{
		{"boards", humanize.Comma(all.Boards), "in " + countOf(int64(len(s.samples)), s.kind())},
		{"solved", share(all.Solved, all.Boards), fmt.Sprintf("%s timed out, %s failed", humanize.Comma(all.Timeout), humanize.Comma(all.Failed))},
	}
	if all.Solved == 0 {
		return headlines
	}
	interval := "of one board"
	if all.Solved > 1 {
		interval = fmt.Sprintf("± %s at 95%%, sd %s", realText(all.Margin, decimalsOf(all)), spreadText(all))
	}
	return append(headlines,
		headline{"mean " + s.answer, realText(all.Mean, decimalsOf(all)), interval},
		headline{"median", answerText(all.Percentile(50)), "from " + answerText(all.Percentile(0)) + " to " + answerText(all.Percentile(100))})
}

func (s *study) table() table {
	var t table
	samples := spaced(s.samples, maxTableRows)
	t.rows = make([][]string, len(samples))
	add := func(heading string, cell func(*sample) string) {
		t.headings = append(t.headings, heading)
		for i, one := range samples {
			t.rows[i] = append(t.rows[i], cell(one))
		}
	}
	for _, f := range s.flags {
		add(f.name, func(one *sample) string { return f.label(&one.setting) })
	}
	add("boards", func(one *sample) string { return humanize.Comma(one.Boards) })
	add("mean", func(one *sample) string { return realText(one.Mean, decimalsOf(one)) })
	add("± 95%", func(one *sample) string { return realText(one.Margin, decimalsOf(one)) })
	if s.all.Solved < s.all.Boards {
		add("timed out", func(one *sample) string { return share(one.Timeout, one.Boards) })
		add("failed", func(one *sample) string { return share(one.Failed, one.Boards) })
		if s.isCCTV() {
			add("mean of all", func(one *sample) string { return boundsText(one) })
		}
	}
	add("sd", spreadText)
	for i, name := range []string{"min", "p25", "median", "p75", "max"} {
		add(name, func(one *sample) string { return answerText(one.Percentile(25 * i)) })
	}
	if s.isTimed() {
		add("mean time", func(one *sample) string {
			if one.timed == 0 {
				return "-"
			}
			return figure.Microseconds.Format(float64(one.microseconds)/float64(one.timed), 3)
		})
	}
	return t
}

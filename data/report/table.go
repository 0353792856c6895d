package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

const maxTableRows = 1000

const boundNote = "≥ marks a lower bound: the figure could rise if the unsolved boards went on."

type table struct {
	headings []string
	rows     [][]string
}

type column struct {
	heading string
	cell    func(*sample) string
}

func tabulate(samples []*sample, columns []column) table {
	t := table{rows: make([][]string, len(samples))}
	for _, c := range columns {
		t.headings = append(t.headings, c.heading)
		for i, one := range samples {
			t.rows[i] = append(t.rows[i], c.cell(one))
		}
	}
	return t
}

// after returns the table with the columns of a table of one row before its own.
func (t table) after(first table) table {
	joined := table{headings: slices.Concat(first.headings, t.headings)}
	for _, row := range t.rows {
		joined.rows = append(joined.rows, slices.Concat(first.rows[0], row))
	}
	return joined
}

// flagColumns and countColumns start a CSV file.
func flagColumns(flags ...*flag) (columns []column) {
	for _, f := range flags {
		if f.name != "" {
			columns = append(columns, f.column())
		}
	}
	return columns
}

var countColumns = []column{
	{"boards", func(of *sample) string { return whole(of.Boards) }},
	{"solved", func(of *sample) string { return whole(of.Solved) }},
	{"timeout", func(of *sample) string { return whole(of.Timeout) }},
	{"failed", func(of *sample) string { return whole(of.Failed) }},
}

// cell is a flag's value in a setting. A percentage of all the cells comes with the count that it gave.
func (f *flag) cell(one *sample) string {
	value := f.in(one)
	count, isCount := map[string]int{"cameras": one.Setting.Cameras, "walls": one.Setting.Walls}[f.name]
	if value.Percent && isCount && one.Setting.Layout == "" {
		return fmt.Sprintf("%d\u00a0(%s)", count, value.Text)
	}
	return value.Text
}

// nameOf tells a setting from the others.
func (s *study) nameOf(one *sample) string {
	words := make([]string, len(s.flags))
	for i, f := range s.flags {
		words[i] = f.label + " " + f.in(one).Text
	}
	return strings.Join(words, ", ")
}

// settingColumns start a table of the page.
func (s *study) settingColumns() (columns []column) {
	for _, f := range s.flags {
		columns = append(columns, column{f.label, f.cell})
	}
	columns = append(columns, column{"boards", func(one *sample) string { return humanize.Comma(one.Boards) }})
	if s.all.Timeout > 0 {
		columns = append(columns, column{"timed out", func(one *sample) string { return humanize.Comma(one.Timeout) }})
	}
	if s.all.Failed > 0 {
		columns = append(columns, column{"failed", func(one *sample) string { return humanize.Comma(one.Failed) }})
	}
	return columns
}

// listing is a table of the page.
type listing struct {
	table
	note string
}

func (s *study) list(samples []*sample, limit int, note string, columns []column) listing {
	shown := spaced(samples, limit)
	if len(shown) < len(samples) {
		const format = " These are %d of the %d %ss, evenly spaced; boardmill stats lists them all."
		note += fmt.Sprintf(format, len(shown), len(samples), s.kind())
	}
	return listing{tabulate(shown, append(s.settingColumns(), columns...)), strings.TrimSpace(note)}
}

func (s *study) subjectListing() listing {
	var note string
	columns := []column{{"mean", meanText}, {"±\u00a095%", marginText}, {"sd", spreadText}}
	for i, name := range []string{"min", "p25", "median", "p75", "max"} {
		columns = append(columns, column{name, func(one *sample) string { return percentileText(one.Group, 25*i) }})
	}
	if s.all.MeanIsBound() {
		note = boundNote
	} else if s.all.LeavesOutUnsolved() {
		note = "The figures are of the solved boards."
		if s.hasEstimates() {
			note = estimateNote + " The other figures are of the solved boards."
		}
		if s.hasBounds() {
			note += " The last column counts the others too, by their bounds."
			columns = append(columns, column{"mean of all", boundsText})
		}
	}
	return s.list(s.samples, maxTableRows, note, columns)
}

func (s *study) effortListing() listing {
	var note string
	var columns []column
	for _, e := range s.efforts() {
		noun := e.axis.Label[strings.LastIndex(e.axis.Label, " ")+1:]
		for _, q := range quartiles {
			quartile := func(one *sample) string { return e.percentileText(one, q.percent) }
			columns = append(columns, column{q.name + " " + noun, quartile})
		}
		mean := func(one *sample) string { return e.text(one.of(e.field).Mean.Float, one.of(e.field).MeanIsBound()) }
		columns = append(columns, column{"mean " + noun, mean})
		if s.all.of(e.field).MeanIsBound() {
			note = boundNote
		}
	}
	if columns == nil {
		return listing{}
	}
	if s.all.of(gapField).Count() > 0 {
		widest := func(one *sample) string { return percentileText(one.among(gapField, timedOut), 100) }
		columns = append(columns, column{"widest gap", widest})
	}
	timed := slices.DeleteFunc(slices.Clone(s.samples), func(one *sample) bool { return !one.hasEffort() })
	return s.list(timed, maxTableRows/4, note, columns)
}

package report

import (
	"fmt"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
)

const maxTableRows = 1000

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

// after returns the table with a sample's values of some flags before its own columns.
func (t table) after(of *sample, flags ...*flag) table {
	first := tabulate([]*sample{of}, flagColumns(flags...))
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

// nameOf tells a setting from the others.
func (s *study) nameOf(one *sample) string {
	words := make([]string, len(s.flags))
	for i, f := range s.flags {
		words[i] = f.label + " " + f.in(one).Text
	}
	return strings.Join(words, ", ")
}

// list makes a table of the page, whose columns follow those of the flags and the counts.
func (s *study) list(samples []*sample, limit int, note string, figures []column) g.Node {
	var columns []column
	for _, f := range s.flags {
		columns = append(columns, column{f.label, func(one *sample) string { return f.in(one).Text }})
	}
	counts := countColumns
	if s.all.Solved == s.all.Boards {
		counts = counts[:1]
	}
	shown := spaced(samples, limit)
	if len(shown) < len(samples) {
		const format = " These are %d of the %d %ss, evenly spaced; boardmill stats lists them all."
		note += fmt.Sprintf(format, len(shown), len(samples), s.kind())
	}
	return g.If(len(shown) > 0, g.Group{notes(note), tabulate(shown, slices.Concat(columns, counts, figures)).node()})
}

func (s *study) subjectListing() g.Node {
	figure := func(heading, key string) column {
		return column{heading, func(one *sample) string { return one.Text(key) }}
	}
	note, columns := s.all.Caveat(), []column{figure("mean", "mean"), figure("±\u00a095%", "mean_margin"), figure("sd", "stddev")}
	for _, name := range []string{"min", "p25", "median", "p75", "max"} {
		columns = append(columns, figure(name, name))
	}
	if s.all.Text("mean_bounds") != "-" {
		note += " The last column counts them too, by their bounds."
		columns = append(columns, figure("mean of all", "mean_bounds"))
	}
	return s.list(s.samples, maxTableRows, note, columns)
}

func (s *study) effortListing() g.Node {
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
		note = s.all.of(e.field).Caveat()
	}
	if columns == nil {
		return nil
	}
	if s.all.of(gapField).Count() > 0 {
		widest := func(one *sample) string { return one.among(gapField, unsolved).Text("max") }
		columns = append(columns, column{"widest gap", widest})
	}
	timed := slices.DeleteFunc(slices.Clone(s.samples), func(one *sample) bool { return !one.hasEffort() })
	return s.list(timed, maxTableRows/4, note, columns)
}

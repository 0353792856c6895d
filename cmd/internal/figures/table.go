package figures

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/cmd/internal/chart"
	"github.com/boardmill/boardmill/data/stats"
	"github.com/dustin/go-humanize"
	"github.com/rivo/uniseg"
)

const (
	columnGap    = "  "
	headingEvery = 40 // lines, so that a heading is always on the screen
	sparkWidth   = 16
)

// expendable lists the figures that a narrow window leaves out, in that order.
var expendable = [][]string{{"p5", "p95"}, {"p25", "p75"}, {"histogram"}, {"min", "max"}, {"sd"}, {"median"}, {"boards"}}

// column is a heading, and then a cell for each group, all equally wide.
type column []string

func newColumn(heading string, groups []stats.Group, cell func(*stats.Group) string) column {
	c, width := column{heading}, uniseg.StringWidth(heading)
	for i := range groups {
		c = append(c, cell(&groups[i]))
		width = max(width, uniseg.StringWidth(c[i+1]))
	}
	for i := range c {
		c[i] = strings.Repeat(" ", width-uniseg.StringWidth(c[i])) + c[i]
	}
	return c
}

func (c column) heading() string { return strings.TrimSpace(c[0]) }

func lineOf(table []column, line int) string {
	var cells []string
	for _, c := range table {
		cells = append(cells, c[line])
	}
	return strings.Join(cells, columnGap)
}

// table prints a line for each group, with as many figures as fit.
func (p *page) table(summary *stats.Summary) {
	all := new(stats.Pool(summary.Groups...))
	keys, shared := keyColumns(summary)
	figures := figureColumns(summary.Groups, all)
	for _, headings := range expendable {
		if uniseg.StringWidth(lineOf(slices.Concat(keys, figures), 0)) > p.width {
			figures = slices.DeleteFunc(figures, func(c column) bool { return slices.Contains(headings, c.heading()) })
		}
	}
	caption := fmt.Sprintf("%s by %s", p.subject, printable(strings.Join(summary.By, ", ")))
	if len(shared) > 0 {
		caption += ", at " + strings.Join(shared, " ")
	}
	if figures[len(figures)-1].heading() == "histogram" {
		caption += fmt.Sprintf("; histograms span %s..%s", nameIn(all)(all.Percentile(0)), nameIn(all)(all.Percentile(100)))
	}
	p.gap()
	p.sentence("", caption)
	p.sentence("", all.Caveat())
	if all.Text("mean_bounds") != "-" {
		p.sentence("", `"mean of all" is the range that the bounds allow with them counted.`)
	}
	table := slices.Concat(keys, figures)
	for i := range summary.Groups {
		if i%headingEvery == 0 {
			p.gap()
			p.line(lineOf(table, 0))
		}
		p.line(lineOf(table, i+1))
	}
}

// keyColumns returns a column for each value of the key that varies, and the others as text.
func keyColumns(summary *stats.Summary) (table []column, shared []string) {
	var names []string // not all groups have all: only some settings name a layout
	values := map[*stats.Group]map[string]string{}
	for i := range summary.Groups {
		g := &summary.Groups[i]
		values[g] = map[string]string{"layout": "uniform"}
		for _, named := range valuesOf(summary.By, g.Key) {
			values[g][named.name] = named.value
			if !slices.Contains(names, named.name) {
				names = append(names, named.name)
			}
		}
	}
	for _, name := range names {
		c := newColumn(name, summary.Groups, func(g *stats.Group) string { return cmp.Or(values[g][name], "-") })
		if slices.ContainsFunc(c[1:], func(cell string) bool { return cell != c[1] }) {
			table = append(table, c)
		} else {
			shared = append(shared, name+"="+strings.TrimSpace(c[1]))
		}
	}
	return table, shared
}

func figureColumns(groups []stats.Group, all *stats.Group) (table []column) {
	add := func(heading string, cell func(*stats.Group) string) {
		table = append(table, newColumn(heading, groups, cell))
	}
	addFigure := func(heading, figure string) { add(heading, func(g *stats.Group) string { return g.Text(figure) }) }
	add("boards", func(g *stats.Group) string { return humanize.Comma(g.Boards) })
	addFigure("mean", "mean")
	addFigure("±95%", "mean_margin")
	if all.Timeout > 0 {
		add("timeout", func(g *stats.Group) string { return share(g.Timeout, g.Boards) })
	}
	if all.Failed > 0 {
		add("failed", func(g *stats.Group) string { return share(g.Failed, g.Boards) })
	}
	if all.Text("mean_bounds") != "-" {
		addFigure("mean of all", "mean_bounds")
	}
	addFigure("sd", "stddev")
	for _, q := range quantiles {
		addFigure(q.name, q.name)
	}
	if least, most := all.Percentile(0), all.Percentile(100); least != nil {
		spark := func(g *stats.Group) string { return chart.Spark(g.Histogram, least, most, sparkWidth) }
		add(fmt.Sprintf("%-*s", sparkWidth, "histogram"), spark)
	}
	return table
}

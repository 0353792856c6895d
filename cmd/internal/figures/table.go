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
	columnGap     = "  "
	boundsHeading = "mean of all"
	headingEvery  = 40 // lines, so that a heading is always on the screen
	narrowSpark   = 12
	wideSpark     = 32
)

// column is a heading and a cell for each group.
type column struct {
	heading string
	cells   []string
	width   int
	rank    int  // in a narrow window the highest is left out first, and 0 never
	left    bool // alignment
}

func textWidth(text string) int { return uniseg.StringWidth(text) }

func newColumn(heading string, rank int, groups []stats.Group, cell func(*stats.Group) string) column {
	c := column{heading: heading, rank: rank, width: textWidth(heading)}
	for i := range groups {
		c.cells = append(c.cells, cell(&groups[i]))
		c.width = max(c.width, textWidth(c.cells[i]))
	}
	return c
}

func widthOf(table []column) int {
	width := -len(columnGap)
	for _, c := range table {
		width += len(columnGap) + c.width
	}
	return width
}

// fitted leaves out columns, by rank, until the table is no wider than room or only rank 0 is left.
func fitted(table []column, room int) []column {
	for rank := tailRank; rank > 0 && widthOf(table) > room; rank-- {
		table = below(table, rank)
	}
	return table
}

func below(table []column, rank int) []column {
	return slices.DeleteFunc(slices.Clone(table), func(c column) bool { return c.rank >= rank })
}

// table prints a line for each group, with as many figures as fit.
func (p *page) table(summary *stats.Summary) {
	all := new(stats.Pool(summary.Groups...))
	keys, shared := keyColumns(summary)
	table := slices.Concat(keys, figureColumns(summary.Groups, all))
	caption := fmt.Sprintf("%s by %s", p.subject, printable(strings.Join(summary.By, ", ")))
	if len(shared) > 0 {
		caption += ", at " + strings.Join(shared, " ")
	}
	besideSparks := p.width - len(columnGap) - narrowSpark
	sparksFit := widthOf(below(table, sparkRank)) <= besideSparks
	if all.Count() > 0 && sparksFit {
		table = fitted(table, besideSparks)
		least, most := all.Percentile(0), all.Percentile(100)
		width := min(wideSpark, p.width-widthOf(table)-len(columnGap))
		spark := func(g *stats.Group) string { return chart.Spark(binsOf(g), least, most, width) }
		sparks := newColumn("histogram", 0, summary.Groups, spark)
		sparks.left = true
		table = append(table, sparks)
		caption += fmt.Sprintf("; histograms span %s..%s", short(all, least), short(all, most))
	} else {
		table = fitted(table, p.width)
	}
	p.gap()
	p.sentence(caption)
	if hasBounds(all) {
		p.sentence(fmt.Sprintf("%q is the range that the bounds allow with unsolved boards counted", boundsHeading))
	}
	if !all.IsEstimated() && slices.ContainsFunc(summary.Groups, func(g stats.Group) bool { return g.IsEstimated() }) {
		p.sentence(estimateNote + "; in all else,")
	}
	if _, caveat := caveatOf(all); caveat != "" {
		p.sentence(caveat)
	}
	if widthOf(table) > p.width {
		p.stack(keys, table[len(keys):])
		return
	}
	for line := range summary.Groups {
		if line%headingEvery == 0 {
			p.gap()
			p.line(table, func(c column) string { return c.heading })
		}
		p.line(table, func(c column) string { return c.cells[line] })
	}
}

// stack prints each group's figures under its key, for a window that is too narrow for them side by side.
func (p *page) stack(keys, figures []column) {
	p.gap()
	for line := range figures[0].cells {
		labelled := func(table []column, mark string) (items []string) {
			for _, c := range table {
				if c.cells[line] != "" {
					items = append(items, c.heading+mark+c.cells[line])
				}
			}
			return items
		}
		p.wrap("", " ", labelled(keys, "="))
		p.wrap("  ", ", ", labelled(figures, " "))
	}
}

func (p *page) line(table []column, cell func(column) string) {
	cells := make([]string, len(table))
	for i, c := range table {
		padding := strings.Repeat(" ", c.width-textWidth(cell(c)))
		if c.left {
			cells[i] = cell(c) + padding
		} else {
			cells[i] = padding + cell(c)
		}
	}
	p.WriteString(strings.TrimRight(strings.Join(cells, columnGap), " ") + "\n")
}

// keyColumns returns a column for each value of the key that varies, and the others as text.
func keyColumns(summary *stats.Summary) (table []column, shared []string) {
	var names []string // not all groups have all: only some settings name a layout
	values := map[*stats.Group]map[string]string{}
	for i := range summary.Groups {
		g := &summary.Groups[i]
		values[g] = map[string]string{}
		for _, named := range valuesOf(summary.By, g.Key) {
			values[g][named.name] = named.value
			if !slices.Contains(names, named.name) {
				names = append(names, named.name)
			}
		}
	}
	for _, name := range names {
		unsaid := "-"
		if name == "layout" {
			unsaid = "uniform"
		}
		c := newColumn(name, 0, summary.Groups, func(g *stats.Group) string { return cmp.Or(values[g][name], unsaid) })
		c.left = slices.Contains([]string{"source", "error", "status", "run", "layout"}, name)
		if slices.ContainsFunc(c.cells, func(cell string) bool { return cell != c.cells[0] }) {
			table = append(table, c)
		} else {
			shared = append(shared, name+"="+c.cells[0])
		}
	}
	return table, shared
}

// The ranks of the columns that may be left out.
const (
	countRank = iota + 1
	medianRank
	spreadRank
	rangeRank
	sparkRank
	quartileRank
	tailRank
)

func figureColumns(groups []stats.Group, all *stats.Group) (table []column) {
	add := func(heading string, rank int, cell func(*stats.Group) string) {
		table = append(table, newColumn(heading, rank, groups, cell))
	}
	decimals := usualDecimals(groups)
	add("boards", countRank, func(g *stats.Group) string { return humanize.Comma(g.Boards) })
	add("mean", 0, func(g *stats.Group) string { return meanText(g, decimals) })
	add("±95%", 0, func(g *stats.Group) string { return marginText(g, decimals) })
	if all.Timeout > 0 {
		add("timeout", 0, func(g *stats.Group) string { return share(g.Timeout, g.Boards) })
	}
	if all.Failed > 0 {
		add("failed", 0, func(g *stats.Group) string { return share(g.Failed, g.Boards) })
	}
	if hasBounds(all) {
		add(boundsHeading, 0, func(g *stats.Group) string {
			if g.Solved == g.Boards {
				return ""
			}
			return boundsOf(g, decimals)
		})
	}
	sdDecimals := min(decimals, 2)
	if all.Places > 0 {
		sdDecimals = decimals
	}
	add("sd", spreadRank, func(g *stats.Group) string { return g.Unscaled(g.StdDev.Float).Text(sdDecimals) })
	ranks := []int{rangeRank, tailRank, quartileRank, medianRank, quartileRank, tailRank, rangeRank}
	for i, q := range percentiles {
		add(q.name, ranks[i], func(g *stats.Group) string { return percentileText(g, q.percent, short) })
	}
	return table
}

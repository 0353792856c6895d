// Package figures prints the statistics of a run in the terminal.
package figures

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/boardmill/boardmill/cmd/internal/chart"
	"github.com/boardmill/boardmill/cmd/internal/terminal"
	"github.com/boardmill/boardmill/data/stats"
	"github.com/dustin/go-humanize"
	"github.com/rivo/uniseg"
)

const (
	defaultWidth = 100
	maxBlocks    = 3  // more groups than this go in a table
	maxTexts     = 20 // in a block
)

// Print writes a summary in lines that fit width columns (0 means 100). A few groups get a histogram each.
// More get a line each.
func Print(w io.Writer, summary *stats.Summary, width int) error {
	p := &page{width: cmp.Or(width, defaultWidth), ofAnswer: summary.Of == ""}
	p.subject = printable(cmp.Or(summary.Of, summary.Puzzle.AnswerName()))
	stored := summary.Boards + summary.Filtered
	if !summary.Finished() {
		p.sentence("", fmt.Sprintf("Unfinished or still running: %s of %s boards (%s) are stored.",
			humanize.Comma(stored), humanize.Comma(summary.Planned), share(stored, summary.Planned)))
	}
	if summary.Filtered > 0 {
		p.sentence("", fmt.Sprintf("%s of %s boards (%s) match.",
			humanize.Comma(summary.Boards), humanize.Comma(stored), share(summary.Boards, stored)))
	}
	if len(summary.Groups) > maxBlocks && summary.Type != "string" {
		p.table(summary)
	} else {
		for i := range summary.Groups {
			p.block(titleOf(summary.By, summary.Groups[i].Key), &summary.Groups[i])
		}
	}
	_, err := io.WriteString(w, p.String())
	return err
}

type page struct {
	strings.Builder
	width    int
	subject  string // what is described
	ofAnswer bool
}

var quantiles = []struct {
	name    string
	percent int
}{{"min", 0}, {"p5", 5}, {"p25", 25}, {"median", 50}, {"p75", 75}, {"p95", 95}, {"max", 100}}

// block prints all that is known of one group, with every digit of its answers.
func (p *page) block(title string, g *stats.Group) {
	p.gap()
	p.sentence("", title)
	p.wrap("boards", ", ", countsOf(g))
	if g.Texts != nil {
		p.texts(g)
		return
	}
	values := g.Count()
	if mean := g.Text("mean"); g.Text("mean_margin") != "-" {
		p.sentence("mean", fmt.Sprintf("%s ± %s %s, 95%% interval", mean, g.Text("mean_margin"), p.subject))
	} else if mean != "-" && (values != 1 || !p.ofAnswer) {
		p.sentence("mean", mean+" "+p.subject)
	}
	switch {
	case values == 0 && !p.ofAnswer:
		p.sentence("values", "none: "+p.subject+" is null in every row")
	case values == 1 && p.ofAnswer:
		p.sentence("answer", g.Percentile(0).String()+" "+p.subject)
	case values > 1:
		p.spread(g)
	}
	p.sentence("unsolved", g.Caveat())
	if bounds := g.Text("mean_bounds"); bounds != "-" {
		p.sentence("bounds", "With them, the mean is in "+bounds)
	}
	if values > 1 {
		p.WriteString("\n" + chart.Histogram(g.Histogram, p.width, nameIn(g)))
	}
}

// nameIn spells the values of a group's histogram in a few digits.
func nameIn(g *stats.Group) func(*big.Int) string {
	return func(counted *big.Int) string {
		value := g.Unscaled(new(big.Float).SetInt(counted))
		if g.Places > 0 {
			return value.Float.Text('g', 4)
		}
		return value.Text(0)
	}
}

// texts lists the commonest values of a field that is text.
func (p *page) texts(g *stats.Group) {
	commonestFirst := func(a, b string) int { return cmp.Or(cmp.Compare(g.Texts[b], g.Texts[a]), cmp.Compare(a, b)) }
	texts, all := slices.SortedFunc(maps.Keys(g.Texts), commonestFirst), g.Count()
	p.sentence("values", humanize.Comma(int64(len(texts)))+" distinct in "+p.subject)
	for _, text := range texts[:min(len(texts), maxTexts)] {
		count := g.Texts[text]
		line := fmt.Sprintf("  %*s  %6s  %s", len(humanize.Comma(all)), humanize.Comma(count), share(count, all), printable(text))
		if utf8.RuneCountInString(line) > p.width { // or a large board would fill the screen
			line = fmt.Sprintf("%.*s…", p.width-1, line)
		}
		p.line(line)
	}
	if len(texts) > maxTexts {
		p.WriteString("  --csv and --json list the rest\n")
	}
}

func countsOf(g *stats.Group) []string {
	if g.Solved == g.Boards {
		return []string{humanize.Comma(g.Boards), "all solved"}
	}
	some := func(count int64, status string) string {
		return fmt.Sprintf("%s %s (%s)", humanize.Comma(count), status, share(count, g.Boards))
	}
	counts := []string{humanize.Comma(g.Boards), some(g.Solved, "solved")}
	if g.Timeout > 0 {
		counts = append(counts, some(g.Timeout, "timed out"))
	}
	if g.Failed > 0 {
		counts = append(counts, some(g.Failed, "failed"))
	}
	return counts
}

func (p *page) spread(g *stats.Group) {
	p.sentence("spread", "sd "+g.Text("stddev"))
	var items []string
	for _, q := range quantiles {
		text := g.Text(q.name)
		if p.ofAnswer {
			text = g.Percentile(q.percent).String()
		}
		items = append(items, q.name+" "+text)
	}
	p.wrap("quantiles", ", ", items)
}

func share(some, all int64) string { return chart.Share(float64(some) / float64(all)) }

func (p *page) gap() {
	if p.Len() > 0 {
		p.WriteString("\n")
	}
}

func (p *page) line(text string) { p.WriteString(strings.TrimRight(text, " ") + "\n") }

// sentence prints nothing for no text.
func (p *page) sentence(label, text string) {
	if text != "" {
		p.wrap(label, " ", strings.Split(text, " "))
	}
}

// wrap prints items after any label, and breaks lines only between items.
func (p *page) wrap(label, separator string, items []string) {
	if label != "" {
		label = fmt.Sprintf("  %-11s", label)
	}
	line, mark := label+items[0], strings.TrimSpace(separator)
	for _, item := range items[1:] {
		if uniseg.StringWidth(line+separator+item+mark) > p.width {
			p.line(line + mark)
			line = strings.Repeat(" ", len(label)) + item
		} else {
			line += separator + item
		}
	}
	p.line(line)
}

func titleOf(by []string, key []any) string {
	if len(by) == 1 && by[0] == "setting" && key[0] == nil {
		return "boards read by --from"
	}
	var words []string
	for _, named := range valuesOf(by, key) {
		words = append(words, named.name+"="+named.value)
	}
	return strings.Join(words, " ")
}

type keyValue struct{ name, value string }

// valuesOf spells out a key. A setting gives a value for each of its flags.
func valuesOf(by []string, key []any) (values []keyValue) {
	for i, name := range by {
		name = printable(name)
		switch value := key[i].(type) {
		case nil:
			values = append(values, keyValue{name, "null"})
		case string:
			if name == "setting" {
				values = append(values, flagsOf(value)...)
			} else {
				values = append(values, keyValue{name, printable(value)})
			}
		case float64:
			values = append(values, keyValue{name, fmt.Sprintf("%.10g", value)})
		default:
			values = append(values, keyValue{name, fmt.Sprint(value)})
		}
	}
	return values
}

// flagsOf splits a setting at each name=, since the name of a layout may hold spaces.
func flagsOf(setting string) (values []keyValue) {
	for word := range strings.SplitSeq(setting, " ") {
		if name, value, isFlag := strings.Cut(word, "="); isFlag || values == nil {
			values = append(values, keyValue{name, printable(value)})
		} else {
			values[len(values)-1].value += " " + printable(word)
		}
	}
	return values
}

// printable keeps text from driving the terminal, and on one line.
func printable(text string) string { return cmp.Or(oneLine.Replace(terminal.Safe(text)), `""`) }

var oneLine = strings.NewReplacer("\n", `\n`, "\t", `\t`)

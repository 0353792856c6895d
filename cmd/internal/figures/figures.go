// Package figures prints the statistics of a run in the terminal.
package figures

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/boardmill/boardmill/cmd/internal/chart"
	"github.com/boardmill/boardmill/data/stats"
	"github.com/dustin/go-humanize"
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
		p.sentence(fmt.Sprintf("Unfinished or still running: %s of %s boards (%s) are stored.",
			humanize.Comma(stored), humanize.Comma(summary.Planned), share(stored, summary.Planned)))
	}
	if summary.Filtered > 0 {
		p.sentence(fmt.Sprintf("%s of %s boards (%s) match.",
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

// block prints all that is known of one group, with every digit of its answers.
func (p *page) block(title string, g *stats.Group) {
	p.gap()
	p.sentence(title)
	p.list("boards", countsOf(g))
	decimals, values := decimalsOf(g), g.Count()
	if g.IsEstimated() && values <= 1 {
		p.mean(g, decimals)
	}
	switch {
	case values == 0 && !p.ofAnswer:
		p.field("values", "none:", p.subject, "is null in every row")
	case g.Texts != nil:
		p.texts(g)
		return
	case values == 1 && p.ofAnswer:
		p.field("answer", valueText(g, g.Percentile(0)), p.subject)
	case values == 1:
		p.field("value", percentileText(g, 0, valueText), p.subject)
	case values > 1:
		p.spread(g, decimals)
	}
	if label, caveat := caveatOf(g); caveat != "" {
		if hasBounds(g) {
			caveat += "; with them, the mean is in " + boundsOf(g, decimals)
		}
		p.field(label, strings.Fields(caveat)...)
	}
	if values > 1 {
		var name func(*big.Int) string
		if g.Places > 0 {
			name = func(value *big.Int) string { return valueText(g, value) }
		}
		p.gap()
		_ = chart.ScaledHistogram(p, binsOf(g), p.width, name) // a Builder cannot fail
	}
}

const estimateNote = "≈ marks an estimate: a mean that counts the unsolved boards by their estimates"

// caveatOf says what unsolved boards do to a group's figures.
func caveatOf(g *stats.Group) (label, caveat string) {
	switch {
	case g.MeanIsBound():
		return "bound", "≥ marks a figure that could rise: unsolved boards count with what they had when they were stopped"
	case g.Solved == g.Boards:
		return "", ""
	case g.IsEstimated():
		return "estimate", estimateNote + "; the other figures leave them out"
	case g.LeavesOutUnsolved():
		return "bias", "unsolved boards are left out, and they are the hard ones"
	}
	return "unsolved", "unsolved boards count as they were stopped; any comparison with a null is false"
}

// texts lists the commonest values of a field that is text.
func (p *page) texts(g *stats.Group) {
	commonestFirst := func(a, b string) int { return cmp.Or(cmp.Compare(g.Texts[b], g.Texts[a]), cmp.Compare(a, b)) }
	texts, all := slices.SortedFunc(maps.Keys(g.Texts), commonestFirst), g.Count()
	p.field("values", humanize.Comma(int64(len(texts))), "distinct", "in", p.subject)
	for _, text := range texts[:min(len(texts), maxTexts)] {
		count := g.Texts[text]
		lead := fmt.Sprintf("  %*s  %6s  ", len(humanize.Comma(all)), humanize.Comma(count), share(count, all))
		p.WriteString(lead + cut(printable(text), p.width-len(lead)) + "\n")
	}
	if len(texts) > maxTexts {
		p.WriteString("  --csv and --json list the rest\n")
	}
}

// cut keeps a large board from filling the screen.
func cut(text string, room int) string {
	if utf8.RuneCountInString(text) <= room {
		return text
	}
	return fmt.Sprintf("%.*s…", max(1, room-1), text)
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

func (p *page) mean(g *stats.Group, decimals int) {
	if margin := marginText(g, decimals); margin == "-" {
		p.field("mean", meanText(g, decimals), p.subject)
	} else {
		p.field("mean", meanText(g, decimals), "± "+margin, p.subject+",", "95% interval")
	}
}

func (p *page) spread(g *stats.Group, decimals int) {
	p.mean(g, decimals)
	sd := g.Unscaled(g.StdDev.Float)
	p.field("spread", "sd "+sd.Text(max(sd.Decimals(), min(decimals, 2))))
	var quantiles []string
	for _, q := range percentiles {
		quantiles = append(quantiles, q.name+" "+percentileText(g, q.percent, valueText))
	}
	p.list("quantiles", quantiles)
}

func binsOf(g *stats.Group) []chart.Bin {
	bins := make([]chart.Bin, len(g.Histogram))
	for i, bin := range g.Histogram {
		bins[i] = chart.Bin{Value: bin.Value, Weight: float64(bin.Count)}
	}
	return bins
}

func share(some, all int64) string { return chart.Share(float64(some) / float64(all)) }

func (p *page) gap() {
	if p.Len() > 0 {
		p.WriteString("\n")
	}
}

func (p *page) sentence(text string) { p.wrap("", " ", strings.Split(text, " ")) }

func (p *page) field(label string, words ...string) { p.wrap(leadOf(label), " ", words) }

func (p *page) list(label string, items []string) { p.wrap(leadOf(label), ", ", items) }

func leadOf(label string) string { return fmt.Sprintf("  %-11s", label) }

// wrap prints items after a lead, and breaks lines only between items.
func (p *page) wrap(lead, separator string, items []string) {
	line, mark := lead+items[0], strings.TrimSpace(separator)
	for _, item := range items[1:] {
		if textWidth(line+separator+item+mark) > p.width {
			p.WriteString(line + mark + "\n")
			line = strings.Repeat(" ", len(lead)) + item
		} else {
			line += separator + item
		}
	}
	p.WriteString(line + "\n")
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

// printable quotes text that could drive the terminal, such as a file name with an escape in it.
func printable(text string) string {
	isHidden := func(r rune) bool { return !strconv.IsGraphic(r) }
	if text == "" || !utf8.ValidString(text) || strings.ContainsFunc(text, isHidden) {
		return strconv.QuoteToGraphic(text)
	}
	return text
}

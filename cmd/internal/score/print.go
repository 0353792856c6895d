package score

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/boardmill/boardmill/cmd/internal/chart"
	"github.com/boardmill/boardmill/cmd/internal/terminal"
	"github.com/dustin/go-humanize"
)

// Print writes the figures of all outputs, and a line for each group.
func (r *Result) Print(w io.Writer) error {
	page := new(strings.Builder)
	fmt.Fprintf(page, "accuracy   %s (95%% interval %s)\n", chart.Share(r.Accuracy), r.interval())
	fmt.Fprintf(page, "outputs    %s: %s correct, %s wrong, %s with no result\n", humanize.Comma(r.Outputs),
		humanize.Comma(r.Correct), humanize.Comma(r.Outputs-r.Correct-r.Unparsed), humanize.Comma(r.Unparsed))
	fmt.Fprintf(page, "questions  %s of the dataset's %s\n",
		humanize.Comma(r.Questions), humanize.Comma(int64(r.DatasetQuestions)))
	for _, example := range r.Examples {
		fmt.Fprintf(page, "no result  line %d, which ends %q\n", example.Line, example.End)
	}
	if len(r.Groups) > 0 {
		page.WriteString("\n")
		r.printGroups(page)
	}
	_, err := io.WriteString(w, page.String())
	return err
}

func (r *Result) printGroups(page *strings.Builder) {
	table := tabwriter.NewWriter(page, 0, 0, 2, ' ', tabwriter.AlignRight)
	line := func(key []string, figures ...string) {
		_, _ = fmt.Fprintln(table, strings.Join(slices.Concat(key, figures), "\t")+"\t") // a Builder cannot fail
	}
	line(r.by, "outputs", "correct", "no result", "accuracy", "95% interval")
	for _, g := range r.Groups {
		var key []string
		for _, value := range g.values {
			key = append(key, printable(value))
		}
		line(key, humanize.Comma(g.Outputs), humanize.Comma(g.Correct), humanize.Comma(g.Unparsed),
			chart.Share(g.Accuracy), g.interval())
	}
	_ = table.Flush()
}

func (f Figures) interval() string { return chart.Share(f.Low) + " to " + chart.Share(f.High) }

var withinCell = strings.NewReplacer("\t", " ", "\n", " ")

func printable(value any) string {
	if value == nil {
		return "null"
	}
	return withinCell.Replace(terminal.Safe(fmt.Sprint(value)))
}

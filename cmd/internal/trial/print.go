package trial

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/boardmill/boardmill/cmd/internal/draw"
	"github.com/boardmill/boardmill/cmd/internal/suite"
	"github.com/boardmill/boardmill/cmd/internal/terminal"
	"github.com/boardmill/boardmill/data"
	"github.com/dustin/go-humanize"
)

// mostCellsShown is about a screenful.
const mostCellsShown = 32 * 32

// Print writes the report for a person.
func (r *Report) Print(w io.Writer, style draw.Style) error {
	var text bytes.Buffer
	if len(r.Results) > 0 {
		r.printTable(&text)
	}
	if r.First == nil || len(r.Results) > 0 {
		r.printTotals(&text)
	}
	if r.First != nil {
		if err := r.printFailure(&text, style); err != nil {
			return err
		}
	}
	_, err := text.WriteTo(w)
	return err
}

func (r *Report) printTable(text *bytes.Buffer) {
	table := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "id\tverdict\ttime\tboardmill\texpected\tgot")
	for _, result := range r.Results {
		theirs, ours := result.times()
		_, _ = fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%s\t%s",
			result.ID, result.Verdict, rounded(theirs), rounded(ours), cell(result.Expected), orNothing(cell(result.Got)))
		if result.Source != "" {
			_, _ = fmt.Fprintf(table, "\t%s", visible(result.Source))
		}
		_, _ = fmt.Fprintln(table)
	}
	_ = table.Flush() // into memory
	text.WriteString("\n")
}

func (r Result) times() (theirs, ours time.Duration) {
	return time.Duration(r.ElapsedUS) * time.Microsecond, time.Duration(r.OurElapsedUS) * time.Microsecond
}

func (r *Report) printTotals(text *bytes.Buffer) {
	planned, passed := terminal.Counted(r.Boards, "board"), humanize.Comma(r.Passed)
	switch {
	case r.Tried < r.Boards:
		fmt.Fprintf(text, "Stopped after %s of %s, with %s passed.\n", humanize.Comma(r.Tried), planned, passed)
	case r.Passed < r.Boards:
		fmt.Fprintf(text, "Passed %s of %s: %s.\n", passed, planned, r.failuresByVerdict())
	default:
		fmt.Fprintf(text, "ok: passed %s. The slowest, id %d, took %s.\n", planned, r.Slowest.ID, rounded(r.Slowest.Elapsed))
	}
	if r.Passed == r.Boards {
		fmt.Fprintf(text, "No board took more than %s of CPU time", rounded(r.MostCPU))
		if r.PeakBytes > 0 {
			fmt.Fprintf(text, ", or %s of memory at its peak", humanize.IBytes(uint64(r.PeakBytes)))
		}
		text.WriteString(".\n")
	}
	if len(r.Results) > 0 {
		var theirTotal, ourTotal time.Duration
		for _, result := range r.Results {
			theirs, ours := result.times()
			theirTotal, ourTotal = theirTotal+theirs, ourTotal+ours
		}
		fmt.Fprintf(text, "The program took %s in all, start-up included; boardmill took %s.\n", rounded(theirTotal), rounded(ourTotal))
	}
	r.printUnproven(text)
}

func (r *Report) printUnproven(text *bytes.Buffer) {
	if r.Unproven > 0 {
		fmt.Fprintf(text, "%s passed unproven: boardmill has only bounds, or no count. A larger --timeout may help.\n",
			terminal.Counted(r.Unproven, "board"))
	}
}

func (r *Report) failuresByVerdict() string {
	counts := map[Verdict]int64{}
	for _, result := range r.Results {
		counts[result.Verdict]++
	}
	var words []string
	for _, verdict := range []Verdict{Wrong, ExtraOutput, Crash, TooSlow} {
		if counts[verdict] > 0 {
			words = append(words, humanize.Comma(counts[verdict])+" "+string(verdict))
		}
	}
	return strings.Join(words, ", ")
}

// Name says which board it is.
func (b Board) Name() string {
	if b.Source != "" {
		return visible(b.Source)
	}
	return fmt.Sprintf("id %d", b.ID)
}

func (r *Report) printFailure(text *bytes.Buffer, style draw.Style) error {
	a := r.Failure
	if len(r.Results) > 0 {
		fmt.Fprintf(text, "\n%s: the first board that the program failed is %s:\n", a.Verdict, a.Name())
	} else {
		fmt.Fprintf(text, "%s: the program passed %s and failed %s%s\n",
			a.Verdict, terminal.Counted(r.Passed, "board"), a.Name(), r.shrinkWords())
	}
	shown := len(a.Cells) <= mostCellsShown
	if shown {
		fmt.Fprintf(text, "\n%s\n", a.input())
	} else {
		fmt.Fprintf(text, "\n(%dx%d, too large to show; -o FOLDER saves it)\n\n", a.Height, a.Width)
	}
	text.WriteString(labelled("expected:", expected(a.Ours)))
	text.WriteString(labelled("got:", orNothing(ending(a.Stdout))))
	switch a.Verdict {
	case Crash:
		text.WriteString(labelled("ended:", a.Crash))
	case TooSlow:
		text.WriteString(labelled("ended:", "stopped at the --time-limit of "+r.TimeLimit.String()))
	}
	if a.Stderr.Text != "" && (a.Verdict == Crash || a.Stdout.Text == "") {
		text.WriteString(labelled("stderr:", ending(a.Stderr)))
	}
	for _, hint := range r.hints() {
		fmt.Fprintf(text, "\n%s\n", hint)
	}
	if !shown || r.byChance() || a.Ours.Status != data.Solved {
		return nil
	}
	text.WriteString("\nThe right answer:\n")
	return draw.Row(context.Background(), text, a.Ours, style) // also after a signal
}

func (r *Report) byChance() bool { return r.Repeats != nil && !*r.Repeats }

// shrinkWords leads from the board that failed to the one that is shown.
func (r *Report) shrinkWords() string {
	shrunk := r.Failure != r.First
	switch {
	case r.byChance():
		return ", but passed it when run again:"
	case shrunk && r.ShrinkCut:
		return fmt.Sprintf(". Shrinking stopped after %s; the smallest so far:", terminal.Counted(r.ShrinkRuns, "run"))
	case shrunk:
		return fmt.Sprintf(", which %s shrank to:", terminal.Counted(r.ShrinkRuns, "run"))
	case r.ShrinkCut:
		return ". Shrinking stopped before it found a smaller one:"
	}
	return ":"
}

// hints name the causes that are not in the algorithm.
func (r *Report) hints() (hints []string) {
	a := r.Failure
	lastLineRight := mayBeAnswer(a.Ours, a.Stdout.LastLine())
	switch {
	case r.byChance():
		return []string{"The failure did not repeat in a run of its own, so this board is no counterexample. Look for uninitialised\n" +
			"memory, randomness, a time near the limit, or a file that the runs share, which needs --workers 1."}
	case r.ReadsFile != "":
		hints = append(hints, stdinHint(r.ReadsFile, r.CommandLine))
	case a.Verdict == TooSlow && a.Unread && r.Passed == 0:
		hints = append(hints, "The program seems not to read stdin: it had taken none of its input when it was stopped.")
	}
	switch {
	case a.Verdict == ExtraOutput:
		hints = append(hints, "The last line is right, but a judge reads all of stdout. Print the rest on stderr, or give --last-line.")
	case a.Verdict == Crash && lastLineRight:
		hints = append(hints, "The answer is right, but a judge also wants the exit code 0.")
	case a.Verdict == TooSlow && lastLineRight:
		hints = append(hints, "The answer is right, but the program did not end. It may be waiting for more input.")
	}
	if !suite.JudgeAllows(r.Puzzle, a.Grid) {
		hints = append(hints, "This board is outside the judge's limits.")
	}
	return hints
}

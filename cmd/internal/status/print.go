package status

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/boardmill/boardmill/cmd/internal/progress"
	"github.com/boardmill/boardmill/cmd/internal/terminal"
	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/solver"
	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// A cluster's run has thousands of each. The JSON has them all.
const (
	mostBoards      = 20
	mostInvocations = 10
)

// Print writes the status of the run in dir for a person.
func (s *Status) Print(w io.Writer, dir string) error {
	var text bytes.Buffer
	fmt.Fprintf(&text, "%s: %s\n", terminal.Safe(dir), s.state())
	fmt.Fprintf(&text, "%s planned: %s solved, %s timeout, %s failed, %s with no row yet\n", humanize.Comma(s.Planned),
		humanize.Comma(s.Solved), humanize.Comma(s.Timeout), humanize.Comma(s.Failed), humanize.Comma(s.withoutRow()))
	s.writeStop(&text)
	s.writePace(&text)
	s.writeBoards(&text)
	s.writeHistory(&text)
	_, err := text.WriteTo(w)
	return err
}

func (s *Status) state() string {
	switch {
	case len(s.working) > 1:
		return fmt.Sprintf("running, in %d processes", len(s.working))
	case s.Running:
		return "running"
	case s.IsStopped():
		return "not running, and unfinished"
	case s.Solved == s.Planned:
		return "finished"
	}
	return "finished, with unsolved boards"
}

func (s *Status) writeStop(text *bytes.Buffer) {
	if s.ToGoOn == nil {
		return
	}
	if v := s.CutShort(); v != nil && v.Round > 0 && len(v.Timeouts) > 1 {
		fmt.Fprintf(text, "Stopped in round %d of %d. ", v.Round, len(v.Timeouts))
	}
	fmt.Fprintf(text, "To go on: %s\n", *s.ToGoOn)
}

func (s *Status) writePace(text *bytes.Buffer) {
	var done, total int64
	var rounds []int
	makesRows := true // each board that is done has a row that it had not before
	for _, v := range s.working {
		done += v.Activity.Done
		total += v.Activity.Total
		rounds = append(rounds, v.Activity.Round)
		makesRows = makesRows && !v.Retry && v.Activity.Round == 1
	}
	if total == 0 {
		return
	}
	shards, allRounds := s.working[0].ShardCount, s.working[0].Activity.Rounds
	switch first, last := slices.Min(rounds), slices.Max(rounds); {
	case first < last:
		fmt.Fprintf(text, "Rounds %d to %d of %d", first, last, max(last, allRounds))
	case allRounds > 1:
		fmt.Fprintf(text, "Round %d of %d", first, allRounds)
	default:
		text.WriteString("Now")
	}
	stored := total - s.withoutRow() // of those that are done; the records may be behind the rows, or ahead
	if len(s.working) < shards {
		fmt.Fprintf(text, ", in %d of %d shards", len(s.working), shards)
		stored = min(done, s.Planned-s.withoutRow())
	}
	if !makesRows {
		stored = done
	}
	fmt.Fprintf(text, ": %s of %s done", humanize.Comma(max(done, stored)), humanize.Comma(total))
	if stored < done {
		fmt.Fprintf(text, " (%s not stored yet)", humanize.Comma(done-stored))
	}
	if s.BoardsPerSecond != nil {
		fmt.Fprintf(text, ", at %s, about %v left", progress.Rate(*s.BoardsPerSecond), progress.Seconds(*s.SecondsLeft))
	}
	text.WriteByte('\n')
}

func (s *Status) writeBoards(text *bytes.Buffer) {
	if len(s.InProgress) == 0 {
		return
	}
	text.WriteString("\nIn progress\n")
	table := tabwriter.NewWriter(text, 0, 0, 2, ' ', tabwriter.AlignRight)
	_, _ = fmt.Fprintf(table, "id\ttime\t%s\t\n", standingHeads[s.puzzle])
	for _, board := range s.InProgress[:min(len(s.InProgress), mostBoards)] {
		elapsed := rounded(time.Duration(board.ElapsedUS) * time.Microsecond)
		_, _ = fmt.Fprintf(table, "%d\t%v\t%s\t\n", board.ID, elapsed, s.standing(board))
	}
	_ = table.Flush() // a buffer cannot fail
	if more := len(s.InProgress) - mostBoards; more > 0 {
		fmt.Fprintf(text, "  and %d more, which --json lists\n", more)
	}
}

var standingHeads = map[solver.Puzzle]string{solver.CCTV: "lower\tupper\tgap", solver.Princess: "done"}

func (s *Status) standing(board data.BoardInProgress) string {
	switch lower, upper := board.LowerBound, board.UpperBound; {
	case lower != nil && upper != nil:
		return fmt.Sprintf("%d\t%d\t%d", *lower, *upper, *upper-*lower)
	case board.Done != nil:
		return progress.Done(*board.Done)
	}
	return "-" + strings.Repeat("\t-", strings.Count(standingHeads[s.puzzle], "\t"))
}

func (s *Status) writeHistory(text *bytes.Buffer) {
	if len(s.History) == 0 {
		return
	}
	text.WriteString("\nHistory\n")
	earlier := max(0, len(s.History)-mostInvocations)
	if earlier > 0 {
		fmt.Fprintf(text, "  %d earlier, which --json lists\n", earlier)
	}
	for _, v := range s.History[earlier:] {
		fmt.Fprintf(text, "  %s  %s\n", v.Started.Local().Format(time.DateTime), outcome(&v))
		if v.Command != "" {
			fmt.Fprintf(text, "    %s\n", terminal.Safe(v.Command))
		}
		machine := fmt.Sprintf("%s on %s (%s), version %s", english.Plural(v.Workers, "worker", ""), v.Host, v.CPU, v.Version)
		fmt.Fprintf(text, "    %s\n", terminal.Safe(machine))
	}
}

func outcome(v *data.Invocation) string {
	took := rounded(v.Updated.Sub(v.Started))
	switch {
	case v.Finished:
		return fmt.Sprintf("finished in %v", took)
	case v.Ended != nil:
		return fmt.Sprintf("stopped after %v", took)
	case v.Activity != nil:
		return fmt.Sprintf("running for %v", took)
	}
	return fmt.Sprintf("killed after %v or a little more", took)
}

func rounded(d time.Duration) time.Duration {
	if d < time.Minute {
		return d.Round(10 * time.Millisecond)
	}
	return d.Round(time.Second)
}

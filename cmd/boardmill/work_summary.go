package main

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"github.com/boardmill/boardmill/cmd/internal/figures"
	"github.com/boardmill/boardmill/cmd/internal/progress"
	"github.com/boardmill/boardmill/cmd/internal/terminal"
	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/stats"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
)

const (
	mostSettingsShown = 100             // keeps the summary's first lines within reach on a terminal
	longestRereading  = 2 * time.Second // for the summary, so that a huge run still ends soon after --for
)

// closing is what the last words of run and resume are made from.
type closing struct {
	cmd     *cobra.Command
	config  pipeline.Config
	run     *data.Run
	summary pipeline.Summary
	elapsed time.Duration
}

func (a *app) printSummary(c *closing) error {
	s := &c.summary
	if s.Round == 0 {
		const tooSoon = "%s: the time ran out before its stored rows had been read. To get further, give it a longer --for.\n"
		_, err := fmt.Fprintf(a.stdout, tooSoon, terminal.Safe(c.config.Dir))
		return err
	}
	var text bytes.Buffer
	c.writeCounts(&text)
	if s.Stored > 0 {
		c.writeAnswers(&text, a.style().Width)
	}
	if s.OutOfTime {
		fmt.Fprintf(&text, "\nThe time ran out%s. To go on: %s\n", standing(c.config, *s), goOnCommand(c.cmd, c.config))
	} else if s.Solved < s.Stored {
		c.writeAdvice(&text)
	}
	_, err := text.WriteTo(a.stdout)
	return err
}

func (c *closing) writeCounts(text *bytes.Buffer) {
	s := &c.summary
	name := c.config.Dir
	if shard := c.config.Shard; shard.Count > 1 {
		name += fmt.Sprintf(", shard %d/%d", shard.Index, shard.Count)
	}
	text.WriteString(countsLine(name, s.Solved, s.Timeout, s.Failed))
	elapsed := c.elapsed.Round(time.Millisecond)
	switch {
	case s.Attempted > 0 && s.Round > 1:
		fmt.Fprintf(text, "Made %s in %v, up to round %d.\n", terminal.Counted(s.Attempted, "attempt"), elapsed, s.Round)
	case s.Attempted > 0:
		rate := progress.Rate(float64(s.Attempted) / c.elapsed.Seconds())
		fmt.Fprintf(text, "Did %s in %v, at %s.\n", humanize.Comma(s.Attempted), elapsed, rate)
	case s.OutOfTime:
		fmt.Fprintf(text, "Finished no board in %v.\n", elapsed)
	default:
		text.WriteString("Nothing was left to do.\n")
	}
}

func countsLine(name string, solved, timeout, failed int64) string {
	return fmt.Sprintf("%s: %s, %s solved, %s timeout, %s failed\n", terminal.Safe(name),
		terminal.Counted(solved+timeout+failed, "board"), humanize.Comma(solved), humanize.Comma(timeout), humanize.Comma(failed))
}

// writeAnswers goes by setting, as stats does: the answers of different settings say little together.
func (c *closing) writeAnswers(text *bytes.Buffer, width int) {
	shown := &stats.Summary{Puzzle: c.run.Manifest.Puzzle, By: []string{"setting"}, Groups: c.reread()}
	more := ""
	if shown.Groups == nil {
		shown.Groups = c.counted()
		if c.summary.Solved < c.summary.Stored {
			more = "With what is known of the unsolved"
		}
	}
	if settings := len(shown.Groups); settings > mostSettingsShown {
		all := stats.Pool(shown.Groups...)
		all.Key = []any{settings}
		shown.By, shown.Groups = []string{"settings"}, []stats.Group{all}
		more = "By setting"
	}
	text.WriteByte('\n')
	_ = figures.Print(text, shown, width) // a buffer cannot fail
	if more != "" {
		fmt.Fprintf(text, "\n%s: %s\n", more, commandLine("stats", pathArgument(c.config.Dir)))
	}
}

// reread returns the groups of stats if some boards are unsolved, as only their rows say what is known of them.
// It returns nil if that takes too long, and for a shard, which would read the rows of all the others.
func (c *closing) reread() []stats.Group {
	if c.summary.Solved == c.summary.Stored || c.config.Shard.Count > 1 {
		return nil
	}
	ctx, cancel := context.WithTimeout(c.cmd.Context(), longestRereading)
	defer cancel()
	summary, err := stats.Summarize(ctx, c.run)
	if err != nil {
		return nil
	}
	return summary.Groups
}

// counted returns the groups that the workers have counted.
func (c *closing) counted() (groups []stats.Group) {
	for i, s := range c.summary.Settings {
		counts := stats.Group{Boards: s.Solved + s.Timeout + s.Failed, Timeout: s.Timeout, Failed: s.Failed}
		if counts.Boards == 0 {
			continue
		}
		for _, frequency := range s.Answers {
			counts.Histogram = append(counts.Histogram, stats.Bin{Value: frequency.Answer, Count: frequency.Boards})
		}
		group := stats.Pool(counts) // works out the figures
		group.Key = []any{nil}      // for the user's own boards
		if settings := c.run.Manifest.Settings; settings != nil {
			group.Key[0] = settings[i].String()
		}
		groups = append(groups, group)
	}
	return groups
}

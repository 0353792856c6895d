package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/boardmill/boardmill/cmd/internal/chart"
	"github.com/boardmill/boardmill/cmd/internal/progress"
	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"
)

// work is what run and resume share: the pipeline, its progress, and the closing words.
func (a *app) work(cmd *cobra.Command, config pipeline.Config) error {
	signal.Ignore(syscall.SIGPIPE) // losing the log's reader must not cost the run
	display := a.progress()
	config.Note, config.Progress = a.note, display.Update
	start := time.Now()
	summary, err := pipeline.Run(cmd.Context(), config)
	elapsed := time.Since(start)
	display.Close()
	if errors.Is(err, context.Canceled) {
		a.sayStopped(cmd, config, summary)
	}
	if err != nil {
		return err
	}
	run, err := data.Open(config.Dir)
	if err != nil {
		return err
	}
	return a.printSummary(config, &run.Manifest, summary, elapsed)
}

// sayStopped speaks even under --quiet: the run did not finish.
func (a *app) sayStopped(cmd *cobra.Command, config pipeline.Config, summary pipeline.Summary) {
	if _, err := data.Open(config.Dir); err != nil {
		_, _ = fmt.Fprintln(a.stderr, "Stopped before the run was created.")
		return
	}
	words := []string{"resume", pathArgument(config.Dir)}
	if config.Retry {
		words = append(words, "--retry")
	}
	for _, name := range []string{"workers", "timeout", "memory", "shard"} {
		if flag := cmd.Flags().Lookup(name); flag.Changed {
			words = append(words, "--"+name, flag.Value.String())
		}
	}
	saved := ""
	if summary.Planned > 0 {
		saved = fmt.Sprintf(" with %s of %s boards saved", humanize.Comma(summary.Stored), humanize.Comma(summary.Planned))
	}
	_, _ = fmt.Fprintf(a.stderr, "Stopped%s. To go on: %s\n", saved, commandLine(words...))
}

// pathArgument keeps a path from being read as a flag.
func pathArgument(path string) string {
	if strings.HasPrefix(path, "-") {
		return "./" + path
	}
	return path
}

func (a *app) printSummary(config pipeline.Config, manifest *data.Manifest, summary pipeline.Summary, elapsed time.Duration) error {
	var text bytes.Buffer
	share := ""
	if config.Shard.Count > 1 {
		share = fmt.Sprintf(", shard %d/%d", config.Shard.Index, config.Shard.Count)
	}
	fmt.Fprintf(&text, "%s%s: %s %s, %s solved, %s timeout, %s failed\n", config.Dir, share,
		humanize.Comma(summary.Stored), english.PluralWord(int(min(2, summary.Stored)), "board", ""),
		humanize.Comma(summary.Solved), humanize.Comma(summary.Timeout), humanize.Comma(summary.Failed))
	if summary.Attempted > 0 {
		fmt.Fprintf(&text, "Did %s in %v, at %s.\n", humanize.Comma(summary.Attempted), elapsed.Round(time.Millisecond), progress.Rate(summary.Attempted, elapsed))
	} else {
		text.WriteString("Nothing was left to do.\n")
	}
	if summary.Solved > 0 {
		fmt.Fprintf(&text, "\n%s\n", histogramTitle(manifest, summary))
		bins := make([]chart.Bin, len(summary.Answers))
		for i, frequency := range summary.Answers {
			bins[i] = chart.Bin{Value: frequency.Answer, Weight: float64(frequency.Boards)}
		}
		if err := chart.Histogram(&text, bins, a.style().Width); err != nil {
			return err
		}
	}
	dir := pathArgument(config.Dir)
	if len(manifest.Settings) > 1 {
		fmt.Fprintf(&text, "\nBy setting: %s\n", commandLine("stats", dir))
	}
	if summary.Solved < summary.Stored {
		words := []string{"resume", dir, "--retry"}
		if timeout := cmp.Or(config.Timeout, manifest.Timeout); summary.Timeout > 0 && timeout > 0 {
			words = append(words, "--timeout", shortDuration(10*timeout))
		}
		if summary.Failed > 0 {
			words = append(words, "--memory", fmt.Sprintf("%dMiB", max(64, cmp.Or(config.Memory, manifest.Memory)>>18)))
		}
		fmt.Fprintf(&text, "\nTo retry the %s unsolved: %s\n", humanize.Comma(summary.Stored-summary.Solved), commandLine(words...))
	}
	_, err := text.WriteTo(a.stdout)
	return err
}

func histogramTitle(manifest *data.Manifest, summary pipeline.Summary) string {
	title := "Groups"
	if manifest.Puzzle == solver.CCTV {
		title = "Blind spots"
	}
	if summary.Solved < summary.Stored {
		title += " of the solved boards"
	}
	if count := len(manifest.Settings); count > 1 {
		return fmt.Sprintf("%s, over %d settings", title, count)
	} else if count == 1 {
		return title + ", " + manifest.Settings[0].String()
	}
	return title
}

// shortDuration prints ten minutes as 10m, not 10m0s.
func shortDuration(d time.Duration) string {
	return strings.NewReplacer("h0m0s", "h", "m0s", "m", "µ", "u").Replace(d.String())
}

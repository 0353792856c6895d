package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/boardmill/boardmill/cmd/internal/scaling"
	"github.com/boardmill/boardmill/cmd/internal/terminal"
	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
)

// work is what run and resume share: the pipeline, its progress, and the closing words.
func (a *app) work(cmd *cobra.Command, config pipeline.Config) (pipeline.Summary, error) {
	signal.Ignore(syscall.SIGPIPE) // losing the log's reader must not cost the run
	display := a.progress()
	config.Note, config.Watch = a.note, display.Show
	config.Origin = data.Origin{Command: commandLine(os.Args[1:]...), Version: version(), CPU: scaling.CPUName()}
	start := time.Now()
	summary, err := pipeline.Run(cmd.Context(), config)
	elapsed := time.Since(start)
	display.Close()
	if errors.Is(err, context.Canceled) {
		a.sayStopped(cmd, config, summary)
	}
	if err != nil {
		return summary, err
	}
	run, err := data.Open(config.Dir)
	if err != nil {
		return summary, err
	}
	return summary, a.printSummary(&closing{cmd, config, run, summary, elapsed})
}

// sayStopped speaks even under --quiet: the run did not finish.
func (a *app) sayStopped(cmd *cobra.Command, config pipeline.Config, summary pipeline.Summary) {
	if _, err := data.Open(config.Dir); err != nil {
		_, _ = fmt.Fprintln(a.stderr, "Stopped before the run was created.")
		return
	}
	_, _ = fmt.Fprintf(a.stderr, "Stopped%s. To go on: %s\n", standing(config, summary), goOnCommand(cmd, config))
}

// standing says how far a stopped run has come, after a verb.
func standing(config pipeline.Config, summary pipeline.Summary) string {
	if summary.Round == 0 {
		return ""
	}
	if summary.Left == 0 && summary.Round < len(summary.Timeouts) {
		return fmt.Sprintf(" after round %d of %d", summary.Round, len(summary.Timeouts))
	}
	round := ""
	if len(summary.Timeouts) > 1 {
		round = fmt.Sprintf(" in round %d of %d,", summary.Round, len(summary.Timeouts))
	}
	switch {
	case summary.Round > 1:
		return fmt.Sprintf("%s with %s left in it", round, terminal.Counted(summary.Left, "board"))
	case config.Retry:
		return fmt.Sprintf("%s with %s left to retry", round, terminal.Counted(summary.Left, "board"))
	}
	return fmt.Sprintf("%s with %s of %s saved", round, humanize.Comma(summary.Stored), terminal.Counted(summary.Planned, "board"))
}

// goOnCommand returns the resume command that does what is left of this one.
func goOnCommand(cmd *cobra.Command, config pipeline.Config) string {
	flags := flagsAsTyped(cmd, "workers", "timeout", "memory", "for", "shard")
	if config.Retry {
		flags = slices.Insert(flags, 0, "--retry")
	}
	return resumeLine(config.Dir, flags...)
}

func resumeLine(dir string, flags ...string) string {
	return commandLine(append([]string{"resume", pathArgument(dir)}, flags...)...)
}

// flagsAsTyped returns those of the named flags that were given, with their values.
func flagsAsTyped(cmd *cobra.Command, names ...string) (words []string) {
	for _, name := range names {
		if flag := cmd.Flags().Lookup(name); flag.Changed {
			words = append(words, "--"+name, flag.Value.String())
		}
	}
	return words
}

// pathArgument keeps a path from being read as a flag.
func pathArgument(path string) string {
	if strings.HasPrefix(path, "-") {
		return "./" + path
	}
	return path
}

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/boardmill/boardmill/cmd/internal/slurm"
	"github.com/boardmill/boardmill/cmd/internal/terminal"
	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
)

func (a *app) submitCommand() *cobra.Command {
	var config pipeline.Config
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "submit PUZZLE -o DIR --tasks N [flags] [-- SBATCH ARGS]",
		Short: "Create a run and submit it as a Slurm job array",
		Long: `Create a run and submit it as a Slurm job array, one shard a task, with logs in DIR/logs.

A task that nears its time limit or is pre-empted saves its work and is requeued,
so a board may take longer than a task's --time. DIR and this program must be
on a file system that the nodes share. Arguments after -- go to sbatch. Give the same
command again to finish what is left, or with --retry to give the unsolved more time.`,
		Example: `  boardmill submit cctv --size 64 --cameras 2%..10%:2% -n 1e4 --timeout 1s,1m,2h -o runs/night --tasks 50 -- -c 8 --time=30
  boardmill submit princess -n 1e9 -o runs/many --tasks 4 --dry-run`,
		Args: func(cmd *cobra.Command, args []string) error {
			own, _ := splitAtDash(cmd, args)
			return puzzleFirst(arguments())(cmd, own)
		},
		ValidArgs: puzzleNames,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := finishRunFlags(cmd, args, &config); err != nil {
				return err
			}
			job, err := newSlurmJob(cmd, args, config)
			if err != nil {
				return err
			}
			script, err := job.Script()
			if err = errors.Join(err, a.checkBoards(config, dryRun)); err != nil {
				return err
			}
			if caveat := job.Caveat(); caveat != "" {
				a.note(caveat)
			}
			if dryRun {
				_, err = io.WriteString(a.stdout, script)
				a.note("The script needs its run. To create that and submit nothing, replace --dry-run with: -- --test-only")
				return err
			}
			return a.submit(cmd, job, script, config)
		},
	}
	addRunFlags(cmd, &config)
	cmd.Flags().Lookup("workers").Usage = "boards solved at once in each task, and the CPUs asked for it " +
		"(default: one for each CPU of the task)"
	cmd.Flags().Var(newValue(&config.Shard.Count, "N", parsePositive), "tasks", "tasks in the array; each does one shard")
	cmd.Flags().BoolVar(&config.Retry, "retry", false, "also take unsolved rows and damaged parts again, as resume --retry does")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the batch script, and change nothing")
	return cmd
}

func splitAtDash(cmd *cobra.Command, args []string) (before, after []string) {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		return args[:dash], args[dash:]
	}
	return args, nil
}

func newSlurmJob(cmd *cobra.Command, args []string, config pipeline.Config) (job *slurm.Job, err error) {
	if config.Shard.Count == 0 {
		return nil, &solver.InputError{Cause: "--tasks N is missing: say how many tasks share the run"}
	}
	job = &slurm.Job{Tasks: config.Shard.Count, Workers: config.Workers, Retry: config.Retry}
	_, job.SbatchArgs = splitAtDash(cmd, args)
	job.ResumeFlags = flagsAsTyped(cmd, "timeout", "memory")
	if config.Retry {
		job.Retried = retriedShards(cmd.Context(), config)
	}
	if job.Program, err = os.Executable(); err != nil {
		return nil, err
	}
	job.Dir, err = absolutePath(config.Dir)
	return job, err
}

// retriedShards returns those that have finished this same retry, in a job that was cut short. A new run has none.
func retriedShards(ctx context.Context, config pipeline.Config) []int {
	run, err := data.Open(config.Dir)
	if err != nil {
		return nil
	}
	history, _, _ := run.History(ctx) // without it, they only get more time
	first, later := max(0, config.Timeout), config.Rounds
	if config.Timeout == 0 {
		first, later = run.Manifest.Timeout, run.Manifest.Rounds
	}
	timeouts := []time.Duration{first}
	for _, timeout := range later {
		timeouts = append(timeouts, max(0, timeout))
	}
	return slurm.ShardsAhead(history, config.Shard.Count, timeouts, cmp.Or(config.Memory, run.Manifest.Memory))
}

// absolutePath follows the links before a "..", as the system does. filepath.Abs would name another folder.
func absolutePath(path string) (string, error) {
	if !strings.Contains(path, "..") {
		return filepath.Abs(path)
	}
	reached, err := os.Getwd()
	if filepath.IsAbs(path) {
		reached = "/"
	}
	for name := range strings.SplitSeq(path, "/") {
		if target, linkErr := filepath.EvalSymlinks(reached); name == ".." && linkErr == nil {
			reached = target
		}
		reached = filepath.Join(reached, name)
	}
	return reached, err
}

// checkBoards finds the mistakes that show without creating the run.
func (a *app) checkBoards(config pipeline.Config, dryRun bool) error {
	for _, path := range config.From {
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			return &solver.InputError{Place: path, Cause: "no such file or folder"}
		}
	}
	_, err := data.SweepWithNotes(config.Puzzle, config.Flags, config.Dir, func(note string) {
		if dryRun { // else creating the run gives it
			a.note(note)
		}
	})
	return cmp.Or(err, data.CheckOutput(config.Dir))
}

func (a *app) submit(cmd *cobra.Command, job *slurm.Job, script string, config pipeline.Config) error {
	if err := slurm.Detect(cmd.Context()); err != nil {
		return fmt.Errorf("%w; without it, give each machine boardmill run with the same flags and --shard I/%d, for I from 0 to %d",
			err, job.Tasks, job.Tasks-1)
	}
	config.Note = a.note
	if err := pipeline.Create(cmd.Context(), config); err != nil {
		return err
	}
	receipt, err := job.Submit(cmd.Context(), script, a.stdout, a.stderr)
	if err != nil {
		return fmt.Errorf("%w; the run stays in %s, so submit it again, or work on it with resume --shard I/%d",
			err, config.Dir, job.Tasks)
	}
	if receipt.ID != "" {
		a.note("Logs:      " + filepath.Join(job.Logs(), receipt.ID+"_*.log"))
		a.note("Queue:     " + terminal.Command(receipt.Queue...))
		a.note("Progress:  " + commandLine("status", pathArgument(config.Dir)))
		a.note("To stop:   " + terminal.Command(receipt.Cancel...))
	}
	return nil
}

package main

import (
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"github.com/boardmill/boardmill/cmd/internal/draw"
	"github.com/boardmill/boardmill/cmd/internal/progress"
	"github.com/boardmill/boardmill/cmd/internal/terminal"
	"github.com/boardmill/boardmill/solver"
	"github.com/spf13/cobra"
)

// app is what the commands share.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	quiet          bool
	started        bool // the command line was understood, so later errors are not its fault
}

func (a *app) rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "boardmill",
		Short: "Solve grid puzzles in bulk, exactly",
		Long: `boardmill generates, solves and stores boards of two grid puzzles, in parallel:

  cctv       turn the cameras to leave the fewest blind spots (BOJ 15683)
  princess   count the connected groups with enough S cells (BOJ 1941)`,
		Example: `  boardmill run cctv -n 1e6 --cameras 1..8 -o runs/cameras
  boardmill stats runs/cameras
  boardmill solve princess board.txt`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		Args:          refuseUnknownCommand,
		RunE:          func(cmd *cobra.Command, _ []string) error { return cmd.Help() },

		PersistentPreRun:           func(*cobra.Command, []string) { a.started = true },
		SuggestionsMinimumDistance: 2,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(explainFlagError)
	root.PersistentFlags().BoolVarP(&a.quiet, "quiet", "q", false, "print no progress or notes")
	addJob(root, "Solve boards:",
		a.runCommand(), a.resumeCommand(), a.statusCommand(), a.verifyCommand(), a.solveCommand(), a.genCommand())
	addJob(root, "Study the results:", a.statsCommand(), a.reportCommand(), a.showCommand(), a.censusCommand())
	addJob(root, "Make a dataset:", a.exportCommand(), a.scoreCommand())
	addJob(root, "Test your own solution:", a.testCommand())
	addJob(root, "Use many CPUs or machines:", a.benchCommand(), a.benchPointCommand(), a.submitCommand(), a.mergeCommand())
	addStrictBuiltins(root)
	return root
}

// addJob adds commands that the help lists under one title.
func addJob(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}

// addStrictBuiltins adds cobra's help and completion, which by themselves answer a typo with a page and exit 0.
func addStrictBuiltins(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Args = func(_ *cobra.Command, args []string) error {
				if found, _, _ := root.Find(args); found != root {
					return nil
				}
				return refuseUnknownCommand(root, args)
			}
		case "completion":
			cmd.Args, cmd.RunE, cmd.SuggestionsMinimumDistance = root.Args, root.RunE, root.SuggestionsMinimumDistance
		}
	}
}

func refuseUnknownCommand(parent *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if near := parent.SuggestionsFor(args[0]); len(near) > 0 {
		return fmt.Errorf("unknown command %q; did you mean %s?", args[0], strings.Join(near, " or "))
	}
	return fmt.Errorf("unknown command %q; see %s --help", args[0], parent.CommandPath())
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// note prints a line on stderr, unless --quiet is given.
func (a *app) note(text string) {
	if !a.quiet {
		_, _ = fmt.Fprintln(a.stderr, terminal.Safe(text))
	}
}

// progress returns a display on stderr, or under --quiet one that shows nothing.
func (a *app) progress() *progress.Display {
	if a.quiet {
		return progress.New(io.Discard, 0)
	}
	return progress.New(a.stderr, terminal.Width(a.stderr))
}

// style says how to draw on stdout.
func (a *app) style() draw.Style {
	width := terminal.Width(a.stdout)
	return draw.Style{Width: width, Colour: width > 0 && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// commandLine returns a boardmill command that can be pasted into a shell.
func commandLine(args ...string) string { return "boardmill " + terminal.Command(args...) }

// arguments accepts exactly the named arguments.
func arguments(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < len(names) {
			return fmt.Errorf("%s is missing; usage: %s", names[len(args)], cmd.UseLine())
		}
		if len(args) > len(names) {
			return fmt.Errorf("found the extra argument %q; usage: %s", args[len(names)], cmd.UseLine())
		}
		return nil
	}
}

var puzzleNames = func() (names []cobra.Completion) {
	for _, puzzle := range solver.Puzzles() {
		names = append(names, string(puzzle))
	}
	return names
}()

// puzzleFirst accepts a puzzle, and then what rest accepts.
func puzzleFirst(rest cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return fmt.Errorf("the puzzle is missing: %s; usage: %s", strings.Join(puzzleNames, " or "), cmd.UseLine())
		}
		if err := solver.Puzzle(args[0]).Check(); err != nil {
			return err
		}
		return rest(cmd, args[1:])
	}
}

// completeFolder completes the DIR argument of a command.
func completeFolder(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveFilterDirs
}

func completePuzzleThenFiles(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) == 0 {
		return puzzleNames, cobra.ShellCompDirectiveNoFileComp
	}
	return nil, cobra.ShellCompDirectiveDefault
}

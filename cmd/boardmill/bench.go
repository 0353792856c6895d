package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/boardmill/boardmill/cmd/internal/scaling"
	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
	"github.com/spf13/cobra"
)

func (a *app) benchCommand() *cobra.Command {
	var config scaling.Config
	var output benchOutput
	var profile string
	cmd := &cobra.Command{
		Use:   "bench PUZZLE",
		Short: "Measure how the speed grows with the number of CPUs",
		Long: `Run the same boards through the whole pipeline at each count of CPUs, and print the speed,
the speed-up and where the time went. The runs go to the temporary folder, and are removed.`,
		Example: `  boardmill bench cctv
  boardmill bench cctv --size 64 --cameras 10% --walls 20% --cpus 1,4,16
  boardmill bench cctv --csv --svg speedup.svg > speedup.csv
  boardmill bench princess -n 2e6 --benchstat > old.txt`,
		Args:      puzzleFirst(arguments()),
		ValidArgs: puzzleNames,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := output.check(a); err != nil {
				return err
			}
			signal.Ignore(syscall.SIGPIPE) // dying of it would leave the temporary folder behind
			config.Run.Puzzle, config.Note = solver.Puzzle(args[0]), a.note
			if output.benchstat {
				config.Repeats = cmp.Or(config.Repeats, scaling.DefaultRepeats)
			}
			self, err := os.Executable()
			if err != nil {
				return err
			}
			config.Command, config.LargestFlag = []string{self, "bench-point"}, "--cpuprofile="+profile
			report, measureErr := scaling.Measure(cmd.Context(), config)
			if report == nil {
				return measureErr
			}
			err = output.write(a, report)
			for _, warning := range report.Warnings {
				a.note("Warning: " + warning)
			}
			return errors.Join(err, measureErr)
		},
	}
	addBoardFlags(cmd, &config.Run)
	flags := cmd.Flags()
	flags.Lookup("boards").Usage = "boards per setting, such as 5000 or 1e6 (default: sized by trial)"
	flags.Var(newValue(&config.Run.Timeout, "D", parseTimeout), "timeout",
		"time for each board, such as 30s; 0 for no limit (default 1s, or 1m with -n)")
	flags.Var(newValue(&config.CPUs, "LIST", parseCPUs), "cpus",
		"counts of CPUs, such as 1,2,4 or 4..32:4 (default: powers of two, and all available)")
	flags.Var(newValue(&config.Repeats, "N", parseRepeats), "repeats",
		"timed passes at each count (default 6, or as few as 3 if they are long)")
	flags.BoolVar(&output.asJSON, "json", false, "print JSON")
	flags.BoolVar(&output.benchstat, "benchstat", false, "print Go benchmark lines, for benchstat")
	flags.BoolVar(&output.asCSV, "csv", false, "print CSV, with a row for each count of CPUs")
	flags.StringVar(&output.svg, "svg", "", "also draw the speed-up in `FILE`")
	addProfileFlag(cmd, &profile)
	flags.Lookup("cpuprofile").Usage = "write a CPU profile of the largest count to `FILE`, for go tool pprof"
	return cmd
}

type benchOutput struct {
	asJSON, asCSV, benchstat bool
	svg                      string
}

// check finds what it can before the minutes that a benchmark may take.
func (o *benchOutput) check(a *app) error {
	if o.asJSON && o.asCSV || o.benchstat && (o.asJSON || o.asCSV) {
		return &solver.InputError{Cause: "--json, --csv and --benchstat do not go together; choose one"}
	}
	if o.svg == "" {
		return nil
	}
	isFolder := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.IsDir()
	}
	if isFolder(o.svg) || !isFolder(filepath.Dir(o.svg)) || writesTo(a.stdout, o.svg) {
		return &solver.InputError{Place: "--svg", Cause: fmt.Sprintf("found %q, expected a file of its own, in a folder that exists", o.svg)}
	}
	return data.CheckOutput(o.svg)
}

func (o *benchOutput) write(a *app, report *scaling.Report) (err error) {
	switch {
	case o.asJSON:
		encoder := json.NewEncoder(a.stdout)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(report)
	case o.asCSV:
		err = report.WriteCSV(a.stdout)
	case o.benchstat:
		err = report.WriteBenchstat(a.stdout)
	default:
		err = report.WriteText(a.stdout, a.style().Width)
	}
	if o.svg == "" {
		return err
	}
	var picture bytes.Buffer
	if drawErr := report.WriteSVG(&picture); drawErr != nil {
		return errors.Join(err, drawErr)
	}
	return errors.Join(err, os.WriteFile(o.svg, picture.Bytes(), 0o666))
}

// benchPointCommand is the process that bench starts for each count of CPUs.
// It outlasts a Ctrl-C, which reaches it too, so that bench alone decides how things end.
func (a *app) benchPointCommand() *cobra.Command {
	var profile string
	cmd := &cobra.Command{
		Use:    "bench-point",
		Hidden: true,
		Args:   arguments(),
		RunE: func(*cobra.Command, []string) error {
			return withCPUProfile(profile, func() error { return scaling.Serve(a.stdin, a.stdout) })
		},
	}
	addProfileFlag(cmd, &profile)
	return cmd
}

// parseCPUs borrows the parser of a setting that is a whole number, so that its lists and ranges are the same.
func parseCPUs(text string) (counts []int, err error) {
	const most = 4096      // the pipeline's limit on workers
	const mostCounts = 256 // each is a process, and all live at once
	settings, _, err := gen.Sweep(solver.Princess, gen.Flags{GroupSize: text})
	for _, setting := range settings {
		counts = append(counts, setting.GroupSize)
	}
	if err != nil || text == "" || len(counts) > mostCounts || slices.Max(counts) > most {
		return nil, fmt.Errorf("a list or range such as 1,2,4 or 4..32:4, of up to %d counts from 1 to %d", mostCounts, most)
	}
	return counts, nil
}

func parseRepeats(text string) (int, error) {
	repeats, err := parsePositive(text)
	if err != nil || repeats < 2 {
		return 0, errors.New("a whole number from 2, as an interval needs two")
	}
	return repeats, nil
}

package main

import (
	"slices"

	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
	"github.com/spf13/cobra"
)

func (a *app) runCommand() *cobra.Command {
	var config pipeline.Config
	var profile string
	cmd := &cobra.Command{
		Use:   "run PUZZLE -o DIR",
		Short: "Generate boards or read your own, solve them, and store the results",
		Long: `Generate boards or read your own, solve them, and store the results as Parquet in DIR.

Each setting takes a list (8x8,16x16), and numbers take ranges (1..8, 0%..30%:10%).
The run covers every combination. Give the same command again to resume it, or with
a larger -n to extend it.`,
		Example: `  boardmill run cctv -n 1e6 -o runs/judge
  boardmill run cctv --size 256 --cameras 0.4%..1.2%:0.2% --walls 0 --types 1 -n 200 \
      --timeout 1s,30s,10m --for 8h -o runs/night
  boardmill run princess --s-rate 10%..90%:10% -o runs/rates
  boardmill run cctv --from boards.txt --from tests/ -o runs/mine`,
		Args:      puzzleFirst(arguments()),
		ValidArgs: puzzleNames,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := finishRunFlags(cmd, args, &config); err != nil {
				return err
			}
			return withCPUProfile(profile, func() error {
				_, err := a.work(cmd, config)
				return err
			})
		},
	}
	addRunFlags(cmd, &config)
	addProcessFlags(cmd, &config)
	addProfileFlag(cmd, &profile)
	return cmd
}

// addRunFlags adds the flags that describe a run.
func addRunFlags(cmd *cobra.Command, config *pipeline.Config) {
	cmd.Flags().StringVarP(&config.Dir, "output", "o", "", "the run's folder, `DIR`: new, empty, or this same run")
	cmd.Flags().StringArrayVar(&config.From, "from", nil,
		"solve the boards in `PATH`, a file or a folder, instead of random ones; may be repeated")
	addBoardFlags(cmd, config)
	addRunSolvingFlags(cmd, config)
	cobra.CheckErr(cmd.MarkFlagDirname("output"))
}

// finishRunFlags checks what no single flag can, and takes the puzzle from the arguments.
func finishRunFlags(cmd *cobra.Command, args []string, config *pipeline.Config) error {
	config.Puzzle = solver.Puzzle(args[0])
	if config.Dir == "" {
		return &solver.InputError{Cause: "-o DIR is missing: name a folder for the results"}
	}
	return checkFrom(cmd, config.From)
}

func checkFrom(cmd *cobra.Command, paths []string) error {
	switch {
	case slices.Contains(paths, ""):
		return &solver.InputError{Place: "--from", Cause: "found an empty path"}
	case len(paths) > 0 && (cmd.Flags().Changed("boards") || cmd.Flags().Changed("seed")):
		return &solver.InputError{Cause: "-n and --seed choose generated boards, and do not apply with --from"}
	}
	return nil
}

package main

import (
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/cmd/internal/figures"
	"github.com/boardmill/boardmill/cmd/internal/terminal"
	"github.com/boardmill/boardmill/data/stats"
	"github.com/boardmill/boardmill/solver"
	"github.com/spf13/cobra"
)

// The values of a large run fill most of the heap, and hold no pointers, so collecting often costs little and saves much.
const spareHeapPercent = 30

func (a *app) statsCommand() *cobra.Command {
	var query stats.Query
	var by []string
	var asJSON, asCSV bool
	cmd := &cobra.Command{
		Use:   "stats DIR...",
		Short: "Sum up the answers, or the effort, of one or more runs",
		Long: `Print the count, the mean with its 95% interval, the spread, exact quantiles and a histogram
of the answers or of any field or expression, for each setting or for each value of any others.
Several runs are one study. They may be unfinished or running.

The answers are those of solved boards. Unsolved ones are shown by their share and, for cctv,
by the range that their bounds allow for the mean of all boards. For princess, a mean that counts
their estimates is marked ≈. Effort that a timeout cut off is marked ≥.`,
		Example: `  boardmill stats runs/cameras
  boardmill stats runs/cameras --by cameras,walls --where 'walls > 0'
  boardmill stats runs/32 runs/48 --of nodes --by size,cameras_percent --csv
  boardmill stats runs/rates --by s_cells --json
  boardmill stats runs/32 runs/48 --of 'blind_spots / (height * width)' --by 'cameras / height'`,
		Args:              folders,
		ValidArgsFunction: completeFolder,
		RunE: func(cmd *cobra.Command, dirs []string) error {
			if asJSON && asCSV {
				return &solver.InputError{Cause: "found both --json and --csv, expected one"}
			}
			study, err := a.openStudy(cmd.Context(), dirs)
			if err != nil {
				return err
			}
			for _, list := range by {
				query.By = append(query.By, expressionsIn(list)...)
			}
			if query.Of != "" {
				debug.SetGCPercent(spareHeapPercent)
			}
			summary, err := stats.Describe(cmd.Context(), study, query)
			if err != nil {
				return err
			}
			hasUnsolved := slices.ContainsFunc(summary.Groups, func(g stats.Group) bool { return g.Solved < g.Boards })
			for _, run := range study.Runs {
				if hasUnsolved && lacksEstimates(run) {
					a.note(noEstimatesIn(run.Dir))
				}
			}
			if !asJSON && !asCSV {
				return figures.Print(a.stdout, summary, terminal.Width(a.stdout))
			}
			if !summary.Finished() {
				a.note(fmt.Sprintf("%s: unfinished or still running: %d of %d boards are stored",
					strings.Join(dirs, ", "), summary.Boards+summary.Filtered, summary.Planned))
			}
			if asCSV {
				return summary.WriteCSV(a.stdout)
			}
			return summary.WriteJSON(a.stdout)
		},
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().StringVar(&query.Of, "of", "", ofUsage)
	cmd.Flags().StringArrayVar(&by, "by", nil, "group by each field or expression in `EXPR,...`, such as cameras,walls (default setting)")
	addWhere(cmd, &query.Where, "answer > 0 and walls in [6, 12]")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object, with every digit and every distinct value")
	cmd.Flags().BoolVar(&asCSV, "csv", false, "print a line of figures for each group")
	return cmd
}

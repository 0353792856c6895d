package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/boardmill/boardmill/cmd/internal/figures"
	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/stats"
	"github.com/spf13/cobra"
)

func (a *app) statsCommand() *cobra.Command {
	var by []string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "stats DIR",
		Short: "Sum up the answers of a run",
		Long: `Print the count, the mean with its 95% interval, the spread, exact quantiles and a histogram
of the answers, for each setting or for each value of any columns. The run may be unfinished or running.

The figures describe solved boards. Unsolved ones are shown by their share and, for cctv,
by the range that their bounds allow for the mean of all boards.`,
		Example: `  boardmill stats runs/cameras
  boardmill stats runs/cameras --by cameras,walls
  boardmill stats runs/rates --by s_cells --json`,
		Args:              arguments("DIR"),
		ValidArgsFunction: completeFolder,
		RunE: func(cmd *cobra.Command, args []string) error {
			run, err := data.Open(args[0])
			if err != nil {
				return err
			}
			summary, err := stats.Summarize(cmd.Context(), run, columnsNamed(by)...)
			if err != nil {
				return err
			}
			if !asJSON {
				return figures.Print(a.stdout, summary, terminalWidth(a.stdout))
			}
			if summary.Boards < summary.Planned {
				a.note(fmt.Sprintf("%s is unfinished or still running: %d of %d boards are stored", args[0], summary.Boards, summary.Planned))
			}
			return json.NewEncoder(a.stdout).Encode(summary)
		},
	}
	cmd.Flags().StringSliceVar(&by, "by", nil, "group by these `columns`, such as cameras,walls (default setting)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object, with every digit and every distinct answer")
	return cmd
}

// columnsNamed lets a flag of the settings stand for its columns: s-rate for s_rate, and size for height and width.
func columnsNamed(names []string) (columns []string) {
	for _, name := range names {
		if name = strings.ToLower(strings.TrimSpace(name)); name == "size" {
			columns = append(columns, "height", "width")
		} else {
			columns = append(columns, strings.ReplaceAll(name, "-", "_"))
		}
	}
	return columns
}

package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/boardmill/boardmill/cmd/internal/terminal"
	"github.com/boardmill/boardmill/data/report"
	"github.com/boardmill/boardmill/solver"
	"github.com/spf13/cobra"
)

func (a *app) reportCommand() *cobra.Command {
	var output report.Output
	cmd := &cobra.Command{
		Use:   "report DIR...",
		Short: "Chart a run, or several as one study, in one offline HTML file",
		Long: `Write one HTML file that opens offline, and print its path. It charts the answers, or any expression,
against each swept flag, their distributions, the effort and the timeouts, and draws the boards that stand out.
Several DIRs are one study. The runs may be unfinished or running.`,
		Example: `  boardmill report runs/cameras
  boardmill report runs/size32 runs/size64 -o study.html --figures figures
  boardmill report runs/size32 runs/size64 --of 'blind_spots / (height * width)' --where 'cameras > 0'`,
		Args:              folders,
		ValidArgsFunction: completeFolder,
		RunE: func(cmd *cobra.Command, args []string) error {
			study, err := a.openStudy(cmd.Context(), args)
			if err != nil {
				return err
			}
			output.Page = cmp.Or(output.Page, filepath.Join(args[0], "report.html"))
			if writesTo(a.stdout, output.Page) { // replacing it would lose what is printed there
				return &solver.InputError{Place: output.Page, Cause: "found the standard output, expected the name of another file"}
			}
			debug.SetGCPercent(spareHeapPercent)
			if err := report.WriteStudy(cmd.Context(), study, output); err != nil {
				return err
			}
			_, err = fmt.Fprintln(a.stdout, terminal.Safe(output.Page))
			return err
		},
	}
	cmd.Flags().StringVarP(&output.Page, "output", "o", "", "write to `FILE` (default: report.html in the first DIR)")
	cmd.Flags().StringVar(&output.Figures, "figures", "", "also write the charts and boards to `FOLDER` as SVG, and the numbers as CSV")
	cmd.Flags().StringVar(&output.Of, "of", "", ofUsage)
	addWhere(cmd, &output.Where, "walls > 0")
	cobra.CheckErr(cmd.MarkFlagDirname("figures"))
	return cmd
}

func writesTo(stream io.Writer, path string) bool {
	file, isFile := stream.(*os.File)
	if !isFile {
		return false
	}
	open, openErr := file.Stat()
	named, namedErr := os.Stat(path)
	return openErr == nil && namedErr == nil && os.SameFile(open, named)
}

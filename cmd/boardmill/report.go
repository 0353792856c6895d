package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/report"
	"github.com/boardmill/boardmill/solver"
	"github.com/spf13/cobra"
)

func (a *app) reportCommand() *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use:   "report DIR",
		Short: "Chart a run in one offline HTML file",
		Long: `Write one HTML file that opens offline, and print its path. It charts the answers against each
swept flag, their distributions, solve times and timeouts, and draws the boards that stand out.
The run may be unfinished or running.`,
		Example: `  boardmill report runs/cameras
  boardmill report runs/cameras -o cameras.html`,
		Args:              arguments("DIR"),
		ValidArgsFunction: completeFolder,
		RunE: func(cmd *cobra.Command, args []string) error {
			run, err := data.Open(args[0])
			if err != nil {
				return err
			}
			path := cmp.Or(output, filepath.Join(run.Dir, "report.html"))
			if writesTo(a.stdout, path) { // replacing it would lose what is printed there
				return &solver.InputError{Place: path, Cause: "found the standard output, expected the name of another file"}
			}
			if err := report.Write(cmd.Context(), run, path); err != nil {
				return err
			}
			_, err = fmt.Fprintln(a.stdout, path)
			return err
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to `FILE` (default DIR/report.html)")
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

package report

import (
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/internal/disk"
	"github.com/boardmill/boardmill/solver"
	g "maragu.dev/gomponents"
)

// destination follows a link, and refuses a path where the page would destroy something.
func destination(output Output) (string, error) {
	path := output.Page
	refuse := func(cause string) (string, error) { return "", &solver.InputError{Place: path, Cause: cause} }
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return refuse("found a folder, expected the name of a file")
	} else if err == nil && !info.Mode().IsRegular() {
		return refuse("found a device or a pipe, expected the name of a file")
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		target = path
	}
	folder := filepath.Dir(target)
	willBeMade := output.Figures != "" && folder == filepath.Clean(output.Figures)
	if !isFolder(folder) && !willBeMade {
		return refuse("there is no folder " + folder)
	}
	return target, data.CheckOutput(path)
}

func checkFigures(output Output) error {
	_, err := os.Stat(output.Figures)
	isFile := err == nil && !isFolder(output.Figures)
	if isFile || filepath.Clean(output.Figures) == filepath.Clean(output.Page) {
		return &solver.InputError{Place: output.Figures, Cause: "found a file, expected a folder for the figures"}
	}
	return data.CheckOutput(output.Figures)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// writeFigures also writes the charts that the page leaves out, so that a script finds the same files for any results.
func (p *page) writeFigures(ctx context.Context, folder string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	for _, c := range slices.Concat(p.subjectGallery, p.effortGallery, p.panelCharts) {
		path, drawing := filepath.Join(folder, c.name), g.Raw(cmp.Or(c.titled, c.drawing)+"\n")
		if err := cmp.Or(replace(path+".svg", drawing.Render), replace(path+".csv", c.numbers.writeCSV)); err != nil {
			return err
		}
	}
	for _, e := range p.boards {
		for _, name := range e.names {
			if err := WriteBoard(ctx, e.row, filepath.Join(folder, "board-"+name+".svg")); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t table) writeCSV(w io.Writer) error {
	return csv.NewWriter(w).WriteAll(append([][]string{t.headings}, t.rows...))
}

func replace(path string, write func(io.Writer) error) error {
	temp := filepath.Join(filepath.Dir(path), fmt.Sprintf(".report-%x.tmp", rand.Uint64()))
	if err := disk.Replace(path, temp, write); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// Package planfile reads a floor plan: a map of the Moving AI pathfinding benchmarks, a drawing in # and .,
// a grid of 0s and 1s, or one cctv board.
package planfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/data/boardtext"
	"github.com/boardmill/boardmill/solver"
)

// maxBytes leaves room for the largest grid as numpy writes it, at 25 bytes a cell.
const maxBytes = 32 << 20

const forms = "a floor plan is a cctv board, a grid of 0s and 1s, a drawing in # and ., or a Moving AI map"

// Read returns the plan in r as a cctv board, and a note if the user may not expect what it is.
// A fault in it is a *solver.InputError whose place starts with path.
func Read(r io.Reader, path string) (plan solver.Grid, note string, err error) {
	raw, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if err != nil {
		return plan, "", err
	}
	if len(raw) > maxBytes {
		cause := fmt.Sprintf("found over %d MiB, expected one plan with sides up to %d", maxBytes>>20, solver.MaxSide)
		return plan, "", &solver.InputError{Place: path, Cause: cause}
	}
	text, err := io.ReadAll(boardtext.Decode(bytes.NewReader(raw)))
	if err != nil {
		return plan, "", err
	}
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), "\n")
	if slices.ContainsFunc(lines, marksMap) {
		plan, err = readMap(lines, path)
		return plan, "", err
	}
	plan, note, err = readGrid(slices.Clone(lines), path)
	if fault, is := errors.AsType[*solver.InputError](err); is {
		if strings.EqualFold(filepath.Ext(path), ".map") {
			plan, err = readMap(lines, path) // its fault is the one that helps
		} else {
			fault.Cause += "; " + forms
		}
	}
	return plan, note, err
}

// marksMap reports whether only a map would have the line.
func marksMap(line string) bool {
	line = strings.TrimSpace(line)
	return strings.EqualFold(line, "type octile") || strings.EqualFold(line, "map")
}

var (
	drawnCells = strings.NewReplacer("#", "6", ".", "0")
	wholeFloat = regexp.MustCompile(`(?i:\.0*(?:e\+?0+)?|e\+?0+)(\D|$)`) // the rest of 1., 1.0, 1.00e+00 or 1E0
	// The reader of boards takes an array with many 1s for other data, which a plan's file has none of.
	brackets = strings.NewReplacer("], [", "\n", "],[", "\n", "[", " ", "]", " ")
)

// readGrid leaves headers, titles and separators to the reader of boards. What that refuses is respelled, and tried again.
func readGrid(lines []string, path string) (plan solver.Grid, note string, err error) {
	plan, err = readBoard(strings.Join(lines, "\n"), path)
	if err != nil {
		for i, line := range lines {
			if isDrawn(line) {
				lines[i] = drawnCells.Replace(line)
			} else {
				lines[i] = brackets.Replace(wholeFloat.ReplaceAllString(line, "$1"))
			}
		}
		plan, err = readBoard(strings.Join(lines, "\n"), path)
	}
	switch {
	case err != nil:
		return plan, "", err
	case bytes.ContainsRune(plan.Cells, '6'):
		return plan, "", nil
	case bytes.ContainsAny(plan.Cells, "2345"):
		return plan, path + ": it has cameras and no 6, which is a wall, so it is read as an empty room", nil
	case !bytes.ContainsRune(plan.Cells, '1'):
		return plan, "", nil
	}
	plan.Cells = bytes.ReplaceAll(plan.Cells, []byte("1"), []byte("6"))
	return plan, path + ": it has only 0s and 1s, so the 1s are read as walls", nil
}

// isDrawn is also true of a row with a few other characters, so that those are a fault and not a title.
func isDrawn(line string) bool {
	return 2*(strings.Count(line, "#")+strings.Count(line, ".")) > len(strings.Join(strings.Fields(line), ""))
}

func readBoard(text, path string) (solver.Grid, error) {
	reader := boardtext.NewReader(strings.NewReader(text), path, solver.CCTV)
	board, err := reader.Next()
	if err != nil {
		return solver.Grid{}, err
	}
	board.Cells = bytes.Clone(board.Cells)
	second, err := reader.Next()
	if err == nil {
		place := fmt.Sprintf("%s:%d", path, second.Line)
		err = &solver.InputError{Place: place, Cause: "found a second board, expected one"}
	}
	if !errors.Is(err, io.EOF) {
		return solver.Grid{}, err
	}
	return board.Grid, nil
}

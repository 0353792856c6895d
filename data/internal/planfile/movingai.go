package planfile

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/boardmill/boardmill/solver"
)

const (
	freeTerrain    = ".GSE" // ground, twice, swamp, and a warehouse's endpoint
	blockedTerrain = "@OTW" // out of bounds, twice, trees and water
)

// mapReader reads the lines "type octile", "height H", "width W" and "map", and then H rows of W cells.
// Blank lines, and white space around a line, do not count.
type mapReader struct {
	path  string
	lines []string
	read  int // the number of the line that next gave last
	grid  solver.Grid
}

func readMap(lines []string, path string) (solver.Grid, error) {
	r := mapReader{path: path, lines: lines}
	if err := r.readHeader(); err != nil {
		return solver.Grid{}, err
	}
	for row := range r.grid.Height {
		line := r.next()
		if line == "" {
			return solver.Grid{}, r.fault("the map ends after %d of the %d rows that its height gives", row, r.grid.Height)
		}
		if err := r.readRow(line); err != nil {
			return solver.Grid{}, err
		}
	}
	if r.next() != "" {
		return solver.Grid{}, r.fault("found more text, expected the end after the %d rows that the map's height gives",
			r.grid.Height)
	}
	return r.grid, nil
}

// next returns the next line that is not blank, or "" at the end.
func (r *mapReader) next() string {
	for i := r.read; i < len(r.lines); i++ {
		if line := strings.TrimSpace(r.lines[i]); line != "" {
			r.read = i + 1
			return line
		}
	}
	return ""
}

func (r *mapReader) readHeader() error {
	sides := map[string]*int{"height": &r.grid.Height, "width": &r.grid.Width}
	for {
		line := r.next()
		if line == "" {
			return r.fault(`the file ends, expected a header of "type octile", "height H", "width W" and "map"`)
		}
		words := strings.Fields(strings.ToLower(line))
		key, value := words[0], strings.Join(words[1:], " ")
		switch {
		case key == "type" || strings.HasPrefix(key, "#"):
		case sides[key] != nil:
			if err := r.readSide(key, value, sides[key]); err != nil {
				return err
			}
		case key != "map" || value != "":
			return r.fault(`found %.40q, expected "type octile", "height H", "width W" or "map" above the rows`, line)
		case r.grid.Height == 0 || r.grid.Width == 0:
			return r.fault(`found "map", expected "height H" and "width W" above it`)
		default:
			return nil
		}
	}
}

func (r *mapReader) readSide(key, value string, side *int) error {
	number, err := strconv.Atoi(value)
	switch {
	case *side != 0:
		return r.fault("found a second %s, expected one", key)
	case err != nil || number < 1 || number > solver.MaxSide:
		return r.fault("found the %s %.40q, expected a whole number from 1 to %d", key, value, solver.MaxSide)
	}
	*side = number
	return nil
}

func (r *mapReader) readRow(line string) error {
	for column, terrain := range line {
		switch {
		case strings.ContainsRune(freeTerrain, unicode.ToUpper(terrain)):
			r.grid.Cells = append(r.grid.Cells, '0')
		case strings.ContainsRune(blockedTerrain, unicode.ToUpper(terrain)):
			r.grid.Cells = append(r.grid.Cells, '6')
		default:
			return r.fault("found %q as cell %d, expected one of %s for a free cell, or of %s for a wall",
				string(terrain), column+1, freeTerrain, blockedTerrain)
		}
	}
	if width := utf8.RuneCountInString(line); width != r.grid.Width {
		return r.fault("found a row of width %d, expected the map's width of %d", width, r.grid.Width)
	}
	return nil
}

func (r *mapReader) fault(format string, args ...any) error {
	return &solver.InputError{Place: fmt.Sprintf("%s:%d", r.path, max(1, r.read)), Cause: fmt.Sprintf(format, args...)}
}

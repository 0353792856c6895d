package intake

import (
	"bytes"
	"strings"

	"github.com/boardmill/boardmill/solver"
)

// puzzle is what this package knows of a puzzle.
type puzzle struct {
	name      solver.Puzzle
	cellWords string            // what a cell is, for messages
	respell   *strings.Replacer // turns other spellings of cells into the judge's
	numeric   bool              // a spreadsheet takes its boards for numbers
	hasRule   bool              // its setting has a group_size and a min_s, and not counts of cameras and walls
}

var puzzles = map[solver.Puzzle]*puzzle{
	solver.CCTV: {
		name: solver.CCTV, cellWords: "a digit from 0 to 6", numeric: true,
		respell: strings.NewReplacer(),
	},
	solver.Princess: {
		name: solver.Princess, cellWords: "S or Y", hasRule: true,
		respell: strings.NewReplacer("s", "S", "J", "S", "j", "S", "y", "Y", "H", "Y", "h", "Y"),
	},
}

// allCells counts each letter in turn, which vector instructions make faster than looking at each cell once.
func (p *puzzle) allCells(text []byte) bool {
	alphabet, found := p.name.Alphabet(), 0
	for i := range len(alphabet) {
		found += bytes.Count(text, []byte{alphabet[i]})
	}
	return found == len(text)
}

package intake

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/boardmill/boardmill/solver"
)

var rounded = regexp.MustCompile(`^\d+([.,]\d+)?[eE][+-]?\d+$|^\d+\.\d+$`)

const keepAsText = "keep the board column as text in the program that saved this file"

// tidyCells takes a board in other spellings, or with separators, which must agree with its width.
func tidyCells(puzzle *puzzle, board *solver.Grid) error {
	const longestNumber = 400 // as a float64 is written
	text := string(unwrap(board.Cells))
	switch {
	case text == "":
		return errors.New("found nothing for board, expected its cells")
	case len(text) <= longestNumber && rounded.MatchString(text):
		return fmt.Errorf("found the number %s for board, expected its cells: %s", quote(text), keepAsText)
	}
	cells, oddRow := joinRows(puzzle.respell.Replace(text), board.Height, board.Width)
	alphabet := puzzle.name.Alphabet()
	if rest := strings.TrimLeft(cells, alphabet); rest != "" {
		stray, _ := utf8.DecodeRuneInString(rest)
		at := len(cells) - len(rest)
		return fmt.Errorf("found %q in row %d, column %d of board, expected %s",
			string(stray), at/board.Width+1, at%board.Width+1, puzzle.cellWords)
	}
	board.Cells = []byte(cells)
	err := board.Check(puzzle.name)
	likeNumber := puzzle.numeric && text == cells && (text[0] != '0' || len(text) == 1)
	switch {
	case err == nil && oddRow > 0:
		return fmt.Errorf("found a row of %d cells in board, expected the width, %d", oddRow, board.Width)
	case likeNumber && len(cells) < board.Height*board.Width:
		return fmt.Errorf("%w: if it lost its leading zeros, %s", err, keepAsText)
	}
	return err
}

// joinRows removes the separators. It also returns the length of a row that is neither the width nor the whole, or 0.
func joinRows(text string, height, width int) (joined string, oddRow int) {
	var cells strings.Builder
	checkRow := func(length int) {
		if length != width && length != height*width && length != 0 {
			oddRow = length
		}
	}
	for row := range strings.FieldsFuncSeq(text, endsRow) {
		singles := 0
		for word := range strings.FieldsFuncSeq(row, endsWord) {
			cells.WriteString(word)
			singles++
			if len(word) > 1 { // a row of its own
				checkRow(len(word))
				singles = 0
			}
		}
		checkRow(singles)
	}
	return cells.String(), oddRow
}

func endsRow(c rune) bool  { return strings.ContainsRune("\n\r/|;[]", c) }
func endsWord(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune(`,"'`, c) }

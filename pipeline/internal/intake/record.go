package intake

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/boardmill/boardmill/solver"
)

// The columns that are read from a table. The first three must be there.
const (
	heightColumn = iota
	widthColumn
	boardColumn
	groupSizeColumn
	minSColumn
	columnCount

	requiredColumns = groupSizeColumn
)

// maxRecord is the greatest length of a row of CSV or JSONL, in bytes. It holds the largest board and its facings several times over.
const maxRecord = 16 << 20

var columnNames = [columnCount]string{"height", "width", "board", "group_size", "min_s"}

// record is a table's row, as the text of each column; empty where absent or null.
type record [columnCount][]byte

// layout gives each column's position in a table, or absent.
type layout [columnCount]int

// columnOf returns the column that a heading names in any case or spacing, or absent.
func columnOf(heading string) int {
	words := strings.FieldsFunc(strings.ToLower(heading), func(c rune) bool { return isPadding(c) || c == '_' || c == '-' || c == '"' })
	return slices.Index(columnNames[:], strings.Join(words, "_"))
}

// isPadding also takes a byte that is not UTF-8 for padding: beside a cell's text, that is a no-break space.
func isPadding(c rune) bool {
	return unicode.IsSpace(c) || c == '\'' || c == unicode.ReplacementChar || c > unicode.MaxASCII && unicode.Is(unicode.Cf, c)
}

func findColumns(headings []string) (layout, error) {
	columns := layout{absent, absent, absent, absent, absent}
	for position, heading := range headings {
		column := columnOf(heading)
		if column == absent {
			continue
		}
		if columns[column] != absent {
			return columns, fmt.Errorf("found two columns named %s, expected one", columnNames[column])
		}
		columns[column] = position
	}
	if missing := slices.Index(columns[:requiredColumns], absent); missing >= 0 {
		return columns, fmt.Errorf("found no column %s, expected height, width and board", columnNames[missing])
	}
	return columns, nil
}

// emitRecord checks a table's row and hands on its board.
func (in *intake) emitRecord(source string, row *record) error {
	board := Board{Source: source, GroupSize: absent, MinS: absent}
	var errs [columnCount]error
	board.Height, errs[heightColumn] = row.integer(heightColumn, 1, solver.MaxSide)
	board.Width, errs[widthColumn] = row.integer(widthColumn, 1, solver.MaxSide)
	if in.puzzle == solver.Princess {
		board.GroupSize, errs[groupSizeColumn] = row.integer(groupSizeColumn, 1, math.MaxInt32)
		board.MinS, errs[minSColumn] = row.integer(minSColumn, 0, math.MaxInt32)
	}
	for _, err := range errs {
		if err != nil {
			return fault(source, "%v", err)
		}
	}
	if board.Cells = row[boardColumn]; board.Check(in.puzzle) != nil {
		if err := in.tidyCells(&board.Grid); err != nil {
			return fault(source, "%v", err)
		}
	}
	return in.emit(board)
}

var nullWords = []string{"", "null", "none", "nan", "na", "n/a", "#n/a", "<na>", `\n`, "-"}

// integer reads a whole number, which may be written as 8.0 or 8,0.
func (r *record) integer(column, least, most int) (int, error) {
	if value, err := strconv.Atoi(string(r[column])); err == nil && value >= least && value <= most {
		return value, nil
	}
	text := width.Fold.String(string(unwrap(r[column])))
	if column >= requiredColumns && slices.Contains(nullWords, strings.ToLower(text)) {
		return absent, nil
	}
	value, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err != nil || value != math.Trunc(value) || value < float64(least) || value > float64(most) {
		return 0, fmt.Errorf("found %s for %s, expected a whole number from %d to %d", quote(text), columnNames[column], least, most)
	}
	return int(value), nil
}

// unwrap removes padding, and the '0012 or ="0012" that keeps digits as text in a spreadsheet.
func unwrap(text []byte) []byte {
	text = bytes.TrimFunc(text, isPadding)
	if inner, found := bytes.CutPrefix(text, []byte(`="`)); found {
		return bytes.TrimSuffix(inner, []byte(`"`))
	}
	return text
}

func quote(text string) string {
	if text == "" {
		return "nothing"
	}
	return fmt.Sprintf("%.40q", text)
}

var rounded = regexp.MustCompile(`^\d+([.,]\d+)?[eE][+-]?\d+$|^\d+\.\d+$`)

const keepAsText = "keep the board column as text in the program that saved this file"

// tidyCells takes a board in lower case, in J and H, or with separators, which must agree with its width.
func (in *intake) tidyCells(board *solver.Grid) error {
	text := unwrap(board.Cells)
	if len(text) == 0 {
		return errors.New("found nothing for board, expected its cells")
	}
	if rounded.Match(text) {
		return fmt.Errorf("found the number %s for board, expected its cells: %s", quote(string(text)), keepAsText)
	}
	cells := in.cells[:0]
	rows := bytes.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune("\n\r/|;[]", c) })
	var oddRow int // the length of a row that is neither the width nor the whole
	checkRow := func(length int) {
		if length != board.Width && length != board.Height*board.Width && length != 0 {
			oddRow = length
		}
	}
	for _, row := range rows {
		start := len(cells)
		for _, word := range bytes.FieldsFunc(row, func(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune(`,"'`, c) }) {
			if cells = append(cells, word...); len(word) > 1 {
				checkRow(len(word))
				start = len(cells)
			}
		}
		checkRow(len(cells) - start)
	}
	alphabet, expected := "0123456", "a digit from 0 to 6"
	if in.puzzle == solver.Princess {
		alphabet, expected = "SY", "S or Y"
		for i, cell := range cells {
			if at := strings.IndexByte("sJjyHh", cell); at >= 0 {
				cells[i] = "SSSYYY"[at]
			}
		}
	}
	in.cells, board.Cells = cells, cells
	if at := bytes.IndexFunc(cells, func(c rune) bool { return !strings.ContainsRune(alphabet, c) }); at >= 0 {
		character, _ := utf8.DecodeRune(cells[at:])
		return fmt.Errorf("found %q in row %d, column %d of board, expected %s", string(character), at/board.Width+1, at%board.Width+1, expected)
	}
	err := board.Check(in.puzzle)
	switch {
	case err == nil && oddRow > 0:
		return fmt.Errorf("found a row of %d cells in board, expected the width, %d", oddRow, board.Width)
	case len(text) < board.Height*board.Width && in.puzzle == solver.CCTV && (text[0] != '0' || len(text) == 1) && len(text) == len(cells):
		return fmt.Errorf("%w: if it lost its leading zeros, %s", err, keepAsText)
	}
	return err
}

package intake

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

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

// maxRecord is the greatest length of a row of CSV or JSONL, or of a value in Parquet, in bytes.
// It holds the largest board and its facings several times over.
const maxRecord = 16 << 20

var columnNames = [columnCount]string{"height", "width", "board", "group_size", "min_s"}

// record is a table's row.
type record [columnCount]value

// value is text, which is empty where absent or null, unless the file has it as an integer in its column's range.
type value struct {
	text      []byte
	integer   int
	isInteger bool
}

// positions says where each column is in a table, or that it is absent.
type positions [columnCount]int

// columnOf returns the column that a heading names in any case or spacing, or absent.
func columnOf(heading string) int {
	endsWord := func(c rune) bool { return isPadding(c) || strings.ContainsRune(`_-"`, c) }
	words := strings.FieldsFunc(strings.ToLower(heading), endsWord)
	return slices.Index(columnNames[:], strings.Join(words, "_"))
}

// isPadding also takes a byte that is not UTF-8 for padding: beside a cell's text, that is a no-break space.
func isPadding(c rune) bool {
	isInvisible := c > unicode.MaxASCII && unicode.Is(unicode.Cf, c)
	return isInvisible || unicode.IsSpace(c) || c == '\'' || c == unicode.ReplacementChar
}

func findColumns(headings []string, partition *record) (positions, error) {
	columns := positions{absent, absent, absent, absent, absent}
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
	for column := range requiredColumns {
		if columns[column] == absent && partition[column].text == nil {
			return columns, fmt.Errorf("found no column %s, expected height, width and board", columnNames[column])
		}
	}
	return columns, nil
}

// addRecord checks a table's row, and adds its board.
func (b *batcher) addRecord(line int64, row *record) (err error) {
	puzzle := b.describer.puzzle
	var numbers [columnCount]int
	for column := range row {
		switch {
		case column == boardColumn, column >= requiredColumns && !puzzle.hasRule:
		case row[column].isInteger:
			numbers[column] = row[column].integer
		default:
			if numbers[column], err = parseInteger(row[column].text, column); err != nil {
				return fault(source(b.file, line), "%v", err)
			}
		}
	}
	board := solver.Grid{Height: numbers[heightColumn], Width: numbers[widthColumn], Cells: row[boardColumn].text}
	if len(board.Cells) != board.Height*board.Width || !puzzle.allCells(board.Cells) {
		if err := tidyCells(puzzle, &board); err != nil {
			return fault(source(b.file, line), "%v", err)
		}
	}
	return b.add(line, b.describer.describe(board, numbers[groupSizeColumn], numbers[minSColumn]), board.Cells)
}

// limits has the range of each column of numbers.
var limits = [columnCount]limit{
	heightColumn: {1, solver.MaxSide}, widthColumn: {1, solver.MaxSide},
	groupSizeColumn: {1, math.MaxInt32}, minSColumn: {0, math.MaxInt32},
}

type limit struct{ least, most int64 }

func (l limit) allows(value int64) bool { return value >= l.least && value <= l.most }

var nullWords = []string{"", "null", "none", "nan", "na", "n/a", "#n/a", "<na>", `\n`, "-", "__hive_default_partition__"}

// parseInteger reads a column's whole number, which may be written as 8.0 or 8,0.
func parseInteger(written []byte, column int) (int, error) {
	if len(written) == 0 && column >= requiredColumns {
		return absent, nil
	}
	if value, err := strconv.Atoi(string(written)); err == nil && limits[column].allows(int64(value)) {
		return value, nil
	}
	least, most := limits[column].least, limits[column].most
	text := width.Fold.String(string(unwrap(written)))
	if column >= requiredColumns && slices.Contains(nullWords, strings.ToLower(text)) {
		return absent, nil
	}
	value, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err != nil || value != math.Trunc(value) || value < float64(least) || value > float64(most) {
		return 0, fmt.Errorf("found %s for %s, expected a whole number from %d to %d",
			quote(text), columnNames[column], least, most)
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

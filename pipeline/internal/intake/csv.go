package intake

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// csvHeader is where a table starts in a file.
type csvHeader struct {
	offset     int // in bytes
	linesAbove int
	separator  rune
	returns    bool // lines end in a bare CR
}

// findHeader looks below any title rows for a line that names the columns.
func findHeader(head []byte, partition *record, namedCSV bool) (csvHeader, bool) {
	lower := bytes.ToLower(head)
	if !bytes.Contains(lower, []byte("board")) && !bytes.Contains(lower, []byte("height")) {
		return csvHeader{}, false
	}
	var header csvHeader
	ending := "\n"
	header.returns = bytes.Count(head, []byte("\r")) > 2*bytes.Count(head, []byte("\n"))
	if header.returns {
		ending = "\r"
	}
	lines := strings.SplitAfter(string(head), ending)
	// A full header wins over a title above it that says "Board".
	for _, full := range []bool{true, false} {
		header.offset = 0
		for i, line := range lines {
			for _, separator := range ",;\t|" {
				headings := strings.Split(line, string(separator))
				if full && namesAll(headings, partition) || !full && headsBoards(headings, lines[i+1:], separator, namedCSV) {
					header.linesAbove, header.separator = i, separator
					return header, true
				}
			}
			header.offset += len(line)
		}
	}
	return csvHeader{}, false
}

func position(headings []string, column int) int {
	return slices.IndexFunc(headings, func(heading string) bool { return columnOf(heading) == column })
}

// namesAll reports whether a header has every required column that the partition lacks.
func namesAll(headings []string, partition *record) bool {
	for column := range requiredColumns {
		if partition[column].text == nil && position(headings, column) < 0 {
			return false
		}
	}
	return true
}

// headsBoards tells the header of a table that lacks a column from a title such as "Board" over board text,
// by what stands under it. Read as text, such a table could pass for one large board.
func headsBoards(headings, below []string, separator rune, namedCSV bool) bool {
	if len(below) == 0 {
		return false
	}
	at, fields := position(headings, boardColumn), strings.Split(below[0], string(separator))
	hasHeight, hasWidth := position(headings, heightColumn) >= 0, position(headings, widthColumn) >= 0
	switch {
	case at < 0: // over board text, "height,width" has only the two numbers under it
		hasThird := func(line []string) bool { return len(line) > 2 && strings.TrimSpace(line[2]) != "" }
		return hasHeight && hasWidth && hasThird(headings) && hasThird(fields)
	case hasHeight || hasWidth:
		return namedCSV || len(fields) == len(headings)
	}
	if len(fields) != len(headings) || len(headings) == 1 && !namedCSV && strings.TrimSpace(headings[0]) != "board" {
		return false
	}
	least := 16 // cells: more than most rows have
	if namedCSV || len(headings) > 1 {
		least = 4
	}
	cells := strings.Trim(fields[at], "\" \r\n")
	return len(cells) >= least && isCells(cells)
}

// isCells reports whether text is nothing but the cells of some puzzle.
func isCells(text string) bool {
	for name, puzzle := range puzzles {
		if strings.Trim(puzzle.respell.Replace(text), name.Alphabet()) == "" {
			return true
		}
	}
	return false
}

func (in *intake) readCSV(out *batcher, text *bufio.Reader, header csvHeader) error {
	name := out.file
	titles, _ := text.Peek(header.offset)                  // findHeader has seen them
	if in.holdsBoard(name, bytes.NewReader(titles), nil) { // which would otherwise be lost
		return fault(name, "found boards above a table's header, expected board text or a table, not both")
	}
	firstSkipped := 1 + slices.IndexFunc(bytes.Split(titles, []byte("\n")), isTitle)
	_, _ = text.Discard(header.offset)

	reader := newCSVRows(text, header)
	var (
		columns positions
		width   int // of the header; 0 until it is read
		row     record
	)
	for {
		fields, line, err := reader.next()
		if errors.Is(err, io.EOF) {
			in.noteSkipped(skippedNote(name, firstSkipped))
			return nil
		}
		if err != nil {
			return csvError(name, line, err)
		}
		for len(fields) > width && strings.TrimFunc(fields[len(fields)-1], isFiller) == "" {
			fields = fields[:len(fields)-1]
		}
		for column, at := range columns {
			text := row[column].text[:0]
			if at == absent {
				text = append(text, in.partition[column].text...)
			} else if at < len(fields) {
				text = append(text, fields[at]...)
			}
			row[column].text = text
		}
		hasHeight := startsWithDigit(row[heightColumn].text)
		switch {
		case width == 0 || !hasHeight && namesAll(fields, &in.partition): // files joined end to end repeat the header
			if columns, err = findColumns(fields, &in.partition); err != nil {
				return fault(source(name, line), "%v", err)
			}
			width = len(fields)
		case !hasHeight && holdsNoBoard(fields):
			if strings.TrimFunc(strings.Join(fields, ""), isRule) != "" {
				firstSkipped = cmp.Or(firstSkipped, line)
			}
		case len(fields) > width:
			return fault(source(name, line), "found %d fields, expected the header's %d", len(fields), width)
		default:
			if err := out.addRecord(int64(line), &row); err != nil {
				return err
			}
		}
	}
}

func isTitle(line []byte) bool {
	return len(bytes.Trim(line, ",;\t\r \"")) > 0 && !bytes.HasPrefix(line, []byte("sep="))
}

func isFiller(c rune) bool { return isPadding(c) || c == '\x1a' }

func isRule(c rune) bool { return isFiller(c) || c == '-' || c == ':' }

func startsWithDigit(text []byte) bool { return len(text) > 0 && text[0] >= '0' && text[0] <= '9' }

// holdsNoBoard reports whether a row with no height is empty, a rule, or a remark such as a footer.
func holdsNoBoard(fields []string) bool {
	filled := 0
	for _, field := range fields {
		field = strings.TrimFunc(field, isRule)
		if field == "" {
			continue
		}
		filled++
		if isCells(strings.Join(strings.Fields(field), "")) {
			return false
		}
	}
	if filled <= 1 {
		return true
	}
	remark, isMarked := strings.CutPrefix(fields[0], "#")
	return isMarked && !startsWithDigit([]byte(strings.TrimSpace(remark)))
}

func csvError(name string, line int, err error) error {
	switch {
	case errors.Is(err, errLongRecord):
		return longRecord(name, line)
	case errors.Is(err, csv.ErrQuote):
		return fault(source(name, line), `found a stray or unclosed ", expected quotes around a whole field and "" inside it`)
	}
	return readError(name, err)
}

func longRecord(name string, line int) error {
	return fault(source(name, line), "found a row of over %d bytes, expected a shorter one", maxRecord)
}

// skippedNote takes the first line that was skipped, or 0 for none.
func skippedNote(name string, line int) string {
	if line == 0 {
		return ""
	}
	return fmt.Sprintf("%s: skipped text that is not in the table, first on line %d", name, line)
}

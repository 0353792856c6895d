package boardtext

import (
	"bytes"
	"strconv"
	"unicode"
	"unicode/utf8"

	"github.com/boardmill/boardmill/solver"
)

// kind is what a line looks like by itself. Where it stands decides what it is.
type kind uint8

const (
	blank     kind = iota
	prose          // anything not below, a damaged row included
	number         // one integer: a count, an answer or an unseparated cctv row
	pair           // two integers: a header or a cctv row
	cellsOnly      // any other line of nothing but cells
	tableRule      // |---|---|
	end            // of the input, or of what could be read
)

// place is a line and a column in characters, both from 1.
type place struct{ line, column int }

// shape is what is remembered of a line once the next has been read.
type shape struct {
	kind      kind
	start     place
	gap       int  // blank lines above it
	good, bad int  // characters that are cells, and that are neither cells nor separators
	words     int  // runs of characters between separators
	singles   int  // words that are one cell
	zeros     int  // empty cctv cells
	streak    int  // the longest stretch of cells, written as a row is
	commented bool // it has a comment mark in front
	remark    bool // it has a remark behind
	glued     bool // it has a # in front with no space, as in the answer "#1 20"
	padded    bool // it is a number with a leading zero
	values    [2]int
	badColumn int  // where the first bad character is
	badRune   rune // that character, or one of the two below
}

const (
	joinedCells rune = -1 - iota // "0 00 0"
	emptyCell                    // "0,,0"
)

// hugeValue stands for any greater integer.
const hugeValue = 1 << 50

// line is one line of input, taken apart.
type line struct {
	shape
	text    []byte
	clean   bool // text is a small header or a princess row in the judge's form
	cells   []byte
	columns []int // of the cells; empty where text is in the judge's form
}

func (s *shape) isRow() bool     { return s.good > 0 && s.bad == 0 }
func (s *shape) separated() bool { return s.words > 1 }
func (s *shape) length() int     { return s.good + s.bad }

// cellOf returns the cell that a character stands for, or 0.
func cellOf(puzzle solver.Puzzle, c rune) byte {
	if puzzle == solver.CCTV {
		if c >= '0' && c <= '6' {
			return byte(c)
		}
		return 0
	}
	switch c {
	case 'S', 's', 'J', 'j':
		return 'S'
	case 'Y', 'y', 'H', 'h':
		return 'Y'
	}
	return 0
}

// invisible stands for the characters of no width that web pages leave in copied text.
const invisible rune = '\u200b'

// firstRune decodes a character, with every space as ' ' and full-width forms as ASCII.
func firstRune(text []byte) (c rune, size int) {
	if c = rune(text[0]); c >= ' ' && c < utf8.RuneSelf {
		return c, 1
	}
	c, size = utf8.DecodeRune(text)
	const endOfFile, latin1NoBreak = 0x1a, 0xa0
	switch {
	case c == '\t', c == '\f', c == endOfFile, unicode.Is(unicode.Zs, c), size == 1 && text[0] == latin1NoBreak:
		return ' ', size
	case size == 1 && bytes.HasPrefix(text, []byte("\xa1\xa1")): // the wide space of CP949, EUC-JP and GBK
		return ' ', 2
	case c >= '！' && c <= '～':
		return c - '！' + '!', size
	case unicode.Is(unicode.Cf, c):
		return invisible, size
	}
	return c, size
}

// parse takes text apart.
func (l *line) parse(puzzle solver.Puzzle, text []byte) {
	l.shape = shape{}
	l.text, l.cells, l.columns = text, l.cells[:0], l.columns[:0]
	l.start.column = 1
	if l.clean = len(text) > 0 && l.parseClean(puzzle); l.clean || len(text) == 0 {
		return
	}
	body, fenced := l.stripMarks(text)
	l.start.column = 1 + utf8.RuneCount(text[:len(text)-len(body)])
	body, l.remark = stripRemark(body)
	body = bytes.TrimSuffix(bytes.TrimRight(body, " \t"), []byte("*/"))
	l.parseWords(puzzle, body)

	switch {
	case l.kind == blank && (l.remark || fenced):
		l.kind = prose
	case l.kind == prose && bytes.Contains(body, []byte("|")) && len(bytes.Trim(body, "|-: ")) == 0:
		l.kind = tableRule
	case fenced && l.length() < 4 && unicode.IsLower(rune(body[0])), l.glued && l.kind == cellsOnly && l.good < 2:
		l.shape = shape{kind: prose, start: l.start} // a fence's language, as in ```sh, or a tag
	}
}

// parseClean is the short way for a header or a princess row in the judge's form.
func (l *line) parseClean(puzzle solver.Puzzle) bool {
	text := l.text
	if text[0] > '9' {
		if puzzle == solver.CCTV || !allLetters(text) {
			return false
		}
		l.cells = append(l.cells, text...)
		l.kind, l.good, l.words, l.streak = cellsOnly, len(text), 1, len(text)
		return true
	}
	if len(text) != 3 || text[0]-'0' > 9 || text[1] != ' ' || text[2]-'0' > 9 {
		return false
	}
	l.kind, l.words, l.values = pair, 2, [2]int{int(text[0] - '0'), int(text[2] - '0')}
	l.addCharacter(puzzle, rune(text[0]), 1)
	l.addCharacter(puzzle, rune(text[2]), 3)
	l.singles = l.good
	return true
}

// stripMarks removes what may stand before a row: comment and quotation marks, and backticks.
func (l *line) stripMarks(text []byte) (rest []byte, fenced bool) {
	for len(text) > 0 {
		c, size := firstRune(text)
		rest = text[size:]
		next := ' '
		if len(rest) > 0 {
			next, _ = firstRune(rest)
		}
		switch {
		case c == ' ', c == invisible:
		case c == '`':
			fenced = fenced || next == '`'
		case c == '#':
			l.commented, l.glued = true, l.glued || next != ' ' && next != '\t' && next != ','
		case c == '/' && (next == '/' || next == '*'):
			l.commented, rest = true, bytes.TrimLeft(rest, "/*")
		case c == '>', c == '*' && next == ' ':
			l.commented = true
		default:
			return text, fenced
		}
		text = rest
	}
	return text, fenced
}

// stripRemark removes all from the first #, // or backtick on.
func stripRemark(text []byte) (body []byte, found bool) {
	for i, c := range text {
		if c == '#' || c == '`' || c == '/' && i+1 < len(text) && text[i+1] == '/' {
			return text[:i], true
		}
	}
	return text, false
}

// addCharacter reports whether c is a cell.
func (l *line) addCharacter(puzzle solver.Puzzle, c rune, column int) bool {
	cell := cellOf(puzzle, c)
	if cell == 0 {
		l.addBad(c, column)
		return false
	}
	if cell == '0' {
		l.zeros++
	}
	if l.good++; l.good <= solver.MaxSide+1 {
		l.cells, l.columns = append(l.cells, cell), append(l.columns, column)
	}
	return true
}

func (l *line) addBad(c rune, column int) {
	if l.bad++; l.bad == 1 {
		l.badRune, l.badColumn = c, column
	}
}

// cellPlace returns where a cell is, or just past the last cell if the line has fewer.
func (l *line) cellPlace(index int) place {
	switch {
	case len(l.columns) == 0:
		return place{l.start.line, min(index, l.good) + 1}
	case index < len(l.columns):
		return place{l.start.line, l.columns[index]}
	}
	return place{l.start.line, l.columns[len(l.columns)-1] + 1}
}

// describe names the line in a message.
func (l *line) describe() string {
	if l.kind == end {
		return "the end of the input"
	}
	const shown = 40
	characters := bytes.Runes(bytes.TrimSpace(l.text[:min(len(l.text), 8*shown)]))
	if len(characters) > shown {
		return strconv.Quote(string(characters[:shown]) + "...")
	}
	return strconv.Quote(string(characters))
}

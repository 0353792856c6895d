package boardtext

import (
	"bytes"
	"fmt"
	"strconv"
	"unicode/utf8"
)

// This file is the second step: it tells what an unwrapped line is by itself. The grammar decides by where it stands.

type kind uint8

const (
	blank  kind = iota
	prose       // anything not below, a damaged row included
	number      // one integer: a count, an answer, or digit cells with nothing between
	pair        // two integers: a header, or two digit cells
	row         // any other line of nothing but cells
	end         // of the input, or of what could be read
)

// minWidth is the least width at which cells are a row with no header to say so. Fewer are headers and answers.
const minWidth = 3

// hugeValue stands for any greater integer.
const hugeValue = 1 << 50

// place is a line and a column in characters, both from 1.
type place struct{ line, column int }

// line is an unwrapped line: a line of the input, or a fragment of one.
type line struct {
	text  []byte
	start place
	wrapping

	kind    kind
	cells   []byte
	words   int    // runs of characters between separators
	singles int    // words that are one cell
	values  [2]int // of a number or a pair
	strays  int    // what keeps it from being a row: other characters, empty cells and cells run together
	strayAt int    // the offset in text of the first
}

func (l *line) isRow() bool     { return len(l.cells) > 0 && l.strays == 0 }
func (l *line) separated() bool { return l.words > 1 }
func (l *line) length() int     { return len(l.cells) + l.strays }

func (l *line) isHeader() bool {
	return l.kind == pair && validSide(l.values[0]) && validSide(l.values[1])
}

// isFlattened reports whether the first two numbers would be the header of the rest.
func (l *line) isFlattened() bool { return l.words > 2 && l.words-2 == l.values[0]*l.values[1] }

// padded reports whether the line is a number with a leading zero, which no answer has.
func (l *line) padded() bool { return l.kind == number && l.text[0] == '0' && l.length() > 1 }

var isSeparator = setOf(` ,;|"'`)

// nextWord returns the first word of text from an offset on, which is empty if there is none, and the commas before it.
func nextWord(text []byte, from int) (start, stop, commas int) {
	for start = from; start < len(text) && isSeparator[text[start]]; start++ {
		if text[start] == ',' || text[start] == ';' {
			commas++
		}
	}
	for stop = start; stop < len(text) && !isSeparator[text[stop]]; {
		stop++
	}
	return start, stop, commas
}

// classify fills in the line from its text, which starts with no separator.
func (l *line) classify(form *form) {
	integers, firstLong := 0, -1
	for start, stop, commas := nextWord(l.text, 0); start < stop; start, stop, commas = nextWord(l.text, stop) {
		if commas > 1 {
			l.addStray(start - 1)
		}
		before := len(l.cells)
		for at := start; at < stop; at++ {
			if cell := form.cellOf[l.text[at]]; cell != 0 {
				l.cells = append(l.cells, cell)
			} else if utf8.RuneStart(l.text[at]) || at == start {
				l.addStray(at)
			}
		}
		if stop-start == 1 {
			l.singles += len(l.cells) - before
		} else if firstLong < 0 {
			firstLong = start
		}
		if l.words < len(l.values) && parseInteger(l.text[start:stop], &l.values[l.words]) {
			integers++
		}
		l.words++
	}
	if l.separated() && l.strays == 0 && firstLong >= 0 { // "0 00 0"
		l.addStray(firstLong)
	}
	switch {
	case l.words == 0:
		l.kind = blank
	case l.words == 1 && integers == 1 && l.values[0] >= 0:
		l.kind = number
	case l.words == 2 && integers == 2:
		l.kind = pair
	case l.isRow():
		l.kind = row
	default:
		l.kind = prose
	}
}

func (l *line) addStray(at int) {
	if l.strays == 0 {
		l.strayAt = at
	}
	l.strays++
}

func parseInteger(word []byte, value *int) bool {
	digits, negative := bytes.CutPrefix(word, []byte("-"))
	for _, c := range digits {
		if !isDigit(c) {
			return false
		}
		*value = min(10**value+int(c-'0'), hugeValue)
	}
	if negative {
		*value = -*value
	}
	return !negative || *value < 0
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// mostlyCells reports whether the line is a row but for a few characters, as "0 x 0" is, and "yes".
func (l *line) mostlyCells() bool {
	if l.separated() {
		return l.singles >= max(2, l.strays)
	}
	return len(l.cells) >= max(2, 2*l.strays)
}

// isDamagedRow reports whether a line of prose is a row of this width and style, with characters replaced or one put in.
func (l *line) isDamagedRow(width int, separated bool) bool {
	replaced := l.length() == width || separated && l.words == width && l.strays == 1
	inserted := len(l.cells) == width && l.strays == 1 && width >= minWidth
	return l.kind == prose && l.mostlyCells() && l.separated() == separated && (replaced || inserted)
}

// placeAt returns the place of an offset in text.
func (l *line) placeAt(offset int) place {
	return place{l.start.line, l.start.column + utf8.RuneCount(l.text[:offset])}
}

// placeOfCell returns the place of a row's cell, or that just past the row if it has fewer.
func (l *line) placeOfCell(index int) place {
	past := 0
	for at, c := range l.text {
		if isSeparator[c] {
			continue
		}
		if index == 0 {
			return l.placeAt(at)
		}
		index, past = index-1, at+1
	}
	return l.placeAt(past)
}

// describeStray says what the first stray is, and what should have stood there.
func (l *line) describeStray(form *form) string {
	c := l.text[l.strayAt]
	switch {
	case isSeparator[c]:
		return "found an empty cell, expected " + form.cellWords
	case form.cellOf[c] != 0:
		return "found several characters in one cell, expected " + form.cellWords + " with a separator after every cell or after none"
	}
	stray, _ := utf8.DecodeRune(l.text[l.strayAt:])
	return fmt.Sprintf("found %q, expected %s", string(stray), form.cellWords)
}

// String names the line in a message.
func (l *line) String() string {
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

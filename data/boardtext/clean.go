package boardtext

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/boardmill/boardmill/solver"
)

// This file has the short ways for text in the judge's form. They work on the buffer in place, take only what the
// long way would read the same, and leave the rest to it.

// takeRepeats holds the boards from the current line on, for as long as each is in the judge's form and is followed by
// the start of another of its size. It reports whether there were any.
func (r *Reader) takeRepeats() bool {
	l, in, cctv := &r.line, &r.input, r.puzzle == solver.CCTV
	height, width := l.values[0], l.values[1]
	if !cctv {
		height, width = l.good, l.good
	}
	if !l.clean || (l.kind == pair) != cctv || r.boards == 0 || !validSide(height) || !validSide(width) {
		return false
	}
	const batch = 64
	var empty []byte
	if cctv {
		empty = r.emptyRows(height, width)
	}
	for size := height * width; len(r.held) < batch && size <= len(in.unread) && (r.count.kind == blank || r.boards < r.count.values[0]); {
		unread, count, offset := in.unread, in.count, len(r.cells)
		r.cells = slices.Grow(r.cells, size)[:offset+size]
		cells := r.cells[offset:]
		var taken bool
		switch {
		case cctv && in.takeDigitBoard(cells, empty):
			in.count += height
			taken = in.takeHeader(l.text)
		case cctv:
			taken = in.takeDigitRows(cells, width) == height && in.takeHeader(l.text)
		default:
			copy(cells, l.cells)
			taken = in.takeLetterRows(cells[width:], width) == height-1 && in.takeBlank() && in.takeLetterRows(l.cells, width) == 1
		}
		if !taken {
			in.unread, in.count, r.cells = unread, count, r.cells[:offset]
			break
		}
		r.held = append(r.held, heldBoard{height, width, l.start.line, offset})
		r.boards++
		r.numbered, l.start.line = false, in.count
	}
	return len(r.held) > 0
}

func (s *splitter) takeBlank() (taken bool) {
	if s.unread, taken = skipEnding(s.unread); taken {
		s.count++
	}
	return taken
}

// takeHeader takes a line equal to header, and a blank line above it if there is one.
func (s *splitter) takeHeader(header []byte) bool {
	s.takeBlank()
	var found bool
	s.unread, found = bytes.CutPrefix(s.unread, header)
	return found && s.takeBlank()
}

// skipEnding returns what follows the LF or CRLF at the start of text, or the space and LF that many programs print.
func skipEnding(text []byte) (rest []byte, found bool) {
	switch {
	case len(text) > 0 && text[0] == '\n':
		return text[1:], true
	case len(text) > 1 && text[1] == '\n' && (text[0] == '\r' || text[0] == ' '):
		return text[2:], true
	}
	return text, false
}

// takeDigitRows fills cells with as many buffered rows in the judge's cctv form as come next, and returns how many.
func (s *splitter) takeDigitRows(cells []byte, width int) (rows int) {
	for text := s.unread; len(cells) >= width && len(text) >= 2*width; cells = cells[width:] {
		rest, ended := skipEnding(text[2*width-1:])
		if !ended || !packDigits(cells[:width], text[:2*width]) {
			break
		}
		text, s.unread = rest, rest
		rows++
	}
	s.count += rows
	return rows
}

// packDigits copies the even bytes of text to row. It reports whether they are all cctv cells with spaces between.
func packDigits(row, text []byte) bool {
	for i := range row {
		row[i] = text[2*i]
		if row[i]-'0' > 6 || i > 0 && text[2*i-1] != ' ' {
			return false
		}
	}
	return true
}

// takeDigitBoard takes a whole cctv board, four cells at a time, if its text differs from that of an empty board only
// in the digits. In the judge's form the cells are the even bytes, whatever the width.
func (s *splitter) takeDigitBoard(cells, empty []byte) bool {
	const ones, digits = 0x0001_0001_0001_0001, 0x0007_0007_0007_0007
	size := len(cells)
	if size < 4 || len(s.unread) < len(empty) {
		return false
	}
	var stray uint64
	for next := 0; next < size; next += 4 {
		at := min(next, size-4)
		word := binary.LittleEndian.Uint64(s.unread[2*at:2*at+8]) ^ binary.LittleEndian.Uint64(empty[2*at:2*at+8])
		stray |= word | (word + ones) // adding one pushes a 7 out of its three bits
		word |= word >> 8
		binary.LittleEndian.PutUint32(cells[at:at+4], uint32(word&0xffff|word>>16&0xffff_0000)|0x3030_3030)
	}
	if stray&^digits != 0 {
		return false
	}
	s.unread = s.unread[len(empty):]
	return true
}

// emptyRows returns the rows of an empty cctv board in the judge's form.
func (r *Reader) emptyRows(height, width int) []byte {
	if len(r.empty) != 2*height*width || bytes.IndexByte(r.empty, '\n') != 2*width-1 {
		r.empty = r.empty[:0]
		for range height * width {
			r.empty = append(r.empty, "0 "...)
		}
		for end := 2 * width; end <= len(r.empty); end += 2 * width {
			r.empty[end-1] = '\n'
		}
	}
	return r.empty
}

// takeLetterRows is takeDigitRows for princess.
func (s *splitter) takeLetterRows(cells []byte, width int) (rows int) {
	for text := s.unread; len(cells) >= width && len(text) > width; cells = cells[width:] {
		rest, ended := skipEnding(text[width:])
		if !ended || !allLetters(text[:width]) {
			break
		}
		copy(cells, text[:width])
		text, s.unread = rest, rest
		rows++
	}
	s.count += rows
	return rows
}

var notLetter = func() (table [256]byte) {
	copy(table[:], bytes.Repeat([]byte{1}, len(table)))
	table['S'], table['Y'] = 0, 0
	return table
}()

// allLetters has no branch on a cell, which would be mispredicted half the time.
func allLetters(text []byte) bool {
	var stray byte
	for _, c := range text {
		stray |= notLetter[c]
	}
	return stray == 0
}

package boardtext

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
)

// MaxLine is the greatest length of a line of board text, in bytes.
const MaxLine = 1 << 20

const (
	firstBuffer = 4 << 10 // small, because a folder may hold thousands of tiny files
	fullBuffer  = 64 << 10
)

var errLongLine = errors.New("line too long")

// splitter cuts a stream into lines that end in LF, CRLF or CR.
type splitter struct {
	source io.Reader
	buffer []byte
	unread []byte // the part of buffer not yet returned
	count  int    // lines returned so far
	err    error  // from source, due once unread is empty
}

// next returns a line without its ending, valid until the next call.
func (s *splitter) next() ([]byte, error) {
	for end := 0; ; s.fill() {
		text := s.unread
		for end < len(text) && text[end] != '\n' && text[end] != '\r' {
			end++
		}
		// CRLF that was converted twice has two CRs.
		after := end
		for after < len(text) && after < end+2 && text[after] == '\r' {
			after++
		}
		switch {
		case end > MaxLine:
			return nil, errLongLine
		case after < len(text) && text[after] == '\n':
			after++
		case after == len(text) && s.err == nil:
			continue
		case end < len(text):
			after = end + 1
		case end == 0 || s.err != io.EOF:
			return nil, s.err
		}
		s.unread = text[after:]
		s.count++
		return text[:end], nil
	}
}

func (s *splitter) fill() {
	if len(s.unread) == len(s.buffer) || s.count > 0 && len(s.buffer) < fullBuffer {
		s.buffer = make([]byte, max(firstBuffer, 2*len(s.buffer)))
	}
	kept := copy(s.buffer, s.unread)
	var n int
	n, s.err = io.ReadAtLeast(s.source, s.buffer[kept:], 1)
	s.unread = s.buffer[:kept+n]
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
	const (
		zeros  = 0x2030_2030_2030_2030 // "0 0 0 0 "
		ones   = 0x0001_0001_0001_0001
		digits = 7 * ones
	)
	var stray uint64
	for ; len(row) >= 4 && len(text) >= 8; row, text = row[4:], text[8:] {
		word := binary.LittleEndian.Uint64(text) ^ zeros
		if len(row) == 4 {
			word &^= 0xff << 56 // the line's ending
		}
		stray |= word | (word + ones) // adding one pushes a 7 out of its three bits
		word |= word >> 8
		binary.LittleEndian.PutUint32(row, uint32(word&0xffff|word>>16&0xffff_0000)|0x3030_3030)
	}
	for i := range row {
		row[i] = text[2*i]
		if row[i]-'0' > 6 || i+1 < len(row) && text[2*i+1] != ' ' {
			return false
		}
	}
	return stray&^digits == 0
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

package boardtext

import "github.com/boardmill/boardmill/solver"

// word is a run of characters between separators.
type word struct {
	first                rune
	column, length, good int
	digits, value        int
}

// wordScanner fills in a line's shape, word by word.
type wordScanner struct {
	*line
	puzzle  solver.Puzzle
	current word

	commas               int // since the last word
	integers             int // words that are integers
	lastSingles          int // words of one cell, in a row up to here
	lastCapitals         int // princess cells in upper case, in a row up to here
	joined, joinedColumn int // words of several cells, and where the first is
}

// parseWords finds the cells and integers of a line without marks, and from them its kind.
func (l *line) parseWords(puzzle solver.Puzzle, text []byte) {
	s := wordScanner{line: l, puzzle: puzzle}
	for column := l.start.column; len(text) > 0; column++ {
		c, size := firstRune(text)
		switch text = text[size:]; c {
		case invisible:
		case ',', ';':
			s.commas++
			s.endWord()
		case ' ', '"', '\'', '|':
			s.endWord()
		default:
			s.extendWord(c, column)
		}
	}
	s.endWord()
	if l.separated() && l.bad == 0 && s.joined > 0 {
		l.bad, l.badRune, l.badColumn = s.joined, joinedCells, s.joinedColumn
	}
	switch {
	case l.words == 0:
		l.kind = blank
	case l.words == 1 && s.integers == 1 && l.values[0] >= 0:
		l.kind = number
	case l.words == 2 && s.integers == 2:
		l.kind = pair
	case l.isRow():
		l.kind = cellsOnly
	default:
		l.kind = prose
	}
}

func (s *wordScanner) extendWord(c rune, column int) {
	w := &s.current
	if w.length == 0 {
		if s.words == 0 {
			s.start.column = column
		} else if s.commas > 1 {
			s.addBad(emptyCell, column-1)
		}
		*w, s.commas, s.lastCapitals = word{first: c, column: column}, 0, 0
	}
	w.length++
	if c >= '0' && c <= '9' {
		w.digits++
		w.value = min(10*w.value+int(c-'0'), hugeValue)
	}
	isCell := s.addCharacter(s.puzzle, c, column)
	if isCell {
		w.good++
	}
	if s.lastCapitals++; !isCell || c < 'A' || c > 'Z' {
		s.lastCapitals = 0
	}
	s.streak = max(s.streak, s.lastCapitals)
}

func (s *wordScanner) endWord() {
	w := &s.current
	if w.length == 0 {
		return
	}
	if w.first == '-' && w.value > 0 && w.digits == w.length-1 {
		w.value, w.digits = -w.value, w.length
	}
	if w.digits == w.length && s.integers < len(s.values) {
		s.values[s.integers], s.padded = w.value, w.first == '0' && w.length > 1
		s.integers++
	}
	if s.lastSingles++; w.length == 1 && w.good == 1 {
		s.singles++
	} else {
		s.lastSingles = 0
	}
	s.streak = max(s.streak, s.lastSingles)
	if w.length > 1 && w.good == w.length {
		if s.joined++; s.joined == 1 {
			s.joinedColumn = w.column
		}
		if s.puzzle != solver.CCTV || w.first == '0' {
			s.streak = max(s.streak, w.length)
		}
	}
	s.words++
	w.length = 0
}

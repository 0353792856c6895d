package boardtext

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// This file and cut.go are the first step: they take away what is written around a board's lines.

// wrapping is what the first step remembers of what it took away.
type wrapping struct {
	gap       int  // blank lines above; code between two fragments counts as one
	commented bool // it had a comment mark in front
	glued     bool // that was a # with no space, as in the answer "#1 20"
	embedded  bool // it was cut out of source code or HTML
	item      bool // it stood in brackets or a table's row, as the rows of an array do

	letters    string // of its whole line, if that was cut; see headed.go
	name       string // the last variable, key or function before it
	afterArray bool   // two brackets closed right after the line before
}

// byteSet is several times as fast as bytes.ContainsAny on short lines.
type byteSet [256]bool

func setOf(members string) (set byteSet) {
	for i := range len(members) {
		set[members[i]] = true
	}
	return set
}

func (s *byteSet) anyIn(text []byte) bool {
	return slices.ContainsFunc(text, func(c byte) bool { return s[c] })
}

var (
	commentMarks = setOf("#/*>")
	leadingMarks = setOf("#/*>` ")
	quotes       = setOf(`"'`)
)

// unwrapper turns the lines of the input into unwrapped lines that are not blank.
type unwrapper struct {
	form    *form
	input   splitter
	plain   []byte // the line of input in hand
	ready   []line // unwrapped, and from ready[taken] on not yet taken; their buffers are used again
	taken   int
	kept    int // lines and cells so far
	skipped skippedLines
	err     error // why the input ended

	letters    string // of the line in hand
	word, name string // the last of each in code; see names.go

	// Since the last line that was kept:
	blanks  int
	joint   string // see cut.go
	joining bool   // that line is of single cells, and the next one joins it
	inBlock bool   // only a line's end came before it, so a delimiter ends a string or element of several lines
}

// peek returns the next line, valid until the next call.
func (u *unwrapper) peek() *line {
	if u.taken == len(u.ready) {
		u.ready, u.taken = u.ready[:0], 0
	}
	for u.taken == len(u.ready) || u.joining && u.taken == len(u.ready)-1 {
		u.unwrapLine()
	}
	return &u.ready[u.taken]
}

// take moves the next line into l.
func (u *unwrapper) take(l *line) {
	next := u.peek()
	*l, *next = *next, *l
	u.taken++
}

func (u *unwrapper) unwrapLine() {
	var text []byte
	u.letters = ""
	if u.err == nil {
		text, u.err = u.input.next()
	}
	if u.input.count == 1 && isTable(text) {
		u.err = errTable
	}
	switch {
	case u.err != nil:
		last := u.newLine(nil, 1)
		last.kind, last.start.line = end, u.input.count+1
		u.keep(last)
	case len(text) == 0:
		u.blanks++
	case u.form.isBare(text):
		u.keep(u.newLine(text, 1))
	default:
		u.unwrapText(text)
	}
}

func (u *unwrapper) unwrapText(text []byte) {
	u.plain = appendPlain(u.plain[:0], text)
	marks, unmarked := cutMarks(u.plain)
	body, remark := cutRemark(unmarked)
	l := u.newLine(body, 1+len(marks))
	l.commented = commentMarks.anyIn(marks)
	l.glued = bytes.HasSuffix(marks, []byte("#")) && !bytes.HasPrefix(body, []byte(","))
	switch {
	case isFence(marks, body):
		u.keepProse(nil, 1)
	case l.kind == blank && len(remark) == 0:
		u.blanks++
	case l.kind == prose && isTableRule(body):
	case l.kind == prose && len(l.cells) == 1 && isListedCell(body):
		u.addListedCell(body, 1+len(marks))
		u.dropRemark(remark)
	case l.kind != prose && l.kind != blank:
		u.keep(l)
		u.inBlock = u.inBlock && !quotes.anyIn(body)
		u.dropRemark(remark)
	default:
		u.cut(bytes.TrimRight(unmarked, "` "), 1+len(marks))
	}
}

func (u *unwrapper) keepProse(text []byte, column int) {
	if body, remark := cutRemark(text); len(remark) > 0 && u.newLine(body, column).mostlyCells() {
		text = body // a damaged row, which its remark should not hide
	}
	l := u.newLine(text, column)
	l.kind = prose
	u.keep(l)
}

// newLine classifies text in the slot after the ready lines. The next call overwrites it unless it is kept.
func (u *unwrapper) newLine(text []byte, column int) *line {
	u.ready = slices.Grow(u.ready, 1)
	l := &u.ready[:len(u.ready)+1][len(u.ready)]
	start, _, _ := nextWord(text, 0)
	*l = line{text: append(l.text[:0], text[start:]...), cells: l.cells[:0], start: place{u.input.count, column + start}}
	l.classify(u.form)
	return l
}

// dropRemark skips a remark, unless it holds a board. That goes on to the grammar, which refuses it.
func (u *unwrapper) dropRemark(remark []byte) {
	if len(remark) == 0 || len(bytes.Trim(remark, "` ")) == 0 {
		return
	}
	u.skipped.add(u.input.count)
	l := u.newLine(remark, 1+utf8.RuneCount(u.plain[:len(u.plain)-len(remark)]))
	if _, found := findBoard(u.form, l.traces(u.form)); found {
		u.keep(l)
	}
}

// appendPlain adds text with every kind of space as ' ', full-width forms as ASCII, and no invisible characters.
func appendPlain(plain, text []byte) []byte {
	for len(text) > 0 {
		c, size := rune(text[0]), 1
		if c >= utf8.RuneSelf {
			c, size = utf8.DecodeRune(text)
		}
		const endOfFile, latin1NoBreak = 0x1a, 0xa0
		switch {
		case c >= ' ' && c < utf8.RuneSelf && c != '&':
			plain = append(plain, text[0])
		case c == '\t', c == '\f', c == endOfFile, unicode.Is(unicode.Zs, c), text[0] == latin1NoBreak:
			plain = append(plain, ' ')
		case bytes.HasPrefix(text, []byte("\xa1\xa1")): // the wide space of CP949, EUC-JP and GBK
			plain, size = append(plain, ' '), 2
		case bytes.HasPrefix(text, []byte("&nbsp;")):
			plain, size = append(plain, "      "...), len("&nbsp;")
		case c >= '！' && c <= '～':
			plain = append(plain, byte(c-'！'+'!'))
		case !unicode.Is(unicode.Cf, c):
			plain = append(plain, text[:size]...)
		}
		text = text[size:]
	}
	return plain
}

var rowLabel = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[Rr]ow ?\d+ ?:`) })

// cutMarks cuts off what may stand before a row: comment and quotation marks, backticks, and a label such as "row 1:".
func cutMarks(text []byte) (marks, rest []byte) {
	rest = text
	for len(rest) > 0 && leadingMarks[rest[0]] {
		rest = rest[1:]
	}
	if len(rest) > 1 && rest[1] == 'o' { // spares most lines the pattern
		rest = rest[len(rowLabel().Find(rest)):]
	}
	return text[:len(text)-len(rest)], rest
}

// cutRemark cuts off all from the first #, //, */ or backtick on.
func cutRemark(text []byte) (body, remark []byte) {
	for i, c := range text {
		beforeSlash := i+1 < len(text) && text[i+1] == '/'
		if c == '#' || c == '`' || beforeSlash && (c == '/' || c == '*') {
			return text[:i], text[i:]
		}
	}
	return text, nil
}

// isFence reports whether a line opens or closes a Markdown code block whose language, such as "sh", could pass for cells.
func isFence(marks, body []byte) bool {
	const longestName = 3
	return len(body) <= longestName && bytes.Contains(marks, []byte("```")) && !bytes.ContainsFunc(body, isNotLower)
}

func isNotLower(c rune) bool { return !unicode.IsLower(c) }

// isTableRule reports whether a line is Markdown's |---|:-:|.
func isTableRule(body []byte) bool {
	return bytes.IndexByte(body, '|') >= 0 && len(bytes.Trim(body, "|-: ")) == 0
}

var errTable = errors.New("a table")

// isTable reports whether a first line is that of Parquet, or of CSV or JSONL with the columns of a board.
func isTable(text []byte) bool {
	fields := bytes.FieldsFunc(bytes.ToLower(text), func(c rune) bool { return strings.ContainsRune(",;\t|{:", c) })
	names := func(column string) bool {
		return slices.ContainsFunc(fields, func(field []byte) bool { return string(bytes.Trim(field, `" `)) == column })
	}
	return bytes.HasPrefix(text, []byte("PAR1")) || names("height") && names("width") && names("board")
}

package boardtext

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Source code and HTML are cut at their delimiters. Strings, brackets and elements then leave fragments that are lines:
//
//	check("2 3\n0 1 0\n0 0 6");        2 3, then 0 1 0, then 0 0 6
//	room = [[0, 1, 0], [0, 0, 6]]      the items 0 1 0 and 0 0 6
//	<tr><td>0</td><td>1</td></tr>      the item 0 1, joined from its cells
//
// What was cut away between two lines is their joint, spelled in these marks. It tells how the lines belong together.
const (
	opening = "["
	closing = "]"
	quote   = `"`
	tag     = "<"
	newline = "n" // written as \n or <br>
	code    = "x"
)

var onlyBrackets = strings.NewReplacer(quote, "", tag, "", newline, "")

var delimiterStarts = setOf("[](){}\"'`<\\")

var delimiters = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join([]string{
		`(\w(?:\[\w\]|\(\w\)|'\w)+)`, // a[0] and 1'000, which are matched only to be left whole
		`(?:new \w+ ?\[\] ?|vec!|\w+Of|List\.of|Arrays\.asList)?[[({]`,
		`(?:\\+r)?\\+n|\\+"`,
		`</?[a-zA-Z][^<>]*>`,
		"[])}\"'`|]",
	}, "|"))
})

func markOf(delimiter string) string {
	name := strings.ToLower(strings.TrimRight(strings.Fields(delimiter)[0], "/>"))
	switch {
	case name == "<br", name[0] == '\\' && strings.HasSuffix(name, "n"):
		return newline
	case name == "<tr", name == "<table", strings.ContainsAny(delimiter[len(delimiter)-1:], "[({"):
		return opening
	case name == "</tr", name == "</table", strings.Contains("])}", name):
		return closing
	case name[0] == '<', name == "|":
		return tag
	}
	return quote
}

// cut unwraps a line that is not cells as it stands. If none of its fragments is, it is prose.
func (u *unwrapper) cut(text []byte, column int) {
	if !delimiterStarts.anyIn(text) {
		u.noteName(text, false)
		u.keepProse(text, column)
		return
	}
	u.letters = lettersOf(u.form, text)
	kept, from, at := u.kept, 0, column
	for _, match := range append(delimiters().FindAllSubmatchIndex(text, -1), []int{len(text), len(text), -1}) {
		if isWord := match[2] >= 0; isWord {
			continue
		}
		fragment, delimiter := text[from:match[0]], text[match[0]:match[1]]
		if body, remark := cutRemark(fragment); u.kept > kept && len(remark) > 0 {
			u.addFragment(body, at)
			u.dropRemark(text[from+len(body):])
			break
		}
		u.addFragment(fragment, at)
		u.addDelimiter(delimiter, at+utf8.RuneCount(fragment))
		u.noteName(fragment, len(delimiter) > 0 && strings.HasSuffix(u.joint, opening))
		from, at = match[1], at+utf8.RuneCount(text[from:match[1]])
	}
	u.joining = u.joining && u.ready[len(u.ready)-1].item // nothing else goes on in the next line
	switch {
	case u.kept > kept:
	case strings.Contains(u.joint, code):
		u.keepProse(text, column)
	default:
		u.skipped.add(u.input.count)
	}
}

// addFragment keeps a fragment that may belong to a board, and drops code and punctuation.
func (u *unwrapper) addFragment(text []byte, column int) {
	if !bytes.ContainsFunc(text, isAlphanumeric) {
		if strings.HasSuffix(u.joint, closing) && bytes.ContainsAny(text, "+=") { // [0, 1] + [0]
			u.mark(code)
		}
		return
	}
	marks, body := cutMarks(text)
	l := u.newLine(body, column+len(marks))
	isTime := !l.separated() && bytes.Contains(body, []byte(":"))
	isCode := isTime || l.kind == prose && !l.mostlyCells() && bytes.ContainsFunc(body, unicode.IsLetter)
	if isCode && len(l.traces(u.form)) == 0 {
		u.skipped.add(l.start.line)
		u.mark(code)
		return
	}
	l.embedded, l.item = true, !isCode && endsIn(u.joint, opening, tag)
	u.keep(l)
}

func isAlphanumeric(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }

func (u *unwrapper) addDelimiter(delimiter []byte, column int) {
	if len(delimiter) == 0 {
		return
	}
	if l := u.newLine(delimiter, column); len(l.traces(u.form)) > 0 { // in a tag's attributes
		u.keep(l)
	}
	u.mark(markOf(string(delimiter)))
}

func isListedCell(text []byte) bool {
	return len(text) > 1 && len(bytes.ReplaceAll(text, []byte("- "), nil)) == 1
}

// addListedCell takes a line of YAML's list of lists, in which "- - 0" starts a row and "  - 1" goes on with it.
func (u *unwrapper) addListedCell(text []byte, column int) {
	switch newLists := bytes.Count(text, []byte("-")) - 1; {
	case !u.joining:
		u.mark(code + opening)
	case newLists > 0:
		u.mark(strings.Repeat(closing, newLists) + strings.Repeat(opening, newLists))
	}
	u.addFragment(text[len(text)-1:], column+len(text)-1)
}

func (u *unwrapper) mark(mark string) {
	const longest = 64 // no two rows are further apart
	if len(u.joint) > longest {
		u.joint = code
	}
	u.joint += mark
	u.joining = u.joining && (mark == quote || mark == tag)
}

// endsIn reports whether a joint ends in a mark, if those to ignore are left out.
func endsIn(joint, mark, ignore string) bool {
	return strings.HasSuffix(strings.TrimRight(joint, ignore), mark)
}

// keep adds the newest line to those that are ready, or its one cell to the row before it.
func (u *unwrapper) keep(l *line) {
	u.kept++
	oneCell := l.length() == 1 && l.kind != prose
	if oneCell && u.joining {
		u.ready[len(u.ready)-1].join(l)
		u.joint, u.blanks = "", 0
		return
	}
	if oneCell && endsIn(u.joint, opening, quote+tag) {
		l.embedded, l.item = true, true
	}
	l.gap, l.letters, l.name = u.blanks, u.letters, u.name
	if u.joint != "" {
		l.afterArray = strings.HasPrefix(onlyBrackets.Replace(u.joint), closing+closing)
		l.gap += u.gapOfJoint(l)
	}
	u.ready = u.ready[:len(u.ready)+1]
	u.joining = oneCell && l.embedded && (l.item || !strings.Contains(u.joint, newline))
	u.inBlock = strings.Trim(u.joint, newline) == ""
	u.joint, u.blanks = "", 0
}

// gapOfJoint returns the blank lines that the joint above a line stands for.
func (u *unwrapper) gapOfJoint(l *line) int {
	opened, closed := strings.Count(u.joint, opening), strings.Count(u.joint, closing)
	nextItem := l.item && opened == 1 && closed <= 1
	blockEnds := u.inBlock && strings.Trim(u.joint, newline) != ""
	gap := max(0, strings.Count(u.joint, newline)-1)
	if strings.Contains(u.joint, code) || blockEnds || opened+closed > 0 && !nextItem {
		gap++
	}
	return gap
}

// join adds a line of one character to a row that was written a cell at a time.
func (l *line) join(cell *line) {
	l.text = append(l.text, ',', cell.text[0])
	l.cells = append(l.cells, cell.cells...)
	l.kind, l.words, l.singles = row, l.words+1, len(l.cells)
	if cell.strays > 0 {
		l.addStray(len(l.text) - 1)
	}
	if l.strays > 0 {
		l.kind = prose
	}
}

package boardtext

import (
	"bytes"
	"cmp"
	"unicode"
)

// An array such as [[1]] may be a board or other data. Its name tells: in a table of tests, the small boards stand
// under the same name as the large ones, be that a variable, a key or a function.

// maxNames keeps memory flat.
const maxNames = 1 << 10

// arrayName is what has been found under one name.
type arrayName struct {
	board   place // the first of each; zero if there is none
	skipped place
}

// noteArray records the array that a row is in, and refuses a skipped one that has the name of a board.
func (r *Reader) noteArray(row *line, isBoard bool) error {
	if !row.item {
		return nil
	}
	if len(r.names) == maxNames {
		clear(r.names)
	}
	name := r.names[row.name]
	if isBoard {
		name.board = cmp.Or(name.board, row.start)
	} else {
		name.skipped = cmp.Or(name.skipped, row.start)
	}
	r.names[row.name] = name
	if name.board == (place{}) || name.skipped == (place{}) {
		return nil
	}
	return r.fault(name.skipped, `found an array that may be a board like that on line %d, expected a line "height width" above it`, name.board.line)
}

// noteName follows the code before a delimiter. A word becomes the name at a bracket, a colon or an equals sign.
func (u *unwrapper) noteName(fragment []byte, beforeBracket bool) {
	fragment, _ = cutRemark(fragment)
	fragment = bytes.TrimRight(fragment, " ")
	toWord := bytes.TrimRightFunc(fragment, isNotLetter)
	if len(toWord) > 0 {
		u.word = string(toWord[len(bytes.TrimRightFunc(toWord, unicode.IsLetter)):])
	}
	endsWith := func(mark string) bool { return bytes.HasSuffix(fragment, []byte(mark)) }
	isCalled := beforeBracket && len(toWord) > 0 && !endsWith(",")
	if isCalled || endsWith(":") || endsWith("=") {
		u.name = u.word
	}
}

func isNotLetter(c rune) bool { return !unicode.IsLetter(c) }

package score

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// This file and result.go read the result out of an output. Their twin is data/export/prompts_reward.py, and
// testdata/outputs.jsonl holds both to the same reading.

// pattern puts off compiling, which every start of the program would otherwise pay for.
func pattern(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}

// kind is a kind of result. The text in a box is plain.
type kind struct {
	isIn    func(box string) bool
	fromBox func(box string) (result string, found bool)
	unboxed func(reply string) (result string, found bool)
}

// read returns the result that an output gives.
func (k kind) read(output string, boxedOnly bool) (result string, found bool) {
	const thinkingEnds = "</think>"
	reply := output
	if at := strings.LastIndex(output, thinkingEnds); at >= 0 {
		reply = output[at+len(thinkingEnds):]
	}
	boxes, closed := boxesIn(reply)
	if !closed || strings.Contains(reply, "<think>") {
		return "", false
	}
	boxes = slices.DeleteFunc(boxes, func(b span) bool { return !k.isIn(plain(b.of(reply))) })
	switch {
	case len(boxes) > 0:
		return k.fromLastBox(reply, boxes)
	case boxedOnly:
		return "", false
	}
	return k.unboxed(reply)
}

func (k kind) fromLastBox(reply string, boxes []span) (result string, found bool) {
	last := boxes[len(boxes)-1]
	if len(boxes) > 1 {
		between := span{boxes[len(boxes)-2].end, last.start}
		if joinsAlternatives().MatchString(plain(between.of(reply))) {
			return "", false
		}
	}
	box := plain(last.of(reply))
	result, found = k.fromBox(box)
	return result, found && !guessInBox().MatchString(box) && !isGuess(reply, last, result)
}

// span is a place in a text.
type span struct{ start, end int }

func (s span) of(text string) string { return text[s.start:s.end] }

// boxCommands may stand before the brace of a box. The last is what JSON makes of a lone backslash before "boxed".
var boxCommands = []string{"boxed", `\fbox`, "\boxed"}

// boxesIn finds what each box holds, and reports whether the last is closed. Of boxes within boxes, the innermost counts.
func boxesIn(reply string) (boxes []span, closed bool) {
	start, depth := 0, 0 // of the open box, and of the braces in it
	for i := range len(reply) {
		switch {
		case reply[i] == '{' && opensBox(reply[:i]):
			start, depth = i+1, 1
		case reply[i] == '{' && depth > 0:
			depth++
		case reply[i] == '}' && depth > 0:
			depth--
			if depth == 0 {
				boxes = append(boxes, span{start, i})
			}
		}
	}
	return boxes, depth == 0
}

func opensBox(before string) bool {
	before = strings.TrimRight(before, " ")
	return slices.ContainsFunc(boxCommands, func(command string) bool { return strings.HasSuffix(before, command) })
}

const (
	about = `(?i:\b(?:about|around|roughly|approx[a-z]*|sim)\b)`
	// A comma alone makes no choice, as in "3 times 4, or 12".
	orElse = `(?:[ (]+or|[ ,(]+or +(?:maybe|perhaps|possibly)) +`
)

var (
	guessInBox = pattern(about + `|(?i:\bor\b)|[约약] *[0-9]|\b[Nn]ot +(?:[0-9]|[URDL]+\b)` +
		`|[0-9][ (]*at (?:least|most)\b`)
	joinsAlternatives = pattern(`^[ \n,(]*(?:[a-z]+[ \n,]+){0,2}(?i:or)\b[ \n,]*(?:[a-z]+[ \n,]+){0,2}$`)
	guessBefore       = pattern(`(?:` + about + `|≈|(?:[0-9]|\b[URDL]+)` + orElse + `)[ .]*$`)
	guessAfter        = pattern(`^` + orElse + `(?:[0-9]|(?:[URDL]+|so|more|less|fewer)\b)`)
	rangeBefore       = pattern(`\b([0-9][0-9,]*) *(?:[-–]| to) *$|\b[Bb]etween +([0-9][0-9,]*) +and *$`)
)

// isGuess reports whether the words round a result make it a guess.
func isGuess(text string, at span, result string) bool {
	const reach = 100
	before := plain(text[max(0, at.start-reach):at.start])
	after := plain(text[at.end:min(len(text), at.end+reach)])
	if match := rangeBefore().FindStringSubmatch(before); match != nil {
		low, isCount := shortest(match[1] + match[2])
		rises := cmp.Or(len(low)-len(result), strings.Compare(low, result)) < 0 // "from 15 to 12" is no range
		if isCount && rises && countText().MatchString(result) {
			return true
		}
	}
	return guessBefore().MatchString(before) || guessAfter().MatchString(after)
}

// respellings gives each sign one spelling. Of two that start alike, the earlier wins.
var respellings = strings.NewReplacer(
	`\text{,}`, ",", "{,}", ",", `,\!`, ",", `,\,`, ",", "，", ",",
	"^{", "^", "−", "-", "：", ":", "->", "→", "=>", "⇒",
	`\uparrow`, "↑", `\rightarrow`, "→", `\downarrow`, "↓", `\leftarrow`, "←",
	"０", "0", "１", "1", "２", "2", "３", "3", "４", "4", "５", "5", "６", "6", "７", "7", "８", "8", "９", "9",
)

// decoration is the LaTeX, Markdown and odd spaces that change only the look.
var decoration = pattern(`\\begin\{array\}\{[lcr|]*\}|\\(?:(?:text)?color|begin|end)\{[a-z]*\}` +
	`|\\(?:text[a-z]*|math[a-z]*|boxed|[fm]box|boldsymbol|b[fm]|rm|emph|operatorname|underline)\b` +
	`|\\(?:displaystyle|[lL]arge|LARGE|[hH]uge|q?quad|left|right|to)\b` +
	`|\\(?:checkmark|(?:black)?square|qed|therefore|implies|Rightarrow)\b` +
	`|\\[,;:!# ()\[\]{}]|[{}*$~\t\r\x60\x{a0}\x{2009}\x{202f}\x{3000}]`)

var fraction = pattern(`frac\{([0-9]+)\}\{`)

// plain returns text without its decoration.
func plain(text string) string {
	text = fraction().ReplaceAllString(respellings.Replace(text), " $1/")
	return decoration().ReplaceAllLiteralString(text, " ")
}

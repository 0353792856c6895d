package score

import (
	"regexp"
	"strings"
)

// A count is read as its shortest digits, and facings as their letters.
var (
	aCount      = kind{hasDigit, countInBox, lastCount}
	someFacings = kind{hasFacings, facingsInBox, lastFacings}
	// On a board without cameras any box counts, and one with no facings is right.
	noFacings = kind{func(string) bool { return true }, facingsInBox, lastFacings}
)

// lastMatch finds the last place where the first group of a pattern matches, and counts such places.
// Unlike FindAll, it needs no memory for each.
func lastMatch(pattern *regexp.Regexp, text string) (last span, count int) {
	for from := 0; ; {
		match := pattern.FindStringSubmatchIndex(text[from:])
		if match == nil {
			return last, count
		}
		if match[2] >= 0 {
			last = span{from + match[2], from + match[3]}
			count++
		}
		from += match[1]
	}
}

// aside is words in brackets after a result, as in "12 (of 36 cells)" and "U (up)".
var aside = pattern(`([0-9URDL]) *\([^()]*[a-z]{2}[^()]*\)`)

const numeral = `-?(?:[0-9]{1,3}(?: [0-9]{3})+\b|[0-9]+)(?:[.,/^_][0-9]+)*`

var (
	// A token is a word, such as 8x8 or 2nd, or else a numeral. It takes the hyphens after it, so only a free one is a minus.
	token   = pattern(`(?:(?:` + numeral + `)?[A-Za-z][A-Za-z0-9]*|(` + numeral + `))-*`)
	integer = pattern(`^(-?)([0-9]+|[0-9]{1,3}(?:[, _][0-9]{3})+)(?:\.0+)?$`)
	// A box may hold a sum before its result, and words round it, but nothing that makes it a bound or another number.
	workedSum     = pattern(`^(?s:.*[^<>!])?=`)
	changesNumber = pattern(`[\\<>^%±×÷²³¼½¾√∼≈≠≤≥≦≧⩽⩾]|^ *- |(?:^| )\.[0-9]|[0-9](?:!| *[+?])` +
		`|(?i:\b(?:at least|at most|up to|than|over|under|minus|negative) +[0-9])` +
		`|[0-9] +(?:hundred|thousand|[mb]illion)\b`)
)

func hasDigit(box string) bool { return strings.ContainsAny(box, "0123456789") }

func countInBox(box string) (count string, found bool) {
	box = aside().ReplaceAllString(box, "$1")
	box = workedSum().ReplaceAllLiteralString(box, "")
	at, numerals := lastMatch(token(), box)
	if numerals != 1 || changesNumber().MatchString(box) {
		return "", false
	}
	return shortest(at.of(box))
}

// lastCount goes a line at a time from the end, since most of a long reply need not be read.
func lastCount(reply string) (count string, found bool) {
	for end := len(reply); end > 0; {
		start := strings.LastIndexByte(reply[:end], '\n') + 1
		line := plain(reply[start:end])
		if at, numerals := lastMatch(token(), line); numerals > 0 {
			count, found = shortest(at.of(line))
			return count, found && !isGuess(line, at, count)
		}
		end = start - 1
	}
	return "", false
}

var withoutSeparators = strings.NewReplacer(",", "", " ", "", "_", "")

// shortest returns a numeral without separators and leading zeros, if it is an integer.
func shortest(numeral string) (count string, isInteger bool) {
	match := integer().FindStringSubmatch(numeral)
	if match == nil {
		return "", false
	}
	sign, digits := match[1], strings.TrimLeft(withoutSeparators.Replace(match[2]), "0")
	if digits == "" {
		return "0", true
	}
	return sign + digits, true
}

var (
	// Outside a box only capitals count, since "right" and "left" are everyday words.
	// A run is a letter a line, or one line.
	runOfFacings = pattern(`((?:\n[ -]*[URDL][ ,]*)+\n[ -]*[URDL]\b` +
		`|\b[URDL]+\b(?:(?:[ ,;'"/|>→-]|and\b)+[URDL]+\b)*)`)
	caption = pattern(`^[A-Za-z ]+[:=]`)

	facingOfWord = map[string]string{"UP": "U", "RIGHT": "R", "DOWN": "D", "LEFT": "L", "AND": ""}
	spellArrows  = strings.NewReplacer("↑", "U", "→", "R", "↓", "D", "←", "L")
)

func hasFacings(box string) bool { return facingsIn(box) != "" }

func facingsInBox(box string) (facings string, found bool) { return facingsIn(box), true }

func lastFacings(reply string) (facings string, found bool) {
	text := "\n" + plain(reply)
	at, runs := lastMatch(runOfFacings(), text)
	facings = facingsIn(at.of(text))
	return facings, runs > 0 && !isGuess(text, at, facings)
}

func isLetter(r rune) bool { return 'A' <= r && r <= 'Z' || 'a' <= r && r <= 'z' }

// facingsIn joins the letters, words or arrows that are facings. Among other words, capitals come first.
func facingsIn(text string) string {
	text = aside().ReplaceAllString(text, "$1")
	text = caption().ReplaceAllLiteralString(text, "")
	if !strings.ContainsFunc(text, isLetter) { // between letters, an arrow only leads to the next
		text = spellArrows.Replace(text)
	}
	var all, capitals []byte
	otherWords := false
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isLetter(r) }) {
		letters := strings.ToUpper(word)
		if facing, spelled := facingOfWord[letters]; spelled {
			letters = facing
		}
		if strings.Trim(letters, "URDL") != "" {
			otherWords = true
			continue
		}
		all = append(all, letters...)
		if word == letters {
			capitals = append(capitals, letters...)
		}
	}
	if otherWords && (len(capitals) > 0 || len(all) == 1) { // "12 cells left" has no facing
		return string(capitals)
	}
	return string(all)
}

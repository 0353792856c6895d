// Package terminal keeps users' text from driving a terminal, and hides how terminals and shells differ between systems.
package terminal

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"unicode/utf8"

	"al.essio.dev/pkg/shellescape"
	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"golang.org/x/term"
)

// Safe spells out control characters and broken UTF-8, as in \x1b. Line ends and tabs stay.
func Safe(text string) string {
	return replaceHidden(text, "\n\t", func(hidden string) string { return strings.Trim(strconv.Quote(hidden), `"`) })
}

// joiners belong to the spelling of Persian and Indic words and of emoji, and drive nothing.
const joiners = "\u200c\u200d"

// replaceHidden replaces each broken byte, and each character that is neither graphic, a joiner nor one to keep.
func replaceHidden(text, keep string, spell func(hidden string) string) string {
	var safe strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		isBroken := r == utf8.RuneError && size == 1
		if strconv.IsGraphic(r) && !isBroken || strings.ContainsRune(keep+joiners, r) {
			safe.WriteString(text[:size])
		} else {
			safe.WriteString(spell(text[:size]))
		}
		text = text[size:]
	}
	return safe.String()
}

// Command returns a command that is Safe, and can be pasted into this system's shell.
func Command(words ...string) string {
	if runtime.GOOS == "windows" {
		return Safe(quoteForWindows(words))
	}
	// A hidden character is always within single quotes, which give way to printf for it.
	return replaceHidden(shellescape.QuoteCommand(words), "\n", func(hidden string) (octal string) {
		for _, b := range []byte(hidden) {
			octal += fmt.Sprintf(`\%03o`, b)
		}
		return `'"$(printf '` + octal + `')"'`
	})
}

// Counted words a number of things, such as "1 row" or "2,000 rows".
func Counted(count int64, noun string) string {
	return humanize.Comma(count) + " " + english.PluralWord(int(min(count, 2)), noun, "")
}

// Width returns the columns of a terminal, or 0 if the stream is not one that takes escape sequences.
func Width(stream any) int {
	file, ok := stream.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) || !enableEscapes(file) {
		return 0
	}
	if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}

// quoteForWindows quotes as both cmd.exe and PowerShell read it. A comma needs it too, or PowerShell makes a list.
func quoteForWindows(words []string) string {
	var quoted []string
	for _, word := range words {
		if word == "" || strings.ContainsAny(word, " \t\"'`&|<>^(){};,$#@") {
			inner := strings.ReplaceAll(word, `"`, `""`)
			lastBackslashes := inner[len(strings.TrimRight(inner, `\`)):] // doubled, or they would escape the closing quote
			word = `"` + inner + lastBackslashes + `"`
		}
		quoted = append(quoted, word)
	}
	return strings.Join(quoted, " ")
}

package main

import (
	"context"
	"regexp"
	"strings"

	"github.com/boardmill/boardmill/data"
	"github.com/spf13/cobra"
)

// folders accepts one or more run folders.
func folders(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return arguments("DIR")(cmd, args)
	}
	return nil
}

const ofUsage = "describe `EXPR`, such as nodes or 'blind_spots == 0'; a condition counts as 1 or 0 (default answer)"

// openStudy opens run folders as one study, and says what it leaves out.
func (a *app) openStudy(ctx context.Context, dirs []string) (*data.Study, error) {
	study, err := data.OpenStudy(ctx, dirs...)
	if err != nil {
		return nil, err
	}
	for _, note := range study.Notes {
		a.note(note)
	}
	return study, nil
}

// fieldsNamed lets a settings flag stand for its field, as s-rate for s_rate.
func fieldsNamed(names []string) (fields []string) {
	for _, name := range names {
		fields = append(fields, strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "-", "_"))
	}
	return fields
}

// listTokens matches the quoted texts, brackets and commas of a list.
var listTokens = regexp.MustCompile(`"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|\x60[^\x60]*\x60|[][(),]`)

// expressionsIn splits a list at the commas that are outside brackets and quotes.
func expressionsIn(list string) (expressions []string) {
	if list == "" {
		return nil
	}
	depth, start := 0, 0
	for _, token := range listTokens.FindAllStringIndex(list, -1) {
		switch list[token[0]] {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		case ',':
			if depth == 0 {
				expressions, start = append(expressions, list[start:token[0]]), token[1]
			}
		}
	}
	return append(expressions, list[start:])
}

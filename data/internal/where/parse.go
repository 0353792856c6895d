package where

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/parser/lexer"
)

// punctuation is the brackets and operators that are ours, beside those of the tables.
var punctuation = slices.Concat(negationEnds, []string{"(", "[", "not", "!", "in", ".."})

// negationEnds is what the operand of a "not" reaches up to.
var negationEnds = []string{"and", "&&", "or", "||", ",", ")", "]"}

// Expression is parsed, and its names and types are still to be checked.
type Expression struct {
	tree   ast.Node
	source []rune // what the tree's locations refer to
}

// Parse checks the tokens first, as some of expr's syntax leaves no trace in the tree.
func Parse(expression string) (*Expression, error) {
	text := []rune(expression)
	tokens, err := lexer.Lex(file.NewSource(expression))
	if err != nil {
		return nil, explain(err)
	}
	tokens = tokens[:len(tokens)-1] // without the end
	if err := checkTokens(text, tokens); err != nil {
		return nil, err
	}
	if _, err := parser.Parse(expression); err != nil { // as it was typed, for the column of a fault
		return nil, explain(err)
	}
	bracketed := bracketNegations(text, tokens)
	tree, err := parser.Parse(bracketed)
	if err != nil {
		return nil, explain(err)
	}
	return &Expression{tree.Node, []rune(bracketed)}, nil
}

func explain(err error) error {
	if syntax, ok := errors.AsType[*file.Error](err); ok {
		const example = `an expression such as 'answer > 0 and size == "8x8"'`
		return fmt.Errorf("%s at column %d, expected %s", syntax.Message, syntax.From+1, example)
	}
	return err
}

// checkTokens accounts for every character: it is a space, or in a token that we mean. expr would skip comments.
func checkTokens(text []rune, tokens []lexer.Token) error {
	rest := slices.Clone(text)
	for _, token := range tokens {
		word := token.Value
		_, compares := comparisons[word]
		isOurs := compares || arithmetic[word] != nil || searches[word] != nil || slices.Contains(punctuation, word)
		if isOurs || !isSymbol(token) {
			copy(rest[token.From:], []rune(strings.Repeat(" ", token.To-token.From)))
		}
	}
	strays := strings.Fields(string(rest))
	if len(strays) == 0 {
		return nil
	}
	expected := "comparisons, arithmetic, and, or, not or in"
	switch {
	case strays[0] == "=":
		expected = "== to compare"
	case strings.HasPrefix(strays[0], "//"):
		expected = "/ to divide, or (a - a % b) / b to drop the fraction"
	}
	column := strings.Index(string(rest), strays[0]) + 1
	return fmt.Errorf("found %q at column %d, expected %s", strays[0], column, expected)
}

func isSymbol(token lexer.Token) bool { return token.Is(lexer.Operator) || token.Is(lexer.Bracket) }

// bracketNegations writes each leading "not a > b" as "!(a > b)". expr would read "(not a) > b", which no one means.
// Any "not" that is left belongs to an operator, as in "not in".
func bracketNegations(text []rune, tokens []lexer.Token) string {
	var out strings.Builder
	open := []int{0} // the negations that have not ended, in each pair of brackets
	followsOperand := false
	for _, token := range tokens {
		innermost := &open[len(open)-1]
		if !followsOperand && token.Is(lexer.Operator, "not", "!") {
			out.WriteString("!(")
			*innermost++
			continue
		}
		if isSymbol(token) && slices.Contains(negationEnds, token.Value) {
			out.WriteString(strings.Repeat(")", *innermost))
			*innermost = 0
		}
		out.WriteString(string(text[token.From:token.To]) + " ")
		closes := token.Is(lexer.Bracket, ")", "]")
		if closes {
			open = open[:len(open)-1]
		} else if token.Is(lexer.Bracket) {
			open = append(open, 0)
		}
		followsOperand = closes || !isSymbol(token)
	}
	return out.String() + strings.Repeat(")", open[0])
}

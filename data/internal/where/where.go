// Package where turns an expression on rows into a function.
//
// expr parses the expression. Its tree then becomes typed closures, because expr's own machine
// boxes every value, and has no null that makes a comparison false. Whatever has no rule here is refused.
package where

import (
	"fmt"

	"github.com/expr-lang/expr/ast"
)

// Operand is a value that depends on a row of type R. Exactly one of its functions is set.
type Operand[R any] struct {
	Number func(R) Number
	Text   func(R) []byte  // nil for null; valid until its next call
	List   func(R) []int64 // nil for null
	truth  func(R) bool
}

func (o Operand[R]) kind() string {
	switch {
	case o.Number != nil:
		return "a number"
	case o.Text != nil:
		return "text"
	case o.List != nil:
		return "a list"
	}
	return "a condition"
}

// counted turns a condition into 1 or 0.
func (o Operand[R]) counted() Operand[R] {
	if o.truth == nil {
		return o
	}
	return Operand[R]{Number: func(row R) Number {
		if o.truth(row) {
			return Whole(1)
		}
		return Whole(0)
	}}
}

// Fields gives the value of a name. It is called once for each use of one.
type Fields[R any] func(name string) (Operand[R], error)

// Condition checks the names and types in a condition, and returns its test.
func Condition[R any](e *Expression, fields Fields[R]) (func(R) bool, error) {
	c := compiler[R]{source: e.source, fields: fields, uses: map[ast.Node]int{}}
	test := c.truth(e.tree)
	return test, c.err
}

// Value is Condition for an expression of any type. A condition counts as 1 or 0.
func Value[R any](e *Expression, fields Fields[R]) (Operand[R], error) {
	c := compiler[R]{source: e.source, fields: fields, uses: map[ast.Node]int{}}
	value := c.operand(e.tree).counted()
	return value, c.err
}

// compiler keeps the first error, and goes on with stand-ins, so that each rule reads as if nothing could fail.
type compiler[R any] struct {
	fields Fields[R]
	source []rune
	uses   map[ast.Node]int
	names  int // the uses of fields so far
	err    error
}

func (c *compiler[R]) fail(format string, args ...any) Operand[R] {
	if c.err == nil {
		c.err = fmt.Errorf(format, args...)
	}
	return Operand[R]{Number: always[R](Null)}
}

func (c *compiler[R]) mismatch(node ast.Node, found Operand[R], expected string) {
	c.fail("found %s in %q, expected %s", found.kind(), node, expected)
}

func (c *compiler[R]) unsupported(node ast.Node) Operand[R] {
	word := c.source[node.Location().From:node.Location().To]
	return c.fail("found a use of %q, expected comparisons, arithmetic, and, or, not, in, "+
		"abs(x), min(x, y), max(x, y), or the len, min, max or sum of a list", string(word))
}

func (c *compiler[R]) truth(node ast.Node) func(R) bool {
	o := c.operand(node)
	if o.truth == nil {
		c.mismatch(node, o, "a condition, such as a comparison")
	}
	return o.truth
}

func (c *compiler[R]) number(node ast.Node) func(R) Number {
	o := c.operand(node).counted()
	if o.Number == nil {
		c.mismatch(node, o, "a number")
	}
	return o.Number
}

func (c *compiler[R]) text(node ast.Node) func(R) []byte {
	o := c.operand(node)
	if o.Text == nil {
		c.mismatch(node, o, "text")
	}
	return o.Text
}

func (c *compiler[R]) list(node ast.Node, expected string) func(R) []int64 {
	o := c.operand(node)
	if o.List == nil {
		c.mismatch(node, o, expected)
	}
	return o.List
}

func (c *compiler[R]) operand(node ast.Node) Operand[R] {
	// "a < x < b" uses x twice, so the work would double with each such chain inside x.
	c.uses[node]++
	if c.err != nil || c.uses[node] > 2 {
		return c.fail("found a chain of comparisons inside another, expected and")
	}
	switch node := node.(type) {
	case *ast.IntegerNode:
		return Operand[R]{Number: always[R](Whole(int64(node.Value)))}
	case *ast.FloatNode:
		return Operand[R]{Number: always[R](Real(node.Value))}
	case *ast.BoolNode:
		return Operand[R]{truth: always[R](node.Value)}
	case *ast.StringNode:
		return Operand[R]{Text: always[R]([]byte(node.Value))}
	case *ast.IdentifierNode:
		c.names++
		o, err := c.fields(node.Value)
		if err != nil {
			return c.fail("%w", err)
		}
		return o
	case *ast.UnaryNode:
		return c.unary(node)
	case *ast.BinaryNode:
		return c.binary(node)
	case *ast.BuiltinNode:
		return c.function(node)
	case *ast.MemberNode:
		return c.item(node)
	}
	return c.unsupported(node)
}

func always[R, T any](value T) func(R) T { return func(R) T { return value } }

func (c *compiler[R]) unary(node *ast.UnaryNode) Operand[R] {
	switch node.Operator {
	case "!":
		test := c.truth(node.Node)
		return Operand[R]{truth: func(row R) bool { return !test(row) }}
	case "not": // as in "not in", which is a comparison and so false for a null
		return c.relation(node.Node.(*ast.BinaryNode), false)
	}
	return c.binary(&ast.BinaryNode{Operator: node.Operator, Left: &ast.IntegerNode{}, Right: node.Node})
}

func (c *compiler[R]) binary(node *ast.BinaryNode) Operand[R] {
	if calculate := arithmetic[node.Operator]; calculate != nil {
		left, right := c.number(node.Left), c.number(node.Right)
		return Operand[R]{Number: func(row R) Number { return calculate(left(row), right(row)) }}
	}
	if accepted, ok := comparisons[node.Operator]; ok {
		return Operand[R]{truth: c.comparison(node.Left, node.Right, accepted)}
	}
	switch node.Operator {
	case "and", "&&":
		left, right := c.truth(node.Left), c.truth(node.Right)
		return Operand[R]{truth: func(row R) bool { return left(row) && right(row) }}
	case "or", "||":
		left, right := c.truth(node.Left), c.truth(node.Right)
		return Operand[R]{truth: func(row R) bool { return left(row) || right(row) }}
	}
	return c.relation(node, true)
}

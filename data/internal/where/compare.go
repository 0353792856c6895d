package where

import (
	"bytes"
	"slices"

	"github.com/expr-lang/expr/ast"
)

// order is a set of the ways in which two values can stand. With a null they stand in none.
type order uint8

const (
	less order = 1 << iota
	equal
	greater
)

// orderOf takes the -1, 0 or 1 of a Compare function.
func orderOf(sign int) order { return less << (sign + 1) }

func compareTexts(a, b []byte) order {
	if a == nil || b == nil {
		return 0
	}
	return orderOf(bytes.Compare(a, b))
}

var comparisons = map[string]order{
	"<": less, "<=": less | equal, "==": equal, "!=": less | greater, ">=": greater | equal, ">": greater,
}

var searches = map[string]func(text, sought []byte) bool{
	"contains": bytes.Contains, "startsWith": bytes.HasPrefix, "endsWith": bytes.HasSuffix,
}

// comparison takes no condition as a number, or "a == b == 8" would compare 8 with 1 or 0.
func (c *compiler[R]) comparison(leftNode, rightNode ast.Node, accepted order) func(R) bool {
	asksForNull := accepted == equal || accepted == less|greater
	if asksForNull && namesNull(leftNode) {
		leftNode, rightNode = rightNode, leftNode
	}
	left := c.operand(leftNode)
	if asksForNull && namesNull(rightNode) {
		return func(row R) bool { return left.isNull(row) == (accepted == equal) }
	}
	right := c.operand(rightNode)
	switch {
	case left.Number != nil && right.Number != nil:
		return func(row R) bool { return left.Number(row).compare(right.Number(row))&accepted != 0 }
	case left.Text != nil && right.Text != nil:
		return func(row R) bool { return compareTexts(left.Text(row), right.Text(row))&accepted != 0 }
	}
	c.fail("found %s in %q and %s in %q, expected two numbers or two texts; text goes in quotes",
		left.kind(), leftNode, right.kind(), rightNode)
	return nil
}

func namesNull(node ast.Node) bool {
	_, isNil := node.(*ast.NilNode)
	name, isName := node.(*ast.IdentifierNode)
	return isNil || isName && name.Value == "null"
}

func (o Operand[R]) isNull(row R) bool {
	return o.Number != nil && o.Number(row) == Null ||
		o.Text != nil && o.Text(row) == nil ||
		o.List != nil && o.List(row) == nil
}

// relation tests whether "in", or a search of text, has the wanted outcome.
func (c *compiler[R]) relation(node *ast.BinaryNode, wanted bool) Operand[R] {
	if node.Operator == "in" {
		return Operand[R]{truth: c.membership(node.Left, node.Right, wanted)}
	}
	holds := searches[node.Operator]
	if holds == nil {
		return c.unsupported(node)
	}
	left, right := c.text(node.Left), c.text(node.Right)
	return Operand[R]{truth: func(row R) bool {
		text, sought := left(row), right(row)
		return text != nil && sought != nil && holds(text, sought) == wanted
	}}
}

// membership tests a value against [a, b, c], a range a..b, or a field that is a list.
func (c *compiler[R]) membership(valueNode, set ast.Node, wanted bool) func(R) bool {
	value := c.operand(valueNode)
	array, isArray := set.(*ast.ArrayNode)
	span, isBinary := set.(*ast.BinaryNode)
	switch {
	case isArray && value.Text != nil:
		return among(c, value.Text, array, c.text, compareTexts, wanted)
	case value.Number == nil:
		c.mismatch(valueNode, value, `a number, or text before a list such as ["a", "b"]`)
		return nil
	case isArray:
		return among(c, value.Number, array, c.number, Number.compare, wanted)
	case isBinary && span.Operator == "..":
		first, last := c.number(span.Left), c.number(span.Right)
		return func(row R) bool {
			number := value.Number(row)
			toFirst, toLast := number.compare(first(row)), number.compare(last(row))
			return toFirst != 0 && toLast != 0 && (toFirst != less && toLast != greater) == wanted
		}
	}
	list := c.list(set, "a list such as [1, 2] or a range such as 1..5")
	return func(row R) bool {
		number, items := value.Number(row), list(row)
		found := slices.ContainsFunc(items, func(item int64) bool { return Whole(item).compare(number) == equal })
		return number != Null && items != nil && found == wanted
	}
}

// among tests a value against [a, b, c]. The items that name no field are sorted once, so a long list costs little.
func among[R, V any](c *compiler[R], value func(R) V, array *ast.ArrayNode,
	compile func(ast.Node) func(R) V, compare func(a, b V) order, wanted bool,
) func(R) bool {
	var constants []V
	var variables []func(R) V
	var anyRow R
	isNull := func(v V) bool { return compare(v, v) == 0 }
	items := slices.DeleteFunc(slices.Clone(array.Nodes), namesNull)
	listsNull := len(items) < len(array.Nodes)
	for _, node := range items {
		namesBefore := c.names
		if item := compile(node); c.err != nil || c.names > namesBefore {
			variables = append(variables, item)
		} else if constant := item(anyRow); !isNull(constant) {
			constants = append(constants, constant)
		}
	}
	sign := func(a, b V) int { return int(compare(a, b)) - int(equal) }
	slices.SortFunc(constants, sign)
	return func(row R) bool {
		v := value(row)
		if isNull(v) {
			return listsNull && wanted
		}
		_, found := slices.BinarySearchFunc(constants, v, sign)
		found = found || slices.ContainsFunc(variables, func(item func(R) V) bool { return compare(v, item(row)) == equal })
		return found == wanted
	}
}

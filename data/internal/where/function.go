package where

import (
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"
)

const listField = "a field that is a list"

var folds = map[string]func(a, b Number) Number{"min": least, "max": greatest, "sum": add}

func (c *compiler[R]) function(node *ast.BuiltinNode) Operand[R] {
	fold, arguments := folds[node.Name], node.Arguments
	switch {
	case node.Name == "abs" && len(arguments) == 1:
		number := c.number(arguments[0])
		return Operand[R]{Number: func(row R) Number {
			value := number(row)
			return greatest(value, subtract(Whole(0), value))
		}}
	case node.Name == "len" && len(arguments) == 1:
		return c.length(arguments[0])
	case fold != nil && len(arguments) == 1:
		return c.foldList(arguments[0], fold)
	case fold != nil && len(arguments) == 2:
		left, right := c.number(arguments[0]), c.number(arguments[1])
		return Operand[R]{Number: func(row R) Number { return fold(left(row), right(row)) }}
	}
	return c.unsupported(node)
}

func (c *compiler[R]) length(node ast.Node) Operand[R] {
	o := c.operand(node)
	if o.Text == nil && o.List == nil {
		c.mismatch(node, o, "text or a list")
	}
	return Operand[R]{Number: func(row R) Number {
		if o.List != nil {
			list := o.List(row)
			return WholeIf(int64(len(list)), list != nil)
		}
		text := o.Text(row)
		return WholeIf(int64(utf8.RuneCount(text)), text != nil)
	}}
}

func (c *compiler[R]) foldList(node ast.Node, fold func(a, b Number) Number) Operand[R] {
	list := c.list(node, listField)
	return Operand[R]{Number: func(row R) Number {
		items := list(row)
		if len(items) == 0 {
			return Null
		}
		result := Whole(items[0])
		for _, item := range items[1:] {
			result = fold(result, Whole(item))
		}
		return result
	}}
}

// item is list[index], from 0, or from -1 backwards. It is null past either end.
func (c *compiler[R]) item(node *ast.MemberNode) Operand[R] {
	list, index := c.list(node.Node, listField), c.number(node.Property)
	return Operand[R]{Number: func(row R) Number {
		items, at := list(row), index(row)
		length := int64(len(items))
		if at.form != whole || at.whole < -length || at.whole >= length {
			return Null
		}
		return Whole(items[(at.whole+length)%length])
	}}
}

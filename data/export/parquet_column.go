package export

import (
	"slices"
	"strings"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/internal/columnar"
)

// column is a column of a Parquet dataset. Its values come from one of field, text, integer and members.
type column struct {
	name, meaning string

	field   *data.Field
	text    func(dst []byte, e *entry) []byte // appends; like integer, it is called from several goroutines
	integer func(e *entry) int64
	members []column
	list    bool // the members are those of a list's only struct

	bySetting bool // the field has one value in all the dataset's rows of a setting
}

func fieldColumn(field data.Field) column {
	return column{name: field.Name, meaning: field.Meaning, field: &field}
}

func fieldColumns(fields []data.Field) (columns []column) {
	for _, field := range fields {
		columns = append(columns, fieldColumn(field))
	}
	return columns
}

func textColumn(name, meaning string, text func(dst []byte, e *entry) []byte) column {
	return column{name: name, meaning: meaning, text: text}
}

// valueType returns the type of a column without members, in the words of data.Field.
func (c *column) valueType() string {
	switch {
	case c.integer != nil:
		return "int64"
	case c.field == nil || c.field.Type() == "count": // Parquet has no integer of any size
		return "string"
	}
	return c.field.Type()
}

// typeName returns the type as the card gives it.
func (c *column) typeName() string {
	var names []string
	for _, member := range c.members {
		names = append(names, "`"+member.name+"`")
	}
	switch {
	case c.list:
		return "list of {" + strings.Join(names, ", ") + "}"
	case c.members != nil:
		return "{" + strings.Join(names, ", ") + "}"
	case c.valueType() == "list":
		return "list of int64"
	}
	return c.valueType()
}

var parquetTypes = map[string]columnar.Field{
	"int32":  {Type: columnar.Int32},
	"int64":  {Type: columnar.Int64},
	"double": {Type: columnar.Double},
	"string": {Type: columnar.String},
	"list":   {Type: columnar.Int64, List: true},
}

func schemaOf(columns []column) (schema []columnar.Field) {
	for _, c := range columns {
		field := columnar.Field{Members: schemaOf(c.members), List: c.list}
		if c.members == nil {
			field = parquetTypes[c.valueType()]
		}
		field.Name = c.name
		schema = append(schema, field)
	}
	return schema
}

// leavesOf returns the columns that hold values, in their stored order.
func leavesOf(columns []column) (leaves []column) {
	for _, c := range columns {
		if c.members == nil {
			leaves = append(leaves, c)
		}
		leaves = append(leaves, leavesOf(c.members)...)
	}
	return leaves
}

// leavesIn binds the leaves' fields to a run.
func leavesIn(run *data.Run, leaves []column) []column {
	bound := slices.Clone(leaves)
	for i, leaf := range leaves {
		if leaf.field != nil {
			bound[i].field = new(leaf.field.In(run))
		}
	}
	return bound
}

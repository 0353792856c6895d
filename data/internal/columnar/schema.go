package columnar

import (
	"slices"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// The types of columns. Every column may hold nulls.
const (
	Int32  = format.Int32
	Int64  = format.Int64
	Double = format.Double
	String = format.ByteArray
)

// Field is a column's name and type. Files with lists or members can be written, but not read back.
type Field struct {
	Name    string
	Type    format.Type
	Members []Field // if there are any, the field is a struct of them, and Type is not used
	List    bool    // the field is a list of its Type, or a list that holds one struct
}

// A list is three levels of schema, with these names for the inner two.
const (
	listName    = "list"
	elementName = "element"
)

func appendSchema(schema []format.SchemaElement, fields []Field) []format.SchemaElement {
	for _, field := range fields {
		element := format.SchemaElement{Name: field.Name, RepetitionType: thrift.New(format.Optional)}
		if field.List {
			outer := element
			outer.NumChildren = thrift.New(int32(1))
			outer.ConvertedType, outer.LogicalType.Value = thrift.New(deprecated.List), &format.ListType{}
			middle := format.SchemaElement{Name: listName, NumChildren: outer.NumChildren}
			middle.RepetitionType = thrift.New(format.Repeated)
			schema = append(schema, outer, middle)
			element.Name = elementName
		}
		if field.Members != nil {
			element.NumChildren = thrift.New(int32(len(field.Members)))
			schema = appendSchema(append(schema, element), field.Members)
			continue
		}
		element.Type = thrift.New(field.Type)
		if field.Type == String {
			element.ConvertedType, element.LogicalType.Value = thrift.New(deprecated.UTF8), &format.StringType{}
		}
		schema = append(schema, element)
	}
	return schema
}

// leaf is a column as Parquet stores it: a field without members.
type leaf struct {
	path   []string // its length is also the definition level of a value, as no step is required
	kind   format.Type
	inList bool
}

func appendLeaves(leaves []leaf, parent leaf, fields []Field) []leaf {
	for _, field := range fields {
		child := leaf{append(slices.Clip(parent.path), field.Name), field.Type, parent.inList || field.List}
		if field.List {
			child.path = append(child.path, listName, elementName)
		}
		if field.Members == nil {
			leaves = append(leaves, child)
		}
		leaves = appendLeaves(leaves, child, field.Members)
	}
	return leaves
}

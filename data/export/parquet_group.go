package export

import (
	"math"
	"slices"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/internal/columnar"
	"github.com/boardmill/boardmill/gen"
)

// rowGroup gathers rows, a column at a time, until they are encoded as a row group.
type rowGroup struct {
	vectors []vector // one for each leaf column

	// Columns that a setting decides are worked out once for each kind of row: a setting of one run.
	kinds  map[*gen.Setting]int32
	kindOf []int32 // for each row
}

// vector is one column of a group. Which slices it uses depends on the column's type.
type vector struct {
	numbers []int64
	strings columnar.Strings // a list uses only the lengths
	present []byte
	byKind  []any
}

func newRowGroup(leaves int) *rowGroup {
	return &rowGroup{vectors: make([]vector, leaves), kinds: map[*gen.Setting]int32{}}
}

func (g *rowGroup) rows() int { return len(g.kindOf) }

func (g *rowGroup) bytes() (size int) {
	for i := range g.vectors {
		v := &g.vectors[i]
		size += 8*len(v.numbers) + len(v.strings.Text) + 4*len(v.strings.Lengths) + len(v.present)
	}
	return size
}

// add appends entries. The leaves' fields are bound to their run.
func (g *rowGroup) add(leaves []column, entries []entry) {
	var setting *gen.Setting
	var kind int32
	for i := range entries {
		if row := entries[i].Row; row.Setting != setting {
			setting = row.Setting
			kind = g.kind(leaves, row)
		}
		g.kindOf = append(g.kindOf, kind)
	}
	for i := range leaves {
		if !leaves[i].bySetting {
			g.vectors[i].add(&leaves[i], entries)
		}
	}
}

func (g *rowGroup) kind(leaves []column, row *data.Row) int32 {
	if kind, known := g.kinds[row.Setting]; known {
		return kind
	}
	for i := range leaves {
		if leaves[i].bySetting {
			g.vectors[i].byKind = append(g.vectors[i].byKind, leaves[i].field.Value(row))
		}
	}
	g.kinds[row.Setting] = int32(len(g.kinds))
	return g.kinds[row.Setting]
}

func (v *vector) add(c *column, entries []entry) {
	v.present = append(v.present, make([]byte, len(entries))...)
	present := v.present[len(v.present)-len(entries):]
	switch kind := c.valueType(); {
	case c.field == nil:
		v.addComputed(c, entries, present)
	case kind == "string":
		v.addTexts(c.field, entries, present)
	case kind == "list":
		v.addLists(c.field, entries)
	case kind == "double":
		v.addReals(c.field, entries, present)
	default:
		v.addIntegers(c.field, entries, present)
	}
}

func (v *vector) addComputed(c *column, entries []entry, present []byte) {
	for i := range entries {
		present[i] = 1
		if c.integer != nil {
			v.numbers = append(v.numbers, c.integer(&entries[i]))
			continue
		}
		before := len(v.strings.Text)
		v.strings.Text = c.text(v.strings.Text, &entries[i])
		v.strings.Lengths = append(v.strings.Lengths, int32(len(v.strings.Text)-before))
	}
}

func (v *vector) addTexts(field *data.Field, entries []entry, present []byte) {
	text, lengths := v.strings.Text, v.strings.Lengths
	for i := range entries {
		longer, has := field.AppendText(text, entries[i].Row)
		if has {
			lengths = append(lengths, int32(len(longer)-len(text)))
			text = longer
			present[i] = 1
		}
	}
	v.strings = columnar.Strings{Text: text, Lengths: lengths}
}

func (v *vector) addIntegers(field *data.Field, entries []entry, present []byte) {
	numbers := v.numbers
	for i := range entries {
		if value, has := field.Int(entries[i].Row); has {
			numbers = append(numbers, value)
			present[i] = 1
		}
	}
	v.numbers = numbers
}

func (v *vector) addReals(field *data.Field, entries []entry, present []byte) {
	for i := range entries {
		if value, has := field.Real(entries[i].Row); has {
			v.numbers = append(v.numbers, int64(math.Float64bits(value)))
			present[i] = 1
		}
	}
}

func (v *vector) addLists(field *data.Field, entries []entry) {
	for i := range entries {
		list, has := field.Value(entries[i].Row).([]int64)
		length := int32(len(list))
		if !has {
			length = columnar.Null
		}
		v.numbers = append(v.numbers, list...)
		v.strings.Lengths = append(v.strings.Lengths, length)
	}
}

func (g *rowGroup) reset() {
	clear(g.kinds)
	g.kindOf = g.kindOf[:0]
	for i := range g.vectors {
		v := &g.vectors[i]
		v.numbers, v.present = v.numbers[:0], v.present[:0]
		v.byKind = v.byKind[:0]
		v.strings.Reset()
	}
}

// encode returns the rows as a row group, and empties g.
func (g *rowGroup) encode(w *columnar.Writer, schema []columnar.Field, leaves []column) (*columnar.Group, error) {
	defer g.reset()
	w.Begin(schema, g.rows())
	for i := range leaves {
		switch v, leaf := &g.vectors[i], &leaves[i]; {
		case leaf.bySetting:
			w.Choice(v.byKind, g.kindOf)
		case leaf.valueType() == "string":
			w.PortableText(v.strings, v.present)
		case leaf.valueType() == "list":
			w.PortableLists(v.numbers, v.strings.Lengths)
		case leaf.valueType() == "int64" && leaf.name == "id" && slices.IsSorted(v.numbers): // not so where two runs meet
			w.PortableIDs(v.numbers)
		default:
			w.PortableNumbers(v.numbers, v.present)
		}
	}
	return w.Finish()
}

package data

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"github.com/boardmill/boardmill/solver"
)

// Field is something that can be asked of a row: a stored column, a value that follows from the columns, or a label.
// Storage, JSON, filters, statistics and datasets all work from this one description.
type Field struct {
	Name    string
	Meaning string // a sentence or two, in Markdown

	kind   kind
	needs  Detail
	traits traits
	get    getter
	bind   func(*Run) getter // instead of get, for a field that depends on the run
}

// Column is a Field that is stored in the results.
//
// Deprecated: Use Field.
type Column = Field

type kind string

const (
	kindInt32  kind = "int32"
	kindInt64  kind = "int64"
	kindDouble kind = "double"
	kindString kind = "string"
	kindList   kind = "list"
	kindCount  kind = "count"
)

type traits uint16

const (
	bySetting    traits = 1 << iota // rows of one setting have one value
	generated                       // null for a user's own boards
	letters                         // text drawn at random from a few letters
	redundant                       // stored for other programs: a row is complete without it
	effort                          // would have grown, had an unsolved board been given more
	isAnswer                        // the answer, or null if there is none yet
	endsInLayout                    // text that ends in the name of any floor plan
	sinceFormat2                    // stored last, and not at all in format version 1
	isLabel                         // worked out from the board each time that it is asked for
	isExpression                    // of other fields, and so in no puzzle's list
)

// getter takes a field from a row. Only the function for the field's kind is set; a field with none is always null.
type getter struct {
	integer func(*Row) (int64, bool)
	real    func(*Row) (float64, bool)
	text    func([]byte, *Row) ([]byte, bool) // appends
	list    func(*Row) []int64                // nil for null
	count   func(*Row) (solver.Count, bool)
}

func (f *Field) has(trait traits) bool { return f.traits&trait != 0 }

// Type returns "int32", "int64", "double" or "string"; or, never for a column, "list" (of int64) or "count" (an integer of any size).
func (f Field) Type() string { return string(f.kind) }

// Detail returns how much of a row must be read to get the field.
func (f Field) Detail() Detail { return f.needs }

// BySetting reports whether the rows of a run that share a Setting all have the same value.
func (f Field) BySetting() bool { return f.has(bySetting) }

// IsLabel reports whether the value is worked out from the board, which may be slow.
func (f Field) IsLabel() bool { return f.has(isLabel) }

// IsAnswer reports whether the value is the row's answer.
func (f Field) IsAnswer() bool { return f.has(isAnswer) }

// IsEffort reports whether the value in an unsolved row is only a lower bound on what solving would have taken.
func (f Field) IsEffort() bool { return f.has(effort) }

// In returns the field as it is in the rows of one run, whatever Detail they were read with.
// It is null throughout if the run's puzzle has no such field.
func (f Field) In(run *Run) Field {
	own, found := fieldNamed(run.Manifest.Puzzle, f.Name)
	switch {
	case f.has(isExpression):
		f.get = f.bind(run)
	case !found || own.has(generated) && run.Manifest.From != nil:
		f.get = getter{}
	case f.bind != nil:
		f.get = f.bind(run)
	default:
		f.get = own.get
	}
	return f
}

// Value returns the field's value in a row: nil for null, or an int64, a float64, a string, an []int64,
// or a *big.Int for a count past int64.
func (f Field) Value(row *Row) any {
	switch get := &f.get; {
	case get.integer != nil:
		return orNull(get.integer(row))
	case get.real != nil:
		return orNull(get.real(row))
	case get.text != nil:
		text, present := get.text(nil, row)
		return orNull(string(text), present)
	case get.list != nil:
		list := get.list(row)
		return orNull(list, list != nil)
	case get.count != nil:
		count, present := get.count(row)
		if present && count.Big != nil {
			return count.Big
		}
		return orNull(count.Small, present)
	}
	return nil
}

func orNull[T any](value T, present bool) any {
	if present {
		return value
	}
	return nil
}

// Int returns the value of an int32 or int64 field, or false for null.
func (f *Field) Int(row *Row) (int64, bool) {
	if f.get.integer == nil {
		return 0, false
	}
	return f.get.integer(row)
}

// Real returns the value of a double field, or false for null.
func (f *Field) Real(row *Row) (float64, bool) {
	if f.get.real == nil {
		return 0, false
	}
	return f.get.real(row)
}

// AppendText appends the value: a string as it is, and anything else as in JSON. For null it appends nothing, and reports false.
func (f *Field) AppendText(text []byte, row *Row) ([]byte, bool) {
	switch get := &f.get; {
	case get.text != nil:
		if longer, present := get.text(text, row); present {
			return longer, true
		}
	case get.integer != nil:
		if value, present := get.integer(row); present {
			return strconv.AppendInt(text, value, 10), true
		}
	case get.real != nil:
		if value, present := get.real(row); present {
			return appendReal(text, value), true
		}
	default:
		if value := f.Value(row); value != nil {
			encoded, _ := json.Marshal(value) // integers cannot fail
			return append(text, encoded...), true
		}
	}
	return text, false
}

// appendReal gives a huge double an exponent, as encoding/json does, so that a reader does not take it for an integer.
func appendReal(text []byte, value float64) []byte {
	format := byte('f')
	if math.Abs(value) >= 1e21 {
		format = 'e'
	}
	return strconv.AppendFloat(text, value, format, -1, 64)
}

func (f *Field) appendJSON(text []byte, row *Row) []byte {
	start := len(text)
	if f.kind == kindString {
		text = append(text, '"')
	}
	text, present := f.AppendText(text, row)
	switch {
	case !present:
		return append(text[:start], "null"...)
	case f.kind != kindString:
		return text
	case isPlain(text[start+1:]):
		return append(text, '"')
	}
	escaped, _ := json.Marshal(string(text[start+1:])) // a string cannot fail
	return append(text[:start], escaped...)
}

// isPlain reports whether encoding/json would leave the text as it is.
func isPlain(text []byte) bool {
	plain := true
	for _, b := range text {
		plain = plain && plainBytes[b]
	}
	return plain
}

var plainBytes = func() (plain [256]bool) {
	for b := ' '; b <= '~'; b++ {
		plain[b] = !strings.ContainsRune(`"\<>&`, b)
	}
	return plain
}()

package data

import (
	"errors"
	"math/big"
	"strings"

	"github.com/boardmill/boardmill/data/internal/where"
	"github.com/boardmill/boardmill/solver"
)

// Filter is a checked condition on a study's fields, such as "blind_spots == 0 and nodes > 1". A nil Filter keeps every row.
type Filter struct{ *formula }

// formula is a checked expression, and what follows from the fields that it names.
type formula struct {
	parsed    *where.Expression
	fields    map[string]Field
	detail    Detail
	slow      bool // it has a label, which may take long on one large board
	bySetting bool
}

// Filter checks a condition, and returns nil for an empty one. A wrong name or type gives a *solver.InputError.
func (s *Study) Filter(condition string) (*Filter, error) {
	if strings.TrimSpace(condition) == "" {
		return nil, nil
	}
	f, _, err := checkFormula(s, "--where", condition, where.Condition)
	if err != nil {
		return nil, err
	}
	return &Filter{f}, nil
}

// Expression is Field for any expression of a Filter's language, such as "blind_spots / (height * width)".
// One that is more than a name is named as it was typed. If it is a number it is a double, and a condition is 1 or 0.
// What its In returns serves one goroutine.
func (s *Study) Expression(place, text string) (Field, error) {
	text = strings.TrimSpace(text)
	name := strings.ReplaceAll(strings.ToLower(text), "-", "_") // so that a flag such as s-rate stands for its field
	if field, err := s.Field(place, name); err == nil || text == "" {
		return field, err
	}
	f, value, err := checkFormula(s, place, text, where.Value)
	if err != nil {
		return Field{}, err
	}
	field := Field{Name: text, needs: f.detail, traits: isExpression}
	field.kind, _ = getterOf(value)
	field.bind = func(run *Run) getter {
		value, _ := where.Value(f.parsed, f.operandsIn(run)) // it has compiled before
		_, get := getterOf(value)
		return get
	}
	if f.slow {
		field.traits |= isLabel
	}
	if f.bySetting {
		field.traits |= bySetting
	}
	return field, nil
}

func checkFormula[T any](
	s *Study, place, text string, compile func(*where.Expression, where.Fields[*Row]) (T, error),
) (*formula, T, error) {
	var compiled T
	parsed, err := where.Parse(text)
	f := &formula{parsed: parsed, fields: map[string]Field{}, detail: Answers, bySetting: true}
	if err == nil {
		compiled, err = compile(parsed, func(name string) (where.Operand[*Row], error) {
			field, err := s.Field(place, name)
			f.fields[name] = field
			f.detail = min(f.detail, field.needs)
			f.slow = f.slow || field.has(isLabel)
			f.bySetting = f.bySetting && field.has(bySetting)
			return operandOf(field), err
		})
	}
	if unknownName, ok := errors.AsType[*solver.InputError](err); ok {
		err = unknownName
	} else if err != nil {
		err = &solver.InputError{Place: place, Cause: err.Error() + "; the fields are " + s.fieldNames()}
	}
	return f, compiled, err
}

func (f *formula) operandsIn(run *Run) where.Fields[*Row] {
	return func(name string) (where.Operand[*Row], error) { return operandOf(f.fields[name].In(run)), nil }
}

// Detail returns how much of a row the filter must see.
func (f *Filter) Detail() Detail {
	if f == nil {
		return Answers
	}
	return f.detail
}

// In returns the filter's test for the rows of one run of its study. The test serves one goroutine.
func (f *Filter) In(run *Run) func(*Row) bool {
	if f == nil {
		return func(*Row) bool { return true }
	}
	test, _ := where.Condition(f.parsed, f.operandsIn(run)) // it has compiled before
	return test
}

func operandOf(field Field) (o where.Operand[*Row]) {
	switch field.kind {
	case kindString:
		text := []byte{} // not nil, which is null
		o.Text = func(row *Row) []byte {
			var present bool
			if text, present = field.AppendText(text[:0], row); !present {
				return nil
			}
			return text
		}
	case kindList:
		o.List = func(row *Row) []int64 {
			list, _ := field.Value(row).([]int64)
			return list
		}
	case kindDouble:
		o.Number = func(row *Row) where.Number {
			if value, present := field.Real(row); present {
				return where.Real(value)
			}
			return where.Null
		}
	case kindCount:
		o.Number = func(row *Row) where.Number {
			count, present := field.get.count(row)
			if present && count.Big != nil {
				value, _ := new(big.Float).SetInt(count.Big).Float64()
				return where.Real(value)
			}
			return where.WholeIf(count.Small, present)
		}
	default:
		o.Number = func(row *Row) where.Number { return where.WholeIf(field.Int(row)) }
	}
	return o
}

// getterOf is operandOf reversed.
func getterOf(o where.Operand[*Row]) (kind, getter) {
	switch {
	case o.Number != nil:
		return kindDouble, getter{real: func(row *Row) (float64, bool) { return o.Number(row).Float64() }}
	case o.List != nil:
		return kindList, getter{list: o.List}
	}
	return kindString, getter{text: func(text []byte, row *Row) ([]byte, bool) {
		value := o.Text(row)
		return append(text, value...), value != nil
	}}
}

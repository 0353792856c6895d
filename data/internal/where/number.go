package where

import (
	"cmp"
	"math"
)

// Number is null, a whole number, or a real one. Whole numbers stay exact for as long as they fit in int64.
type Number struct {
	form  form
	whole int64
	real  float64 // of a whole number too
}

type form uint8

const (
	null form = iota
	whole
	inexact
)

// Null is the number that is missing. Arithmetic on it gives Null, as does a division by zero.
var Null Number

// Whole returns an exact number.
func Whole(value int64) Number { return Number{whole, value, float64(value)} }

// WholeIf returns Null unless the value is present.
func WholeIf(value int64, present bool) Number {
	if !present {
		return Null
	}
	return Whole(value)
}

// Real returns a number with the precision of a float64. One with no fraction, such as 6 / 2, is whole.
func Real(value float64) Number {
	const mostExact = 1 << 53
	switch {
	case math.IsNaN(value):
		return Null
	case value == math.Trunc(value) && math.Abs(value) < mostExact:
		return Whole(int64(value))
	}
	return Number{form: inexact, real: value}
}

// Float64 returns the nearest float64, or false for Null and for a number so large that its sums would overflow.
func (a Number) Float64() (float64, bool) { return a.real, a.form != null && math.Abs(a.real) <= 1e300 }

func (a Number) compare(b Number) order {
	switch {
	case a.form == whole && b.form == whole:
		return orderOf(cmp.Compare(a.whole, b.whole))
	case a.form == null || b.form == null:
		return 0
	}
	return orderOf(cmp.Compare(a.real, b.real))
}

var arithmetic = map[string]func(a, b Number) Number{
	"+": add, "-": subtract, "*": multiply, "/": divide, "%": remainder, "**": power, "^": power,
}

// outcome picks the exact result of an operation where there is one: the rounded result tells whether it overflowed.
func outcome(a, b Number, exact int64, rounded float64) Number {
	const roundingError = 1 << 16 // far above what rounding costs, and far below what an overflow does
	switch {
	case a.form == null || b.form == null:
		return Null
	case a.form == whole && b.form == whole && math.Abs(rounded-float64(exact)) < roundingError:
		return Whole(exact)
	}
	return Real(rounded)
}

func add(a, b Number) Number      { return outcome(a, b, a.whole+b.whole, a.real+b.real) }
func multiply(a, b Number) Number { return outcome(a, b, a.whole*b.whole, a.real*b.real) }
func subtract(a, b Number) Number { return outcome(a, b, a.whole-b.whole, a.real-b.real) }

func divide(a, b Number) Number {
	if a.form == null || b.real == 0 {
		return Null
	}
	return Real(a.real / b.real)
}

func remainder(a, b Number) Number {
	switch {
	case a.form == null || b.real == 0:
		return Null
	case a.form == whole && b.form == whole:
		return Whole(a.whole % b.whole)
	}
	return Real(math.Mod(a.real, b.real))
}

func power(a, b Number) Number {
	rounded := math.Pow(a.real, b.real)
	switch {
	case a.form == null || b.form == null || a.real == 0 && b.real < 0:
		return Null
	case b.real < 0 || b.real >= 64: // the result is a fraction, past int64, or a power of 0 or ±1
		return Real(rounded)
	}
	exact := int64(1)
	for range b.whole {
		exact *= a.whole
	}
	return outcome(a, b, exact, rounded)
}

func least(a, b Number) Number    { return pick(a, b, less) }
func greatest(a, b Number) Number { return pick(a, b, greater) }

func pick(a, b Number, wanted order) Number {
	switch a.compare(b) {
	case 0:
		return Null
	case wanted:
		return a
	}
	return b
}

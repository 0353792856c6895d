package figure

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// Unit says how the numbers of an axis are written.
type Unit int

// The units.
const (
	Plain Unit = iota
	Percent
	Microseconds
)

// LinearLimit is the greatest value that an axis can show without Log.
const LinearLimit = 1e300

// leastExponent is that of the smallest power of two whose axis can be divided into ticks.
const leastExponent = -900

// Axis turns values into coordinates. Charts take coordinates, so they can show values past float64.
type Axis struct {
	Label     string
	Unit      Unit
	Log       bool     // the coordinate is log10(1 + value), which has a place for 0
	Whole     bool     // no tick falls between whole numbers
	Signed    bool     // values may be below 0, and so it is not Log
	Names     []string // of categories, at the coordinates 0, 1, 2 and so on
	Unordered bool     // no name could be guessed from those beside it, so none should be left out
}

// At returns the coordinate of a value, or NaN for nil. Unless the axis is Signed, values below 0 count as 0.
func (a Axis) At(value *big.Float) float64 {
	switch {
	case value == nil:
		return math.NaN()
	case value.Sign() <= 0 && !a.Signed, value.MantExp(nil) < leastExponent:
		return 0
	case !a.Log:
		coordinate, _ := value.Float64()
		return coordinate
	}
	var mantissa big.Float
	exponent := new(big.Float).Add(value, big.NewFloat(1)).MantExp(&mantissa)
	fraction, _ := mantissa.Float64()
	return math.Log10(fraction) + float64(exponent)*math.Log10(2)
}

// Range returns the coordinates of two values, or no range for nil.
func (a Axis) Range(low, high *big.Float) Range {
	if low == nil {
		return Range{}
	}
	return Range{a.At(low), a.At(high)}
}

// format writes the value at a coordinate in about three digits.
func (a Axis) format(coordinate float64) string {
	const hugeExponent = 15
	switch {
	case a.Log && coordinate > hugeExponent:
		exponent := math.Floor(coordinate + 1e-9)
		return scientific(math.Pow(10, coordinate-exponent), int(exponent), 3)
	case a.Log:
		coordinate = math.Pow(10, coordinate) - 1
	}
	return a.Unit.Format(coordinate, 3)
}

// Format writes a value with at most that many significant digits, or as a whole number.
func (u Unit) Format(value float64, digits int) string {
	switch {
	case value < 0:
		return "−" + u.Format(-value, digits)
	case u == Percent:
		return Plain.Format(value, digits) + "%"
	case u == Microseconds && value >= 1e6:
		return Plain.Format(value/1e6, digits) + "\u00a0s"
	case u == Microseconds && value >= 1e3:
		return Plain.Format(value/1e3, digits) + "\u00a0ms"
	case u == Microseconds:
		return Plain.Format(value, digits) + "\u00a0µs"
	case value >= 1e6 || 0 < value && value < 1e-4:
		exponent := math.Floor(math.Log10(value) + 1e-9)
		return scientific(value/math.Pow(10, exponent), int(exponent), digits)
	case value >= math.Pow10(digits) || value == math.Trunc(value):
		return humanize.Comma(int64(math.Round(value)))
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', digits, 64), 64)
	return humanize.Commaf(rounded)
}

func scientific(mantissa float64, exponent, digits int) string {
	raise := func(sign rune) rune {
		return []rune("⁻⁰¹²³⁴⁵⁶⁷⁸⁹")[strings.IndexRune("-0123456789", sign)]
	}
	power := "10" + strings.Map(raise, strconv.Itoa(exponent))
	if factor := Plain.Format(mantissa, digits); factor != "1" {
		return factor + "×" + power
	}
	return power
}

// roundStep returns the least of 1, 2, 5, 10, 20 and so on, or of their tenths, that is at least least.
func roundStep(least float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(least)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= least {
			return factor * power
		}
	}
	return 10 * power
}

// room is the space that an axis has for its ticks.
type room struct {
	length   vg.Length
	vertical bool
}

// holds says whether the ticks' labels stay clear of each other.
func (r room) holds(ticks []plot.Tick, span float64) bool {
	style := typeStyle(text.XCenter, text.YTop)
	for i := 1; i < len(ticks); i++ {
		needed := vg.Length(typeSize + 3)
		if !r.vertical {
			needed = (style.Width(ticks[i-1].Label)+style.Width(ticks[i].Label))/2 + typeSize*0.75
		}
		if vg.Length((ticks[i].Value-ticks[i-1].Value)/span)*r.length < needed {
			return false
		}
	}
	return true
}

// ticks returns as many as look tidy and have room.
func (a Axis) ticks(low, high float64, r room) (ticks []plot.Tick) {
	const tidy = 32 // the distance between two
	for count := cmp.Or(len(a.Names), int(r.length/tidy)); ; count-- {
		switch {
		case a.Names != nil:
			ticks = a.nameTicks(count)
		case a.Log:
			ticks = a.logTicks(low, high, count)
		default:
			ticks = a.linearTicks(low, high, count)
		}
		if count == 1 || r.holds(ticks, high-low) {
			return ticks
		}
	}
}

const longestName = 18 // letters

func (a Axis) nameTicks(count int) (ticks []plot.Tick) {
	for i := 0; i < len(a.Names); i += (len(a.Names) + count - 1) / count {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: shorten(strings.TrimSuffix(a.Names[i], ".map"), longestName)})
	}
	return ticks
}

// Visible spells out, as in \x1b, broken UTF-8 and the characters that do not show or that turn the text after them around.
func Visible(text string) string {
	quoted := strconv.QuoteToGraphic(text)
	return unquoter.Replace(quoted[1 : len(quoted)-1])
}

var unquoter = strings.NewReplacer(`\\`, `\`, `\"`, `"`)

// shorten makes a label of users' text. It cuts the middle, as the names of files often differ only at their ends.
func shorten(name string, longest int) string {
	letters := []rune(Visible(name))
	if len(letters) <= longest {
		return string(letters)
	}
	tail := longest / 2
	return string(letters[:longest-tail-1]) + "…" + string(letters[len(letters)-tail:])
}

func (a Axis) linearTicks(low, high float64, count int) (ticks []plot.Tick) {
	step := roundStep(max((high-low)/float64(count), max(high, -low)*1e-9))
	if math.Floor(high/step) <= math.Ceil(low/step) { // one tick gives no scale
		step = roundStep(step / 2.6)
	}
	if a.Whole {
		step = max(1, step)
	}
	if !a.Signed {
		low = max(low, 0)
	}
	for i := math.Ceil(low / step); i*step <= high; i++ {
		ticks = append(ticks, plot.Tick{Value: i * step, Label: a.Unit.Format(i*step, 10)})
	}
	return ticks
}

func (a Axis) logTicks(low, high float64, count int) (ticks []plot.Tick) {
	if high-low < 1 { // too narrow to hold two round values
		if high > math.Log10(LinearLimit) {
			return []plot.Tick{{Value: low, Label: a.format(low)}, {Value: high, Label: a.format(high)}}
		}
		ticks = a.linearTicks(math.Pow(10, low)-1, math.Pow(10, high)-1, count)
		for i := range ticks {
			ticks[i].Value = math.Log10(1 + ticks[i].Value)
		}
		return ticks
	}
	factors, step := []float64{1}, max(1, roundStep((high-low)/float64(count)))
	if (high-low)*3 <= float64(count) {
		factors = []float64{1, 2, 5}
	} else if (high-low)*2 <= float64(count) {
		factors = []float64{1, 3}
	}
	if low <= 0 {
		ticks = append(ticks, plot.Tick{Label: "0"})
	}
	for exponent := max(0, math.Floor(low/step)*step); exponent <= high; exponent += step {
		for _, factor := range factors {
			at := exponent + math.Log10(factor+math.Pow(10, -exponent))
			crowdsZero := low <= 0 && at < 0.6*(high-low)/float64(count)
			if low <= at && at <= high && !crowdsZero {
				ticks = append(ticks, plot.Tick{Value: at, Label: a.format(at + 1e-12)})
			}
		}
	}
	return ticks
}

package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/report/internal/figure"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

const million = 1_000_000

// flag is a flag of the settings, and the values that a run gives it.
type flag struct {
	name   string
	text   func(*gen.Setting) string // its value in a setting
	axis   figure.Axis               // without Names
	levels []level                   // rising, where they are numbers
	named  bool                      // the levels are categories
}

// level is one value of a flag, as it was typed: 10% of walls is one level, whatever the size.
type level struct {
	label string
	x     float64
	holds func(*gen.Setting) bool
}

func sizeOf(s *gen.Setting) string { return fmt.Sprintf("%dx%d", s.Height, s.Width) }

func percentText(millionths int) string { return figure.Percent.Format(float64(millionths)/1e4, 7) }

// sweptFlags returns the flags that vary between the settings of their own accord.
func sweptFlags(manifest *data.Manifest, settings []gen.Setting) (swept []*flag) {
	// consider skips a flag whose value follows from its leader's, as a count of walls does from the size.
	consider := func(f *flag, leader func(*gen.Setting) string) {
		values := map[string]string{}
		for i := range settings {
			led, text := "", f.text(&settings[i])
			if leader != nil && manifest.From == nil {
				led = leader(&settings[i])
			}
			if earlier, seen := values[led]; seen && earlier != text {
				swept = append(swept, f)
				return
			}
			values[led] = text
		}
	}
	consider(sizeFlag(settings), nil)
	if manifest.Puzzle == solver.CCTV {
		consider(amountFlag("cameras", manifest.Flags.Cameras, settings, func(s *gen.Setting) int { return s.Cameras }), sizeOf)
		consider(amountFlag("walls", manifest.Flags.Walls, settings, func(s *gen.Setting) int { return s.Walls }), sizeOf)
		consider(namedFlag("types", settings, func(s *gen.Setting) string { return s.Types }), nil)
		return swept
	}
	rate := numberFlag("s-rate", settings, func(s *gen.Setting) int { return s.SRate })
	rate.axis.Unit, rate.axis.Whole, rate.text = figure.Percent, false, func(s *gen.Setting) string { return percentText(s.SRate) }
	for i, l := range rate.levels {
		rate.levels[i].label, rate.levels[i].x = percentText(int(l.x)), l.x/1e4
	}
	consider(rate, nil)
	groupSize := numberFlag("group-size", settings, func(s *gen.Setting) int { return s.GroupSize })
	consider(groupSize, nil)
	consider(numberFlag("min-s", settings, func(s *gen.Setting) int { return s.MinS }), groupSize.text)
	return swept
}

func distinct[T cmp.Ordered](settings []gen.Setting, value func(*gen.Setting) T) []T {
	values := make([]T, len(settings))
	for i := range settings {
		values[i] = value(&settings[i])
	}
	slices.Sort(values)
	return slices.Compact(values)
}

func numberFlag(name string, settings []gen.Setting, value func(*gen.Setting) int) *flag {
	f := &flag{name: name, axis: figure.Axis{Label: name, Whole: true}, text: func(s *gen.Setting) string { return strconv.Itoa(value(s)) }}
	for _, v := range distinct(settings, value) {
		f.levels = append(f.levels, level{strconv.Itoa(v), float64(v), func(s *gen.Setting) bool { return value(s) == v }})
	}
	return f
}

func namedFlag(name string, settings []gen.Setting, text func(*gen.Setting) string) *flag {
	f := &flag{name: name, axis: figure.Axis{Label: name}, text: text, named: true}
	values := distinct(settings, text)
	slices.SortStableFunc(values, func(a, b string) int { return len(a) - len(b) }) // single types before mixtures
	for _, v := range values {
		f.levels = append(f.levels, level{label: v, holds: func(s *gen.Setting) bool { return text(s) == v }})
	}
	return f
}

// sizeFlag orders sizes by area. Squares lie on an axis by their side, and other shapes are categories.
func sizeFlag(settings []gen.Setting) *flag {
	const base = solver.MaxSide + 1
	code := func(s *gen.Setting) int64 { return int64(s.Height*s.Width)*base + int64(s.Height) }
	f := &flag{name: "size", axis: figure.Axis{Label: "size", Whole: true}, text: sizeOf}
	for _, c := range distinct(settings, code) {
		size := gen.Setting{Height: int(c % base), Width: int(c / base / (c % base))}
		f.levels = append(f.levels, level{sizeOf(&size), float64(size.Height), func(s *gen.Setting) bool { return code(s) == c }})
		f.named = f.named || size.Height != size.Width
	}
	if !f.named {
		f.axis.Label = "size (cells a side)"
	}
	return f
}

// amountFlag recovers the percentages of a flag that counts cells, since settings keep only the counts.
func amountFlag(name, typed string, settings []gen.Setting, count func(*gen.Setting) int) *flag {
	f := numberFlag(name, settings, count)
	if !strings.Contains(typed, "%") {
		return f
	}
	var shares, counts []level
	for item := range strings.SplitSeq(typed, ",") {
		// On a million cells, a count is the share in millionths.
		values, _, err := gen.Sweep(solver.CCTV, gen.Flags{Size: "1000", Cameras: item, Walls: "0"})
		if err != nil {
			return f
		}
		for _, value := range values {
			if v := value.Cameras; strings.Contains(item, "%") {
				shares = append(shares, level{percentText(v), float64(v) / 1e4, func(s *gen.Setting) bool {
					return int64(count(s)) == int64(s.Height*s.Width)*int64(v)/million
				}})
			} else {
				counts = append(counts, level{strconv.Itoa(v), float64(v), func(s *gen.Setting) bool { return count(s) == v }})
			}
		}
	}
	f.levels, f.named = append(rising(counts), rising(shares)...), len(counts) > 0
	f.axis.Unit, f.axis.Whole = figure.Percent, false
	return f
}

func rising(levels []level) []level {
	slices.SortFunc(levels, func(a, b level) int { return cmp.Compare(a.x, b.x) })
	return slices.CompactFunc(levels, func(a, b level) bool { return a.x == b.x })
}

// noFlag stands in for a second flag where only one is swept.
func noFlag() *flag { return &flag{levels: []level{{holds: func(*gen.Setting) bool { return true }}}} }

// thinned returns the flag with at most count of its levels.
func (f *flag) thinned(count int) *flag {
	thin := *f
	thin.levels = spaced(f.levels, count)
	return &thin
}

// strided is thinned with equal steps, for an axis of categories. The last level may be left out.
func (f *flag) strided(count int) *flag {
	thin := *f
	thin.levels = nil
	for i := 0; i < len(f.levels); i += (len(f.levels) + count - 1) / count {
		thin.levels = append(thin.levels, f.levels[i])
	}
	return &thin
}

// label is the flag's value in a setting, with the percentage that it came from.
func (f *flag) label(s *gen.Setting) string {
	text := f.text(s)
	if i := slices.IndexFunc(f.levels, func(l level) bool { return l.holds(s) }); i >= 0 && f.levels[i].label != text {
		text += " (" + f.levels[i].label + ")"
	}
	return text
}

// categories returns an axis with the levels at 0, 1, 2 and so on.
func (f *flag) categories() figure.Axis {
	axis := figure.Axis{Label: f.name}
	for _, l := range f.levels {
		axis.Names = append(axis.Names, l.label)
	}
	return axis
}

func (l level) keep(samples []*sample) (kept []*sample) {
	for _, s := range samples {
		if l.holds(&s.setting) {
			kept = append(kept, s)
		}
	}
	return kept
}

// crossing is the boards at a level of each of two flags, whatever the other flags are.
type crossing struct {
	column, row int
	*sample
}

// cross returns the crossings that have boards, row by row.
func cross(samples []*sample, columns, rows *flag) (crossings []crossing) {
	for row, rowLevel := range rows.levels {
		inRow := rowLevel.keep(samples)
		for column, columnLevel := range columns.levels {
			if parts := columnLevel.keep(inRow); parts != nil {
				crossings = append(crossings, crossing{column, row, pool(parts)})
			}
		}
	}
	return crossings
}

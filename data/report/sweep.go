package report

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/boardmill/boardmill/data/internal/sheet"
	"github.com/boardmill/boardmill/data/report/internal/figure"
	"github.com/boardmill/boardmill/gen"
)

// flag is a flag of the settings, and the values that the study gives it.
type flag struct {
	name    string
	label   string      // on the page
	place   int         // among the values of a sample
	levels  []gen.Value // rising
	named   bool        // the levels are categories
	percent bool        // they are all percentages
}

var flagNames = func() (names []string) {
	for _, described := range gen.AllFlags() {
		names = append(names, described.Name)
	}
	return names
}()

// in returns the flag's value in a sample of one setting.
func (f *flag) in(one *sample) gen.Value {
	if f.name == "" {
		return gen.Value{}
	}
	return one.values[f.place]
}

// findFlags gives each sample the values of its flags, puts the samples in their order, and finds the flags that are swept.
func (s *study) findFlags() {
	s.assignValues()
	hasLayouts := slices.ContainsFunc(s.samples, func(one *sample) bool { return one.Setting.Layout != "" })
	for place, name := range flagNames {
		f := newFlag(place, s.samples)
		if name == "walls" && hasLayouts { // a setting's walls are the layout's too
			f.label = "added walls"
		}
		if len(f.levels) == 1 {
			s.fixed = append(s.fixed, f)
		} else if len(f.levels) > 1 && !s.followsLeader(f) {
			s.flags = append(s.flags, f)
		}
	}
	slices.SortStableFunc(s.samples, func(a, b *sample) int {
		for _, f := range s.flags {
			if order := compareValues(f.in(a), f.in(b)); order != 0 {
				return order
			}
		}
		return 0
	})
}

// assignValues takes the values of a setting from the first run that has it.
func (s *study) assignValues() {
	ofRun := make([][]*sample, len(s.Runs))
	for _, one := range s.samples {
		ofRun[one.Run] = append(ofRun[one.Run], one)
		one.values = make([]gen.Value, len(flagNames))
	}
	for run, samples := range ofRun {
		settings := make([]gen.Setting, len(samples))
		for i, one := range samples {
			settings[i] = *one.Setting
		}
		manifest := &s.Runs[run].Manifest
		// Typed needs every plan of the run, even one that has no row yet.
		for name, values := range gen.Typed(manifest.Flags, append(settings, manifest.Settings...)) {
			for i, one := range samples {
				one.values[slices.Index(flagNames, name)] = s.shown(one, name, values[i])
			}
		}
	}
}

// shown returns the value of a flag as the report has it.
func (s *study) shown(one *sample, flag string, typed gen.Value) gen.Value {
	switch {
	case one.isOwn() && slices.Contains(s.puzzle.drawn, flag):
		return gen.Value{Text: "own boards", Named: true}
	case flag == layoutField: // only the study can tell two plans of one name apart
		typed.Text, _ = one.Key[slices.Index(s.by, layoutField)].(string)
	}
	return typed
}

// followsLeader reports whether a flag varies only as its default does, as a majority does with the group's size.
func (s *study) followsLeader(f *flag) bool {
	leader := flag{name: s.puzzle.leaders[f.name], place: slices.Index(flagNames, s.puzzle.leaders[f.name])}
	led := map[string]string{} // the flag's value, by the leader's
	isImplied := false
	for _, one := range s.samples {
		value, leading := f.in(one), leader.in(one).Text
		if earlier, seen := led[leading]; seen && earlier != value.Text {
			return false
		}
		led[leading] = value.Text
		isImplied = isImplied || value.Implied
	}
	return isImplied
}

func newFlag(place int, samples []*sample) *flag {
	f := &flag{name: flagNames[place], label: flagNames[place], place: place}
	hasCounts := false
	levels := map[string]gen.Value{}
	for _, one := range samples {
		value := f.in(one)
		levels[value.Text] = value
		f.named = f.named || value.Named
		f.percent = f.percent || value.Percent
		hasCounts = hasCounts || !value.Percent && value.Number != 0
	}
	f.levels = slices.SortedFunc(maps.Values(levels), compareValues)
	if f.percent && (hasCounts || f.named) { // they share no axis
		f.named, f.percent = true, false
	}
	return f
}

// compareValues puts counts before percentages.
func compareValues(a, b gen.Value) int {
	switch {
	case a.Percent && !b.Percent:
		return 1
	case b.Percent && !a.Percent:
		return -1
	}
	return cmp.Or(cmp.Compare(a.Number, b.Number), strings.Compare(a.Text, b.Text))
}

// noFlag stands in for a second flag where only one is swept. Every sample has its one level.
func noFlag() *flag { return &flag{levels: []gen.Value{{}}} }

// thinned returns the flag with at most count of its levels.
func (f *flag) thinned(count int) *flag {
	thin := *f
	thin.levels = spaced(f.levels, count)
	return &thin
}

// axis returns the flag's axis, and where each level lies on it.
func (f *flag) axis() (axis figure.Axis, places []float64) {
	for i, level := range f.levels {
		places = append(places, level.Number)
		if f.named {
			places[i] = float64(i)
		}
	}
	if f.named {
		return f.categories(), places
	}
	axis = figure.Axis{Label: f.label, Whole: !f.percent}
	if f.percent {
		axis.Unit = figure.Percent
	}
	if f.name == "size" {
		axis.Label = "size (cells a side)"
	}
	return axis, places
}

// categories returns an axis with the levels at 0, 1, 2 and so on.
func (f *flag) categories() figure.Axis {
	axis := figure.Axis{Label: f.label, Unordered: f.named}
	for _, level := range f.levels {
		axis.Names = append(axis.Names, level.Text)
	}
	return axis
}

// column returns the flag for a CSV file, under the name of its field where it has one.
func (f *flag) column() column {
	heading := strings.ReplaceAll(f.name, "-", "_")
	value := func(of *sample) gen.Value { return f.in(of.members[0]) }
	if f.percent {
		return column{heading + "_percent", func(of *sample) string { return strconv.FormatFloat(value(of).Number, 'f', -1, 64) }}
	}
	return column{heading, func(of *sample) string { return sheet.Text(value(of).Text) }}
}

// crossing is the boards at a level of each of two flags, whatever the other flags are.
type crossing struct {
	column, row int
	*sample
}

// cross returns the crossings that have boards, row by row.
func cross(samples []*sample, columns, rows *flag) (crossings []crossing) {
	at := map[[2]string][]*sample{}
	for _, one := range samples {
		key := [2]string{columns.in(one).Text, rows.in(one).Text}
		at[key] = append(at[key], one)
	}
	for row, rowLevel := range rows.levels {
		for column, columnLevel := range columns.levels {
			if members := at[[2]string{columnLevel.Text, rowLevel.Text}]; members != nil {
				crossings = append(crossings, crossing{column, row, pool(members)})
			}
		}
	}
	return crossings
}

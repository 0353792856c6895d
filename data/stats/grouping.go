package stats

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/solver"
)

// grouping says which group a row belongs to.
type grouping struct {
	manifest *data.Manifest
	columns  []data.Column
	// The same columns, by whether a row's setting decides them. Those are looked at once for each setting.
	ofSetting, ofRow []data.Column
	numbers          []func(*data.Row) int64 // of those in ofRow that have one
	detail           data.Detail
}

// maxNumbers is the most columns that are grouped by their numbers. More are grouped by a slower key.
const maxNumbers = 2

// numberOf gives a number that, with the row's status, decides a column's value.
var numberOf = map[string]func(*data.Row) int64{
	"status":      func(*data.Row) int64 { return 0 },
	"elapsed_us":  func(r *data.Row) int64 { return r.ElapsedUS },
	"blind_spots": func(r *data.Row) int64 { return int64(r.UpperBound) },
	"lower_bound": func(r *data.Row) int64 { return int64(r.LowerBound) },
	"upper_bound": func(r *data.Row) int64 { return int64(r.UpperBound) },
	"nodes":       func(r *data.Row) int64 { return r.Nodes },
	"s_cells":     func(r *data.Row) int64 { return int64(r.SCells) },
	"group_count": func(r *data.Row) int64 {
		if r.GroupCount.Big != nil {
			return -1
		}
		return r.GroupCount.Small
	},
}

func newGrouping(manifest *data.Manifest, by []string) (*grouping, error) {
	g := &grouping{manifest: manifest, detail: data.Answers}
	columns := data.Columns(manifest.Puzzle)
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	for i, name := range by {
		index := slices.Index(names, name)
		switch {
		case index < 0:
			return nil, &solver.InputError{Place: "--by", Cause: fmt.Sprintf(
				"found %q, expected a column of %s: %s", name, manifest.Puzzle, strings.Join(names, ", "))}
		case slices.Contains(by[:i], name):
			return nil, &solver.InputError{Place: "--by", Cause: fmt.Sprintf("found %q twice, expected each column once", name)}
		}
		g.columns = append(g.columns, columns[index])
		switch name {
		case "setting", "height", "width", "cameras", "walls", "types", "group_size", "min_s", "s_rate":
			g.ofSetting = append(g.ofSetting, columns[index])
			continue
		case "source", "board", "error", "facings":
			g.detail = data.Everything
		case "elapsed_us", "nodes", "s_cells":
			g.detail = min(g.detail, data.Numbers)
		}
		g.ofRow = append(g.ofRow, columns[index])
		if number := numberOf[name]; number != nil {
			g.numbers = append(g.numbers, number)
		}
	}
	return g, nil
}

// withSource marks a user's own board as such even if its source was not read, since some columns are null for those.
func (g *grouping) withSource(row *data.Row) *data.Row {
	if g.manifest.From == nil || row.Source != "" {
		return row
	}
	marked := *row
	marked.Source = "unread"
	return &marked
}

// appendKey encodes a row's values so that different values give different bytes.
func appendKey(key []byte, columns []data.Column, row *data.Row) []byte {
	for _, column := range columns {
		switch value := column.Value(row).(type) {
		case int64:
			key = binary.AppendVarint(append(key, 1), value)
		case float64:
			key = binary.AppendUvarint(append(key, 1), math.Float64bits(value))
		case string:
			key = append(binary.AppendVarint(append(key, 1), int64(len(value))), value...)
		default:
			key = append(key, 0)
		}
	}
	return key
}

// checkCount refuses more groups than maxGroups.
func checkCount(groups int) error {
	if groups <= maxGroups {
		return nil
	}
	return &solver.InputError{Place: "--by", Cause: "found over a million groups, expected columns that boards share; DuckDB or pandas can list single rows"}
}

// merge uses up the readers' tables, and returns the finished groups in order.
func (g *grouping) merge(tables []*table) ([]Group, error) {
	merged := map[string]*tally{}
	for _, table := range tables {
		for key, tally := range table.tallies {
			tally.flush()
			if earlier := merged[key]; earlier != nil {
				earlier.group.absorb(&tally.group)
				earlier.firstID = min(earlier.firstID, tally.firstID)
			} else {
				merged[key] = tally
			}
		}
	}
	if err := checkCount(len(merged)); err != nil {
		return nil, err
	}
	groups := make([]Group, len(merged))
	for i, tally := range slices.SortedFunc(maps.Values(merged), g.compare) {
		groups[i] = tally.group
		groups[i].describe()
	}
	return groups, nil
}

func (g *grouping) compare(a, b *tally) int {
	for i, column := range g.columns {
		x, y := a.group.Key[i], b.group.Key[i]
		switch settings := int64(len(g.manifest.Settings)); {
		case x == y:
			continue
		case x == nil:
			return 1
		case y == nil:
			return -1
		case column.Name == "setting":
			return cmp.Compare(a.firstID%settings, b.firstID%settings)
		case column.Name == "source":
			return cmp.Compare(a.firstID, b.firstID)
		}
		return cmp.Or(compareAs[int64](x, y), compareAs[float64](x, y), compareAs[string](x, y))
	}
	return 0
}

// compareAs compares two values if they have that type, and otherwise finds them equal.
func compareAs[T cmp.Ordered](x, y any) int {
	first, _ := x.(T)
	second, _ := y.(T)
	return cmp.Compare(first, second)
}

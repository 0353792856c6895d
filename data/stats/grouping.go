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
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

// grouping says which group a row belongs to.
type grouping struct {
	manifest *data.Manifest
	columns  []data.Column
	// The same columns, by whether a row's setting decides them. Those are looked at once for each setting.
	ofSetting, ofRow []data.Column
	detail           data.Detail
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

// table is the tallies of one reader.
type table struct {
	*grouping
	tallies  map[string]*tally
	families map[*gen.Setting]*family
	last     *family // of the last row
	key      []byte
}

// family is what the rows of one setting share.
type family struct {
	setting *gen.Setting
	prefix  string  // of their keys
	tally   *tally  // of them all, if the prefix is the whole key
	next    *family // of the row that last followed one of them
}

func newTable(g *grouping) *table {
	return &table{grouping: g, tallies: map[string]*tally{}, families: map[*gen.Setting]*family{}, last: new(family)}
}

func (t *table) add(rows []data.Row) {
	last := t.last
	for i := range rows {
		row := &rows[i]
		// Settings come round in a cycle, so the last row's tells the next.
		f := last.next
		if f == nil || f.setting != row.Setting {
			f = t.familyOf(row)
			last.next = f
		}
		last = f
		tally := f.tally
		if tally == nil {
			tally = t.tallyOf(f, row)
		}
		if answer := row.Answer(); row.Status != data.Solved || answer.Big != nil || !tally.addCommon(answer.Small) {
			tally.addRare(row)
		}
	}
	t.last = last
}

func (t *table) familyOf(row *data.Row) *family {
	f := t.families[row.Setting]
	if f == nil {
		f = &family{setting: row.Setting, prefix: string(appendKey(nil, t.ofSetting, t.withSource(row)))}
		if len(t.ofRow) == 0 {
			f.tally = t.tallyOf(f, row)
		}
		t.families[row.Setting] = f
	}
	return f
}

func (t *table) tallyOf(f *family, row *data.Row) *tally {
	t.key = appendKey(append(t.key[:0], f.prefix...), t.ofRow, row)
	found := t.tallies[string(t.key)]
	if found == nil {
		found = &tally{firstID: row.ID, group: Group{bounded: t.manifest.Puzzle == solver.CCTV}}
		for _, column := range t.columns {
			found.group.Key = append(found.group.Key, column.Value(t.withSource(row)))
		}
		t.tallies[string(t.key)] = found
	}
	return found
}

// merge uses up the readers' tables, and returns the finished groups in order.
func (g *grouping) merge(tables []*table) []Group {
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
	groups := make([]Group, len(merged))
	for i, tally := range slices.SortedFunc(maps.Values(merged), g.compare) {
		groups[i] = tally.group
		groups[i].describe()
	}
	return groups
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

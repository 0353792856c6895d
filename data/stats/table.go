package stats

import (
	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

const recentBits = 14

// table is the tallies of one reader.
type table struct {
	*grouping
	tallies  map[string]*tally // by key
	families map[*gen.Setting]*family
	prefixes map[string]uint32 // numbers them
	last     *family           // of the last row
	recent   []recentTally     // by the hash of a shortKey; spares most rows the building of their key
	key      []byte
}

// family is what the rows of one setting share.
type family struct {
	setting  *gen.Setting
	prefix   string // of their keys
	prefixID uint32
	tally    *tally  // of them all, if the prefix is the whole key
	next     *family // of the row that last followed one of them
}

// shortKey decides the group of a row, where the columns that its setting does not decide are a few numbers.
type shortKey struct {
	prefixID uint32
	status   uint32 // says which of the numbers are null
	numbers  [maxNumbers]int64
}

type recentTally struct {
	key   shortKey
	tally *tally
}

func newTable(g *grouping) *table {
	return &table{
		grouping: g, tallies: map[string]*tally{}, families: map[*gen.Setting]*family{}, prefixes: map[string]uint32{},
		last: new(family), recent: make([]recentTally, 1<<recentBits),
	}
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
		if t.prefixes[f.prefix] == 0 {
			t.prefixes[f.prefix] = uint32(len(t.prefixes) + 1)
		}
		f.prefixID = t.prefixes[f.prefix]
		if len(t.ofRow) == 0 {
			f.tally = t.lookUp(f, row)
		}
		t.families[row.Setting] = f
	}
	return f
}

func (t *table) tallyOf(f *family, row *data.Row) *tally {
	const goldenRatio = 0x9e3779b97f4a7c15 // spreads neighbouring numbers evenly
	if len(t.numbers) < len(t.ofRow) || len(t.numbers) > maxNumbers {
		return t.lookUp(f, row)
	}
	key := shortKey{prefixID: f.prefixID, status: uint32(row.Status)}
	hash := (uint64(key.prefixID)<<2 + uint64(key.status)) * goldenRatio
	for i, number := range t.numbers {
		key.numbers[i] = number(row)
		hash = (hash + uint64(key.numbers[i])) * goldenRatio
	}
	slot := &t.recent[hash>>(64-recentBits)]
	if slot.key != key {
		*slot = recentTally{key, t.lookUp(f, row)}
	}
	return slot.tally
}

// lookUp finds the tally of a row by its whole key, or starts one.
func (t *table) lookUp(f *family, row *data.Row) *tally {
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

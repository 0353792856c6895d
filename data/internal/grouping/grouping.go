// Package grouping sorts rows into groups by the values of some fields.
package grouping

import (
	"iter"
	"math"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
)

// Sorter numbers the groups from 0, in the order in which it meets them. It serves one goroutine.
//
// The groups are the leaves of a tree. The fields that a setting decides make its first level, which is
// looked up once for each setting. Each other field has a level of its own.
type Sorter struct {
	fields                  []data.Field
	run                     *data.Run // that is being read
	inRun, ofSetting, ofRow []data.Field
	root                    node
	families                map[*gen.Setting]*family
	last                    *family // of the last row
	groups                  int     // met so far
	text                    []byte
}

const (
	varies   = -1
	fewSlots = 64
	null     = math.MaxUint64 // as an integer it is -1, and as a double NaN, which no field is
)

type node struct {
	bySmall  []*node // for the integers below fewSlots
	byNumber map[uint64]*node
	byText   map[string]*node
	group    int // of a leaf, plus 1
}

// family is the rows of one setting.
type family struct {
	setting *gen.Setting
	node    *node
	group   int     // of them all, if the setting decides it
	next    *family // of the row that last followed one of them
}

// New returns a sorter by fields of a study.
func New(fields []data.Field) *Sorter {
	return &Sorter{fields: fields, families: map[*gen.Setting]*family{}, last: new(family)}
}

// Enter says which run the next rows are of, and returns the fields as they are in it.
func (s *Sorter) Enter(run *data.Run) []data.Field {
	if run == s.run {
		return s.inRun
	}
	s.run = run
	s.inRun, s.ofSetting, s.ofRow = nil, nil, nil
	for _, field := range s.fields {
		field = field.In(run)
		s.inRun = append(s.inRun, field)
		if field.BySetting() {
			s.ofSetting = append(s.ofSetting, field)
		} else {
			s.ofRow = append(s.ofRow, field)
		}
	}
	return s.inRun
}

// GroupOf returns the number of a row's group.
func (s *Sorter) GroupOf(row *data.Row) int { return s.groupIn(s.familyOf(row), row) }

// Sort is GroupOf for many rows, without a call or a lookup for most.
func (s *Sorter) Sort(rows []data.Row) iter.Seq2[*data.Row, int] {
	return func(yield func(*data.Row, int) bool) {
		last := s.last
		for i := range rows {
			row := &rows[i]
			f := last.next // settings come round in a cycle, so the last row's tells the next
			if f == nil || f.setting != row.Setting {
				f = s.familyOf(row)
				last.next = f
			}
			last = f
			group := f.group
			if group == varies {
				group = s.groupIn(f, row)
			}
			if !yield(row, group) {
				return
			}
		}
		s.last = last
	}
}

func (s *Sorter) groupIn(f *family, row *data.Row) int {
	leaf := f.node
	for i := range s.ofRow {
		leaf = s.descend(leaf, &s.ofRow[i], row)
	}
	if leaf.group == 0 {
		s.groups++
		leaf.group = s.groups
	}
	return leaf.group - 1
}

func (s *Sorter) familyOf(row *data.Row) *family {
	f := s.families[row.Setting]
	if f == nil {
		var key []byte
		for i := range s.ofSetting {
			key, _ = s.ofSetting[i].AppendText(key, row) // null is empty, which no value of a setting is
			key = append(key, 0)
		}
		f = &family{setting: row.Setting, node: child(&s.root.byText, string(key)), group: varies}
		if len(s.ofRow) == 0 {
			f.group = s.groupIn(f, row)
		}
		s.families[row.Setting] = f
	}
	return f
}

func (s *Sorter) descend(parent *node, field *data.Field, row *data.Row) *node {
	if integer, present := field.Int(row); present {
		return parent.at(uint64(integer))
	}
	switch { // spare the commonest fields their spelling out
	case field.Name == "status":
		return parent.at(uint64(row.Status))
	case field.Name == "answer" && row.Status == data.Solved && row.Answer().Big == nil:
		return parent.at(uint64(row.Answer().Small))
	}
	if double, present := field.Real(row); present {
		return parent.at(math.Float64bits(double))
	}
	var present bool
	if s.text, present = field.AppendText(s.text[:0], row); present {
		if known := parent.byText[string(s.text)]; known != nil { // without a copy of the text
			return known
		}
		return child(&parent.byText, string(s.text))
	}
	return parent.at(null)
}

func (n *node) at(number uint64) *node {
	if number >= fewSlots {
		return child(&n.byNumber, number)
	}
	for uint64(len(n.bySmall)) <= number {
		n.bySmall = append(n.bySmall, nil)
	}
	if n.bySmall[number] == nil {
		n.bySmall[number] = new(node)
	}
	return n.bySmall[number]
}

func child[K comparable](children *map[K]*node, key K) *node {
	found := (*children)[key]
	if found == nil {
		if *children == nil {
			*children = map[K]*node{}
		}
		found = new(node)
		(*children)[key] = found
	}
	return found
}

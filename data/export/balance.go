package export

// --balance sorts rows into a tree of strata, with a level for each field. The first reading notes each row's leaf.
// The rows to keep are then dealt from the root down, and each leaf keeps its first.

import (
	"cmp"
	"encoding/binary"
	"iter"
	"slices"
	"sync"

	"github.com/dustin/go-humanize"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/internal/grouping"
)

const (
	maxStrata     = 1_000_000
	maxRemembered = 1 << 16 // leaves that a reader finds without the lock
	rootStratum   = 0
)

type stratum struct {
	parent      int32
	children    []int32 // those with rows, by their first row
	rows, quota int64
}

// branch names a stratum by its parent and its field's value.
type branch struct {
	parent  int32
	value   string
	present bool
}

type strata struct {
	fields  []data.Field
	sorters []sorter // by reader

	mu       sync.Mutex
	tree     []stratum
	branches map[branch]int32
	leaves   int
}

// sorter is one reader's state.
type sorter struct {
	groups *grouping.Sorter
	leaves []int32 // by group
	notes  []byte  // the part's choice.strata
	noted  int     // the ids that they cover
}

func newStrata(fields []data.Field, readers int) *strata {
	return &strata{fields: fields, sorters: make([]sorter, readers), tree: make([]stratum, 1), branches: map[branch]int32{}}
}

// add notes the leaves of a part's next rows.
func (s *strata) add(part *data.Piece, rows []*data.Row) error {
	sorter := &s.sorters[part.Reader]
	if sorter.groups == nil || len(sorter.leaves) > maxRemembered {
		sorter.groups, sorter.leaves = grouping.New(s.fields), nil
	}
	fields := sorter.groups.Enter(part.Run)
	for _, row := range rows {
		group := sorter.groups.GroupOf(row)
		if group == len(sorter.leaves) {
			leaf, err := s.leafOf(fields, row)
			if err != nil {
				return err
			}
			sorter.leaves = append(sorter.leaves, leaf)
		}
		for ; sorter.noted < offsetIn(part, row); sorter.noted++ {
			sorter.notes = append(sorter.notes, rootStratum)
		}
		sorter.notes = binary.AppendUvarint(sorter.notes, uint64(sorter.leaves[group]))
		sorter.noted++
	}
	return nil
}

// endPart returns a part's notes.
func (s *strata) endPart(part *data.Piece) []byte {
	sorter := &s.sorters[part.Reader]
	notes := slices.Clone(sorter.notes)
	sorter.notes, sorter.noted = sorter.notes[:0], 0
	return notes
}

// leafOf finds or makes the stratum of a row.
func (s *strata) leafOf(fields []data.Field, row *data.Row) (node int32, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for level := range fields {
		value, present := fields[level].AppendText(nil, row)
		next := branch{node, string(value), present}
		if s.branches[next] == rootStratum {
			s.branches[next] = int32(len(s.tree))
			s.tree = append(s.tree, stratum{parent: node})
			if level == len(fields)-1 {
				s.leaves++
			}
		}
		node = s.branches[next]
	}
	if s.leaves > maxStrata {
		return 0, badFlag("--balance", "found more than %s different values, expected fields with fewer", humanize.Comma(maxStrata))
	}
	return node, nil
}

// leaves yields the offset and the leaf of each marked row.
func (c *choice) leaves() iter.Seq2[int, int32] {
	return func(yield func(int, int32) bool) {
		for offset, notes := 0, c.strata; len(notes) > 0; offset++ {
			leaf, size := binary.Uvarint(notes)
			notes = notes[size:]
			if c.marks.at(offset) != 0 && !yield(offset, int32(leaf)) {
				return
			}
		}
	}
}

func (c *chooser) keepBalanced() {
	s := c.strata
	for i := range c.choices {
		for _, leaf := range c.choices[i].leaves() {
			s.count(leaf)
		}
	}
	outermost := s.tree[rootStratum].children
	if len(outermost) == 0 {
		return
	}
	rarest := slices.MinFunc(outermost, s.byRows)
	s.deal(rootStratum, cmp.Or(c.job.options.Limit, s.tree[rarest].rows*int64(len(outermost))))
	commonest := slices.MaxFunc(outermost, s.byRows)
	fewest, most := s.tree[rarest].quota, s.tree[commonest].quota
	if most > fewest+1 {
		c.job.note("Too few rows matched for an even balance: the values of %s have from %s to %s rows.",
			s.fields[0].Name, humanize.Comma(fewest), humanize.Comma(most))
	}
	for i := range c.choices {
		for offset, leaf := range c.choices[i].leaves() {
			if s.tree[leaf].quota == 0 {
				c.choices[i].marks.remove(offset)
			} else {
				s.tree[leaf].quota--
			}
		}
	}
}

func (s *strata) byRows(a, b int32) int { return cmp.Compare(s.tree[a].rows, s.tree[b].rows) }

// count adds a row to a leaf and to the strata above it. Rows come in order.
func (s *strata) count(leaf int32) {
	for node := leaf; node != rootStratum; node = s.tree[node].parent {
		if s.tree[node].rows == 0 {
			parent := &s.tree[s.tree[node].parent]
			parent.children = append(parent.children, node)
		}
		s.tree[node].rows++
	}
}

// deal spreads a stratum's quota over its children. Those with too few rows for an even share give all that they have.
// The others share the rest, and what does not divide goes to those whose first rows come first.
func (s *strata) deal(node int32, quota int64) {
	s.tree[node].quota = quota
	children := s.tree[node].children
	left, sharers := quota, int64(len(children))
	var mostGiven int64 // by a child that gives all
	for _, child := range slices.SortedFunc(slices.Values(children), s.byRows) {
		if rows := s.tree[child].rows; rows <= left/sharers {
			left -= rows
			sharers--
			mostGiven = rows
		}
	}
	for _, child := range children {
		share := s.tree[child].rows
		if share > mostGiven {
			share = (left + sharers - 1) / sharers
			left -= share
			sharers--
		}
		s.deal(child, share)
	}
}

package data

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"sync"

	"github.com/dustin/go-humanize/english"

	"github.com/boardmill/boardmill/gen"
)

// series identifies a sequence of boards: the same one in two runs starts with the same boards.
type series struct {
	seed     uint64
	setting  gen.Setting
	imported string // the identity of a run of the user's own boards
}

func (r *Run) series(setting int) series {
	if r.Manifest.From != nil {
		return series{imported: r.identity}
	}
	key := series{seed: r.Manifest.Seed, setting: r.Manifest.Settings[setting]}
	if key.setting.Plan != (gen.Plan{}) {
		key.setting.Layout = "" // the boards follow from the walls, whatever the file is called
	}
	return key
}

// holding is what one run has of a series that other runs have too.
type holding struct {
	run            int
	stored, solved int64
	boards         map[int64]uint64 // a bit for each one's number in the series; once dealt, only those that the study reads here
	planned        int64            // the study's boards that fall to this run
	first          *holding         // the one that the series is taken from first
}

// shareOutRepeats takes each board of a series from the first run that has it, in the order of
// most boards, then most solved, then named first. Shards of a run thus add up to the run.
func (s *Study) shareOutRepeats(ctx context.Context) error {
	s.holdings = make([][]*holding, len(s.Runs))
	if len(s.Runs) == 1 {
		return nil
	}
	rivals := map[series][]*holding{}
	for i, run := range s.Runs {
		for setting := range run.Manifest.cycle() {
			h, key := &holding{run: i}, run.series(setting)
			rivals[key] = append(rivals[key], h)
			s.holdings[i] = append(s.holdings[i], h)
		}
	}
	maps.DeleteFunc(rivals, func(_ series, holdings []*holding) bool { return len(holdings) == 1 })
	for _, holdings := range rivals {
		for _, h := range holdings {
			h.boards = map[int64]uint64{}
		}
	}
	if err := s.countHoldings(ctx); err != nil {
		return err
	}
	for _, holdings := range rivals {
		s.deal(holdings)
	}
	s.noteRepeats()
	return nil
}

func (h *holding) isShared() bool { return h.boards != nil }

// holdingOf returns the holding of a row, and the word and the bit of its board.
func holdingOf(holdings []*holding, row *Row) (h *holding, word int64, bit uint64) {
	cycle := int64(len(holdings))
	number := row.ID / cycle
	return holdings[row.ID%cycle], number / 64, 1 << (number % 64)
}

func (s *Study) countHoldings(ctx context.Context) error {
	for i, holdings := range s.holdings {
		if !slices.ContainsFunc(holdings, (*holding).isShared) {
			s.holdings[i] = nil
		}
	}
	var mu sync.Mutex
	return s.Scan(ctx, Scan{}, func(_ context.Context, part *Piece) error {
		if s.holdings[part.RunIndex] == nil {
			return nil
		}
		return part.Run.Read(part.Part, Answers, func(rows []Row) error {
			mu.Lock()
			defer mu.Unlock()
			for i := range rows {
				if h, word, bit := holdingOf(s.holdings[part.RunIndex], &rows[i]); h.isShared() {
					h.boards[word] |= bit
					h.stored++
					if rows[i].Status == Solved {
						h.solved++
					}
				}
			}
			return nil
		})
	})
}

// deal leaves each board of a series in one holding. The boards that none has are planned for the first.
func (s *Study) deal(rivals []*holding) {
	slices.SortStableFunc(rivals, func(a, b *holding) int {
		return cmp.Or(cmp.Compare(b.stored, a.stored), cmp.Compare(b.solved, a.solved))
	})
	first := rivals[0]
	taken := map[int64]uint64{}
	var length, stored int64
	for _, h := range rivals {
		h.first = first
		for word := range h.boards {
			h.boards[word] &^= taken[word]
			taken[word] |= h.boards[word]
			h.planned += int64(bits.OnesCount64(h.boards[word]))
		}
		if h == first || h.planned > 0 {
			length = max(length, s.Runs[h.run].Manifest.N)
		}
		stored += h.planned
	}
	if first.planned == stored { // the others add nothing, so it is read whole
		first.boards = nil
	}
	first.planned += length - stored
}

// takesRow reports whether the study reads a row of a run that has the holdings.
func takesRow(holdings []*holding, row *Row) bool {
	h, word, bit := holdingOf(holdings, row)
	return !h.isShared() || h.planned > 0 && h.boards[word]&bit != 0
}

func (s *Study) noteRepeats() {
	var unmerged string
	for i, run := range s.Runs {
		lostTo := map[int]int{} // the settings, by run
		for _, h := range s.holdings[i] {
			switch {
			case !h.isShared() || h == h.first:
			case h.planned == 0:
				lostTo[h.first.run]++
			default:
				unmerged = run.Dir + " has boards that " + s.Runs[h.first.run].Dir + " lacks"
			}
		}
		for _, winner := range slices.Sorted(maps.Keys(lostTo)) {
			shared := english.Plural(lostTo[winner], "setting", "") + " with the same seed"
			if run.Manifest.From != nil {
				shared = "their boards"
			}
			const format = "%s and %s share %s; those boards are taken from %[2]s alone, which has at least as many"
			s.Notes = append(s.Notes, fmt.Sprintf(format, run.Dir, s.Runs[winner].Dir, shared))
		}
	}
	if unmerged != "" {
		s.Notes = append(s.Notes, unmerged+", so each board is read once, from a run that has it; boardmill merge makes shards one run")
	}
}

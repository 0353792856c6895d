package pipeline

import (
	"sort"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
)

// sweep lays generated boards out in memory: each has a place for its cells and its facings,
// which any worker can work out from the id alone.
type sweep struct {
	generator *gen.Generator
	settings  []gen.Setting
	before    []int64 // the bytes of the settings before each one, and last of all of them
	judgeSize bool
}

func newSweep(manifest *data.Manifest) (*sweep, error) {
	generator, err := gen.New(manifest.Seed, manifest.Settings)
	s := &sweep{generator: generator, settings: manifest.Settings, before: []int64{0}, judgeSize: true}
	for i := range s.settings {
		setting := &s.settings[i]
		s.before = append(s.before, s.before[i]+int64(setting.Height*setting.Width+setting.Cameras))
		s.judgeSize = s.judgeSize && setting.JudgeSize()
	}
	return s, err
}

// bytes returns the memory that count boards take, from the id first.
func (s *sweep) bytes(first int64, count int) int {
	cycle := int64(len(s.settings))
	if cycle == 1 { // spares the divisions
		return count * int(s.before[1])
	}
	end := first + int64(count)
	return int((end/cycle-first/cycle)*s.before[cycle] + s.before[end%cycle] - s.before[first%cycle])
}

// fitting returns how many boards from first, up to most, it takes to fill a block.
func (s *sweep) fitting(first int64, most int) int {
	return 1 + sort.Search(most-1, func(i int) bool { return s.bytes(first, i+1) >= blockBytes })
}

// fill generates the boards from first into rows, keeping their cells in text.
func (s *sweep) fill(rows []data.Row, first int64, text []byte) {
	index := int(first % int64(len(s.settings)))
	clear(rows)
	for i := range rows {
		setting := &s.settings[index]
		index++
		if index == len(s.settings) {
			index = 0
		}
		area := setting.Height * setting.Width
		row := &rows[i]
		row.ID, row.Setting = first+int64(i), setting
		row.Cells = text[:area:area]
		s.generator.Board(row.ID, row.Cells) // fills them in place
		row.Facings, text = text[area:area:area+setting.Cameras], text[area+setting.Cameras:]
	}
}

// Package gen makes random boards. A board depends only on a seed, a setting and its number in that setting,
// and stays the same in every release.
package gen

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/boardmill/boardmill/solver"
)

const (
	million      = 1_000_000
	maxTypes     = 100
	maxGroupSize = 1_000_000_000
)

// Setting describes one kind of board. The fields of the other puzzle are zero.
type Setting struct {
	Puzzle solver.Puzzle `json:"puzzle"`
	Height int           `json:"height"`
	Width  int           `json:"width"`

	Cameras int    `json:"cameras,omitempty"` // cctv: exactly this many
	Walls   int    `json:"walls,omitempty"`   // cctv: exactly this many
	Types   string `json:"types,omitempty"`   // cctv: sorted digits from which each camera's type is drawn

	SRate     int `json:"s_rate_ppm,omitempty"` // princess: the chance of an S, in millionths
	GroupSize int `json:"group_size,omitempty"` // princess: cells in a group
	MinS      int `json:"min_s,omitempty"`      // princess: the fewest S in a group that counts
}

// String returns the text of the setting column, such as "size=8x8 cameras=8 walls=6 types=12345".
func (s *Setting) String() string {
	if s.Puzzle == solver.CCTV {
		return fmt.Sprintf("size=%dx%d cameras=%d walls=%d types=%s", s.Height, s.Width, s.Cameras, s.Walls, s.Types)
	}
	percent := strconv.FormatFloat(float64(s.SRate)/(million/100), 'f', -1, 64)
	return fmt.Sprintf("size=%dx%d s-rate=%s%% group-size=%d min-s=%d", s.Height, s.Width, percent, s.GroupSize, s.MinS)
}

// JudgeSize reports whether the boards are within the judges' limits, and so take microseconds at most.
func (s *Setting) JudgeSize() bool {
	if s.GroupSize == 0 {
		return s.Height*s.Width <= 64 && s.Cameras <= 8
	}
	return s.Height == 5 && s.Width == 5 && s.GroupSize == 7
}

// fault says why no board can be made from the setting, or returns "".
func (s *Setting) fault() string {
	cells := s.Height * s.Width
	switch {
	case s.Height < 1 || s.Height > solver.MaxSide || s.Width < 1 || s.Width > solver.MaxSide:
		return fmt.Sprintf("expected sides from 1 to %d", solver.MaxSide)
	case s.Puzzle == solver.Princess:
		if s.SRate < 0 || s.SRate > million || s.GroupSize < 1 || s.GroupSize > maxGroupSize || s.MinS < 0 || s.MinS > maxGroupSize {
			return "the s-rate, group-size or min-s is out of range"
		}
	case s.Puzzle != solver.CCTV:
		return fmt.Sprintf("found the puzzle %q, expected cctv or princess", s.Puzzle)
	case s.Cameras < 0 || s.Walls < 0 || s.Cameras > cells-s.Walls:
		return fmt.Sprintf("%d cameras and %d walls do not fit in %d cells; lower --cameras or --walls", s.Cameras, s.Walls, cells)
	case !validTypes(s.Types):
		return "expected types made of the digits 1 to 5"
	case s.GroupSize != 0:
		return "cctv has no group size"
	}
	return ""
}

func validTypes(types string) bool {
	return types != "" && len(types) <= maxTypes && strings.Trim(types, "12345") == ""
}

package export

import (
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

// puzzle is what this package knows of one puzzle.
type puzzle struct {
	rules string // for the card, in Markdown

	// rule tells apart the settings under which one board has different answers. ruleFlags names them for the user.
	rule      func(*gen.Setting) uint64
	ruleFlags string

	writeModel rowWriter // in the LP format; nil if the answer is no optimum
}

var puzzles = map[solver.Puzzle]*puzzle{
	solver.CCTV: {
		rules: "CCTV is problem 15683 of Baekjoon Online Judge. " +
			"A cell is `0` (empty), `6` (a wall) or a camera from `1` to `5`.\n" +
			"Facing up, type 1 sees up; 2 up and down; 3 up and right; 4 left, up and right; 5 all four ways. " +
			"Rays pass through cameras\n" +
			"and stop at walls. The answer is the number of blind spots: " +
			"the fewest empty cells left unseen by any way of turning the cameras.",
		rule:       func(*gen.Setting) uint64 { return 0 },
		writeModel: writeCCTVModel,
	},
	solver.Princess: {
		rules: "Seven Princesses is problem 1941 of Baekjoon Online Judge. A cell is `S` or `Y`. The answer is the number of\n" +
			"edge-connected sets of `group_size` cells of which at least `min_s` are `S`.",
		rule:      func(s *gen.Setting) uint64 { return uint64(s.GroupSize)<<32 | uint64(s.MinS) },
		ruleFlags: "--group-size or --min-s",
	},
}

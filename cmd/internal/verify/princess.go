package verify

import (
	"bytes"
	"fmt"

	"github.com/boardmill/boardmill/cmd/internal/plain"
	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/solver"
)

var princessChecks = puzzle{
	checkCounts: func(row *data.Row) string {
		return compareCount("s_cells", int(row.SCells), bytes.Count(row.Cells, []byte("S")))
	},

	checkPlainly: func(row *data.Row, maxSteps int64) (string, bool) {
		count, solved := plain.CountGroups(row.Grid(), row.Setting.GroupSize, row.Setting.MinS, maxSteps)
		if !solved || row.GroupCount == (solver.Count{Small: count}) {
			return "", solved
		}
		return fmt.Sprintf("its count is %s, but counting the groups one by one gives %d", row.GroupCount, count), true
	},

	confirm: countTurned,
}

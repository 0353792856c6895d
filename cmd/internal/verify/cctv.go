package verify

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/boardmill/boardmill/cmd/internal/plain"
	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/cctv"
)

// A row's facings show that its upper bound can be reached, so the other checks test only the lower one.
var cctvChecks = puzzle{
	hasFacings: true,

	checkCounts: func(row *data.Row) string {
		walls, empty := bytes.Count(row.Cells, []byte("6")), bytes.Count(row.Cells, []byte("0"))
		cameras := len(row.Cells) - walls - empty
		return cmp.Or(compareCount("walls", row.Setting.Walls, walls), compareCount("cameras", row.Setting.Cameras, cameras))
	},

	checkPlainly: func(row *data.Row, maxSteps int64) (string, bool) {
		fewest, solved := plain.MinBlindSpots(row.Grid(), maxSteps)
		if !solved || fewest >= int(row.LowerBound) {
			return "", solved
		}
		column := "lower_bound"
		if row.Status == data.Solved {
			column = "blind_spots"
		}
		return fmt.Sprintf("%s is %d, but trying every facing finds %d", column, row.LowerBound, fewest), true
	},

	confirm: prove,
}

// proofMemory is how many times the solver's memory a proof may take, since it holds the checker's networks as well.
const proofMemory = 2

// prove has the checker confirm that a row's facings are optimal.
func prove(ctx context.Context, row *data.Row, solving pipeline.Solving) (cause string, err error) {
	proving, cancel := context.WithTimeout(ctx, solving.Timeout)
	defer cancel()
	blind, err := cctv.Prove(proving, row.Grid(), row.Facings, proofMemory*min(solving.Memory, math.MaxInt64/proofMemory))
	switch {
	case errors.Is(err, cctv.ErrRefused):
		return explainRefusal(ctx, row, solving, err), nil
	case err == nil && blind != int(row.UpperBound):
		return fmt.Sprintf("blind_spots is %d, but the checker counts %d", row.UpperBound, blind), nil
	}
	return "", err
}

// explainRefusal looks for better facings, which tell a wrong row from a bug in the prover.
func explainRefusal(ctx context.Context, row *data.Row, solving pipeline.Solving, refusal error) string {
	solving.Timeout = timeLimit(row, max(solving.Timeout, defaultBudget))
	again, err := pipeline.SolveGrid(ctx, row.Grid(), pipeline.GridConfig{Puzzle: solver.CCTV, Solving: solving})
	if err == nil && again.Status != data.Failed && again.UpperBound < row.UpperBound {
		return fmt.Sprintf("blind_spots is %d, but other facings leave %d", row.UpperBound, again.UpperBound)
	}
	return fmt.Sprintf("blind_spots is %d, but %v; that is too high, or boardmill has a bug", row.UpperBound, refusal)
}

// checkFacings follows the rays of a row's cameras.
func checkFacings(row *data.Row) string {
	blind, err := plain.BlindSpots(row.Grid(), row.Facings)
	if err != nil {
		return err.Error()
	}
	if blind != int(row.UpperBound) {
		return fmt.Sprintf("upper_bound is %d, but its facings leave %d blind spots", row.UpperBound, blind)
	}
	return ""
}

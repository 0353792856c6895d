package score

import (
	"context"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

// derivable names the fields that a dataset need not hold, since they follow from a solved board and its answer.
var derivable = []string{
	"status", "error", "lower_bound", "upper_bound", "gap", "group_count_big", "greedy_blind_spots", "optimal_count",
}

// fieldNamed returns a field of any puzzle, and the puzzles that have it.
func fieldNamed(name string) (field data.Field, puzzles []solver.Puzzle) {
	for _, puzzle := range solver.Puzzles() {
		for _, candidate := range data.Fields(puzzle) {
			if candidate.Name == name {
				field, puzzles = candidate, append(puzzles, puzzle)
			}
		}
	}
	return field, puzzles
}

func (t *table) derive(ctx context.Context, name string) ([]any, error) {
	columns, err := t.fields(ctx, "puzzle", "height", "width", "board", "answer")
	if err != nil {
		return nil, err
	}
	field, owners := fieldNamed(name)
	values := make([]any, t.rows.NumRows())
	for row := 0; row < len(values) && ctx.Err() == nil; row++ {
		puzzle, _ := columns["puzzle"][row].(string)
		height, _ := columns["height"][row].(int64)
		width, _ := columns["width"][row].(int64)
		cells, _ := columns["board"][row].(string)
		answer, hasAnswer := columns["answer"][row].(*big.Int)
		if hasAnswer && slices.Contains(owners, solver.Puzzle(puzzle)) {
			setting := gen.Setting{Puzzle: solver.Puzzle(puzzle), Height: int(height), Width: int(width)}
			values[row] = field.Value(solvedRow(&setting, cells, answer))
		}
	}
	return values, ctx.Err()
}

func solvedRow(setting *gen.Setting, cells string, answer *big.Int) *data.Row {
	row := &data.Row{Setting: setting, Cells: []byte(cells), Status: data.Solved}
	if answer.IsInt64() {
		row.LowerBound, row.UpperBound = int32(answer.Int64()), int32(answer.Int64())
	} else {
		row.GroupCount.Big = answer
	}
	return row
}

// whyMissing tells the user what to do about a name that is neither a column nor derivable.
func (t *table) whyMissing(name string) string {
	switch field, owners := fieldNamed(name); {
	case field.Type() == "list":
		return fmt.Sprintf("found %s, which is a list, expected a field with one value a question; --by uid gives each question a line", name)
	case owners != nil:
		return fmt.Sprintf("found %s, which the dataset does not hold; export it again with --labels %[1]s, which keeps the uids", name)
	}
	names := slices.AppendSeq(slices.Clone(derivable), maps.Keys(t.columns))
	slices.Sort(names)
	return fmt.Sprintf("found %s, expected a field of the dataset: %s", quote(name), strings.Join(slices.Compact(names), ", "))
}

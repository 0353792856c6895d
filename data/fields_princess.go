package data

import (
	"math"
	"math/big"
	"slices"

	"github.com/boardmill/boardmill/data/internal/columnar"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/princess"
)

var princessPuzzle = puzzle{
	columns: slices.Concat(commonColumns, princessColumns),
	labels:  princessLabels,
	gather:  gatherPrincess,
	scatter: scatterPrincess,
	shape: func(d *decoder, row int, setting *gen.Setting) {
		setting.GroupSize, setting.MinS = int(d.number(groupSizeColumn, row)), int(d.number(minSColumn, row))
	},
}

const (
	groupSizeColumn = firstPuzzleColumn + iota
	minSColumn
	sCellsColumn
	sRateColumn
	groupCountColumn
	bigCountColumn
	estimateColumn
	estimateErrorColumn
)

var princessColumns = []Field{
	{
		Name: "group_size", Meaning: "The cells in a group.",
		kind: kindInt32, needs: Answers, traits: bySetting,
		get: integer(func(r *Row) (int64, bool) { return int64(r.Setting.GroupSize), true }),
	},
	{
		Name: "min_s", Meaning: "The fewest S in a group that counts.",
		kind: kindInt32, needs: Answers, traits: bySetting,
		get: integer(func(r *Row) (int64, bool) { return int64(r.Setting.MinS), true }),
	},
	{
		Name: "s_cells", Meaning: "How many cells are S.",
		kind: kindInt32, needs: Numbers,
		get: integer(func(r *Row) (int64, bool) { return int64(r.SCells), true }),
	},
	{
		Name:    "s_rate",
		Meaning: "The chance of an S that the board was generated with, from 0 to 1. Null for a board that was read from a file.",
		kind:    kindDouble, needs: Answers, traits: bySetting | generated,
		get: getter{real: func(r *Row) (float64, bool) { return float64(r.Setting.SRate) / 1e6, r.Source == "" }},
	},
	{
		Name: "group_count", Meaning: "The answer: the number of groups. Null unless solved, and null when it does not fit in int64.",
		kind: kindInt64, needs: Answers,
		get: integer(func(r *Row) (int64, bool) { return r.GroupCount.Small, r.Status == Solved && r.GroupCount.Big == nil }),
	},
	{
		Name: "group_count_big", Meaning: "The answer's decimal digits where it does not fit in int64, else null.",
		kind: kindString, needs: Answers,
		get: text(func(r *Row) (string, bool) {
			if r.Status != Solved || r.GroupCount.Big == nil {
				return "", false
			}
			return r.GroupCount.Big.String(), true
		}),
	},
	{
		Name:    "estimate",
		Meaning: "An unbiased estimate of the number of groups. Null if solved, or if there is none whose error can be trusted.",
		kind:    kindDouble, needs: Answers, traits: sinceFormat2,
		get: getter{real: func(r *Row) (float64, bool) { return r.Estimate.Groups, r.hasEstimate() }},
	},
	{
		Name: "estimate_error", Meaning: "The estimate's standard error.",
		kind: kindDouble, needs: Answers, traits: sinceFormat2,
		get: getter{real: func(r *Row) (float64, bool) { return r.Estimate.Error, r.hasEstimate() }},
	},
}

func (r *Row) hasEstimate() bool { return r.Status != Solved && r.Estimate.Groups > 0 }

func gatherPrincess(columns []vector, rows []Row) {
	sCells := &columns[sCellsColumn]
	smalls, bigs := &columns[groupCountColumn], &columns[bigCountColumn]
	for i := range rows {
		row := &rows[i]
		sCells.int32s = append(sCells.int32s, row.SCells)
		switch {
		case row.hasEstimate():
			columns[estimateColumn].addDouble(row.Estimate.Groups)
			columns[estimateErrorColumn].addDouble(row.Estimate.Error)
		case row.Status != Solved:
		case row.GroupCount.Big == nil:
			smalls.int64s = append(smalls.int64s, row.GroupCount.Small)
		default:
			columnar.Add(&bigs.strings, row.GroupCount.Big.String())
		}
	}
}

func scatterPrincess(d *decoder, rows []Row, first int) (unsound *Row) {
	smalls, bigs := d.columns[groupCountColumn].Numbers[first:], d.columns[bigCountColumn].Numbers[first:]
	for i := range rows {
		row := &rows[i]
		small, hasBig := smalls[i], bigs[i] != columnar.Null
		row.GroupCount = solver.Count{}
		var sound bool
		switch {
		case row.Status != Solved:
			sound = small == columnar.Null && !hasBig
		case hasBig:
			count, ok := new(big.Int).SetString(string(d.text(bigCountColumn, first+i)), 10)
			row.GroupCount.Big = count
			sound = ok && count.Sign() > 0 && !count.IsInt64() && small == columnar.Null
		default:
			row.GroupCount.Small, sound = small, small >= 0
		}
		if !sound {
			return row
		}
	}
	if d.detail.covers(Numbers) {
		for i, sCells := range d.columns[sCellsColumn].Numbers[first:][:len(rows)] {
			rows[i].SCells = int32(sCells)
		}
	}
	if d.columns[estimateColumn].AllNull() && d.columns[estimateErrorColumn].AllNull() {
		return nil
	}
	return scatterEstimates(d, rows, first)
}

func scatterEstimates(d *decoder, rows []Row, first int) (unsound *Row) {
	for i := range rows {
		row := &rows[i]
		row.Estimate = princess.Estimate{}
		groups, standardError := d.number(estimateColumn, first+i), d.number(estimateErrorColumn, first+i)
		if groups == columnar.Null && standardError == columnar.Null {
			continue
		}
		row.Estimate.Groups = math.Float64frombits(uint64(groups))
		row.Estimate.Error = math.Float64frombits(uint64(standardError))
		if sound := row.hasEstimate() && row.Estimate.Error >= 0 && !math.IsInf(row.Estimate.Groups+row.Estimate.Error, 0); !sound {
			return row
		}
	}
	return nil
}

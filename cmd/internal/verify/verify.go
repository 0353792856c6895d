// Package verify checks a run folder without trusting what the solvers stored: its files, its boards and its answers.
package verify

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
)

// maxListed is the most faults that a Report spells out.
const maxListed = 20

// defaultBudget is the Budget of zero Options.
const defaultBudget = 30 * time.Second

// Options says how much time Run may take, and who hears of its progress.
type Options struct {
	// Budget is the time for proofs and turned copies: for each board of a small run, or in all for a large one.
	// Negative for no limit.
	Budget time.Duration

	// These may be nil, and get one call at a time: first for the ids of the stored parts, then for the proofs or turned copies.
	Reading, Confirming func(done, total int64)
}

// Report is what Run found. It depends on the folder alone, unless a proof or a turned copy runs out of time.
type Report struct {
	Solved, Timeout, Failed int64 // rows, in the parts that can be read

	Parts int   // that have a file
	ToDo  int64 // boards with no row yet, outside the unreadable parts
	Lost  int64 // boards in the unreadable parts

	Proven        int64 // optima that the checker accepted, and those of 0
	ByPlainMethod int64 // answers that a plain method confirmed
	ByTurning     int64 // other answers, that the main solver confirmed on a turned copy
	BeyondBudget  int64 // answers above judge size that were not tried, or whose check ran out of time
	BeyondMemory  int64 // those whose check ran out of memory
	LowerBounds   int64 // of timeouts, held against a plain method's answer

	Unreadable []error  // one for each part that is damaged or cannot be opened, in order; each names its file
	BadCopies  []error  // likewise, for the run's copy of the user's own boards
	Faults     []Fault  // the first few by id
	WrongRows  int64    // all that have a fault
	WrongParts []string // the files that hold them, in order
}

// Rows returns the number of rows in the parts that can be read.
func (r *Report) Rows() int64 { return r.Solved + r.Timeout + r.Failed }

// Fault is a row that is well stored, and wrong.
type Fault struct {
	ID    int64
	Path  string
	Cause string
}

// OK reports whether nothing is wrong. Boards still to do, timeouts and failed rows are no fault.
func (r *Report) OK() bool {
	return len(r.Unreadable) == 0 && len(r.BadCopies) == 0 && r.WrongRows == 0
}

// SolvedAgain returns the number of answers that were confirmed without a proof.
func (r *Report) SolvedAgain() int64 { return r.ByPlainMethod + r.ByTurning }

// Unchecked returns the number of answers that were not confirmed, with any that are wrong.
func (r *Report) Unchecked() int64 { return r.Solved - r.Proven - r.SolvedAgain() }

// Run checks every part and every row of a run, and then as many answers as it can afford. The run may still be going.
func Run(ctx context.Context, run *data.Run, options Options) (*Report, error) {
	v := &verifier{Options: options, run: run, parts: run.Parts(), puzzle: puzzles[run.Manifest.Puzzle]}
	for _, step := range []func(context.Context) error{v.findBoards, v.checkParts, v.solveSamples, v.confirmRest} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return &v.report, nil
}

type verifier struct {
	Options
	run       *data.Run
	study     *data.Study
	parts     []data.Part // that have a file
	puzzle    puzzle
	generator *gen.Generator // nil for the user's own boards

	judgeSize, larger sample
	due               [][]grade // by part and id: the sound answers above judge size that are still to be confirmed

	mutex  sync.Mutex
	report Report
}

// findBoards prepares what the stored boards are compared with. It reads all of the run's copy of the user's boards:
// a resume needs also those that have no row yet.
func (v *verifier) findBoards(ctx context.Context) (err error) {
	if v.run.Manifest.From == nil {
		v.generator, err = gen.New(v.run.Manifest.Seed, v.run.Manifest.Settings)
		return err
	}
	var last string
	for part, ok := v.run.PartOf(0); ok && ctx.Err() == nil; part, ok = v.run.PartOf(part.End) {
		_, err := v.run.Imported(part)
		if err != nil && err.Error() != last { // one file serves several parts
			v.report.BadCopies = append(v.report.BadCopies, err)
			last = err.Error()
		}
	}
	return ctx.Err()
}

func (v *verifier) checkParts(ctx context.Context) (err error) {
	if v.study, err = data.NewStudy(ctx, v.run); err != nil {
		return err
	}
	unreadable := make([]error, len(v.parts))
	v.due = make([][]grade, len(v.parts))
	scan := data.Scan{Detail: data.Everything, Progress: v.Reading}
	err = v.study.Scan(ctx, scan, func(ctx context.Context, piece *data.Piece) error {
		unreadable[piece.Index] = v.checkPart(piece)
		return ctx.Err()
	})
	for i, damage := range unreadable {
		if damage != nil {
			v.report.Unreadable = append(v.report.Unreadable, damage)
			v.report.Lost += v.parts[i].End - v.parts[i].First
		}
	}
	v.report.Parts = len(v.parts)
	v.report.ToDo = v.run.Manifest.Planned() - v.report.Rows() - v.report.Lost
	return err
}

// checkPart adds a part's rows to the report, or returns why it cannot be read.
func (v *verifier) checkPart(piece *data.Piece) error {
	part := piece.Part
	checker := rowChecker{puzzle: v.puzzle, generator: v.generator, first: part.First}
	if v.generator == nil {
		checker.copies, _ = v.run.Imported(part) // findBoards has reported any error
	}
	var counts [data.Failed + 1]int64
	var noneBlind int64
	var due []grade
	err := piece.Read(func(rows []data.Row) error {
		for i := range rows {
			row := &rows[i]
			counts[row.Status]++
			switch cause := checker.check(row); {
			case cause != "":
				v.addFault(row, cause)
			case row.Status == data.Solved && v.puzzle.hasFacings && row.UpperBound == 0:
				noneBlind++
			case row.Status == data.Solved && !row.Setting.JudgeSize():
				if due == nil {
					due = make([]grade, part.End-part.First)
				}
				due[row.ID-part.First] = gradeOf(row)
				v.offer(row)
			default:
				v.offer(row)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	v.mutex.Lock()
	defer v.mutex.Unlock()
	v.report.Solved += counts[data.Solved]
	v.report.Timeout += counts[data.Timeout]
	v.report.Failed += counts[data.Failed]
	v.report.Proven += noneBlind
	v.due[piece.Index] = due
	return nil
}

func (v *verifier) addFault(row *data.Row, cause string) {
	part, _ := v.run.PartOf(row.ID)
	path, r := v.run.Path(part), &v.report
	v.mutex.Lock()
	defer v.mutex.Unlock()
	r.WrongRows++
	r.Faults = append(r.Faults, Fault{row.ID, path, cause})
	slices.SortFunc(r.Faults, func(a, b Fault) int { return cmp.Compare(a.ID, b.ID) })
	r.Faults = r.Faults[:min(len(r.Faults), maxListed)]
	if at, found := slices.BinarySearch(r.WrongParts, path); !found {
		r.WrongParts = slices.Insert(r.WrongParts, at, path)
	}
}

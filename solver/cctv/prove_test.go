package cctv

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/cctv/internal/cctvtest"
	"github.com/boardmill/boardmill/solver/cctv/internal/cluster"
)

func confirm(t *testing.T, name string, board solver.Grid, result Result) {
	t.Helper()
	if blind, err := Prove(t.Context(), board, result.Facings, 0); err != nil || blind != result.LowerBound {
		t.Errorf("%s: the solver says %d, and the checker %d and %v", name, result.LowerBound, blind, err)
	}
}

// nextWorse turns one camera so that the facings leave more blind spots, but as few more as it can. It may return nil.
func nextWorse(board solver.Grid, result Result) (worse []byte) {
	least := len(board.Cells) + 1
	for i := 0; i < 4*len(result.Facings) && least > result.UpperBound+1; i++ {
		facings := slices.Clone(result.Facings)
		facings[i/4] = "URDL"[i%4]
		if blind := cctvtest.Blind(board, facings); blind > result.UpperBound && blind < least {
			worse, least = facings, blind
		}
	}
	return worse
}

func refute(t *testing.T, name string, board solver.Grid, result Result) {
	t.Helper()
	if facings := nextWorse(board, result); facings != nil {
		if blind, err := Prove(t.Context(), board, facings, 0); !errors.Is(err, ErrRefused) {
			t.Errorf("%s: got %v for %d blind spots, where %d is possible", name, err, blind, result.UpperBound)
		}
	}
}

func TestProveAcceptsJustTheOptimalFacings(t *testing.T) {
	var s Solver
	boards := map[string]solver.Grid{}
	for seed := range cases(300) {
		boards[fmt.Sprint("small ", seed)] = cctvtest.SmallBoard(cctvtest.Random(seed), 16, 24)
	}
	for seed := range cases(1) {
		for _, f := range searched {
			boards[fmt.Sprint(f, seed)] = f.board(seed)
		}
	}
	for name, board := range boards {
		result := prove(t, &s, board)
		confirm(t, name, board, result)
		refute(t, name, board, result)
	}
}

// The columns have one camera at most, and are worth more than the rows, whose many links are so left to the search.
func TestProveTakesCrowdedSegments(t *testing.T) {
	var s Solver
	for seed := range cases(4) {
		random := cctvtest.Random(seed)
		board := cctvtest.Board(random, 40, 200, 0, 0, "1")
		for column := range board.Width {
			if random.IntN(5) > 0 {
				board.Cells[(12+random.IntN(4)*5)*board.Width+column] = "1111111114"[random.IntN(9+seed%2)]
			}
		}
		confirm(t, fmt.Sprint("seed ", seed), board, prove(t, &s, board))
	}
	for name, board := range map[string]solver.Grid{
		"dotted":      {Height: 2, Width: 1024, Cells: []byte(strings.Repeat("10", 512) + strings.Repeat("0", 1024))},
		"one row":     {Height: 1, Width: 1024, Cells: []byte(strings.Repeat("01060306", 128))},
		"one column":  {Height: 1024, Width: 1, Cells: []byte(strings.Repeat("3", 1020) + "6010")},
		"no camera":   {Height: 90, Width: 90, Cells: []byte(strings.Repeat("006", 2700))},
		"all cameras": {Height: 90, Width: 90, Cells: []byte(strings.Repeat("12345", 1619) + "11111")},
	} {
		confirm(t, name, board, prove(t, &s, board))
	}
}

// No brute force reaches these boards, so the checker is the oracle. The prover runs the same bounds as the solver,
// and the checker works each out afresh. So a bound that claims too much fails here even if the answer is right.
func TestTheCheckerConfirmsCutsBranchingAndClusters(t *testing.T) {
	skipIfShort(t)
	boards := map[string]solver.Grid{}
	for i := range cases(3) {
		boards[fmt.Sprint("open ", i)] = cctvtest.Rooms(cctvtest.Random(6+i), 1, 73, 2)
		boards[fmt.Sprint("rooms ", i)] = cctvtest.Rooms(cctvtest.Random(2+9*i), 5, 24, 5)
	}
	var s Solver
	var cut, branched, pushed bool
	var division *cluster.Division
	watch := func(Result) {
		for _, part := range s.large.solver.Parts.Tasks {
			cut = cut || part.Tree != nil && len(part.Tree.Root.Cuts) > 0
			branched = branched || part.Tree != nil && part.Tree.Depth > 0
			if part.Pieces != nil {
				pushed = pushed || division != nil && division != part.Pieces.Division
				division = part.Pieces.Division
			}
		}
	}
	for name, board := range boards {
		division = nil
		result, err := s.SolveWith(t.Context(), board, &Options{Watch: watch})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		confirm(t, name, board, result)
	}
	if !cut || !branched || !pushed {
		t.Errorf("the boards are too easy: cuts %v, branching %v, a second pass %v", cut, branched, pushed)
	}
}

func TestProveRefutesOnHardBoards(t *testing.T) {
	skipIfShort(t)
	for i, board := range hardBoards() {
		refute(t, fmt.Sprint("board ", i), board, unbroken()[i])
	}
}

func TestAProofCanBeStoppedAnywhere(t *testing.T) {
	skipIfShort(t)
	board, facings := hardBoards()[1], unbroken()[1].Facings
	for looks := 0; ; looks += 1 + looks {
		_, err := Prove(cctvtest.NewFuse(looks), board, facings, 0)
		if err == nil && looks > 0 {
			return
		}
		if !errors.Is(err, context.Canceled) {
			t.Fatalf("after %d looks: got %v", looks, err)
		}
	}
}

// heapWatch is a context that measures the heap at some of the times when it is looked at.
type heapWatch struct {
	context.Context //nolint:containedctx // It is a context.
	looks, next     int
	peak            int64
}

func (w *heapWatch) Err() error {
	if w.looks++; w.looks > w.next {
		w.peak, w.next = max(w.peak, heapBytes()), w.looks+w.looks/8
	}
	return nil
}

func TestAProofStaysWithinTheMemoryLimit(t *testing.T) {
	skipIfShort(t)
	var s Solver
	for _, f := range []family{{48, 4, 0, "1"}, {96, 5, 4, "1"}, {128, 10, 10, "1"}, {256, 10, 20, "12345"}} {
		board := f.board(1)
		facings := prove(t, &s, board).Facings
		const least = 64 << 10
		for memory := int64(least); ; memory += memory / 2 {
			watch, before := &heapWatch{Context: t.Context()}, heapBytes()
			_, err := Prove(watch, board, facings, memory)
			if watch.peak-before > memory {
				t.Errorf("%v: took %d bytes of %d", f, watch.peak-before, memory)
			}
			if err == nil && memory > least {
				break
			}
			if !errors.Is(err, solver.ErrMemory) {
				t.Fatalf("%v in %d bytes: got %v", f, memory, err)
			}
		}
	}
}

func TestProveNamesBadInput(t *testing.T) {
	line := solver.Grid{Height: 1, Width: 3, Cells: []byte("010")}
	for facings, board := range map[string]solver.Grid{"": line, "X": line, "U": {Height: 1, Width: 1, Cells: []byte("S")}} {
		if _, err := Prove(t.Context(), board, []byte(facings), 0); !errors.As(err, new(*solver.InputError)) {
			t.Errorf("%s facing %q: got %v", board.Cells, facings, err)
		}
	}
}

func ExampleProve() {
	board := solver.Grid{Height: 2, Width: 4, Cells: []byte("0100" + "0000")}
	for _, facings := range []string{"R", "D"} {
		blind, err := Prove(context.Background(), board, []byte(facings), 0)
		fmt.Println(facings, blind, errors.Is(err, ErrRefused))
	}
	// Output:
	// R 5 false
	// D 6 true
}

package cctv

import (
	"bytes"
	"context"
	"errors"
	"hash/crc32"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/cctv/internal/cctvtest"
)

// hardBoards outlast the opening. The first is proven by branching, and the second piece by piece.
func hardBoards() []solver.Grid {
	return []solver.Grid{
		cctvtest.Board(cctvtest.Random(openSeed), 64, 64, 115, 0, "1"),
		cctvtest.Rooms(cctvtest.Random(roomsSeed), 5, 20, 6),
	}
}

const openSeed, roomsSeed = 3, 18

var unbroken = sync.OnceValue(func() (results []Result) {
	for _, board := range hardBoards() {
		result, _ := new(Solver).Solve(context.Background(), board)
		results = append(results, result)
	}
	return results
})

// helped returns a crew with so many helpers, for the length of a test.
func helped(t *testing.T, helpers int) *Crew {
	t.Helper()
	crew, group := new(Crew), new(sync.WaitGroup)
	for range helpers {
		group.Go(func() { crew.Help(t.Context()) })
	}
	t.Cleanup(group.Wait)
	return crew
}

func TestHelpersChangeNoResult(t *testing.T) {
	options := Options{Crew: helped(t, 3)}
	for i, board := range hardBoards() {
		got, err := new(Solver).SolveWith(t.Context(), board, &options)
		if want := unbroken()[i]; err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("board %d: got %+v and %v, want %+v", i, got, err, want)
		}
	}
}

func TestShortAttemptsEndWithTheUnbrokenResult(t *testing.T) {
	for i, board := range hardBoards() {
		want, options := unbroken()[i], Options{Crew: helped(t, i)}
		for attempt := 1; ; attempt++ {
			// Every other attempt stops while it is still taking up the state.
			var s Solver
			got, err := s.SolveWith(cctvtest.NewFuse(attempt%2*400+attempt%5), board, &options)
			if err == nil {
				if !reflect.DeepEqual(got, want) || attempt < 3 {
					t.Errorf("board %d, attempt %d: got %+v, want %+v", i, attempt, got, want)
				}
				break
			}
			checkStopped(t, board, got, want.UpperBound)
			if known := options.Known; attempt > 100 || attempt > 1 && (got.LowerBound < known.LowerBound || got.UpperBound > known.UpperBound) {
				t.Fatalf("board %d, attempt %d: went from %+v to %+v", i, attempt, known, got)
			}
			options.State, options.Known = s.State(), got
		}
	}
}

func checkStopped(t *testing.T, board solver.Grid, got Result, optimum int) {
	t.Helper()
	if got.LowerBound > optimum || got.LowerBound >= got.UpperBound || got.UpperBound != cctvtest.Blind(board, got.Facings) {
		t.Fatalf("got %+v, and the optimum is %d", got, optimum)
	}
}

func TestAStateTakenWhileWatchingGoesOn(t *testing.T) {
	board, want := hardBoards()[1], unbroken()[1]
	var s Solver
	var last Result
	var state []byte
	watch := func(r Result) {
		checkStopped(t, board, r, want.UpperBound)
		if r.LowerBound < last.LowerBound || r.Nodes < last.Nodes {
			t.Errorf("went from %+v to %+v", last, r)
		}
		last, state = r, s.State()
	}
	if _, err := s.SolveWith(t.Context(), board, &Options{Watch: watch, Crew: helped(t, 1)}); err != nil || state == nil {
		t.Fatalf("got %v, and a state of %d bytes", err, len(state))
	}
	if s.State() != nil {
		t.Error("a solved board has a state")
	}
	// Too few looks for a search from the start.
	if got, err := s.SolveWith(cctvtest.NewFuse(400), board, &Options{State: state}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v and %v, want %+v", got, err, want)
	}
}

func TestADamagedOrForeignStateIsIgnored(t *testing.T) {
	skipIfShort(t)
	board := hardBoards()[0]
	stop := func(s *Solver, board solver.Grid, looks int, state []byte) Result {
		result, err := s.SolveWith(cctvtest.NewFuse(looks), board, &Options{State: state})
		if !errors.Is(err, context.Canceled) {
			t.Fatalf("got %v", err)
		}
		return result
	}
	var s, other Solver
	stop(&s, board, 500, nil)
	state := s.State()
	fresh := stop(new(Solver), board, 10, nil)
	if resumed := stop(&s, board, 10, state); resumed.LowerBound <= fresh.LowerBound {
		t.Fatalf("a good state gave %+v, and none %+v", resumed, fresh)
	}
	stop(&other, turned(board, false, true), 200, nil)
	flipped := slices.Clone(state)
	flipped[len(flipped)/2] ^= 1
	for name, bad := range map[string][]byte{
		"flipped": flipped, "cut short": state[:len(state)-1], "a stub": state[:5], "zeros": make([]byte, 100), "foreign": other.State(),
	} {
		if got := stop(&s, board, 10, bad); !reflect.DeepEqual(got, fresh) {
			t.Errorf("%s: got %+v, want %+v", name, got, fresh)
		}
	}
	if got := stop(&Solver{Memory: 1 << 29}, board, 10, state); !reflect.DeepEqual(got, fresh) {
		t.Errorf("other memory: got %+v, want %+v", got, fresh)
	}
}

// Another build may reduce a board to another network, and then signs its state with the same key.
func TestAStateOfAnotherReducedNetworkIsIgnored(t *testing.T) {
	board, want := hardBoards()[0], unbroken()[0]
	var s Solver
	if _, err := s.Solve(cctvtest.NewFuse(100), board); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	search := &s.large.solver
	search.Fingerprint++
	search.Lower, search.Parts.Tasks[0].Lower = search.Upper, search.Upper // a proof that does not hold for this board
	options := Options{State: s.State()}
	if got, err := s.SolveWith(t.Context(), board, &options); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v and %v, want %+v", got, err, want)
	}
	// What is known must not give way to what the state knew.
	options.Known = want
	if got, err := s.SolveWith(cctvtest.NewFuse(30), board, &options); err != nil || got.UpperBound != want.UpperBound {
		t.Errorf("with both bounds known: got %+v and %v", got, err)
	}
}

func TestABoundAboveASolutionIsAnError(t *testing.T) {
	var s Solver
	plant := func(Result) {
		part := &s.large.solver.Parts.Tasks[0]
		part.Lower = part.Upper + 1
	}
	got, err := s.SolveWith(t.Context(), hardBoards()[0], &Options{Watch: plant})
	if err == nil || !strings.Contains(err.Error(), "internal error: a lower bound") || got.Facings != nil || s.State() != nil {
		t.Errorf("got %+v and %v", got, err)
	}
}

func TestASearchStartsFromWhatIsKnown(t *testing.T) {
	board, want := hardBoards()[0], unbroken()[0]
	for name, c := range map[string]struct {
		known  Result
		solved bool
	}{
		"both bounds":             {Result{LowerBound: want.LowerBound, Facings: want.Facings, Nodes: 7}, true},
		"facings":                 {Result{LowerBound: 1, Facings: want.Facings, Nodes: 7}, false},
		"a bound that they belie": {Result{LowerBound: want.LowerBound + 1, Facings: want.Facings, Nodes: 7}, false},
	} {
		got, err := new(Solver).SolveWith(cctvtest.NewFuse(30), board, &Options{Known: c.known})
		if (err == nil) != c.solved || got.UpperBound != want.UpperBound || got.LowerBound > want.LowerBound || got.Nodes < 7 {
			t.Errorf("%s: got %+v and %v", name, got, err)
		}
	}
	bad := Result{UpperBound: 1, Facings: bytes.Repeat([]byte("?"), len(want.Facings))}
	got, _ := new(Solver).SolveWith(cctvtest.NewFuse(30), board, &Options{Known: bad})
	checkStopped(t, board, got, want.UpperBound)
}

func TestAHardBoardCanBeStoppedAnywhere(t *testing.T) {
	skipIfShort(t)
	board, want := hardBoards()[1], unbroken()[1]
	var s Solver
	var options Options
	// Each attempt gets a little further into the same job, until it finishes that.
	for attempt, looks := 0, 1; attempt < cases(12); attempt, looks = attempt+1, looks%200+13 {
		got, err := s.SolveWith(cctvtest.NewFuse(looks), board, &options)
		if err == nil {
			options = Options{}
			if !reflect.DeepEqual(got, want) {
				t.Fatalf("got %+v, want %+v", got, want)
			}
			continue
		}
		checkStopped(t, board, got, want.UpperBound)
		options.State = s.State()
	}
}

// A change that fails this test alters the course of a search. It needs a new stateFormat, and new numbers here.
func TestTheCourseOfASearchIsThatOfTheStateFormat(t *testing.T) {
	got := []int64{stateFormat}
	for _, result := range unbroken() {
		got = append(got, result.Nodes, int64(crc32.ChecksumIEEE(result.Facings)))
	}
	if want := []int64{3, 96, 2952365085, 470, 2369823212}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAStateTakenAmidADivisionGoesOn(t *testing.T) {
	skipIfShort(t)
	board := cctvtest.Rooms(cctvtest.Random(1), 8, 24, 5)
	var s Solver
	var state []byte
	watch := func(Result) {
		for _, job := range s.large.solver.Jobs {
			if job.Point != nil {
				state = s.State()
			}
		}
	}
	want, err := s.SolveWith(t.Context(), board, &Options{Watch: watch})
	if err != nil || state == nil {
		t.Fatalf("got %v, and a state of %d bytes", err, len(state))
	}
	if got, err := new(Solver).SolveWith(t.Context(), board, &Options{State: state}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %d nodes and %v, want %d", got.Nodes, err, want.Nodes)
	}
}

func TestAHelpedSearchStaysWithinTheMemoryLimit(t *testing.T) {
	for i, board := range hardBoards() {
		memory := []int64{10 << 20, 40 << 20}[i]
		s, before, peak := Solver{Memory: memory}, heapBytes(), int64(0)
		var hasBranched bool
		watch := func(Result) {
			peak = max(peak, heapBytes()-before)
			for _, part := range s.large.solver.Parts.Tasks {
				hasBranched = hasBranched || part.Tree != nil
			}
		}
		got, err := s.SolveWith(t.Context(), board, &Options{Watch: watch, Crew: helped(t, 16)})
		if err != nil || got.UpperBound != unbroken()[i].UpperBound || !hasBranched || peak <= 0 || peak > memory {
			t.Errorf("board %d: got %d and %v, with a peak of %d bytes", i, got.UpperBound, err, peak)
		}
	}
}

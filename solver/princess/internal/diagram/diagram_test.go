package diagram

import (
	"context"
	"errors"
	"math/big"
	"math/rand/v2"
	"os"
	"sync"
	"testing"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/poll"
	"github.com/boardmill/boardmill/solver/internal/relay"
	"github.com/boardmill/boardmill/solver/princess/internal/grow"
	"github.com/boardmill/boardmill/solver/princess/internal/team"
)

// fixedPolyominoes is OEIS A001168, from one cell up.
var fixedPolyominoes = []uint64{
	1, 2, 6, 19, 63, 216, 760, 2725, 9910, 36446, 135268, 505861, 1903890, 7204874, 27394666, 104592937, 400795844,
	1540820542, 5940738676, 22964779660, 88983512783, 345532572678, 1344372335524, 5239988770268,
}

func built(ctx context.Context, size int) *Diagram {
	d, meter := New(size), poll.New(ctx)
	for !d.Whole() {
		d.Build(&meter)
	}
	return d
}

func (d *Diagram) shapes() uint64 {
	ways := []uint64{1}
	for _, l := range d.layers[1:] {
		above := make([]uint64, len(l.nodes))
		for i := range above {
			for _, e := range l.edgesOf(i) {
				above[i] += ways[e.child]
			}
		}
		ways = above
	}
	return ways[0]
}

func TestShapesAreTheFixedPolyominoes(t *testing.T) {
	terms := fixedPolyominoes[:18]
	if os.Getenv("BOARDMILL_LONG") != "" {
		terms = fixedPolyominoes
	}
	for i, want := range terms {
		d := built(t.Context(), i+1)
		if got := d.shapes(); got != want {
			t.Errorf("%d cells: got %d shapes, want %d", i+1, got, want)
		}
		var nodes float64
		for _, l := range d.layers {
			nodes += float64(len(l.nodes))
		}
		if expected := nodesFor(i + 1); nodes > 1.03*expected || i >= 10 && nodes < 0.85*expected {
			t.Errorf("%d cells: %v nodes, but the costs assume %v", i+1, nodes, expected)
		}
	}
}

func TestBuildingSurvivesStopsAndIsShared(t *testing.T) {
	stopped, stop := context.WithCancel(t.Context())
	stop()
	d := New(16)
	var builders sync.WaitGroup
	for range 3 {
		builders.Go(func() {
			for !d.Whole() {
				meter := poll.New(stopped) // it stops at its first look
				d.Build(&meter)
			}
		})
	}
	builders.Wait()
	unbroken := built(t.Context(), 16)
	if d.shapes() != fixedPolyominoes[15] || d.explored.Load() != unbroken.explored.Load() {
		t.Errorf("got %d shapes from %d fronts, want %d fronts", d.shapes(), d.explored.Load(), unbroken.explored.Load())
	}
}

func randomBoard(random *rand.Rand, height, width int) solver.Grid {
	cells := make([]byte, height*width)
	for i := range cells {
		cells[i] = "SY"[random.IntN(2)]
	}
	return solver.Grid{Height: height, Width: width, Cells: cells}
}

func countTiles(crew *team.Team, task Task) (total *big.Int, swept float64, err error) {
	var s Sweeper
	total, tiles := new(big.Int), Tiles(task.Board, task.Diagram.Size(), task.Limit, 0)
	task.Tracked, task.Advance = 'Y', func(share float64) { swept += share / float64(len(tiles)) }
	for _, tile := range tiles {
		err = errors.Join(err, s.Count(crew, task, tile, total))
		if s.Bytes() > task.Bytes {
			err = errors.New("the ring is over the limit")
		}
	}
	return total, swept, err
}

func TestTilesAndHalvesAgreeWithTheWalk(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var solo team.Team
	solo.Start(t.Context(), nil, 1)
	for range 40 {
		size := 1 + random.IntN(8)
		board, limit := randomBoard(random, 1+random.IntN(60), 1+random.IntN(60)), random.IntN(size+1)
		want, _ := new(grow.Walker).Walk(&solo.Meter, grow.Job{Board: board, Size: size, MaxY: limit, WorkLimit: grow.Unlimited})
		for _, bytes := range []int64{1 << 30, int64(2000 + 100*nodesFor(size))} {
			task := Task{Diagram: built(t.Context(), size), Board: board, Limit: limit, Bytes: bytes}
			got, swept, err := countTiles(&solo, task)
			if err != nil || got.Int64() != want || swept < 0.999 || swept > 1.001 {
				t.Fatalf("%dx%d, %d with %d Y in %d bytes: got %v, %v swept and %v, want %d",
					board.Height, board.Width, size, limit, bytes, got, swept, err, want)
			}
		}
	}
}

func TestTooLittleMemory(t *testing.T) {
	var solo team.Team
	solo.Start(t.Context(), nil, 1)
	task := Task{Diagram: built(t.Context(), 8), Board: randomBoard(rand.New(rand.NewPCG(1, 1)), 9, 9), Limit: 3, Bytes: 100}
	if _, _, err := countTiles(&solo, task); !errors.Is(err, solver.ErrMemory) {
		t.Errorf("got %v", err)
	}
}

// Groups of 20 have all three words.
func TestHelpersAndTwinsGiveTheSameCount(t *testing.T) {
	size := 20
	if testing.Short() {
		size = 16
	}
	task := Task{Diagram: built(t.Context(), size), Board: randomBoard(rand.New(rand.NewPCG(2, 2)), 9, 10), Limit: 9, Bytes: 1 << 30}
	var crew relay.Crew
	for range 3 {
		go crew.Help(t.Context())
	}
	var helped team.Team
	helped.Start(t.Context(), &crew, 4)
	got, _, err := countTiles(&helped, task)

	helped.Start(t.Context(), nil, 1)
	fastAdd, fastPlace := add, place
	defer func() { add, place = fastAdd, fastPlace }()
	add, place = addPlain, placePlain
	if want, _, _ := countTiles(&helped, task); err != nil || got.Cmp(want) != 0 || got.Sign() == 0 {
		t.Errorf("got %v and %v, want %v", got, err, want)
	}
}

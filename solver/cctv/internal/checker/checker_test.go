package checker

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/cctv/internal/cctvtest"
)

func randomBytes(random *rand.Rand, count int) []byte {
	bytes := make([]byte, count)
	for i := range bytes {
		bytes[i] = byte(random.Uint32())
	}
	return bytes
}

// boundOf returns the bound that some bytes prove of a board.
func boundOf(t *testing.T, board solver.Grid, proof []byte) int {
	s := &script{t: t, bytes: proof}
	problem := newProblem(networkOf(Board(board), s.Frees))
	_ = s.Prove(problem, int64(s.byte()))
	return int(problem.Lower())
}

func TestTheModelHasTheOptimumOfTheBoard(t *testing.T) {
	for seed := range 1500 {
		board := cctvtest.SmallBoard(cctvtest.Random(seed), 10, 6)
		if got, want := boundOf(t, board, nil), cctvtest.Fewest(board); got != want {
			t.Fatalf("%dx%d %s: got %d, want %d", board.Height, board.Width, board.Cells, got, want)
		}
	}
}

func TestAChainOfLinksHasTheOptimumOfTheBoard(t *testing.T) {
	for seed := range 24 {
		random, width := cctvtest.Random(seed), 12
		crowded := cctvtest.Board(random, 1, width, linkCameras+1, 0, []string{"1", "1", "112", "1113", "114"}[seed%5])
		beside := cctvtest.Board(random, 1, width, seed%2, 4, "1")
		board := solver.Grid{Height: 2, Width: width, Cells: slices.Concat(crowded.Cells, beside.Cells)}
		if got, want := boundOf(t, board, nil), cctvtest.Fewest(board); got != want {
			t.Fatalf("%s: got %d, want %d", board.Cells, got, want)
		}
	}
}

// The cameras that can look down at no loss are the two that the row needs. Wherever they stand, their rays must pass on.
func TestRaysPassThroughWholeLinks(t *testing.T) {
	const cameras = 3*linkCameras + 1
	for first := range cameras {
		for second := range first {
			below := []byte(strings.Repeat("60", cameras) + "6")
			below[2*first+1], below[2*second+1] = wall, wall
			board := solver.Grid{Height: 2, Width: len(below), Cells: append([]byte(strings.Repeat("01", cameras)+"0"), below...)}
			if got := boundOf(t, board, nil); got != 0 {
				t.Fatalf("%s: got %d, want 0", board.Cells, got)
			}
		}
	}
}

// checkAnyProof holds the verdict on some facings, and the proof's own bound, against the brute force.
func checkAnyProof(t *testing.T, seed uint32, proof []byte) (isAccepted bool) {
	random := cctvtest.Random(int(seed))
	board := cctvtest.SmallBoard(random, 6, 5)
	var facings []byte
	for _, cell := range board.Cells {
		if isCamera(cell) {
			facings = append(facings, "URDL"[random.IntN(4)])
		}
	}
	fewest, want := cctvtest.Fewest(board), cctvtest.Blind(board, facings)
	blind, err := Check(Board(board), facings, &script{t: t, bytes: proof})
	if int(blind) != want || err == nil && want > fewest || err != nil && !errors.Is(err, ErrRefused) {
		t.Fatalf("%dx%d %s facing %s: got %d and %v; they leave %d, and the fewest is %d",
			board.Height, board.Width, board.Cells, facings, blind, err, want, fewest)
	}
	if bound := boundOf(t, board, proof); bound > fewest {
		t.Fatalf("%dx%d %s: the bound is %d, and the fewest %d", board.Height, board.Width, board.Cells, bound, fewest)
	}
	return err == nil && blind > 0
}

func TestNoProofPassesFacingsThatAreNotOptimal(t *testing.T) {
	accepted := 0
	for seed := range 2000 {
		if checkAnyProof(t, uint32(seed), randomBytes(cctvtest.Random(seed), seed%500)) {
			accepted++
		}
	}
	if accepted < 200 {
		t.Errorf("only %d proofs were accepted", accepted)
	}
}

func FuzzCheck(f *testing.F) {
	for seed := range 8 {
		f.Add(uint32(seed), randomBytes(cctvtest.Random(seed), 300))
	}
	f.Fuzz(func(t *testing.T, seed uint32, proof []byte) { checkAnyProof(t, seed, proof[:min(len(proof), 4000)]) })
}

// randomNetwork has nodes that must raise a flag, so that the edges pull against each other.
// One in four has so many edges that some nodes are not merged away.
func randomNetwork(random *rand.Rand) (net Network) {
	const flags = 3
	for range 2 + random.IntN(4) {
		var states []State
		for range 2 + random.IntN(3) {
			states = append(states, State{1<<random.IntN(flags) | random.Uint32N(1<<flags)&random.Uint32(), random.Int64N(4) - 1})
		}
		net.Nodes = append(net.Nodes, states)
	}
	edges := random.IntN(4 * len(net.Nodes))
	if random.IntN(4) == 0 {
		edges = 12 * len(net.Nodes)
	}
	for range edges {
		ends, weight := random.Perm(len(net.Nodes)), 1+random.Int64N(2)
		if random.IntN(edges) < len(net.Nodes)/2 {
			weight = Infinite
		}
		net.Edges = append(net.Edges, Edge{Flag{ends[0], random.IntN(flags)}, Flag{ends[1], random.IntN(flags)}, weight})
	}
	return net
}

// optimumOf tries every choice of states. A division has many nodes, so it gives up on a choice that is past hope.
func optimumOf(net Network) int64 {
	floor := make([]int64, len(net.Nodes)+1) // by node: the least that it and the later ones cost
	for node, states := range slices.Backward(net.Nodes) {
		floor[node] = floor[node+1] + leastCost(states)
	}
	best, flags := int64(Infinite), make([]uint32, len(net.Nodes))
	var try func(node int, cost int64)
	try = func(node int, cost int64) {
		if cost+floor[node] >= min(best, Infinite/2) {
			return
		}
		if node == len(net.Nodes) {
			best = cost
			return
		}
		for _, state := range net.Nodes[node] {
			flags[node] = state.Flags
			paid := int64(0)
			for _, e := range net.Edges {
				if max(e.A.Node, e.B.Node) == node {
					paid += e.Weight * int64(flags[e.A.Node]>>e.A.Bit&(flags[e.B.Node]>>e.B.Bit)&1)
				}
			}
			try(node+1, cost+state.Cost+paid)
		}
	}
	try(0, 0)
	return best
}

func checkAnySteps(t *testing.T, seed uint32, proof []byte) {
	net := randomNetwork(cctvtest.Random(int(seed)))
	s := &script{t: t, bytes: proof, optimum: optimumOf}
	_ = s.Prove(newProblem(net), optimumOf(net))
}

func TestNoStepProvesTooMuch(t *testing.T) {
	for seed := range 10_000 {
		checkAnySteps(t, uint32(seed), randomBytes(cctvtest.Random(seed), 300))
	}
}

func FuzzSteps(f *testing.F) {
	for seed := range 8 {
		f.Add(uint32(seed), randomBytes(cctvtest.Random(seed), 300))
	}
	f.Fuzz(func(t *testing.T, seed uint32, proof []byte) { checkAnySteps(t, seed, proof[:min(len(proof), 4000)]) })
}

func TestSplittingAndForkingKeepTheOptimum(t *testing.T) {
	for seed := range 20_000 {
		net := randomNetwork(cctvtest.Random(seed))
		problem := newProblem(net)
		new(script).exhaust(problem)
		if got, want := problem.Lower(), optimumOf(net); got != want && got < Infinite/2 || want < got {
			t.Fatalf("seed %d: got %d, want %d", seed, got, want)
		}
	}
}

// Two hubs have more flags with edges to a third node than one node can hold.
func TestAMergeNeverLosesAFlag(t *testing.T) {
	const spokes = 20
	hub := []State{{Flags: 1<<spokes - 1}, {Flags: 1 << spokes, Cost: spokes + 1}}
	net := Network{Nodes: [][]State{hub, hub, {{Flags: 1}, {Cost: 99}}}, Edges: []Edge{{Flag{0, spokes}, Flag{1, spokes}, 1}}}
	for bit := range spokes {
		net.Edges = append(net.Edges, Edge{Flag{0, bit}, Flag{2, 0}, 1}, Edge{Flag{1, bit}, Flag{2, 0}, 1})
	}
	_ = newProblem(net).Split(func(r Reducer, _ int) {
		if r.Merge(0, 1, 4) {
			t.Errorf("got %v", r.nodes[1].states)
		}
	}, func(int64, []Problem) error { return nil })
}

// triangle has three nodes that each pick one of two flags, and two that pick the same pay 1.
func triangle() (net Network) {
	for node := range 3 {
		net.Nodes = append(net.Nodes, []State{{Flags: 1}, {Flags: 2}})
		for bit := range 2 {
			net.Edges = append(net.Edges, Edge{Flag{node, bit}, Flag{(node + 1) % 3, bit}, 1})
		}
	}
	return net
}

func TestCutsProveWhatEdgesCannot(t *testing.T) {
	cutOf := func(bit int) Cut { return Cut{PriceUnit, []Hop{{Edge: bit}, {Edge: 2 + bit}, {Edge: 4 + bit}}} }
	problem := newProblem(triangle())
	if err := problem.Bound(slices.Repeat([]uint32{PriceUnit}, 6), nil, Infinite); err != nil || problem.Lower() != 0 {
		t.Errorf("the edges give %d and %v, want 0", problem.Lower(), err)
	}
	if err := problem.Bound(make([]uint32, 6), []Cut{cutOf(0), cutOf(1)}, Infinite); err != nil || problem.Lower() != 1 {
		t.Errorf("the cuts give %d and %v, want 1", problem.Lower(), err)
	}
}

// whole is a piece with all of a triangle, whose states each cost so much.
func whole(cost int32) Piece {
	costs := []int32{cost, cost}
	return Piece{[]Copy{{0, costs}, {1, costs}, {2, costs}}, []int{0, 1, 2, 3, 4, 5}}
}

func TestFaultyStepsAreRefused(t *testing.T) {
	p, free, copies := newProblem(triangle()), make([]uint32, 6), whole(0).Copies
	divide := func(pieces ...Piece) error { return p.Divide(pieces, func([]Problem) error { return nil }) }
	var divideForEver func([]Problem) error
	divideForEver = func(pieces []Problem) error { return pieces[0].Divide([]Piece{whole(0)}, divideForEver) }
	for name, err := range map[string]error{
		"too few prices":             p.Bound(free[1:], nil, 1),
		"an open walk":               p.Bound(free, []Cut{{1, []Hop{{Edge: 0}, {Edge: 2}}}}, 1),
		"an edge not there":          p.Bound(free, []Cut{{1, []Hop{{Edge: 0}, {Edge: 6}}}}, 1),
		"a node not there":           p.Fork(Flag{3, 0}, nil),
		"a flag not there":           p.Fork(Flag{0, -1}, nil),
		"an edge in two pieces":      divide(whole(0), whole(0)),
		"an edge twice in a piece":   divide(Piece{copies, []int{0, 0}}),
		"an edge without its node":   divide(Piece{copies[1:], []int{0}}),
		"a copy of no node":          divide(Piece{Copies: []Copy{{3, []int32{0, 0}}}}),
		"a state with no cost":       divide(Piece{Copies: []Copy{{0, []int32{0}}}}),
		"huge costs":                 divide(Piece{Copies: slices.Repeat(whole(math.MinInt32).Copies, 6)}),
		"weights scaled to overflow": divideForEver([]Problem{p}),
	} {
		if !errors.Is(err, ErrRefused) || p.Lower() != 0 {
			t.Errorf("%s: got %v, and the bound %d", name, err, p.Lower())
		}
	}
}

// Each trick would lift a triangle's bound above its optimum of 1, if it worked.
func TestAHostileProverGainsNothing(t *testing.T) {
	free, dear := make([]uint32, 6), newProblem(Network{Nodes: [][]State{{{Cost: 9 * Scale}}}})
	exhaust := func(problems []Problem) error {
		for _, p := range problems {
			new(script).exhaust(p)
		}
		return nil
	}
	for name, trick := range map[string]func(p Problem) error{
		"change the copy of the network": func(p Problem) error {
			net := p.Network()
			net.Nodes[0][0].Cost, net.Nodes[0][1].Cost, net.Edges[0].Weight = 9, 9, 9
			return p.Bound(free, nil, Infinite)
		},
		"put another problem in a piece's place": func(p Problem) error {
			return p.Divide([]Piece{whole(0)}, func(pieces []Problem) error {
				pieces[0] = dear
				return nil
			})
		},
		"make up costs": func(p Problem) error { return p.Divide([]Piece{whole(math.MaxInt32)}, exhaust) },
		"raise the costs once they are checked": func(p Problem) error {
			piece := whole(0)
			return p.Divide([]Piece{piece}, func(pieces []Problem) error {
				copy(piece.Copies[0].Costs, []int32{9 * Scale, 9 * Scale})
				return exhaust(pieces)
			})
		},
		"drop every state by a low cutoff": func(p Problem) error { return p.Bound(free, nil, math.MinInt64) },
		"fork on a flag that no state raises": func(p Problem) error {
			return p.Fork(Flag{0, 9}, func(down, up Problem) error { return exhaust([]Problem{down, up}) })
		},
		"narrow one side again and again": func(p Problem) error {
			return p.Fork(Flag{0, 0}, func(down, up Problem) error {
				_ = down.Fork(Flag{0, 0}, func(_, _ Problem) error { return p.Bound(free, nil, Infinite) })
				return exhaust([]Problem{down, up})
			})
		},
		"reduce the parts once they are made": func(p Problem) error {
			var kept Reducer
			return p.Split(func(r Reducer, _ int) { kept = r }, func(_ int64, parts []Problem) error {
				reduceFully(kept, 3)
				return exhaust(parts)
			})
		},
		"merge what is not two neighbours": func(p Problem) error {
			return p.Split(func(r Reducer, _ int) {
				r.Merge(0, 0, maxStates)
				r.Merge(-1, 0, maxStates)
				r.Merge(0, 3, maxStates)
				r.Merge(0, 1, math.MinInt)
			}, func(_ int64, parts []Problem) error { return exhaust(parts) })
		},
		"ask the most of every inequality": func(p Problem) error {
			twice := Cut{math.MaxUint32, slices.Repeat([]Hop{{Edge: 0}, {Edge: 2}, {Edge: 4}}, 2)}
			return p.Bound(slices.Repeat([]uint32{math.MaxUint32}, 6), slices.Repeat([]Cut{twice, {}}, 1000), math.MaxInt64)
		},
	} {
		p := newProblem(triangle())
		err := trick(p)
		new(script).exhaust(p)
		if err != nil || p.Lower() > 1 {
			t.Errorf("%s: got %v, and the bound %d", name, err, p.Lower())
		}
	}
}

// vandal turns a camera of the caller's into a wall while the network is being made, and then proves all that it can.
type vandal struct {
	script
	cells []byte
}

func (v *vandal) Frees(int, Axis) bool {
	v.cells[2] = wall
	return false
}

func TestTheProverCannotChangeTheBoard(t *testing.T) {
	// With a wall in place of the second camera, facing it the wrong way would lose nothing.
	cells := []byte("1" + "6" + "1" + "0")
	if blind, err := Check(Board{1, 4, cells}, []byte("UU"), &vandal{cells: cells}); blind != 1 || !errors.Is(err, ErrRefused) {
		t.Errorf("got %d and %v", blind, err)
	}
}

func TestOddBoards(t *testing.T) {
	for _, rows := range []string{"0", "6", "3", "000/060", "1234/5432", "010203040", "0/1/0/1/0", "161/606/161", "02121212120"} {
		board := solver.Grid{Height: 1 + strings.Count(rows, "/"), Cells: []byte(strings.ReplaceAll(rows, "/", ""))}
		board.Width = len(board.Cells) / board.Height
		if got, want := boundOf(t, board, nil), cctvtest.Fewest(board); got != want {
			t.Errorf("%s: got %d, want %d", rows, got, want)
		}
	}
}

func TestBadInputIsNeitherAcceptedNorRefused(t *testing.T) {
	line := Board{1, 3, []byte("010")}
	for _, c := range []struct {
		board   Board
		facings string
	}{
		{Board{}, ""}, {Board{-1, -1, []byte("0")}, ""}, {Board{2, 2, []byte("000")}, ""}, {Board{1, 1, []byte("7")}, "U"},
		{Board{1, maxSide + 1, bytes.Repeat([]byte("6"), maxSide+1)}, ""}, {line, ""}, {line, "LL"}, {line, "x"},
	} {
		if _, err := Check(c.board, []byte(c.facings), new(script)); err == nil || errors.Is(err, ErrRefused) {
			t.Errorf("%v facing %q: got %v", c.board, c.facings, err)
		}
	}
}

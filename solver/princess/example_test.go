package princess_test

import (
	"bytes"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/princess"
)

// The board is the sample of Baekjoon Online Judge's problem 1941.
func ExampleSolver_Solve() {
	board := solver.Grid{Height: 5, Width: 5, Cells: []byte("YYYYY" + "SYSYS" + "YYYYY" + "YSYYS" + "YYYYY")}
	var s princess.Solver
	fmt.Println(s.Solve(context.Background(), board, princess.Rule{GroupSize: 7, MinS: 4}))
	// Output: 2 <nil>
}

func ExampleSolver_Fork() {
	boards := []string{"SSSS", "SSYY"}
	counts, errs := make([]princess.Count, len(boards)), make([]error, len(boards))
	var s princess.Solver
	var workers sync.WaitGroup
	for i, cells := range boards {
		fork := s.Fork()
		workers.Go(func() {
			board := solver.Grid{Height: 2, Width: 2, Cells: []byte(cells)}
			counts[i], errs[i] = fork.Solve(context.Background(), board, princess.Rule{GroupSize: 3, MinS: 2})
		})
	}
	workers.Wait()
	fmt.Println(counts, errs)
	// Output: [4 2] [<nil> <nil>]
}

// No method can count the groups of 60 cells here, so the time goes to an estimate.
func ExampleSolver_SolveWith() {
	board := solver.Grid{Height: 20, Width: 20, Cells: bytes.Repeat([]byte("SSY"), 134)[:400]}
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	var s princess.Solver
	result, err := s.SolveWith(ctx, board, princess.Rule{GroupSize: 60, MinS: 31}, nil)
	fmt.Printf("%v: about %.2g groups, give or take %.1g\n", err, result.Estimate.Groups, result.Estimate.Error)
}

func ExampleExplain() {
	board := solver.Grid{Height: 2, Width: 3, Cells: []byte("SSY" + "YYY")}
	detail, err := princess.Explain(context.Background(), board, princess.Rule{GroupSize: 3, MinS: 2}, 1)
	fmt.Println(detail.PerCell, detail.Groups, err)
	// Output: [3 3 1 1 1 0] [[0 1 3]] <nil>
}

func ExampleCensus() {
	bins, err := princess.Census(context.Background(), princess.Rule{GroupSize: 7, MinS: 4})
	if err != nil {
		fmt.Println(err)
		return
	}
	var boards int64
	for _, count := range bins[0].BoardsByS {
		boards += count
	}
	fmt.Println(boards, "boards have the answer", bins[0].Answer)
	// Output: 17107 boards have the answer 0
}

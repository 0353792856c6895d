package data_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
)

func ExampleOpen() {
	dir, err := os.MkdirTemp("", "run")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	config := pipeline.Config{Dir: dir, Puzzle: solver.Princess, Flags: gen.Flags{SRate: "0%,100%"}, N: 1}
	if _, err := pipeline.Run(context.Background(), config); err != nil {
		log.Fatal(err)
	}

	run, err := data.Open(dir)
	if err != nil {
		log.Fatal(err)
	}
	for row, err := range run.Rows() {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(row.ID, row.Setting, row.Answer())
	}
	// Output:
	// 0 size=5x5 s-rate=0% group-size=7 min-s=4 0
	// 1 size=5x5 s-rate=100% group-size=7 min-s=4 3546
}

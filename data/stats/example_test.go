package stats_test

import (
	"context"
	"fmt"
	"log"
	"math/big"
	"os"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/stats"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
)

func ExampleSummarize() {
	dir, _ := os.MkdirTemp("", "example")
	defer func() { _ = os.RemoveAll(dir) }()
	ctx := context.Background()
	if _, err := pipeline.Run(ctx, pipeline.Config{Dir: dir, Puzzle: solver.CCTV, Flags: gen.Flags{Cameras: "4,8"}, Seed: 1, N: 1000}); err != nil {
		log.Panic(err)
	}

	run, err := data.Open(dir)
	if err != nil {
		log.Panic(err)
	}
	summary, err := stats.Summarize(ctx, run, "cameras")
	if err != nil {
		log.Panic(err)
	}
	for _, group := range summary.Groups {
		fmt.Printf("%d cameras: %s ± %s, median %d\n", group.Key[0], group.Mean.Text(1), group.Margin.Text(1), group.Percentile(50))
	}
	// Output:
	// 4 cameras: 28.2 ± 0.3, median 28
	// 8 cameras: 12.6 ± 0.2, median 12
}

func ExamplePool() {
	all := stats.Pool(
		stats.Group{Boards: 3, Histogram: []stats.Bin{{Value: big.NewInt(2), Count: 3}}},
		stats.Group{Boards: 2, Timeout: 1, Histogram: []stats.Bin{{Value: big.NewInt(7), Count: 1}}},
	)
	fmt.Println(all.Solved, "of", all.Boards, "solved, with a mean of", all.Mean.Text(2))
	// Output: 4 of 5 solved, with a mean of 3.25
}

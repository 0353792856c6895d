package export_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/export"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
)

func ExampleWriteStudy() {
	dir, _ := os.MkdirTemp("", "example")
	defer func() { _ = os.RemoveAll(dir) }()
	ctx := context.Background()
	if _, err := pipeline.Run(ctx, pipeline.Config{Dir: dir, Puzzle: solver.Princess, Flags: gen.Flags{Size: "3"}, Seed: 1, N: 10_000}); err != nil {
		log.Panic(err)
	}

	study, err := data.OpenStudy(ctx, dir)
	if err != nil {
		log.Panic(err)
	}
	summary, err := export.WriteStudy(ctx, study, filepath.Join(dir, "dataset"), export.Options{Unique: true, Split: "train=90,test=10"})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(summary.Rows(), "rows;", summary.Duplicates, "duplicates left out")
	// Output: 102 rows; 9898 duplicates left out
}

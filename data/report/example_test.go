package report_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/report"
	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
)

func ExampleWriteStudy() {
	dir, _ := os.MkdirTemp("", "example")
	defer func() { _ = os.RemoveAll(dir) }()
	ctx := context.Background()
	if _, err := pipeline.Run(ctx, pipeline.Config{Dir: dir, Puzzle: solver.CCTV, Flags: gen.Flags{Cameras: "1..8"}, N: 100}); err != nil {
		log.Panic(err)
	}

	study, err := data.OpenStudy(ctx, dir)
	if err != nil {
		log.Panic(err)
	}
	path := filepath.Join(dir, "report.html")
	if err := report.WriteStudy(ctx, study, report.Output{Page: path}); err != nil {
		log.Panic(err)
	}
	page, _ := os.ReadFile(path)
	fmt.Printf("%.15s\n", page)
	// Output: <!doctype html>
}

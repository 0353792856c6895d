package export_test

import (
	"context"
	"fmt"
	"log"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/data/export"
)

func ExampleWrite() {
	run, err := data.Open("runs/sweep")
	if err != nil {
		log.Fatal(err)
	}
	summary, err := export.Write(context.Background(), run, "dataset", export.Options{Unique: true, Split: "train=90,test=10"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(summary.Rows(), "rows;", summary.Duplicates, "duplicates left out")
}

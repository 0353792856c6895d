package gen_test

import (
	"fmt"
	"log"

	"github.com/boardmill/boardmill/gen"
	"github.com/boardmill/boardmill/solver"
)

func Example() {
	settings, _, err := gen.Sweep(solver.CCTV, gen.Flags{Size: "3x4", Cameras: "1..2"})
	if err != nil {
		log.Fatal(err)
	}
	generator, err := gen.New(1, settings)
	if err != nil {
		log.Fatal(err)
	}
	for id := range int64(2) {
		fmt.Printf("%v: %s\n", &settings[id], generator.Board(id, nil).Cells)
	}
	// Output:
	// size=3x4 cameras=1 walls=1 types=12345: 000000006030
	// size=3x4 cameras=2 walls=1 types=12345: 000004060002
}

package boardtext_test

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/boardmill/boardmill/data/boardtext"
	"github.com/boardmill/boardmill/solver"
)

func ExampleReader() {
	const notes = `A tricky one:
// 2 3
// 0,1,0
// 0,0,6

2 2
0 7
`
	reader := boardtext.NewReader(strings.NewReader(notes), "notes.txt", solver.CCTV)
	for {
		board, err := reader.Next()
		if err != nil {
			fmt.Println(err) // io.EOF after the last board
			break
		}
		fmt.Printf("line %d: %dx%d %s\n", board.Line, board.Height, board.Width, board.Cells)
	}
	// Output:
	// line 2: 2x3 010006
	// notes.txt:7:3: found "7", expected a digit from 0 to 6
}

func ExampleAppend() {
	board := solver.Grid{Height: 2, Width: 3, Cells: []byte("010006")}
	fmt.Printf("%s", boardtext.Append(nil, solver.CCTV, board))
	// Output:
	// 2 3
	// 0 1 0
	// 0 0 6
}

func ExampleDecode() {
	_, _ = io.Copy(os.Stdout, boardtext.Decode(strings.NewReader("\xff\xfeS\x00Y\x00")))
	// Output: SY
}

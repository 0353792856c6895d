package solver

import (
	"errors"
	"strings"
	"testing"
)

func TestCheckNamesTheFault(t *testing.T) {
	for _, test := range []struct {
		puzzle Puzzle
		grid   Grid
		want   string
	}{
		{CCTV, Grid{1, 7, []byte("0123456")}, ""},
		{Princess, Grid{2, 1, []byte("SY")}, ""},
		{CCTV, Grid{0, 3, nil}, "0x3 board"},
		{CCTV, Grid{1, MaxSide + 1, nil}, "1x1025 board"},
		{CCTV, Grid{2, 2, []byte("000")}, "3 cells, expected 4"},
		{CCTV, Grid{2, 2, []byte("0070")}, `"7" in row 2, column 1`},
		{Princess, Grid{1, 2, []byte("S0")}, `"0" in row 1, column 2`},
	} {
		err := test.grid.Check(test.puzzle)
		var input *InputError
		if test.want == "" && err != nil || test.want != "" && (!errors.As(err, &input) || !strings.Contains(err.Error(), test.want)) {
			t.Errorf("%v: got %v, want %q", test.grid, err, test.want)
		}
	}
}

package princess_test

import (
	"testing"

	"github.com/boardmill/boardmill/solver/princess"
)

func TestDefaultCensus(t *testing.T) {
	bins, err := princess.Census(t.Context(), princess.Rule{GroupSize: 7, MinS: 4})
	if err != nil {
		t.Fatal(err)
	}
	var boards, groups int64
	for _, bin := range bins {
		boards += binSize(bin)
		groups += binSize(bin) * bin.Answer
	}
	if boards != 1<<25 || groups != 1773<<25 || bins[0].Answer != 0 || binSize(bins[0]) != 17107 {
		t.Errorf("got %d boards with %d groups, and the first bin %v", boards, groups, bins[0])
	}
}

func binSize(bin princess.CensusBin) (boards int64) {
	for _, count := range bin.BoardsByS {
		boards += count
	}
	return boards
}

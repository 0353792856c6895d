package figures

import (
	"fmt"
	"math/big"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/data/stats"
	"github.com/boardmill/boardmill/solver"
	"github.com/rivo/uniseg"
)

func group(key any, timeouts int64, answers ...*big.Int) stats.Group {
	g := stats.Group{Boards: timeouts + int64(len(answers)), Timeout: timeouts}
	for _, answer := range answers {
		g.Histogram = append(g.Histogram, stats.Bin{Value: answer, Count: 1})
	}
	g = stats.Pool(g)
	g.Key = []any{key}
	return g
}

func printed(t *testing.T, width int, by string, groups ...stats.Group) string {
	t.Helper()
	var text strings.Builder
	if err := Print(&text, &stats.Summary{Puzzle: solver.Princess, By: []string{by}, Groups: groups}, width); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestHundredsOfSettingsFitAndKeepTheirTimeouts(t *testing.T) {
	var groups []stats.Group
	for i := range int64(300) {
		groups = append(groups, group(fmt.Sprintf("size=9x9 group-size=%d", i), i%2, big.NewInt(i), big.NewInt(3*i), big.NewInt(i*i)))
	}
	for width := 44; width <= 160; width += 4 {
		text := printed(t, width, "setting", groups...)
		for line := range strings.Lines(text) {
			if uniseg.StringWidth(line) > width {
				t.Fatalf("wider than %d: %s", width, line)
			}
		}
		if strings.Count(text, " 25.0%") < 150 || strings.Count(text, "size=9x9") != 1 || strings.Count(text, "±95%") != 8 || strings.Count(text, "\n") > 360 {
			t.Fatalf("at %d columns:\n%s", width, text)
		}
	}
}

func TestABlockKeepsEveryDigit(t *testing.T) {
	huge := new(big.Int).Lsh(big.NewInt(1), 100)
	text := printed(t, 80, "min_s", group(int64(4), 1, big.NewInt(1), huge), group(nil, 2))
	for _, want := range []string{"min_s=4\n", "max " + huge.String(), "1 timed out (33.3%)", "min_s=null\n", "0 solved (0%), 2 timed out (100%)", "bias"} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

func TestNamesCannotDriveTheTerminal(t *testing.T) {
	text := printed(t, 80, "source", group("a\x1b[2J\n.txt:1", 1), group("보드.txt:1", 1))
	if !strings.Contains(text, `source=a\x1b[2J\n.txt:1`) || !strings.Contains(text, "source=보드.txt:1") {
		t.Errorf("printed:\n%s", text)
	}
}

func TestASettingWithoutALayoutIsUniform(t *testing.T) {
	var groups []stats.Group
	for _, setting := range []string{"walls=1", "walls=2", "walls=3 layout=rooms:3", "walls=4 layout=rooms:3"} {
		groups = append(groups, group(setting, 0, big.NewInt(1)))
	}
	if text := printed(t, 80, "setting", groups...); !strings.Contains(text, "2  uniform") {
		t.Errorf("printed:\n%s", text)
	}
}

func TestTextsComeCommonestFirstAndFit(t *testing.T) {
	g := stats.Group{Key: []any{"a"}, Boards: 4, Solved: 4, Texts: map[string]int64{"b\x1b": 1, strings.Repeat("y", 50): 3}}
	text := printed(t, 30, "run", g)
	if want := "  3   75.0%  yyyyyyyyyyyyyyyy…\n  1   25.0%  b\\x1b\n"; !strings.HasSuffix(text, want) {
		t.Errorf("no %q in:\n%s", want, text)
	}
}

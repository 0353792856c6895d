package score

import (
	"encoding/json"
	"math/big"
	"os"
	"strings"
	"testing"

	"github.com/dustin/go-humanize"
)

type sharedCase struct{ Truth, Verdict, Output string }

// sharedCases are model-written, and .ci/prompts_check.py holds reward.py to them too.
func sharedCases(tb testing.TB) (cases []sharedCase) {
	text, err := os.ReadFile("testdata/outputs.jsonl")
	if err != nil {
		tb.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		var c sharedCase
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			tb.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}

func verdictOf(t *testing.T, truthText, output string, boxedOnly bool) string {
	truth, err := parseTruth(truthText)
	if err != nil {
		t.Fatal(err)
	}
	switch result, found := truth.read(output, boxedOnly); {
	case !found:
		return "unparsed"
	case truth.isRight(result):
		return "correct"
	}
	return "wrong"
}

func TestSharedCases(t *testing.T) {
	for _, c := range sharedCases(t) {
		if got := verdictOf(t, c.Truth, c.Output, false); got != c.Verdict {
			t.Errorf("%q for %s: got %s, want %s", c.Output, c.Truth, got, c.Verdict)
		}
	}
}

func TestBoxedOnly(t *testing.T) {
	for output, want := range map[string]string{
		`\boxed{12} of 36`:                "correct",
		`12, not \boxed{13}`:              "wrong",
		`12`:                              "unparsed",
		`12, by \boxed{URD}`:              "unparsed",
		`<think>\boxed{12}</think> So 12`: "unparsed",
	} {
		if got := verdictOf(t, "12", output, true); got != want {
			t.Errorf("%q: got %s, want %s", output, got, want)
		}
	}
}

func TestCountsOfAnyLength(t *testing.T) {
	count := new(big.Int).Exp(big.NewInt(7), big.NewInt(6000), nil)
	truth, next := count.String(), new(big.Int).Add(count, big.NewInt(1))
	boxed := `\boxed{` + humanize.BigComma(count) + `}`
	if verdictOf(t, truth, boxed, false) != "correct" || verdictOf(t, truth, next.String(), false) != "wrong" {
		t.Error("a count of 5,071 digits is not compared exactly")
	}
}

func TestDamagedTruthsAreRefused(t *testing.T) {
	for _, text := range []string{"", "012", "URD", "blind_spots=1 board=01/0", "blind_spots=1 board=0/01/", "blind_spots=1 board=/"} {
		if _, err := parseTruth(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func FuzzResult(f *testing.F) {
	for _, c := range sharedCases(f) {
		f.Add(c.Output)
	}
	f.Fuzz(func(t *testing.T, output string) {
		count, found := aCount.read(output, false)
		if found && !countText().MatchString(strings.TrimPrefix(count, "-")) {
			t.Errorf("read the count %q", count)
		}
		if boxed, inBox := aCount.read(output, true); inBox && (!found || boxed != count) {
			t.Errorf("read %q from boxes alone, and otherwise %q", boxed, count)
		}
		if facings, _ := someFacings.read(output, false); strings.Trim(facings, "URDL") != "" {
			t.Errorf("read the facings %q", facings)
		}
		if count, found := aCount.read(output+`</think>\boxed{1,773}`, false); !found || count != "1773" {
			t.Errorf("read %q from a reply of 1,773", count)
		}
		if facings, found := someFacings.read("<think>"+strings.ReplaceAll(output, "/", ""), false); found {
			t.Errorf("read %q from open reasoning", facings)
		}
	})
}

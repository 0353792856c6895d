package score

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/boardmill/boardmill/solver"
)

// numbered returns a dataset of questions q0, q1, ..., whose answers are their numbers.
func numbered(questions int) *Dataset {
	d := &Dataset{path: "dataset", questions: map[string]question{}}
	for i := range questions {
		d.questions[fmt.Sprint("q", i)] = question{truth: fmt.Sprint(i)}
	}
	return d
}

func TestIntervalCountsQuestionsNotRepeats(t *testing.T) {
	var once strings.Builder
	for i := range 100 {
		fmt.Fprintf(&once, `{"uid":"q%d","output":"%d"}`+"\n", i, min(i, 79))
	}
	// Wilson's interval for 80 of 100. Repeats that always agree add nothing to it.
	for _, repeats := range []int{1, 8} {
		r, err := numbered(100).Score(strings.NewReader(strings.Repeat(once.String(), repeats)), "outputs", false)
		if err != nil || r.Accuracy != 0.8 || r.Questions != 100 || math.Abs(r.Low-0.71117) > 1e-5 || math.Abs(r.High-0.86663) > 1e-5 {
			t.Errorf("%d repeats: got %+v and %v", repeats, r, err)
		}
	}
}

func TestIntervalAtTheEdges(t *testing.T) {
	for _, c := range []struct {
		each      marks
		low, high float64
	}{
		{marks{outputs: 1}, 0, 0.27753},
		{marks{outputs: 4, correct: 4}, 0.72247, 1},
		{marks{outputs: 10, correct: 5}, 0.40383, 0.59617}, // no question differs, so all 100 outputs count
	} {
		f := figuresOf(slices.Repeat([]*marks{&c.each}, 10))
		if !(math.Abs(f.Low-c.low) < 1e-5 && math.Abs(f.High-c.high) < 1e-5) {
			t.Errorf("ten of %+v: got %v to %v", c.each, f.Low, f.High)
		}
	}
}

func TestLinesAsPeopleSaveThem(t *testing.T) {
	text := "\ufeff```jsonl\n# a remark\r" + `{"uid":"q1","output":"1","loss":NaN,"note":"NaN"}` + "\r\n\r\n" +
		"\ufeff " + `{"output":2,"uid":"q2"}` + "\n" +
		`{"uid":"q2","output":null}` + "\r" + `{"uid":"q2","output":NaN}` + "\n" + `{"uid":"q2","output":"-2"}`
	r, err := numbered(3).Score(strings.NewReader(text), "outputs", false)
	if err != nil || r.Outputs != 5 || r.Correct != 2 || r.Unparsed != 2 {
		t.Errorf("got %+v and %v", r, err)
	}
}

func TestBrokenLinesAreNamed(t *testing.T) {
	for line, cause := range map[string]string{
		`{"uid":"q0","output":"0`:                 "bad JSON (unexpected end",
		`{"uid":"q0","output":"\(0\)"}`:           "bad JSON (invalid character '(' in string escape",
		`[{"uid":"q0","output":"0"}]`:             "a JSON array",
		`# {"uid":"q0","output":"0"}`:             "expected one object",
		`{"uid":"q0"}`:                            "no key output",
		`{"output":"0"}`:                          "no key uid",
		`{"uid":"q0","output":"0","output":"1"}`:  "the key output 2 times",
		`{"uid":"q0","output":["0"]}`:             "as the output, expected one text",
		`{"uid":"q9","output":"0"}`:               `the uid "q9"`,
		`{"uid":"q0","output":"0"}{"uid":"q0"}`:   "after top-level value",
		`{"uid":"q0\u001b[2J","output":"0"}`:      `"q0\x1b[2J"`,
		`{"uid":"` + strings.Repeat("x", maxLine): "over 64 MiB",
	} {
		_, err := numbered(1).Score(strings.NewReader(`{"uid":"q0","output":"0"}`+"\n\n"+line), "outputs", false)
		input, ok := errors.AsType[*solver.InputError](err)
		if !ok || input.Place != "outputs:3" || !strings.Contains(input.Cause, cause) {
			t.Errorf("%s: got %v, want line 3 and %q", quote(line), err, cause)
		}
	}
}

// Each of these would take hours if its cost grew with the square of its length.
func TestLongLines(t *testing.T) {
	const times = 1 << 16
	cutOff := `{"uid":"q0","output":"` + strings.Repeat(`float(\"NaN\") `, times)
	if _, err := numbered(1).Score(strings.NewReader(cutOff), "outputs", false); !strings.Contains(fmt.Sprint(err), "bad JSON") {
		t.Errorf("a cut-off line gave %v", err)
	}
	long := `{"uid":"q0","note":"` + strings.Repeat("a longer remark ", 2*times) + `","output":"0"}`
	if r, err := numbered(1).Score(iotest.OneByteReader(strings.NewReader(long)), "outputs", false); err != nil || r.Correct != 1 {
		t.Errorf("a line in many reads gave %+v and %v", r, err)
	}
}

func TestKeysSortAsPeopleExpect(t *testing.T) {
	for _, want := range [][]any{
		{int64(-3), int64(9), int64(10), nil},
		{0.25, 0.5, nil},
		{big.NewInt(9), big.NewInt(10), new(big.Int).SetUint64(math.MaxUint64)},
		{"8x8", "8x10", "10x10", "rooms"},
	} {
		got := slices.Clone(want)
		slices.Reverse(got)
		slices.SortFunc(got, compareValues)
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func FuzzOutputs(f *testing.F) {
	f.Add(`{"uid":"q1","output":"\\boxed{1}","loss":NaN}` + "\r\n" + `{"uid":"q0","output":0}`)
	dataset := numbered(2)
	f.Fuzz(func(t *testing.T, text string) {
		r, err := dataset.Score(strings.NewReader(text), "outputs", false)
		if _, isInput := errors.AsType[*solver.InputError](err); err != nil && !isInput {
			t.Fatalf("got %v, want an input error", err)
		}
		if err == nil && !slices.IsSorted([]float64{0, r.Low, r.Accuracy, r.High, 1}) {
			t.Errorf("got %+v", r)
		}
	})
}

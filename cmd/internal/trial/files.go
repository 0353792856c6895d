package trial

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/boardmill/boardmill/data"
)

// summary is the output of --json.
type summary struct {
	Boards   int64           `json:"boards"`
	Tried    int64           `json:"tried"`
	Passed   int64           `json:"passed"`
	Unproven int64           `json:"unproven"`
	Failure  *failureSummary `json:"failure"`
	Results  []Result        `json:"results,omitzero"`
}

type failureSummary struct {
	Verdict      Verdict `json:"verdict"`
	Input        string  `json:"input"`
	Expected     string  `json:"expected"`
	Got          string  `json:"got"`
	ID           int64   `json:"id"` // of the board before it was shrunk
	Repeats      *bool   `json:"repeats"`
	Source       string  `json:"source,omitempty"`
	Stderr       string  `json:"stderr,omitempty"`
	Ended        string  `json:"ended,omitempty"`
	IgnoresStdin bool    `json:"ignores_stdin,omitempty"`
	ShrinkCut    bool    `json:"shrinking_stopped,omitempty"`
}

// WriteJSON writes the report as one object.
func (r *Report) WriteJSON(w io.Writer) error {
	s := summary{Boards: r.Boards, Tried: r.Tried, Passed: r.Passed, Unproven: r.Unproven, Results: r.Results}
	if a := r.Failure; a != nil {
		s.Failure = &failureSummary{
			Verdict: a.Verdict, Input: string(a.input()), Expected: expected(a.Ours), Got: ending(a.Stdout),
			ID: a.ID, Source: a.Source, Repeats: r.Repeats, IgnoresStdin: r.ReadsFile != "", ShrinkCut: r.ShrinkCut,
		}
		if a.Verdict == Crash {
			s.Failure.Stderr, s.Failure.Ended = ending(a.Stderr), a.Crash
		}
	}
	return json.NewEncoder(w).Encode(s)
}

// Save writes the board and its answer into a folder, and returns their paths. There is no answer file without a proven answer.
func (a *Attempt) Save(dir string) (paths []string, err error) {
	input, answer := filepath.Join(dir, "counterexample.in"), filepath.Join(dir, "counterexample.ans")
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	// An earlier board's answer must not stay beside this one.
	if err := os.Remove(answer); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if err := os.WriteFile(input, a.input(), 0o666); err != nil {
		return nil, err
	}
	if a.Ours.Status != data.Solved {
		return []string{input}, nil
	}
	return []string{input, answer}, os.WriteFile(answer, []byte(expected(a.Ours)+"\n"), 0o666)
}

// Package score marks a model's outputs against a dataset that was exported as prompts.
package score

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"math/big"
	"slices"

	"github.com/boardmill/boardmill/solver"
	"github.com/maruel/natural"
)

// Result is the document that "score --json" prints.
type Result struct {
	Figures
	DatasetQuestions int     `json:"dataset_questions"`
	Groups           []Group `json:"groups"` // those that have outputs, by rising key; none unless fields were named
	// Examples are the first few outputs that had no result.
	Examples []Example `json:"unparsed_examples,omitzero"`

	by []string
}

const mostExamples = 3

// Example names an output.
type Example struct {
	Line int    `json:"line"`
	UID  string `json:"uid"`
	End  string `json:"end"` // of its text
}

// Group is the outputs for the questions that share the values of some fields.
type Group struct {
	Key map[string]any `json:"key"`
	Figures

	values []any // of the key, in the order of the fields
}

// Figures sum up some outputs. One without a result counts as unparsed, and against the accuracy.
type Figures struct {
	Outputs   int64   `json:"outputs"`
	Correct   int64   `json:"correct"`
	Unparsed  int64   `json:"unparsed"`
	Accuracy  float64 `json:"accuracy"`
	Low       float64 `json:"accuracy_low"` // the ends of the 95% interval
	High      float64 `json:"accuracy_high"`
	Questions int64   `json:"questions"`
}

// marks are the verdicts on the outputs for one question.
type marks struct {
	key                        []any
	outputs, correct, unparsed int64
}

// Score marks the outputs in a JSONL file. Every error is a *solver.InputError that names its line.
func (d *Dataset) Score(outputs io.Reader, name string, boxedOnly bool) (*Result, error) {
	r := &Result{DatasetQuestions: len(d.questions), by: d.by}
	var answered []*marks // in the order of the file, so that sums of them come out the same every time
	marksOf := map[string]*marks{}
	err := eachOutput(outputs, name, func(line int, uid, output string) error {
		q, known := d.questions[uid]
		if !known {
			return fmt.Errorf("found the uid %s, expected one of those in %s", quote(uid), d.path)
		}
		truth, err := parseTruth(q.truth)
		if err != nil {
			return fmt.Errorf("its question in %s is damaged: %w", d.path, err)
		}
		if marksOf[uid] == nil {
			marksOf[uid] = &marks{key: q.key}
			answered = append(answered, marksOf[uid])
		}
		m := marksOf[uid]
		m.outputs++
		switch result, found := truth.read(output, boxedOnly); {
		case !found:
			m.unparsed++
			if len(r.Examples) < mostExamples {
				r.Examples = append(r.Examples, Example{line, uid, endOf(output)})
			}
		case truth.isRight(result):
			m.correct++
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if answered == nil {
		return nil, &solver.InputError{Place: name, Cause: "found no outputs, " + expectedLine}
	}
	r.Figures, r.Groups = figuresOf(answered), d.groups(answered)
	return r, nil
}

func (d *Dataset) groups(answered []*marks) []Group {
	groups := []Group{}
	if len(d.by) == 0 {
		return groups
	}
	byKey := func(a, b *marks) int { return slices.CompareFunc(a.key, b.key, compareValues) }
	for rest := slices.SortedStableFunc(slices.Values(answered), byKey); len(rest) > 0; {
		first, size := rest[0], 1
		for size < len(rest) && byKey(first, rest[size]) == 0 {
			size++
		}
		key := map[string]any{}
		for i, name := range d.by {
			key[name] = first.key[i]
		}
		groups = append(groups, Group{key, figuresOf(rest[:size]), first.key})
		rest = rest[size:]
	}
	return groups
}

// compareValues orders the values of one field, with null last.
func compareValues(a, b any) int {
	switch {
	case a == b:
		return 0
	case a == nil:
		return 1
	case b == nil:
		return -1
	}
	switch x := a.(type) {
	case int64:
		y, _ := b.(int64)
		return cmp.Compare(x, y)
	case float64:
		y, _ := b.(float64)
		return cmp.Compare(x, y)
	case *big.Int:
		if y, isCount := b.(*big.Int); isCount {
			return x.Cmp(y)
		}
	}
	return natural.Compare(fmt.Sprint(a), fmt.Sprint(b)) // 8x8 before 10x10
}

func figuresOf(questions []*marks) Figures {
	f := Figures{Questions: int64(len(questions))}
	for _, q := range questions {
		f.Outputs += q.outputs
		f.Correct += q.correct
		f.Unparsed += q.unparsed
	}
	f.Accuracy = float64(f.Correct) / float64(f.Outputs)
	f.Low, f.High = wilson(f.Accuracy, independentOutputs(questions, f))
	return f
}

// independentOutputs returns how many outputs to different questions would give the accuracy the same variance.
// Outputs to one question tend to be right or wrong together, so asking it again tells less than asking another.
func independentOutputs(questions []*marks, f Figures) float64 {
	outputs := float64(f.Outputs)
	var variance, squaredShares float64
	for _, q := range questions {
		share := float64(q.outputs) / outputs
		surplus := (float64(q.correct) - f.Accuracy*float64(q.outputs)) / outputs
		variance += surplus * surplus
		squaredShares += share * share
	}
	ifAllAgree := 1 / squaredShares
	if f.Correct == 0 || f.Correct == f.Outputs {
		return ifAllAgree
	}
	return min(max(f.Accuracy*(1-f.Accuracy)/variance, ifAllAgree), outputs)
}

// wilson returns Wilson's 95% interval, which unlike the normal one holds near 0 and 1.
func wilson(share, trials float64) (low, high float64) {
	const z = 1.959963984540054
	spread := z * z / trials
	centre := (share + spread/2) / (1 + spread)
	margin := math.Sqrt(spread*share*(1-share)+spread*spread/4) / (1 + spread)
	// Rounding must not put an end past the share, nor outside 0 to 1.
	return min(max(centre-margin, 0), share), max(min(centre+margin, 1), share)
}

package data

import (
	"fmt"
	"maps"
	"slices"

	"github.com/boardmill/boardmill/gen"
)

type namedPlan struct {
	name string
	plan gen.Plan
}

// markPlans tells apart floor plans that have one name and different walls, each by the first run that has it.
func (s *Study) markPlans() {
	marks, uses := map[namedPlan]string{}, map[string]int{}
	for i, run := range s.Runs {
		for name, plan := range plansIn(run.Manifest.Settings) {
			if marks[namedPlan{name, plan}] == "" {
				marks[namedPlan{name, plan}] = " (" + s.Names[i] + ")"
				uses[name]++
			}
		}
	}
	maps.DeleteFunc(marks, func(p namedPlan, _ string) bool { return uses[p.name] == 1 })
	s.planMarks = marks
	for _, name := range slices.Sorted(maps.Keys(uses)) {
		if uses[name] > 1 {
			s.Notes = append(s.Notes, fmt.Sprintf("%d different floor plans are named %s, so the name of a run follows each", uses[name], name))
		}
	}
}

func (s *Study) withPlanMarks(plain Field) Field {
	marked := plain
	marked.bind = func(run *Run) getter {
		field := plain.In(run)
		return getter{text: func(text []byte, row *Row) ([]byte, bool) {
			text, present := field.AppendText(text, row)
			return append(text, s.planMarks[namedPlan{row.Setting.Layout, row.Setting.Plan}]...), present
		}}
	}
	return marked
}

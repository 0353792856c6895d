package export

import (
	"cmp"
	_ "embed"
	"slices"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/solver"
)

var (
	//go:embed prompts_reward.py
	rewardScript []byte
	//go:embed prompts_task.yaml.tmpl
	taskTemplate string
)

// prompts holds the task for each puzzle of an export.
type prompts map[solver.Puzzle]*task

func newPrompts(j *job) (format, error) {
	if j.options.Status != "solved" {
		return nil, badFlag("--status", "found %s, expected solved: a question needs its answer", j.options.Status)
	}
	ask := cmp.Or(j.options.Ask, askAnswer)
	p, err := chooseTasks(j.study, ask)
	if err != nil {
		return nil, err
	}
	fields, err := lookUp(j.study.Field, "--labels", slices.Concat(originFields, namesOf(j.labels))) // a label may be there anyway
	if err != nil {
		return nil, err
	}
	origin, labels := fields[:len(originFields)], fields[len(originFields):]
	questions := newParquet(j, p.columns(origin, labels))
	questions.addFiles = addPromptFiles
	return questions, nil
}

func chooseTasks(study *data.Study, ask string) (prompts, error) {
	p := prompts{}
	for i := range tasks {
		if tasks[i].ask == ask {
			p[tasks[i].puzzle] = &tasks[i]
		}
	}
	if len(p) == 0 {
		return nil, badFlag("--ask", "found %q, expected %s or %s", ask, askAnswer, askFacings)
	}
	for _, run := range study.Runs {
		if puzzle := run.Manifest.Puzzle; p[puzzle] == nil {
			return nil, badFlag("--ask", "found %s, expected %s: %s is a run of %s, which has no %[1]s", ask, askAnswer, run.Dir, puzzle)
		}
	}
	return p, nil
}

func (p prompts) columns(origin, labels []data.Field) []column {
	question := func(text []byte, e *entry) []byte { return p.of(e).question(text, e.Row) }
	return slices.Concat(
		[]column{
			textColumn("uid", "The question's name, which is the same in any export.",
				func(text []byte, e *entry) []byte { return p.of(e).appendUID(text, e.Row) }),
		},
		fieldColumns(origin),
		[]column{
			textColumn("question", "The whole text to give to a model.", question),
			textColumn("solution", "A right result, as text.",
				func(text []byte, e *entry) []byte { return p.of(e).solution(text, e.Row) }),
		},
		fieldColumns(labels),
		[]column{
			textColumn("data_source", "The kind of question, by which verl reports its scores.",
				func(text []byte, e *entry) []byte { return append(append(text, "boardmill/"...), p.of(e).name...) }),
			{name: "prompt", meaning: "`question` as a chat of one message.", list: true, members: []column{
				constantColumn("role", "user"),
				textColumn("content", "", question),
			}},
			{name: "reward_model", meaning: "`ground_truth` is all that `reward.py` needs to score an output.", members: []column{
				constantColumn("style", "rule"),
				textColumn("ground_truth", "", func(text []byte, e *entry) []byte { return p.of(e).groundTruth(text, e.Row) }),
			}},
			extraInfo(),
		},
	)
}

func (p prompts) of(e *entry) *task { return p[e.run.Manifest.Puzzle] }

// extraInfo has the same members whatever the puzzles, since verl joins only datasets of one schema.
func extraInfo() column {
	members := []column{
		{name: "index", integer: func(e *entry) int64 { return e.index }},
		textColumn("split", "", func(text []byte, e *entry) []byte { return append(text, e.split...) }),
	}
	taken := slices.Clone(originFields)
	for _, puzzle := range solver.Puzzles() {
		for _, field := range data.Fields(puzzle) {
			groupsRows := field.BySetting() || field.IsAnswer() || slices.Contains(rowFacts, field.Name)
			if groupsRows && !slices.Contains(taken, field.Name) {
				members = append(members, fieldColumn(field))
				taken = append(taken, field.Name)
			}
		}
	}
	const meaning = "The row's `index` in its `split`, and its fields in its run, for `boardmill score --by`."
	return column{name: "extra_info", meaning: meaning, members: members}
}

var (
	// originFields are columns of their own.
	originFields = []string{"puzzle", "run", "height", "width", "board"}
	// rowFacts go in extra_info beside the answer and the fields of the setting.
	rowFacts = []string{"id", "nodes", "s_cells", "group_count"}
)

func constantColumn(name, value string) column {
	return textColumn(name, "", func(text []byte, _ *entry) []byte { return append(text, value...) })
}

// taskFile is what task.yaml says of the splits that have rows.
type taskFile struct {
	Splits         []string
	Test, Examples string
}

func newTaskFile(summary *Summary) (t taskFile) {
	var lastHeldOut string
	for _, split := range summary.Splits {
		if split.Rows > 0 {
			t.Splits = append(t.Splits, split.Name)
			if split.Name != "train" {
				lastHeldOut = split.Name
			}
		}
	}
	ifThere := func(name string) string {
		if slices.Contains(t.Splits, name) {
			return name
		}
		return ""
	}
	t.Test = cmp.Or(ifThere("test"), ifThere("validation"), lastHeldOut, "train")
	t.Examples = ifThere("train")
	return t
}

func addPromptFiles(files map[string][]byte, summary *Summary) (err error) {
	files["reward.py"] = rewardScript
	files["task.yaml"], err = render(taskTemplate, newTaskFile(summary))
	return err
}

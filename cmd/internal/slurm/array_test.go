package slurm

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/solver"
)

func TestAnArrayMustFitTheShards(t *testing.T) {
	const refused = "refused"
	for args, want := range map[string]string{
		"":                                      "",
		"--array=0-49%10":                       "",
		"--account=1-50":                        "",
		"--array=1-50 --array=0-49":             "",
		"-a [0-50:49,1-48]":                     "",
		"--array=1-49":                          "for shard 0, so",
		"--array 3,7":                           "for shards 0, 1, 2, 4, 5 and 43 more,",
		"--array=1-50":                          refused,
		"--arr 1-50":                            refused,
		"-Qa1-50":                               refused,
		"-vHa 1-50":                             refused,
		"-Qa 1-49":                              "for shard 0, so",
		"-Ja1-50 -w node -k":                    "",
		"--wra=true":                            refused,
		"--wr true":                             refused,
		"--comment a --wait-all-nodes 1 --wait": "",
		"--requeue other.sh":                    refused,
		"--pars other.sh":                       refused,
		"-Qk other.sh":                          refused,
		"-c4 other.sh":                          refused,
		"-- other.sh":                           refused,
		"--from-a-later-slurm --wrap=true":      refused,
		"-a1-50":                                refused,
		"-a 0-99999999999":                      refused,
		"--array=0-9:0":                         refused,
	} {
		job := Job{Tasks: 50, SbatchArgs: strings.Fields(args)}
		_, err := job.Script()
		got := job.Caveat()
		if errors.As(err, new(*solver.InputError)) {
			got = refused
		}
		if !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: got %q, want %q", args, got, want)
		}
	}
	t.Setenv(arrayVariable, "1-50")
	if _, err := (&Job{Tasks: 50}).Script(); err == nil || !strings.Contains(err.Error(), arrayVariable) {
		t.Errorf("from the environment: got %v", err)
	}
}

func TestAJobIsNamedWithItsCluster(t *testing.T) {
	for said, want := range map[string][]string{
		"Submitted batch job 4242\n": {"scancel", "4242"},
		"4242\n":                     {"scancel", "4242"},
		"Submitted batch job 4242 on cluster other\n": {"scancel", "-M", "other", "4242"},
		"4242;other\n":                       {"scancel", "-M", "other", "4242"},
		"12 hours of quota are left\n4242\n": {"scancel", "4242"},
	} {
		if got := parseReceipt(said).Cancel; !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", said, got, want)
		}
	}
}

func FuzzArray(f *testing.F) {
	f.Add("[0-15:4,7]%2")
	f.Fuzz(func(t *testing.T, indices string) {
		run, err := (&Job{Tasks: 20, SbatchArgs: []string{"--array", indices}}).shardsRun()
		if err == nil && !slices.Contains(run, true) {
			t.Errorf("%q is accepted, and runs no shard", indices)
		}
	})
}

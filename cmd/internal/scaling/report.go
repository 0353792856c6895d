package scaling

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
)

// Report is the outcome of a benchmark, and the shape of its JSON.
type Report struct {
	Puzzle         solver.Puzzle `json:"puzzle"`
	Settings       []string      `json:"settings"`
	Seed           uint64        `json:"seed"`
	N              int64         `json:"n"`               // boards per setting
	Boards         int64         `json:"boards"`          // in a pass
	TimeoutSeconds float64       `json:"timeout_seconds"` // per board; 0 for none
	Machine        Machine       `json:"machine"`
	Points         []Point       `json:"points"`
	Stages         Stages        `json:"stages"`
	Fit            *Fit          `json:"fit"`              // nil where the points do not allow one
	NoFit          string        `json:"no_fit,omitempty"` // why not
	Warnings       []string      `json:"warnings"`
}

// Point is the measurements at one count of CPUs. Speed-up and efficiency are relative to the first point.
type Point struct {
	CPUs            int       `json:"cpus"`
	BoardsPerSecond float64   `json:"boards_per_second"`
	Interval        Interval  `json:"interval"`
	Speedup         float64   `json:"speedup"`
	SpeedupInterval Interval  `json:"speedup_interval"`
	Efficiency      float64   `json:"efficiency"`
	Seconds         []float64 `json:"seconds"`     // of each repeat
	CPUSeconds      float64   `json:"cpu_seconds"` // the mean of a pass
	Busy            float64   `json:"busy"`        // the share of its CPUs' time that it used
	Timeout         int64     `json:"timeout"`     // boards, in the pass that had the most
	Failed          int64     `json:"failed"`      // likewise
}

// Stages is where one pass spent its time, in seconds summed over goroutines.
type Stages struct {
	CPUs     int     `json:"cpus"`
	Generate float64 `json:"generate"`
	Solve    float64 `json:"solve"`
	Encode   float64 `json:"encode"`
	Write    float64 `json:"write"`
	Serial   float64 `json:"serial"`
	// SerialShare leaves Write out of the whole: a slow disk must not make the share look small.
	SerialShare float64 `json:"serial_share"`
}

func (e *experiment) report(n int64, passes [][]pass, stages pipeline.Stages) *Report {
	r := &Report{N: n, Boards: n * e.settings, Machine: e.machine}
	for i, cpus := range e.counts {
		r.Points = append(r.Points, e.point(cpus, r.Boards, passes[i], passes[0]))
	}
	work := max(stages.Generate+stages.Solve+stages.Encode+stages.Serial, time.Nanosecond)
	r.Stages = Stages{
		CPUs: e.largest(), Generate: stages.Generate.Seconds(), Solve: stages.Solve.Seconds(), Encode: stages.Encode.Seconds(),
		Write: stages.Write.Seconds(), Serial: stages.Serial.Seconds(), SerialShare: stages.Serial.Seconds() / work.Seconds(),
	}
	// CPUs that are missing, or that share a core, would pass for serial work.
	unfair := func(p Point) bool { return p.CPUs > r.Machine.CPUs || r.Machine.sharesCores(p.CPUs) }
	fair := slices.DeleteFunc(slices.Clone(r.Points), unfair)
	switch {
	case len(fair) < 2:
		r.NoFit = "it needs two counts that have a core for each CPU"
	case slices.ContainsFunc(fair, func(p Point) bool { return p.Timeout > 0 }):
		r.NoFit = "timeouts made the work unequal"
	case r.Boards < fewestBoardsPerCPU*int64(fair[len(fair)-1].CPUs):
		r.NoFit = "so few boards leave CPUs idle"
	case r.wasBusy(): // which the fit would take for serial work
		r.NoFit = "the CPUs were partly idle, or busy with other work"
	default:
		r.Fit = fitAmdahl(fair)
	}
	r.Warnings = r.warnings()
	return r
}

func (e *experiment) point(cpus int, boards int64, passes, baseline []pass) Point {
	p := Point{CPUs: cpus}
	var rates, speedups []float64
	var elapsed, used time.Duration
	for i, pass := range passes {
		seconds := pass.Elapsed.Seconds()
		p.Seconds = append(p.Seconds, seconds)
		rates = append(rates, float64(boards)/seconds)
		speedups = append(speedups, baseline[i].Elapsed.Seconds()/seconds)
		elapsed, used = elapsed+pass.Elapsed, used+pass.CPUTime
		p.Timeout, p.Failed = max(p.Timeout, pass.Timeout), max(p.Failed, pass.Failed)
	}
	p.BoardsPerSecond, p.Interval = estimateRatio(rates)
	p.Speedup, p.SpeedupInterval = estimateRatio(speedups)
	p.Efficiency = p.Speedup * float64(e.counts[0]) / float64(cpus)
	p.CPUSeconds = used.Seconds() / float64(len(passes))
	p.Busy = used.Seconds() / elapsed.Seconds() / float64(e.usable(cpus))
	return p
}

// Below these, the figures describe the benchmark rather than the pipeline.
const (
	fewestBoardsPerCPU = 16
	shortestFairPass   = 100 * time.Millisecond
	leastBusy          = 0.8
)

// idlest returns the point at which the pipeline got the least of its CPUs' time.
func (r *Report) idlest() Point {
	return slices.MinFunc(r.Points, func(a, b Point) int { return cmp.Compare(a.Busy, b.Busy) })
}

func (r *Report) wasBusy() bool { return r.idlest().Busy < leastBusy }

func (r *Report) warnings() []string {
	warnings := []string{}
	warn := func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }
	var timeout, failed int64
	for _, p := range r.Points {
		if p.CPUs > r.Machine.CPUs {
			warn("%d CPUs exceed the %d available, so that point runs %d workers on %d", p.CPUs, r.Machine.CPUs, p.CPUs, r.Machine.CPUs)
		} else if r.Machine.sharesCores(p.CPUs) {
			warn("%d CPUs share the %d physical cores, and two on one core are slower than two cores", p.CPUs, r.Machine.Cores)
		}
		timeout, failed = max(timeout, p.Timeout), max(failed, p.Failed)
	}
	if timeout > 0 {
		warn("up to %d of %d boards timed out, so the work was unequal: a timeout takes as long however little it gets done; raise --timeout",
			timeout, r.Boards)
	}
	if failed > 0 {
		warn("up to %d of %d boards failed, and count as done", failed, r.Boards)
	}
	last := r.Points[len(r.Points)-1]
	if slices.Min(last.Seconds) < shortestFairPass.Seconds() {
		warn("a pass took under %v, so starting and saving weigh heavily; raise -n", shortestFairPass)
	}
	switch idlest := r.idlest(); {
	case last.CPUs > 1 && r.Boards < fewestBoardsPerCPU*int64(min(last.CPUs, r.Machine.CPUs)):
		warn("with so few boards, CPUs idle while the last are solved; raise -n")
	case r.wasBusy():
		warn("at %s the pipeline used only %.0f%% of the CPU time; other programs, the disk or a few slow boards took the rest",
			cpusText(idlest.CPUs), 100*idlest.Busy)
	}
	return warnings
}

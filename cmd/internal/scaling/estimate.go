package scaling

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Interval is a 95% confidence interval.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// estimate returns the mean of two or more samples, with its interval by Student's t.
func estimate(samples []float64) (float64, Interval) {
	mean, deviation := stat.MeanStdDev(samples, nil)
	count := float64(len(samples))
	margin := distuv.StudentsT{Sigma: 1, Nu: count - 1}.Quantile(0.975) * stat.StdErr(deviation, count)
	return mean, Interval{mean - margin, mean + margin}
}

// estimateRatio is estimate for the geometric mean, with which the mean of ratios is the ratio of means.
func estimateRatio(samples []float64) (float64, Interval) {
	logs := make([]float64, len(samples))
	for i, sample := range samples {
		logs[i] = math.Log(sample)
	}
	mean, interval := estimate(logs)
	return math.Exp(mean), Interval{math.Exp(interval.Low), math.Exp(interval.High)}
}

// Fit is Amdahl's law, time = serial + parallel/cpus, fitted to the points.
type Fit struct {
	SerialFraction float64    `json:"serial_fraction"`
	Interval       Interval   `json:"interval"`
	Points         int        `json:"points"` // how many were used
	Projection     Projection `json:"projection"`
}

// Projection is the speed-up over one CPU that a fit implies for a count that was not measured.
type Projection struct {
	CPUs     int      `json:"cpus"`
	Speedup  float64  `json:"speedup"`
	Interval Interval `json:"interval"`
}

// fitAmdahl fits each repeat by itself, so the spread of the repeats gives the interval. It needs two points.
func fitAmdahl(points []Point) *Fit {
	var fractions []float64
	for repeat := range points[0].Seconds {
		var inverses, seconds, weights []float64
		for _, p := range points {
			inverses = append(inverses, 1/float64(p.CPUs))
			seconds = append(seconds, p.Seconds[repeat])
			speedup := points[0].Seconds[repeat] / p.Seconds[repeat]
			weights = append(weights, speedup*speedup) // errors are relative
		}
		serial, parallel := stat.LinearRegression(inverses, seconds, weights, false)
		if parallel > 0 {
			fractions = append(fractions, serial/(serial+parallel))
		} else {
			fractions = append(fractions, 1) // more CPUs gained nothing
		}
	}
	mean, interval := estimate(fractions)
	clamp := func(fraction float64) float64 { return max(0, min(fraction, 1)) }
	fit := &Fit{SerialFraction: clamp(mean), Interval: Interval{clamp(interval.Low), clamp(interval.High)}, Points: len(points)}
	cpus := max(64, 4*points[len(points)-1].CPUs)
	speedup := func(serial float64) float64 { return 1 / (serial + (1-serial)/float64(cpus)) }
	fit.Projection = Projection{cpus, speedup(fit.SerialFraction), Interval{speedup(fit.Interval.High), speedup(fit.Interval.Low)}}
	return fit
}

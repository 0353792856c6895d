package cluster

import (
	"math/bits"

	"github.com/boardmill/boardmill/solver/cctv/internal/cycle"
	"github.com/boardmill/boardmill/solver/cctv/internal/network"
	"github.com/boardmill/boardmill/solver/internal/poll"
)

// The first transfers come from the relaxation. Each stand-in wins back what the rows of its cluster charge the node,
// and gets an equal part of the node's slack. So the pieces start about as high as the relaxation's bound.

const settleSteps = 30

// WithAmounts returns the division with its first transfers. It is void if the meter has stopped.
// First the point's prices settle without the cuts that span several clusters, which no piece can make up for.
func (d *Division) WithAmounts(net *network.Network, point *cycle.Point, r *cycle.Relaxation, meter *poll.Meter) *Division {
	r.Load(net, 1, point.Reopened(net), meter)
	r.Confine(d.EdgeHome)
	r.Evaluate()
	if r.Round(settleSteps); meter.Stopped(0) {
		return nil
	}
	charged := map[visit][]int64{} // by state, in fixed point
	standIns := make([]int64, len(net.Nodes))
	for _, t := range d.Transfers {
		charged[visit{t.Node, t.Cluster}] = make([]int64, len(net.StatesOf(net.Nodes[t.Node])))
		standIns[t.Node]++
	}
	r.Charges(func(c cycle.Charge) {
		if sums := charged[visit{c.Node, d.EdgeHome[c.Edge]}]; sums != nil {
			for states := c.States; states != 0; states &= states - 1 {
				sums[bits.TrailingZeros64(states)] += c.Price
			}
		}
	})
	next := d.clone()
	for index, t := range poll.Each(meter, d.Transfers, 300) {
		states := net.StatesOf(net.Nodes[t.Node])
		amounts := make([]int32, len(states))
		for i, charge := range charged[visit{t.Node, t.Cluster}] {
			amounts[i] = nearestUnits(t.slack(states, i, r)/(standIns[t.Node]+1) - charge)
		}
		next.Transfers[index].Amounts = amounts
	}
	return next
}

func nearestUnits(fixed int64) int32 {
	return int32((fixed*Unit + network.One/2) >> network.FractionBits)
}

// slack is the least slack of the states that look like the i-th to the stand-in.
func (t Transfer) slack(states []network.State, i int, r *cycle.Relaxation) int64 {
	slack := r.Slack(t.Node, i)
	for j, other := range states {
		if (other.Flags^states[i].Flags)&t.Seen == 0 {
			slack = min(slack, r.Slack(t.Node, j))
		}
	}
	return slack
}

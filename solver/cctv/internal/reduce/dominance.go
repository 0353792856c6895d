package reduce

import (
	"math/bits"

	"github.com/boardmill/boardmill/solver/cctv/internal/network"
)

// A node can always move from one state to another at the difference of their costs plus, at worst, the weight
// of the flags that it newly raises. If that is never a loss, the first state is not needed.
// A hard edge counts as what the neighbour would lose, by the same reckoning, in giving way.

// risks is the most that raising each flag of a node can cost.
type risks struct {
	byBit  [network.MaxPorts]int32
	barred uint32 // flags that may be impossible to raise
}

func (k *risks) set(flag uint32, weight int64) {
	if weight >= network.Hard {
		k.barred |= flag
	}
	k.byBit[bits.TrailingZeros32(flag)%network.MaxPorts] = int32(min(weight, network.Hard))
}

// within reports whether raising the flags costs at most the saving.
func (k *risks) within(flags uint32, saving int32) bool {
	if flags&k.barred != 0 {
		return false
	}
	for ; flags != 0 && saving >= 0; flags &= flags - 1 {
		saving -= k.byBit[bits.TrailingZeros32(flags)%network.MaxPorts]
	}
	return saving >= 0
}

// admit adds a state to a list in which none dominates another, and keeps it so.
func (k *risks) admit(list []state, s state) []state {
	for i := range list {
		if old := &list[i]; old.Cost <= s.Cost && k.within(old.Flags&^s.Flags, s.Cost-old.Cost) {
			old.Share = min(old.Share+s.Share, network.One)
			return list
		}
	}
	kept := list[:0]
	for _, old := range list {
		if s.Cost <= old.Cost && k.within(s.Flags&^old.Flags, old.Cost-s.Cost) {
			s.Share = min(old.Share+s.Share, network.One)
		} else {
			kept = append(kept, old)
		}
	}
	return append(kept, s)
}

func (r *Reducer) dropDominated(id int32) {
	n := &r.nodes[id]
	states := r.statesOf(n)
	least, most := states[0].Cost, states[0].Cost
	for _, s := range states {
		least, most = min(least, s.Cost), max(most, s.Cost)
	}
	var k risks
	for flags := n.open; flags != 0; flags &= flags - 1 {
		p := r.portAt(n, flags)
		weight := r.ports[p].weight
		if weight >= network.Hard {
			weight = r.softened(p, int64(most-least))
		}
		k.set(flags&-flags, weight)
	}
	kept := states[:0]
	for _, s := range states {
		s.Flags &= n.open
		kept = k.admit(kept, s)
	}
	r.meter.Stopped(5 * len(states) * len(kept))
	if len(kept) < len(states) {
		n.endState, n.touched = n.firstState+int32(len(kept)), true
	}
}

// softened returns a port's weight with each hard edge replaced by the neighbour's loss, or Hard if that is over the limit.
func (r *Reducer) softened(p int32, limit int64) (weight int64) {
	for _, link := range r.links.At(p) {
		far := &r.ports[link.Port]
		switch {
		case far.weight == 0 || far.node == r.ports[p].node:
		case link.Weight < network.Hard:
			weight += int64(link.Weight)
		default:
			weight += r.lossToLower(far, limit-weight)
		}
		if weight > limit {
			return network.Hard
		}
	}
	return weight
}

// lossToLower returns the most that a node can lose by lowering a port's flag, or Hard if that is over the limit.
func (r *Reducer) lossToLower(p *port, limit int64) (worst int64) {
	n, flag := &r.nodes[p.node], uint32(1)<<p.bit
	states := r.statesOf(n)
	for _, from := range states {
		if from.Flags&flag == 0 {
			continue
		}
		best := limit + 1
		for _, to := range states {
			if to.Flags&flag != 0 {
				continue
			}
			loss := int64(to.Cost - from.Cost)
			for raised := to.Flags &^ from.Flags & n.open; raised != 0 && loss < best; raised &= raised - 1 {
				loss += r.ports[r.portAt(n, raised)].weight
			}
			best = min(best, loss)
		}
		r.meter.Stopped(5 * len(states))
		if best > limit {
			return network.Hard
		}
		worst = max(worst, best)
	}
	return worst
}

// wakeRivals queues the neighbours across hard edges, whose dominance depends on this node.
func (r *Reducer) wakeRivals(id int32) {
	n := &r.nodes[id]
	for flags := n.open; flags != 0; flags &= flags - 1 {
		p := r.portAt(n, flags)
		if r.ports[p].weight < network.Hard {
			continue
		}
		for _, link := range r.links.At(p) {
			if far := &r.ports[link.Port]; link.Weight == network.Hard && far.weight > 0 && far.node != id {
				r.changed.push(far.node)
			}
		}
	}
}

// Package anneal finds good solutions of a network by simulated annealing. It proves nothing.
//
// A move gives one node another state. If that claims a camera from a neighbour, the neighbour takes its
// best state without it in the same move. Each port keeps the weight of its edges to raised flags,
// so a move is judged without looking at any edge.
package anneal

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/boardmill/boardmill/solver/cctv/internal/network"
	"github.com/boardmill/boardmill/solver/internal/poll"
)

// Temperatures are in 256ths of a cell. A run cools from above coolest by leastHeat, and by a part of the mean node's weight.
const (
	coolest   = 40
	leastHeat = 64
)

// Heat is that part of the weight, in 24ths.
type Heat int64

// A Mild run keeps the pattern that it starts from, and a Hot one melts it.
const (
	Mild Heat = 1
	Hot  Heat = 8
)

// Annealer holds the buffers of one run at a time. The zero value is ready.
type Annealer struct {
	net     *network.Network
	unit    int64
	meter   *poll.Meter
	links   network.Links
	random  rand.PCG
	field   []int64 // by port: what raising its flag costs
	current []int32 // by node
	cost    int64
	best    []int32
	unsaved []int32 // nodes moved since best was current; no more are listed than there are nodes
	moves   []move
}

type move struct{ node, state int32 }

// Bytes is the memory that an Annealer needs for a network.
func Bytes(shape network.Shape) int64 {
	return shape.LinksBytes() + shape.Bytes(network.Footprint{Node: 3 * network.Index, Port: network.Long})
}

// Schedule describes a run.
type Schedule struct {
	Unit int64 // the cost of one cell
	Goal int64 // a cost that ends the run
	Work int64
	Heat Heat
}

// Run starts from the states of greatest share, and cools for about the schedule's work.
// It returns the best solution met, valid until the next Run, or nil if the meter stopped it before it had any.
// The cost is Hard or more if that solution breaks a hard edge.
func (a *Annealer) Run(net *network.Network, schedule Schedule, meter *poll.Meter) (solution []int32, cost int64) {
	a.net, a.meter, a.unit = net, meter, schedule.Unit
	a.random.Seed(uint64(schedule.Work), uint64(net.Size()))
	if !a.links.Index(net, meter) || !a.start() {
		return nil, network.Hard
	}
	cost = a.cost
	a.best = append(a.best[:0], a.current...)
	a.unsaved = network.Resize(a.unsaved, len(net.Nodes))[:0]
	span := a.span(schedule.Heat)
	end := meter.Work() + schedule.Work
	for cooled := false; !cooled && cost > schedule.Goal; {
		left := end - meter.Work()
		temperature := coolest*a.unit + span*(left*256/max(schedule.Work, 1))/256
		cooled = left <= 0
		if cooled {
			temperature = 0 // the last sweep is a plain descent
		}
		for id, n := range net.Nodes {
			a.try(int32(id), temperature)
			if a.cost < cost {
				cost = a.cost
				a.save()
			}
			if meter.Stopped(30 + 8*int(n.EndState-n.FirstState)) {
				return a.best, cost
			}
		}
	}
	return a.best, cost
}

// span is the range of temperatures to cool through.
func (a *Annealer) span(heat Heat) int64 {
	var weight int64
	for _, edge := range a.net.Edges {
		if edge.Weight < network.Hard {
			weight += int64(edge.Weight)
		}
	}
	return leastHeat*a.unit + 256*weight*int64(heat)/int64(24*len(a.net.Nodes))
}

func (a *Annealer) start() bool {
	net := a.net
	a.field = network.Zeroed(a.field, len(net.Ports))
	a.current = network.Resize(a.current, len(net.Nodes))
	a.cost = 0
	for id, n := range net.Nodes {
		best, bestRank := n.FirstState, int64(math.MaxInt64)
		for s := n.FirstState; s < n.EndState; s++ {
			// The share decides, unless the state would break a hard edge.
			rank := a.price(n, s) - 256*int64(net.States[s].Share)
			if rank < bestRank {
				best, bestRank = s, rank
			}
		}
		a.cost += a.price(n, best)
		a.current[id] = best
		a.spread(n, net.States[best].Flags, 1)
		if a.meter.Stopped(8 * int(n.EndState-n.FirstState)) {
			return false
		}
	}
	return true
}

// price is what a state costs beside the neighbours' current ones.
func (a *Annealer) price(n network.Node, state int32) int64 {
	s := &a.net.States[state]
	price, field := int64(s.Cost), a.field[n.FirstPort:]
	for flags := s.Flags; flags != 0; flags &= flags - 1 {
		price += field[bits.TrailingZeros32(flags)]
	}
	return price
}

// spread adds the flags' edges to the neighbours' fields, or with sign -1 takes them out.
func (a *Annealer) spread(n network.Node, flags uint32, sign int64) {
	for ; flags != 0; flags &= flags - 1 {
		links := a.links.At(n.FirstPort + int32(bits.TrailingZeros32(flags)))
		for _, link := range links {
			a.field[link.Port] += sign * int64(link.Weight)
		}
		a.meter.Charge(5 + len(links))
	}
}

// swap makes a move and returns the one that undoes it.
func (a *Annealer) swap(m move) move {
	n, old := a.net.Nodes[m.node], a.current[m.node]
	from, to := a.net.States[old].Flags, a.net.States[m.state].Flags
	a.cost += a.price(n, m.state) - a.price(n, old)
	a.spread(n, from&^to, -1)
	a.spread(n, to&^from, 1)
	a.current[m.node] = m.state
	if len(a.unsaved) < len(a.current) {
		a.unsaved = append(a.unsaved, m.node)
	}
	return move{m.node, old}
}

func (a *Annealer) save() {
	if len(a.unsaved) == len(a.current) {
		copy(a.best, a.current)
	} else {
		for _, id := range a.unsaved {
			a.best[id] = a.current[id]
		}
	}
	a.unsaved = a.unsaved[:0]
}

// try proposes a random state for a node, and takes it if the cost rises by no more than a random allowance.
func (a *Annealer) try(id int32, temperature int64) {
	n, random := a.net.Nodes[id], a.random.Uint64()
	count := n.EndState - n.FirstState
	// The low 16 bits pick one of the other states.
	state := n.FirstState + int32(uint64(uint16(random))*uint64(count-1)>>16)
	if state >= a.current[id] {
		state++
	}
	if state == n.EndState {
		return
	}
	allowance := temperature * exponential(random) / (256 * 256)
	price := a.price(n, state)
	rise := price%network.Hard - a.price(n, a.current[id])
	if rise > allowance {
		return
	}
	a.moves = append(a.moves[:0], move{id, state})
	if price >= network.Hard && rise+a.evict(n, state) > allowance {
		return
	}
	before := a.cost
	for i, m := range a.moves {
		a.moves[i] = a.swap(m)
	}
	if a.cost-before > allowance {
		for i := len(a.moves) - 1; i >= 0; i-- {
			a.swap(a.moves[i])
		}
	}
}

// exponential makes a variate in 256ths from the upper 48 bits of a random number. Leading zeros are its whole part,
// and a uniform byte its fraction. That is nearly exponential, without a logarithm.
func exponential(random uint64) int64 {
	return 256*int64(bits.LeadingZeros64(random)) + int64(uint8(random>>16))
}

// evict lists the moves by which the neighbours would give way to a state, and estimates what they cost.
func (a *Annealer) evict(n network.Node, state int32) (rise int64) {
	net := a.net
	for flags := net.States[state].Flags; flags != 0; flags &= flags - 1 {
		port := n.FirstPort + int32(bits.TrailingZeros32(flags))
		if a.field[port] < network.Hard {
			continue
		}
		for _, link := range a.links.At(port) {
			id := net.Ports[link.Port].Node
			rival := net.Nodes[id]
			flag := uint32(1) << (link.Port - rival.FirstPort)
			if link.Weight < network.Hard || net.States[a.current[id]].Flags&flag == 0 {
				continue
			}
			best, least := a.current[id], int64(256*network.Hard)
			for s := rival.FirstState; s < rival.EndState; s++ {
				if net.States[s].Flags&flag == 0 {
					price := a.price(rival, s)
					if price < least {
						best, least = s, price
					}
				}
			}
			a.meter.Charge(5 * int(rival.EndState-rival.FirstState))
			a.moves = append(a.moves, move{id, best})
			rise += least - a.price(rival, a.current[id])%network.Hard
		}
	}
	return rise
}

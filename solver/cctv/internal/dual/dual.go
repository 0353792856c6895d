// Package dual proves lower bounds on a network by putting a price on each edge.
//
// For flags x and y and any price from 0 to the weight, weight*x*y >= price*(x+y-1). So each node may pay
// the prices of the flags that it raises and choose alone: the sum of those least payments, less the
// sum of the prices, is a lower bound. The best prices give the bound of the linear relaxation. They are
// sought by primal-dual hybrid gradient steps, but any prices are valid, and the sums are exact integers.
package dual

import (
	"math"
	"math/bits"

	"github.com/boardmill/boardmill/solver/cctv/internal/network"
	"github.com/boardmill/boardmill/solver/internal/poll"
)

const (
	one      = network.One
	maxPrice = 1 << 30
)

var (
	roundSteps = network.Tune("RS", 8)
	priceStep  = network.Tune("G", 16)
	shareStep  = network.Tune("P", 16)
	hardDiv    = network.Tune("HD", 4)
	margin     = int32(network.Tune("MG", 2)) * one / 16
	Steps      int
)

// Bounder holds the working arrays of one network at a time. The zero value is ready.
type Bounder struct {
	net     *network.Network
	ports   []port
	nodes   []node
	payment []int64 // by state: its cost and the prices of its flags
	active  []activeEdge
	moved   []int64
	lookahead
}

type port struct {
	load int64 // the sum of its edges' prices
	mass int32 // the sum of the shares that raise it
	lead int32 // mass, extrapolated one step
}

type node struct {
	least    int64 // payment
	step     int64
	hardStep int32
}

// activeEdge is an edge that has a price or may soon get one.
type activeEdge struct {
	a, b, price, limit, step, index int32
}

// Ceil rounds a fixed-point bound up to a cost.
func Ceil(bound int64) int64 { return (bound + one - 1) >> network.FractionBits }

// Start takes up a network with the prices and shares that it holds, and returns their fixed-point bound.
func (b *Bounder) Start(net *network.Network, meter *poll.Meter) int64 {
	b.net = net
	b.ports = network.Zeroed(b.ports, len(net.Ports))
	b.nodes = network.Zeroed(b.nodes, len(net.Nodes))
	b.payment = network.Resize(b.payment, len(net.States))
	b.active = network.Resize(b.active, len(net.Edges))
	var bound int64
	for _, edge := range net.Edges {
		b.ports[edge.A].load += int64(edge.Price)
		b.ports[edge.B].load += int64(edge.Price)
		bound -= int64(edge.Price)
		if edge.Weight < network.Hard {
			b.nodes[net.Ports[edge.A].Node].hardStep += edge.Weight
			b.nodes[net.Ports[edge.B].Node].hardStep += edge.Weight
		}
	}
	meter.Stopped(3 * len(net.Edges))
	return bound + b.moveShares(meter)
}

// Round takes a few steps, stores the prices and shares in the network and returns their fixed-point bound.
// If the meter stops it, the bound is void.
func (b *Bounder) Round(meter *poll.Meter) (bound int64) {
	b.activate()
	meter.Stopped(2 * len(b.net.Edges))
	for range roundSteps {
		Steps++
		bound = -b.movePrices()
		bound += b.moveShares(meter)
		if meter.Stopped(2 * len(b.active)) {
			return 0
		}
	}
	for _, edge := range b.active {
		b.net.Edges[edge.index].Price = edge.price
	}
	return bound
}

// activate picks the edges to work on, and sets step sizes that keep the iteration stable on them.
func (b *Bounder) activate() {
	net, ports, nodes := b.net, b.ports, b.nodes
	b.active = b.active[:0]
	for i := range nodes {
		nodes[i].step = 0
	}
	for i, edge := range net.Edges {
		if edge.Price == 0 && ports[edge.A].mass+ports[edge.B].mass <= one-margin {
			continue
		}
		near, far := &nodes[net.Ports[edge.A].Node], &nodes[net.Ports[edge.B].Node]
		scale := edge.Weight
		if scale == network.Hard {
			scale = 1 + (near.hardStep+far.hardStep)/int32(2*hardDiv)
		}
		step := min(scale, 1<<10) * int32(priceStep*one/16)
		near.step += int64(step)
		far.step += int64(step)
		limit := int32(min(int64(edge.Weight)*one, maxPrice))
		b.active = append(b.active, activeEdge{edge.A, edge.B, edge.Price, limit, step, int32(i)})
	}
	for i := range nodes {
		nodes[i].step = int64(shareStep) * one * one / 16 / max(nodes[i].step, int64(priceStep*one/16))
	}
}

// movePrices raises the price of each edge whose masses add up to more than one, and lowers the others.
// It returns the sum of the prices.
func (b *Bounder) movePrices() (total int64) {
	ports := b.ports
	for i := range b.active {
		edge := &b.active[i]
		near, far := &ports[edge.a], &ports[edge.b]
		old := int64(edge.price)
		price := old + int64(edge.step)*int64(near.lead+far.lead-one)>>network.FractionBits
		price = min(max(price, 0), int64(edge.limit))
		edge.price = int32(price)
		near.load += price - old
		far.load += price - old
		total += price
	}
	return total
}

// moveShares shifts each node's shares toward its cheaper states. It returns the sum of the least payments.
func (b *Bounder) moveShares(meter *poll.Meter) (total int64) {
	for id, n := range b.net.Nodes {
		states, ports := b.net.StatesOf(n), b.ports[n.FirstPort:n.EndPort]
		payment := b.payment[n.FirstState:n.EndState]
		least := int64(math.MaxInt64)
		for i, s := range states {
			sum := int64(s.Cost) << network.FractionBits
			for flags := s.Flags; flags != 0; flags &= flags - 1 {
				sum += ports[bits.TrailingZeros32(flags)].load
			}
			payment[i], least = sum, min(least, sum)
		}
		b.nodes[id].least = least
		total += least
		b.moved = network.Resize(b.moved, len(states))
		moved, step := b.moved, b.nodes[id].step
		for i, s := range states {
			moved[i] = int64(s.Share) - (payment[i]-least)*step>>network.FractionBits
		}
		level := waterLevel(moved)
		for i := range ports {
			ports[i].lead, ports[i].mass = -ports[i].mass, 0
		}
		for i := range states {
			share := int32(max(moved[i]-level, 0))
			if states[i].Share = share; share > 0 {
				for flags := states[i].Flags; flags != 0; flags &= flags - 1 {
					ports[bits.TrailingZeros32(flags)].mass += share
				}
			}
		}
		for i := range ports {
			ports[i].lead += 2 * ports[i].mass
		}
		if meter.Stopped(20 + 8*len(states)) {
			break
		}
	}
	return total
}

// waterLevel returns the level above which the values add up to one: the projection onto the simplex.
func waterLevel(values []int64) int64 {
	level := values[0]
	for _, v := range values {
		level = max(level, v)
	}
	level -= one
	for before := int64(1); ; {
		var sum, count int64
		for _, v := range values {
			above := (level - v) >> 63
			sum += (v - level) & above
			count -= above
		}
		if count == before || sum <= one {
			return level
		}
		level, before = level+int64(uint32(sum-one)/uint32(count)), count
	}
}

// Mass returns the part of its node's shares that raises a port, from 0 to One.
func (b *Bounder) Mass(port int32) int32 { return b.ports[port].mass }

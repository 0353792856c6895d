package checker

import (
	"encoding/binary"
	"math"
	"testing"
)

// script reads any bytes as a proof. Most of its steps are well formed and some are not.
// Once the bytes run out it forks to the end, so that the bounds are tight, and one that is too high shows.
type script struct {
	t     *testing.T
	bytes []byte
	// optimum, if set, is held against the bound of every problem.
	optimum func(Network) int64
}

func (s *script) byte() int {
	if len(s.bytes) == 0 {
		return 0
	}
	b := s.bytes[0]
	s.bytes = s.bytes[1:]
	return int(b)
}

// number is usually one of the given ones, and now and then extreme, or anything.
func (s *script) number(usual func(int) int64) int64 {
	switch b := s.byte(); b {
	case 255:
		return [...]int64{-1, math.MaxInt64, math.MinInt64, math.MaxUint32, math.MaxInt32, math.MinInt32, Infinite}[s.byte()%7]
	case 254:
		var word [8]byte
		s.bytes = s.bytes[copy(word[:], s.bytes):]
		return int64(binary.LittleEndian.Uint64(word[:]))
	default:
		return usual(b)
	}
}

func (s *script) index(length int) int {
	return int(s.number(func(b int) int64 { return int64(b % max(length, 1)) }))
}

func (s *script) price() uint32 {
	return uint32(s.number(func(b int) int64 { return int64(b%5) * PriceUnit / 4 }))
}

func (s *script) Frees(int, Axis) bool { return s.byte() >= 230 }

// Prove goes on after a step is refused, which must have left no trace.
func (s *script) Prove(p Problem, target int64) error {
	if p.Lower() == Infinite {
		return nil // a side with no solution, whose network is still its parent's
	}
	whole := p.Network()
	for isDone := false; !isDone; {
		net := p.Network()
		switch step := s.byte() % 8; step {
		case 0:
			s.exhaust(p)
			isDone = true
		case 1:
			_ = p.Fork(Flag{s.index(len(net.Nodes)), s.index(20)}, func(down, up Problem) error { return s.proveAll(down, up) })
			isDone = true
		case 2:
			_ = p.Split(func(_ int64, parts []Problem) error { return s.proveAll(parts...) })
			isDone = true
		case 3:
			isDone = p.Divide(s.division(net), func(pieces []Problem) error { return s.proveAll(pieces...) }) == nil
		default:
			cutoff := s.number(func(b int) int64 { return max(target, p.Lower()) + int64(b%4) })
			_ = p.Bound(s.prices(net, step > 5), cutoff)
		}
	}
	if s.optimum != nil && p.Lower() > s.optimum(whole) {
		s.t.Fatalf("the bound is %d, and the optimum %d, of %v", p.Lower(), s.optimum(whole), whole)
	}
	return nil
}

func (s *script) proveAll(problems ...Problem) error {
	for _, p := range problems {
		target := p.Lower() + int64(s.byte()%8)
		if s.optimum != nil {
			target = s.optimum(p.Network())
		}
		_ = s.Prove(p, target)
	}
	return nil
}

func (s *script) exhaust(p Problem) {
	_ = p.Split(func(_ int64, parts []Problem) error {
		for _, part := range parts {
			_ = part.Fork(part.Network().Edges[0].A, func(down, up Problem) error {
				for _, side := range []Problem{down, up} {
					if side.Lower() < Infinite {
						s.exhaust(side)
					}
				}
				return nil
			})
		}
		return nil
	})
}

func (s *script) prices(net Network, hasCuts bool) (prices Prices) {
	for range len(net.Edges) + s.byte()/255 {
		prices.Edges = append(prices.Edges, s.price())
	}
	for hasCuts && len(net.Edges) > 0 && s.byte()%4 > 0 {
		prices.Cuts = append(prices.Cuts, Cut{s.price(), s.walk(net)})
	}
	return prices
}

// walk wanders until it is back where it began. One that is not is usually left out.
func (s *script) walk(net Network) (hops []Hop) {
	start := net.Edges[s.byte()%len(net.Edges)].A.Node
	for at := start; len(hops) < 6; {
		var ways []Hop
		for i, edge := range net.Edges {
			if edge.A.Node == at || edge.B.Node == at {
				ways = append(ways, Hop{Edge: i, Backward: edge.B.Node == at, Either: s.byte()%2 == 1})
			}
		}
		hop := ways[s.byte()%len(ways)]
		_, far := net.Edges[hop.Edge].from(at)
		hop.Edge = int(s.number(func(int) int64 { return int64(hop.Edge) }))
		hops, at = append(hops, hop), far.Node
		if at == start {
			return hops
		}
	}
	if s.byte() < 200 {
		return nil
	}
	return hops
}

func (s *script) division(net Network) Division {
	d := Division{Transfers: map[Transfer]int32{}}
	pieces := min(3, len(net.Nodes))
	for node, states := range net.Nodes {
		d.NodeHomes = append(d.NodeHomes, s.index(pieces))
		for _, state := range states {
			amount := s.number(func(b int) int64 { return int64(b%9-4) * Scale / 4 })
			d.Transfers[Transfer{node, s.byte() % pieces, state.Flags}] = int32(amount)
		}
	}
	for range len(net.Edges) + s.byte()/255 {
		d.EdgeHomes = append(d.EdgeHomes, s.index(pieces))
	}
	return d
}

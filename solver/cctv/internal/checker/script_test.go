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
	whole := p.Network()
	for isDone := false; !isDone; {
		net := p.Network()
		switch step := s.byte() % 9; step {
		case 0:
			s.exhaust(p)
			isDone = true
		case 1:
			s.fork(p, Flag{s.index(len(net.Nodes)), s.index(20)})
			isDone = true
		case 2:
			_ = p.Split(s.reduce, func(_ int64, parts []Problem) error { return s.proveAll(parts...) })
			isDone = true
		case 3:
			isDone = p.Divide(s.pieces(net), func(pieces []Problem) error { return s.proveAll(pieces...) }) == nil
		case 4:
			p.Propagate()
		default:
			cutoff := s.number(func(b int) int64 { return max(target, p.Lower()) + int64(b%4) })
			prices, cuts := s.prices(net, step > 6)
			_ = p.Bound(prices, cuts, cutoff)
		}
	}
	if s.optimum != nil && p.Lower() > s.optimum(whole) {
		s.t.Fatalf("the bound is %d, and the optimum %d, of %v", p.Lower(), s.optimum(whole), whole)
	}
	return nil
}

// fork does not hold the bound of a side with no state against its network, which is still its parent's.
func (s *script) fork(p Problem, flag Flag) {
	_ = p.Fork(flag, func(down, up Problem) error {
		for i, side := range []Problem{down, up} {
			optimum := s.optimum
			if !canBe(p.net.Nodes[flag.Node], flag, i == 1) {
				s.optimum = nil
			}
			_ = s.proveAll(side)
			s.optimum = optimum
		}
		return nil
	})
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

// reduce applies any rules to any numbers.
func (s *script) reduce(r Reducer, nodes int) {
	for range s.byte() % 32 {
		switch node := s.index(nodes); s.byte() % 4 {
		case 0:
			r.Settle(node)
		case 1:
			r.DropDominated(node)
		case 2:
			r.Merge(node, s.index(nodes), s.index(maxStates))
		case 3:
			_, edges := r.Size(node)
			far, _ := r.Neighbour(node, s.index(edges))
			r.Merge(node, far, s.index(8))
		}
	}
}

// reduceFully leaves no edge that could be settled, and so a fork on any edge makes progress.
func reduceFully(r Reducer, nodes int) {
	for isChanged := true; isChanged; {
		isChanged = false
		for node := range nodes {
			hasDropped, hasSettled := r.DropDominated(node), r.Settle(node) != nil
			far, _ := r.Neighbour(node, 0)
			isChanged = r.Merge(node, far, 4) || hasDropped || hasSettled || isChanged
		}
	}
}

func (s *script) exhaust(p Problem) {
	_ = p.Split(reduceFully, func(_ int64, parts []Problem) error {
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

func (s *script) prices(net Network, hasCuts bool) (prices []uint32, cuts []Cut) {
	for range len(net.Edges) + s.byte()/255 {
		prices = append(prices, s.price())
	}
	for hasCuts && len(net.Edges) > 0 && s.byte()%4 > 0 {
		cuts = append(cuts, Cut{s.price(), s.walk(net)})
	}
	return prices, cuts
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
		_, far := hop.ends(net)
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

// pieces usually gives each edge to one piece, and shares each cost out among the copies with little rest.
func (s *script) pieces(net Network) []Piece {
	pieces := make([]Piece, 1+s.byte()%3)
	for i := range len(net.Edges) + s.byte()/255 {
		for range 1 + s.byte()/250 {
			piece := &pieces[s.byte()%len(pieces)]
			piece.Edges = append(piece.Edges, int(s.number(func(int) int64 { return int64(i) })))
		}
	}
	for node, states := range net.Nodes {
		for i := range pieces {
			c := Copy{Node: int(s.number(func(int) int64 { return int64(node) }))}
			for _, state := range states {
				share := state.Cost * Scale / int64(len(pieces))
				c.Costs = append(c.Costs, int32(s.number(func(b int) int64 { return share + int64((b+1)%3-1)*Scale/4 })))
			}
			pieces[i].Copies = append(pieces[i].Copies, c)
		}
	}
	return pieces
}

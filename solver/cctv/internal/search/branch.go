package search

import (
	"github.com/boardmill/boardmill/solver/cctv/internal/dual"
	"github.com/boardmill/boardmill/solver/cctv/internal/network"
)

var mode = network.Tune("BM", 0)

type brancher struct {
	history []record // by port name
	overall record
	stakes  [][2]int64
}

// record is what lowering and raising a flag have gained, beside what was expected.
type record struct {
	gained, expected [2]int64
}

// branch searches both sides of one flag.
func (s *Searcher) branch(net *network.Network, depth int, bound, cutoff int64) int64 {
	l := s.levels[depth]
	port, expected := s.choose(net, l.dropped)
	if port < 0 {
		cost, _ := s.descend(net, depth, l.dropped, cutoff)
		return cost
	}
	n := net.Nodes[net.Ports[port].Node]
	flag := uint32(0)
	if s.bounder.Mass(port) > network.One/2 {
		flag = 1
	}
	for range 2 {
		l.side = append(l.side[:0], l.dropped...)
		for i := n.FirstState; i < n.EndState; i++ {
			l.side[i] = l.side[i] || net.States[i].Flags>>(port-n.FirstPort)&1 != flag
		}
		cost, sideBound := s.descend(net, depth, l.side, cutoff)
		gain := max(0, min(sideBound, cutoff*network.One)-bound)
		if cutoff = cost; s.mustStop() || dual.Ceil(bound) >= cutoff {
			break
		}
		for _, r := range [2]*record{&s.history[net.Ports[port].Name], &s.overall} {
			r.gained[flag] += gain
			r.expected[flag] += expected[flag]
		}
		flag ^= 1
	}
	return cutoff
}

func (s *Searcher) choose(net *network.Network, dropped []bool) (best int32, expected [2]int64) {
	const one = network.One
	s.stakes = network.Zeroed(s.stakes, len(net.Ports))
	for _, edge := range net.Edges {
		a, b := int64(s.bounder.Mass(edge.A)), int64(s.bounder.Mass(edge.B))
		price := int64(edge.Price)
		w := int64(edge.Weight) * one
		if edge.Weight == network.Hard {
			w = 2 * price
		}
		s.stakes[edge.A][0] += price * (one - b) >> 16
		s.stakes[edge.B][0] += price * (one - a) >> 16
		s.stakes[edge.A][1] += (w - price) * b >> 16
		s.stakes[edge.B][1] += (w - price) * a >> 16
	}
	best = -1
	bestScore := -1.0
	for _, n := range net.Nodes {
		always, ever := ^uint32(0), uint32(0)
		for i := n.FirstState; i < n.EndState; i++ {
			if !dropped[i] {
				always &= net.States[i].Flags
				ever |= net.States[i].Flags
			}
		}
		var nodeStake int64
		for p := n.FirstPort; p < n.EndPort; p++ {
			x := int64(s.bounder.Mass(p))
			nodeStake += (s.stakes[p][0]*x + s.stakes[p][1]*(one-x)) >> 16 * min(x, one-x) >> 15
		}
		for p := n.FirstPort; p < n.EndPort; p++ {
			if (ever&^always)>>(p-n.FirstPort)&1 == 0 {
				continue
			}
			x := int64(s.bounder.Mass(p))
			var e [2]int64
			switch mode & 3 {
			case 0:
				e = [2]int64{s.stakes[p][0] * x >> 16, s.stakes[p][1] * (one - x) >> 16}
			case 1:
				e = [2]int64{nodeStake * x >> 16, nodeStake * (one - x) >> 16}
			case 2:
				t := s.stakes[p][0] + s.stakes[p][1]
				e = [2]int64{t * x >> 16, t * (one - x) >> 16}
			case 3:
				// what the flag does to all of the node's ports
				var joint [32]int64
				for i := n.FirstState; i < n.EndState; i++ {
					if st := net.States[i]; st.Share > 0 && st.Flags>>(p-n.FirstPort)&1 != 0 {
						for j := range n.EndPort - n.FirstPort {
							joint[j] += int64(st.Share) * int64(st.Flags>>j&1)
						}
					}
				}
				if x > 256 && x < one-256 {
					for j := range n.EndPort - n.FirstPort {
						q := n.FirstPort + j
						m := int64(s.bounder.Mass(q))
						up := joint[j]*one/x - m
						dn := (m-joint[j])*one/(one-x) - m
						t := s.stakes[q][0] + s.stakes[q][1]
						e[1] += t * max(up, -up) >> 16
						e[0] += t * max(dn, -dn) >> 16
					}
				}
			}
			score := 1.0
			h := &s.history[net.Ports[p].Name]
			for f := range 2 {
				e[f]++
				g := float64(e[f])
				if mode&4 != 0 {
					avg := float64(s.overall.gained[f]+one) / float64(s.overall.expected[f]+one)
					g *= (float64(h.gained[f]) + avg*g) / (float64(h.expected[f]) + g)
				}
				score *= g
			}
			if x < one/50 || x > one-one/50 {
				score /= 1000
			}
			if score > bestScore {
				best, bestScore, expected = p, score, e
			}
		}
	}
	s.meter.Stopped(6 * net.Size())
	return best, expected
}

package search

import "github.com/boardmill/boardmill/solver/cctv/internal/network"

// Promise ranks a split on a port's flag, and is above 0. To lift the bound on both sides,
// the port needs much at stake, and much mass that must move on each.
func Promise(stake int64, mass int32) int64 {
	up := min(int64(mass), one)
	return 1 + (stake+1)*(up*(one-up)/one)
}

// fork is a split on one port's flag.
type fork struct {
	port  int32
	first uint32 // the likelier flag
}

// exclude calls drop for each state that does not set the port's flag as given.
func (f fork) exclude(net *network.Network, flag uint32, drop func(state int32)) {
	n := net.Nodes[net.Ports[f.port].Node]
	for i := n.FirstState; i < n.EndState; i++ {
		if net.States[i].Flags>>(f.port-n.FirstPort)&1 != flag {
			drop(i)
		}
	}
}

// choose reports false if the states that are not dropped agree on every flag.
func (s *Searcher) choose(net *network.Network, dropped []bool) (best fork, ok bool) {
	s.setStakes(net)
	var most int64
	for _, n := range net.Nodes {
		always, ever := ^uint32(0), uint32(0)
		for i := n.FirstState; i < n.EndState; i++ {
			if !dropped[i] {
				always &= net.States[i].Flags
				ever |= net.States[i].Flags
			}
		}
		for p := n.FirstPort; p < n.EndPort; p++ {
			if (ever&^always)>>(p-n.FirstPort)&1 == 0 {
				continue
			}
			mass := s.bounder.Mass(p)
			if promise := Promise(s.stakes[p], mass); promise > most {
				best, most = fork{port: p, first: uint32(min(2*mass/one, 1))}, promise
			}
		}
	}
	s.meter.Charge(3 * net.Size())
	return best, most > 0
}

func (s *Searcher) setStakes(net *network.Network) {
	s.stakes = network.Zeroed(s.stakes, len(net.Ports))
	for _, edge := range net.Edges {
		bothDown := int64(edge.Price)
		bothUp := int64(edge.Weight)*one - bothDown
		if edge.Weight == network.Hard {
			bothUp = 0 // the neighbour gives way instead
		}
		s.stakes[edge.A] += bothDown + (bothUp-bothDown)*int64(s.bounder.Mass(edge.B))>>network.FractionBits
		s.stakes[edge.B] += bothDown + (bothUp-bothDown)*int64(s.bounder.Mass(edge.A))>>network.FractionBits
	}
}

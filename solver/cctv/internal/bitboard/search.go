package bitboard

// exhaustLimit is the number of combinations up to which trying them all is faster than branching.
var exhaustLimit = 256

// search is branch and bound, with reduction at every node. It changes p.
func (s *Solver) search(p *position) {
	s.nodes++
	if !s.reduce(p) {
		return
	}
	floor, branch := s.survey(p)
	if floor >= s.fewestBlind {
		return
	}
	if p.combinations(exhaustLimit) <= exhaustLimit {
		s.exhaust(p)
		return
	}

	c := p.choices[branch]
	p.open--
	p.choices[branch] = p.choices[p.open]
	var child position // outside the loop, so that it stays on the stack
	for c.options != 0 && floor < s.fewestBlind {
		if s.nodes >= s.maxNodes && s.fewestBlind != unsolved {
			s.gaveUp = true
			return
		}
		option, _ := s.judge(c, p.blind, p.blind) // the one that sees most
		c.options &^= 1 << option
		child = *p
		s.take(&child, c.camera, option)
		s.search(&child)
	}
}

// survey returns a lower bound on the blind spots, and the index of the choice to branch on.
func (s *Solver) survey(p *position) (floor, branch int) {
	var reached, shared uint64
	for _, c := range p.choices[:p.open] {
		cells := s.reach(c)
		shared |= reached & cells
		reached |= cells
	}
	shared &= p.blind
	var gains, privateGains, halfGains, stake int
	for i, c := range p.choices[:p.open] {
		rays, inversion := &s.rays[c.camera%maxCells], s.inversion(c.camera)
		var gain, privateGain, halfGain int
		for option, ray := range rays {
			view := (ray ^ inversion) & p.blind & -uint64(c.options>>option&1)
			all, private := count(view), count(view&^shared)
			gain, privateGain, halfGain = max(gain, all), max(privateGain, private), max(halfGain, all+private)
		}
		gains, privateGains, halfGains = gains+gain, privateGains+privateGain, halfGains+halfGain
		if gain > stake {
			stake, branch = gain, i
		}
	}
	return count(p.blind) - min(gains, privateGains+count(shared), (halfGains+count(shared))/2), branch
}

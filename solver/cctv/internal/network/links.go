package network

import "github.com/boardmill/boardmill/solver/internal/poll"

// Link is an edge as one of its ports sees it.
type Link struct {
	Port   int32 // the far end
	Weight int32
	Price  int32
}

// Links lists the edges at each port.
type Links struct {
	start []int32
	links []Link
}

// Index lists the network's edges by port. It reports false if the meter stopped it.
func (l *Links) Index(net *Network, meter *poll.Meter) bool {
	start := Zeroed(l.start, len(net.Ports)+2)
	links := Resize(l.links, 2*len(net.Edges))
	l.start, l.links = start, links
	for _, edge := range net.Edges {
		start[edge.A+2]++
		start[edge.B+2]++
	}
	for port := 2; port < len(start); port++ {
		start[port] += start[port-1]
	}
	const batch = 4096
	for i, edge := range net.Edges {
		if i%batch == 0 && meter.Stopped(8*min(batch, len(net.Edges)-i)) {
			return false
		}
		links[start[edge.A+1]] = Link{edge.B, edge.Weight, edge.Price}
		start[edge.A+1]++
		links[start[edge.B+1]] = Link{edge.A, edge.Weight, edge.Price}
		start[edge.B+1]++
	}
	return true
}

// At returns the edges at a port.
func (l *Links) At(port int32) []Link { return l.links[l.start[port]:l.start[port+1]] }

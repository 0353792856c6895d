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
	l.start = Zeroed(l.start, len(net.Ports)+2)
	start := l.start
	for _, edge := range poll.Each(meter, net.Edges, 2) {
		start[edge.A+2]++
		start[edge.B+2]++
	}
	if meter.Stopped(0) {
		return false
	}
	for port := 2; port < len(start); port++ {
		start[port] += start[port-1]
	}
	l.links = Resize(l.links, 2*len(net.Edges))
	links := l.links
	for _, edge := range poll.Each(meter, net.Edges, 6) {
		links[start[edge.A+1]] = Link{edge.B, edge.Weight, edge.Price}
		start[edge.A+1]++
		links[start[edge.B+1]] = Link{edge.A, edge.Weight, edge.Price}
		start[edge.B+1]++
	}
	return !meter.Stopped(0)
}

// At returns the edges at a port.
func (l *Links) At(port int32) []Link { return l.links[l.start[port]:l.start[port+1]] }

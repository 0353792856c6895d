package network

// Budget counts the memory that the work on one board may take. It goes by the sizes asked for,
// not by the buffers at hand, so that a board's result never depends on the boards before it.
type Budget struct {
	Limit, Taken int64
}

// Take reserves bytes, unless that would pass the limit.
func (b *Budget) Take(bytes int64) bool {
	if b.Taken+bytes > b.Limit {
		return false
	}
	b.Taken += bytes
	return true
}

// Shape counts the elements of a network, or the bytes that some job needs for each.
type Shape struct{ Nodes, States, Ports, Edges int }

// Shape counts the network's elements.
func (n *Network) Shape() Shape {
	return Shape{len(n.Nodes), len(n.States), len(n.Ports), len(n.Edges)}
}

// Bytes is the memory for a job that needs so many bytes for each element.
func (s Shape) Bytes(each Shape) int64 {
	return int64(s.Nodes)*int64(each.Nodes) + int64(s.States)*int64(each.States) +
		int64(s.Ports)*int64(each.Ports) + int64(s.Edges)*int64(each.Edges)
}

// Max returns the shape that has room for either.
func (s Shape) Max(other Shape) Shape {
	return Shape{max(s.Nodes, other.Nodes), max(s.States, other.States), max(s.Ports, other.Ports), max(s.Edges, other.Edges)}
}

// Package network is the form in which a large board is solved.
//
// Each node takes one of its states. A state has a cost and raises flags on some of the node's ports.
// An edge joins ports of two nodes, and costs its weight when both flags are up.
// Fixing, dropping and merging states all leave a network of the same form.
package network

import "github.com/boardmill/boardmill/solver/internal/poll"

// Hard is the weight of an edge whose flags must never both be up. All other costs together stay below it.
const Hard = 1 << 28

// A node can have at most so many ports and states.
const (
	MaxPorts  = 32
	MaxStates = 64
)

// Shares and prices are fixed-point numbers, so that bounds are exact and the same on every CPU.
const (
	FractionBits = 16
	One          = 1 << FractionBits
)

// Network is a minimisation problem. A solution lists one index into States for each node, in any order.
type Network struct {
	Nodes  []Node
	States []State
	Ports  []Port
	Edges  []Edge
}

// Node owns a run of states and a run of ports.
type Node struct {
	FirstState, EndState int32
	FirstPort, EndPort   int32
}

// State is one choice of a node.
type State struct {
	Flags uint32 // bit i is the flag of port FirstPort+i
	Cost  int32
	Share int32 // its part in the latest fractional solution, from 0 to One
}

// Port is a place where edges meet a node.
type Port struct{ Node int32 }

// Edge joins two ports of different nodes.
type Edge struct {
	A, B   int32
	Weight int32 // positive
	Price  int32 // its latest dual multiplier, from 0 to Weight*One
}

// StatesOf returns the states of a node.
func (n *Network) StatesOf(node Node) []State { return n.States[node.FirstState:node.EndState] }

// Size is the work of one pass over the network.
func (n *Network) Size() int { return n.Shape().Size() }

// Hash adds all that a search depends on to a hash. It guards against accidents, not against forgery.
func (n *Network) Hash(hash uint64) uint64 {
	add := func(high, low int32) {
		hash = Scramble(hash ^ uint64(high)<<32 ^ uint64(uint32(low)))
	}
	for _, node := range n.Nodes {
		add(node.EndState, node.EndPort)
	}
	for _, state := range n.States {
		add(int32(state.Flags), state.Cost)
		add(0, state.Share)
	}
	for _, edge := range n.Edges {
		add(edge.A, edge.B)
		add(edge.Weight, edge.Price)
	}
	return hash
}

// Scramble spreads the bits of a number, as the generator SplitMix does.
func Scramble(x uint64) uint64 {
	x = (x + 1) * 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	return x ^ x>>27
}

// Reset empties the network and makes room for one of the given shape.
func (n *Network) Reset(room Shape) {
	n.Nodes = Resize(n.Nodes, room.Nodes)[:0]
	n.States = Resize(n.States, room.States)[:0]
	n.Ports = Resize(n.Ports, room.Ports)[:0]
	n.Edges = Resize(n.Edges, room.Edges)[:0]
}

// CloseNode makes a node of the states and ports appended since the last one.
func (n *Network) CloseNode() {
	node := Node{EndState: int32(len(n.States)), EndPort: int32(len(n.Ports))}
	if len(n.Nodes) > 0 {
		last := n.Nodes[len(n.Nodes)-1]
		node.FirstState, node.FirstPort = last.EndState, last.EndPort
	}
	n.Nodes = append(n.Nodes, node)
}

// Resize returns a buffer of the given length with any contents, reusing the old one if it can.
func Resize[T any](buffer []T, length int) []T {
	if length <= cap(buffer) {
		return buffer[:length]
	}
	return make([]T, length, max(length, cap(buffer)+cap(buffer)/4))
}

// Reserve empties a buffer and gives it room, and reports false if the meter has stopped. The runtime takes
// milliseconds to clear a large one. That counts as work even if the buffer is reused, so that work never varies.
func Reserve[T any](buffer *[]T, room int, meter *poll.Meter) bool {
	*buffer = Resize(*buffer, room)[:0]
	return !meter.Stopped(room / 4)
}

// Zeroed is Resize with every element zero.
func Zeroed[T any](buffer []T, length int) []T {
	if length > cap(buffer) {
		return Resize(buffer, length)
	}
	buffer = buffer[:length]
	clear(buffer)
	return buffer
}

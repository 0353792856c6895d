package prover

import (
	"slices"

	"github.com/boardmill/boardmill/solver/cctv/internal/anytime"
	"github.com/boardmill/boardmill/solver/cctv/internal/checker"
	"github.com/boardmill/boardmill/solver/cctv/internal/cluster"
)

// divide proves a part by the pieces with which the solver did. It relies on checker.Scale being cluster.Unit.
func (t *part) divide(found anytime.Finding, room room) error {
	shape := t.net.Shape()
	for _, transfer := range found.Division.Transfers {
		shape.Add(t.net.Nodes[transfer.Node])
	}
	if err := room.take(divisionBytes(shape)); err != nil {
		return err
	}
	targets := found.PieceLowers
	// The sum is rounded up to whole cells. What the pieces have to spare is shared out, so that each has less to prove.
	spare := -((t.target-1)*checker.Scale + 1)
	for _, lower := range targets {
		spare += lower
	}
	return t.problem.Divide(t.piecesOf(found.Division, len(targets)), func(pieces []checker.Problem) error {
		for i, piece := range pieces {
			share := spare / int64(len(pieces)-i)
			if err := t.split(piece, shape, aim{target: targets[i] - share, unit: checker.Scale}, room); err != nil {
				return err
			}
			spare -= max(targets[i]-piece.Lower(), 0)
		}
		return nil
	})
}

// piecesOf gives a node's home its costs above the least, and moves the transfers from there to its other copies.
func (t *part) piecesOf(d *cluster.Division, count int) []checker.Piece {
	pieces := make([]checker.Piece, count)
	copies := map[[2]int32][]int32{} // by node and piece: the costs
	costsOf := func(node, cluster int32) []int32 {
		piece := d.PieceOf[cluster]
		key := [2]int32{node, piece}
		if copies[key] == nil {
			copies[key] = make([]int32, len(t.net.StatesOf(t.net.Nodes[node])))
			pieces[piece].Copies = append(pieces[piece].Copies, checker.Copy{Node: int(node), Costs: copies[key]})
		}
		return copies[key]
	}
	for node, home := range d.NodeHome {
		costs := costsOf(int32(node), home)
		for i, state := range t.net.StatesOf(t.net.Nodes[node]) {
			costs[i] = checker.Scale * state.Cost
		}
	}
	for i, home := range d.EdgeHome {
		piece := &pieces[d.PieceOf[home]]
		piece.Edges = append(piece.Edges, i)
		costsOf(t.net.Ports[t.net.Edges[i].A].Node, home)
		costsOf(t.net.Ports[t.net.Edges[i].B].Node, home)
	}
	for _, transfer := range d.Transfers {
		from, to := costsOf(transfer.Node, d.NodeHome[transfer.Node]), costsOf(transfer.Node, transfer.Cluster)
		for i, amount := range transfer.Amounts {
			from[i] -= amount
			to[i] += amount
		}
	}
	t.leaveOutDropped(pieces)
	return pieces
}

// leaveOutDropped keeps the costs of just the states that the bounds have left. No two states of a reduced node are equal.
func (t *part) leaveOutDropped(pieces []checker.Piece) {
	left := t.problem.Network().Nodes
	for _, piece := range pieces {
		for i, c := range piece.Copies {
			costs := make([]int32, len(left[c.Node]))
			for j, state := range left[c.Node] {
				costs[j] = c.Costs[slices.Index(t.checked.Nodes[c.Node], state)]
			}
			piece.Copies[i].Costs = costs
		}
	}
}

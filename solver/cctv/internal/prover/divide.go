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
	division := t.divisionOf(found.Division)
	targets := slices.Clone(found.PieceLowers)
	// The sum is rounded up to whole cells. What the pieces have to spare is shared out, so that each has less to prove.
	spare := -((t.target-1)*checker.Scale + 1)
	for _, lower := range targets {
		spare += lower
	}
	for node, states := range t.checked.Nodes {
		targets[division.NodeHomes[node]] += checker.Scale * leastCost(states)
	}
	return t.problem.Divide(division, func(pieces []checker.Problem) error {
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

func (t *part) divisionOf(d *cluster.Division) checker.Division {
	division := checker.Division{Transfers: map[checker.Transfer]int32{}}
	for _, home := range d.NodeHome {
		division.NodeHomes = append(division.NodeHomes, int(d.PieceOf[home]))
	}
	for _, home := range d.EdgeHome {
		division.EdgeHomes = append(division.EdgeHomes, int(d.PieceOf[home]))
	}
	// No two states of a reduced node raise the same flags. A piece of several clusters may have several transfers.
	for _, transfer := range d.Transfers {
		key := checker.Transfer{Node: int(transfer.Node), Piece: int(d.PieceOf[transfer.Cluster])}
		for i, state := range t.checked.Nodes[transfer.Node] {
			key.Flags = state.Flags
			division.Transfers[key] += transfer.Amounts[i]
		}
	}
	return division
}

package anytime

import (
	"cmp"
	"context"

	"github.com/boardmill/boardmill/solver/cctv/internal/cluster"
	"github.com/boardmill/boardmill/solver/cctv/internal/network"
	"github.com/boardmill/boardmill/solver/internal/poll"
)

// Finding is a lower bound on a part. The prover makes it its target, and follows the division if there is one.
type Finding struct {
	Lower       int64
	Division    *cluster.Division // nil unless its pieces prove Lower
	PieceLowers []int64           // with their bases
}

// LowerOf searches one reduced part, in whose costs a cell is so many units, until it has the optimum or a bound
// that is enough. Its error is the context's, solver.ErrMemory, or an internal one.
func LowerOf(ctx context.Context, part network.Network, unit, enough int64, budget network.Budget) (Finding, error) {
	meter := poll.New(ctx)
	s := &Solver{meter: &meter}
	if err := s.start([]network.Network{part}, unit, &budget); err != nil {
		return Finding{}, err
	}
	if err := s.Search(ctx, nil, func() bool { return s.Lower < enough }); err != nil {
		return Finding{}, err
	}
	t := &s.Parts.Tasks[0]
	found := Finding{Lower: min(t.Lower, enough)}
	if p := cmp.Or(t.Pieces, t.lastPieces); p != nil && p.lower() >= found.Lower {
		found.Division = p.Division
		for i := range p.cut {
			found.PieceLowers = append(found.PieceLowers, p.Queue.Tasks[i].Lower+p.cut[i].Base)
		}
	}
	return found, meter.Err()
}

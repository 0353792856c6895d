//go:build !amd64 || purego

package bitboard

import "github.com/boardmill/boardmill/solver"

func (s *Solver) solveInLanes(solver.Grid) bool { return false }

func bestPair(rows, columns []uint64) pair { return bestPairInWords(rows, columns) }

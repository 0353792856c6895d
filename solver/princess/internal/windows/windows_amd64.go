//go:build !purego

package windows

import "golang.org/x/sys/cpu"

var hasAVX2 = cpu.X86.HasAVX2

// runAVX2 is the twin of Tables.slide.
//
//go:noescape
func runAVX2(p *program, board uint64) (count int64)

// judgeAVX2 is the twin of Judge.countPlain.
//
//go:noescape
func judgeAVX2(j *Judge, cells *[25]byte) (count int64)

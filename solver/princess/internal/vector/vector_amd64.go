//go:build !purego

package vector

import "golang.org/x/sys/cpu"

var hasAVX2 = cpu.X86.HasAVX2

//go:noescape
func addAVX2(sum, term []uint64) (union uint64)

//go:noescape
func extendAVX2(child, parent, cell []uint64)

//go:noescape
func finishAVX2(parent, cells []uint64, last []int32) (count int)

//go:noescape
func tallyAVX2(blocks []uint64, blockWords int, columns []int32, start *[counterBits]uint64) (count int)

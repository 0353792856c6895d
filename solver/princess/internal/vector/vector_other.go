//go:build !amd64 || purego

package vector

const hasAVX2 = false

const unreachable = "unreachable without AVX2"

func addAVX2(_, _ []uint64) uint64 { panic(unreachable) }

func extendAVX2(_, _, _ []uint64) { panic(unreachable) }

func finishAVX2(_, _ []uint64, _ []int32) int { panic(unreachable) }

func tallyAVX2([]uint64, int, []int32, *[counterBits]uint64) int { panic(unreachable) }

//go:build !amd64 || purego

package windows

const hasAVX2 = false

func runAVX2(*program, uint64) int64 { panic("unreachable without AVX2") }

func judgeAVX2(*Judge, *[25]byte) int64 { panic("unreachable without AVX2") }

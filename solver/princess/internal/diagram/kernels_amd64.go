//go:build !purego

package diagram

import "golang.org/x/sys/cpu"

//go:generate go run -C _generate . -out ../kernels_amd64.s

var add, place = addPlain, placePlain

func init() {
	if cpu.X86.HasAVX2 {
		add = [words][words]func(sums, counts []byte, runs []run){
			{add16To16},
			{add16To32, add32To32},
			{add16To64, add32To64, add64To64},
		}
		place = placeAVX2
	}
}

func add16To16(sums, counts []byte, runs []run)
func add16To32(sums, counts []byte, runs []run)
func add32To32(sums, counts []byte, runs []run)
func add16To64(sums, counts []byte, runs []run)
func add32To64(sums, counts []byte, runs []run)
func add64To64(sums, counts []byte, runs []run)
func placeAVX2(counts, sums, isTracked []byte, all []rows, before, after int)

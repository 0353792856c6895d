package data

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func drawSpans(t *rapid.T) (spans []span) {
	var end int64
	for _, length := range rapid.SliceOfN(rapid.Int64Range(1, 60), 1, 4).Draw(t, "lengths") {
		spans = append(spans, span{end, end + length, rapid.Int64Range(1, 12).Draw(t, "part size")})
		end += length
	}
	return spans
}

func TestAShareIsCountedWithoutGoingThroughIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		spans := drawSpans(t)
		count := rapid.IntRange(1, 9).Draw(t, "count")
		shard := Shard{rapid.IntRange(0, count-1).Draw(t, "index"), count}
		var listed, owned []int64
		for part := range partsOf(spans, shard) {
			for id := part.First; id < part.End; id++ {
				listed = append(listed, id)
			}
		}
		for id := range spans[len(spans)-1].End {
			if shard.owns(partNumberOf(spans, id)) {
				owned = append(owned, id)
			}
		}
		if size := boardsOf(spans, shard); !slices.Equal(listed, owned) || size != int64(len(listed)) {
			t.Fatalf("listed %v, owns %v, counted %d", listed, owned, size)
		}
	})
}

func TestSharesAreWholeAndBalanced(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		load := workload{
			meanCells: rapid.SampledFrom([]int64{25, 64, 128 * 128}).Draw(t, "cells"),
			cycle:     rapid.Int64Range(1, 12).Draw(t, "settings"),
			judgeSize: rapid.Bool().Draw(t, "judge-size"),
			shards:    rapid.Int64Range(2, 16).Draw(t, "shards"),
		}
		n := rapid.SampledFrom([]int64{200, 1001, 1e6}).Draw(t, "n")
		if load.judgeSize {
			n, load.meanCells = 1e9/load.cycle, 64
		}
		spans := []span{newSpan(0, n*load.cycle, load)}
		owned := map[Part]bool{}
		var total int64
		for index := range int(load.shards) {
			var ofFirstSetting int64
			for part := range partsOf(spans, Shard{index, int(load.shards)}) {
				if found := partOf(spans, part.End-1); found != part || owned[part] {
					t.Fatalf("%v is dealt twice, or is no part", part)
				}
				owned[part], total = true, total+part.End-part.First
				ofFirstSetting += (part.End+load.cycle-1)/load.cycle - (part.First+load.cycle-1)/load.cycle
			}
			if fair := float64(n) / float64(load.shards); float64(ofFirstSetting) > 1.04*fair+1 {
				t.Fatalf("shard %d has %d boards of one setting, where %.0f is fair", index, ofFirstSetting, fair)
			}
		}
		if total != n*load.cycle {
			t.Fatalf("the shares hold %d boards", total)
		}
	})
}

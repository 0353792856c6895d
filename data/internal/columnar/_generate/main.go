// This program writes codeInLanes, which Huffman-codes 32 letters at a time with AVX2.
//
// Each letter looks up its codeword. Neighbours are then joined, in lanes of twice the width each time,
// until sixteen letters make one word. The earlier letter always takes the higher bits.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const lettersPerStep = 32

// codewords has a codeword in each lane.
type codewords struct{ bits, lengths VecVirtual }

// bitWriter has fewer than 64 bits pending, which belong in the word at next.
type bitWriter struct{ next, pending, count Register }

func main() {
	ConstraintExpr("!purego")
	TEXT("codeInLanes", NOSPLIT, "func(tables *[4][16]byte, stream *byte, letters []byte) (written int, fits bool)")
	tables := Mem{Base: Load(Param("tables"), GP64())}
	alphabet, bitsOf := table(tables, 0), table(tables, 1)
	lengthOf, scaleOf := table(tables, 2), table(tables, 3)
	letters, left := Load(Param("letters").Base(), GP64()), Load(Param("letters").Len(), GP64())
	out := bitWriter{Load(Param("stream"), GP64()), zero(), zero()}
	ones, highOnes := everyWord(0x0101010101010101), everyWord(0x0100010001000100)
	low16, low32 := everyWord(0x0000ffff0000ffff), everyWord(0x00000000ffffffff)
	strangers := everyWord(0)

	Label("step")
	text := YMM()
	VMOVDQU(Mem{Base: letters, Index: left, Scale: 1, Disp: -lettersPerStep}, text)
	VPOR(apply(VPXOR, text, apply(VPSHUFB, text, alphabet)), strangers, strangers)

	Comment("AVX2 cannot shift bytes, so the first of two is multiplied by the second's scale, and the second by 1.")
	factors := apply(VPOR, highOnes, apply(VPSRLW, U8(8), apply(VPSHUFB, text, scaleOf)))
	twos := codewords{
		bits:    apply(VPMADDUBSW, factors, apply(VPSHUFB, text, bitsOf)),
		lengths: apply(VPMADDUBSW, ones, apply(VPSHUFB, text, lengthOf)),
	}
	fours := join(VPSLLVD, each(VPAND, low16, twos), each(VPSRLD, U8(16), twos))
	eights := join(VPSLLVQ, each(VPAND, low32, fours), each(VPSRLQ, U8(32), fours))
	sixteens := join(VPSLLVQ, eights, each(VPSRLDQ, U8(8), eights))
	out.write(sixteens.upperHalf())
	out.write(sixteens)
	SUBQ(U8(lettersPerStep), left)
	JNZ(LabelRef("step"))

	MOVQ(out.pending, Mem{Base: out.next})
	SUBQ(Load(Param("stream"), GP64()), out.next)
	LEAQ(Mem{Base: out.count, Index: out.next, Scale: 8}, out.count)
	Store(out.count, Return("written"))
	fits := GP8()
	VPTEST(strangers, strangers)
	SETEQ(fits)
	Store(fits, Return("fits"))
	VZEROUPPER()
	RET()
	Generate()
}

// join appends each second codeword to its first.
func join(shiftLeft func(...Op), first, second codewords) codewords {
	return codewords{
		bits:    apply(VPOR, second.bits, apply(shiftLeft, second.lengths, first.bits)),
		lengths: apply(VPADDD, second.lengths, first.lengths),
	}
}

// write adds the codeword in the lowest 64 bits, with no branch.
func (w bitWriter) write(word codewords) {
	Comment("Write sixteen letters.")
	bits, length, shifted := GP64(), GP64(), GP64()
	VMOVQ(word.bits.AsX(), bits)
	VMOVQ(word.lengths.AsX(), length)
	SHLXQ(w.count, bits, shifted)
	ORQ(shifted, w.pending)
	MOVQ(w.pending, Mem{Base: w.next})

	// What did not fit is bits >> (64-count). That takes two shifts, as one by 64 would do nothing.
	overflow, rest := bits, GP64()
	MOVQ(w.count, rest)
	NOTQ(rest)
	SHRQ(U8(1), overflow)
	SHRXQ(rest, overflow, overflow)

	following := GP64()
	LEAQ(Mem{Base: w.next, Disp: 8}, following)
	ADDQ(length, w.count)
	CMPQ(w.count, U8(64))
	CMOVQCC(overflow, w.pending)
	CMOVQCC(following, w.next)
	ANDQ(U8(63), w.count)
}

// each applies one instruction to the bits and to the lengths.
func each[F instruction](run F, operand Op, c codewords) codewords {
	return codewords{apply(run, operand, c.bits), apply(run, operand, c.lengths)}
}

func (c codewords) upperHalf() codewords {
	upper := codewords{XMM(), XMM()}
	VEXTRACTI128(U8(1), c.bits, upper.bits)
	VEXTRACTI128(U8(1), c.lengths, upper.lengths)
	return upper
}

// instruction is either of the forms in which avo has them.
type instruction interface{ func(...Op) | func(Op, Op, Op) }

// apply runs an instruction into a new register.
func apply[F instruction](run F, a, b Op) VecVirtual {
	result := YMM()
	switch run := any(run).(type) {
	case func(...Op):
		run(a, b, result)
	case func(Op, Op, Op):
		run(a, b, result)
	}
	return result
}

func table(tables Mem, index int) VecVirtual {
	both := YMM()
	VBROADCASTI128(tables.Offset(16*index), both)
	return both
}

func everyWord(word uint64) VecVirtual {
	scalar, vector := GP64(), YMM()
	MOVQ(U64(word), scalar)
	VMOVQ(scalar, vector.AsX())
	VPBROADCASTQ(vector.AsX(), vector)
	return vector
}

func zero() Register {
	r := GP64()
	XORQ(r, r)
	return r
}

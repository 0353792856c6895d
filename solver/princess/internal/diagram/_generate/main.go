// This program writes the AVX2 twins of the loops in kernels.go.
package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	vectorBytes = 32
	lookAhead   = 8

	runType  = "struct{ from int; to, counts int32 }"
	runBytes = 16

	rowsType  = "struct{ to int; from int32; top, end int16; wordBytes int }"
	rowsBytes = 24
)

func main() {
	ConstraintExpr("!purego")
	// A vector from here that starts n bytes before the middle keeps n bytes.
	firstBytes := GLOBL("firstBytes", RODATA|NOPTR)
	for at := 0; at < vectorBytes; at += 8 {
		DATA(at, I64(-1))
	}
	DATA(2*vectorBytes-8, I64(0)) // the gap before it is zeros too
	keep := func(operands ...Op) { VMOVDQU(operands[0], operands[1]) }
	add(2, 2, keep, firstBytes)
	add(2, 4, VPMOVZXWD, firstBytes)
	add(4, 4, keep, firstBytes)
	add(2, 8, VPMOVZXWQ, firstBytes)
	add(4, 8, VPMOVZXDQ, firstBytes)
	add(8, 8, keep, firstBytes)
	place()
	Generate()
}

// add writes the kernel for counts and sums of so many bytes. No sum overflows, so one kind of addition serves them all.
func add(countBytes, sumBytes int, widen func(...Op), firstBytes Mem) {
	TEXT(fmt.Sprintf("add%dTo%d", 8*countBytes, 8*sumBytes), NOSPLIT, "func(sums, counts []byte, runs []"+runType+")")
	sums, counts, masks := base("sums"), base("counts"), GP64()
	LEAQ(firstBytes, masks)
	lanes := vectorBytes / sumBytes
	each("runs", runBytes, func(run Mem) {
		soon := field(MOVQ, run.Offset(lookAhead*runBytes))
		PREFETCHT0(Mem{Base: counts, Index: soon, Scale: 1})
		PREFETCHT0(Mem{Base: counts, Index: soon, Scale: 1, Disp: 64})
		from, to, left := field(MOVQ, run), field(MOVLQSX, run.Offset(8)), field(MOVLQSX, run.Offset(12))
		ADDQ(counts, from)
		ADDQ(sums, to)
		terms := YMM()
		accumulate := func() {
			VPADDQ(Mem{Base: to}, terms, terms)
			VMOVDQU(terms, Mem{Base: to})
		}
		Label("vector")
		widen(Mem{Base: from}, terms)
		CMPQ(left, U8(lanes))
		JLE(LabelRef("last"))
		accumulate()
		ADDQ(U8(lanes*countBytes), from)
		ADDQ(U8(vectorBytes), to)
		SUBQ(U8(lanes), left)
		JMP(LabelRef("vector"))

		Label("last")
		NEGQ(left)
		VPAND(Mem{Base: masks, Index: left, Scale: uint8(sumBytes), Disp: vectorBytes}, terms, terms)
		accumulate()
	})
}

// place copies whole vectors. What spills past a row is overwritten by the next.
func place() {
	TEXT("placeAVX2", NOSPLIT, "func(counts, sums, isTracked []byte, all []"+rowsType+", before, after int)")
	isTracked := base("isTracked")
	each("all", rowsBytes, func(rows Mem) {
		to, from := base("counts"), base("sums")
		ADDQ(rows, to)
		ADDQ(field(MOVLQSX, rows.Offset(8)), from)
		row, end := field(MOVWQSX, rows.Offset(12)), field(MOVWQSX, rows.Offset(14))
		wordBytes := field(MOVQ, rows.Offset(16))
		before, after := Load(Param("before"), GP64()), Load(Param("after"), GP64())
		IMULQ(wordBytes, before)
		IMULQ(wordBytes, after)

		Label("row")
		moved := field(MOVBQZX, Mem{Base: isTracked, Index: row, Scale: 1})
		IMULQ(wordBytes, moved)
		ADDQ(to, moved)
		MOVQ(U32(0), Mem{Base: to})
		copied, sums := GP64(), YMM()
		XORQ(copied, copied)
		Label("vector")
		VMOVDQU(Mem{Base: from, Index: copied, Scale: 1}, sums)
		VMOVDQU(sums, Mem{Base: moved, Index: copied, Scale: 1})
		ADDQ(U8(vectorBytes), copied)
		CMPQ(copied, before)
		JLT(LabelRef("vector"))
		MOVQ(U32(0), Mem{Base: moved, Index: before, Scale: 1})
		ADDQ(before, from)
		ADDQ(after, to)
		INCQ(row)
		CMPQ(row, end)
		JLT(LabelRef("row"))
	})
}

// each makes the rest of a function a loop over a slice, which must not be empty.
func each(slice string, itemBytes uint8, body func(item Mem)) {
	item, left := base(slice), Load(Param(slice).Len(), GP64())
	Label("item")
	body(Mem{Base: item})
	ADDQ(U8(itemBytes), item)
	DECQ(left)
	JNZ(LabelRef("item"))
	VZEROUPPER()
	RET()
}

func base(slice string) Register { return Load(Param(slice).Base(), GP64()) }

func field(move func(from, to Op), at Mem) Register {
	value := GP64()
	move(at, value)
	return value
}

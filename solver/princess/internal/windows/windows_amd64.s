//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// GATHER runs the gather at offset(base) on the board, which fills Y0.
#define GATHER(offset, base, result) \
	VMOVDQU   (offset+gather_bits)(base), Y2      \
	VPSHUFB   (offset+gather_bytes)(base), Y0, Y1 \
	VPAND     Y2, Y1, Y1                          \
	VPCMPEQB  Y2, Y1, Y1                          \
	VPMOVMSKB Y1, result

// func runAVX2(p *program, board uint64) (count int64)
TEXT ·runAVX2(SB), NOSPLIT, $0-24
	MOVQ         p+0(FP), DI
	VPBROADCASTQ board+8(FP), Y0
	XORL         AX, AX
	MOVQ         program_wide(DI), SI
	MOVQ         (program_wide+8)(DI), CX
	TESTQ        CX, CX
	JZ           pairs

wide:
	GATHER(lookup_gather, SI, BX)
	MOVQ    lookup_tables(SI), R8
	MOVWLZX (R8)(BX*2), BX
	ADDQ    BX, AX
	ADDQ    $lookup__size, SI
	DECQ    CX
	JNZ     wide

pairs:
	MOVQ  program_pairs(DI), SI
	MOVQ  (program_pairs+8)(DI), CX
	TESTQ CX, CX
	JZ    done

pair:
	GATHER(lookup_gather, SI, BX)
	MOVWLZX BX, DX
	SHRL    $16, BX
	MOVQ    lookup_tables(SI), R8
	MOVQ    (lookup_tables+8)(SI), R9
	MOVWLZX (R8)(DX*2), DX
	MOVWLZX (R9)(BX*2), BX
	ADDQ    DX, AX
	ADDQ    BX, AX
	ADDQ    $lookup__size, SI
	DECQ    CX
	JNZ     pair

done:
	VZEROUPPER
	MOVQ AX, count+16(FP)
	RET

// LOOKUP adds to AX the entry of a 16-bit table for the masked bits of a board.
#define LOOKUP(table, mask, board) \
	MOVL    board, DX           \
	ANDL    $mask, DX           \
	MOVWLZX table(DI)(DX*2), DX \
	ADDL    DX, AX

// FLAT is Judge.flat.
#define FLAT(board) \
	LOOKUP(Judge_head, 0x3ff, board)  \
	LOOKUP(Judge_step, 0x7fff, board) \
	SHRL $5, board                    \
	LOOKUP(Judge_step, 0x7fff, board) \
	SHRL $5, board                    \
	LOOKUP(Judge_step, 0x7fff, board)

// SQUARES adds to AX the groups that span either 4x4 window of a gather's result.
#define SQUARES(windows) \
	MOVWLZX windows, DX                     \
	SHRL    $16, windows                    \
	MOVBLZX Judge_square(DI)(DX*1), DX      \
	MOVBLZX Judge_square(DI)(windows*1), windows \
	ADDL    DX, AX                          \
	ADDL    windows, AX

DATA letters<>+0(SB)/8, $"SSSSYYYY"
GLOBL letters<>(SB), RODATA|NOPTR, $8

// func judgeAVX2(j *Judge, cells *[25]byte) (count int64)
TEXT ·judgeAVX2(SB), NOSPLIT, $0-24
	MOVQ j+0(FP), DI
	MOVQ cells+8(FP), SI

	// Two overlapping loads take cells 0 to 15 and 9 to 24.
	VMOVDQU      (SI), X0
	VINSERTI128  $1, 9(SI), Y0, Y0
	VPBROADCASTD letters<>+0(SB), Y1
	VPBROADCASTD letters<>+4(SB), Y2
	VPCMPEQB     Y0, Y1, Y1
	VPCMPEQB     Y0, Y2, Y2
	VPOR         Y1, Y2, Y2
	VPMOVMSKB    Y1, BX
	VPMOVMSKB    Y2, CX
	INCL         CX
	JNZ          invalid
	MOVWLZX      BX, R8
	SHRL         $16, BX
	SHLL         $9, BX
	ORL          BX, R8              // the board

	VMOVD        R8, X0
	VPBROADCASTD X0, Y0
	GATHER(Judge_transpose, DI, R9)
	GATHER(Judge_upperSquares, DI, R10)
	GATHER(Judge_lowerSquares, DI, R11)
	VZEROUPPER

	XORL AX, AX
	FLAT(R8)
	FLAT(R9)
	SHRL $1, AX
	SQUARES(R10)
	SQUARES(R11)
	MOVQ AX, count+16(FP)
	RET

invalid:
	VZEROUPPER
	MOVQ $-1, count+16(FP)
	RET

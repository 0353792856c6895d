//go:build !purego

#include "go_asm.h"
#include "textflag.h"

DATA nibbleBitCounts<>+0(SB)/8, $0x0302020102010100
DATA nibbleBitCounts<>+8(SB)/8, $0x0403030203020201
GLOBL nibbleBitCounts<>(SB), RODATA|NOPTR, $16

#define BIT_COUNTS  Y15
#define LOW_NIBBLES Y14
#define ZERO        Y13
#define ROW_LOW     Y12 // the low nibbles of the row, in all four words
#define ROW_HIGH    Y11 // its high nibbles, moved down

// COUNT_COMMON counts the cells that the row shares with each of four columns.
#define COUNT_COMMON(columns, counts) \
	VMOVDQU columns, Y0;        \
	VPSRLW  $4, Y0, Y1;         \
	VPAND   ROW_LOW, Y0, Y0;    \
	VPAND   ROW_HIGH, Y1, Y1;   \
	VPSHUFB Y0, BIT_COUNTS, Y0; \
	VPSHUFB Y1, BIT_COUNTS, Y1; \
	VPADDB  Y1, Y0, Y0;         \
	VPSADBW ZERO, Y0, counts

// func bestRowInLanes(rows, columns []uint64) int
TEXT ·bestRowInLanes(SB), NOSPLIT, $0-56
	MOVQ           rows_base+0(FP), SI
	MOVQ           rows_len+8(FP), R8
	MOVQ           columns_base+24(FP), DI
	MOVQ           columns_len+32(FP), R9
	LEAQ           -32(DI)(R9*8), R9                 // the last four columns, which may overlap others
	VBROADCASTI128 nibbleBitCounts<>(SB), BIT_COUNTS
	MOVL           $0x0f, AX
	VMOVD          AX, X0
	VPBROADCASTB   X0, LOW_NIBBLES
	VPXOR          ZERO, ZERO, ZERO
	VPCMPEQB       Y3, Y3, Y3                        // in each word, the least count above its row
	VPXOR          Y4, Y4, Y4                        // the row's index
	VMOVDQA        Y3, Y5                            // -1

nextRow:
	VPBROADCASTQ (SI), ROW_LOW
	VPSRLW       $4, ROW_LOW, ROW_HIGH
	VPAND        LOW_NIBBLES, ROW_LOW, ROW_LOW
	VPAND        LOW_NIBBLES, ROW_HIGH, ROW_HIGH
	COUNT_COMMON((R9), Y2)
	MOVQ         DI, AX

nextColumns:
	COUNT_COMMON((AX), Y0)
	VPMINUD Y0, Y2, Y2
	ADDQ    $32, AX
	CMPQ    AX, R9
	JB      nextColumns

	VPSLLD  $const_indexBits, Y2, Y2
	VPOR    Y4, Y2, Y2
	VPMINUD Y2, Y3, Y3
	VPSUBQ  Y5, Y4, Y4
	ADDQ    $8, SI
	DECQ    R8
	JNZ     nextRow

	VEXTRACTI128 $1, Y3, X0
	VPMINUD      X0, X3, X3
	VPSHUFD      $0x4e, X3, X0
	VPMINUD      X0, X3, X3
	VMOVD        X3, AX
	ANDL         $(const_maxCombinations-1), AX
	MOVQ         AX, ret+48(FP)
	VZEROUPPER
	RET

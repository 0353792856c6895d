//go:build !purego

#include "textflag.h"

// func addAVX2(sum, term []uint64) (union uint64)
TEXT ·addAVX2(SB), NOSPLIT, $0-56
	MOVQ  sum_base+0(FP), DI
	MOVQ  term_base+24(FP), SI
	MOVQ  term_len+32(FP), CX
	VPXOR Y0, Y0, Y0          // the union
	SUBQ  $4, CX
	JB    fold

vector:
	VMOVDQU (SI), Y1
	VPADDQ  (DI), Y1, Y1
	VMOVDQU Y1, (DI)
	VPOR    Y1, Y0, Y0
	ADDQ    $32, SI
	ADDQ    $32, DI
	SUBQ    $4, CX
	JAE     vector

fold:
	VEXTRACTI128 $1, Y0, X1
	VPOR         X1, X0, X0
	VPSRLDQ      $8, X0, X1
	VPOR         X1, X0, X0
	VMOVQ        X0, AX
	VZEROUPPER
	ADDQ         $4, CX
	JZ           done

word:
	MOVQ (SI), DX
	ADDQ (DI), DX
	MOVQ DX, (DI)
	ORQ  DX, AX
	ADDQ $8, SI
	ADDQ $8, DI
	DECQ CX
	JNZ  word

done:
	MOVQ AX, union+48(FP)
	RET

// EXTEND leaves one vector of a child in Y0, from two planes of the parent and the two of a cell.
#define EXTEND(parent, cell, planeBytes) \
	VMOVDQU (parent), Y0                 \
	VMOVDQU (parent)(planeBytes*1), Y1   \
	VPAND   (cell), Y0, Y0               \
	VPAND   (cell)(planeBytes*1), Y1, Y1 \
	VPOR    Y1, Y0, Y0

// func extendAVX2(child, parent, cell []uint64)
TEXT ·extendAVX2(SB), NOSPLIT, $0-72
	MOVQ child_base+0(FP), DI
	MOVQ child_len+8(FP), R8
	LEAQ (DI)(R8*8), R8         // the end of the child
	MOVQ parent_base+24(FP), SI
	MOVQ cell_base+48(FP), R9
	MOVQ cell_len+56(FP), DX
	SHLQ $2, DX                 // bytes in a plane
	LEAQ (R9)(DX*1), R10        // the end of isS

plane:
	MOVQ R9, BX

vector:
	EXTEND(SI, BX, DX)
	VMOVDQU Y0, (DI)
	ADDQ    $32, SI
	ADDQ    $32, DI
	ADDQ    $32, BX
	CMPQ    BX, R10
	JB      vector
	CMPQ    DI, R8
	JB      plane
	VZEROUPPER
	RET

// The number of bits in each value of a nibble, then the mask of the low nibbles.
DATA nibbles<>+0(SB)/8, $0x0302020102010100
DATA nibbles<>+8(SB)/8, $0x0403030203020201
DATA nibbles<>+16(SB)/8, $0x0f0f0f0f0f0f0f0f
GLOBL nibbles<>(SB), RODATA|NOPTR, $24

// BYTE_COUNTS replaces each byte of a vector by its number of bits.
#define BYTE_COUNTS(vector, scratch, table, mask) \
	VPSRLW  $4, vector, scratch     \
	VPAND   mask, vector, vector    \
	VPAND   mask, scratch, scratch  \
	VPSHUFB vector, table, vector   \
	VPSHUFB scratch, table, scratch \
	VPADDB  scratch, vector, vector

// SUM_WORDS adds up the four words of a vector, given by both its names.
#define SUM_WORDS(wide, narrow, result) \
	VEXTRACTI128 $1, wide, X0       \
	VPADDQ       X0, narrow, narrow \
	VPSRLDQ      $8, narrow, X0     \
	VPADDQ       X0, narrow, narrow \
	VMOVQ        narrow, result

// func finishAVX2(parent, cells []uint64, last []int32) (count int)
TEXT ·finishAVX2(SB), NOSPLIT, $0-80
	MOVQ           parent_base+0(FP), R8
	MOVQ           parent_len+8(FP), DX
	SHLQ           $2, DX                 // bytes in a plane
	LEAQ           (R8)(DX*1), R9         // the end of the parent's first plane
	MOVQ           cells_base+24(FP), R10
	MOVQ           last_base+48(FP), R11
	MOVQ           last_len+56(FP), CX
	VBROADCASTI128 nibbles<>+0(SB), Y7
	VPBROADCASTQ   nibbles<>+16(SB), Y6
	VPXOR          Y5, Y5, Y5             // zero
	VPXOR          Y4, Y4, Y4             // the count, in four words
	TESTQ          CX, CX
	JZ             fold

cell:
	MOVLQSX (R11), BX
	IMULQ   DX, BX
	LEAQ    (R10)(BX*2), BX
	MOVQ    R8, SI
	VPXOR   Y3, Y3, Y3      // this cell's count, in bytes

vector:
	EXTEND(SI, BX, DX)
	BYTE_COUNTS(Y0, Y1, Y7, Y6)
	VPADDB  Y0, Y3, Y3
	ADDQ    $32, SI
	ADDQ    $32, BX
	CMPQ    SI, R9
	JB      vector

	VPSADBW Y5, Y3, Y3
	VPADDQ  Y3, Y4, Y4
	ADDQ    $4, R11
	DECQ    CX
	JNZ     cell

fold:
	SUM_WORDS(Y4, X4, AX)
	VZEROUPPER
	MOVQ AX, count+72(FP)
	RET

// ADD_THREE adds b and c to sum, and leaves the carry in b.
#define ADD_THREE(sum, b, c) \
	VPXOR b, sum, Y7 \
	VPAND b, sum, b  \
	VPXOR c, Y7, sum \
	VPAND c, Y7, Y7  \
	VPOR  Y7, b, b

// ADD_TWO adds in to sum, and leaves the carry in out.
#define ADD_TWO(sum, in, out) \
	VPAND in, sum, out \
	VPXOR in, sum, sum

#define COLUMN(index, result) \
	MOVLQSX (4*index)(BX), AX \
	VMOVDQU (SI)(AX*8), result

// func tallyAVX2(blocks []uint64, blockWords int, columns []int32, start *[counterBits]uint64) (count int)
TEXT ·tallyAVX2(SB), NOSPLIT, $0-72
	MOVQ           blocks_base+0(FP), SI
	MOVQ           blocks_len+8(FP), CX
	MOVQ           blockWords+24(FP), DX
	MOVQ           columns_base+32(FP), R8
	MOVQ           columns_len+40(FP), R9
	LEAQ           (R8)(R9*4), R9          // the end of the columns
	MOVQ           start+56(FP), DI
	VBROADCASTI128 nibbles<>+0(SB), Y11
	VPBROADCASTQ   nibbles<>+16(SB), Y12
	VPXOR          Y13, Y13, Y13           // zero
	VPXOR          Y14, Y14, Y14           // the count, in four words
	TESTQ          CX, CX
	JZ             fold

block:
	VPBROADCASTQ (DI), Y0   // ones
	VPBROADCASTQ 8(DI), Y1
	VPBROADCASTQ 16(DI), Y2
	VPBROADCASTQ 24(DI), Y3
	VPBROADCASTQ 32(DI), Y4
	VPBROADCASTQ 40(DI), Y5 // thirty-twos
	VPXOR        Y6, Y6, Y6 // overflow
	MOVQ         R8, BX

columns:
	COLUMN(0, Y8)
	COLUMN(1, Y10)
	ADD_THREE(Y0, Y8, Y10)
	COLUMN(2, Y9)
	COLUMN(3, Y10)
	ADD_THREE(Y0, Y9, Y10)
	ADD_THREE(Y1, Y8, Y9)
	ADD_TWO(Y2, Y8, Y9)
	ADD_TWO(Y3, Y9, Y8)
	ADD_TWO(Y4, Y8, Y9)
	ADD_TWO(Y5, Y9, Y8)
	VPOR Y8, Y6, Y6
	ADDQ $16, BX
	CMPQ BX, R9
	JB   columns

	BYTE_COUNTS(Y6, Y7, Y11, Y12)
	VPSADBW Y13, Y6, Y6
	VPADDQ  Y6, Y14, Y14
	LEAQ    (SI)(DX*8), SI
	SUBQ    DX, CX
	JG      block

fold:
	SUM_WORDS(Y14, X14, AX)
	VZEROUPPER
	MOVQ AX, count+64(FP)
	RET

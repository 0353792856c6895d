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
	VMOVDQU (SI), Y0
	VMOVDQU (SI)(DX*1), Y1
	VPAND   (BX), Y0, Y0
	VPAND   (BX)(DX*1), Y1, Y1
	VPOR    Y1, Y0, Y0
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
	VMOVDQU (SI), Y0
	VMOVDQU (SI)(DX*1), Y1
	VPAND   (BX), Y0, Y0
	VPAND   (BX)(DX*1), Y1, Y1
	VPOR    Y1, Y0, Y0
	VPSRLW  $4, Y0, Y1
	VPAND   Y6, Y0, Y0
	VPAND   Y6, Y1, Y1
	VPSHUFB Y0, Y7, Y0
	VPSHUFB Y1, Y7, Y1
	VPADDB  Y1, Y0, Y0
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
	VEXTRACTI128 $1, Y4, X0
	VPADDQ       X0, X4, X4
	VPSRLDQ      $8, X4, X0
	VPADDQ       X0, X4, X4
	VMOVQ        X4, AX
	VZEROUPPER
	MOVQ         AX, count+72(FP)
	RET

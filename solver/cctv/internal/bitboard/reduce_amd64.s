//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "constants_amd64.h"

// Reduction of an 8x8 board with at most 8 cameras, as in reduce.go, with all 32 rays in one register.
//
// A ray lies in one row or column, so it fits a byte. Byte 4*camera+direction of a register belongs
// to that ray. A set of cells is a "table" of 16 bytes, its 8 rows and then its 8 columns, so that
// one VPSHUFB hands each ray its own line of the set.

// Registers that live through the rounds, with a byte for each ray.
#define RAYS      Y15 // its empty cells
#define LINE      Y14 // its row, or 8 plus its column
#define TAKEN     Y13 // 0xff if the camera is sure to see it
#define UNDECIDED Y12 // 0xff if that is still open
#define IS_AXIS   Y11 // 0xff for type 2
#define IS_WIDE   Y10 // 0xff for type 4
#define IS_CORNER Y9  // 0xff for type 3

// Scratch memory, aligned to 32 bytes.
#define PLACE0    0(R12) // shuffles that put a camera's rays on their own lines of a table
#define PLACE1    32(R12)
#define PLACE2    64(R12)
#define PLACE3    96(R12)
#define TIE_BREAK 128(R12)
#define KINDS     160(R12)

#define SWAP_BITS(x, t, distance, mask) \
	VPSRLQ $distance, x, t;  \
	VPXOR  x, t, t;          \
	VPAND  mask<>(SB), t, t; \
	VPXOR  t, x, x;          \
	VPSLLQ $distance, t, t;  \
	VPXOR  t, x, x

// TRANSPOSE turns rows into columns in each 64-bit word.
#define TRANSPOSE(x, t) \
	SWAP_BITS(x, t, 7, swapMask7);   \
	SWAP_BITS(x, t, 14, swapMask14); \
	SWAP_BITS(x, t, 28, swapMask28)

// LOOK_UP replaces each byte of x by the entry of a constant table.
#define LOOK_UP(table, x, t) \
	VMOVDQU table<>(SB), t; \
	VPSHUFB x, t, x

#define SPLIT_NIBBLES(x, high) \
	VPSRLW $4, x, high;            \
	VPAND  lowNibbles<>(SB), x, x; \
	VPAND  lowNibbles<>(SB), high, high

#define COUNT_BITS(x, t, counts) \
	SPLIT_NIBBLES(x, t);  \
	VPSHUFB x, counts, x; \
	VPSHUFB t, counts, t; \
	VPADDB  t, x, x

// BYTE_MASK gathers the top bits of the 64 bytes in low and high.
#define BYTE_MASK(low, high, mask) \
	VPMOVMSKB low, mask; \
	VPMOVMSKB high, AX;  \
	SHLQ      $32, AX;   \
	ORQ       AX, mask

// NEXT_CAMERA moves the lowest cell in BX to a byte of DX. It gives 64 when there is none.
#define NEXT_CAMERA(shift) \
	TZCNTQ BX, AX;     \
	BLSRQ  BX, BX;     \
	SHLQ   $shift, AX; \
	ORQ    AX, DX

// FETCH_KINDS adds to Y3 the cameras among 16 cells. Y1 holds cell numbers, counted from the first of them.
#define FETCH_KINDS(offset) \
	VBROADCASTI128 offset(SI), Y4;           \
	VPADDUSB       outOfRange<>(SB), Y1, Y5; \
	VPSHUFB        Y5, Y4, Y4;               \
	VPOR           Y4, Y3, Y3;               \
	VPSUBB         sixteens<>(SB), Y1, Y1

// MAKE_PLACE keeps the entries of a linesN shuffle on the camera's own row and column. The others come out
// inverted, and a shuffle reads an entry with its top bit set as zero.
#define MAKE_PLACE(lines, notLines, place) \
	VPSHUFB  lines<>(SB), LINE, Y0;  \
	VPCMPEQB identity<>(SB), Y0, Y0; \
	VPXOR    notLines<>(SB), Y0, Y0; \
	VMOVDQA  Y0, place

// PLACE_RAYS makes a table of the selected rays for each camera, two cameras to a register.
#define PLACE_RAYS(selected, a, b, c, d) \
	VPAND   selected, RAYS, d;       \
	VPSHUFB oppositeRay<>(SB), d, a; \
	VPOR    a, d, d;                 \
	VPSHUFB PLACE0, d, a;            \
	VPSHUFB PLACE1, d, b;            \
	VPSHUFB PLACE2, d, c;            \
	VPSHUFB PLACE3, d, d

// JOIN_AXIS adds the opposite ray's byte for type 2.
#define JOIN_AXIS(x, t) \
	VPSHUFB oppositeRay<>(SB), x, t; \
	VPAND   IS_AXIS, t, t;           \
	VPADDB  t, x, x

// MAX_OF_CHOICE gives each ray the greatest byte of its choice: its axis for type 3, or else its camera.
#define MAX_OF_CHOICE(x, result, t) \
	VPSHUFB oppositeRay<>(SB), x, t;  \
	VPMAXUB t, x, result;             \
	VPSHUFB nextRay<>(SB), result, t; \
	VPANDN  t, IS_CORNER, t;          \
	VPMAXUB t, result, result

// func reduceInLanes(s *Solver, cells *[64]byte) (undecided uint32, ok bool)
TEXT ·reduceInLanes(SB), NOSPLIT, $224-21
	MOVQ s+0(FP), DI
	MOVQ cells+8(FP), SI
	LEAQ 31(SP), R12
	ANDQ $-32, R12

	// Check the cells, and find the empty ones (R8), the walls (R9) and the cameras (BX).
	VMOVDQU  digitZero<>(SB), Y2
	VPXOR    (SI), Y2, Y0
	VPXOR    32(SI), Y2, Y1
	VPXOR    Y8, Y8, Y8
	VPCMPEQB Y8, Y0, Y2
	VPCMPEQB Y8, Y1, Y3
	BYTE_MASK(Y2, Y3, R8)
	VPCMPEQB sixes<>(SB), Y0, Y2
	VPCMPEQB sixes<>(SB), Y1, Y3
	BYTE_MASK(Y2, Y3, R9)
	VPMAXUB  Y0, Y1, Y0
	VPSUBUSB sixes<>(SB), Y0, Y0
	VPTEST   Y0, Y0
	JNZ      refuse
	LEAQ     (R8)(R9*1), BX
	NOTQ     BX
	POPCNTQ  BX, CX
	CMPQ     CX, $const_judgeCameras
	JA       refuse
	MOVQ     CX, Solver_cameras(DI)

	// Y6 = the table of walls, Y7 = the table of empty cells.
	VMOVQ       R9, X0
	VPINSRQ     $1, R8, X0, X0
	VINSERTI128 $1, X0, Y0, Y0
	VMOVDQA     Y0, Y1
	TRANSPOSE(Y1, Y2)
	VPUNPCKLQDQ Y1, Y0, Y6
	VPUNPCKHQDQ Y1, Y0, Y7

	// Y1 = the cell of each ray's camera.
	XORL         DX, DX
	NEXT_CAMERA(0)
	NEXT_CAMERA(8)
	NEXT_CAMERA(16)
	NEXT_CAMERA(24)
	NEXT_CAMERA(32)
	NEXT_CAMERA(40)
	NEXT_CAMERA(48)
	NEXT_CAMERA(56)
	VMOVQ        DX, X1
	VPBROADCASTQ X1, Y1
	VPSHUFB      fourOfEach<>(SB), Y1, Y1

	// LINE, and Y2 = the camera's place along that line.
	VPSRLW    $3, Y1, Y0
	VMOVDQU   isVertical<>(SB), Y3
	VPBLENDVB Y3, Y1, Y0, LINE
	VPBLENDVB Y3, Y0, Y1, Y2
	VPAND     sevens<>(SB), LINE, LINE
	VPOR      columnOffset<>(SB), LINE, LINE
	VPAND     sevens<>(SB), Y2, Y2

	// A ray is the empty cells on its side of the camera, less the shadow of the walls on that side.
	VPOR      forwardOffset<>(SB), Y2, Y2
	LOOK_UP(bitsBelowThenAbove, Y2, Y3)
	VPSHUFB   LINE, Y6, Y6
	VPSHUFB   LINE, Y7, Y7
	VPAND     Y2, Y6, Y6
	VPAND     Y2, Y7, Y7
	VPSUBB    Y6, Y8, Y0
	VPOR      Y6, Y0, Y0                     // the shadow going right or down
	SPLIT_NIBBLES(Y6, Y2)
	LOOK_UP(lowNibbleAndBelow, Y6, Y3)
	LOOK_UP(highNibbleAndBelow, Y2, Y3)
	VPOR      Y2, Y6, Y6                     // the shadow going left or up
	VMOVDQU   isForward<>(SB), Y3
	VPBLENDVB Y3, Y0, Y6, Y0
	VPANDN    Y7, Y0, RAYS

	// Y3 = the type of each ray's camera, or 0 where the board has fewer than 8.
	VPXOR    Y3, Y3, Y3
	FETCH_KINDS(0)
	FETCH_KINDS(16)
	FETCH_KINDS(32)
	FETCH_KINDS(48)
	VPAND    sevens<>(SB), Y3, Y3
	VMOVDQA  Y3, KINDS
	VPCMPEQB twos<>(SB), Y3, IS_AXIS
	VPCMPEQB threes<>(SB), Y3, IS_CORNER
	VPCMPEQB fours<>(SB), Y3, IS_WIDE
	VPCMPEQB fives<>(SB), Y3, TAKEN
	VPCMPGTB Y8, Y3, Y3
	VPANDN   Y3, TAKEN, UNDECIDED

	// The opposite rays of type 2 are one option, so they get the same rank.
	VPAND   twos<>(SB), IS_AXIS, Y0
	VPOR    tieBreak<>(SB), Y0, Y0
	VMOVDQA Y0, TIE_BREAK

	MAKE_PLACE(lines0, notLines0, PLACE0)
	MAKE_PLACE(lines1, notLines1, PLACE1)
	MAKE_PLACE(lines2, notLines2, PLACE2)
	MAKE_PLACE(lines3, notLines3, PLACE3)
	VPMOVMSKB UNDECIDED, BX

round:
	// X0 = the taken rays. So far a table's rows hold only horizontal rays, and its columns vertical ones.
	PLACE_RAYS(TAKEN, Y0, Y1, Y2, Y3)
	VPOR         Y1, Y0, Y0
	VPOR         Y3, Y2, Y2
	VPOR         Y2, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPOR         X1, X0, X0
	TESTL        BX, BX
	JZ           settled

	// X1 = the cells of at least one undecided ray, X5 = those of at least two.
	PLACE_RAYS(UNDECIDED, Y1, Y2, Y3, Y4)
	VPAND        Y2, Y1, Y5
	VPOR         Y2, Y1, Y1
	VPAND        Y4, Y3, Y6
	VPOR         Y4, Y3, Y3
	VPOR         Y6, Y5, Y5
	VPAND        Y3, Y1, Y6
	VPOR         Y3, Y1, Y1
	VPOR         Y6, Y5, Y5
	VEXTRACTI128 $1, Y1, X3
	VEXTRACTI128 $1, Y5, X6
	VPOR         X6, X5, X5
	VPAND        X3, X1, X6
	VPOR         X3, X1, X1
	VPOR         X6, X5, X5

	// Add the rays that cross each line. Y7 = the seen cells, Y5 = the cells that a ray on that line would share.
	VINSERTI128 $1, X1, Y0, Y1
	VINSERTI128 $1, X5, Y0, Y5
	TRANSPOSE(Y1, Y2)
	VPSHUFD     $0x4e, Y1, Y1
	VPOR        Y1, Y5, Y5
	VPERMQ      $0x44, Y5, Y7
	VPERMQ      $0xee, Y5, Y5

	// Y0 = each ray's greatest gain, Y1 = its sure gain.
	VPSHUFB LINE, Y7, Y0
	VPSHUFB LINE, Y5, Y1
	VPANDN  RAYS, Y0, Y0
	VPANDN  Y0, Y1, Y1
	VMOVDQU bitCounts<>(SB), Y4
	COUNT_BITS(Y0, Y2, Y4)
	COUNT_BITS(Y1, Y3, Y4)
	JOIN_AXIS(Y0, Y2)
	JOIN_AXIS(Y1, Y3)

	// Leaving a ray out is a loss, so for type 4 the two swap, and count down from 7.
	VPXOR sevens<>(SB), Y0, Y2
	VPXOR Y1, Y2, Y2
	VPAND IS_WIDE, Y2, Y2
	VPXOR Y2, Y0, Y0
	VPXOR Y2, Y1, Y1

	// Y1 = the rank: sure gain, greatest gain and tie break in 3, 3 and 2 bits. Y2 = the champion's rank.
	VPSLLW $2, Y0, Y2
	VPSLLW $5, Y1, Y1
	VPOR   TIE_BREAK, Y2, Y2
	VPOR   Y2, Y1, Y1
	VPAND  UNDECIDED, Y1, Y1
	MAX_OF_CHOICE(Y1, Y2, Y3)

	// Y1 = the champions, Y0 = the contenders, Y4 = the rays that lost.
	VPCMPEQB Y2, Y1, Y1
	VPAND    UNDECIDED, Y1, Y1
	VPSLLW   $5, Y0, Y0
	VPMAXUB  Y2, Y0, Y0
	VPCMPEQB Y2, Y0, Y0
	VPANDN   UNDECIDED, Y1, Y3
	VPAND    Y3, Y0, Y4
	VPANDN   Y3, Y0, Y0

	// A champion without a contender has won. Type 4 sees the rays that lost, and the others the rays that won.
	MAX_OF_CHOICE(Y0, Y2, Y3)
	VPANDN    UNDECIDED, Y4, UNDECIDED
	VPAND     Y2, UNDECIDED, UNDECIDED
	VPANDN    Y1, Y2, Y1
	VPBLENDVB IS_WIDE, Y4, Y1, Y1
	VPOR      Y1, TAKEN, TAKEN

	MOVL      BX, CX
	VPMOVMSKB UNDECIDED, BX
	CMPL      BX, CX
	JNE       round

	// Some choices are left. Hand them over, with each ray as a 64-bit set.
	VMOVQ X7, AX
	ANDNQ R8, AX, AX
	MOVQ  AX, (Solver_root+position_blind)(DI)

	VMOVDQA      KINDS, Y0
	VPSRLD       $24, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPACKUSDW    X1, X0, X0
	VPACKUSWB    X0, X0, X0
	VMOVQ        X0, Solver_kinds(DI)

	// A ray is a rectangle: a set of rows (in PLACE0) by a set of columns (in PLACE1).
	JOIN_AXIS(RAYS, Y0)
	LOOK_UP(singleBits, LINE, Y4)
	VMOVDQU   isVertical<>(SB), Y3
	VPBLENDVB Y3, RAYS, LINE, Y0
	VPBLENDVB Y3, LINE, RAYS, Y1
	VMOVDQA   Y0, PLACE0
	VMOVDQA   Y1, PLACE1
	VMOVDQU   eightOfEach<>(SB), Y3
	XORL      CX, CX

widen:
	VPBROADCASTD 0(R12)(CX*1), Y0
	VPBROADCASTD 32(R12)(CX*1), Y1
	VPSHUFB      Y3, Y0, Y0
	VPSHUFB      Y3, Y1, Y1
	VPAND        Y4, Y0, Y0
	VPCMPEQB     Y4, Y0, Y0
	VPAND        Y1, Y0, Y0
	VMOVDQU      Y0, Solver_rays(DI)(CX*8)
	ADDL         $4, CX
	CMPL         CX, $32
	JB           widen
	JMP          done

settled:
	VPSHUFD $0x4e, X0, X1
	TRANSPOSE(X1, X2)
	VPOR    X1, X0, X0
	VMOVQ   X0, AX
	ANDNQ   R8, AX, AX
	POPCNTQ AX, AX
	MOVQ    AX, Solver_fewestBlind(DI)

done:
	// Each camera's taken rays go from a nibble to a byte, and to a letter.
	VPMOVMSKB  TAKEN, AX
	VMOVD      AX, X0
	SPLIT_NIBBLES(X0, X1)
	VPUNPCKLBW X1, X0, X0
	VMOVQ      X0, (Solver_root+position_looks)(DI)
	LOOK_UP(facingLetters, X0, X1)
	VMOVQ      X0, Solver_facings(DI)
	MOVL       BX, undecided+16(FP)
	MOVB       $1, ok+20(FP)
	VZEROUPPER
	RET

refuse:
	MOVL $0, undecided+16(FP)
	MOVB $0, ok+20(FP)
	VZEROUPPER
	RET

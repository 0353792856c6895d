// The vector constants of reduce_amd64.s. Each takes 32 bytes.

#define TABLE(name, low, high) \
	DATA  name<>+0(SB)/8, $(low);   \
	DATA  name<>+8(SB)/8, $(high);  \
	DATA  name<>+16(SB)/8, $(low);  \
	DATA  name<>+24(SB)/8, $(high); \
	GLOBL name<>(SB), RODATA|NOPTR, $32

#define WORDS(name, word) TABLE(name, word, word)
#define BYTES(name, byte) WORDS(name, byte*0x0101010101010101)

BYTES(twos, 2)
BYTES(threes, 3)
BYTES(fours, 4)
BYTES(fives, 5)
BYTES(sixes, 6)
BYTES(sevens, 7)
BYTES(lowNibbles, 0x0f)
BYTES(sixteens, 0x10)
BYTES(digitZero, 0x30)
BYTES(outOfRange, 0x70)

// Constants by direction: up, right, down and left, from the low byte.
WORDS(isVertical, 0x00ff00ff00ff00ff)
WORDS(isForward, 0x00ffff0000ffff00)
WORDS(columnOffset, 0x0008000800080008)
WORDS(forwardOffset, 0x0008080000080800)
WORDS(tieBreak, 0x0001020300010203)

// Shuffles that give each ray the byte of its camera's next ray, or of the opposite one.
TABLE(nextRay, 0x0407060500030201, 0x0c0f0e0d080b0a09)
TABLE(oppositeRay, 0x0504070601000302, 0x0d0c0f0e09080b0a)

// Lookups.
TABLE(identity, 0x0706050403020100, 0x0f0e0d0c0b0a0908)
TABLE(bitCounts, 0x0302020102010100, 0x0403030203020201)
TABLE(bitsBelowThenAbove, 0x7f3f1f0f07030100, 0x0080c0e0f0f8fcfe)
TABLE(lowNibbleAndBelow, 0x0707070703030100, 0x0f0f0f0f0f0f0f0f)
TABLE(highNibbleAndBelow, 0x7f7f7f7f3f3f1f00, 0xffffffffffffffff)
WORDS(singleBits, 0x8040201008040201)
TABLE(facingLetters, 0x525255445552553f, 0x55444c4455524c4c) // facingOfLooks

WORDS(swapMask7, 0x00aa00aa00aa00aa)
WORDS(swapMask14, 0x0000cccc0000cccc)
WORDS(swapMask28, 0x00000000f0f0f0f0)

// linesN copies camera N's horizontal byte to the rows of a table, and its vertical byte to the columns.
// The upper half of the register does so for camera N+4.
#define LINES(name, notName, n) \
	TABLE(name, (4*n+1)*0x0101010101010101, (4*n)*0x0101010101010101); \
	TABLE(notName, (254-4*n)*0x0101010101010101, (255-4*n)*0x0101010101010101)

LINES(lines0, notLines0, 0)
LINES(lines1, notLines1, 1)
LINES(lines2, notLines2, 2)
LINES(lines3, notLines3, 3)

// fourOfEach repeats each of 8 bytes 4 times, and eightOfEach each of 4 bytes 8 times.
DATA fourOfEach<>+0(SB)/8, $0x0101010100000000
DATA fourOfEach<>+8(SB)/8, $0x0303030302020202
DATA fourOfEach<>+16(SB)/8, $0x0505050504040404
DATA fourOfEach<>+24(SB)/8, $0x0707070706060606
GLOBL fourOfEach<>(SB), RODATA|NOPTR, $32

DATA eightOfEach<>+0(SB)/8, $0x0000000000000000
DATA eightOfEach<>+8(SB)/8, $0x0101010101010101
DATA eightOfEach<>+16(SB)/8, $0x0202020202020202
DATA eightOfEach<>+24(SB)/8, $0x0303030303030303
GLOBL eightOfEach<>(SB), RODATA|NOPTR, $32

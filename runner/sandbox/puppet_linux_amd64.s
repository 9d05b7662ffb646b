#include "textflag.h"

#define STEP_SIZE 56

// play is never run here. It is copied into a puppet, where it makes the R13 calls that R12
// points to, and traps. R13 is then 0, unless a call has failed.
TEXT play<>(SB), NOSPLIT|NOFRAME, $0
next:
	MOVQ 0(R12), AX
	MOVQ 8(R12), DI
	MOVQ 16(R12), SI
	MOVQ 24(R12), DX
	MOVQ 32(R12), R10
	MOVQ 40(R12), R8
	MOVQ 48(R12), R9
	SYSCALL
	CMPQ AX, $-4095
	JCC stop
	ADDQ $STEP_SIZE, R12
	DECQ R13
	JNE next

stop:
	BYTE $0xcc
	JMP stop

// func player() *[playerSize]byte
TEXT ·player(SB), NOSPLIT, $0-8
	LEAQ play<>(SB), AX
	MOVQ AX, ret+0(FP)
	RET

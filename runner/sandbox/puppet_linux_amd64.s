#include "textflag.h"
#include "step_linux_amd64.h"

// play is never run here. It is copied into a puppet, where it makes the R13 calls that R12
// points to, and traps. R13 is then 0, unless a call has failed.
TEXT play<>(SB), NOSPLIT|NOFRAME, $0
next:
	PLAY_STEP(stop)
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

#include "textflag.h"

#define SYS_clone 220
#define SYS_exit_group 94
#define CLONE_VM_VFORK_SIGCHLD 0x4111
#define STEP_SIZE 56

// func vfork(steps *step, failure *stepFailure) int
TEXT ·vfork(SB), NOSPLIT|NOFRAME, $0-24
	MOVD steps+0(FP), R9
	MOVD failure+8(FP), R10
	MOVD $0, R11
	MOVD $CLONE_VM_VFORK_SIGCHLD, R0
	MOVD $0, R1
	MOVD $0, R2
	MOVD $0, R3
	MOVD $0, R4
	MOVD $SYS_clone, R8
	SVC
	CBZ R0, next
	MOVD R0, ret+16(FP)
	RET

next:
	MOVD 0(R9), R8
	MOVD 8(R9), R0
	MOVD 16(R9), R1
	MOVD 24(R9), R2
	MOVD 32(R9), R3
	MOVD 40(R9), R4
	MOVD 48(R9), R5
	SVC
	CMN $4095, R0
	BCS failed
	ADD $STEP_SIZE, R9
	ADD $1, R11
	B next

failed:
	NEG R0, R0
	MOVD R11, 0(R10)
	MOVD R0, 8(R10)

exit:
	MOVD $127, R0
	MOVD $SYS_exit_group, R8
	SVC
	B exit

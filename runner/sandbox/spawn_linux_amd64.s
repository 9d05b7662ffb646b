#include "textflag.h"
#include "step_linux_amd64.h"

#define SYS_clone 56
#define SYS_exit_group 231
#define CLONE_VM_VFORK_SIGCHLD 0x4111

// func vfork(steps *step, failure *stepFailure) int
TEXT ·vfork(SB), NOSPLIT|NOFRAME, $0-24
	MOVQ steps+0(FP), R12
	MOVQ failure+8(FP), BX
	XORL R13, R13
	MOVL $CLONE_VM_VFORK_SIGCHLD, DI
	XORL SI, SI
	XORL DX, DX
	XORL R10, R10
	XORL R8, R8
	MOVL $SYS_clone, AX
	SYSCALL
	TESTQ AX, AX
	JEQ next
	MOVQ AX, ret+16(FP)
	RET

next:
	PLAY_STEP(failed)
	INCQ R13
	JMP next

failed:
	NEGQ AX
	MOVQ R13, 0(BX)
	MOVQ AX, 8(BX)

exit:
	MOVL $127, DI
	MOVL $SYS_exit_group, AX
	SYSCALL
	JMP exit

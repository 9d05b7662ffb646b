// The layout of a step: see spawn_linux.go.

#define STEP_SIZE 56

// PLAY_STEP makes the call that R12 points to, and goes to the label if that fails.
#define PLAY_STEP(failed) \
	MOVQ 0(R12), AX;  \
	MOVQ 8(R12), DI;  \
	MOVQ 16(R12), SI; \
	MOVQ 24(R12), DX; \
	MOVQ 32(R12), R10; \
	MOVQ 40(R12), R8; \
	MOVQ 48(R12), R9; \
	SYSCALL;          \
	CMPQ AX, $-4095;  \
	JCC failed;       \
	ADDQ $STEP_SIZE, R12

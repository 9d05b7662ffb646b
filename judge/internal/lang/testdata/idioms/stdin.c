#include <assert.h>
#include <fcntl.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static int declared[100 << 20];

int main(int argc, char **argv) {
#ifndef ONLINE_JUDGE
	freopen("in.txt", "r", stdin);
#endif
	struct rlimit stack;
	assert(getrlimit(RLIMIT_STACK, &stack) == 0);
	stack.rlim_cur = 256 << 20;
	assert(setrlimit(RLIMIT_STACK, &stack) == 0);

	struct stat info;
	assert(fstat(0, &info) == 0 && info.st_size == 6);
	assert(*(char *)mmap(0, info.st_size, PROT_READ, MAP_PRIVATE, 0, 0) == '2');
	assert(*(char *)mmap(0, info.st_size, PROT_READ, MAP_SHARED, 0, 0) == '2');
	char *own = mmap(0, info.st_size, PROT_READ | PROT_WRITE, MAP_PRIVATE, 0, 0);
	*own = '9';
	assert(!isatty(0) && !fopen("input.txt", "r"));
	assert(fseek(stdin, 0, SEEK_END) == 0 && ftell(stdin) == 6);
	assert(freopen(0, "rb", stdin));
	assert(freopen("/dev/stdin", "r", stdin));
	assert(freopen("/dev/stdout", "w", stdout));
	assert(freopen("/dev/stderr", "w", stderr));
	assert(freopen("debug.txt", "w", stderr));
	setlocale(LC_ALL, "");
	time_t now = time(0);
	assert(localtime(&now) && clock() >= 0);
	system("pause");

	int a, b;
	scanf("%d %d", &a, &b);
	declared[a] = lround(cbrt(pow(a + b, 3)));
	printf("%d\n", declared[20]);
}

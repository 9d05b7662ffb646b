// probe does one thing, named by its first argument, for the tests to watch.
// An attempt to get out prints "done" if it worked and "refused" if it did not.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static char block[1 << 16];

static int report(int worked) {
    puts(worked ? "done" : "refused");
    return 0;
}

static void *touch(long mib) {
    volatile char *p = malloc(mib << 20);
    for (long i = 0; i < mib << 20; i += 4096) p[i] = 1;
    return (void *)p;
}

static void *burn(void *milliseconds) {
    struct timespec t;
    do {
        for (volatile int i = 0; i < 20000; i++) {}
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);
    } while (t.tv_sec * 1000 + t.tv_nsec / 1000000 < (long)milliseconds);
    return 0;
}

static void *rest(void *unused) {
    sleep(20);
    return unused;
}

static _Atomic int made;

static void *make_threads(void *unused) {
    for (pthread_t thread; made < 300 && pthread_create(&thread, 0, rest, 0) == 0;) made++;
    return unused;
}

static pthread_barrier_t lined_up, counted;

static void *race(void *unused) {
    pthread_barrier_wait(&lined_up);
    make_threads(0);
    pthread_barrier_wait(&counted);
    return rest(unused);
}

static void *touch_later(void *mib) {
    usleep(20000);
    touch((long)mib);
    return rest(0);
}

static void *replace_process(void *self) {
    execl(self, self, "exit", "7", (char *)0);
    return 0;
}

static int dive(long n) {
    volatile char frame[1024];
    frame[0] = 0;
    return n ? dive(n - 1) + frame[0] : 0;
}

static int print_file(const char *path) {
    int fd = open(path, O_RDONLY);
    for (long n; (n = read(fd, block, sizeof block)) > 0;) fwrite(block, 1, n, stdout);
    return 0;
}

static int fill(const char *name, long mib) {
    int fd = open(name, O_WRONLY | O_CREAT, 0600);
    for (long i = 0; i < mib * 16; i++)
        if (write(fd, block, sizeof block) < 0) break;
    return fd;
}

static long size_of(int fd) {
    struct stat s;
    return fd >= 0 && syscall(SYS_fstat, fd, &s) == 0 ? s.st_size : -1;
}

// size_by returns a file's size, got in one of many ways, or -1.
static long size_by(const char *way, const char *path) {
    struct stat s = {.st_size = -1};
    struct statx x = {.stx_size = -1};
    char other[4096], *folder = dirname(strdup(path)), *base = basename(strdup(path));
#define BY(name) if (strcmp(way, name) == 0)
    BY("stat") stat(path, &s);
    BY("lstat") lstat(path, &s);
#ifdef SYS_stat
    BY("stat") syscall(SYS_stat, path, &s);
    BY("lstat") syscall(SYS_lstat, path, &s);
#endif
    BY("statx") return statx(AT_FDCWD, path, 0, STATX_SIZE, &x), x.stx_size;
    BY("as-empty") fstatat(0, path, &s, AT_EMPTY_PATH);
    BY("o-path") return size_of(open(path, O_PATH));
    BY("no-access") return size_of(open(path, O_ACCMODE));
    BY("chdir") if (chdir(folder) == 0) stat(base, &s);
    BY("folder") fstatat(open(folder, O_PATH | O_DIRECTORY), base, &s, 0);
    BY("own-folder") {
        sprintf(other, "/proc/self/fd/%d/%s", open(folder, O_PATH | O_DIRECTORY), base);
        stat(other, &s);
    }
    BY("own-root") { sprintf(other, "/proc/self/root%s", path); stat(other, &s); }
    BY("dots") { sprintf(other, "/usr/include/../..%s", path); stat(other, &s); }
    BY("symlink") if (symlink(path, "link") == 0) stat("link", &s);
    return s.st_size;
}

static char shifting[4096];

static void *shift(void *path) {
    for (;; sched_yield()) { strcpy(shifting, "/dev/null"); sched_yield(); strcpy(shifting, path); }
}

static int reach(int family, int type, void *address, socklen_t size) {
    int fd = socket(family, type, 0);
    return report(connect(fd, address, size) == 0 && write(fd, "x", 1) == 1);
}

static int kept = -1, counter;
static pthread_t helper;
static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;

static void *help(void *unused) {
    volatile double half = 0.5;
    double held = half * 3;
    pthread_mutex_lock(&gate);
    return (void *)(long)(held * 2 + (pthread_kill(pthread_self(), 0) == 0));
}

// start_up is the hook of a snapshot. It returns the arguments that follow the program's name.
static char **start_up(const char *how, char **argv) {
    static char text[8192], *words[16];
    int fds[2];
#define IF(word) if (strstr(how, word))
    IF("thread") { pthread_mutex_lock(&gate); pthread_create(&helper, 0, help, 0); }
    IF("open") { kept = open("../program/probe", O_RDONLY); lseek(kept, 1, SEEK_SET); }
    IF("burn") burn((void *)100);
    IF("touch") touch(8);
    IF("print") write(2, "x", 1);
    IF("pipe") pipe(fds);
    IF("socket") socketpair(AF_UNIX, SOCK_STREAM, 0, fds);
    IF("file") fill("note", 0);
    IF("share") mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    IF("child") if (fork() == 0) rest(0);
    IF("fail") exit(0);
    if (symlink("cairn-snapshot", "mark") != 0) abort();
    long size = read(63, text, sizeof text), count = 1;
    close(63);
    words[0] = argv[0];
    for (long at = 0; at < size; at += strlen(text + at) + 1) words[count++] = text + at;
    return words;
}

// early runs before the loader enters the program.
static void early(int argc, char **argv, char **env) {
    if (argc < 3 || strcmp(argv[1], "early") != 0) return;
    if (strcmp(argv[2], "write") == 0) close(open("../note", O_WRONLY | O_CREAT, 0666));
    if (strcmp(argv[2], "input") == 0) read(0, block, 1);
    if (strcmp(argv[2], "timer") == 0) alarm(99);
    if (strcmp(argv[2], "hoard") == 0) touch(16);
    if (strcmp(argv[2], "squat") == 0) mmap((void *)0x555000000000, 1, PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
}
__attribute__((section(".preinit_array"))) static void (*before_entry)(int, char **, char **) = early;

static void print_unset_variables(void) {
    volatile unsigned long unset[2048], sum = 0;
    for (int i = 0; i < 2048; i++) sum = sum * 31 + unset[i];
    printf("%lx", sum);
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "as-told") == 0) {
        static char line[99], *words[4];
        read(0, line, sizeof line - 1);
        argc = 1, words[0] = argv[0], argv = words;
        for (char *word = strtok(line, " "); word; word = strtok(0, " ")) words[argc++] = word;
    }
    if (getenv("START_UP")) {
        argv = start_up(getenv("START_UP"), argv);
        for (argc = 0; argv[argc];) argc++;
        unsetenv("START_UP");
    }
    char *arg = argc > 2 ? argv[2] : "", name[64];
    long n = atol(arg);
    pthread_t thread;
#define ON(action) if (strcmp(argv[1], action) == 0)

    ON("exit") return n;
    ON("abort") abort();
    ON("kill-self") kill(getpid(), SIGKILL);
    ON("stop-self") return raise(SIGSTOP);
    ON("sleep") return usleep(n * 1000);
    ON("announce") { printf("started\n"); fflush(stdout); fork(); setsid(); rest(0); }
    ON("system") return report(system(arg) == 0);
    ON("identity") printf("%d %d\n", getuid(), getgid());
    ON("copy") print_file(arg);
    ON("drain") { long total = 0; for (long k; (k = read(0, block, sizeof block)) > 0;) total += k; printf("%ld\n", total); }
    ON("map-input") { struct stat s; fstat(0, &s); fwrite(mmap(0, s.st_size, PROT_READ, MAP_SHARED, 0, 0), 1, s.st_size, stdout); }
    ON("reopen-output") { freopen("/dev/stdout", "w", stdout); puts("reopened"); }
    ON("print") for (long i = 0; i < n * 16; i++) write(1, block, sizeof block);
    ON("dribble") for (long i = 0; i < n; i++) write(1, "x", 1);
    ON("complain") for (;;) write(2, block, sizeof block);

    ON("burn") burn((void *)n);
    ON("burn-threads") { pthread_create(&thread, 0, burn, (void *)n); burn((void *)n); pthread_join(thread, 0); }
    ON("burn-unwaited") { signal(SIGCHLD, SIG_IGN); if (fork() == 0) burn((void *)n); else wait(0); }
    ON("exec-from-thread") { pthread_create(&thread, 0, replace_process, argv[0]); rest(0); }
    ON("touch") touch(n);
    ON("spike") free(touch(n));
    ON("spike-then-exec") { touch(n); execl(argv[0], argv[0], "exit", "0", (char *)0); }
    ON("touch-in-children") { fork(); fork(); touch(n); usleep(300000); while (wait(0) > 0) {} }
    ON("touch-then-fork") { touch(n); fork(); usleep(50000); wait(0); }
    ON("touch-then-system") { touch(n); system("exit 0"); }
    ON("touch-after-main") { pthread_create(&thread, 0, touch_later, (void *)n); pthread_exit(0); }
    ON("recurse") return dive(n << 10);
    ON("huge-local") { volatile char local[n << 20]; local[0] = 1; }
    ON("null") *(volatile char *)n = 1;
    ON("allocate-too-much") { volatile char *p = malloc(1L << 55); *p = 1; }
    ON("hoard-shared") for (long i = 0; i < n; i++) {
        char *p = mmap(0, 1 << 20, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        memset(p, 1, 1 << 20);
        madvise(p, 1 << 20, MADV_DONTNEED);
    }
    ON("hoard-pipes") { int fds[2]; while (made < 1000 && pipe(fds) == 0) made++; printf("%d\n", made); }

    ON("fork-forever") { for (int i = 0; i < 8; i++) fork(); rest(0); }
    ON("zombies") for (int i = 0; i < 1500; i++) { if (vfork() == 0) _exit(0); usleep(50); }
    ON("threads-forever") { for (int i = 0; i < 300; i++) pthread_create(&thread, 0, rest, 0); rest(0); }
    ON("count-threads") { make_threads(0); printf("%d\n", made); }
    ON("count-children") { for (int pid; made < 300 && (pid = fork()) >= 0; made++) if (pid == 0) _exit(!rest(0)); printf("%d %s\n", made, strerror(errno)); }
    ON("count-in-turn") { for (int pid; made < 1500 && (pid = vfork()) >= 0; made++) if (pid == 0) _exit(0); else wait(0); printf("%d\n", made); }
    ON("count-in-a-race") {
        pthread_barrier_init(&lined_up, 0, 4);
        pthread_barrier_init(&counted, 0, 5);
        made = 4;
        for (int i = 0; i < 4; i++) pthread_create(&thread, 0, race, 0);
        pthread_barrier_wait(&counted);
        printf("%d\n", made);
    }
    ON("thread-after-thread") { for (; made < n && pthread_create(&thread, 0, burn, 0) == 0; made++) pthread_join(thread, 0); printf("%d\n", made); }
    ON("files-forever") { for (int i = 0; i < 6000; i++) { sprintf(name, "%d", i); close(fill(name, 0)); } }
    ON("one-file") fill("big", n);
    ON("many-files") for (int i = 0; i < n; i++) { sprintf(name, "%d", i); close(fill(name, 1)); }
    ON("removed-files") { for (int i = 0; i < n; i++) { fill("gone", 1); unlink("gone"); } usleep(500000); }
    ON("tangle") for (int i = 0; i < 300; i++) { mkdir("locked", 0); mkdir("a-rather-long-name", 0300); chdir("a-rather-long-name"); }
    ON("leave-traps") { close(fill("out/plain", 0)); symlink(arg, "out/link"); mkfifo("out/fifo", 0600); }
    ON("swap-out") { rmdir("out"); symlink(arg, "out"); }

    ON("list") { DIR *d = opendir(arg); for (struct dirent *e; d && (e = readdir(d));) puts(e->d_name); }
    ON("size") printf("%ld", size_by(arg, argv[3]));
    ON("size-in-a-race") {
        long most = -1;
        pthread_create(&thread, 0, shift, arg);
        for (int i = 0; i < 300 && most <= 0; i++, sched_yield()) {
            struct stat s;
            if (stat(shifting, &s) == 0 && S_ISREG(s.st_mode)) most = s.st_size;
        }
        printf("%ld", most);
    }
    ON("stats") for (struct stat s; n--;) fstatat(0, argv[3], &s, AT_EMPTY_PATH);
    ON("read-link") fwrite(block, 1, (n = readlink(arg, block, sizeof block)) < 0 ? 0 : n, stdout);
    ON("real-path") printf("%s", realpath(arg, 0) ?: "");
    ON("addresses")
        printf("%p %p %p %p %p %lx", &n, argv[1], main, malloc(8), malloc(1 << 20), *(long *)getauxval(AT_RANDOM));
    ON("converse") for (int fds[2]; n-- && socketpair(AF_UNIX, SOCK_STREAM, 0, fds) == 0; close(fds[0]), close(fds[1]))
        if (send(fds[0], "x", 1, 0) == 1 && recv(fds[1], block, 1, 0) == 1) putchar(*block);
    ON("raise") raise(n);
    ON("signal-parent") { if (fork() == 0) kill(getppid(), n); else rest(0); }
    ON("enlarge-stack") return setrlimit(RLIMIT_STACK, &(struct rlimit){RLIM_INFINITY, RLIM_INFINITY}) != 0;
    ON("reserve") { void *volatile p = malloc(n << 20); return !p; }
    ON("write-quietly") { signal(SIGXFSZ, SIG_IGN); fill("big", n); unlink("big"); }
    ON("open-files") { while (n > 0 && dup(0) >= 0) n--; return n > 0; }
    ON("inherited") for (int fd = 3; fd < 256; fd++) { long k = pread(fd, block, 100, 0); if (k > 0) fwrite(block, 1, k, stdout); }
    ON("write") return report(write(open(arg, O_WRONLY | O_CREAT, 0666), "changed", 7) == 7);
    ON("truncate") { truncate(arg, 0); open(arg, O_RDONLY | O_TRUNC); }
    ON("remove") unlink(arg);
    ON("change-files") printf("%d", (open("new", O_WRONLY | O_CREAT, 0600) >= 0) + (open("given", O_RDWR) >= 0) + (creat("made", 0600) >= 0) +
                                    (mkdir("folder", 0700) == 0) + (rename("given", "moved") == 0) + (unlink("other") == 0));
    ON("chmod") chmod(arg, 0600);
    ON("backdate") utimes(arg, (struct timeval[2]){{1, 0}, {1, 0}});
    ON("lock") return report(flock(open(arg, O_RDONLY), LOCK_EX | LOCK_NB) == 0);
    ON("alter-input") return report(write(0, "x", 1) == 1 || ftruncate(0, 0) == 0 || write(open("/dev/stdin", O_WRONLY), "x", 1) == 1 ||
                                    mmap(0, 1, PROT_WRITE, MAP_SHARED, 0, 0) != MAP_FAILED);
    struct sockaddr_in loopback = {AF_INET, htons(n), {htonl(INADDR_LOOPBACK)}};
    ON("tcp") return reach(AF_INET, SOCK_STREAM, &loopback, sizeof loopback);
    ON("udp") return reach(AF_INET, SOCK_DGRAM, &loopback, sizeof loopback);
    ON("unix") {
        struct sockaddr_un address = {AF_UNIX};
        strncpy(address.sun_path, arg, sizeof address.sun_path - 1);
        if (arg[0] == '@') address.sun_path[0] = 0;
        return reach(AF_UNIX, SOCK_STREAM, &address, sizeof address.sun_family + strlen(arg));
    }
    ON("signal") return report(kill(n, SIGTERM) == 0);
    ON("signal-thread") return report(syscall(SYS_tgkill, n, n, SIGTERM) == 0);
    ON("signal-worker") return report(kill(getppid(), 0) == 0);
    ON("limit-other") return report(prlimit(n, RLIMIT_CORE, &(struct rlimit){0, 0}, 0) == 0);
    ON("memfd") return report(memfd_create("hoard", 0) >= 0);
    ON("system-v") { int id = shmget(IPC_PRIVATE, 4096, 0600); shmctl(id, IPC_RMID, 0); return report(id >= 0); }
    ON("untraced-child") { long pid = syscall(SYS_clone, CLONE_UNTRACED | SIGCHLD, 0, 0, 0, 0); if (pid == 0) _exit(0); wait(0); return report(pid > 0); }
    ON("unset") print_unset_variables();
    ON("rseq") return report(syscall(SYS_rseq, 0, 0, 0, 0) == 0 || errno != ENOSYS);
    ON("join-helper") { void *result; pthread_mutex_unlock(&gate); pthread_join(helper, &result); printf("%ld", (long)result); }
    ON("use-what-was-kept") {
        read(kept, block, 3);
        printf("%d %s %d", counter++, block, fcntl(kept, F_GETFL) & O_NONBLOCK);
        fcntl(kept, F_SETFL, O_NONBLOCK);
    }
    ON("surroundings") {
        struct rlimit size;
        getrlimit(RLIMIT_FSIZE, &size);
        for (int fd = 0; fd < 256; fd++) if (fcntl(fd, F_GETFD) >= 0) printf("%d ", fd);
        printf("%ld %ld %d %d", size.rlim_cur, size.rlim_max, getsid(0) == getpid(), access(getenv("HOME"), W_OK));
        fputs("complaint", stderr);
    }
    ON("make-the-tracer's-calls") {
#define TRY(call) errno = 0, call, printf("%d ", errno)
        TRY(prctl(PR_SET_DUMPABLE, 0));
        TRY(prctl(PR_GET_TID_ADDRESS, block));
        TRY(symlink("cairn-snapshot", "mark"));
        TRY(syscall(SYS_clone, CLONE_PARENT | SIGCHLD, 0, 0, 0, 0) == 0 ? _exit(0) : (void)0);
    }
    ON("daemon") if (fork() == 0) { setsid(); if (fork() == 0) rest(0); } else wait(0);
    return 0;
}

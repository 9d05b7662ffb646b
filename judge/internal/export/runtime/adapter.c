/* An ICPC output validator that runs a problem's interactor, its checker, or one
 * after the other, each in the testlib or the ICPC convention. Written by Cairn.
 *
 *   adapter DIR INTERACTOR CHECKER OUT_OF INPUT ANSWER FEEDBACK [OPTION...] [-- ARG...]
 *
 * INTERACTOR and CHECKER are "testlib", "icpc" or "none"; DIR has the scripts that
 * start them. OUT_OF is the points that are full marks, or 0 if points count as
 * they are. The package gives the options for each test:
 *
 *   --out-of=N   in place of OUT_OF
 *   --scored     the test takes a partial score. Otherwise no score is reported,
 *                and one of testlib's that is partial rejects
 *
 * The exit status is 42 or 43, or else 1: a program that crashes or exits oddly is
 * a judge error, never a verdict.
 */
#define _XOPEN_SOURCE 700
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <regex.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ACCEPT = 42, REJECT = 43, ROOM = 16384 };

struct ruling {
  int rejected, has_credit;
  double points, out_of;
};

static char *dir, *input, *answer, *feedback, **args;
static int arg_count;
static double out_of;

static char *join(const char *a, const char *b) {
  char *both = malloc(strlen(a) + strlen(b) + 1);
  if (!both) abort();
  return strcat(strcpy(both, a), b);
}

static void tidy(void) {
  unlink(join(feedback, "adapter.output"));
  unlink(join(feedback, "adapter.stdout"));
  unlink(join(feedback, "adapter.stderr"));
}

static void fail(const char *format, ...) {
  FILE *places[] = {stderr, fopen(join(feedback, "judgeerror.txt"), "w")};
  for (int i = 0; i < 2 && places[i]; i++) {
    va_list list;
    va_start(list, format);
    vfprintf(places[i], format, list);
    va_end(list);
    fputc('\n', places[i]);
  }
  exit(1);
}

/* Returns the start and the end of a feedback file, or NULL if there is none. */
static char *load(const char *name) {
  FILE *file = fopen(join(feedback, name), "rb");
  if (!file) return NULL;
  char *text = calloc(2 * ROOM + 1, 1);
  if (!text) abort();
  size_t size = fread(text, 1, ROOM, file);
  if (size == ROOM && fseek(file, 0, SEEK_END) == 0) {
    long end = ftell(file);
    fseek(file, end > 2 * ROOM ? end - ROOM : ROOM, SEEK_SET);
    size += fread(text + ROOM, 1, ROOM, file);
  }
  fclose(file);
  while (size-- > 0)
    if (!text[size]) text[size] = ' ';
  return text;
}

static void save(const char *name, const char *text) {
  FILE *file = fopen(join(feedback, name), "w");
  if (!file || fputs(text, file) < 0 || fclose(file)) fail("cannot write %s: %s", name, strerror(errno));
}

/* Copies the submission's output to a file, as testlib wants one. */
static void spool(const char *path) {
  static char buffer[1 << 16];
  FILE *file = fopen(path, "wb");
  size_t size;
  while (file && (size = fread(buffer, 1, sizeof buffer, stdin)) > 0) fwrite(buffer, 1, size, file);
  if (!file || ferror(stdin) || ferror(file) || fclose(file)) fail("cannot copy the output: %s", strerror(errno));
}

static void redirect(int target, const char *path) {
  if (!path) return;
  int file = open(path, target == 0 ? O_RDONLY : O_WRONLY | O_CREAT | O_TRUNC, 0666);
  if (file < 0 || dup2(file, target) < 0) _exit(126);
  close(file);
}

/* Runs a program on three files and returns its exit status, or -1 if it is an
 * interactor that died of writing to a submission that had ended. */
static int run(const char *role, char *second, char *third, const char *in, const char *out, const char *err) {
  char **words = calloc(arg_count + 6, sizeof *words);
  if (!words) abort();
  char *first[] = {"sh", join(dir, join(join("/", role), ".start")), input, second, third};
  memcpy(words, first, sizeof first);
  memcpy(words + 5, args, arg_count * sizeof *args);
  pid_t child = fork();
  if (child == 0) {
    redirect(0, in), redirect(1, out), redirect(2, err);
    execv("/bin/sh", words);
    _exit(127);
  }
  int status;
  if (child < 0 || waitpid(child, &status, 0) < 0) fail("cannot run the %s: %s", role, strerror(errno));
  if (WIFEXITED(status)) return WEXITSTATUS(status);
  if (WTERMSIG(status) != SIGPIPE || strcmp(role, "interactor")) fail("the %s died of signal %d", role, WTERMSIG(status));
  return -1;
}

/* Returns where a pattern first matches the start of a line, or NULL. */
static const char *find(const char *text, const char *pattern) {
  regex_t compiled;
  regmatch_t match[3];
  if (regcomp(&compiled, join(join("(^|\n)(", pattern), ")"), REG_EXTENDED)) fail("cannot compile a pattern");
  return regexec(&compiled, text, 3, match, 0) ? NULL : text + match[2].rm_so;
}

static int starts(const char *text, const char *word) { return text && !strncmp(text, word, strlen(word)); }

#define SPACE " \t\n\v\f\r"

/* The number must be followed by white space or, if alone is set, by that only. */
static struct ruling credit(const char *role, const char *text, double most, int alone) {
  char *end;
  double points = strtod(text, &end);
  if (end == text || !isfinite(points) || (alone ? end[strspn(end, SPACE)] : *end && !strchr(SPACE, *end)))
    fail("the %s gave a score that is not a number: %.60s", role, text);
  if (most > 0 && (points < 0 || points > most * (1 + 1e-9))) fail("the %s gave %g points, where a test has 0 to %g", role, points, most);
  if (most > 0 && points > most * (1 - 1e-9)) points = most;
  return (struct ruling){0, 1, points, most};
}

#define TESTLIB_WORDS "(ok|wrong answer|wrong output format|unexpected eof|FAIL)( |\n|$)|points [^[:space:]]|partially correct \\([0-9]+\\)"

/* Go, Java and Python die of an exception with status 1 or 2, which would reject. */
#define EXCEPTIONS \
  "Traceback \\(most recent call last\\):\n +File \"|(panic|fatal error): .*\ngoroutine [0-9]|Exception in thread \".*\n\tat |" \
  "Terminating due to java\\.lang|Error: Could not find or load main class|Unhandled Exception:\n|\nNode\\.js v[0-9]|" \
  "([./][^:\n]*/)?(checker|interactor)\\.d/[^:\n]*: (line [0-9]+: syntax error|[0-9]+: Syntax error: )"

static struct ruling hear_testlib(const char *role, char *output, int interactive) {
  int status = run(role, output, answer, interactive ? NULL : output, interactive ? NULL : join(feedback, "adapter.stdout"), join(feedback, "adapter.stderr"));
  const char *said = load("adapter.stderr");
  if (!said) fail("cannot write in %s", feedback);
  const char *exception = status > 0 ? find(said, EXCEPTIONS) : NULL, *word = find(said, TESTLIB_WORDS);
  if (exception && !(word && word < exception)) fail("the %s crashed: %.2000s", role, exception);
  if (!interactive && !said[strspn(said, SPACE)] && load("adapter.stdout")) {
    said = load("adapter.stdout");
    word = find(said, TESTLIB_WORDS);
  }
  save("judgemessage.txt", status < 0 ? "the submission ended before it had read all that the interactor had to say\n" : said);

  struct ruling r = {0, 0, 0, 0};
  int percent = starts(word, "partially correct") ? atoi(strchr(word, '(') + 1) : -1;
  if (percent >= 0 && (status == percent % 256 || status == (percent + 50) % 256)) {
    char number[16];
    sprintf(number, "%d", percent);
    r = credit(role, number, 100, 1);
  } else if (status == 7 || (status == 0 && find(said, "points [0-9.]+( [^\n]*)?[[:space:]]*$") == said)) {
    r = credit(role, starts(word, "points ") ? word + strlen("points ") : said, out_of, 0);
  } else if (status == -1 || status == 1 || status == 2 || (status == 4 && starts(word, "wrong output format")) || (status == 8 && starts(word, "unexpected eof"))) {
    r.rejected = 1;
  } else if (status != 0) {
    fail("the %s exited with status %d: %.2000s", role, status, said);
  }
  if (r.has_credit) r.rejected = r.points < r.out_of;
  return r;
}

static struct ruling hear_icpc(const char *role, const char *in) {
  int status = run(role, answer, feedback, in, NULL, NULL);
  char *score = load("score.txt"), *multiplier = load("score_multiplier.txt");
  unlink(join(feedback, "score.txt"));
  unlink(join(feedback, "score_multiplier.txt"));
  if (status == REJECT || status == -1) return (struct ruling){1, 0, 0, 0};
  if (status != ACCEPT) fail("the %s exited with status %d: %.2000s", role, status, load("judgemessage.txt") ? load("judgemessage.txt") : "");
  if (score && multiplier) fail("the %s wrote both score.txt and score_multiplier.txt", role);
  if (score) return credit(role, score, out_of, 1);
  if (multiplier) return credit(role, multiplier, 1, 1);
  return (struct ruling){0, 0, 0, 0};
}

int main(int argc, char **argv) {
  if (argc < 8) {
    fputs("usage: run INPUT ANSWER FEEDBACK/ < OUTPUT\n", stderr);
    return 1;
  }
  const char *interactor = argv[2], *checker = argv[3];
  dir = argv[1], out_of = atof(argv[4]), input = argv[5], answer = argv[6];
  feedback = argv[7][0] && argv[7][strlen(argv[7]) - 1] == '/' ? argv[7] : join(argv[7], "/");
  int scored = 0;
  for (args = argv + 8, arg_count = argc - 8; arg_count > 0; args++, arg_count--) {
    if (!strcmp(*args, "--scored")) scored = 1;
    else if (starts(*args, "--out-of=")) out_of = atof(*args + strlen("--out-of="));
    else break;
  }
  if (arg_count > 0 && !strcmp(*args, "--")) args++, arg_count--;
  signal(SIGPIPE, SIG_IGN);
  signal(SIGCHLD, SIG_DFL);
  atexit(tidy);

  char *output = join(feedback, "adapter.output");
  int interactive = strcmp(interactor, "none");
  struct ruling r = {0, 0, 0, 0};
  if (!strcmp(interactor, "icpc")) r = hear_icpc("interactor", NULL);
  if (!strcmp(interactor, "testlib")) {
    save("adapter.output", "");
    r = hear_testlib("interactor", output, 1);
  }
  if (!r.rejected && !r.has_credit && strcmp(checker, "none")) {
    if (interactive) redirect(1, "/dev/null");
    if (!strcmp(checker, "icpc")) {
      r = hear_icpc("checker", interactive ? output : NULL);
    } else {
      if (!interactive) spool(output);
      r = hear_testlib("checker", output, 0);
    }
  }

  /* The format gives a score only to an output that is accepted. */
  if (!scored || !r.has_credit || (r.rejected && r.points == 0)) return r.rejected ? REJECT : ACCEPT;
  char number[400];
  sprintf(number, "%.15f\n", r.out_of > 0 ? r.points / r.out_of : r.points);
  save(r.out_of > 0 ? "score_multiplier.txt" : "score.txt", number);
  return ACCEPT;
}

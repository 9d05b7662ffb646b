/* An ICPC output validator that runs a problem's interactor, its checker, or one
 * after the other, each in its own convention. Written by Cairn.
 *
 *   adapter DIR INTERACTOR CHECKER OUT_OF INPUT ANSWER FEEDBACK [OPTION...] [-- ARG...]
 *
 * INTERACTOR and CHECKER are "testlib", "hydro" (testlib as that judge reads it),
 * "icpc", "cms" or "none"; DIR has the scripts that start them. OUT_OF is the points
 * that are full marks, or 0 if points count as they are. The package gives the
 * options for each test:
 *
 *   --out-of=N   in place of OUT_OF
 *   --scored     the test takes a partial score. Otherwise no score is reported,
 *                and a partial one rejects, unless its convention is icpc
 *   --worth=N    the test is worth N, and an accepted output always gets a
 *                score.txt, as the legacy format wants
 *
 * Other options are ignored, as some tools add the default validator's. The ARGs are
 * not for testlib programs, which would take one for the name of a report.
 *
 * The exit status is 42 or 43, or else 1: a program that crashes or exits oddly is
 * a judge error, never a verdict.
 */
#define _XOPEN_SOURCE 700
#include <ctype.h>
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

enum { ACCEPT = 42, REJECT = 43, ROOM = 65536 };

struct ruling {
  int rejected, has_credit;
  double points, out_of;
};

static char *dir, *input, *answer, *feedback, **args;
static int arg_count;
static double out_of;
static pid_t recorder;

static char *join(const char *a, const char *b) {
  char *both = malloc(strlen(a) + strlen(b) + 1);
  if (!both) abort();
  return strcat(strcpy(both, a), b);
}

static void tidy(void) {
  if (recorder > 0) kill(recorder, SIGKILL), waitpid(recorder, NULL, 0);
  unlink(join(feedback, "adapter.sent"));
  unlink(join(feedback, "adapter.disguised"));
  unlink(join(feedback, "adapter.unused"));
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
    if (end > 2 * ROOM) text[ROOM] = '\n';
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

/* Copies the submission's output to a file, as testlib and CMS want one. */
static void spool(const char *path) {
  static char buffer[1 << 16];
  FILE *file = fopen(path, "wb");
  size_t size;
  while (file && (size = fread(buffer, 1, sizeof buffer, stdin)) > 0) fwrite(buffer, 1, size, file);
  if (!file || ferror(stdin) || ferror(file) || fclose(file)) fail("cannot copy the output: %s", strerror(errno));
}

/* Passes standard input through a process that keeps a copy. */
static void record(const char *path) {
  static char buffer[1 << 16];
  int ends[2], copy = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
  if (copy < 0 || pipe(ends) || (recorder = fork()) < 0) fail("cannot record the output: %s", strerror(errno));
  if (recorder == 0) {
    close(1), close(ends[0]);
    for (ssize_t size; (size = read(0, buffer, sizeof buffer)) > 0;)
      if (write(copy, buffer, size) != size || write(ends[1], buffer, size) != size) break;
    _exit(0);
  }
  dup2(ends[0], 0), close(ends[0]), close(ends[1]), close(copy);
}

static void redirect(int target, const char *path) {
  if (!path) return;
  int file = open(path, target == 0 ? O_RDONLY : O_WRONLY | O_CREAT | O_TRUNC, 0666);
  if (file < 0 || dup2(file, target) < 0) _exit(126);
  close(file);
}

/* Runs a program on three files and returns its exit status, or -1 if it is an
 * interactor that died of writing to a submission that had ended. */
static int run(const char *role, int takes_args, char *second, char *third, const char *in, const char *out, const char *err) {
  char **words = calloc(arg_count + 6, sizeof *words);
  if (!words) abort();
  char *first[] = {"sh", join(dir, join(join("/", role), ".start")), input, second, third};
  memcpy(words, first, sizeof first);
  if (takes_args) memcpy(words + 5, args, arg_count * sizeof *args);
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

/* Go, Java and Python die of an exception with status 1 or 2, which would reject. */
#define EXCEPTIONS \
  "Traceback \\(most recent call last\\):\n +File \"|(panic|fatal error): .*\ngoroutine [0-9]|Exception in thread \".*\n\tat |" \
  "Terminating due to java\\.lang|Error: Could not find or load main class|Unhandled Exception:\n|\nNode\\.js v[0-9]|" \
  "([./][^:\n]*/)?(checker|interactor)\\.d/[^:\n]*: (line [0-9]+: syntax error|[0-9]+: Syntax error: )"

/* Some words of each of those reports. */
static const char *exception_words[] = {"Traceback", "goroutine", "Exception", "Terminating due", "Could not find", "Node.js", "syntax error", NULL};

/* A sign is a piece of what a testlib program said that tells what its exit status
 * means. A bare score is a leading number, where "points" is lacking. */
struct sign {
  enum { NONE, WORD, SCORE, BARE_SCORE, CRASH } kind;
  const char *text, *score;
  double out_of;
};

/* A hearing is one run of such a program. Its signs are in the order in which they count. */
struct hearing {
  int status, count, cut;
  const char *said;
  struct sign *signs;
};

static int is_word(const char *line, const char *word) { return starts(line, word) && strchr(" \n", line[strlen(word)]); }

/* Returns the sign at the start of a line, if it fits the exit status. Hydro reads
 * only the start of the message, so a program for it may always exit with 0. */
static struct sign sign_at(const char *line, struct hearing h, int hydro) {
  static const char *words[][2] = {{"ok", "0"}, {"wrong answer", "12"}, {"wrong output format", "124"}, {"unexpected eof", "128"}, {"FAIL", "3"}};
  int fits = hydro && h.status == 0 && line == h.said, percent, end = 0;
  struct sign s = {NONE, "", NULL, out_of};
  for (int i = 0; i < 5; i++)
    if (is_word(line, words[i][0]) && (fits || (h.status >= 0 && h.status <= 8 && strchr(words[i][1], '0' + h.status))))
      return (struct sign){WORD, words[i][0], NULL, 0};
  if (starts(line, "points ") && !strchr(SPACE, line[7])) {
    int alone = line == h.said && h.status == 0 && find(line, "points [0-9.]+( [^\n]*)?[[:space:]]*$") == line;
    if (starts(line, "points message")) sscanf(line + 7, "message length exceeds %*d, the message is truncated: %n", &end);
    const char *score = line + 7 + end;
    if (fits || alone || h.status == 7) s = (struct sign){SCORE, strndup(line, score - line + strcspn(score, SPACE)), score, out_of};
  } else if (starts(line, "partially correct (") && isdigit((unsigned char)line[19]) && sscanf(line + 19, "%9d)%n", &percent, &end) && end) {
    if (fits || h.status == percent || h.status == percent + 50) s = (struct sign){SCORE, strndup(line, 19 + end), strndup(line + 19, end - 1), 100};
  }
  if (hydro && s.score && atof(s.score) > 1) s.out_of = 100;
  return s;
}

/* Runs a testlib program. An interactor talks with the submission, unless in is set. */
static struct hearing listen_to(const char *role, int hydro, char *output, const char *in) {
  int checker = !strcmp(role, "checker");
  struct hearing h = {run(role, 0, output, answer, in, in ? join(feedback, "adapter.stdout") : NULL, join(feedback, "adapter.stderr")), 0, 0, load("adapter.stderr"), NULL};
  if (!h.said) fail("cannot write in %s", feedback);
  if (checker && !h.said[strspn(h.said, SPACE)] && load("adapter.stdout")) h.said = load("adapter.stdout");
  h.cut = strlen(h.said) == 2 * ROOM;
  h.signs = calloc(strlen(h.said) + 2, sizeof *h.signs);
  if (!h.signs) abort();
  const char *exception = h.status > 0 ? find(h.said, EXCEPTIONS) : NULL, *first = h.said + strspn(h.said, SPACE);
  for (const char *line = h.said; *line; line += strcspn(line, "\n"), line += *line == '\n') {
    struct sign s = line == exception ? (struct sign){CRASH, "", NULL, 0} : sign_at(line, h, hydro);
    if (s.kind != NONE) h.signs[h.count++] = s;
  }
  size_t length = strspn(first, "-0123456789.");
  if (h.status == 7 && length && strchr(SPACE, first[length]))
    h.signs[h.count++] = (struct sign){BARE_SCORE, strndup(first, length), first, hydro && atof(first) > 1 ? 100 : out_of};
  return h;
}

/* Reports whether text starts with a phrase. Only letters and digits count, in
 * either case, as a checker may tidy what it repeats. */
static int spells(const char *text, const char *end, const char *phrase) {
  for (; *phrase; phrase++) {
    if (!isalnum((unsigned char)*phrase)) continue;
    while (text < end && !isalnum((unsigned char)*text)) text++;
    if (text == end || tolower((unsigned char)*text++) != tolower((unsigned char)*phrase)) return 0;
  }
  return 1;
}

/* Reports whether an output has a sign, and hides a score or a crash in its copy. */
static int is_in(struct sign s, const char *output, size_t size, char *disguised) {
  char *text = join(s.text, "");
  if (s.kind != WORD && strchr(text, '.'))
    while (text[strlen(text) - 1] == '0') text[strlen(text) - 1] = 0;
  const char *own[] = {text, NULL};
  int found = 0;
  for (const char **phrase = s.kind == CRASH ? exception_words : own; *phrase; phrase++)
    for (size_t at = 0; at < size; at++)
      if (isalnum((unsigned char)output[at]) && spells(output + at, output + size, *phrase)) {
        found = 1;
        if (s.kind == SCORE || s.kind == CRASH) disguised[at] = 'x';
      }
  return found;
}

static int has_sign(struct sign *signs, int count, struct sign s) {
  while (count-- > 0)
    if (!strcmp(signs[count].text, s.text)) return 1;
  return 0;
}

/* Returns the sign with the least score that is in range, or none. */
static struct sign lowest_sign(struct hearing h) {
  struct sign lowest = {NONE, "", NULL, 0};
  double least = INFINITY;
  for (struct sign *s = h.signs; s < h.signs + h.count; s++) {
    char *end = NULL;
    double share = s->score ? strtod(s->score, &end) / (s->out_of ? s->out_of : 1) : NAN;
    if (end != s->score && isfinite(share) && share < least && (!s->out_of || (share >= 0 && share <= 1))) lowest = *s, least = share;
  }
  return lowest;
}

/* Returns the first sign that is the program's own, and not the submission's text
 * repeated. One that is in the output is disguised there, and counts if it comes again. */
static struct sign own_sign(const char *role, int hydro, struct hearing h, const char *path) {
  enum { MOST = 16 };
  struct sign none = {NONE, "", NULL, 0}, examined[MOST];
  int checker = !strcmp(role, "checker"), only_words = 1, count = 0, repeated[MOST];
  for (int i = 0; i < h.count; i++) only_words &= h.signs[i].kind == WORD;
  if (only_words) return h.count ? h.signs[0] : none;

  FILE *file = fopen(path, "rb");
  if (!file || fseek(file, 0, SEEK_END)) fail("cannot read the output: %s", strerror(errno));
  size_t size = ftell(file);
  char *output = malloc(size + 1), *disguised = malloc(size + 1), *copy = join(feedback, "adapter.disguised");
  rewind(file);
  if (!output || !disguised || fread(output, 1, size, file) != size) fail("cannot read the output");
  memcpy(disguised, output, size);
  for (int i = 0; i < h.count && count < MOST; i++) {
    if (has_sign(examined, count, h.signs[i])) continue;
    examined[count] = h.signs[i], repeated[count++] = is_in(h.signs[i], output, size, disguised);
    if (!repeated[0]) return examined[0];
  }
  if (!(file = fopen(copy, "wb")) || fwrite(disguised, 1, size, file) != size || fclose(file)) fail("cannot copy the output");
  struct hearing again = listen_to(role, hydro, checker ? copy : join(feedback, "adapter.unused"), copy);
  for (int i = 0; i < count; i++)
    if (!repeated[i] || ((examined[i].kind == SCORE || examined[i].kind == CRASH) && has_sign(again.signs, again.count, examined[i]))) return examined[i];

  /* All are in the output, and the submission must gain nothing by them. */
  int same_end = again.status == h.status;
  struct sign lowest = lowest_sign(h);
  if (h.status == 0 && hydro) return h.signs[0];
  if (h.status == 0 && count < MOST && (same_end || checker)) return none;
  if (h.status == 1 || h.status == 2 || (h.status != 0 && h.cut)) return none;
  if ((same_end && count < MOST && lowest_sign(again).kind != SCORE) || lowest.kind == BARE_SCORE) return none;
  return lowest;
}

static struct ruling hear_testlib(const char *role, int hydro, char *output) {
  int checker = !strcmp(role, "checker");
  char *sent = checker ? output : join(feedback, "adapter.sent");
  if (!checker) record(sent);
  struct hearing h = listen_to(role, hydro, output, checker ? output : NULL);
  struct sign s = own_sign(role, hydro, h, sent);
  if (s.kind == CRASH) fail("the %s crashed: %.2000s", role, find(h.said, EXCEPTIONS));
  save("judgemessage.txt", h.status < 0 ? "the submission ended before it had read all that the interactor had to say\n" : h.said);

  struct ruling r = {0, 0, 0, 0};
  if (s.score) {
    r = credit(role, s.score, s.out_of, 0);
    r.rejected = r.points < r.out_of;
  } else if (h.status == -1 || h.status == 1 || h.status == 2 || (s.kind == WORD && strcmp(s.text, "ok") && strcmp(s.text, "FAIL"))) {
    r.rejected = 1;
  } else if (h.status != 0 || !strcmp(s.text, "FAIL")) {
    fail("the %s exited with status %d: %.2000s", role, h.status, h.said);
  }
  return r;
}

static struct ruling hear_cms(char *output) {
  int status = run("checker", 1, answer, output, "/dev/null", join(feedback, "adapter.stdout"), join(feedback, "adapter.stderr"));
  char *outcome = load("adapter.stdout"), *said = load("adapter.stderr");
  if (!outcome || !said) fail("cannot write in %s", feedback);
  if (status != 0) fail("the checker exited with status %d: %.2000s", status, said);
  outcome[strcspn(outcome, "\n")] = said[strcspn(said, "\n")] = 0;
  save("judgemessage.txt", said);
  struct ruling r = credit("checker", outcome, out_of ? out_of : 1, 1);
  r.rejected = r.points < r.out_of;
  return r;
}

static struct ruling hear_icpc(const char *role, const char *in) {
  int status = run(role, 1, answer, feedback, in, NULL, NULL);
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
  double worth = -1;
  for (args = argv + 8, arg_count = argc - 8; arg_count > 0 && strcmp(*args, "--"); args++, arg_count--) {
    if (!strcmp(*args, "--scored")) scored = 1;
    else if (starts(*args, "--out-of=")) out_of = atof(*args + strlen("--out-of="));
    else if (starts(*args, "--worth=")) worth = atof(*args + strlen("--worth="));
  }
  if (arg_count > 0) args++, arg_count--;
  signal(SIGPIPE, SIG_IGN);
  signal(SIGCHLD, SIG_DFL);
  atexit(tidy);

  char *output = join(feedback, "adapter.output");
  int interactive = strcmp(interactor, "none");
  struct ruling r = {0, 0, 0, 0};
  if (!strcmp(interactor, "icpc")) r = hear_icpc("interactor", NULL);
  else if (interactive) {
    save("adapter.output", "");
    r = hear_testlib("interactor", !strcmp(interactor, "hydro"), output);
  }
  if (!r.rejected && !r.has_credit && strcmp(checker, "none")) {
    if (interactive) redirect(1, "/dev/null");
    if (!strcmp(checker, "icpc")) {
      r = hear_icpc("checker", interactive ? output : NULL);
    } else {
      if (!interactive) spool(output);
      r = !strcmp(checker, "cms") ? hear_cms(output) : hear_testlib("checker", !strcmp(checker, "hydro"), output);
    }
  }

  /* The format gives a score only to an output that is accepted. */
  if (!scored || !r.has_credit || (r.rejected && r.points == 0)) {
    if (r.rejected || worth < 0) return r.rejected ? REJECT : ACCEPT;
    r.points = r.out_of = 1;
  }
  if (worth >= 0 && r.out_of > 0) r.points = worth * (r.points / r.out_of), r.out_of = 0;
  char number[400];
  sprintf(number, "%.15f\n", r.out_of > 0 ? r.points / r.out_of : r.points);
  save(r.out_of > 0 ? "score_multiplier.txt" : "score.txt", number);
  return ACCEPT;
}

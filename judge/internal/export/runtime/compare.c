/* An ICPC output validator that compares the output with the answer as Cairn does,
 * by the settings above. It needs no arguments:
 *
 *   compare INPUT ANSWER FEEDBACK/ < OUTPUT
 */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct span {
  char *from, *to;
};

static const char *feedback;

static struct span load(FILE *file) {
  size_t size = 0, room = 1 << 16;
  char *text = malloc(room);
  while (file && text && (size += fread(text + size, 1, room - size, file)) == room) text = realloc(text, room *= 2);
  if (!file || !text || ferror(file)) {
    perror("compare");
    exit(1);
  }
  text[size] = 0;
  return (struct span){text, text + size};
}

static int shown(struct span s) { return s.to - s.from < 60 ? (int)(s.to - s.from) : 60; }

static void reject(const char *what, long number, struct span got, struct span want) {
  char *path = malloc(strlen(feedback) + 32);
  FILE *file = path ? fopen(strcat(strcpy(path, feedback), "/judgemessage.txt"), "w") : NULL;
  if (file) fprintf(file, "%s %ld: expected \"%.*s\", got \"%.*s\"\n", what, number, shown(want), want.from, shown(got), got.from);
  exit(43);
}

static int is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

/* Takes white space, or all but white space, from the start of rest. */
static struct span take(struct span *rest, int space) {
  char *from = rest->from;
  while (rest->from < rest->to && is_space(*rest->from) == space) rest->from++;
  return (struct span){from, rest->from};
}

static struct span take_line(struct span *rest) {
  char *end = memchr(rest->from, '\n', rest->to - rest->from);
  struct span line = {rest->from, end ? end : rest->to};
  rest->from = end ? end + 1 : rest->to;
  while (line.to > line.from && is_space(line.to[-1])) line.to--;
  return line;
}

static int fold(char c) { return IGNORE_CASE && c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }

static int same(struct span a, struct span b) {
  if (a.to - a.from != b.to - b.from) return 0;
  while (a.from < a.to)
    if (fold(*a.from++) != fold(*b.from++)) return 0;
  return 1;
}

/* Reads a decimal number: not nan, inf or hexadecimal. */
static int number(struct span s, long double *value) {
  char *end;
  if (s.from == s.to || s.from + strspn(s.from, "0123456789+-.eE") != s.to) return 0;
  *value = strtold(s.from, &end);
  return end == s.to && isfinite(*value);
}

static int close_enough(struct span got, struct span want) {
  long double x, y;
  if (!FLOATS || !number(got, &x) || !number(want, &y)) return 0;
  long double allowed = fmaxl(ABSOLUTE, RELATIVE * fabsl(y));
  /* Rounding must not put 0.4 further than 0.1 from 0.3. */
  if (allowed > 0) allowed += 2 * LDBL_EPSILON * (fabsl(y) + allowed);
  return fabsl(x - y) <= allowed;
}

static void compare(struct span output, struct span answer);

int main(int argc, char **argv) {
  if (argc < 4) {
    fputs("usage: compare INPUT ANSWER FEEDBACK/ < OUTPUT\n", stderr);
    return 1;
  }
  feedback = argv[3];
  compare(load(stdin), load(fopen(argv[2], "rb")));
  return 42;
}

#if !SKIPS_TEXT
static int same_tokens(struct span a, struct span b) {
  while (a.from < a.to || b.from < b.to) {
    take(&a, 1), take(&b, 1);
    if (!same(take(&a, 0), take(&b, 0))) return 0;
  }
  return 1;
}

static void compare(struct span output, struct span answer) {
  for (long n = 1; output.from < output.to || answer.from < answer.to; n++) {
    struct span got, want;
    if (LINES) {
      got = take_line(&output), want = take_line(&answer);
      if (!(LINE_TOKENS ? same_tokens(got, want) : same(got, want))) reject("line", n, got, want);
      continue;
    }
    got = take(&output, 1), want = take(&answer, 1);
    if (SAME_SPACE && !same(got, want)) reject("white space before token", n, got, want);
    got = take(&output, 0), want = take(&answer, 0);
    if (!same(got, want) && !close_enough(got, want)) reject("token", n, got, want);
  }
}
#endif


/* The comparisons "numbers" and "contains", which skip text. Cairn's runner/compare
 * has the same functions, with the reasons. */

enum { NO_SCRIPT, ALPHABETIC, EAST_ASIAN, STARTS_WORD = 1 << 24 };

static void *allocate(size_t size) {
  void *memory = malloc(size);
  if (!memory) perror("compare"), exit(1);
  return memory;
}

static int is_digit(int c) { return c >= '0' && c <= '9'; }

static int script_of(int c) {
  if (is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_') return ALPHABETIC;
  if (c >= 0xc0 && c < 0x2000 && c != 0xd7 && c != 0xf7) return ALPHABETIC;
  return c >= 0x3040 && c < 0xd800 ? EAST_ASIAN : NO_SCRIPT;
}

/* Takes a character. A byte that is not UTF-8 is one of its own. */
static int take_char(char **at) {
  static const int least[] = {0, 0x80, 0x800, 0x10000};
  const unsigned char *b = (unsigned char *)(*at)++;
  if (b[0] < 0x80) return b[0];
  int more = b[0] >= 0xf8 ? 0 : b[0] >= 0xf0 ? 3 : b[0] >= 0xe0 ? 2 : b[0] >= 0xc0, c = b[0] & (0x3f >> more), i = 1;
  for (; i <= more && (b[i] & 0xc0) == 0x80; i++) c = c << 6 | (b[i] & 0x3f);
  if (!more || i <= more || c < least[more] || c > 0x10ffff || (c >= 0xd800 && c < 0xe000)) return 0xdc00 + b[0];
  *at += more;
  return c;
}

static int char_at(char *at) { return take_char(&at); }

static int may_precede_fraction(int c) { return script_of(c) == NO_SCRIPT && c != '.'; }

static int starts_ordinal(char *at) {
  static const char *endings[] = {"st", "nd", "rd", "th"};
  for (int i = 0; i < 4; i++)
    if ((at[0] | 32) == endings[i][0] && (at[1] | 32) == endings[i][1])
      return script_of(char_at(at + 2)) != ALPHABETIC;
  return 0;
}

static char *past_digits(char *at) { return at + strspn(at, "0123456789"); }

/* Takes the next number from rest, or nothing at its end. */
static struct span take_number(struct span *rest, int after_number) {
  int before = after_number ? '0' : ' ', in_name = 0;
  while (rest->from < rest->to) {
    char *from = rest->from, *at = from;
    if (*at == '-' && !(after_number && is_digit(before))) at++;
    int point = *at == '.' && (at > from || may_precede_fraction(before));
    at += point;
    if (!is_digit(*at) || (at == from && in_name)) {
      int in_word = script_of(before = take_char(&rest->from)) == ALPHABETIC;
      after_number = after_number && in_word;
      in_name = in_word && !after_number;
      continue;
    }
    at = past_digits(at);
    if (!point && *at == '.' && is_digit(at[1])) at = past_digits(at + 1);
    if (*at == 'e' || *at == 'E') {
      char *exponent = at + 1 + (at[1] == '+' || at[1] == '-');
      if (is_digit(*exponent)) at = past_digits(exponent);
    }
    rest->from = at, before = '0', after_number = 1, in_name = 0;
    if (!starts_ordinal(at)) return (struct span){from, at};
  }
  return *rest;
}

/* Spells a number as 0.DIGITSeEXPONENT, so that equal values have equal text. */
static struct span spelt_plainly(struct span s) {
  char *text = allocate(s.to - s.from + 32);
  char *digits = text + sprintf(text, *s.from == '-' ? "-0." : "0."), *end = digits;
  long long exponent = 0;
  int in_fraction = 0;
  for (char *at = s.from + (*s.from == '-'); at < s.to; at++) {
    if (*at == 'e' || *at == 'E') {
      long long written = strtoll(at + 1, NULL, 10), most = 1LL << 50;
      exponent += written > most ? most : written < -most ? -most : written;
      break;
    }
    if (*at == '.') in_fraction = 1;
    else if (*at == '0' && end == digits) exponent -= in_fraction;
    else *end++ = *at, exponent += !in_fraction;
  }
  while (end > digits && end[-1] == '0') end--;
  return (struct span){text, end == digits ? text + sprintf(text, "0") : end + sprintf(end, "e%lld", exponent)};
}

static void compare_numbers(struct span output, struct span answer) {
  for (long n = 1;; n++) {
    struct span got = take_number(&output, n > 1), want = take_number(&answer, n > 1);
    if (got.from == got.to && want.from == want.to) return;
    if (got.from == got.to || want.from == want.to) reject("number", n, got, want);
    struct span x = spelt_plainly(got), y = spelt_plainly(want);
    if (!same(x, y) && !close_enough(x, y)) reject("number", n, got, want);
    free(x.from), free(y.from);
  }
}

static int links(int before, int mark, int after) {
  if (mark == '.' || mark == ',') return is_digit(before) && is_digit(after);
  if (mark != '-' && mark != '/' && mark != '\'') return 0;
  return script_of(before) == ALPHABETIC && script_of(after) == ALPHABETIC;
}

static int continues_word(int earlier, int before, int c, int after) {
  if (c == before || (script_of(c) != NO_SCRIPT && script_of(c) == script_of(before))) return 1;
  if (links(earlier, before, c) || links(before, c, after)) return 1;
  if (before == '-') return is_digit(c) || (c == '.' && is_digit(after));
  return before == '.' && is_digit(c) && may_precede_fraction(earlier);
}

/* Returns a text's characters, with one space for any white space, and then an end that starts a word. */
static int *symbols_of(struct span text, long *count) {
  int *symbols = allocate((text.to - text.from + 1) * sizeof(int)), earlier = ' ', before = ' ';
  take(&text, 1);
  for (*count = 0; text.from < text.to; ++*count) {
    int c = is_space(*text.from) ? (take(&text, 1), ' ') : take_char(&text.from);
    if (c < 0x80) c = fold(c);
    symbols[*count] = c != ' ' && continues_word(earlier, before, c, char_at(text.from)) ? c : c | STARTS_WORD;
    earlier = before, before = c;
  }
  symbols[*count] = STARTS_WORD;
  return symbols;
}

static long extend(const int *line, long length, const long *borders, long matched, int symbol) {
  while (matched > 0 && (matched == length || line[matched] != symbol)) matched = borders[matched - 1];
  return matched + (line[matched] == symbol);
}

static void search_lines(struct span output, struct span answer) {
  long count, length, at = 0;
  int *text = symbols_of(output, &count);
  for (long n = 1; answer.from < answer.to; n++) {
    struct span want = take_line(&answer);
    int *line = symbols_of(want, &length);
    long *borders = allocate((length + 1) * sizeof(long)), matched = 0;
    borders[0] = 0;
    for (long i = 1; i < length; i++) borders[i] = extend(line, length, borders, borders[i - 1], line[i]);
    while (length > 0 && !(matched == length && text[at] & STARTS_WORD)) {
      if (at == count) reject("the search for line", n, (struct span){output.to, output.to}, want);
      matched = extend(line, length, borders, matched, text[at++]);
    }
    free(line), free(borders);
  }
}

static void compare(struct span output, struct span answer) {
  (NUMBERS ? compare_numbers : search_lines)(output, answer);
}

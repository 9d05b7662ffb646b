// An input validator in the ICPC convention, written by "judge export".
// It reads an input on stdin and exits with 42 if it is valid, or else with 43.
// Extra blanks, carriage returns and a missing last newline are allowed.
// The formats are at the end. It needs C++17 and __int128, as in GCC and Clang.

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <numeric>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

using std::size_t;
using std::string;
using std::string_view;
using std::vector;

// A Num holds any 64-bit value times 10^18. Decimals are held as whole numbers of their last place.
__extension__ typedef __int128 Num;

constexpr Num wide(std::int64_t high, std::uint64_t low) { return high * (Num(1) << 64) + low; }
constexpr Num unbounded = Num(1) << 125;

Num least(Num a, Num b) { return a < b ? a : b; }
Num greatest(Num a, Num b) { return a < b ? b : a; }
Num quotient(Num a, Num b) { return a / b - (a % b < 0); }

Num power(Num base, Num exponent) {
  Num result = 1;
  for (int i = 0; i < least(exponent, 128); i++) result *= base;
  return result;
}

string show(Num n, size_t places = 0) {
  if (n < 0) return "-" + show(-n, places);
  string s;
  for (; n > 0 || s.size() <= places; n /= 10) s.insert(s.begin(), char('0' + n % 10));
  return places ? s.insert(s.size() - places, ".") : s;
}

struct Range {
  Num lo, hi;
  bool holds(Num n) const { return lo <= n && n <= hi; }
  string text(size_t places = 0) const { return lo == hi ? show(lo, places) : show(lo, places) + ".." + show(hi, places); }
};

// The rules of a list or a graph, combined with |.
enum { anyOrder = 0, sorted = 1, distinct = 2, descending = 4 };
enum { anyGraph = 0, simple = 1, connected = 2, directed = 4, acyclic = 8 };

extern const int maxMissingLines;  // how many empty lines may be left off the end

string input;
size_t position;     // of the next byte
size_t contentEnd;   // only white space follows
int missingLines;    // read beyond the end

[[noreturn]] void fail(size_t at, const string &message) {
  long line = 1 + std::count(input.begin(), input.begin() + at, '\n');
  std::fprintf(stderr, "line %ld: %s\n", line, message.c_str());
  std::exit(43);
}

[[noreturn]] void fail(const string &message) { fail(position, message); }

string quote(string_view word) {
  string s;
  for (char c : word.substr(0, 40)) s += c >= ' ' && c <= '~' ? c : '?';
  return '"' + s + (word.size() > 40 ? "\"..." : "\"");
}

bool isBlank(char c) { return c == ' ' || c == '\t' || c == '\r'; }
bool isSpace(char c) { return c == '\n' || isBlank(c); }

bool atLineEnd() {
  while (position < input.size() && isBlank(input[position])) position++;
  return position == input.size() || input[position] == '\n';
}

// token takes the next word of the line. It is empty at the end of the line.
string_view token() {
  atLineEnd();
  size_t start = position;
  while (position < input.size() && !isSpace(input[position])) position++;
  return string_view(input.data() + start, position - start);
}

[[noreturn]] void endsEarly(const string &expected) {
  fail((position >= contentEnd ? "the input ends; expected " : "the line ends; expected ") + expected);
}

void endLine() {
  if (!atLineEnd()) fail("found " + quote(token()) + "; expected the line to end");
  if (position < input.size()) {
    position++;
  } else if (++missingLines > maxMissingLines) {
    fail("the input ends; expected more empty lines");
  }
}

void endInput() {
  if (position >= contentEnd) return;
  while (isSpace(input[position])) position++;
  fail("found " + quote(token()) + "; expected the end of the input");
}

void refuseEmptyInput() {
  if (contentEnd == 0) fail("the input is empty");
}

// parse refuses a plus sign, an exponent, leading zeros and the integer -0.
bool parse(string_view word, size_t places, Num &n) {
  bool minus = word[0] == '-';
  word.remove_prefix(minus);
  size_t whole = places ? std::min(word.find('.'), word.size()) : word.size();
  size_t fraction = whole < word.size() ? word.size() - whole - 1 : 0;
  if (whole == 0 || (whole < word.size() && fraction == 0) || fraction > places) return false;
  if (word[0] == '0' && (whole > 1 || (minus && places == 0))) return false;
  bool beyond64Bits = whole > 20;
  n = beyond64Bits ? unbounded : 0;
  for (size_t i = 0; i < word.size(); i++) {
    if (i == whole) continue;
    if (word[i] < '0' || word[i] > '9') return false;
    if (!beyond64Bits) n = n * 10 + (word[i] - '0');
  }
  for (; fraction < places && !beyond64Bits; fraction++) n *= 10;
  if (minus) n = -n;
  return true;
}

Num readNumber(const char *name, Range allowed, size_t places = 0) {
  string_view word = token();
  if (word.empty()) endsEarly(name + (", in " + allowed.text(places)));
  Num n;
  if (!parse(word, places, n)) {
    fail(name + (" is " + quote(word)) + "; it must be " +
         (places ? "a plain number with at most " + show(places) + " decimals" : "an integer, with no plus sign or leading zero"));
  }
  if (!allowed.holds(n)) fail(name + (" is " + quote(word)) + "; it must be in " + allowed.text(places));
  return n;
}

Num withParity(const char *name, const string &parity, Num n) {
  if ((n % 2 != 0) != (parity == "odd")) fail(name + (" is " + show(n)) + "; it must be " + parity);
  return n;
}

// readWord returns the position of the next word among those allowed.
Num readWord(const char *name, std::initializer_list<string_view> allowed) {
  string_view word = token();
  auto found = std::find(allowed.begin(), allowed.end(), word);
  if (found != allowed.end()) return found - allowed.begin();
  string listed;
  for (string_view other : allowed) listed += " " + quote(other);
  fail(name + (" is " + quote(word)) + "; it must be one of" + listed);
}

// checkOnce checks that what was read from start holds each of marks exactly once.
void checkOnce(const char *name, size_t start, string_view marks) {
  string_view read(input.data() + start, position - start);
  for (char c : marks) {
    size_t first = read.find(c), second = read.find(c, first + 1);
    string rule = quote(string(1, c)) + "; it must hold exactly one";
    if (first == read.npos) fail(start, name + (" holds no " + rule));
    if (second != read.npos) fail(start + second, name + (" holds a second " + rule));
  }
}

void checkLength(const char *name, Range lengths) {
  if (lengths.hi < 0) fail(string("the length of ") + name + " would be " + show(lengths.hi));
}

void checkOrder(const char *name, int order, vector<Num> &values) {
  if (order & descending) std::reverse(values.begin(), values.end());
  if (order & sorted && !std::is_sorted(values.begin(), values.end())) {
    fail(name + string(order & descending ? " must be descending" : " must be sorted"));
  }
  if (!(order & distinct)) return;
  if (!(order & sorted)) std::sort(values.begin(), values.end());
  if (std::adjacent_find(values.begin(), values.end()) != values.end()) fail(name + string(" holds a value twice"));
}

// readArray and readString return the length. readValue is given a position, from 1.
template <class Read>
Num readArray(const char *name, Range lengths, int order, Read readValue) {
  checkLength(name, lengths);
  vector<Num> values;
  Num n = 0;
  for (; n < lengths.lo || (n < lengths.hi && !atLineEnd()); n++) {
    Num value = readValue(n + 1);
    if (order) values.push_back(value);
  }
  if (!lengths.holds(n)) fail(name + (" has " + show(n)) + " values; it must have " + lengths.text());
  checkOrder(name, order, values);
  return n;
}

Num readString(const char *name, Range lengths, int order, string_view alphabet) {
  checkLength(name, lengths);
  string_view word = lengths.hi == 0 ? string_view() : token();
  bool allowed[256] = {};
  for (unsigned char c : alphabet) allowed[c] = true;
  vector<Num> values;
  for (char c : word) {
    if (!allowed[(unsigned char)c]) fail(name + (" holds " + quote(string(1, c))) + "; it may only hold " + string(alphabet));
    if (order) values.push_back(c);
  }
  if (!lengths.holds(word.size())) fail(name + (" has length " + show(word.size())) + "; it must have length " + lengths.text());
  checkOrder(name, order, values);
  return word.size();
}

void addToSum(const char *term, Num &total, Num value, Num limit) {
  total = greatest(total + value, -unbounded);
  if (total > limit) fail(string("the sum of ") + term + " reaches " + show(total) + "; it must be at most " + show(limit));
}

// Cases counts the passes of a repeat. Each of its loops reports whether another follows.
class Cases {
 public:
  Cases(const char *name, Range counts) : counts(counts) { checkLength(name, counts); }

  Num number() const { return passes; }
  bool counted() { return !stalled() && passes < counts.hi && begin(); }
  bool untilEof() { return delimited(position >= contentEnd); }

  bool until(std::initializer_list<string_view> terminator) {
    size_t start = position;
    bool matches = true;
    for (string_view word : terminator) matches = matches && token() == word;
    if (matches && atLineEnd()) {
      size_t next = std::min(position + 1, input.size());
      position = start;
      delimited(true);
      position = next;
      return false;
    }
    position = start;
    if (position >= contentEnd) endsEarly("the line that ends the cases");
    return delimited(false);
  }

 private:
  // stalled reports whether the last pass held no lines, as all the rest would.
  bool stalled() const { return passes > 0 && position == passStart && missingLines == missingAtStart; }

  bool begin() {
    passes++, passStart = position, missingAtStart = missingLines;
    return true;
  }

  bool delimited(bool ends) {
    if (stalled()) fail("expected the cases to end, as they hold no lines");
    if (ends && passes < counts.lo) fail("the cases end after " + show(passes) + "; there must be at least " + show(counts.lo));
    if (!ends && passes == counts.hi) fail("there must be at most " + show(counts.hi) + " cases");
    return !ends && begin();
  }

  Range counts;
  Num passes = 0;
  size_t passStart = 0;
  int missingAtStart = 0;
};

// A Graph collects edges, and then checks its rules.
class Graph {
 public:
  Graph(int rules, Range labels, Num count)
      : rules(rules), labels(labels), start(position), sparse((labels.hi - labels.lo) / 4 > least(count, input.size() - position)) {}

  void add(Num from, Num to) {
    if (from == to && rules & (simple | acyclic)) fail("this edge joins a vertex to itself");
    if (rules & ~directed) edges.push_back({number(from), number(to), position});
  }

  void check() {
    bool forest = rules & acyclic && !(rules & directed);
    if (rules & connected || forest) checkParts(forest);
    if (rules & acyclic && rules & directed) checkDirectedCycles();
    if (rules & simple && !forest) checkRepeats();
  }

 private:
  struct Edge {
    size_t u, v, at;
  };

  // number gives a vertex a small number, however large its label is.
  size_t number(Num label) {
    size_t v = sparse ? numbers.emplace(label, numbers.size()).first->second : size_t(label - labels.lo);
    order = std::max(order, v + 1);
    return v;
  }

  void checkParts(bool forest) {
    vector<size_t> parent(order);
    std::iota(parent.begin(), parent.end(), 0);
    auto root = [&](size_t v) {
      while (parent[v] != v) v = parent[v] = parent[parent[v]];
      return v;
    };
    Num parts = labels.hi - labels.lo + 1;
    for (Edge e : edges) {
      size_t u = root(e.u), v = root(e.v);
      if (u == v && forest) fail(e.at, "this edge closes a cycle");
      parts -= u != v;
      parent[v] = u;
    }
    if (rules & connected && parts > 1) fail(start, "the graph falls into " + show(parts) + " parts; it must be connected");
  }

  // checkDirectedCycles peels off vertices that no edge enters and sees whether any remain.
  void checkDirectedCycles() {
    vector<size_t> entering(order), peeled;
    vector<vector<size_t>> leaving(order);
    for (Edge e : edges) entering[e.v]++, leaving[e.u].push_back(e.v);
    for (size_t v = 0; v < order; v++) {
      if (entering[v] == 0) peeled.push_back(v);
    }
    for (size_t i = 0; i < peeled.size(); i++) {
      for (size_t v : leaving[peeled[i]]) {
        if (--entering[v] == 0) peeled.push_back(v);
      }
    }
    if (peeled.size() < order) fail(start, "these edges form a directed cycle");
  }

  void checkRepeats() {
    for (Edge &e : edges) {
      if (!(rules & directed) && e.v < e.u) std::swap(e.u, e.v);
    }
    std::sort(edges.begin(), edges.end(), [](Edge a, Edge b) { return a.u != b.u ? a.u < b.u : a.v != b.v ? a.v < b.v : a.at < b.at; });
    for (size_t i = 1; i < edges.size(); i++) {
      if (edges[i].u == edges[i - 1].u && edges[i].v == edges[i - 1].v) fail(edges[i].at, "this edge repeats an earlier one");
    }
  }

  int rules;
  Range labels;
  size_t start, order = 0;
  bool sparse;
  std::map<Num, size_t> numbers;
  vector<Edge> edges;
};

struct Format {
  string_view name;
  void (*read)();
};

// run validates stdin against the format that the first argument names.
int run(int argc, char **argv, std::initializer_list<Format> formats) {
  string_view name = argc > 1 ? argv[1] : "";
  for (Format format : formats) {
    if (format.name != name) continue;
    static char buffer[1 << 16];
    while (size_t n = std::fread(buffer, 1, sizeof buffer, stdin)) input.append(buffer, n);
    if (std::ferror(stdin)) {
      std::perror("reading the input");
      return 2;
    }
    contentEnd = input.find_last_not_of(" \t\r\n") + 1;
    format.read();
    endInput();
    return 42;
  }
  std::fprintf(stderr, "there is no group %s; give the name of a group with its own bounds, or no argument\n", quote(name).c_str());
  return 2;
}

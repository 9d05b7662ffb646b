package explain

import (
	"strings"
	"testing"

	"cairn/runner"
)

func messages(hints []Hint) string {
	var all []string
	for _, hint := range hints {
		all = append(all, hint.Message)
	}
	return strings.Join(all, "; ")
}

func TestWarningsSayOnlyWhatIsTheAuthors(t *testing.T) {
	own := func(file string) string {
		return map[string]string{"a.c": "const int sum; load(); printf(\"%d %lld %s\");\n"}[file]
	}
	const at = "a.c:1:5: warning: "
	for printed, want := range map[string]string{
		at + "‘sum’ may be used uninitialized [-Wmaybe-uninitialized]": "sum may be used before it is given a value",
		at + "'secret' is used uninitialized [-Wuninitialized]":        "a variable is used before it is given a value",
		at + "overflow changes value from '12345' [-Woverflow]":        "the value does not fit in its type",
		at + "unused variable 'sum' [-Wunused-variable]":               "",
		at + "return type defaults to 'int' [-Wreturn-type]":           "",
		"grader.c:1:1: warning: division by zero [-Wdiv-by-zero]":      "",
		"a.c:12345:1: warning: division by zero [-Wdiv-by-zero]":       "",
		"./a.c:1:1: error: division by zero [-Werror=div-by-zero]":     "this divides by zero",

		"a.c: In member function 'int T::load(int)':\n" + at + "control reaches end of non-void function " +
			"[-Wreturn-type]": "load can end without returning a value",
		"a.c: In member function 'bool T::operator<(T) const':\n" + at + "no return statement in function " +
			"returning non-void [-Wreturn-type]": "the function can end without returning a value",
	} {
		if got := messages(Warnings(printed, own)); got != want {
			t.Errorf("%s: got %q, want %q", printed, got, want)
		}
	}
	for _, c := range []struct{ format, wanted, given, want string }{
		{"%d", "'int *'", "'int'", "the format %d needs an address: is an & missing?"},
		{"%d", "'int'", "'ll' {aka 'long long int'}", "the format %d is for int, but its argument is long long int"},
		{"%x", "'int'", "'Secret'", "the format does not match the type of its argument"},
		{"%lld", "'long long int'", "'int64_t' {aka 'long int'}", ""},
		{"%s", "'char *'", "'char (*)[100]'", ""},
	} {
		printed := at + "format '" + c.format + "' expects argument of type " + c.wanted +
			", but argument 2 has type " + c.given + " [-Wformat=]"
		if got := messages(Warnings(printed, own)); got != c.want {
			t.Errorf("%s: got %q, want %q", printed, got, c.want)
		}
	}
}

func TestAHabitIsNamedOnlyWhereItFits(t *testing.T) {
	const opens = `freopen("o.txt", "w", stdout);`
	silent := Symptoms{Verdict: runner.WA, Silent: true, StatusCounts: true}
	for _, c := range []struct {
		code     string
		symptoms Symptoms
		want     bool
	}{
		{opens, silent, true},
		{`std::ofstream out("o.txt");`, silent, true},
		{`f = open('o.txt', 'w')`, silent, true},
		{`f = open('/dev/stdout', 'w')`, silent, false},
		{opens, Symptoms{Verdict: runner.WA}, false},
		{opens, Symptoms{Verdict: runner.TLE, Silent: true}, false},
		{"#ifdef LOCAL\n" + opens + "\n#endif", silent, false},
		{"#ifdef LOCAL\n#endif\n" + opens, silent, true},
		{"if (fopen(\"i.txt\", \"r\")) {\n" + opens, silent, false},
		{"void main() {", Symptoms{Verdict: runner.RE, StatusCounts: true}, true},
		{"void main() {", Symptoms{Verdict: runner.RE}, false},
		{"void main() {", silent, false},
		{"#ifdef _WIN32\n#define LL \"%I64d\"\n#endif", silent, false},
	} {
		if got := Habits("a.c", c.code, true, c.symptoms); len(got) > 0 != c.want {
			t.Errorf("%q with %+v: got %v", c.code, c.symptoms, got)
		}
	}
}

func TestAFaultHasTheInnermostOwnLine(t *testing.T) {
	const start = "mine\n==============================\n==9==ERROR: AddressSanitizer: "
	for stderr, want := range map[string]string{
		"mine\n": "",
		start + "global-buffer-overflow on address 0x1\nREAD of size 4\n#0 /usr/include/x.h:5\n" +
			"#1 /tmp/w/box/work/a.c:7\n#2 /box/work/a.c:9\n": "out-of-bounds read, outside a global array (a.c:7)",
		// Where the memory came from is not where the fault is.
		start + "attempting double-free on 0x1\n#0 /box/work/grader.c:5\n\n#0 /box/work/a.c:7\n": "memory is freed twice",
		start + "new-kind on address 0x1\n": "new-kind",
	} {
		fault, rest := Fault(stderr, func(file string) bool { return file == "a.c" })
		if fault != want || rest != "mine\n" {
			t.Errorf("%q: got %q and %q, want %q", stderr, fault, rest, want)
		}
	}
}

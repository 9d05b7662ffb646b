package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

func TestBrokenProblemIsExplainedAndStopsNoOther(t *testing.T) {
	t.Parallel()
	need(t, "auto")
	const (
		pipe  = "a named pipe"
		cat   = shell + "cat\n"
		seeds = shell + "echo $1\n"
	)
	tested := func(more files) files {
		more["tests/1.in"], more["tests/1.ans"] = "1\n", "1\n"
		return more
	}
	settings := func(toml string) files { return tested(files{"problem.toml": toml}) }
	planned := func(toml string) files { return files{"problem.toml": toml, "generator": seeds, "reference": cat} }

	// Each pattern is the file at fault, below the problem's folder, and the hint.
	for name, test := range map[string]struct {
		files files
		want  string
	}{
		"tests elsewhere": {files{"cases/1.in": "1", "cases/1.out": "1"},
			`/cases/1.in looks like a test, and cases/ is not read: move`},
		"no tests":     {files{"statement.md": "# Bad"}, ` has no tests: add tests/1.in`},
		"no answer":    {files{"tests/1.in": "1"}, `/tests/1.in has no answer: add 1.ans`},
		"no input":     {tested(files{"tests/2.ans": "1"}), `/tests/2.ans has no input: add 2.in`},
		"no reference": {files{"generator": seeds}, `/generator makes inputs.*: add .*reference.go`},
		"every answer empty": {files{"tests/1.in": "1", "tests/1.ans": "\n"},
			`/tests/1.ans is empty.*: fill them in`},
		"empty input": {files{"tests/1.in": "", "tests/1.ans": "1", "problem.toml": `input = "n: 1..9"`},
			`/tests/1.in is empty.*: fill it in`},
		"answer in GBK": {files{"tests/1.in": "1", "tests/1.ans": "1\n\xcf\xc8\xca\xd6\n"},
			`/tests/1.ans:2: .*save it as UTF-8.*--encoding`},
		"answer with Ctrl-Z": {files{"tests/1.in": "1", "tests/1.ans": "1\r\n\x1a2"},
			`/tests/1.ans:2: .*Ctrl-Z character: remove it`},
		"answer from a web page": {files{"tests/1.in": "1", "tests/1.ans": "1\u00a02\n"},
			`/tests/1.ans:1: .*type a plain space`},
		"answer past output limit": {files{
			"tests/1.in":   "1",
			"tests/1.ans":  "123456789\n",
			"problem.toml": "limits.output = '8B'",
		}, `/tests/1.ans: .*raise limits.output`},
		"test saved as text":   {tested(files{"tests/2.in.txt": "1"}), `/tests/2.in.txt has no answer: add 2.ans`},
		"test is a pipe":       {tested(files{"tests/2.in": pipe}), `/tests/2.in is not a regular file: replace`},
		"test is a dead link":  {tested(files{"tests/2.in": "-> gone"}), `/tests/2.in is a link to nothing: repair`},
		"tests is a file":      {files{"tests": "1"}, `/tests is not a folder: make it one`},
		"tests is a dead link": {files{"tests": "-> gone"}, `/tests is a link to nothing: repair`},
		"tests holds itself": {tested(files{"tests/again": "-> ."}),
			`/tests/again is a link to a folder that holds it: remove it`},
		"folder is a dead link":  {files{"": "-> gone"}, ` is a link to nothing: repair`},
		"checker does not build": {tested(files{"checker.cpp": ""}), `/checker.cpp does not build`},

		"settings misnamed":   {tested(files{"problem.toml.txt": ""}), `/problem.toml.txt .*rename it to problem.toml`},
		"settings are a pipe": {settings(pipe), `/problem.toml is not a regular file: replace`},
		"misspelt key":        {settings("[limits]\nmemroy = '1MB'"), `/problem.toml:2: .*did you mean "memory"`},
		"time with no unit":   {settings("[limits]\ntime = 1"), `/problem.toml:2: .*no unit: write it like "1s"`},
		"size with no unit": {settings("[limits]\nmemory = '32'"),
			`/problem.toml:2: .*no unit: write it like "32MB"`},
		"bad syntax":         {settings("[limits]\ntime = 1s"), `/problem.toml:2: .*write "1s"`},
		"pasted space":       {settings("[limits]\ntime\u00a0= '1s'"), `/problem.toml:2: .*type a plain space`},
		"unknown comparison": {settings("[checker]\ncompare = 'words'"), `/problem.toml:2: .*use "tokens"`},
		"idle tolerance": {settings("[checker]\ncompare = 'exact'\nabsolute = 0.1"),
			`/problem.toml:2: .*remove the tolerance`},
		"negative tolerance": {settings("[checker]\nrelative = -0.1"), `/problem.toml:2: .*like 1e-6`},
		"bad input format": {settings("input = '''\nn: 1..9\na[m]: 1..9\n'''"),
			`/problem.toml:3: input, column \d+: .*m`},
		"plan, no generator": {settings("[[tests]]"), `/problem.toml:1: .*add .*generator.go`},
		"plan repeats a name": {planned("[[tests]]\nname = 'a'\n[[tests]]\nname = 'a'"),
			`/problem.toml:.*entry 2: .*change one name`},
		"plan with a path":  {planned("[[tests]]\nname = '../a'"), `/problem.toml:.*only letters`},
		"plan with a float": {planned("[[tests]]\nargs = [1e5]"), `/problem.toml:.*like args =`},
		"negative seed":     {planned("[[tests]]\nseed = -1"), `/problem.toml:.*must not be negative`},

		"idle checker settings": {settings("[checker]\nconvention = 'icpc'"), `/problem.toml:2: .*add .*checker.go`},
		"unknown convention": {tested(files{"checker": cat, "problem.toml": "[checker]\nconvention = 'lemon'"}),
			`/problem.toml:2: .*use "testlib" or "icpc"`},
		"comparison and checker": {tested(files{"checker": cat, "problem.toml": "[checker]\ncompare = 'exact'"}),
			`/problem.toml:2: .*remove one of the two`},
		"checker never runs": {tested(files{"checker": cat, "interactor": shell + "exit 42"}),
			`/checker would never run`},
		"file is a path":      {settings("[files]\ninput = '../in'"), `/problem.toml:2: .*plain file name`},
		"files with one name": {settings("[files]\ninput = 'a'\noutput = 'a'"), `/problem.toml:2: .*different names`},
		"group with no score": {settings("[[groups]]\nname = '1'"), `/problem.toml:1: .*like score = 30`},
		"group with no tests": {settings("[[groups]]\nname = 'big'\nscore = 1"),
			`/problem.toml:1: .*"big" matches no test: put tests in tests/big/`},
		"test in no group": {
			tested(files{"tests/2.in": "1", "tests/2.ans": "1", "problem.toml": "[[groups]]\nname = '1'\nscore = 1"}),
			`/problem.toml:1: .*tests/2 is in no group`,
		},
		"group needs itself": {settings("[[groups]]\nname = '1'\nscore = 1\nneeds = ['1']"),
			`/problem.toml:1: .*no group above it`},
		"groups miss the total": {settings("scoring.total = 9\n[[groups]]\nname = '1'\nscore = 1"),
			`/problem.toml:1: .*add up to 1`},
		"bounds with no format": {settings("[[groups]]\nname = '1'\nscore = 1\nbounds = 'n: 1..2'"),
			`/problem.toml:1: .*add input`},

		"two references": {tested(files{"reference.c": "", "reference.go": ""}),
			`/reference.c and .*remove or rename one`},
		"reference misnamed": {tested(files{"reference.new.go": ""}),
			`/reference.new.go .*rename it to reference.go`},
		"reference in no language": {tested(files{"reference.hs": ""}),
			`/reference.hs: .*add the language to config.toml`},
		"reference is a dead link": {tested(files{"reference.go": "-> gone"}),
			`/reference.go is a link to nothing: repair`},
		"reference has no tool": {files{"tests/1.in": "1", "reference.zz": "1"},
			`/reference.zz: no zz toolchain: .*install it`},
		"reference does not build": {files{"tests/1.in": "1", "reference.go": "package main\nfunc main() {"},
			`/reference.go does not build; fix it:\nreference.go:2`},
		"reference cannot start": {files{"tests/1.in": "1", "reference": "#!/no/such/shell\n"},
			`/reference.* cannot be started: .*#!`},
		"reference crashes": {files{"generator": seeds, "reference": shell + "read n; echo 1; [ $n -lt 3 ]"},
			`/reference failed when answering generated/3: exit status 1; fix the program`},
		"reference spins": {files{"tests/1.in": "1", "reference": shell + "while :; do :; done"},
			`/reference failed .*raise setter.time`},
		"reference is silent": {files{"tests/1.in": "1", "reference": shell},
			`/reference prints nothing .*standard output`},
		"generator crashes": {files{"generator": shell + "echo 1; echo oops >&2; exit 3", "reference": cat},
			`/generator failed when making generated/1 .*exit status 3.*oops.*fix the program`},
		"generator sleeps": {files{"generator": shell + "sleep 60", "reference": cat},
			`/generator failed .*generated/1 .*raise setter.time`},
		"generator floods": {files{"generator": shell + "yes", "reference": cat},
			`/generator failed .*raise setter.output`},
		"generator is silent": {files{"generator": shell, "reference": cat},
			`/generator printed nothing .*standard output`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := sumWorkspace(t, files{"solutions/alice/bad": cat, "config.toml": `
				limits = { time = "200ms", output = "1MB" }
				setter = { time = "400ms", output = "1MB" }`,
				userConfig: `languages.zz = { extensions = [".zz"], tool = ["no-such-compiler"], run = ["{tool}"] }`})
			for name, content := range test.files {
				path := filepath.Join(dir, "problems/bad", name)
				files{path: content}.writeTo(t, "")
				if content == pipe && (syscall.Unlink(path) != nil || syscall.Mkfifo(path, 0o644) != nil) {
					t.Fatal("cannot make", path)
				}
			}
			end := finish(t, judgeCommand(t, dir, "grade", "--format", "json"))
			r := end.report(t, 2)
			if verdictsOf(r) != "JE AC" || r.Results[0].Score != 0 || len(r.Errors) != 1 {
				t.Fatalf("want a JE, an AC and one error: %s", end.stdout)
			}
			message := r.Errors[0].Message
			if !regexp.MustCompile("problems/bad" + test.want).MatchString(message) {
				t.Errorf("the error is %q, want a match for %q", message, test.want)
			}
			if r.Results[0].Message != message || !strings.Contains(end.stderr, message) {
				t.Errorf("the result (%q) and standard error (%q) should repeat %q", r.Results[0].Message, end.stderr,
					message)
			}
		})
	}
}

func TestUnusualProblemIsNotBroken(t *testing.T) {
	t.Parallel()
	need(t, "auto")
	dir := files{
		"problems/no-input/tests/1.in":       "",
		"problems/no-input/tests/1.ans":      "hello\n",
		"solutions/a/no-input":               shell + "echo hello",
		"problems/one-empty/tests/1.in":      "1",
		"problems/one-empty/tests/1.ans":     "1",
		"problems/one-empty/tests/2.in":      "",
		"problems/one-empty/tests/2.ans":     "",
		"solutions/a/one-empty":              shell + "cat",
		"problems/repeats-gbk/tests/1.in":    "\xcf\xc8\u00a0\n",
		"problems/repeats-gbk/tests/1.ans":   "\xcf\xc8\u00a0\n",
		"solutions/a/repeats-gbk":            shell + "cat",
		"problems/prints-bytes/problem.toml": "checker.compare = 'exact'",
		"problems/prints-bytes/tests/1.in":   "1",
		"problems/prints-bytes/tests/1.ans":  "\xcf\x1a",
		"solutions/a/prints-bytes":           shell + `printf '\317\032'`,
	}.writeTo(t, publicDir(t))
	if got := verdictsOf(gradeIn(t, dir)); got != "AC AC AC AC" {
		t.Errorf("got %s", got)
	}
}

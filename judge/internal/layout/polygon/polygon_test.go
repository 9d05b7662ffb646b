package polygon

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/problem"
)

// Judging with a package is tested through the command, in
// judge/testdata/script/polygon*.txtar.

const sound = `<?xml version="1.0" encoding="utf-8"?>
<problem short-name="sum">
<names><name language="russian" value="Сумма"/><name language="english" value="Sum"/></names>
<statements>
<statement language="english" path="st/.pdf/problem.pdf" type="application/pdf"/>
<statement language="english" path="st/problem.tex" type="application/x-tex"/>
<statement language="russian" path="st/absent.pdf" type="application/pdf"/>
</statements>
<judging input-file="" output-file=""><testset name="tests">
<time-limit>1500</time-limit><memory-limit>268435456</memory-limit><test-count>3</test-count>
<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests><test method="manual" sample="true" group="a"/><test method="manual" group="b"/><test cmd="gen 5 &quot;x y&quot;" group="b"/></tests>
<groups/></testset></judging>
<files><resources><file path="files/olymp.sty"/><file path="files/lib.h" type="h.g++"/></resources>
<executables><executable><source path="files/Gen.cpp" type="cpp.g++17"/><binary path="files/Gen.exe"/></executable></executables></files>
<assets><checker name="std::rcmp4.cpp" type="testlib"><source path="files/check.cpp" type="cpp.g++17"/><copy path="check.cpp"/></checker>
<validators><validator><source path="files/val.cpp" type="cpp.g++17"/></validator></validators>
<solutions><solution tag="main"><source path="solutions/a.cpp" type="cpp.g++17"/></solution></solutions></assets>
</problem>`

var soundFiles = []string{"st/problem.tex", "st/.pdf/problem.pdf", "tests/01", "tests/01.a", "tests/02", "tests/03.a",
	"files/olymp.sty", "files/lib.h", "files/Gen.cpp", "files/check.cpp", "files/val.cpp", "solutions/a.cpp"}

// tryLoad writes the sound package as p in a new current folder, with changes. Each
// is "OLD => NEW" in problem.xml, "-FILE", or "FILE: CONTENT".
func tryLoad(t *testing.T, changes ...string) (*problem.Problem, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	files := map[string]string{descriptorName: sound}
	for _, name := range soundFiles {
		files[name] = ""
	}
	for _, change := range changes {
		if old, replacement, ok := strings.Cut(change, " => "); ok {
			if !strings.Contains(files[descriptorName], old) {
				t.Fatalf("problem.xml lacks %s", old)
			}
			files[descriptorName] = strings.ReplaceAll(files[descriptorName], old, replacement)
		} else if name, ok := strings.CutPrefix(change, "-"); ok {
			delete(files, name)
		} else {
			name, content, _ := strings.Cut(change, ": ")
			files[name] = content
		}
	}
	for name, content := range files {
		path := filepath.Join("p", name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755),
			os.WriteFile(path, []byte(content), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	if !Layout.Marks("p") {
		t.Fatal("it is not detected")
	}
	return load("p", config.Default())
}

func mustLoad(t *testing.T, changes ...string) *problem.Problem {
	t.Helper()
	p, err := tryLoad(t, changes...)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// faultOf returns the text of the error, which must have a place in the problem.
func faultOf(t *testing.T, changes ...string) string {
	t.Helper()
	_, err := tryLoad(t, changes...)
	if place, _ := fault.PlaceOf(err); !strings.HasPrefix(place.File, "p") {
		t.Errorf("%v has the place %q", err, place)
	}
	return fmt.Sprint(err)
}

func expect(t *testing.T, want string, got ...any) {
	t.Helper()
	if text := strings.TrimSpace(fmt.Sprintln(got...)); text != want {
		t.Errorf("got  %s\nwant %s", text, want)
	}
}

func TestASoundPackage(t *testing.T) {
	p := mustLoad(t)
	expect(t, "p Sum [sum] map[en:p/st/problem.tex] 1.5s 256MB []", p.ID, p.Title, p.Aliases, p.Statements,
		p.Limits.Time, p.Limits.Memory, p.Warnings)
	expect(t, "true true true true", p.Unscaled, p.Policy == problem.Published, p.PassFail, p.Groups == nil)
	expect(t, "p/files/check.cpp [p/files/lib.h] p/solutions/a.cpp", p.Checker.Path, p.Checker.Beside, p.Reference.Path)
	var tests []string
	for _, test := range p.Tests {
		tests = append(tests, fmt.Sprintf("%s %v %q %q %s%q", test.Name, test.Sample, test.Input, test.Answer,
			test.Generator.Path, test.GeneratorArgs))
	}
	// The answer that came with a generated test is for the input that Polygon made.
	expect(t, `[tests/01 true "p/tests/01" "p/tests/01.a" [] tests/02 false "p/tests/02" "" [] tests/03 false "" "" p/files/Gen.cpp["5" "x y"]]`, tests)
	expect(t, "[--testset tests --group b] []", p.Tests[1].Bounds[0].Args[""], p.Tests[1].CheckerArgs)
}

func TestVariations(t *testing.T) {
	p := mustLoad(t, "tests/03: 1", "-files/Gen.cpp", "tests/02.a: 1", "-solutions/a.cpp", "-files/val.cpp")
	expect(t, "p/tests/03.a [p lacks files/val.cpp, so a validator is not run p lacks solutions/a.cpp, so a solution is not run]", p.Tests[2].Answer, p.Warnings)

	p = mustLoad(t, `<testset name="tests"> => <testset name="pretests"><test-count>1</test-count></testset><testset name="tests">`)
	expect(t, `3 [p/problem.xml: the testset "pretests" is not used: only "tests" is judged]`, len(p.Tests), p.Warnings)

	p = mustLoad(t, `input-file="" output-file="" => input-file="stdin" output-file="sum.out"`, `tests/% => tests\%`,
		`utf-8 => windows-1251`)
	expect(t, "sum.out tests/01", p.InputFile+p.OutputFile, p.Tests[0].Name)

	p = mustLoad(t, "-files/check.cpp", "check.cpp: if (checker.group() == x)")
	expect(t, "p/check.cpp [--testset tests --group a]", p.Checker.Path, p.Tests[0].CheckerArgs)

	p = mustLoad(t, "-files/check.cpp")
	expect(t, "true floats 0.0001 []", p.Checker == nil, p.Rule.Mode, p.Rule.Relative, p.Warnings)

	got := faultOf(t, "-files/check.cpp", "rcmp4 => lcmp")
	expect(t, "p is incomplete: it lacks files/check.cpp, for the checker; download the package again", got)

	got = faultOf(t, `<testset name="tests"> => <testset name="more"><tests><test points="5"/></tests></testset><testset name="tests">`)
	expect(t, "true", strings.Contains(got, `the testset "more" would not count`))

	p = mustLoad(t, "files/check.cpp: // quitp(1);\n/*\nquit(_points, 1); */")
	expect(t, "true true", p.PassFail, p.Groups == nil)

	p = mustLoad(t, "files/check.cpp: #ifndef _TESTLIB_H_\n#ifdef A\n#endif\nvoid quitp(double);\n#endif\nint main() {}")
	expect(t, "true true", p.PassFail, p.Groups == nil)

	p = mustLoad(t, `files/check.cpp: f('"', "//"); quitp(score, "fine");`)
	expect(t, "false +Inf 3 0", p.PassFail, p.Groups.Points, len(p.Groups.Members), p.Tests[0].OutOf)
}

// forSolutions returns the change that lists a resource for every solution.
func forSolutions(name, types, stage string) string {
	return fmt.Sprintf(`</resources> => <file path="files/%s" for-types=%q><stages><stage name=%q/></stages>`+
		`<assets><asset name="solution"/></assets></file></resources>`, name, types, stage)
}

func TestGraders(t *testing.T) {
	p := mustLoad(t, "files/grader.cpp: ", "files/grader.py: ", "files/Grader.java: ", "files/words.txt: ",
		forSolutions("grader.cpp", "cpp.g++17", "compile"), forSolutions("lib.h", "cpp.*; c.*", "compile"),
		forSolutions("grader.py", "python.3", "run"), forSolutions("Grader.java", "java.*", "compile"),
		forSolutions("words.txt", "*", "run"))
	expect(t, "map[c:[p/files/lib.h] cpp:[p/files/grader.cpp p/files/lib.h] java:[p/files/Grader.java] "+
		"pypy:[p/files/grader.py] python:[p/files/grader.py]] map[words.txt:p/files/words.txt]",
		p.Included, p.Tests[2].Files)
}

func TestOutputOnly(t *testing.T) {
	p := mustLoad(t, `</problem> => <tags><tag value="output-only"/></tags></problem>`)
	expect(t, "true [02.out 02.a]", p.OutputOnly, p.Tests[1].OutputNames)
}

func TestSourceTypes(t *testing.T) {
	l := loader{languages: config.Default().Languages}
	for sourceType, want := range map[string]string{
		"cpp.msys2-mingw64-9-g++17": "cpp", "cpp.ms2017": "cpp", "c.gcc": "c", "csharp.mono": "csharp",
		"java7": "java", "java21": "java",
		"kotlin19": "kotlin", "pas.dpr": "pascal", "pas.fpc": "pascal", "python.2": "python2", "python.3": "python",
		"python.pypy3-64": "pypy",
		"python.pypy2":    "python2", "javascript.v8": "javascript", "go": "go", "rust": "rust",
		"haskell.ghc": "haskell", "": "",
	} {
		if got := l.languageOf(source{"a.txt", sourceType}); got != want {
			t.Errorf("%s is %q, want %q", sourceType, got, want)
		}
	}
}

func TestGroups(t *testing.T) {
	describe := func(p *problem.Problem) (groups []string) {
		for _, member := range p.Groups.Members {
			g := member.Group
			text := fmt.Sprintf("%s:%g", g.Name, g.Points)
			for _, test := range g.Members {
				text += fmt.Sprintf(",%g/%g", test.Points, p.Tests[test.Test].OutOf)
			}
			groups = append(groups, text)
		}
		return groups
	}
	points := []string{`group="a" => group="a" points="10"`, `group="b" => group="b" points="20.5"`}
	expect(t, "[a:10,10/10 b:41,20.5/20.5,20.5/20.5]", describe(mustLoad(t, points...)))
	expect(t, "[a:10,10/100 b:41,20.5/100,20.5/100]",
		describe(mustLoad(t, append(points, `<judging => <judging treat-points-from-checker-as-percent="true"`)...)))

	// A group comes after those that it needs, and an empty one is always met.
	p := mustLoad(t, append(points,
		`<groups/> => <groups><group name="a" points-policy="each-test"><dependencies><dependency group="b"/><dependency group="c"/></dependencies></group>
		<group name="b" points-policy="complete-group"/><group name="c"/></groups>`)...)
	expect(t, "[b:41,41/41,41/41 a:10,10/10] 51 1", describe(p), p.Groups.Points, len(p.Groups.Members[1].Group.Needs))

	p = mustLoad(t, `<groups/> => <groups><group name="b" points="70" points-policy="complete-group"/></groups>`)
	expect(t, "[a:0,0/0 b:70,70/70,70/70]", describe(p))
}

func TestTags(t *testing.T) {
	for _, c := range [][3]string{
		{"accepted", "", "AC [] may [AC] must []"},
		{"wrong-answer", "", "WA [] may [AC WA] must [WA]"},
		{"presentation-error", "", "WA [] may [AC WA] must [WA]"},
		{"time-limit-exceeded", "", "TLE [] may [AC TLE] must [TLE]"},
		{"memory-limit-exceeded", "", "MLE [] may [AC MLE] must [MLE]"},
		{"time-limit-exceeded-or-accepted", "", "TLE or AC [] may [AC TLE] must []"},
		{"time-limit-exceeded-or-memory-limit-exceeded", "", "TLE or MLE [] may [AC TLE MLE] must [TLE MLE]"},
		{"rejected", "", "rejected [] may [] must [WA TLE MLE OLE RE]"},
		{"failed", "", "rejected [] may [] must [WA TLE MLE OLE RE]"},
		{"do-not-run", "", ""},
		{"lucky", "", "unlabelled"},
		{"accepted", `group="a" tag="lucky"`, "unlabelled"},
		{"wrong-answer", `group="a" tag="accepted"`,
			"WA [] may [] must [WA] [0] may [AC] must [] [1 2] may [AC WA] must []"},
		{"accepted", `group="b" tag="time-limit-exceeded"`,
			"AC [] may [] must [] [1 2] may [AC TLE] must [TLE] [0] may [AC] must []"},
		{"wrong-answer", `testset="pretests" tag="accepted"`, "WA [] may [AC WA] must [WA]"},
		{"rejected", `testset="tests" tag="wrong-answer"`, "rejected [] may [AC WA] must [WA]"},
	} {
		if c[1] != "" {
			c[1] = "<extra-tags><extra-tag " + c[1] + "/></extra-tags>"
		}
		p := mustLoad(t, "b.cpp: ",
			fmt.Sprintf(`</solutions> => <solution tag=%q><source path="b.cpp"/>%s</solution></solutions>`, c[0], c[1]))
		var got []any
		for _, solution := range p.Solutions[1:] {
			got = append(got, solution.Label)
			for _, e := range solution.Expect {
				got = append(got, e.Tests, "may", e.Permitted, "must", e.Required)
			}
		}
		if slices.Contains(p.Unlabelled, "p/b.cpp") {
			got = append(got, "unlabelled")
		}
		expect(t, c[2], got...)
	}
}

func TestFaultsAreNamed(t *testing.T) {
	const interactor = `<validators> => <interactor><source path="files/val.cpp"/></interactor><validators>`
	needs := func(a, b string) string {
		return fmt.Sprintf(`<groups/> => <groups><group name="a" points="1"><dependencies><dependency group=%q/></dependencies></group>
			<group name="b"><dependencies><dependency group=%q/></dependencies></group></groups>`, a, b)
	}
	for want, changes := range map[string][]string{
		"p is incomplete: it lacks the test tests/02;":              {"-tests/02"},
		"it lacks the test tests/03, and files/Gen.cpp to generate": {"-files/Gen.cpp"},
		"it lacks the test tests/03, and its generator other":       {`cmd="gen => cmd="other`},
		"it lacks tests/02.a, and the main solution":                {"-solutions/a.cpp"},
		"it lacks files/check.cpp, for the checker":                 {"-files/check.cpp", "rcmp4 => uncmp"},
		"p is incomplete: it lacks files/check.cpp":                 {"-files/check.cpp", interactor},
		"it lacks files/val.cpp, for the interactor":                {"-files/val.cpp", interactor},
		"p/problem.xml: run-twice problems are not supported":       {`<judging => <judging run-count="2"`},
		"run-twice":                                       {`</assets> => </assets><tags><tag value="run-twice"/></tags>`},
		"the asset <scorer> is not supported":             {`</assets> => <scorer><source path="s.cpp"/></scorer></assets>`},
		`checkers of the type "ejudge" are not supported`: {`type="testlib" => type="ejudge"`},
		"testlib4j":                                       {"files/check.cpp: import ru.ifmo.testlib.*;"},
		"an interactor that talks through the file in.txt": {interactor,
			`input-file="" => input-file="in.txt"`},
		`the points policy "best"`:                         {`<groups/> => <groups><group name="a" points="1" points-policy="best"/></groups>`},
		"the group a depends on itself":                    {needs("b", "a")},
		`the group a depends on "z"`:                       {needs("z", "a")},
		`points="NaN"`:                                     {`group="a" => points="NaN"`},
		`<time-limit> is "soon"`:                           {"1500 => soon"},
		`<memory-limit> is "0"`:                            {"268435456 => 0"},
		"<test-count> is 4, but 3":                         {"<test-count>3 => <test-count>4"},
		`"tests/%s" is not a path pattern`:                 {"%02d< => %s<"},
		"p/problem.xml:18: XML syntax error":               {"</solutions> => </solution>"},
		`"../p/tests/01" is not a path inside the package`: {">tests/%02d< => >../p/tests/%02d<"},
		`"/tests/01.a" is not a path inside`:               {">tests/%02d.a => >/tests/%02d.a"},
		`"..\\lib.h" is not a path inside`:                 {`files/lib.h => ..\lib.h`},
		`"../a.cpp" is not a path inside`:                  {"solutions/a.cpp => ../a.cpp"},
		`"../problem.pdf" is not a path inside`:            {"st/.pdf/problem.pdf => ../problem.pdf"},
		`"../in" is not a plain file name`:                 {`input-file="" => input-file="../in"`},
		`from-file="../1" is not a plain file name`:        {`cmd= => from-file="../1" cmd=`},
		`is for the types "haskell.*"`:                     {forSolutions("lib.h", "haskell.*", "compile")},
		"it lacks files/grader.cpp":                        {forSolutions("grader.cpp", "cpp.*", "compile")},
		"is for Windows only":                              {forSolutions("lib.h", "cpp.*", "compile"), `files/lib.h: printf("%I64d", n);`},
	} {
		if got := faultOf(t, changes...); !strings.Contains(got, want) {
			t.Errorf("%q: the error is %v, want %s", changes, got, want)
		}
	}
}

func TestATestWorthNothingEarnsNothing(t *testing.T) {
	p := mustLoad(t, `group="a" => group="b"`, `cmd= => points="10" cmd=`)
	members := p.Groups.Members[0].Group.Members
	if members[0].Group == nil {
		t.Fatal("the checker's points on the first test would count")
	}
	expect(t, "0 [0] 10", members[0].Group.Points, members[0].Group.Tests(), members[2].Points)
}

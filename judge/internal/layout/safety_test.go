package layout

import (
	"fmt"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/problem"
)

var smallest = map[string]files{
	"own": ownFiles, "flat": plainFiles.with(files{"problem.toml": ""}), "icpc": icpcFiles, "polygon": polygonFiles,
	"plain": plainFiles, "hydro": plainFiles.with(files{"config.yaml": "time: 1s"}).under("testdata/"),
}

func wantBroken(t *testing.T, what string, e problem.Entry, want string) {
	t.Helper()
	if got := fmt.Sprint(e.Err); !strings.Contains(got, want) || strings.Contains(got, "PRIVATE") {
		t.Errorf("%s: got %.300s, want %s", what, got, want)
	}
	if _, placed := fault.PlaceOf(e.Err); !placed {
		t.Errorf("%s: %v has no place", what, e.Err)
	}
}

func TestSettingsThatAreNotReadBreakEveryLayout(t *testing.T) {
	for layout, base := range smallest {
		for name, content := range (files{
			"task.yaml": "", "task.yml": "", "problem.json": "", "data.yml": "", "problem.conf": "", "info.toml": "",
			"init.yml": "", "data/Problem.conf": "", "config.json": `{"timeLimit": 2}`, "limits.toml": "[limits]",
			"config.yml": "1.in:\n  score: 20", "../p.yaml": "time_limit: 2",
			"problem.rbx.yml": "timeLimit: 5000", "config": "[task]\ntime_limit=5", "metadata.json": `{"timeout_ms":5}`,
		}) {
			top := base.with(files{name: content}).under("p/").write(t)
			wantBroken(t, layout, Folder(filepath.Join(top, "p"), settings),
				filepath.Clean(top+"/p/"+name)+" has settings that are not read")
		}
		harmless := files{"package.json": `{"type": "module"}`, "Cargo.toml": "[dependencies]",
			"config.json":  `{"theme": 1}`,
			"results.json": `{"time_limit_ms": 1000}`}
		check(t, Folder(base.with(harmless).write(t), settings).Err)
		wantBroken(t, layout+" in a zip", base.with(files{"task.yaml": ""}).under("a/").loadZip(t),
			"task.yaml has settings")
	}
	wantBroken(t, "no tests", files{"a/info.toml": "", "a/gen/a.cpp": ""}.loadZip(t), "info.toml has settings")
	wantBroken(t, "Hydro's", Folder(smallest["hydro"].with(files{"problem.toml": ""}).write(t), settings),
		"config.yaml has settings")
	wantBroken(t, "ICPC's", Folder(ownFiles.with(files{"problem.yaml": "limits:\n  memory: 9"}).write(t), settings),
		"problem.yaml has settings")

	dir := plainFiles.with(files{"config.toml": "[limits]\ntime = '5s'"}).write(t)
	wantBroken(t, "another workspace's", Folder(dir, settings), "config.toml has settings")
	inForce, err := settings.InWorkspace(filepath.Join(dir, "config.toml"))
	check(t, err)
	check(t, Folder(dir, inForce).Err)
}

func TestProgramsThatAreNotUsedBreakEveryLayout(t *testing.T) {
	for layout, base := range smallest {
		for name, role := range map[string]string{
			"chk.exe": "checker", "spj": "checker", "check/checker.cpp": "checker", "sum_checker.py": "checker",
			"interact.rb": "interactor", "sol/grader.cpp": "grader", "src/checker.py": "checker", "judge.py": "checker",
		} {
			e := Folder(base.with(files{name: "open(argv[2])"}).write(t), settings)
			if layout == "polygon" && role == "checker" { // it names its own
				check(t, e.Err)
			} else {
				wantBroken(t, layout+" with "+name, e, "looks like the problem's "+role)
			}
		}
	}
	for want, f := range map[string]files{
		"check.cpp looks like":  ownFiles.with(files{"check.cpp": "fopen(v[3])", "interactor.cpp": ""}),
		"verify.cpp looks like": ownFiles.with(files{"verify.cpp": "registerTestlibCmd(argc, argv);"}),
		"a/checker.py looks": ownFiles.with(files{"tests/a/1.in": "", "tests/a/1.ans": "",
			"tests/a/checker.py": ""}),
		"output_validators look": ownFiles.with(files{"output_validators/v.c": ""}),
		"chk.cpp looks like":     smallest["hydro"].with(files{"testdata/chk.cpp": ""}),
		"check_2.cpp looks like": smallest["hydro"].with(files{"check_2.cpp": ""}),
		"checker looks like":     plainFiles.with(files{"checker/main.cpp": ""}),
	} {
		wantBroken(t, want, Folder(f.write(t), settings), want)
	}
	for _, f := range []files{
		ownFiles.with(files{"checker.cpp": "", "checker": "", "check.cpp": "", "checker.md": ""}),
		ownFiles.with(files{"check.sh": "judge verify $1", "compare.py": "", "attachments/checker.py": ""}),
		ownFiles.with(files{"env/pyvenv.cfg": "", "env/bin/python": "-> /bin/sh"}),
		icpcFiles.with(files{"problem.yaml": "validation: default", "output_validators/v.c": "", "check.py": ""}),
	} {
		check(t, Folder(f.write(t), settings).Err)
	}
}

var workspace = files{
	"private.txt": "PRIVATE", "private/1.in": "PRIVATE", "private/1.ans": "PRIVATE", "ws/notes.txt": "PRIVATE",
	"ws/solutions/ann/testlib.h": "registerValidation", "ws/lib/testlib.h": "", "ws/problems/.env": "PRIVATE",
	"ws/problems/common.h": "", "ws/problems/q/tests/1.in": "1", "ws/problems/q/tests/1.ans": "1",
}

func TestLinksCannotLeaveTheWorkspacesProblems(t *testing.T) {
	for link, target := range map[string]string{
		"tests/1.in": "$TOP/private.txt", "samples": "$TOP/private", "tests/more": "$TOP/private",
		"tests/1.ans":  "../../.env",
		"problem.toml": "$TOP/private.txt", "statement.md": "../../notes.txt", "reference.py": "$TOP/private.txt",
		"util.h": "$TOP/private.txt", "checker/data.txt": "$TOP/private.txt", "starter/a.c": "$TOP/private.txt",
		"solutions/AC": "$TOP/ws/solutions/ann", "testlib.h": "../../solutions/ann/testlib.h",
		"validate.h":    "../../lib/testlib.h",
		"figures/a.png": "$TOP/private.txt",
	} {
		top := workspace.with(ownFiles.with(files{link: "-> " + target}).under("ws/problems/p/")).write(t)
		wantBroken(t, link, Folder(top+"/ws/problems/p", settings), link+" is a link to ")
	}
	for _, target := range []string{"$TOP/private", "..", ".", "../solutions/ann"} {
		top := workspace.with(files{"ws/problems/p": "-> " + target}).write(t)
		wantBroken(t, target, Folder(top+"/ws/problems/p", settings), "leads through a link")
	}
	top := workspace.with(files{"other/problems": "-> ..", "ws/problems/z.zip": "-> $TOP/private.txt",
		"loose/tests/1.in": "-> ../../private/1.in"}).write(t)
	wantBroken(t, "problems/", Folder(top+"/other/problems/private", settings), "leads through a link")
	wantBroken(t, "a zip", Zip(t.Context(), top+"/ws/problems/z.zip", nil, settings), "leads through a link")
	wantBroken(t, "no workspace", Folder(top+"/loose", settings), "outside the problem's folder")
}

func TestLinksWithinAWorkspaceWork(t *testing.T) {
	top := workspace.with(files{"ws/problems/alias": "-> p", "shortcut": "-> ws"}).with(ownFiles.with(files{
		"tests/2.in": "-> 1.in", "tests/2.ans": "-> ../../q/tests/1.ans", "samples": "-> ../q/tests", "checker.cpp": "",
		"testlib.h": "-> ../../lib/testlib.h", "common.h": "-> ../common.h", ".venv/python": "-> $TOP/private.txt",
	}).under("ws/problems/p/")).write(t)
	check(t, syscall.Mkfifo(top+"/ws/problems/p/pipe", 0o666))
	for _, dir := range []string{"/ws/problems/p", "/ws/problems/alias", "/shortcut/problems/p"} {
		if e := Folder(top+dir, settings); e.Err != nil || len(e.Problem.Tests) != 3 ||
			len(e.Problem.Checker.Beside) != 2 {
			t.Errorf("%s: got %+v", dir, e)
		}
	}
}

func repeat(count int, format string) string {
	var all strings.Builder
	for i := range count {
		fmt.Fprintf(&all, format, i)
	}
	return all.String()
}

func TestSettingsPastALimitAreRefused(t *testing.T) {
	planned := files{"generator.go": "", "reference.go": ""}
	deep := strings.Replace(polygonFiles["problem.xml"], "<assets>", strings.Repeat("<a>", 40), 1)
	for want, f := range map[string]files{
		"problem.toml is larger than 1MB": ownFiles.with(files{"problem.toml": strings.Repeat("#\n", 1<<20)}),
		"config.yaml is larger than 1MB":  plainFiles.with(files{"config.yaml": strings.Repeat("#\n", 1<<19+1)}),
		"entry 2: a plan may have":        planned.with(files{"problem.toml": "[[tests]]\n[[tests]]\ncount = 100000"}),
		"entry 1: a plan may have":        planned.with(files{"problem.toml": "[[tests]]\ncount = 9999\nargs = [" + repeat(999, "%d,") + "]"}),
		"the groups list more than": planned.with(files{"problem.toml": "[[groups]]\nname = 'a'\nscore = 1\ntests = [" +
			strings.Repeat("'generated',", 1001) + "]\n[[tests]]\ncount = 1000"}),
		"config.yaml expands to more than": plainFiles.with(files{"config.yaml": "a: &a [*a]"}),
		`the key "time" is given twice`:    plainFiles.with(files{"config.yaml": strings.Repeat("time: 1s\n", 999)}),
		"nested more than 32 levels":       polygonFiles.with(files{"problem.xml": deep}),
		"constants: there are more than": icpcFiles.with(files{"problem.yaml": "constants:\n" + repeat(501,
			"  k%d: 1\n")}),
	} {
		wantBroken(t, want, Folder(f.write(t), settings), want)
	}
	e := Folder(plainFiles.with(files{"config.yaml": repeat(5000, "k%d: 1\n")}).write(t), settings)
	if e.Err != nil || len(e.Problem.Warnings) != 20 {
		t.Errorf("got %v and %+v", e.Err, e.Problem)
	}
}

func TestCodePagesInSettings(t *testing.T) {
	const gbk = "\xcf\xc8\xca\xd6" // 先手
	stated := settings
	stated.Encoding = "gbk"
	xml := func(old, changed string) files {
		return polygonFiles.with(files{"problem.xml": strings.Replace(polygonFiles["problem.xml"], old, changed, 1)})
	}
	hasWord := func(e problem.Entry) bool {
		return e.Err == nil && len(e.Problem.Warnings) == 0 &&
			strings.Contains(fmt.Sprint(e.Problem.Title, e.Problem.Aliases, e.Problem.Tests), "先手")
	}
	isHinted := func(message any, file string) bool {
		return strings.Contains(fmt.Sprint(message), file) && strings.Contains(fmt.Sprint(message), "--encoding")
	}
	for _, c := range []struct {
		file    string
		isTitle bool
		files   files
	}{
		{"problem.toml", true, ownFiles.with(files{"problem.toml": "title = '" + gbk + "'"})},
		{"statement.md", true, ownFiles.with(files{"statement.md": "# " + gbk})},
		{"problem.yaml", true, plainFiles.with(files{"problem.yaml": "title: " + gbk})},
		{"problem.yaml", true, icpcFiles.with(files{"problem.yaml": "name: " + gbk, ".timelimit": "1"})},
		{"problem.tex", true, icpcFiles.with(files{"statement/problem.tex": `\problemname{` + gbk + "}",
			".timelimit": "1"})},
		{"problem.xml", true, xml("<judging>", `<names><name value="`+gbk+`"/></names><judging>`)},
		{"problem.toml", false, ownFiles.with(files{"problem.toml": "aliases = ['" + gbk + "']"})},
		{"problem.toml", false,
			files{"generator.go": "", "reference.go": "", "problem.toml": "[[tests]]\nargs = ['" + gbk + "']"}},
		{"problem.yaml", false, plainFiles.with(files{"problem.yaml": "pid: " + gbk})},
		{"config.yaml", false, files{"先手.in": "", "1.out": "",
			"config.yaml": "cases: [{input: " + gbk + ".in, output: 1.out}]"}},
		{"1.yaml", false, icpcFiles.with(files{"data/secret/1.yaml": "args: " + gbk, ".timelimit": "1"})},
		{"domjudge-problem.ini", false,
			icpcFiles.with(files{"domjudge-problem.ini": "timelimit=1\nshort-name=" + gbk})},
		{"problem.xml", false, xml(`"sum"`, `"`+gbk+`"`)},
	} {
		dir := c.files.write(t)
		if e := Folder(dir, stated); !hasWord(e) {
			t.Errorf("%q with a code page: got %+v", c.files, e)
		}
		e := Folder(dir, settings)
		if c.isTitle && (e.Err != nil || !isHinted(e.Problem.Warnings, c.file)) ||
			!c.isTitle && !isHinted(e.Err, c.file) {
			t.Errorf("%q: got %v and %+v", c.files, e.Err, e.Problem)
		}
	}
	for _, f := range []files{
		ownFiles.with(files{"problem.toml": "encoding = 'gbk'\naliases = ['" + gbk + "']"}),
		ownFiles.with(files{"problem.toml": "encoding = 'gbk'", "statement.md": "# " + gbk}),
		ownFiles.with(files{"problem.toml": "aliases = ['先手'] # " + gbk + "\ninput = 'n: 1..9 # a'"}),
		plainFiles.with(files{"problem.yaml": "pid: 先手 # " + gbk}),
		xml(`<problem short-name="sum">`, `<?xml version="1.0" encoding="gbk"?><problem short-name="`+gbk+`">`),
	} {
		dir := f.write(t)
		if !hasWord(Folder(dir, settings)) || !hasWord(Folder(dir, stated)) {
			t.Errorf("%q: got %+v", f, Folder(dir, settings))
		}
	}
	format := func(line string) error {
		return Folder(ownFiles.with(files{"problem.toml": "input = '" + line + "'"}).write(t), settings).Err
	}
	check(t, format("n: 1..9 # "+gbk))
	if err := format(gbk + ": 1..9"); !isHinted(err, "problem.toml") {
		t.Errorf("got %v", err)
	}
}

package layout

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"cairn/judge/internal/problem"
)

// Judging with CMS and TPS tasks is tested through the command, in
// judge/testdata/script/cms.txtar.

const cmsLimits = "name: add\ntime_limit: 1.5\nmemory_limit: 64\n"

var cmsFiles = files{
	"task.yaml":        cmsLimits + "n_input: 3\n",
	"input/input0.txt": "", "input/input1.txt": "", "input/input2.txt": "",
	"output/output0.txt": "", "output/output1.txt": "", "output/output2.txt": "",
}

// wantLoaded compares what show picks from a problem, with its folder left out of paths.
func wantLoaded(t *testing.T, f files, want string, show func(*problem.Problem) []any) {
	t.Helper()
	dir := f.write(t)
	e := Folder(dir, settings)
	if e.Err != nil {
		t.Errorf("%v, want %s", e.Err, want)
	} else if got := strings.ReplaceAll(fmt.Sprint(show(e.Problem)), dir+"/", ""); got != "["+want+"]" {
		t.Errorf("got  %s\nwant [%s]", got, want)
	}
}

func scoring(p *problem.Problem) (groups []any) {
	for g := range p.Groups.All {
		if g.Members[0].Group == nil {
			groups = append(groups, fmt.Sprintf("%s=%g%v", g.Name, g.Points, g.Tests()))
		}
	}
	return append(groups, p.Groups.Points)
}

func origins(p *problem.Problem) (tests []any) {
	for _, test := range p.Tests {
		from := test.Input + test.Generator.Path
		tests = append(tests, fmt.Sprint(test.Name, ":", from, test.GeneratorArgs, test.Answer))
	}
	return tests
}

func TestCMSSettings(t *testing.T) {
	for _, c := range [][2]string{
		{cmsLimits + "title: Sum\ntoken_mode: infinite", "Sum [add] 1.5s 64MB input.txt,output.txt []"},
		{"\ufeffnome: Somma\r\ntimeout: '2'\r\nmemlimit: 1024\r\ninfile: ''\r\noutfile:", "Somma [] 2s 1GB , []"},
		{cmsLimits + "title: 7\ninfile: a.in\nlevel: 2",
			`7 [add] 1.5s 64MB a.in,output.txt [task.yaml: the key "level" is not used]`},
	} {
		wantLoaded(t, cmsFiles.with(files{"task.yaml": c[0] + "\nn_input: 3"}), c[1], func(p *problem.Problem) []any {
			streams := p.InputFile + "," + p.OutputFile
			return []any{p.Title, p.Aliases, p.Limits.Time, p.Limits.Memory, streams, p.Warnings}
		})
	}
	outputOnly := cmsFiles.with(files{"task.yaml": "output_only: True\nn_input: 3"})
	wantLoaded(t, outputOnly, "true [output_002.txt output2.txt]",
		func(p *problem.Problem) []any { return []any{p.OutputOnly, p.Tests[2].OutputNames} })
}

func TestCMSScores(t *testing.T) {
	const stated = "score_type: GroupMin\nscore_type_parameters: "
	for _, c := range [][3]string{
		{"total_value: 30", "", "=30[0 1 2] 30"},
		{"", "1\n\n# two\n2 # small\n#COPY: a\n", "=100[0 1 2] 100"},
		{"", "#ST: 0\r\n# ST: 40\r\n1\r\n#ST:60\r\n#STNAME: x\r\n2\r\n3", "1=40[0] 2=60[1 2] 100"},
		{"score_type: Sum\nscore_type_parameters: 2.5", "#ST: 100\n1", "=7.5[0 1 2] 7.5"},
		{stated + "[[10, 1], [20.5, 2]]", "", "0=10[0] 1=20.5[1 2] 30.5"},
		{stated + "[[10, '000|002'], [20, '0']]", "", "0=10[0 2] 1=20[0 1 2] 30"},
		{stated + "[{max_score: 5, testcases: ['001', '002']}]", "", "0=5[1 2] 5"},
		{"score_type: GroupMul\nscore_type_parameters: [[9, 3]]", "", "0=9[0 1 2] 9"},
	} {
		wantLoaded(t, cmsFiles.with(files{"task.yaml": cmsFiles["task.yaml"] + c[0], "gen/GEN": c[1]}), c[2], scoring)
	}
}

func TestCMSPrograms(t *testing.T) {
	task := cmsFiles.with(files{
		"cor/correttore": "", "cor/correttore.cpp": "", "sol/grader.cpp": "", "sol/grader.pas": "",
		"sol/grader.hs": "",
		"sol/add.h":     "", "sol/addlib.pas": "", "sol/soluzione.cpp": "", "sol/slow.cpp": "", "att/grader.cpp": "",
	})
	wantLoaded(t, task, "cor/correttore.cpp cms map[cpp:[sol/grader.cpp sol/add.h] pascal:[sol/grader.pas "+
		"sol/addlib.pas]] [cpp pascal] sol/soluzione.cpp 2 0", func(p *problem.Problem) []any {
		return []any{p.Checker.Path, p.Checker.Convention, p.Included, p.Conditions.Languages, p.Reference.Path,
			len(p.Solutions), len(p.Solutions[0].Expect)}
	})
	wantLoaded(t, files{
		"task.yaml": cmsLimits, "gen/GEN": "#COPY: testo/a.txt\n5 x\n6", "testo/a.txt": "",
		"gen/generatore.py": "", "sol/soluzione.c": "",
		"output/output1.txt": "stale", "input/input2.txt": "", "output/output2.txt": "",
	}, "000:testo/a.txt[] 001:gen/generatore.py[5 x] 002:input/input2.txt[]output/output2.txt", origins)
}

func TestCMSFaults(t *testing.T) {
	add := func(lines string) files { return files{"task.yaml": cmsFiles["task.yaml"] + lines} }
	fourth := files{"task.yaml": cmsLimits, "gen/GEN": "1\n2\n3\ngen/GEN"}
	for want, change := range map[string]files{
		"check/manager.cpp makes this a Communication task": {"check/manager.cpp": ""},
		"sol/stub.cpp makes this a Communication task":      {"sol/stub.cpp": ""},
		`type "BatchAndOutput" are not supported`:           add("output_only_testcases: 1,2"),
		`"GroupThreshold" is not supported`: add(
			"score_type: GroupThreshold\nscore_type_parameters: []"),
		`score type "GroupMul" is not supported`: add("score_type: GroupMul\nscore_type_parameters: [[9, 3]]").
			with(files{"check/checker": ""}),
		"only together":                   add("score_type: GroupMin"),
		"task.yaml:6: the subtask 1 need": add("score_type: GroupMin\nscore_type_parameters: [[1, 2], [1, 2]]"),
		"did you mean outfile":            add("outfle: a"),
		"time_limit and timeout mean":     add("timeout: 2"),
		`"name" is given twice`:           add("name: a"),
		"task.yaml:5: total_value is not": add("total_value: lots"),
		"for both input and output":       add("infile: output.txt"),
		"time_limit is absent":            {"task.yaml": "n_input: 3"},
		"n_input is 3, but gen/GEN has 1": {"gen/GEN": "1"},
		"GEN:2: tests stand before":       {"gen/GEN": "1\n#ST: 100\n2\n3"},
		"GEN:1: this line has both":       {"gen/GEN": "1 #ST: 100"},
		"where CMS wants 100":             {"gen/GEN": "#ST: 10\n1\n2\n3"},
		"the subtask 1 has no tests":      {"gen/GEN": "#ST: 10\n1\n2\n3\n#ST: 90"},
		"#STDEP is not supported":         {"gen/GEN": "#STDEP: a"},
		"add it, or run cmsMake":          fourth,
		"reads the file gen/GEN":          fourth.with(files{"gen/generatore.py": ""}),
		"to give the answer":              fourth.with(files{"input/input3.txt": ""}),
		"more than 10000 tests":           {"task.yaml": cmsLimits + "n_input: 2000000000"},
		"could each be the checker":       {"check/checker.cpp": "", "check/checker.py": ""},
		"looks like the problem's check":  {"check/compare.cpp": ""},
		"in no language that is known":    {"sol/grader.hs": ""},
	} {
		wantBroken(t, want, Folder(cmsFiles.with(change).write(t), settings), want)
	}
}

func TestACMSContestListsItsProblems(t *testing.T) {
	contest := cmsFiles.under("b/").with(cmsFiles.under("a/")).
		with(files{"util/x": "", "contest.yaml": "tasks: [b, a]"})
	dir := contest.write(t)
	ids, err := IDs(dir)
	check(t, err)
	folders, err := InContest(dir)
	check(t, err)
	if fmt.Sprint(ids) != "[a b]" || len(folders) != 2 || folders[0] != filepath.Join(dir, "b") {
		t.Errorf("got %v and %v", ids, folders)
	}
	wantBroken(t, "as one problem", Folder(dir, settings), "is a contest: give one of its problems")
	_, err = IDs(contest.with(files{"contest.yaml": "tasks:\n- a\n- ../b"}).write(t))
	wantBroken(t, "outside", problem.Entry{Err: err}, `contest.yaml:3: the task "../b" has no folder`)
}

package intake

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

const starts = "=int main() {}"

func TestFactsSettleRivals(t *testing.T) {
	for winner, losers := range map[string]string{
		"src/nim.c":         "nim",
		"nim.py":            "nim_test.py | test_nim.py | tests/nim.py | test/nim.py | nim_gen.py",
		"nim (1).py":        "nim.py",
		"nim (10).py":       "nim (9).py",
		"hw (1).zip/A.c":    "hw.zip/nim.py",
		"hw (2)/x/y/nim.py": "hw (1)/nim.py",
	} {
		for _, loser := range split(losers) {
			runFindTests(t, map[string]findTest{winner + " over " + loser: {
				files: fixture{"s/al/" + winner + starts, "s/al/" + loser + starts}, paths: "s",
				found: "al: nim s/al/" + winner, skipped: "s/al/" + loser + ": s/al/" + winner + " is graded instead"}})
		}
	}
}

func TestNamesSettleNothing(t *testing.T) {
	for _, rival := range split("nim_final.py | nim_v2.py | nim-1.py | nim - Copy.py | nim copy 2.py | old/nim.py | " +
		"x/nim.py | x/nim (1).py | nim_fast.py | main.py | test.py | Test 1/main.py | zz.c") {
		fixture{"s/al/nim.py" + starts, "s/al/" + rival + starts}.write(t)
		batch, err := finder(t, "nim").Find(t.Context(), []string{"s"})
		if err != nil || len(batch.Submissions) != 1 || len(batch.Submissions[0].Rivals) != 1 || batch.Skipped != nil {
			t.Errorf("%s: %+v, %v", rival, batch, err)
		}
	}
	runFindTests(t, map[string]findTest{"files that were uploaded together": {
		files: fixture{"d/al_1_10_main.py=1", "d/al_1_11_nim_template.py=2"}, paths: "d", pick: "nim",
		found: "al: nim d/al_1_11_nim_template.py or d/al_1_10_main.py"}})
}

func TestStarterFiles(t *testing.T) {
	const stub, driver = "starter/nim.py=# yours\npass\n", "starter/deep/main.py=import nim"
	tests := map[string]findTest{
		"alone": {files: fixture{"s/al/nim.py=# yours\npass\n"}, skipped: "s/al/nim.py: starter file"},
		"renamed and saved again": {files: fixture{"s/al/nim (2).py=\ufeff# yours\r\npass", "s/al/nim.py=mine"},
			found: "al: nim s/al/nim.py", skipped: "s/al/nim (2).py: starter file"},
		"edited":             {files: fixture{"s/al/nim.py=# yours\n pass\n"}, found: "al: nim s/al/nim.py"},
		"all of it":          {files: fixture{"s/al/main.py=import nim", "s/al/nim.py=# yours\npass"}, skipped: "s/al/main.py: starter | s/al/nim.py"},
		"needed":             {files: fixture{"s/al/main.py=import nim", "s/al/nim.py=mine"}, found: "al: nim s/al/main.py [main.py nim.py]"},
		"of another problem": {files: fixture{"s/al/B.py=# yours\npass\n"}, found: "al: bash-game s/al/B.py"},
		"a helper's stub": {files: fixture{"starter/x.c=int f() {}", "s/al/nim.c=int f();\nint main() { f(); }", "s/al/x.c=int f() {}", "s/al/y.c=int f() { 1; }"},
			found: "al: nim s/al/nim.c [nim.c y.c]", skipped: "s/al/x.c"},
		"in an unknown code page": {files: fixture{"starter/x.py='\xc4\xe3'", "s/al/nim.py='\xba\xc3'"}, found: "al: nim s/al/nim.py"},
	}
	for name, test := range tests {
		test.files, test.paths = append(test.files, stub, driver), "s"
		tests[name] = test
	}
	runFindTests(t, tests)
}

// Bo has work for nim and bash-game, so those are the problems that the class was set.
func TestDoubts(t *testing.T) {
	for list, want := range map[string]string{
		"hw.rar":                       "bash-game? hw.rar | nim? hw.rar",
		"hw.zip=PK nim.py=1":           "bash-game? hw.zip | nim? hw.zip",
		"nim.7z":                       "nim? nim.7z",
		"hw.zip=PK hw(1).zip/nim.py=1": "bash-game? hw.zip",
		"hw.zip/nim.py=CORRUPT":        "nim? nim.py",
		"nim.py>elsewhere":             "nim? nim.py",
		"x.zip/nim.py=import\tx x.zip/x.py=CORRUPT":     "nim? nim.py",
		"x.zip/nim.py=1 x.zip/words.txt=CORRUPT":        "nim? words.txt",
		"nim_misere.py=1":                               "misere-nim? nim_misere.py | nim? nim_misere.py",
		"mine.py=1 nim.py=1":                            "bash-game? mine.py",
		"mine.py=1 nim_stub.py=1 B.py=1":                "nim? mine.py",
		"nim.py=open('x.png') x.png=1 y.png=1":          "nim? x.png",
		"nim.py=#'x.png' x.png=1":                       "",
		"nim.c=main(){}//\"x.pdf\" x.pdf=1":             "",
		"nim/nim.py=open('k.txt') k.txt=1":              "nim? k.txt",
		"src/nim.py=open('k.txt') src/k.txt=1 w.csv=1":  "nim? k.txt",
		"src/nim.py=open('../d/k.txt') d/k.txt=1":       "nim? k.txt",
		"src/nim.py=open('d/k.txt') d/k.txt=1":          "",
		"src/nim.py=near(__file__,'../k.txt') k.txt=1":  "",
		"nim/nim.py=open('input.txt') input.txt=1":      "",
		"nim.rb=1 B.py=1":                               "nim? nim.rb",
		"code.txt=f()":                                  "bash-game? code.txt | nim? code.txt",
		"hw.ipynb=1 B.py=1":                             "nim? hw.ipynb",
		"nim.py=1 nim.ipynb=1 notes.txt=1 scratch.py=1": "",
		"report.pdf=1 README.md=1 Makefile=1 empty.py":  "",
	} {
		class := fixture{"s/bo/nim.py=1", "s/bo/B.py=1"}
		for file := range strings.SplitSeq(list, " ") {
			class = append(class, "s/al/"+file)
		}
		class.write(t)
		batch, err := finder(t, "").Find(t.Context(), []string{"s"})
		var got []string
		for _, s := range batch.Submissions {
			for _, doubt := range s.Doubts {
				got = append(got, s.Problem+"? "+filepath.Base(doubt.Path))
			}
		}
		if got := strings.Join(got, " | "); err != nil || got != want {
			t.Errorf("%q: doubts %q, want %q; %v", list, got, want, err)
		}
	}
}

func TestWhatHoldsNoProgram(t *testing.T) {
	const pyCharm = "main.py=# A sample.\n\ndef print_hi(name):\n    print(f'Hi, {name}')  # Press\n\n" +
		"if __name__ == '__main__':\n    print_hi('PyCharm')\n"
	const utils = "utils.py='''Tools.'''\nimport sys\nN = 5\n\n@cache\ndef f(\n    x,\n):\n    print(x)\n"
	for file, doubted := range map[string]bool{
		pyCharm: false, pyCharm + "print(input())": true,
		utils: false, utils + "f(1)": true, "x.py=import sys; print(1)": true, "x.py=# to do": false,
		`x.ipynb={"cells":[{"source":[]}]}`: false, `x.ipynb={"cells":[{"source":["1"]}]}`: true,
		"nim_notes.txt=No time (sorry).": false, "nim.txt=print(1)": true, "nim.txt=https://example.org/nim": true,
	} {
		want := "al bash-game:s/B.py | bo nim:s/nim.py"
		if doubted {
			want = strings.Replace(want, " |", " nim? |", 1)
		}
		runWhoseTests(t, map[string]whoseTest{file: {
			files: fixture{"s/al/" + file, "s/al/B.py=1", "s/bo/nim.py=1"}, paths: "s", want: want}})
	}
}

func TestWorkInAVirtualEnvironment(t *testing.T) {
	runFindTests(t, map[string]findTest{"at its top": {
		files: files("s/al/hw/pyvenv.cfg s/al/hw/bin/pip=#!python s/al/hw/lib64>lib s/al/hw/x.py=1"), paths: "s", pick: "nim",
		found: "al: nim s/al/hw/x.py", skipped: "s/al/hw/bin: build tools | s/al/hw/lib64 | s/al/hw/pyvenv.cfg"}})
}

func TestDataIsNoPerson(t *testing.T) {
	runFindTests(t, map[string]findTest{
		"a folder": {files: files("al/main.py=open('tables/x.txt') al/tables/x.txt=1 al/bo/r.pdf"), paths: "al", pick: "nim",
			found: "al: nim al/main.py", skipped: "al/bo/r.pdf | al/tables/x.txt", people: "al | bo"},
		"a file": {files: files("al/play.py=open('moves.txt') al/moves.txt=1"), paths: "al", pick: "nim",
			found: "al: nim al/play.py", skipped: "al/moves.txt", people: "al"},
		"nor is a Go package": {
			files: fixture{"al/go.mod", "al/cmd/main.go=package main\nfunc main() {}", "al/calc/x.go=package calc"},
			paths: "al", pick: "nim", found: "al: nim al/cmd/main.go [calc/x.go cmd/main.go go.mod]", people: "al"},
		"beside src": {files: files("al/src/main.py=1 al/data/x.txt=1"), paths: "al", pick: "nim",
			found: "al: nim al/src/main.py", skipped: "al/data/x.txt", people: "al"},
	})
}

func TestTooManyRivals(t *testing.T) {
	var class fixture
	for i := range mostRivals + 2 {
		class = append(class, fmt.Sprintf("s/al/nim_v%d.py=1", i))
	}
	class.write(t)
	batch, err := finder(t, "").Find(t.Context(), []string{"s"})
	if err != nil {
		t.Fatal(err)
	}
	if s := batch.Submissions[0]; len(s.Rivals) != mostRivals-1 || len(s.Doubts) != 2 || len(batch.Skipped) != 2 {
		t.Errorf("%d rivals, doubts %q, skipped %q", len(s.Rivals), s.Doubts, batch.Skipped)
	}
}

func TestFullerForms(t *testing.T) {
	for name, test := range map[string]struct {
		files fixture
		want  string
	}{
		"data, then sources": {
			files("d/al/nim/main.c=main() d/al/nim/x.c d/al/nim/data/a/w.txt d/al/nim/r.pdf d/al/notes.txt d/al/B/w.txt"),
			" [data/a/w.txt main.c] [data/a/w.txt main.c x.c]"},
		"no other problem's, and no second main": {
			files("d/al/nim.c=main() d/al/B.c d/al/nim_test.c=main() d/al/B/main.py d/al/B/x.txt d/al/w.txt"), " [nim.c w.txt]"},
		"data named like a program": {files("d/al/nim/main.py=1 d/al/nim/nim=1"), " [main.py nim]"},
		"too large":                 {fixture{"d/al/nim.py=1", "d/al/w.txt=" + strings.Repeat("x", 4<<20+1)}, ""},
		"a tool's own":              {files("d/al/nim.py=1 d/al/env/pyvenv.cfg d/al/env/bin/x.py=1 d/al/target/CACHEDIR.TAG d/al/target/x.py=1"), ""},
		"its own zip":               {files("d/al/x.zip/nim.py=1 d/al/x.zip/w.txt d/al/y.zip/v.txt"), " [nim.py w.txt]"},
		"a flat download": {
			files("d/al_1_10_nim.py=1 d/al_1_11_w-1.txt d/bo_2_12_v.txt d/u.txt"), " [nim.py w-1.txt w.txt]"},
	} {
		test.files.write(t)
		batch, err := finder(t, "nim").Find(t.Context(), []string{"d"})
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		for form := batch.Submissions[0].Whole; form != nil; form = form.Whole {
			got += fmt.Sprint(" ", filesIn(form.Path))
		}
		if got != test.want {
			t.Errorf("%s: staged%s, want%s", name, got, test.want)
		}
	}
}

package intake

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFolders(t *testing.T) {
	runFindTests(t, map[string]findTest{
		"natural order":          {files: files("s/u10/nim.c s/u9/nim.go s/u9/1.py"), paths: "s", found: "u9: 1 s/u9/1.py | u9: nim s/u9/nim.go | u10: nim s/u10/nim.c"},
		"IDs with a dot":         {files: files("s/a/1.2 s/b/1.2.c s/c/1"), paths: "s", found: "a: 1.2 s/a/1.2 | b: 1.2 s/b/1.2.c | c: 1 s/c/1"},
		"folder of a contestant": {files: files("s/a/old/nim.c"), paths: "s/a/old", found: "a: nim s/a/old/nim.c"},
		"through a link":         {files: files("s/a/old/nim.c link>s"), paths: "link/a/old", found: "a: nim link/a/old/nim.c"},
		"outside solutions":      {files: files("late/al/nim.c late/nim.c"), paths: "late", found: "al: nim late/al/nim.c | late: nim late/nim.c"},
		"around solutions":       {files: files("s/al/nim.c s/bo/nim.c"), paths: ".", found: "al: nim s/al/nim.c | bo: nim s/bo/nim.c"},
		"paths that overlap":     {files: files("s/a/nim.c s/a/.git/x"), paths: "s s/a s", found: "a: nim s/a/nim.c", skipped: "s/a/.git: hidden"},
		"link not named":         {files: files("x.c s/a/nim.c>../../x.c"), paths: "s", skipped: "s/a/nim.c: links are not", people: "a"},
		"link named":             {files: files("x.c s/a/nim.c>../../x.c"), paths: "s s/a/nim.c", found: "a: nim s/a/nim.c"},
		"linked folder named":    {files: files("s/b/nim.c s/a>b"), paths: "s s/a", found: "a: nim s/a/nim.c | b: nim s/b/nim.c"},
		"problem not picked":     {files: files("s/a/other.c"), paths: "s", skipped: "s/a/other.c: not picked"},
		"one name, two paths":    {files: files("x/al/nim.c y/al/nim.c=1"), paths: "x y", found: "al: nim y/al/nim.c", skipped: "x/al/nim.c: later work"},
		"one person's folders":   {files: files("al/nim/main.go al/B/x.py"), paths: "al", found: "al: bash-game al/B/x.py | al: nim al/nim/main.go"},
		"one person's project":   {files: files("al/src/nim.c al/docs/r.pdf"), paths: "al", found: "al: nim al/src/nim.c", skipped: "al/docs/r.pdf: documents"},
		"people called a and b":  {files: files("d/a/B.c d/b/B.c"), paths: "d", found: "a: bash-game d/a/B.c | b: bash-game d/b/B.c"},
		"by problem":             {files: files("d/nim/al.py d/nim/bo/main.c d/B/al.c"), paths: "d", found: "al: bash-game d/B/al.c | al: nim d/nim/al.py | bo: nim d/nim/bo/main.c"},
		"sections":               {files: files("d/section1/al/A.c d/section1/bo/A.c d/section2/al/A.c d/section2/cy/A.c"), paths: "d", people: "bo | cy | section1/al | section2/al", found: "bo: nim d/section1/bo/A.c | cy: nim d/section2/cy/A.c | section1/al: nim d/section1/al/A.c | section2/al: nim d/section2/al/A.c"},
		"name and problem":       {files: files("d/al_nim.py d/al_B.c d/张三-巴什.c d/list.csv"), paths: "d", found: "al: bash-game d/al_B.c | al: nim d/al_nim.py | 张三: bash-game d/张三-巴什.c", skipped: "d/list.csv", people: "al | 张三"},
	})
}

func TestOnePick(t *testing.T) {
	runFindTests(t, map[string]findTest{
		"any name": {files: files("s/al/x.py s/bo/other.c s/bo/Makefile s/cy/B.c s/di/run=#!/bin/sh"), paths: "s", pick: "nim",
			found: "al: nim s/al/x.py | di: nim s/di/run", skipped: "s/bo/Makefile: neither a script | s/bo/other.c: not picked | s/cy/B.c: not picked"},
		"its own name first": {files: files("s/al/a2.py s/al/main.py s/al/nim.py s/al/misere_nim.py"), paths: "s", pick: "nim",
			found: "al: nim s/al/nim.py or s/al/main.py or s/al/a2.py", skipped: "s/al/misere_nim.py: not picked"},
		"a file each": {files: fixture{"d/alice.py", "d/bob.cpp", "d/John B.c", "d/20231.c", "d/7.py", "d/cy.pdf", "d/bob.pdf", "d/marks.csv"}, paths: "d", pick: "nim",
			found:   "7: nim d/7.py | 20231: nim d/20231.c | John B: nim d/John B.c | alice: nim d/alice.py | bob: nim d/bob.cpp",
			skipped: "d/bob.pdf | d/cy.pdf | d/marks.csv", people: "7 | 20231 | John B | alice | bob | cy"},
		"beside folders in solutions": {files: files("s/al/x.py s/embed.go"), paths: "s", pick: "nim", found: "al: nim s/al/x.py", skipped: "s/embed.go: not in a contestant"},
		"files named":                 {files: files("al.py bo.py"), paths: "al.py bo.py", pick: "nim", found: "al: nim al.py | bo: nim bo.py"},
		"a zip of them":               {files: files("c.zip/hw/al.py c.zip/hw/bo.py"), paths: "c.zip", pick: "nim", found: "al: nim c.zip/hw/al.py | bo: nim c.zip/hw/bo.py"},
		"nobody's names": {files: files("d/sol1.py d/sol2.py"), paths: "d", pick: "nim",
			found: "d: nim d/sol1.py or d/sol2.py", warning: "taken as one person's"},
		"one program, loose": {files: fixture{"al/play.py=import xor", "al/xor.py"}, paths: "al", pick: "nim", found: "al: nim al/play.py [play.py xor.py]"},
		"with a package":     {files: fixture{"al/main.py=from pkg import xor", "al/pkg/xor.py"}, paths: "al", pick: "nim", found: "al: nim al/main.py [main.py pkg/xor.py]"},
	})
}

func TestAnEmptyFileLoses(t *testing.T) {
	runFindTests(t, map[string]findTest{"to any other": {files: fixture{"s/al/nim.py=\ufeff\r\n", "s/al/nim_mine.py=print(1)"}, paths: "s",
		found: "al: nim s/al/nim_mine.py", skipped: "s/al/nim.py: instead"}})
}

func TestASignatureNamesNoProblem(t *testing.T) {
	const nim, b = "d/Nim Rod_3_assignsubmission_file/", "d/John B_4_assignsubmission_file/"
	runFindTests(t, map[string]findTest{
		"beside a problem": {files: fixture{nim + "Rod, Nim - bash-game.py", nim + "NimRod_nim.py", b + "nim_John_B.py"}, paths: "d",
			found: "John B: nim " + b + "nim_John_B.py | Nim Rod: bash-game " + nim + "Rod, Nim - bash-game.py | Nim Rod: nim " + nim + "NimRod_nim.py"},
		"half of it":       {files: files("d/rodnim_7_100_Nim_bash_game.py"), paths: "d", found: "rodnim: bash-game d/rodnim_7_100_Nim_bash_game.py"},
		"on a zip":         {files: fixture{nim + "Nim_Rod.zip/main.py"}, paths: "d", pick: "bash-game", found: "Nim Rod: bash-game " + nim + "Nim_Rod.zip/main.py"},
		"alone":            {files: fixture{nim + "Nim Rod.py"}, paths: "d", skipped: nim + "Nim Rod.py: unknown problem"},
		"only the problem": {files: fixture{nim + "nim.py"}, paths: "d", found: "Nim Rod: nim " + nim + "nim.py"},
		"in a folder's":    {files: files("s/al_nim/al_nim.py s/bo/nim_B.py"), paths: "s", found: "al_nim: nim s/al_nim/al_nim.py", skipped: "s/bo/nim_B.py: could be for"},
	})
}

func TestNames(t *testing.T) {
	c, err := newCatalogue(finder(t, "").Problems)
	if err != nil {
		t.Fatal(err)
	}
	for want, names := range map[string]string{
		"nim":            "nim | NIM | Nim (1) | nim - Copy | nim-1 | hw1_nim | hw1nim | NimGame | 作业nim | a | A-1 | A (2) | problem_a | ProblemA | hw1_A | ann_A | A_nim | ｎｉｍ",
		"bash-game":      "bash_game | BashGame | bashgame | Bash Game | 巴什 | B",
		"misere-nim":     "misere-nim | MisereNim | hw_misere_nim_v2",
		"1":              "1 | 01 | p1 | Q1 | task_1 | 1 (2) | 第1题",
		"1.2":            "1.2 | 1_2 | ex1-2",
		"misere-nim nim": "nim_misere | misre-nim",
		"bash-game nim":  "nim_bash_game",
		"":               "Main-1 | hw1 | minimal | nimble | a_star | a2 | 12 | bash | John B | ",
	} {
		for name := range strings.SplitSeq(names, " | ") {
			if got := strings.Join(c.match(name).ids, " "); got != want {
				t.Errorf("%q is for %q, want %q", name, got, want)
			}
		}
	}
	for _, problems := range [][]Problem{
		{{ID: "x", Aliases: []string{"A"}}, {ID: "y", Aliases: []string{"a"}}},
		{{ID: "x", Aliases: []string{"Y"}}, {ID: "y"}},
	} {
		if _, err := newCatalogue(problems); err == nil || !strings.Contains(err.Error(), "change the aliases") {
			t.Errorf("%v: %v", problems, err)
		}
	}
	runFindTests(t, map[string]findTest{"doubts": {files: files("s/al/nim/b.py s/al/nim_misere.py s/al/nin.py"), paths: "s",
		skipped: "s/al/nim/b.py: could be for nim or bash-game | s/al/nim_misere.py: could be for | s/al/nin.py: did you mean nim.py"}})
}

const (
	ann  = "Ann Lee_12_assignsubmission_file"
	ann2 = "Ann Lee_15_assignsubmission_file_"
	bo   = "Bo_Ek_13_assignsubmission_file"
)

func TestDownloads(t *testing.T) {
	runFindTests(t, map[string]findTest{
		"Moodle": {
			files: fixture{"c.zip/" + ann + "/hw.zip/hw/nim.py", "c.zip/" + ann + "/hw.zip/__MACOSX/._nim.py", "c.zip/" + ann2 + "/A.c", "c.zip/" + bo + "_nim.c",
				"c.zip/Cy_14_assignsubmission_onlinetext_/onlinetext.html", "c.zip/Di_16_assignsubmission_file/hw.rar"}, paths: "c.zip",
			found:   "Ann Lee (Participant 12): nim c.zip/" + ann + "/hw.zip/hw/nim.py | Ann Lee (Participant 15): nim c.zip/" + ann2 + "/A.c | Bo_Ek: nim c.zip/" + bo + "_nim.c",
			skipped: "c.zip/" + ann + "/hw.zip/__MACOSX: hidden | c.zip/Cy_14_assignsubmission_onlinetext_/onlinetext.html: entered on the course site | c.zip/Di_16_assignsubmission_file/hw.rar: not an archive",
			people:  "Ann Lee (Participant 12)=Participant 12 | Ann Lee (Participant 15)=Participant 15 | Bo_Ek=Participant 13 | Cy=Participant 14 | Di=Participant 16"},
		"unpacked, in a folder": {files: fixture{"d/x/" + ann + "/nim.py"}, paths: "d", found: "Ann Lee: nim d/x/" + ann + "/nim.py"},
		"one file of it":        {files: fixture{"d/" + bo + "/nim.py"}, paths: "d/" + bo + "/nim.py", found: "Bo_Ek: nim d/" + bo + "/nim.py"},
		"in solutions":          {files: fixture{"s/c.zip/" + ann + "/A.c", "s/c.zip/" + bo + "/A.c", "s/cy.zip/A.c"}, paths: "s", found: "Ann Lee: nim s/c.zip/" + ann + "/A.c | Bo_Ek: nim s/c.zip/" + bo + "/A.c | cy: nim s/cy.zip/A.c"},
		"zipped again":          {files: fixture{"mail.zip/c.zip/" + bo + "/A.c"}, paths: "mail.zip", found: "Bo_Ek: nim mail.zip/c.zip/" + bo + "/A.c"},
		"named for its problem": {files: fixture{"CS1-Nim-77.zip/" + bo + "/x.c"}, paths: "CS1-Nim-77.zip", found: "Bo_Ek: nim CS1-Nim-77.zip/" + bo + "/x.c"},
		"nobody sends for another": {files: fixture{"c.zip/" + ann + "/x.zip/" + bo + "/A.c", "c.zip/" + bo + "/B.c"}, paths: "c.zip",
			found: "Ann Lee: nim c.zip/" + ann + "/x.zip/" + bo + "/A.c | Bo_Ek: bash-game c.zip/" + bo + "/B.c"},
		"Canvas": {
			files: files("c.zip/leeann_7_100_Main.java c.zip/leeann_LATE_7_101_Main-1.java c.zip/leeann_8_102_30_40_x.py c.zip/anon_aB3_103_x.py c.zip/ekbo_9_text.html c.zip/_10_104_x.py"), paths: "c.zip", pick: "nim",
			found:   "10: nim c.zip/_10_104_x.py | aB3: nim c.zip/anon_aB3_103_x.py | leeann (7): nim c.zip/leeann_LATE_7_101_Main-1.java | leeann (8): nim c.zip/leeann_8_102_30_40_x.py",
			skipped: "c.zip/ekbo_9_text.html: entered on | c.zip/leeann_7_100_Main.java: instead", people: "10=10 | aB3=aB3 | ekbo=9 | leeann (7)=7 late | leeann (8)=8"},
		"not Canvas":        {files: files("al/nim_2_10_final.py"), paths: "al", found: "al: nim al/nim_2_10_final.py"},
		"folders in a zip":  {files: files("c.zip/all/al/nim.c c.zip/all/bo/src/nim.c c.zip/all/README.md"), paths: "c.zip", found: "al: nim c.zip/all/al/nim.c | bo: nim c.zip/all/bo/src/nim.c", skipped: "c.zip/all/README.md", people: "al | bo"},
		"a zip each":        {files: files("d/al.zip/hw/nim.c d/bo_nim.zip/main.c d/bo_B.zip/main.c d/cy.7z"), paths: "d", found: "al: nim d/al.zip/hw/nim.c | bo: bash-game d/bo_B.zip/main.c | bo: nim d/bo_nim.zip/main.c", skipped: "d/cy.7z", people: "al | bo | cy"},
		"a zip each, named": {files: files("al.zip/stuff/nim.c bo_nim.zip/main.c cy.zip/A.c cy.zip/B.c di.zip"), paths: "al.zip bo_nim.zip cy.zip di.zip", found: "al: nim al.zip/stuff/nim.c | bo: nim bo_nim.zip/main.c | cy: bash-game cy.zip/B.c | cy: nim cy.zip/A.c", skipped: "di.zip: damaged", people: "al | bo | cy | di"},
	})
}

func TestFaultsCostOnePerson(t *testing.T) {
	old := personLimits
	defer func() { personLimits = old }()
	personLimits.Entries, personLimits.Total = 3, 4<<10
	for file, skipped := range map[string]string{
		"hw.zip=PK":                                      "/hw.zip: damaged",
		"nim.py=CORRUPT":                                 "/nim.py: damaged",
		"../../nim.py":                                   ": leads outside",
		"hw.zip//etc/nim.py":                             "/hw.zip: leads outside",
		"hw.zip/nim.py>/etc/passwd":                      "/hw.zip/nim.py: links are not followed",
		"a.zip/b.zip/c.zip/d.zip/nim.py":                 "/a.zip/b.zip/c.zip/d.zip: only 3 deep",
		"hw.zip/1.c hw.zip/2.c hw.zip/3.c hw.zip/4.c":    "/hw.zip: more than 3 entries",
		"hw.zip/nim.py=" + strings.Repeat("x", 3<<10):    "/hw.zip/nim.py: more than 4KB",
		"hw.zip/" + strings.Repeat("x/", 40) + "nim.py":  "/hw.zip/x: levels deep",
		"hw.zip/nim_" + strings.Repeat("x", 300) + ".py": "/hw.zip/nim_" + strings.Repeat("x", 300) + ".py: too long",
	} {
		test := findTest{files: fixture{"c.zip/" + bo + "/nim.py"}, paths: "c.zip", found: "Bo_Ek: nim c.zip/" + bo + "/nim.py",
			skipped: "c.zip/" + ann + skipped, people: "Ann Lee=Participant 12 | Bo_Ek=Participant 13"}
		for _, name := range files(file) {
			test.files = append(test.files, "c.zip/"+ann+"/"+name)
		}
		runFindTests(t, map[string]findTest{fmt.Sprintf("%.30s", file): test})
	}
	files("c.zip=PK").write(t)
	if _, err := finder(t, "").Find(t.Context(), []string{"c.zip"}); err == nil || !strings.HasPrefix(err.Error(), "c.zip: it is damaged") {
		t.Errorf("a damaged download: %v", err)
	}
}

func TestRoster(t *testing.T) {
	const list = "roster.csv=id,name\n03,Zed Young\n01,\"Lee, Ann\"\n02,Bo Ek"
	runFindTests(t, map[string]findTest{
		"its order, then the rest": {files: fixture{list, "d/" + bo + "/A.c", "d/1/A.c", "d/cy/A.c"}, paths: "d",
			found: "Lee, Ann: nim d/1/A.c | Bo Ek: nim d/" + bo + "/A.c | cy: nim d/cy/A.c", people: "Zed Young=03 | Lee, Ann=01 | Bo Ek=02 | cy unlisted"},
		"namesakes": {files: fixture{list + "\n04,\"Lee, Ann\"", "d/" + ann + "/A.c"}, paths: "d", found: "Ann Lee: nim d/" + ann + "/A.c", warning: `"Participant 12"`,
			people: "Zed Young=03 | Lee, Ann (01)=01 | Bo Ek=02 | Lee, Ann (04)=04 | Ann Lee=Participant 12 unlisted"},
		"two assignments": {files: fixture{list, "x.zip/" + ann + "/A.c", "y.zip/" + ann2 + "/B.c"}, paths: "x.zip y.zip",
			found: "Lee, Ann: bash-game y.zip/" + ann2 + "/B.c | Lee, Ann: nim x.zip/" + ann + "/A.c"},
		"the wrong list": {files: fixture{list, "d/x1/A.c", "d/x2/A.c"}, paths: "d", found: "x1: nim d/x1/A.c | x2: nim d/x2/A.c", warning: "nobody who submitted"},
	})
}

func TestStagedFileIsTheChosenOne(t *testing.T) {
	files("d/leeann_7_100_Main.java=old d/leeann_7_101_Main-1.java=new").write(t)
	batch, err := finder(t, "nim").Find(t.Context(), []string{"d"})
	if err != nil {
		t.Fatal(err)
	}
	path := batch.Submissions[0].Path
	if data, _ := os.ReadFile(path); string(data) != "new" || filepath.Base(path) != "Main.java" {
		t.Errorf("%s holds %q", path, data)
	}
}

func BenchmarkFind(b *testing.B) {
	for _, students := range []int{500, 5000} {
		b.Run(fmt.Sprint(2*students, " submissions"), func(b *testing.B) {
			source := "=#include <stdio.h>\n" + strings.Repeat("static int twice(int n) { return 2 * n; } // a line\n", 20) + "int main() {}"
			class, list := fixture{}, "roster.csv=id,name\n"
			for i := range students {
				folder := fmt.Sprintf("c.zip/Ann Lee%d_%d_assignsubmission_file/", i, i)
				class, list = append(class, folder+"nim.c"+source, folder+"hw.zip/B.c"+source), list+fmt.Sprintf("s%d,Ann Lee%d\n", i, i)
			}
			append(class, list).write(b)
			for b.Loop() {
				if batch, err := finder(b, "").Find(b.Context(), []string{"c.zip"}); err != nil || len(batch.Submissions) != 2*students || len(batch.Contestants) != students {
					b.Fatal(len(batch.Submissions), len(batch.Contestants), err)
				}
			}
		})
	}
}

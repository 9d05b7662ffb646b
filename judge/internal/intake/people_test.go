package intake

import (
	"archive/zip"
	"bytes"
	"fmt"
	"path"
	"runtime"
	"strings"
	"testing"

	"cairn/judge/internal/intake/roster"
	"cairn/judge/internal/text"
)

// A whoseTest lists what each contestant has, as "key: problem file", with "?" where
// it is in doubt.
type whoseTest struct {
	files       fixture
	paths, want string
	encoding    text.Encoding
	doubt       string // part of the first doubt's reason
}

func runWhoseTests(t *testing.T, tests map[string]whoseTest) {
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			test.files.write(t)
			f := finder(t, "")
			f.Encoding = test.encoding
			if list, err := roster.Load("list.csv", test.encoding); err == nil {
				f.Roster = list
			}
			batch, err := f.Find(t.Context(), strings.Fields(test.paths))
			if err != nil {
				t.Fatal(err)
			}
			var rows, reasons []string
			for _, c := range batch.Contestants {
				row := strings.TrimSuffix(c.Key+"="+c.ID, "=")
				if c.Late {
					row += " late"
				}
				for _, s := range batch.Submissions {
					if s.Contestant != c.Key {
						continue
					}
					row += " " + s.Problem
					if s.Path != "" {
						row += ":" + strings.Split(s.Name, "/")[0] + "/" + path.Base(s.Name)
					}
					if len(s.Doubts) > 0 {
						row, reasons = row+"?", append(reasons, s.Doubts[0].Reason)
					}
				}
				rows = append(rows, row)
			}
			if got := strings.Join(rows, " | "); got != test.want {
				t.Errorf("got %s\nwant %s", got, test.want)
			}
			if all := strings.Join(reasons, "\n"); !strings.Contains(all, test.doubt) {
				t.Errorf("the doubts are %q, want %q", all, test.doubt)
			}
		})
	}
}

func TestGroups(t *testing.T) {
	const team = "d/Team A_3_assignsubmission_file/nim.py=1"
	const sheet = "list.csv=Identifier,Full name,Status,Group\nParticipant 1,Ann,,Team A\nParticipant 2,Bob,,Team A\nParticipant 3,Cy,,Team B"
	runWhoseTests(t, map[string]whoseTest{
		"every member": {files: fixture{team, sheet}, paths: "d",
			want: "Ann=Participant 1 nim:d/nim.py | Bob=Participant 2 nim:d/nim.py | Cy=Participant 3"},
		"the default group": {files: fixture{"d/Team B_assignsubmission_file/nim.py=1", sheet}, paths: "d",
			want: "Ann=Participant 1 | Bob=Participant 2 | Cy=Participant 3 nim:d/nim.py"},
		"members unknown": {files: fixture{team, strings.ReplaceAll(sheet, "Team", "Lab")}, paths: "d", doubt: "column headed Group",
			want: "Ann=Participant 1 nim? | Bob=Participant 2 nim? | Cy=Participant 3 nim? | Team A nim:d/nim.py"},
		"no roster":       {files: fixture{team}, paths: "d", want: "Team A nim:d/nim.py"},
		"a member's copy": {files: fixture{"d/Team A-Ann_1_assignsubmission_file/nim.py=1"}, paths: "d", want: "Team A-Ann=Participant 1 nim:d/nim.py"},
		"one member again": {files: fixture{team, sheet, "e/Bob/nim.c=1"}, paths: "d e",
			want: "Ann=Participant 1 nim:d/nim.py | Bob=Participant 2 nim:e/nim.c | Cy=Participant 3"},
		"a download that is damaged": {files: fixture{sheet, "d/Ann/nim.py=1", "rest.zip=PK"}, paths: "d rest.zip", doubt: "rest.zip cannot be opened",
			want: "Ann=Participant 1 nim:d/nim.py | Bob=Participant 2 nim? | Cy=Participant 3 nim? | rest nim?"},
	})
}

func TestAnIDBesideAName(t *testing.T) {
	const list = "list.csv=id,name\n1001,Ann Lee\n1002,张三"
	for folder, matched := range map[string]bool{
		"1001_Zed_Young": false, "1002李四": false, "3_9_assignsubmission_file": false,
		"1001_Annie_Lee": true, "1001_nim_final_hw2": true, "1001_resit": true, "1002_Zhang_San": true, "1002作业": true,
	} {
		fixture{list + "\n3,Cy Ng", "d/" + folder + "/nim.py=1", "d/xiomara/nim.py=1"}.write(t)
		f := finder(t, "")
		f.Roster, _ = roster.Load("list.csv", "")
		batch, err := f.Find(t.Context(), []string{"d"})
		if err != nil {
			t.Fatal(err)
		}
		if first := batch.Submissions[0]; (len(batch.Contestants) == 4) != matched || (first.Path != "") != matched {
			t.Errorf("%s: %+v", folder, batch)
		}
	}
}

func TestCanvasNames(t *testing.T) {
	const list = "list.csv=Student,ID,SIS User ID\n\"Lee, Ann\",5207,\n\"Student, Test\",5999,"
	for file, want := range map[string]string{
		"佐々木太郎_LATE_5207_90011_nim.py":    "佐々木太郎=5207 late",
		"kaʻiulani_5207_90011_nim.py":     "kaʻiulani=5207",
		"team_3_5207_90011_nim.py":        "team_3=5207",
		"team_30_LATE_5207_90011_nim.py":  "team_30=5207 late",
		"r2_d2_b_5207_90011_nim.py":       "r2_d2_b=5207",
		"lee_5207_90011_20231234_nim.py":  "lee=5207",
		"lee_5207_90011_1_nim.py":         "lee=5207",
		"project2_LATE_5207_90011_nim.py": "project2=5207 late",
	} {
		runWhoseTests(t, map[string]whoseTest{file: {
			files: fixture{"d/" + file + "=1", "d/studenttest_5999_90012_nim.py=1"}, paths: "d", want: want + " nim:d/" + file}})
	}
	for _, file := range []string{"class_2026_5207_90011_nim.py", "project2_5207_90011_nim.py"} {
		runWhoseTests(t, map[string]whoseTest{file: {
			files: fixture{list, "d/" + file + "=1", "d/x_5999_90012_nim.py=1"}, paths: "d", want: "Lee, Ann=5207 nim:d/" + file}})
	}
}

func TestMoodleDownloadNames(t *testing.T) {
	for name, want := range map[string]string{
		"CS-101-Nim-77": "nim", "CS-101-A-misere-nim-77": "misere-nim", "CS-1-Bash-Game-77(1)": "bash-game",
		"CS-101-Nim-Group_2-77": "nim", "CS-NIM-Homework-77": "",
	} {
		s, err := finder(t, "").newSearch(t.Context())
		if got := s.plainlyNamed(name); err != nil || got != want {
			t.Errorf("%s is for %q, want %q; %v", name, got, want, err)
		}
	}
}

func TestLaterPaths(t *testing.T) {
	const list, moodle = "list.csv=id,name\n1001,ann\n1002,bob", "/ann_7_assignsubmission_file/"
	runWhoseTests(t, map[string]whoseTest{
		"by problem": {files: files("x/ann/nim.py=1 x/ann/B.py=1 x/bob/nim.py=1 y/Ann/nim.c=1"), paths: "x y",
			want: "ann bash-game:x/B.py nim:y/nim.c | bob nim:x/nim.py"},
		"in the order given": {files: files("x/ann/nim.py=1 y/ann/nim.c=1"), paths: "y x", want: "ann nim:x/nim.py"},
		"with a roster": {files: append(files("x/ann/nim.py=1 x/bob/nim.py=1 y/1001/nim.c=1"), list), paths: "x y",
			want: "ann=1001 nim:y/nim.c | bob=1002 nim:x/nim.py"},
		"two zips":            {files: files("x.zip" + moodle + "nim(2).py y.zip" + moodle + "nim.c=1"), paths: "x.zip y.zip", want: "ann=Participant 7 nim:y.zip/nim.c"},
		"a download, a file":  {files: files("x.zip" + moodle + "nim.py ann_nim.c=1"), paths: "x.zip ann_nim.c", want: "ann=Participant 7 nim:ann_nim.c/ann_nim.c"},
		"over a later upload": {files: files("x/ann_7_20_nim.py=1 y/ann_7_10_nim.py=1"), paths: "x y", want: "ann=7 nim:y/ann_7_10_nim.py"},
		"files named together": {files: files("x/ann_7_20_nim.py=1 x/ann_7_3_nim-1.py=1"), paths: "x/ann_7_20_nim.py x/ann_7_3_nim-1.py",
			want: "ann=7 nim:x/ann_7_20_nim.py"},
		"in solutions":  {files: files("s/ann/a/nim.py=1 s/ann/b/nim.c=1"), paths: "s/ann/b s/ann/a", want: "ann nim:s/nim.py"},
		"unreadable":    {files: files("x/ann/nim.py=1 y/ann/hw.rar=1"), paths: "x y", want: "ann nim:x/nim.py?"},
		"only a helper": {files: files("x/ann/nim.py=1 y/ann/util.py=N=1"), paths: "x y", want: "ann nim:x/nim.py?"},
		"two numbers":   {files: files("x/ann_7_20_nim.py=1 y/ann_8_21_nim.py=1"), paths: "x y", want: "ann (7)=7 nim:x/ann_7_20_nim.py | ann (8)=8 nim:y/ann_8_21_nim.py"},
		"two sections":  {files: files("section1/ann/A.c=1 section2/ann/A.c=1"), paths: "section1 section2", want: "section1/ann nim:section1/A.c | section2/ann nim:section2/A.c"},
		"nobody's name": {files: files("al/hw1/A.c=1 bo/hw1/A.c=1"), paths: "al/hw1 bo/hw1", want: "al/hw1 nim:al/A.c | bo/hw1 nim:bo/A.c"},
		"two on the roster": {files: append(files("x/ann/A.c=1 y/ann/A.c=1"), list+"\n1003,ann"), paths: "x y",
			want: "ann (1001)=1001 nim? | bob=1002 | ann (1003)=1003 nim? | x/ann nim:x/A.c | y/ann nim:y/A.c"},
	})
}

func TestOnlyWorkReplacesWork(t *testing.T) {
	for later, want := range map[string]string{
		"nim.py": "x/nim.py", "nim.py=#todo": "x/nim.py", "test_nim.py=1": "x/nim.py", "nim_gen.py=1": "x/nim.py",
		"nim_notes.txt=Sorry": "x/nim.py", "nim.py=stub": "x/nim.py", "nim.py main.py=import\tnim": "x/nim.py",
		"nim.py=2": "y/nim.py", "nim.py=2 main.py=import\tnim": "y/main.py",
	} {
		class := fixture{"starter/a.py=stub", "starter/main.py=import\tnim", "x/al/nim.py=1", "y/al/B.py=1"}
		for file := range strings.SplitSeq(later, " ") {
			class = append(class, "y/al/"+file)
		}
		runWhoseTests(t, map[string]whoseTest{later: {
			files: class, paths: "x y", want: "al bash-game:y/B.py nim:" + want}})
	}
}

func TestStrangersUnderALaterPath(t *testing.T) {
	with := func(later string) fixture {
		return fixture{"list.csv=name,group\nAnn Lee,Owls\nBob Lee,Owls",
			"x/Ann Lee/nim.py=1", "x/Bob Lee/nim.py=1", later}
	}
	const unchanged = "Ann Lee nim:x/nim.py | Bob Lee nim:x/nim.py | "
	runWhoseTests(t, map[string]whoseTest{
		"a short name": {files: with("y/ann/nim.c=1"), paths: "x y", doubt: "ann is not on list.csv",
			want: "Ann Lee nim? | Bob Lee nim:x/nim.py | ann nim:y/nim.c"},
		"under an earlier path": {files: with("y/ann/nim.c=1"), paths: "y x", want: unchanged + "ann nim:y/nim.c"},
		"with no work":          {files: with("y/ann/nim.c"), paths: "x y", want: unchanged + "ann nim:y/nim.c"},
		"a surname": {files: with("y/Tom Lee/nim.c=1"), paths: "x y",
			want: unchanged + "Tom Lee nim:y/nim.c"},
		"a group": {files: with("y/Owls/nim.c=1"), paths: "x y",
			want: "Ann Lee nim:y/nim.c | Bob Lee nim:y/nim.c"},
		"a folder of members": {files: with("y/Owls/Bob Lee/nim.c=1"), paths: "x y",
			want: "Ann Lee nim? | Bob Lee nim? | Owls nim:y/nim.c"},
	})
}

func TestNamesInACodePage(t *testing.T) {
	const list, zhang, xie, bash = "list.csv=id,name\n1,张三\n2,谢强\n3,bob", "\xd5\xc5\xc8\xfd", "\xd0\xbb\xc7\xbf", "\xb0\xcd\xca\xb2"
	class := func(top string) fixture {
		return fixture{list, top + "/" + zhang + "/nim.py=1", top + "/" + xie + "/nim.py=1", top + "/bob/nim.py=1"}
	}
	const stated = "张三=1 nim:%s/nim.py | 谢强=2 nim:%[1]s/nim.py | bob=3 nim:%[1]s/nim.py"
	runWhoseTests(t, map[string]whoseTest{
		"in a zip": {files: class("d.zip"), paths: "d.zip", encoding: "gbk", want: fmt.Sprintf(stated, "d.zip")},
		"unstated": {files: class("d.zip"), paths: "d.zip", doubt: "--encoding",
			want: "张三=1 nim? | 谢强=2 nim? | bob=3 nim:d.zip/nim.py | " + xie + " nim:d.zip/nim.py | " + zhang + " nim:d.zip/nim.py"},
		"a problem's":          {files: files("s/al.zip/" + bash + ".py=1"), paths: "s", encoding: "gbk", want: "al bash-game:s/巴什.py"},
		"a problem's unstated": {files: files("s/al.zip/" + bash + ".py=1 s/bo/B.py"), paths: "s", doubt: "--encoding", want: "al bash-game? | bo bash-game:s/B.py"},
		"a module's unstated":  {files: fixture{"s/al.zip/nim.py=import 张三", "s/al.zip/" + zhang + ".py=1"}, paths: "s", doubt: "--encoding", want: "al nim:s/nim.py?"},
		"half a character": {files: files("d.zip/\x94\\\x93o/nim.py=1 d.zip/\x94\\\x90\xa8/nim.c=1"), paths: "d.zip",
			want: "\x94\\\x90\xa8 nim:d.zip/nim.c | \x94\\\x93o nim:d.zip/nim.py"},
		"or a folder's end": {files: files("s/al.zip/" + zhang + `\nim.py=1`), paths: "s", doubt: "--encoding",
			want: "al nim:s/" + zhang + `\nim.py?`},
		"Windows' other page": {paths: "d.zip", encoding: "windows-1252",
			want:  "Müller nim:d.zip/nim.py | Noël nim:d.zip/nim.c",
			files: fixture{"list.csv=name\nMüller\nNoël", "d.zip/M\x81ller/nim.py=1", "d.zip/No\x89l/nim.c=1"}},
		"and in Russian": {paths: "d.zip", encoding: "windows-1251",
			want: "Ким Юля=1001 nim:d.zip/nim.py | bo nim:d.zip/nim.py",
			files: fixture{"list.csv=id,name\n1001,Ким Юля",
				"d.zip/1001 \x8a\xa8\xac \x9e\xab\xef/nim.py=1", "d.zip/bo/nim.py=1"}},
		"a report's": {files: files("s/al.zip/nim.py=1 s/al.zip/" + zhang + ".pdf=1"), paths: "s", want: "al nim:s/nim.py"},
	})
	if runtime.GOOS == "linux" { // others refuse such names
		runWhoseTests(t, map[string]whoseTest{"on disk": {files: class("d"), paths: "d", encoding: "gbk", want: fmt.Sprintf(stated, "d")}})
	}
}

func deflated(t *testing.T, members ...string) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for _, member := range members {
		name, content, _ := strings.Cut(member, "=")
		to, err := w.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		to.Write([]byte(content))
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestGrowthIsBounded(t *testing.T) {
	source := func(size int) string { return deflated(t, "nim.py="+strings.Repeat("\n", size)) }
	var deep []string
	for i := range 600 {
		deep = append(deep, fmt.Sprint(i, strings.Repeat("/a", 30)))
	}
	runWhoseTests(t, map[string]whoseTest{
		"a large source": {files: fixture{"d.zip=" + deflated(t, "al/hw.zip="+source(5<<20), "bo/nim.py=1")}, paths: "d.zip",
			want: "al nim? | bo nim:d.zip/nim.py", doubt: "zip bomb"},
		"many folders": {files: fixture{"d.zip=" + deflated(t, "al/hw.zip="+deflated(t, deep...), "bo/nim.py=1")}, paths: "d.zip",
			want: "al nim? | bo nim:d.zip/nim.py", doubt: "zip bomb"},
	})
	var class []string
	for i, each := 0, source(3<<20); i < 20; i++ {
		class = append(class, fmt.Sprintf("student%d/hw.zip=%s", i, each))
	}
	fixture{"d.zip=" + deflated(t, append(class, "zed/nim.py=1")...)}.write(t)
	batch, err := finder(t, "").Find(t.Context(), []string{"d.zip"})
	if err != nil {
		t.Fatal(err)
	}
	unpacked := 0
	for _, s := range batch.Submissions {
		if s.Path != "" {
			unpacked++
		}
	}
	if unpacked != sharedReserve/(3<<20)+1 || batch.Submissions[20].Path == "" {
		t.Errorf("%d were unpacked, and the last is %+v", unpacked, batch.Submissions[20])
	}
}

package intake

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
)

func TestReceipts(t *testing.T) {
	const folder, onTime, late = "Ann_7_assignsubmission_file", "bo_8_20_nim.py", "bo_LATE_8_21_util.py"
	fixture{"m/" + folder + "/nim.py=1", "c/" + onTime + "=import util", "c/" + late + "=1", "fix/Ann/B.py=1"}.write(t)
	batch, err := finder(t, "").Find(t.Context(), []string{"m", "c", "fix"})
	if err != nil {
		t.Fatal(err)
	}
	describe := func(r *Receipt) string {
		if r == nil {
			return "none"
		}
		return fmt.Sprint(r.Site, " ", r.Entry, " ", r.Late)
	}
	for i, want := range []string{"none", "Moodle " + folder + " false", "Canvas " + late + " true"} {
		if got := describe(batch.Submissions[i].Receipt); got != want {
			t.Errorf("%s has the receipt %s, want %s", batch.Submissions[i].Name, got, want)
		}
	}
	if len(batch.Receipts["Ann"]) != 1 || len(batch.Receipts["bo"]) != 2 {
		t.Errorf("the receipts are %v", batch.Receipts)
	}
}

// A siteTest lists what each contestant has, as "key=id problem:content@time", with "?"
// where there are doubts. The content is the last line of the program's first file. Each
// skipped file has a part of its reason.
type siteTest struct {
	files                fixture
	paths, want, skipped string
}

func runSiteTests(t *testing.T, tests map[string]siteTest) {
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			test.files.write(t)
			batch, err := finder(t, "").Find(t.Context(), strings.Fields(test.paths))
			if err != nil {
				t.Fatal(err)
			}
			var rows []string
			for _, c := range batch.Contestants {
				row := strings.TrimSuffix(c.Key+"="+c.ID, "=")
				for _, s := range batch.Submissions {
					if s.Contestant == c.Key {
						row += " " + summaryOf(t, s)
					}
				}
				rows = append(rows, row)
			}
			if got := strings.Join(rows, " | "); got != test.want {
				t.Errorf("got %s\nwant %s", got, test.want)
			}
			hasReason := func(got Skipped, want string) bool { return strings.Contains(got.Reason, want) }
			if !slices.EqualFunc(batch.Skipped, split(test.skipped), hasReason) {
				t.Errorf("skipped %q\n   want %s", batch.Skipped, test.skipped)
			}
		})
	}
}

func summaryOf(t *testing.T, s Submission) string {
	summary := s.Problem
	for _, program := range append([]Submission{s}, s.Rivals...) {
		if program.Path == "" {
			continue
		}
		data, err := os.ReadFile(filepath.Join(program.Path, program.Entry))
		if err != nil {
			t.Fatal(err)
		}
		summary += ":" + string(data[bytes.LastIndexByte(data, '\n')+1:])
		if r := program.Receipt; r != nil && r.Zoned {
			summary += r.Time.UTC().Format("@2T15:04Z")
		} else if r != nil && !r.Time.IsZero() {
			summary += r.Time.Format("@2T15:04")
		}
	}
	if s.Doubts != nil {
		summary += "?"
	}
	return summary
}

func TestBlackboard(t *testing.T) {
	start := func(who string, day int) string {
		return fmt.Sprintf("d.zip/hw_1_%s_attempt_2026-10-%02d-09-15-00", who, day)
	}
	gradebook := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune("\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Student ID\"\r\n" +
		"\"Lee\"\t\"Ann\"\t\"a_lee\"\t\"1001\"\r\n\"Lee\"\t\"Ann\"\t\"lee\"\t\"\"\r\n")) {
		gradebook = append(gradebook, byte(unit), byte(unit>>8))
	}
	const receipt, chinese = ".txt=Name: Ann Lee (a_lee)\r\nAssignment: hw_1\r\n", "d/nim_s1_尝试_2026-10-01-09-15-00"
	runSiteTests(t, map[string]siteTest{
		"the latest": {paths: "d.zip", files: fixture{"roster.csv=" + string(gradebook),
			start("a_lee", 9) + receipt, start("a_lee", 9) + "_nim.py=old",
			start("a_lee", 10) + receipt, start("a_lee", 10) + "_nim.py=new"},
			want: "Ann Lee (1001)=1001 nim:new@10T09:15 | Ann Lee (lee)=lee", skipped: "earlier attempt"},
		"no receipts": {paths: "d.zip", files: fixture{start("a_lee", 1) + "_nim.py=a", start("b_lee", 1) + "_nim.py=b"},
			want: "a_lee=a_lee nim:a@1T09:15 | b_lee=b_lee nim:b@1T09:15"},
		"a roster without usernames": {paths: "d.zip", files: fixture{"roster.csv=name\nBo Ng\nAnn Lee",
			start("bong", 1) + "_nim.py=b", start("s77", 1) + "_nim.py=a"},
			want: "Bo Ng nim:b@1T09:15 | Ann Lee nim? | s77=s77 nim:a@1T09:15"},
		"another language": {paths: "d", files: fixture{chinese + ".txt=名称：张三 (s1)", chinese + "_main.py=1"},
			want: "张三=s1 nim:1@1T09:15"},
		"a changed name": {paths: "d.zip", want: "Ann Lee=a_lee bash-game:1@1T09:15", files: fixture{
			start("a_lee", 1) + "_5df4.py=1", start("a_lee", 1) + receipt +
				"\nFiles:\n\tOriginal filename: 巴什.py\n\tFilename: " + path.Base(start("a_lee", 1)) + "_5df4.py\n"}},
		"typed in": {paths: "d.zip", files: fixture{start("a_lee", 1) + receipt, start("bo", 1) + "_nim.py=1"},
			want: "Ann Lee=a_lee nim? | bo=bo nim:1@1T09:15", skipped: "entered on the course site"},
		"a group": {paths: "d.zip", want: "al nim:1@1T09:15 | bo nim:1@1T09:15 | cy", files: fixture{
			"roster.csv=name,group\nal,Owls\nbo,Owls\ncy,Jays",
			start("Owls", 1) + ".txt=Group: Owls", start("Owls", 1) + "_nim.py=1"}},
		"a file named like another's": {paths: "d.zip", want: "Ann Lee=a_lee nim:1@9T09:15", files: fixture{
			start("a_lee", 9) + receipt, start("a_lee", 9) + "_" + path.Base(start("bo", 1)) + "_nim.py=1"}},
	})
}

func TestBrightspace(t *testing.T) {
	const first, second = "d/5207-311 - Ann Lee - Sep 30, 2026 1159 PM", "d/5207-311 - Ann Lee - Oct 1, 2026 1205 AM"
	const gradebook = "roster.csv=OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n" +
		"#1001,#alee,Lee,Ann,#\n#1002,#alee2,Lee,Ann,#"
	const ann, welsh = "Ann Lee=Brightspace 5207 ", "d/5207-311 - Ann Lee - 0%d Hydref 2026 0900/nim.py=1"
	tests := map[string]siteTest{
		"the latest": {files: fixture{first + "/nim.py=old", second + "/nim.py=new", "d/index.html"},
			want: ann + "nim:new@1T00:05", skipped: "earlier attempt"},
		"flat": {files: fixture{first + " - hw - nim.py=old", strings.Replace(second, "e -", "e-", 1) + " - nim.c=new"},
			want: ann + "nim:new@1T00:05", skipped: "earlier attempt"},
		"a problem at a time": {files: fixture{first + "/nim.py=a", second + "/B.py=b", second + "/report.pdf"},
			want: ann + "bash-game:b@1T00:05 nim:a@30T23:59", skipped: "documents"},
		"a mended helper": {files: fixture{first + "/nim.py=import util", first + "/util.py=1", second + "/util.py=2"},
			want: ann + "nim:import util@1T00:05", skipped: "earlier attempt"},
		"a new program with the old helper": {files: fixture{
			first + "/nim_v1.py=import util\nold", second + "/nim_v2.py=import util\nnew", second + "/util.py=2"},
			want: ann + "nim:new@1T00:05", skipped: "earlier attempt"},
		"a later one that is damaged": {files: fixture{first + "/nim.py=old", second + "/hw.zip=PK"},
			want: ann + "nim?", skipped: "damaged | earlier attempt"},
		"an earlier one that is damaged": {files: fixture{first + "/nim.zip=PK", second + "/nim.py=new"},
			want: ann + "nim:new@1T00:05", skipped: "damaged"},
		"a later one that names no problem": {files: fixture{first + "/nim.py=old", second + "/mended.py=new"},
			want: ann + "nim?", skipped: "unknown problem | mended.py may be the answer"},
		"a later one in no known language": {files: fixture{first + "/nim.py=old", second + "/nim.rb=puts 1"},
			want: ann + "nim?", skipped: "no language | earlier attempt"},
		"a later notebook": {files: fixture{first + "/nim.py=old", second + "/hw.ipynb={}"},
			want: ann + "nim?", skipped: "notebooks | earlier attempt"},
		"an earlier one that names no problem": {files: fixture{first + "/try.py=old", second + "/nim.py=new"},
			want: ann + "nim:new@1T00:05", skipped: "unknown problem"},
		"a fix is as late as what it replaces": {paths: "d fixed", skipped: "documents | later work",
			files: fixture{first + "/nim.py=old", second + "/report.pdf", "fixed/Ann Lee/nim.py=new"},
			want:  ann + "nim:new@30T23:59"},
		"a fix for what cannot be judged": {paths: "d fixed", skipped: "documents | no language",
			files: fixture{first + "/nim.rb=puts 1", second + "/report.pdf", "fixed/Ann Lee/nim.py=new"},
			want:  ann + "nim:new@30T23:59"},
		"a later test": {files: fixture{first + "/nim.py=old", second + "/nim_test.py=new"},
			want: ann + "nim:old@30T23:59", skipped: "a test or a tool"},
		"one unreadable date": {files: fixture{fmt.Sprintf(welsh, 1)}, want: ann + "nim:1"},
		"unreadable dates": {files: fixture{fmt.Sprintf(welsh, 2), first + "/nim.py=old", "d/bo/nim.py=1"},
			want: ann + "nim? | bo nim:1", skipped: "02 Hydref 2026 0900 cannot be read | cannot be read"},
		"namesakes": {files: fixture{gradebook, first + "/nim.py=1"},
			want: "Ann Lee (1001)=1001 nim? | Ann Lee (1002)=1002 nim? | Ann Lee (Brightspace 5207)=Brightspace 5207 " +
				"nim:1@30T23:59"},
		"a username first": {files: fixture{gradebook, strings.Replace(first, "Ann", "alee Ann", 1) + "/nim.py=1"},
			want: "Ann Lee (1001)=1001 nim:1@30T23:59 | Ann Lee (1002)=1002"},
		"a group": {files: fixture{"roster.csv=name,group\nAnn Lee,Owls\nBo Ng,Owls",
			strings.Replace(first, "Ann", "Owls - Ann", 1) + "/nim.py=old",
			strings.Replace(second, "Ann Lee", "Owls - Bo Ng", 1) + "/nim.py=new"},
			want: "Ann Lee nim:new@1T00:05 | Bo Ng nim:new@1T00:05", skipped: "earlier attempt | earlier attempt"},
	}
	for name, test := range tests {
		test.paths = cmp.Or(test.paths, "d")
		tests[name] = test
	}
	runSiteTests(t, tests)
}

func TestBrightspaceTimes(t *testing.T) {
	for _, stamp := range []string{
		"Oct 1, 2026 905 PM", "Oct 1, 2026 0905\u202fPM", "1 October, 2026 2105", "01 oktober 2026 2105",
		"1. Oktober 2026 21_05", "octobre 1 2026 21 h 05", "1 de octubre de 2026 905 p.\u00a0m.", "01 Ekim 2026 2105",
		"1 de outubro de 2026 2105", "2026年10月1日 下午 0905", "2026년 10월 1일 오후 905", "2026-10-01 2105",
	} {
		m := brightspaceName().FindStringSubmatch("1-2 - Mary-Jane Lee - " + stamp + " - a - 1.py")
		got := brightspaceTime(stamp).Format(time.DateTime)
		if got != "2026-10-01 21:05:00" || m == nil || m[4] != stamp {
			t.Errorf("%s is read as %s, and parted as %q", stamp, got, m)
		}
	}
	for _, stamp := range []string{"01-10-2026 2105", "1-10-26 2105", "Oct 1, 2026 9", "Oct 1, 2026 1305 PM",
		"Feb 30, 2026 900 AM", "2026年10月1日 晚上 0905", "1 2"} {
		if got := brightspaceTime(stamp); !got.IsZero() {
			t.Errorf("%s is read as %v", stamp, got)
		}
	}
}

func TestClassroom(t *testing.T) {
	const top, header = "nim-submissions", "roster.csv=identifier,github_username,github_id,name,group_name\n"
	runSiteTests(t, map[string]siteTest{
		"logins": {paths: top, files: fixture{header + "al,Zed-9,7,,\nbo,al,8,Bo Ng,\ncy,cy3,9,,",
			top + "/nim-zed-9/main.py=a", top + "/nim-al/main.py=b"}, want: "al=al nim:a | Bo Ng=bo nim:b | cy=cy"},
		"an account that is not linked": {paths: top, files: fixture{header + "1,al,7,,\n2,,,,\n3,cy,9,,",
			top + "/nim-al/main.py=a", top + "/nim-xyzzy/main.py=b"},
			want: "1=1 nim:a | 2=2 nim? | 3=3 | xyzzy=xyzzy nim:b"},
		"teams": {paths: top, files: fixture{header + "1,al,7,,The Owls\n2,bo,8,,The Owls\n3,cy,9,,",
			top + "/nim-the-owls/main.py=a"}, want: "1=1 nim:a | 2=2 nim:a | 3=3"},
	})
}

func TestGradescope(t *testing.T) {
	const top = "d.zip/assignment_7_export/"
	const list = top + `submission_metadata.yml=---
submission_11:
  :submitters:
  - :name: Ann Lee
    :sid: 0100
    :email: ann@example.edu
  - :name: Bo
    :sid:
    :email: BO@example.edu
  :created_at: 2026-10-01 23:15:00.861687000 -07:00
  :results:
    output: 'cut

'
  :history:
  - :submitters:
    - :name: Cy Oh
    :created_at: 2026-09-01 09:15:00.000000000 Z
...
submission_12:
  :submitters:
  - :name: Cy Oh
    :sid: '102'
    :email: cy@example.edu
  :created_at: 2026-10-01 09:15:00.000000000 Z
`
	class := func(more ...string) fixture {
		return append(more, list, top+"submission_11/nim.py=a", top+"submission_12/nim.py=c")
	}
	const gradebook = "roster.csv=First Name,Last Name,SID,Email\nAnn,Lee,100,\nRobert,Ng,101,bo@example.edu\n"
	const team = "Ann Lee=100 nim:a@2T06:15Z | Robert Ng=101 nim:a@2T06:15Z | "
	runSiteTests(t, map[string]siteTest{
		"no roster": {paths: "d.zip", files: class(),
			want: "Ann Lee=0100 nim:a@2T06:15Z | Bo=BO@example.edu nim:a@2T06:15Z | Cy Oh=102 nim:c@1T09:15Z"},
		"another's number": {paths: "d.zip", files: class(gradebook + "Cy,Oh,103,\nDi,Wu,102,"),
			want: team + "Cy Oh=103 nim? | Di Wu=102 nim? | Cy Oh (102) nim:c@1T09:15Z"},
		"not in the list": {paths: "d.zip",
			files: class(gradebook+"Cy,Oh,102,\nDi,Wu,13,", top+"submission_13/nim.py=d"),
			want:  team + "Cy Oh=102 nim:c@1T09:15Z | Di Wu=13 nim? | submission_13 nim:d"},
	})
}

func TestAutolab(t *testing.T) {
	const list = "roster.csv=Fall 2026,a_l@x.edu,Lee,Ann,,,,,,1,A\nFall 2026,bo@x.edu,Ng,Bo,,,,,,1,B"
	const want = "Ann Lee=a_l@x.edu nim:new | Bo Ng=bo@x.edu nim:b"
	tests := map[string]siteTest{}
	for _, form := range []string{"E_V_nim.py", "E_E_V_nim.py", "V_E_my_nim.py", "V_hw_E_my_nim.py", "E/V_nim.py"} {
		file := func(email, version string) string {
			return "d.zip/" + strings.NewReplacer("E", email, "V", version).Replace(form)
		}
		tests[form] = siteTest{paths: "d.zip", want: want, skipped: "earlier attempt", files: fixture{list,
			file("a_l@x.edu", "9") + "=old", file("a_l@x.edu", "10") + "=new", file("bo@x.edu", "1") + "=b"}}
	}
	tests["its own files"] = siteTest{paths: "d", want: "bo=bo nim:b", files: fixture{"roster.csv=username\nbo",
		"d/bo@x.edu/1_nim.py=b", "d/bo@x.edu/annotated_1_nim.py", "d/bo@x.edu/1_autograde.txt=f()"}}
	runSiteTests(t, tests)
}

func TestNamesThatOnlySeemASites(t *testing.T) {
	for class, want := range map[string]string{
		"d/al/nim_x_run_2026-10-01-09-15-00_a.py=1":            "al nim:1",
		"d/submission_1/nim.py=1":                              "submission_1 nim:1",
		"d/al@x.edu/1_nim.py=1 d/al@x.edu/2_bash_game.py=2":    "al@x.edu bash-game:2 nim:1",
		"d/a-submissions/a-j/B.py=1 d/a-submissions/bo/B.py=2": "a-j bash-game:1 | bo bash-game:2",
		"d/al_7_20_al@x.edu_1_nim.py=1 d/bo_8_21_nim.py=2":     "al=7 nim:1 | bo=8 nim:2",
	} {
		runSiteTests(t, map[string]siteTest{class: {files: files(class), paths: "d", want: want}})
	}
}

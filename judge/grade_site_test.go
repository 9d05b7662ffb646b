package main

import (
	"archive/zip"
	"encoding/csv"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// These tests take a class from its download to the files that go back, and import those by
// the rules of Moodle's and Canvas's own source.

// A term is a course with the problem sum, on which halfRight scores 60.
type term struct {
	*testing.T
	dir string
}

const halfRight = shell + "echo 3\n"

func newTerm(t *testing.T, more files) term {
	t.Parallel()
	maps.Copy(more, files{
		"problems/sum/problem.toml": "[[groups]]\nname = 'small'\nscore = 60\n" +
			"[[groups]]\nname = 'large'\nscore = 40\n",
		"problems/sum/tests/small/1.in": "1 2\n", "problems/sum/tests/small/1.ans": "3\n",
		"problems/sum/tests/large/1.in": "100 200\n", "problems/sum/tests/large/1.ans": "300\n",
	})
	return term{t, more.writeTo(t, publicDir(t))}
}

// grade runs the command, which must end with the status and say so.
func (t term) grade(arguments string, status int, says string) {
	t.Helper()
	e := finish(t.T, judgeCommand(t.T, t.dir, strings.Fields("grade "+arguments)...))
	if e.status != status || !strings.Contains(e.stderr+e.stdout, says) {
		t.Fatalf("%s: exit status %d, want %d and %q:\n%s%s", arguments, e.status, status, says, e.stdout, e.stderr)
	}
}

func (t term) expect(got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

// upload reads up.csv strictly: every row has as many cells as the header.
func (t term) upload() [][]string {
	data, _ := os.ReadFile(filepath.Join(t.dir, "up.csv"))
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(string(data), "\ufeff"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

// feedback returns the files in back.zip by the recipient that a site reads in their names.
func (t term) feedback(recipient func(name string) string) map[string]string {
	archive, err := zip.OpenReader(filepath.Join(t.dir, "back.zip"))
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	found := map[string]string{}
	for _, file := range archive.File {
		content, _ := fs.ReadFile(archive, file.Name)
		found[recipient(file.Name)] += string(content)
	}
	return found
}

// moodleImport returns the grades that a Moodle in German takes, by participant.
func moodleImport(rows [][]string, maximum float64) map[string]float64 {
	id, grade := slices.Index(rows[0], "ID"), slices.Index(rows[0], "Bewertung")
	if id < 0 || grade < 0 || !slices.Contains(rows[0], "Zuletzt geändert (Bewertung)") {
		return nil
	}
	grades := map[string]float64{}
	for _, row := range rows[1:] {
		value, err := strconv.ParseFloat(strings.Replace(row[grade], ",", ".", 1), 64)
		if err == nil && value <= maximum {
			grades[row[id][len("Teilnehmer/in"):]] = value
		}
	}
	return grades
}

func moodleRecipient(name string) string {
	for part := range strings.SplitSeq(name, "/") {
		if info := strings.SplitN(part, "_", 5); len(info) >= 4 && info[2] == "assignsubmission" && info[3] == "file" {
			return info[1]
		}
	}
	return "nobody"
}

func TestMoodleTerm(test *testing.T) {
	const when = `"Donnerstag, 1. Oktober 2026, 10:37"`
	row := func(who, status, submitted string) string {
		return "Teilnehmer/in" + who + `,"` + status + `",,"20,00",Ja,` + submitted + ",-\n"
	}
	t := newTerm(test, files{
		"worksheet.csv": "\ufeffID,Vollständiger Name,Status,Bewertung,Bestwertung,Bewertung kann geändert werden," +
			"Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)\n" +
			row("101,Ann Lee", "Zur Bewertung abgegeben - 1 Tag 3 Stunden zu spät", when) +
			row("102,Bo Ek", "Zur Bewertung abgegeben - 5 Minuten zu spät", when) +
			row("103,Cy Fu", "Zur Bewertung abgegeben", when) +
			row("104,Di Ng", "Zur Bewertung abgegeben", when) +
			row("105,Ed Oh", "Keine Abgabe - Abgabeende überschritten seit: 6 Tage", "-"),
		"download/Ann Lee_101_assignsubmission_file/sum":     addsInSh,
		"download/Bo Ek_102_assignsubmission_file_/sum":      halfRight,
		"download/Cy Fu_103_assignsubmission_file_sum":       halfRight,
		"download/Di Ng_104_assignsubmission_file_/work.zip": "PK\x03\x04 cut short",
		"fixed/Bo Ek/sum": addsInSh,
		"mail/Ed Oh/sum":  addsInSh,
		"adjust.csv": "id,problem,score,extra_days,days_late,note\n" +
			"Cy Fu,sum,\"72,5\",,,her appeal\n101,,,1,,\n104,sum,10/20,,,\nEd Oh,,,,5,\n",
	})
	const back = " --roster worksheet.csv --upload up.csv --feedback back.zip -o grades.csv "
	t.grade("download"+back+"--late-penalty 10%", 0, "no new mark for Di Ng")
	t.expect(moodleImport(t.upload(), 20), "map[101:16 102:10.8 103:12 105:0]")

	t.grade("download fixed mail"+back+"--late-penalty 10%", 2, "nothing tells when it came\n    Ed Oh")
	t.grade("download fixed mail"+back+"--late-penalty 10% --adjust adjust.csv", 0, "Bo Ek from 10,80 to 18,00")
	const final = "map[101:18 102:18 103:14.5 104:10 105:10]"
	t.expect(moodleImport(t.upload(), 20), final)
	feedback := t.feedback(moodleRecipient)
	t.expect(slices.Sorted(maps.Keys(feedback)), "[101 102 103 104 105]")
	t.expect(regexp.MustCompile(`(?s)Score.*of 40`).FindString(feedback["103"]), "Score: 72.5 of 100\n"+
		"Adjusted: judged 60, set by hand, result 72.5\n\n"+
		"Group small: accepted, score 60 of 60\nGroup large: wrong answer, score 0 of 40")
	t.expect(strings.Contains(feedback["103"], "appeal"), "false")

	t.grade("download fixed mail"+back, 2, "grades.csv, back.zip, up.csv were given with --adjust and --late-penalty")
	const adjusted, forgotten = "--late-penalty 10% --adjust adjust.csv", ": sum would lose the later work"
	t.grade("download mail"+back+adjusted, 2, "Bo Ek (Teilnehmer/in102)"+forgotten)
	t.grade("download fixed mail --roster worksheet.csv -o r.json "+adjusted, 0, "r.json")
	t.grade("download mail --roster worksheet.csv -o r.json "+adjusted, 2, forgotten)
	t.grade("download fixed mail --roster worksheet.csv --upload worksheet.csv --force", 2, "would overwrite")
	t.grade("download --roster worksheet.csv --adjust adjust.csv -o adjust.csv --force", 2, "would overwrite")
	t.expect(moodleImport(t.upload(), 20), final)
}

func TestEachOutputAloneKeepsTheMarkOfAFix(test *testing.T) {
	t := newTerm(test, files{
		"worksheet.csv": "Identifier,Full name,Grade,Maximum grade,Last modified (grade)\n" +
			"Participant 102,Bo Ek,,20.00,-\n",
		"download/Bo Ek_102_assignsubmission_file/sum": halfRight, "fixed/Bo Ek/sum": addsInSh,
	})
	for _, output := range []string{"--upload up.csv", "--feedback back.zip", "--feedback back", "-o r.html"} {
		output = " --roster worksheet.csv " + output
		t.grade("download fixed"+output, 0, "Wrote")
		t.grade("download"+output, 2, "sum would lose the later work")
		t.grade("download fixed --weight sum=0.5"+output, 0, "Wrote")
	}
	t.expect(t.upload()[1][2], "20.00")
	t.grade("download --roster worksheet.csv --upload up.csv --force", 0, "Bo Ek from 20.00 to 12.00")
}

// canvasImport returns the cells that Canvas takes for an assignment, by user.
func canvasImport(rows [][]string, assignment string) map[string]string {
	isMeant := func(title string) bool { return strings.HasSuffix(title, " ("+assignment+")") }
	column := slices.IndexFunc(rows[0], isMeant)
	if rows[0][0] != "Student" || rows[0][1] != "ID" || column <= slices.Index(rows[0], "Section") {
		return nil
	}
	grades := map[string]string{}
	for _, row := range rows[1:] {
		if row[0] != "" && !strings.Contains(row[0], "Points Possible") {
			grades[row[1]] = row[column]
		}
	}
	return grades
}

// canvasRecipient returns the numbers of a user, and of a file that must be theirs.
func canvasRecipient(name string) string {
	isWord := func(part string) bool { return part == "" || strings.Trim(part, "0123456789") != "" }
	return fmt.Sprintf("%.9s", strings.Join(slices.DeleteFunc(strings.Split(path.Base(name), "_"), isWord), " "))
}

func TestCanvasTerm(test *testing.T) {
	t := newTerm(test, files{
		"export.csv": "Student,ID,SIS Login ID,Section,Quiz (76),Sum (77),Final Score\n,,,,,Manual Posting,\n" +
			"    Points Possible,,,,10.00,15.00,(read only)\n" +
			"\"Lee, Ann\",5201,al,A,9.00,,36\n\"Ek, Bo\",5202,be,A,,,0\n\"Fu, Cy\",5203,cf,A,,,0\n" +
			"\"Ng, Di\",5204,dn,A,,EX,\n\"Student, Test\",5299,x,A,,,\n",
		"download/leeann_LATE_5201_9001_sum": addsInSh,
		"download/ekbo_5202_9002_sum":        halfRight,
		"download/fucy_5203_9003_notes.pdf":  "%PDF",
		"download/fucy_5203_9004_sum":        halfRight,
		"fixed/be/sum":                       addsInSh,
		"adjust.csv":                         "id;score;days_late\nal;;2\n5203;80%;\n",
	})
	const back = "download fixed --roster export.csv --upload up.csv --feedback back.zip --late-penalty 10% "
	t.grade(back, 2, "id,problem,days_late\n  \"Lee, Ann\",sum,1")
	t.grade(back+"--adjust adjust.csv", 2, "Quiz (76)\n  Sum (77)")
	t.grade(back+"--adjust adjust.csv --column sum", 0, "counted as 2 days late, penalty 20, result 80")
	t.expect(canvasImport(t.upload(), "77"), "map[5201:12.00 5202:15.00 5203:12.00 5204:EX 5299:]")
	t.expect(canvasImport(t.upload(), "76"), "map[5201:9.00 5202: 5203: 5204: 5299:]")
	t.expect(slices.Sorted(maps.Keys(t.feedback(canvasRecipient))), "[5201 9001 5202 9002 5203 9004]")
}

func TestGroupsShareFeedbackOnlyIfItIsTheSame(test *testing.T) {
	t := newTerm(test, files{
		"list.csv": "id,name,group\n1,Ann Lee,Red\n2,Bo Ek,Red\n3,Cy Fu,Blue\n4,Di Ng,Blue\n",
		"download/Red_7_assignsubmission_file/sum":  addsInSh,
		"download/Blue_8_assignsubmission_file/sum": addsInSh,
		"adjust.csv": "id,score\n4,0\n",
	})
	t.grade("download --roster list.csv --adjust adjust.csv --feedback back.zip", 0, "for the group of Cy Fu")
	feedback := t.feedback(moodleRecipient)
	t.expect(slices.Sorted(maps.Keys(feedback)), "[7]")
	t.expect(strings.HasPrefix(feedback["7"], "Feedback for Ann Lee; Bo Ek\nTotal: 100 of 100\n"), "true")
}

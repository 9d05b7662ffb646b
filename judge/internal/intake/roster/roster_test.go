package roster

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"cairn/judge/internal/sheet"
)

func TestForms(t *testing.T) {
	encode := func(e encoding.Encoding, s string) string {
		encoded, _ := e.NewEncoder().String(s)
		return encoded
	}
	for want, forms := range map[string][]string{
		"007=Ann Lee|012=张三": {
			"id,name\n007,Ann Lee\n012,张三",
			"\ufeffName;Student ID\r\nAnn Lee;007\r\n;\r\n张三;012\r\n",
			"sep=|\nid|name\n007|Ann Lee\n012|张三\n",
			"\"sep=;\"\nid;name\n007;Ann Lee\n012;张三\n",
			encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "学号\t姓名\r\n007\tAnn Lee\r\n012\t张三\r\n"),
			encode(simplifiedchinese.GBK, "程序设计名单,,\n\n序号,学号,姓名\n1,007,Ann Lee\n2,012,张三\n合计,2,\n"),
			"Students\nCS101, spring\nid;name\n007;Ann Lee\nid;name\n012;张三\n007;Ann Lee\n",
			"Last name,First name,ID number,Email address\nLee,Ann,007,a@x.edu\n张,三,012,z@x.edu\n",
			"Name;Vorname;Matrikelnummer\nLee;Ann;007\n张;三;012\n",
			"ID (required) , Name/姓名\n=\"007\", \"Ann\u00a0 Lee\"\n'012,张三\u200b\n",
			"Student,ID,SIS User ID,HW (9)\n,,,Manual Posting\n    Points Possible,,,100\nAnn Lee,007,x,\n张三,012,y,\n",
			"HW (9),ID,SIS User ID,Student\n100,,,    Points Possible\n,007,x,Ann Lee\n,012,y,张三\n",
			"id,name\n---,---\n007,Ann Lee\n012,张三\n",
			"007,Ann Lee\n012,张三\n",
			"My class,,,\n1,Ann Lee,007,F\n2,张三,012,M\n",
			"Numer,Imię i nazwisko\n007,Ann Lee\n012,张三\n",
		},
		"=Lee, Ann|=Ek, Bo":           {"name\n\"Lee, Ann\"\n\"Ek, Bo\"\n", "name\nLee, Ann\nEk, Bo\n", "\"Lee, Ann\"\n\"Ek, Bo\"\n"},
		"1=Lee, Ann|2=Ek, Bo":         {"1;Lee, Ann\n2;Ek, Bo\n", "id\tname\n1.0\tLee, Ann\n2.0\tEk, Bo\n"},
		"=Ann Lee|=Ann Lee":           {"Ann Lee\nAnn Lee\n", "Ann,Lee\nAnn,Lee\n"},
		"al=|bo=":                     {"username\nal\nbo\n"},
		"Participant 5=Ann \"A\" Lee": {"Identifier,Full name,Status\nParticipant 5,Ann \"A\" Lee,\"two\nlines\"\n"},
	} {
		for _, form := range forms {
			r := &Roster{encoding: "gbk"}
			err := r.parse([]byte(form))
			var people []string
			for _, p := range r.People {
				people = append(people, p.ID+"="+p.Name)
			}
			if got := strings.Join(people, "|"); err != nil || got != want {
				t.Errorf("%q gives %s (%v), want %s", form, got, err, want)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for form, want := range map[string]string{
		"PK\x03\x04xl":                           "Save As",
		"id,name\n1,Ann\n2,\xd5\xc5\n":           "line 3 is not UTF-8, and no code page is stated",
		"\xd1\xa7\xba\xc5,name\n1,Ann\n":         "--encoding",
		"id,Pr\xe9nom,Nom\n1,Ann,Lee\n":          "line 1 is not UTF-8",
		strings.Repeat("a\n", sheet.MostRows+1):  "more than 20000 rows",
		strings.Repeat(",", sheet.LongestLine+1): "longer than 1024KB",
		strings.Repeat("\n", sheet.Largest+1):    "larger than 8MB",
		"<html><table>":                          "not a CSV",
		"":                                       "lists nobody",
		"id,name\n":                              "lists nobody",
		"id,name\n1,Ann\n1,Bo\n":                 "lines 2 and 3",
		"id,name\n2.02301E+11,Ann\n":             "line 2: the spreadsheet has rounded",
		"id,name\n1,\"Lee, Ann\n2,Bo\n":          "line 2: a quotation mark",
		"id,name\n1,\"Lee, Ann\n2,\"Ek, Bo\"\n":  "line 2: a quotation mark",
	} {
		if err := new(Roster).parse([]byte(form)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got %v, want %q", form, err, want)
		}
	}
}

func TestMatch(t *testing.T) {
	const plain = "id,name,email\n00101,\"van Dyke, Mary-Jane\",mj@x.edu\n00102,José Müller,\n00103,张三,\n00104,Ann Lee,\n00105,Ann Lee,\n00106,Lê An,\n00107,Lệ An,\n"
	moodle := func(name, number string) Submitter { return Submitter{Name: name, Participant: number, Download: "d"} }
	canvas := func(name, user string) Submitter { return Submitter{Name: name, User: user} }
	written := func(name string) Submitter { return Submitter{Name: name, Problems: []string{"nim"}} }
	type test struct {
		roster     string
		submitters []Submitter
		places     []int
		warnings   int
	}
	tests := []test{
		{plain, []Submitter{moodle("Ann Lee", "7")}, []int{-1}, 1},
		{plain, []Submitter{written("Le An")}, []int{-1}, 1},
		{plain, []Submitter{written("00101_张三")}, []int{-1}, 1},
		{plain, []Submitter{written("99999_张三")}, []int{-1}, 1},
		{plain, []Submitter{written("Mary Smith"), moodle("Stranger", "101")}, []int{-1, -1}, 0},
		{plain, []Submitter{moodle("三 张", "1"), moodle("三 张", "2")}, []int{-1, -1}, 2},
		{plain, []Submitter{written("张三"), written("103")}, []int{-1, 2}, 1},
		{plain, []Submitter{written("张三"), written("张三 (1)")}, []int{-1, -1}, 2},
		// A participant number that happens to be a namesake's student number.
		{plain, []Submitter{moodle("Ann Lee", "105"), moodle("José Müller", "106")}, []int{-1, 1}, 1},
		{plain, []Submitter{moodle("Ann Lee", "105"), moodle("José Müller", "102")}, []int{4, 1}, 0},
		// Student numbers that happen to be others' Canvas IDs.
		{plain, []Submitter{canvas("mullerjose", "101"), canvas("stranger", "103")}, []int{1, -1}, 0},
		{"Student,ID,SIS User ID\nAnn Lee,7,\nAnn Lee,8,\nBo Ek,9,\nCy Fu,10,\n",
			[]Submitter{canvas("leeann", "8"), canvas("newname", "7"), canvas("ekbo", "99"), canvas("", "10")}, []int{1, 0, -1, 3}, 1},
		{"Identifier,Full name\nParticipant 5,Ann Lee\nParticipant 6,Ann Lee\nParticipant 7,Bo Ek\nParticipant 8,Cy Fu\n",
			[]Submitter{moodle("Ann Lee", "6"), moodle("", "5"), moodle("Bo Ek", "70"), moodle("Cy Fu", "7")}, []int{1, 0, -1, -1}, 2},
	}
	for place, submitters := range [][]Submitter{
		{written("mj"), written("MJ@x.edu"), written("101"), written("mary_jane_van_dyke"), canvas("vandykemaryjane", "9")},
		{written("JOSE MULLER"), written("Mueller, Jose"), written("Jose\u0301Mu\u0308ller"), canvas("mllerjos", "9"), written("jose muller hw1")},
		{moodle("三 张", "9"), written("00103张三"), written("张 三"), moodle("Zhang San 00103", "9")},
		{written("00104_Ann Lee"), written("hw1-00104"), moodle("Ann Lee", "104")},
		{canvas("leeann", "105")},
		{written("An Lê")},
	} {
		for _, s := range submitters {
			tests = append(tests, test{plain, []Submitter{s}, []int{place}, 0})
		}
	}
	for _, test := range tests {
		t.Run(fmt.Sprint(test.submitters), func(t *testing.T) {
			r := new(Roster)
			if err := r.parse([]byte(test.roster)); err != nil {
				t.Fatal(err)
			}
			var places []int
			var warnings []string
			for _, match := range r.Match(test.submitters) {
				places = append(places, append(match.Places, -1)[0])
				if match.Disputed {
					warnings = append(warnings, match.Doubt)
				}
			}
			if !slices.Equal(places, test.places) || len(warnings) != test.warnings {
				t.Errorf("got %v, want %v; warnings %q", places, test.places, warnings)
			}
		})
	}
}

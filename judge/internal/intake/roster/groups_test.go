package roster

import (
	"fmt"
	"strings"
	"testing"
)

const (
	worksheet = "Identifier,Full name,Status,Group,Grade\n" +
		"Participant 1,Ann Lee,Submitted,Team A,\nParticipant 2,Bob Ray,Submitted,Team A,\nParticipant 3,Cy Ng,None,Team B,\n"
	ungrouped = "Identifier,Full name,Status,Grade\nParticipant 1,Ann Lee,,\nParticipant 2,Bob Ray,,\nParticipant 3,Cy Ng,,\n"
	blind     = "Identifier,Status,Group,Grade\nParticipant 1,,Team A,\nParticipant 2,,Team A,\nParticipant 3,,Team B,\n"
	gradebook = "Student,ID,SIS User ID,SIS Login ID\n\"Lee, Ann\",51,,al\n\"Ray, Bob\",52,,br\n\"Ng, Cy\",53,,cn\n"
	groupSet  = "name,canvas_user_id,user_id,login_id,sections,group_name\n" +
		"\"Lee, Ann\",51,1,al,CS1,Team A\n\"Ray, Bob\",52,2,br,CS1,Team A\n\"Ng, Cy\",53,3,cn,CS1,\n"
	names = "id,name\n0071,Ann Lee\n0072,Bob Ray\n0073,Cy Ng\n"
)

// whose matches submitters written as "name_number" for Moodle, "name#ID" for Canvas,
// or as a folder's name. Each gives its rows, then "?" with those it may be, or "?all".
func whose(t *testing.T, list, senders string) string {
	r := new(Roster)
	if err := r.parse([]byte(list)); err != nil {
		t.Fatal(err)
	}
	var submitters []Submitter
	for sender := range strings.SplitSeq(senders, "|") {
		s := Submitter{Name: sender, Label: sender, Download: "d", Problems: []string{"nim"}}
		if name, number, ok := strings.Cut(sender, "_"); ok {
			s.Name, s.Participant, s.Moodle = name, number, true
		} else if name, user, ok := strings.Cut(sender, "#"); ok {
			s.Name, s.User = name, user
		}
		submitters = append(submitters, s)
	}
	var all []string
	for _, match := range r.Match(submitters) {
		got := strings.Trim(fmt.Sprint(match.Places), "[]")
		if match.Anyone {
			got += "?all"
		} else if len(match.Maybe) > 0 {
			got += "?" + strings.Trim(fmt.Sprint(match.Maybe), "[]")
		}
		all = append(all, got)
	}
	return strings.Join(all, "|")
}

func TestWhoseWork(t *testing.T) {
	in := func(list string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(list) }
	german := in(worksheet, "Identifier,Full name,Status,Group", "ID,Vollständiger Name,Status,Gruppe", "Participant ", "Teilnehmer/in")
	unknown := in(worksheet, "Identifier,Full name,Status,Group,Grade", "Azonosító,Teljes név,Állapot,Csoport,Pont", "Participant", "Résztvevő")
	for name, test := range map[string]struct{ list, senders, want string }{
		"a Moodle group":         {worksheet, "Team A_3|Team B_1", "0 1|2"},
		"in German":              {german, "Team A_3", "0 1"},
		"in an unknown language": {unknown, "Team A_3", "0 1"},
		"people in that":         {unknown, "Ann Lee_1|Bob Ray_3", "0|?2 1"},
		"members in that":        {unknown, "Team A-Ann Lee_1", "0"},
		"with a plain list":      {"name,team\nAnn Lee,Owls\nBob Ray,Owls\nCy Ng,\n", "Owls_3", "0 1"},
		"blind":                  {blind, "Team A_3|Team C_3", "0 1|?all"},
		"a name cleaned":         {in(worksheet, "Team A", "R&D: 1_a"), "Ramp;D 1 a_3", "0 1"},
		"names nearly alike":     {in(worksheet, "Team A", "G 1-2", "Team B", "G 12"), "G 12_1|G 1-2_2", "2|0 1"},
		"the default group":      {in(worksheet, "Team A", "Default group"), "Default group_", "0 1"},
		"named after a member":   {in(worksheet, "Team A", "Cy Ng"), "Cy Ng_3", "0 1"},
		"two of one name":        {worksheet, "Team A_3|Team A_4", "?0 1|?0 1"},
		"renamed since":          {worksheet, "Team B_1|Owls_3", "2|?all"},
		"no column":              {ungrouped, "Owls_3|Larks_70", "?all|?all"},
		"no worksheet":           {names, "Owls_3", "?all"},
		"in two groups":          {worksheet + "Participant 1,Ann Lee,,Team B,\n", "Team A_3|Team B_4", "1?0|2?0"},
		"members' copies":        {worksheet, "Team A-Ann Lee_1|Team A-Bob Ray_2", "0|1"},
		"one member's copy":      {worksheet, "Team A-Ann Lee_1", "0 1"},
		"blind copies":           {blind, "Team A-Participant_1|Team A-Participant_2", "0|1"},
		"copies, no worksheet":   {names, "Owls-Ann Lee_1|Owls-Bob Ray_2", "0|1"},
		"a double name":          {names, "Bob Ray_2|Mary-Ann Lee_9", "1|?0"},
		"a member's own too":     {worksheet, "Team A_3|Ann Lee_1", "1?0|0"},
		"a group's folder":       {worksheet, "Team A|Cy Ng", "0 1|2"},
		"a person's folder":      {in(worksheet, "Team A", "Cy Ng"), "Cy Ng", "2"},
		"names of signs":         {in(worksheet, "Team A", "C++", "Team B", "C#"), "C++_7", "0 1"},

		"another's number":    {ungrouped, "Ann Lee_1|Zed Young_3", "0|?2"},
		"a namesake's":        {ungrouped, "Ann Lee_1|Cy Ng_70", "0|?2"},
		"another assignment":  {ungrouped, "Ann Lee_71|Cy Ng_70", "0|2"},
		"a middle name":       {ungrouped, "Ann Marie Lee_1", "0"},
		"a known stranger":    {ungrouped, "Ann Lee_1|Zed Ray_70", "0|"},
		"a stranger":          {names, "Ann Lee|Zed Young", "0|"},
		"a slip":              {names, "Ann Lee|Bobby Rae|cng|C Ng|bob", "0|?1|?2|?2|?1"},
		"a slip in an id":     {"id,name\n20260071,Ann\n31415926,Bob\n", "Bob|20620071", "1|?0"},
		"the next number":     {names, "Ann Lee|0074", "0|"},
		"a surname alone":     {names + "4,王伟\n5,Yang Wang", "Ann Lee|Tom Ray|王芳|Li Wang", "0|||"},
		"has work already":    {names, "Ann Lee|Anne Lee", "0|"},
		"a new surname":       {gradebook, "jonesann#51", "0"},
		"only strangers":      {names, "Zed Young", "?all"},
		"an unreadable name":  {names, "Ann Lee|\xd5\xc5", "0|?all"},
		"with an id":          {names, "0072 \xd5\xc5", "1"},
		"a Canvas group":      {groupSet, "teama#52|cyng#53", "0 1|2"},
		"sent by an outsider": {groupSet, "teama#53", "?2 0 1"},
		"members unknown":     {gradebook, "owls#52|ngcy#53", "1?all|2"},
		"and no IDs":          {names, "owls#52|ngcy#53", "?all|2"},
		"another's ID":        {gradebook, "leeann#52", "?1 0"},
		"a Canvas stranger":   {gradebook, "leezed#99", ""},
	} {
		if got := whose(t, test.list, test.senders); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestWhatIsNoPerson(t *testing.T) {
	for _, row := range []string{`"Student, Test",59,,x`, "Test Student,59,,", "Schüler Test,59,," + strings.Repeat("0a", 20)} {
		r := new(Roster)
		if err := r.parse([]byte(gradebook + row)); err != nil || len(r.People) != 3 || !r.IsTestStudent("any", "59") {
			t.Errorf("%s: %v, %v", row, r.People, err)
		}
	}
}

func TestStrayBytesWhereTheyDecideNothing(t *testing.T) {
	for _, list := range []string{"id,name,remark\n1,Zoë,caf\xe9\n", "id,name,Gr\xf6\xdfe\n1,Zoë,180\n", "\xc3\xfb\xb5\xa5\nid,name\n1,Zoë\n"} {
		r := new(Roster)
		if err := r.parse([]byte(list)); err != nil || len(r.People) != 1 || r.People[0].Name != "Zoë" {
			t.Errorf("%q: %v, %v", list, r.People, err)
		}
	}
}

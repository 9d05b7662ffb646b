package roster

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"cairn/judge/internal/memo"
)

// A column is what one column holds. The kinds of id are in order of preference.
type column int

const (
	ignored column = iota
	fullName
	firstName
	lastName
	group
	studentNumber
	plainID
	otherNumber
	userID
	participant
	login
	github
	email
)

// headers lists each column's titles as squash writes them.
var headers = map[column]string{
	fullName: "name fullname student studentname students names displayname sortablename contestant lastfirst " +
		"lastnamefirstname " +
		"姓名 学生姓名 学生 全名 名字 氏名 이름 성명 nombrecompleto nomcomplet vollstandigername nome nomecompleto alumno estudiante " +
		"naam namn фио",
	firstName: "firstname first givenname givennames forename 名 vorname prenom nombre voornaam fornamn имя",
	lastName: "lastname last surname familyname 姓 姓氏 nachname familienname nom nomdefamille apellido apellidos " +
		"cognome sobrenome achternaam efternamn фамилия",
	group: "group groups groupname team teamname gruppe groupe grupo gruppo groep grupp grup grupa skupina ryhma " +
		"группа група 群组 群組 小组 小組 グループ 그룹",
	studentNumber: "studentid studentnumber studentno idnumber sid rollno rollnumber matriculationnumber " +
		"registrationnumber " +
		"学号 學號 学生学号 学籍号 考号 准考证号 学籍番号 학번 matrikelnummer matrikelnr idnummer matricula matricola numeroetudiant",
	plainID:     "id",
	otherNumber: "sisuserid sisid orgdefinedid number 编号",
	userID:      "userid canvasid canvasuserid",
	participant: "identifier rosteridentifier participant participantid moodleid " +
		"标识符 识别码 kennung identifiant identificador",
	login:  "username user login loginid sisloginid netid account handle folder 用户名 账号 anmeldename benutzername",
	github: "github githubusername githublogin",
	email:  "email emailaddress mail emailadresse correo courriel 邮箱 电子邮件 电子邮箱 电子邮件地址",
}

var remark = memo.Regexp(`[(（].*[)）]`)

func columnOf(title string) column {
	// A title may be in two languages, or have a remark.
	for _, part := range append([]string{title, remark().ReplaceAllString(title, "")}, strings.Split(title, "/")...) {
		part = squash(part)
		for kind, titles := range headers {
			if part != "" && strings.Contains(" "+titles+" ", " "+part+" ") {
				return kind
			}
		}
	}
	return ignored
}

func (c column) identifies() bool { return c != ignored && c != group }

func hasName(columns []column) bool {
	return slices.Contains(columns, fullName) ||
		slices.Contains(columns, firstName) && slices.Contains(columns, lastName)
}

func known(columns []column) int {
	return len(slices.DeleteFunc(slices.Clone(columns), func(c column) bool { return c == ignored }))
}

// findHeader returns the early row with the most known titles, or -1.
func findHeader(rows []row) (at int, columns []column) {
	const mostTitleRows = 20
	at = -1
	for i, row := range rows[:min(len(rows), mostTitleRows)] {
		kinds := make([]column, len(row.cells))
		for j, cell := range row.cells {
			if kind := columnOf(cell); !slices.Contains(kinds, kind) {
				kinds[j] = kind
			}
		}
		// Someone may be called Nom or User, but then has an id beside it.
		person := known(kinds) == 1 && slices.ContainsFunc(row.cells, func(cell string) bool {
			return cell != "" && strings.Trim(cell, digits) == ""
		})
		if known(kinds) > known(columns) && !person && slices.ContainsFunc(kinds, column.identifies) {
			at, columns = i, kinds
		}
	}
	// Beside half a name, "Name" is the other half.
	if full := slices.Index(columns, fullName); full >= 0 &&
		slices.Contains([]string{"name", "nome", "名字"}, squash(rows[at].cells[full])) {
		if first, last := slices.Contains(columns, firstName), slices.Contains(columns, lastName); first && !last {
			columns[full] = lastName
		} else if last && !first {
			columns[full] = firstName
		}
	}
	return at, columns
}

const digits = "0123456789"

func looksLikeID(cell string) bool {
	return strings.ContainsAny(cell, digits) && (!strings.Contains(cell, " ") || participantIn(cell) != "")
}

// guessColumns reads a list with no known header by what its cells hold. It
// drops a title, and a header in another language.
func guessColumns(rows []row) ([]row, []column) {
	for len(rows) > 1 && rows[0].filled() == 1 && rows[len(rows)/2].filled() > 1 &&
		!looksLikeID(cmp.Or(rows[0].cells...)) {
		rows = rows[1:]
	}
	if isAutolabs(rows) {
		return rows, []column{ignored, email, lastName, firstName}
	}
	marked := func(r row) bool {
		return slices.ContainsFunc(r.cells, func(cell string) bool {
			return looksLikeID(cell) || strings.Contains(cell, "@")
		})
	}
	if len(rows) > 1 && rows[0].filled() > 1 && !marked(rows[0]) &&
		!slices.ContainsFunc(rows[1:], func(r row) bool { return !marked(r) }) {
		rows = rows[1:]
	}
	columns := make([]column, widest(rows))
	counter := -1
	for i := range columns {
		var ids, mails, spaced, counting int
		distinct := map[string]bool{}
		for n, row := range rows {
			cell := row.cell(i)
			distinct[cell] = true
			switch {
			case strings.Contains(cell, "@"):
				mails++
			case cell == strconv.Itoa(n+1):
				counting++
			case looksLikeID(cell):
				ids++
			case strings.Contains(cell, " ") || isHan(cell):
				spaced++
			}
		}
		delete(distinct, "")
		most := func(n int) bool { return 2*n > len(rows) }
		switch {
		case len(distinct) == 0:
		case most(mails):
			columns[i] = email
		case counting == len(rows):
			counter = i
		case most(ids + counting):
			if !slices.Contains(columns, plainID) && most(len(distinct)) {
				columns[i] = plainID
			}
		case i > 0 && columns[i-1] == firstName && most(3*len(distinct)):
			columns[i] = lastName
		case slices.Contains(columns, firstName) || slices.Contains(columns, fullName):
		case most(spaced):
			columns[i] = fullName
		default:
			columns[i] = firstName
		}
	}
	if counter >= 0 && !slices.Contains(columns, plainID) {
		columns[counter] = plainID
	}
	return rows, columns
}

func isHan(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return !unicode.In(r, unicode.Han, unicode.Hangul) })
}

func readPerson(r row, columns []column) Person {
	var cells [email + 1]string
	p := Person{row: r}
	for i, kind := range columns {
		cells[kind] = r.cell(i)
		if kind >= studentNumber {
			cells[kind] = strings.TrimPrefix(cells[kind], "#") // as Brightspace writes ids
		}
		p.participant = cmp.Or(p.participant, participantIn(r.cell(i)))
	}
	p.Name = strings.TrimSpace(cells[firstName] + " " + cells[lastName])
	if isHan(cells[firstName]) &&
		isHan(cells[lastName]) {
		p.Name = cells[lastName] + cells[firstName]
	}
	p.Name, p.ID, p.user = cmp.Or(cells[fullName], p.Name), cmp.Or(cells[studentNumber:]...), cmp.Or(cells[userID],
		cells[plainID])
	p.group = cells[group]
	mailbox, _, _ := strings.Cut(cells[email], "@")
	account, _, _ := strings.Cut(cells[login], "@")
	p.ids = slices.DeleteFunc(append(cells[studentNumber:], mailbox, account), func(id string) bool { return id == "" })
	return p
}

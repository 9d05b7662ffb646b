package roster

import (
	"fmt"
	"strings"
	"testing"
)

func worksheetOf(t *testing.T, content string) *Worksheet {
	r := new(Roster)
	if err := r.parse([]byte(content)); err != nil || r.Worksheet() == nil {
		t.Fatalf("%q is no worksheet: %v", content, err)
	}
	return r.Worksheet()
}

func TestDaysLate(t *testing.T) {
	const unknown = -1
	for status, want := range map[string]int{
		"Submitted for grading":                                            0,
		"Submitted for grading - 1 sec late":                               1,
		"Submitted for grading - 23 hours 59 mins late - Graded":           1,
		"Submitted for grading - 1 day late":                               1,
		"Submitted for grading - 2 days 3 hours late -  - ":                3,
		"Submitted for grading - 2 days 3 hours early":                     0,
		"Submitted - Extension granted until: Monday, 5 May 2026, 9:00 AM": 0,
		"Submitted - 4 mins late - Extension granted until: 5 May 2026":    1,
		"Zur Bewertung abgegeben - 36 Tage 10 Stunden zu spät":             37,
		"Remis pour évaluation - En retard de 2\u00a0min 5\u00a0s":         1,
		"Enviado para calificar - 1 día 2 horas después":                   2,
		"Submetido - '3 dias' atrasado":                                    3,
		"Отправлено - Срок выполнения закончился 2 дн. 1 ч. назад":         3,
		"Υποβλήθηκε - 2 ημέρες 1 ώρα αργά":                                 3,
		"已提交请评分 - 2 天 3 小时之后":                                              3,
		"已提交请评分 - 迟5 分钟 3 秒":                                               1,
		"提出済み - 次の日時まで延長が許可されました: 2026年 10月 5日(月曜日) 12:00":                 0,
		"제출되었습니다. - 1 일 2 시간 늦음":                                           2,
		"ส่งแล้ว - 1 วัน 2 ชั่วโมง":                                        2,
		"Wedi cyflwyno - 2 ddiwrnod 3 awr yn hwyr":                         unknown,
		"Đã nộp - 2 ngày 3 giờ":                                            unknown,
		"Submitted for grading - 1 year 2 days late":                       unknown,
		"Submitted for grading - ٢ يوم":                                    unknown,
		"No submission - Assignment is overdue by: 2 days":                 unknown,
		"": unknown,
	} {
		w := worksheetOf(t, "Identifier,Full name,Status,Grade\nParticipant 5,Ann Lee,\""+status+"\",\n")
		if got, err := w.DaysLate(w.People[0]); (err != nil) != (want == unknown) || err == nil && got != want {
			t.Errorf("%s: got %d, %v", status, got, err)
		}
	}
}

func TestWorksheetWordsAreSquashed(t *testing.T) {
	for _, word := range strings.Fields(strings.Join([]string{statusWords, dayWords, partWords, noWords}, " ")) {
		if squash(word) != word {
			t.Errorf("write %s as %s", word, squash(word))
		}
	}
}

func TestColumnsInAnyLanguage(t *testing.T) {
	const when = `"jeudi 1 octobre 2026, 10:37"`
	for rows, want := range map[string]string{
		// A group and a department are numbers too, and all have one grade.
		"a,b,c,d,Statut,e,f,g,h,i,j\n" +
			"Participant 1,Ann Lee,11,7,Remis - 2 jours de retard,1,\"5,0\",\"20,0\",Oui," + when + ",-\n" +
			"Participant 2,Bo Ek,12,7,Pas remis - en retard de 9 jours,1," +
			"\"5,0\",\"20,0\",Non,-,-\n": "[[6 7]] 2 false, older true",
		"a,Statut,f,g,w,h,i,j\nParticipant 1,Remis,,20,Publié,Non," + when + ",-\n": "[[2 3]] 0 true",
		"a,b,Statws,f,g,h,i,j\nCyfranogwr 1,Ann Lee,x,,20,Na," + when + ",-\n":      "[[3 4]] Status false",
		"a,b,Statut,f,g,h,i,j\nParticipant 1,Ann Lee,x,,\"Non\nOui\",Oui,-,-\n":     "[] older false",
	} {
		w := worksheetOf(t, rows)
		var people []string
		for _, p := range w.People {
			days, err := w.DaysLate(p)
			late := fmt.Sprint(days)
			for _, word := range []string{"older", "Status"} {
				if err != nil && strings.Contains(err.Error(), word) {
					late = word
				}
			}
			people = append(people, fmt.Sprint(late, " ", len(w.Grades()) > 0 && w.Locked(p, w.Grades()[0][0])))
		}
		if got := fmt.Sprint(w.Grades(), " ", strings.Join(people, ", ")); got != want {
			t.Errorf("%s: got %s, want %s", rows, got, want)
		}
	}
}

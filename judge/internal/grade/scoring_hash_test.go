package grade

import (
	"reflect"
	"testing"

	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
)

func twoGroups() *problem.Problem {
	root, _ := problem.SumOf([]*problem.Group{problem.Flat("a", []int{0}, 40, false), problem.Flat("b", []int{1, 2}, 60, true)})
	return &problem.Problem{Groups: root, Tests: []problem.Test{{Name: "1"}, {Name: "2"}, {Name: "3"}}}
}

func hashOfScoring(p *problem.Problem, root *problem.Group) string {
	hash, _ := scoringHash(p, root, func(grader lang.Code) (string, error) { return "source of " + grader.Path, nil })
	return hash
}

func TestEveryRuleIsInTheScoringHash(t *testing.T) {
	seen := map[string]string{}
	record := func(change string, p *problem.Problem) {
		hash := hashOfScoring(p, p.Groups)
		if other, taken := seen[hash]; taken {
			t.Errorf("changing %s gives the hash of %s", change, other)
		}
		seen[hash] = change
	}
	record("nothing", twoGroups())
	if p := twoGroups(); seen[hashOfScoring(p, p.Groups)] != "nothing" {
		t.Error("a second loading has another hash")
	}
	for field := range reflect.TypeFor[problem.Group]().Fields() {
		p := twoGroups()
		b := p.Groups.Members[1].Group
		switch value := reflect.ValueOf(b).Elem().FieldByName(field.Name); {
		case value.Kind() == reflect.Bool:
			value.SetBool(!value.Bool())
		case value.CanFloat():
			value.SetFloat(value.Float() + 1)
		case value.CanInt():
			value.SetInt(value.Int() + 1)
		case value.Kind() == reflect.String:
			value.SetString("other")
		case field.Name == "Members":
			b.Members[0].Test = 0
		case field.Name == "Needs":
			b.Needs = []*problem.Group{p.Groups.Members[0].Group}
		case field.Name == "Grader":
			b.Grader.Path = "grader.py"
		case field.Name == "GraderArgs":
			b.GraderArgs = []string{"min"}
		default:
			t.Fatalf("this test cannot change %s; if it holds a pointer, scoringHash must not write its address", field.Name)
		}
		record(field.Name, p)
	}
	for name, change := range map[string]func(*problem.Problem, *problem.Group){
		"a member's points":      func(_ *problem.Problem, b *problem.Group) { b.Members[0].Points++ },
		"a member's consolation": func(_ *problem.Problem, b *problem.Group) { b.Members[0].Consolation++ },
		"the grader's source":    func(_ *problem.Problem, b *problem.Group) { b.Grader.Path = "edited.py" },
		"a test's full marks":    func(p *problem.Problem, _ *problem.Group) { p.Tests[0].OutOf = 20 },
		"whether scores count":   func(p *problem.Problem, _ *problem.Group) { p.PassFail = true },
	} {
		p := twoGroups()
		change(p, p.Groups.Members[1].Group)
		record(name, p)
	}
}

func TestAnOlderReportHasTheSameScoring(t *testing.T) {
	const released = "43a9c4bcae8c38b24082b93e2d0fcda41a63d260dd87d1268a48c69ebedd86c5" // of all-or-nothing scoring out of 100
	was := Problem{ScoringHash: released}
	for shared, want := range []int{0, 1} {
		p := &problem.Problem{Tests: make([]problem.Test, 1)}
		root := problem.Flat("", []int{0}, 100, shared == 1)
		if got := differences(was, Problem{ScoringHash: hashOfScoring(p, root), outlineHash: outlineHash(root)}); len(got) != want {
			t.Errorf("got %v, want %d differences", got, want)
		}
	}
}

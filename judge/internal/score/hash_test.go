package score

import (
	"reflect"
	"testing"

	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
)

type scored struct {
	problem.Task
	Tests []problem.TestRules
}

func twoGroups() *scored {
	a, b := problem.Flat("a", []int{0}, 40, false), problem.Flat("b", []int{1, 2}, 60, true)
	root, _ := problem.SumOf([]*problem.Group{a, b})
	return &scored{problem.Task{Groups: root}, []problem.TestRules{{Name: "1"}, {Name: "2"}, {Name: "3"}}}
}

func hashOfScoring(p *scored, root *problem.Group) string {
	hashOf := func(grader lang.Code) (string, error) { return "source of " + grader.Path, nil }
	hash, _ := Hash(&p.Task, p.Tests, root, hashOf)
	return hash
}

func TestEveryRuleIsInTheScoringHash(t *testing.T) {
	seen := map[string]string{}
	record := func(change string, p *scored) {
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
			t.Fatalf("this test cannot change %s; if it holds a pointer, Hash must not write its address", field.Name)
		}
		record(field.Name, p)
	}
	for name, change := range map[string]func(*scored, *problem.Group){
		"a member's points":      func(_ *scored, b *problem.Group) { b.Members[0].Points++ },
		"a member's consolation": func(_ *scored, b *problem.Group) { b.Members[0].Consolation++ },
		"the grader's source":    func(_ *scored, b *problem.Group) { b.Grader.Path = "edited.py" },
		"a test's full marks":    func(p *scored, _ *problem.Group) { p.Tests[0].OutOf = 20 },
		"whether scores count":   func(p *scored, _ *problem.Group) { p.PassFail = true },
	} {
		p := twoGroups()
		change(p, p.Groups.Members[1].Group)
		record(name, p)
	}
}

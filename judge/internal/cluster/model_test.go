package cluster

import (
	"bytes"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"cairn/judge/internal/config"
	"cairn/judge/internal/grade"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/score"
	"cairn/judge/internal/testset"
	"cairn/runner/sandbox"
)

// fill gives every field below a value something other than zero. Each text is
// the name of its field. A type is not filled inside itself.
func fill(v reflect.Value, name string, open ...reflect.Type) {
	if !v.CanSet() || slices.Contains(open, v.Type()) {
		return
	}
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(-3)
	case v.CanUint():
		v.SetUint(3)
	case v.CanFloat():
		v.SetFloat(math.Inf(1))
	case kind == reflect.String:
		v.SetString("<" + name + ">")
	case kind == reflect.Pointer && !slices.Contains(open, v.Type().Elem()):
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), name, open...)
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), name, open...)
	case kind == reflect.Map:
		element := reflect.New(v.Type().Elem()).Elem()
		fill(element, name, open...)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.ValueOf("key\xff").Convert(v.Type().Key()), element)
	case kind == reflect.Struct:
		for field, value := range v.Fields() {
			fill(value, v.Type().Name()+"."+field.Name, append(open, v.Type())...)
		}
	}
}

func filled[T any]() (value T) {
	fill(reflect.ValueOf(&value).Elem(), "")
	return value
}

func fullProblem() problem.Task {
	p := filled[problem.Task]()
	p.Groups.Needs = nil
	p.Checker.Next = new(filled[problem.Checker]())
	return p
}

func wantRoundTrip[T any](t *testing.T, sent T) (got T) {
	t.Helper()
	if err := decode(encode(sent), &got); err != nil || !reflect.DeepEqual(got, sent) {
		t.Errorf("sent %+v\ngot  %+v (%v)", sent, got, err)
	}
	return got
}

func TestEveryFieldTravels(t *testing.T) {
	m := filled[manifest]()
	m.Task = fullProblem()
	wantRoundTrip(t, m)
	wantRoundTrip(t, filled[job]())
	wantRoundTrip(t, filled[answer]())
	wantRoundTrip(t, filled[offer]())
	wantRoundTrip(t, grade.Result{Tests: []grade.TestResult{{Points: new(0.0)}}, Groups: []score.Result{}})

	first, second := &problem.Group{Name: "same"}, &problem.Group{Name: "same"}
	last := &problem.Group{Needs: []*problem.Group{second}}
	root := wantRoundTrip(t, &problem.Group{Members: []problem.Member{{Group: first}, {Group: second}, {Group: last}}})
	if root.Members[2].Group.Needs[0] != root.Members[1].Group {
		t.Error("a group no longer needs the very group that is in the tree")
	}
}

// A path that a worker took as it came would be one of its own files.
func TestEveryTextOfAProblemIsMovedOrIsNoPath(t *testing.T) {
	p := manifest{Task: fullProblem(), Tests: []madeTest{{TestRules: filled[problem.TestRules]()}}}
	mover(func(string, bool) string { return "moved" }).manifest(&p)
	var left []string
	for _, part := range bytes.Split(encode(p), []byte("<"))[1:] {
		if name, _, ok := bytes.Cut(part, []byte(">")); ok {
			left = append(left, string(name))
		}
	}
	// Task.Dir is only for messages, and the two files are in a program's own folder.
	const harmless = "Checker.Convention Checker.HowToState Code.Constants Code.Encoding Code.Entry Code.Language " +
		"Code.Standard Conditions.Languages Group.GraderArgs Group.Name Rule.Mode Scoring.Mode " +
		"Task.Dir Task.Encoding Task.ID Task.InputFile Task.OutputFile TestRules.Args TestRules.CheckerArgs TestRules.Name"
	slices.Sort(left)
	if got := strings.Join(slices.Compact(left), " "); got != harmless {
		t.Errorf("a worker gets these as they are: %s\nwant: %s\nmove a new path in mover.manifest", got, harmless)
	}
}

// These types are not sent whole, so each of their fields needs a decision.
// Rerun is in the job, and Encoding in its code and its problem.
func TestEverySettingIsSentOrStaysOnPurpose(t *testing.T) {
	for _, c := range []struct {
		whole, sent reflect.Type
		stays       string
	}{
		{reflect.TypeFor[grade.Grader](), reflect.TypeFor[manifest](), "Builder Weights Rerun Encoding Bar Remote"},
		{reflect.TypeFor[config.Config](), reflect.TypeFor[settings](), "Encoding Weights CacheSize StatedLimits Isolation"},
		{reflect.TypeFor[testset.Test](), reflect.TypeFor[madeTest](), "Origin"},
		{reflect.TypeFor[testset.Set](), reflect.TypeFor[manifest](), "Key Evaluator"},
	} {
		for field := range c.whole.Fields() {
			if _, sent := c.sent.FieldByName(field.Name); field.IsExported() && !sent && !slices.Contains(strings.Fields(c.stays), field.Name) {
				t.Errorf("%s.%s does not reach workers: add it to %s, or here if judging does not read it", c.whole, field.Name, c.sent)
			}
		}
	}
}

func TestAWorkerKeepsItsCommandsAndTakesTheWorkspacesTerms(t *testing.T) {
	workspace := config.Default()
	c := workspace.Languages["c"]
	own := *c
	c.TimeFactor, c.Expose, c.Tool = 3, []string{"/"}, []string{"/opt/bin/gcc"}
	if recipeOf(c) != recipeOf(&own) {
		t.Error("a factor, or the place of a toolchain, changes the recipe")
	}
	if c.Run = []string{"other"}; recipeOf(c) == recipeOf(&own) {
		t.Error("a command does not change the recipe")
	}
	own.TimeFactor = 3
	if got := settingsOf(workspace).over(config.Default()).Languages["c"]; !reflect.DeepEqual(*got, own) {
		t.Errorf("the worker's C is %+v, want %+v", got, own)
	}
}

func FuzzDecode(f *testing.F) {
	m := filled[manifest]()
	m.Task = fullProblem()
	whole := encode(m)
	for i := 0; i <= len(whole); i += 97 {
		f.Add(whole[:i])
	}
	f.Add(whole)
	f.Add(bytes.Repeat([]byte{1}, 5000))
	f.Fuzz(func(t *testing.T, data []byte) {
		var m manifest
		if decode(data, &m) != nil {
			return
		}
		var again manifest
		if m.check(); decode(encode(m), &again) != nil || !bytes.Equal(encode(again), encode(m)) {
			t.Error("what was read cannot be sent and read again")
		}
	})
}

func TestUnevenWorkersAreWarnedOf(t *testing.T) {
	fast := signature{Name: "fast", Judge: "1", Isolation: sandbox.Namespaces, Pace: measurePace()}
	like, slow := fast, signature{Name: "slow", Judge: "2", Isolation: sandbox.Landlock, Gaps: []string{"A gap."}, Pace: 2 * fast.Pace}
	like.Pace += fast.Pace / 10
	if fast.Pace < 10*time.Microsecond {
		t.Errorf("the pace is %s: the work was not done", fast.Pace)
	}
	r := &grade.Report{Judge: "1", Results: []grade.Result{{Language: "c", Worker: "fast", Toolchain: "gcc 12"}}}
	if warnings := conclude(r, []signature{fast, like}); warnings != nil || unevenToolchains(r.Results) != nil || r.Isolation != sandbox.Namespaces {
		t.Errorf("like workers give %q and %s", warnings, r.Isolation)
	}
	r.Results = append(r.Results, grade.Result{Language: "c", Worker: "slow", Toolchain: "gcc 9"})
	warnings := strings.Join(append(conclude(r, []signature{fast, slow}), unevenToolchains(r.Results)...), "\n")
	for _, want := range []string{"slow takes 2.0 times as long as fast", "fast has gcc 12; slow has gcc 9"} {
		if !strings.Contains(warnings, want) {
			t.Errorf("the warnings lack %q:\n%s", want, warnings)
		}
	}
	if r.Isolation != sandbox.Landlock || len(r.Gaps) != 1 {
		t.Errorf("the report has the isolation %s and the gaps %q", r.Isolation, r.Gaps)
	}
}

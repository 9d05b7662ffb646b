package cluster

import (
	"bytes"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cairn/judge/internal/config"
	"cairn/judge/internal/grade"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/testset"
)

// notSent has the fields that a batch fills in again.
var notSent = []string{"Code.Own", "Result.Code", "Result.Group"}

// fill gives every field below a value something other than zero. Each text is
// the name of its field. A type is not filled inside itself.
func fill(v reflect.Value, name string, open ...reflect.Type) {
	if !v.CanSet() && v.Kind() != reflect.Struct || slices.Contains(open, v.Type()) || slices.Contains(notSent, name) {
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

func fullManifest() manifest {
	m := filled[manifest]()
	m.Task.Groups.Needs = nil
	m.Task.Checker.Next = new(filled[problem.Checker]())
	return m
}

// soundManifest has the least that a worker accepts.
func soundManifest() manifest {
	return manifest{
		Task: problem.Task{ID: "sum"}, Tests: []manifestTest{{TestRules: problem.TestRules{Name: "1"}}},
		Settings: settingsOf(config.Default()), Limits: config.Default().Limits,
	}
}

func wantRoundTrip[T any](t *testing.T, sent T) {
	t.Helper()
	var got T
	if err := decode(encode(sent), &got); err != nil || !reflect.DeepEqual(got, sent) {
		t.Errorf("sent %+v\ngot  %+v (%v)", sent, got, err)
	}
}

func TestEveryFieldTravels(t *testing.T) {
	wantRoundTrip(t, fullManifest())
	wantRoundTrip(t, filled[job]())
	wantRoundTrip(t, filled[answer]())
	wantRoundTrip(t, filled[status]())
	wantRoundTrip(t, grade.Result{Tests: []grade.TestResult{{Points: new(0.0), Evidence: new(grade.Evidence)}}})
	wantRoundTrip(t, grade.Result{Tests: []grade.TestResult{}})
	wantRoundTrip(t, job{Name: "\xff\x00"})
}

func TestEqualValuesGiveEqualBytes(t *testing.T) {
	for range 10 {
		if !bytes.Equal(encode(soundManifest()), encode(soundManifest())) {
			t.Fatal("the order of a map changes the bytes")
		}
	}
}

func TestAGroupNeedsTheVeryGroupsOfItsTree(t *testing.T) {
	// Sent whole, each group would double the size of the last.
	var groups []*problem.Group
	for range 100 {
		groups = append(groups, &problem.Group{Name: "same", Needs: slices.Clone(groups)})
	}
	root, err := problem.SumOf(groups)
	must(t, err)
	sent := soundManifest()
	must(t, sent.setTask(problem.Task{Groups: root}))
	got, err := readManifest(encode(sent))
	must(t, err)
	var earlier []*problem.Group
	for i, member := range got.Task.Groups.Members {
		if !slices.Equal(member.Group.Needs, earlier) || len(groups[i].Needs) != i {
			t.Fatalf("group %d does not need the groups before it", i)
		}
		earlier = append(earlier, member.Group)
	}
	if len(earlier) != len(groups) {
		t.Errorf("%d groups arrived", len(earlier))
	}
}

func TestAMessageBeyondTheBoundsIsRefused(t *testing.T) {
	deep := new(problem.Checker)
	for range 1000 {
		deep = &problem.Checker{Next: deep}
	}
	for name, data := range map[string][]byte{
		"too deep":      encode(manifest{Task: problem.Task{Checker: deep}}),
		"too long":      encode(map[string]any{"Tests": make([]struct{}, 1<<20+1)}),
		"unknown field": encode(map[string]int{"Other": 1}),
		"two messages":  append(encode(manifest{}), encode(manifest{})...),
		"empty":         nil,
	} {
		if err := decode(data, new(manifest)); err != errGarbled {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// A path that a worker took as it came would be one of its own files.
func TestEveryTextOfAProblemIsMovedOrIsNoPath(t *testing.T) {
	full := fullManifest()
	m := manifest{Task: full.Task, Tests: []manifestTest{{TestRules: full.Tests[0].TestRules}}}
	pathMapper(func(string, bool) string { return "moved" }).manifest(&m)
	var left []string
	for _, match := range regexp.MustCompile(`<(\w+\.\w+)>`).FindAllSubmatch(encode(m), -1) {
		left = append(left, string(match[1]))
	}
	// Task.Dir is only for messages, and the two files are in a program's own folder.
	const harmless = "Checker.Convention Checker.HowToState Code.Constants Code.Encoding Code.Entry Code.Language " +
		"Code.Macro Code.Standard Code.Texts Conditions.Languages Group.GraderArgs Group.Name Rule.Mode Scoring.Mode " +
		"Task.Dir Task.Encoding Task.ID Task.InputFile Task.Macro Task.OutputFile " +
		"TestRules.Args TestRules.CheckerArgs TestRules.Name TestRules.OutputNames"
	slices.Sort(left)
	if got := strings.Join(slices.Compact(left), " "); got != harmless {
		t.Errorf("a worker gets these as they are: %s\nwant: %s\nmove a new path in pathMapper.manifest",
			got, harmless)
	}
}

// These types are not sent whole, so each of their fields needs a decision.
// Rerun is in the job, and Encoding in its code and its problem.
func TestEverySettingIsSentOrStaysOnPurpose(t *testing.T) {
	for _, c := range []struct {
		whole, sent reflect.Type
		stays       string
	}{
		{reflect.TypeFor[grade.Grader](), reflect.TypeFor[manifest](),
			"Builder Weights Rerun Encoding Bar Remote Names Version Picked WholeSamples Own ExplainCrash " +
				"Only First OnFirst"},
		{reflect.TypeFor[config.Config](), reflect.TypeFor[settings](),
			"Encoding Weights CacheSize StatedLimits Isolation"},
		{reflect.TypeFor[testset.Test](), reflect.TypeFor[manifestTest](), "Origin ExtrasHash"},
		{reflect.TypeFor[testset.Set](), reflect.TypeFor[manifest](), "Key Evaluator"},
	} {
		for field := range c.whole.Fields() {
			_, sent := c.sent.FieldByName(field.Name)
			if field.IsExported() && !sent && !slices.Contains(strings.Fields(c.stays), field.Name) {
				t.Errorf("%s.%s does not reach workers: add it to %s, or here if judging does not read it",
					c.whole, field.Name, c.sent)
			}
		}
	}
}

func TestAWorkerKeepsItsCommandsAndTakesTheWorkspacesSettings(t *testing.T) {
	workspace := config.Default()
	c := workspace.Languages["c"]
	own := *c
	c.TimeFactor, c.Expose, c.Tool = 3, []string{"/"}, []string{"/opt/bin/gcc"}
	if commandsHash(c) != commandsHash(&own) {
		t.Error("a factor, or the place of a toolchain, changes the hash")
	}
	c.Run = []string{"other"}
	if commandsHash(c) == commandsHash(&own) {
		t.Error("a command does not change the hash")
	}
	own.TimeFactor = 3
	if got := settingsOf(workspace).over(config.Default()).Languages["c"]; !reflect.DeepEqual(*got, own) {
		t.Errorf("the worker's C is %+v, want %+v", got, own)
	}
}

func FuzzDecode(f *testing.F) {
	whole := encode(fullManifest())
	for i := 0; i <= len(whole); i += 397 {
		f.Add(whole[:i])
	}
	f.Add(whole)
	f.Add(bytes.Repeat([]byte{0x81}, 5000))
	f.Fuzz(func(t *testing.T, data []byte) {
		readManifest(data) // must not panic
		var m manifest
		if decode(data, &m) != nil {
			return
		}
		var again manifest
		if decode(encode(m), &again) != nil || !bytes.Equal(encode(again), encode(m)) {
			t.Error("what was read cannot be sent and read again")
		}
	})
}

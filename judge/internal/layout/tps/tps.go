// Package tps loads a task of the IOI's Task Preparation System: a folder with
// problem.json, as its authors keep it or as 'tps export' writes it for CMS.
//
// The task is judged as CMS would judge it. Its scripts and Makefiles are never run.
package tps

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/layout/cms"
	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/layout/loading"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/userfile"
)

const settingsName = "problem.json"

// Layout is that of TPS's tasks.
var Layout = &loading.Layout{
	Marks: func(dir string) bool {
		// Other tools have a problem.json too.
		return listing.Has(dir, settingsName) && (listing.Has(dir, "gen/data", "tests/mapping") ||
			loading.Mentions(filepath.Join(dir, settingsName),
				`"task_type_params"|"type"\s*:\s*"(Batch|OutputOnly|Communication|TwoSteps)"`))
	},
	Load:          load,
	Reads:         strings.Fields("problem.json subtasks.json checker grader graders public sandbox scripts solution"),
	Settings:      settingsName,
	AddInteractor: "communication tasks are not supported",
}

// settings is problem.json.
type settings struct {
	Name, Code, Title, Type string
	Time                    float64 `json:"time_limit"`
	Memory                  float64 `json:"memory_limit"` // in MiB, or if exported in bytes
	Decimals                int     `json:"score_precision"`

	HasGrader  *bool  `json:"has_grader"`
	HasChecker *bool  `json:"has_checker"`
	HasManager bool   `json:"has_manager"`
	GraderName string `json:"grader_name"`
	// These hold CMS's parameters of the task's type, as a list or by name.
	List  any `json:"task_type_parameters"`
	Named any `json:"type_params"`

	ExportedType       string `json:"task_type"`
	ExportedParameters any    `json:"task_type_params"`
}

// knownKeys are those of settings, those that enable graders, and those that change no result.
var knownKeys = strings.Fields(`name code title type time_limit memory_limit has_grader has_checker has_manager
	grader_name task_type_parameters type_params task_type task_type_params
	cpp_enabled java_enabled pascal_enabled python_enabled
	description tps_web_url protocol_version score_precision score_mode feedback_level num_processes user_io`)

type loader struct {
	*cms.Task
	settings settings
	written  map[string]any // all of problem.json
	exported bool

	testIndex map[string]int            // by name
	members   map[string][]int          // each subtask's tests
	groups    map[string]*problem.Group // by subtask, if it has tests
}

func load(dir string, settings config.Config) (*problem.Problem, error) {
	l := &loader{
		Task:      cms.NewTask(dir, settingsName, settings),
		testIndex: map[string]int{}, members: map[string][]int{}, groups: map[string]*problem.Group{},
	}
	return l.Complete(l.readSettings, l.readParameters, l.addChecker, l.addGraders, l.addTests, l.addSubtasks,
		l.roundScore, l.addSolutions, l.requireAnswers)
}

func (l *loader) roundScore() error { return l.RoundScore(l.settings.Decimals) }

// readJSON decodes a file into each of some values.
func (l *loader) readJSON(path string, targets ...any) error {
	if !userfile.Exists(path) {
		return l.Incomplete(l.Dir, "it lacks %s; add it", path)
	}
	source, err := l.ReadSettings(path)
	for _, target := range targets {
		err = cmp.Or(err, json.Unmarshal([]byte(source), target))
	}
	at := func(offset int64) fault.Place {
		return fault.Place{File: path, Line: 1 + strings.Count(source[:min(int(offset), len(source))], "\n")}
	}
	if wrong, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fault.At(at(wrong.Offset), "this is not valid JSON (%v): correct it", wrong)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fault.At(at(wrong.Offset), "%s cannot be this %s: correct it",
			cmp.Or(strings.ToLower(wrong.Field), "the value"), wrong.Value)
	}
	return err
}

func (l *loader) readSettings() error {
	s := &l.settings
	s.Decimals = 2 // as 'tps export CMS' has it
	if err := l.readJSON(l.File, s, &l.written); err != nil {
		return err
	}
	l.exported = s.ExportedType != ""
	if l.exported {
		l.SetNames(s.Code, s.Name)
	} else {
		l.SetNames(s.Name, s.Title)
		s.Memory *= 1 << 20
	}
	taskType := cmp.Or(s.ExportedType, s.Type)
	l.OutputOnly = strings.EqualFold(taskType, "OutputOnly")
	if !l.OutputOnly && !strings.EqualFold(taskType, "Batch") {
		return l.RefuseType(taskType)
	} else if s.HasManager {
		return l.Errorf("has_manager is not supported")
	}
	for _, key := range slices.Sorted(maps.Keys(l.written)) {
		if !slices.Contains(knownKeys, key) {
			if err := l.UnknownKey(l.File, key, knownKeys); err != nil {
				return err
			}
		}
	}
	if statement := l.Path("statement/index.md"); userfile.Exists(statement) {
		l.Statements["en"] = statement
	}
	if l.OutputOnly && s.Time == 0 {
		return nil
	}
	return l.SetLimits(s.Time, s.Memory)
}

// readParameters lays CMS's parameters, in any of their three forms, over the settings.
func (l *loader) readParameters() error {
	s := &l.settings
	parameters := cmp.Or(s.ExportedParameters, s.List, s.Named)
	if quoted, ok := parameters.(string); ok && (quoted == "" || json.Valid([]byte(quoted))) {
		parameters = nil
		json.Unmarshal([]byte(quoted), &parameters)
	}
	var compilation, evaluation, input, output string
	var err error
	switch written, _ := json.Marshal(parameters); {
	case written[0] == '[' && l.OutputOnly:
		err = json.Unmarshal(written, &[]any{&evaluation})
	case written[0] == '[':
		err = json.Unmarshal(written, &[]any{&compilation, &[]any{&input, &output}, &evaluation})
	default:
		err = json.Unmarshal(written, &struct {
			Compilation *string `json:"task_type_parameters_Batch_compilation"`
			Input       *string `json:"task_type_parameters_Batch_io_0_inputfile"`
			Output      *string `json:"task_type_parameters_Batch_io_1_outputfile"`
		}{&compilation, &input, &output})
	}
	if err != nil || !slices.Contains([]string{"", "alone", "grader"}, compilation) ||
		!slices.Contains([]string{"", "diff", "comparator"}, evaluation) {
		return l.Errorf(`the parameters of the task's type are not like %s: correct them`,
			`["grader", ["", ""], "comparator"]`)
	}
	if compilation != "" {
		s.HasGrader = new(compilation == "grader")
	}
	if evaluation != "" {
		s.HasChecker = new(evaluation == "comparator")
	}
	return l.SetFiles(input, output)
}

func (l *loader) addChecker() error {
	path := l.Path("checker/checker.cpp")
	if !*cmp.Or(l.settings.HasChecker, new(!l.exported || userfile.Exists(path))) {
		return nil
	}
	if !userfile.Exists(path) {
		return l.Incomplete(l.Dir, `it lacks %s; add it, or state "has_checker": false in %s`, path, settingsName)
	}
	return l.SetChecker(path)
}

// graderFolders has the language of each folder in grader/.
var graderFolders = [][2]string{{"cpp", "cpp"}, {"java", "java"}, {"pas", "pascal"}, {"py", "python"}}

func (l *loader) addGraders() error {
	if !*cmp.Or(l.settings.HasGrader, new(!l.OutputOnly)) {
		return nil
	}
	name := cmp.Or(l.settings.GraderName, "grader")
	files := l.Listed(l.Path("graders"))
	for _, folder := range graderFolders {
		if l.written[folder[1]+"_enabled"] != false {
			files = slices.Concat(files, l.Listed(l.Path("grader/"+folder[0])))
		}
	}
	if l.AddGraders(name, files); l.Included == nil {
		return l.Incomplete(l.Dir,
			`it lacks a grader, such as grader/cpp/%s.cpp; add it, or state "has_grader": false in %s`,
			name, settingsName)
	}
	return nil
}

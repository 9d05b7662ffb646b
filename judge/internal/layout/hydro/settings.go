package hydro

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/layout/loading"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
	"cairn/runner/compare"
)

// settings is Hydro's config.yaml.
type settings struct {
	Limits      limits `yaml:",inline"`
	Type        string
	SubType     string `yaml:"subType"`
	Filename    string
	Langs       []string
	CheckerType string `yaml:"checker_type"`
	Checker     source
	Interactor  source
	Validator   source
	Cases       []testCase
	Subtasks    []subtask
	MultiPass   int            `yaml:"multi_pass"`
	UserFiles   []string       `yaml:"user_extra_files"`
	JudgeFiles  []string       `yaml:"judge_extra_files"`
	TimeRates   yaml.Node      `yaml:"time_limit_rate"`
	MemoryRates yaml.Node      `yaml:"memory_limit_rate"`
	Others      map[string]any `yaml:",inline"`
}

// settingKeys are those of settings and of the types in it.
const settingKeys = `time memory type filename checker_type checker interactor validator cases subtasks multi_pass
	user_extra_files judge_extra_files time_limit_rate memory_limit_rate id score if input output file
	subType langs`

var (
	// idleKeys are Hydro's for what reports show, and for a language that the file's name gives.
	idleKeys = []string{"detail", "lang"}
	// judgingKeys are Hydro's other keys that change a result.
	judgingKeys = []string{"manager", "num_processes", "answers", "redirect", "target"}
)

type limits struct {
	Time   located
	Memory string
}

// located is a value with its line.
type located struct {
	text string
	line int
}

func (v *located) UnmarshalYAML(node *yaml.Node) error {
	if err := node.Decode(&v.text); err != nil || v.text == "" {
		return err
	}
	v.line = node.Line
	return nil
}

type subtask struct {
	Limits limits `yaml:",inline"`
	ID     *int   // 0 is one
	Type   string
	Score  float64
	If     []int
	Cases  []testCase
	Others map[string]any `yaml:",inline"`
}

type testCase struct {
	Limits        limits `yaml:",inline"`
	ID            any    // orders the reports, and numbers a submitted answer
	Input, Output string
	Score         float64
	Others        map[string]any `yaml:",inline"`
}

// A source is a program's file name, alone or with its language.
type source string

func (s *source) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		return node.Decode((*string)(s))
	}
	return node.Decode(&struct{ File *string }{(*string)(s)})
}

// hydroConfig returns the path of Hydro's settings in a folder, or "". Luogu's
// have the same name, and other keys.
func hydroConfig(dir string) string {
	for _, name := range []string{"config.yaml", "config.yml"} {
		path := filepath.Join(dir, name)
		if userfile.Exists(path) && !loading.Mentions(path, `\b(timeLimit|memoryLimit|subtaskId)\b|\.in["']?\s*:`) {
			return path
		}
	}
	return ""
}

func (l *loader) errorf(format string, args ...any) error {
	return fault.In(l.file, format, args...)
}

func (l *loader) readSettings() error {
	s := &l.settings
	unknown, err := l.readYAML(l.file, settingKeys, s)
	if err != nil {
		return err
	}
	l.OutputOnly = s.Type == "submit_answer"
	switch {
	case !slices.Contains([]string{"", "default", "interactive", "submit_answer"}, s.Type):
		return l.errorf("problems of the type %q are not supported", s.Type)
	case l.OutputOnly != (s.SubType == "multi") || !l.OutputOnly && s.SubType != "":
		return l.errorf("type: submit_answer and subType: multi are supported only together")
	case s.Type != "interactive" && !slices.Contains([]string{"", "default", "testlib"}, s.CheckerType):
		return l.errorf("the checker_type %q is not supported: only default and testlib are", s.CheckerType)
	case s.Checker != "" && (s.Type == "interactive" || cmp.Or(s.CheckerType, "default") == "default"):
		return l.errorf("the checker %s would not be used: give it checker_type: testlib in a problem that is "+
			"not interactive, or remove the key checker", s.Checker)
	case s.Interactor != "" && s.Type != "interactive":
		return l.errorf("the interactor %s would not be used: add type: interactive, or remove the key interactor",
			s.Interactor)
	case s.MultiPass > 1:
		return l.errorf("multi_pass is not supported")
	case scalesLimit(&s.TimeRates) || scalesLimit(&s.MemoryRates):
		return l.errorf("time_limit_rate and memory_limit_rate are not supported: " +
			"remove them to give every language the same limits")
	case s.Filename != "" && !listing.IsFileName(s.Filename):
		return l.errorf("the filename %q is not a plain name, like apple: correct it", s.Filename)
	case s.Filename != "" && s.Type != "interactive" && !l.OutputOnly:
		l.InputFile, l.OutputFile = s.Filename+".in", s.Filename+".out"
	}
	if len(s.Cases) > 0 && len(s.Subtasks) > 0 {
		l.Warnf("%s: the key \"subtasks\" is not used, as cases take its place in Hydro too", l.file)
	}
	if misplaced := s.misplacedKeys(); len(misplaced) > 0 {
		return l.errorf("the key %q has no effect where it stands: move or remove it", slices.Min(misplaced))
	}
	known := strings.Fields(settingKeys)
	for _, key := range unknown {
		switch meant := text.Closest(key, known); {
		case slices.Contains(idleKeys, key):
		case slices.Contains(judgingKeys, key):
			return l.errorf("the key %q changes how Hydro judges, and is not supported: "+
				"remove it to judge without it", key)
		case len(meant) > len("if"):
			return l.errorf("the key %q is not read: did you mean %s?", key, meant)
		case loading.SoundsLikeMarking(key):
			return l.errorf("the key %q is not read, and may be meant to change a result: "+
				"state that with Hydro's keys, or remove it", key)
		default:
			l.Warnf("%s: the key %q is not used", l.file, key)
		}
	}
	l.Unscaled = true
	l.Rule = compare.Rule{Mode: compare.Lines}
	return nil
}

// scalesLimit reports whether some language's rate is other than 1.
func scalesLimit(rates *yaml.Node) bool {
	rates = resolved(rates)
	for pair := range slices.Chunk(rates.Content, 2) {
		var rate float64
		last := resolved(pair[len(pair)-1])
		if last.Kind != yaml.ScalarNode || last.Decode(&rate) != nil || rate != 1 {
			return true
		}
	}
	return rates.ShortTag() != "!!null" && rates.Kind != yaml.MappingNode
}

// misplacedKeys returns the keys that belong at another level.
func (s *settings) misplacedKeys() []string {
	keys := slices.Collect(maps.Keys(s.Others))
	cases := slices.Clone(s.Cases)
	for _, sub := range s.Subtasks {
		keys = slices.AppendSeq(keys, maps.Keys(sub.Others))
		cases = append(cases, sub.Cases...)
	}
	for _, c := range cases {
		keys = slices.AppendSeq(keys, maps.Keys(c.Others))
	}
	return keys
}

// limitsOf returns a case's limits, and raises the problem's to them.
func (l *loader) limitsOf(c testCase, s subtask) (own config.Limits, err error) {
	time := cmp.Or(c.Limits.Time, s.Limits.Time, l.settings.Limits.Time, located{text: "1s"})
	memory := cmp.Or(c.Limits.Memory, s.Limits.Memory, l.settings.Limits.Memory, "256m")
	if own.Time.Set(withUnit(time.text, "ms")) != nil {
		return own, l.errorf("the time %q is not a limit, like 1s or 500ms: correct it", time.text)
	}
	if own.Memory.Set(withUnit(memory, "m")) != nil {
		return own, l.errorf("the memory %q is not a limit, like 256m: correct it", memory)
	}
	if own.Time > l.Limits.Time {
		l.Limits.Time, l.Noted.Time = own.Time, fault.Place{File: l.file, Line: time.line}
	}
	l.Limits.Memory = max(l.Limits.Memory, own.Memory)
	return own, nil
}

var bareNumber = memo.Regexp(`^([0-9]+|[0-9.]+m)$`)

// withUnit spells out a quantity that has Hydro's usual unit, or "m" for it.
func withUnit(quantity, usual string) string {
	switch quantity = strings.ToLower(quantity); {
	case bareNumber().MatchString(quantity):
		return strings.TrimSuffix(quantity, "m") + usual
	case usual == "ms" && strings.Trim(quantity, "0123456789.") == "":
		return quantity + "s" // a fraction is of seconds
	}
	return quantity
}

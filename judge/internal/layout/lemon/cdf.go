package lemon

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/text"
	"cairn/runner"
	"cairn/runner/compare"
)

// This file reads LemonLime's .cdf.

// The values of taskType and comparisonMode.
const (
	traditional = iota
	answersOnly
	interaction // a function that the setter's grader calls
)

const (
	lineByLine = iota
	ignoreSpaces
	externalTool
	realNumbers
	lemonJudge
	testlibJudge
)

type lemonTask struct {
	ProblemTitle, SourceFileName, InputFileName, OutputFileName, AnswerFileExtension string
	SpecialJudge, Interactor, InteractorName, Grader                                 string
	StandardInputCheck, StandardOutputCheck, SubFolderCheck                          bool
	TaskType, ComparisonMode, RealPrecision                                          int
	CompilerConfiguration                                                            map[string]string
	TestCases                                                                        []lemonCase
}

type lemonCase struct {
	FullScore, TimeLimit, MemoryLimit int32
	InputFiles, OutputFiles           []string
}

func readLemon(path string) (tasks []task, err error) {
	data, err := config.ReadSettings(path, largestSettings)
	if err != nil {
		return nil, err
	}
	data = bytes.TrimSpace(text.Decode(data))
	if !bytes.HasPrefix(data, []byte("{")) {
		return nil, fault.Of(path, "is not JSON, and the binary form of older Lemons is not supported").
			WithFix("open the contest in LemonLime and save it, which converts it")
	}
	var file struct{ Tasks []lemonTask }
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, fault.Of(path, "is damaged (%v)", err).WithFix("save the contest again in LemonLime")
	}
	for _, written := range file.Tasks {
		tasks = append(tasks, written.task())
	}
	return tasks, nil
}

func (w lemonTask) task() task {
	t := task{title: w.ProblemTitle, name: w.SourceFileName, inFolder: w.SubFolderCheck}
	switch w.ComparisonMode {
	case lineByLine:
		t.rule.Mode = compare.ExactLines
	case ignoreSpaces:
		t.rule.Mode = compare.TokensByLine
	case realNumbers:
		tolerance := math.Pow10(-max(0, w.RealPrecision))
		t.rule = compare.Rule{Mode: compare.Floats, Absolute: tolerance, Relative: tolerance}
	case lemonJudge:
		t.checker, t.convention = w.SpecialJudge, runner.Lemon
	case testlibJudge:
		t.checker, t.convention = w.SpecialJudge, runner.Testlib
	case externalTool:
		t.unsupported = "the comparison by diff"
	default:
		t.unsupported = fmt.Sprint("the comparison mode ", w.ComparisonMode)
	}
	for _, c := range w.TestCases {
		t.subtasks = append(t.subtasks, c.subtask())
	}
	if w.TaskType == answersOnly {
		t.outputOnly, t.outputExtension = true, w.AnswerFileExtension
		return t
	}
	if !w.StandardInputCheck {
		t.inputFile = &w.InputFileName
	}
	if !w.StandardOutputCheck {
		t.outputFile = &w.OutputFileName
	}
	t.allow(w.CompilerConfiguration)
	switch {
	case w.TaskType == traditional:
	case w.TaskType != interaction:
		t.unsupported = "the communication type"
	case path.Base(w.Interactor) != w.InteractorName:
		t.unsupported = "a header that is copied under another name"
	default:
		t.included, t.languages = []string{w.Interactor, w.Grader}, []string{"cpp"}
	}
	return t
}

// compilers has the languages of those that LemonLime sets up. Users name any others.
var compilers = map[string]string{
	"gcc": "c", "g++": "cpp", "fpc": "pascal", "fbc": "basic", "jdk": "java", "python": "python",
}

// allow limits the task's languages if a compiler is turned off.
func (t *task) allow(configurations map[string]string) {
	const off = "disable"
	if !slices.Contains(slices.Collect(maps.Values(configurations)), off) {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(configurations)) {
		if configurations[name] != off {
			t.languages = append(t.languages, compilers[name])
		}
	}
	if t.languages == nil || slices.Contains(t.languages, "") {
		t.unsupported = "a choice of compilers that leaves none, or one whose name is not LemonLime's"
	}
}

func (c lemonCase) subtask() subtask {
	s := subtask{score: float64(c.FullScore), answers: c.OutputFiles, limits: config.Limits{
		Time: config.Duration(time.Duration(c.TimeLimit) * time.Millisecond), Memory: config.Size(c.MemoryLimit) << 20,
	}}
	for _, name := range c.InputFiles {
		if written, isNeed := strings.CutSuffix(name, "_lemon_SUbtaskDEPENDENCE_fLAg"); isNeed {
			number, _ := strconv.Atoi(written)
			s.needs = append(s.needs, number)
		} else {
			s.inputs = append(s.inputs, name)
		}
	}
	return s
}

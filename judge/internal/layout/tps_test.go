package layout

import (
	"fmt"
	"testing"

	"cairn/judge/internal/problem"
)

const tpsStart = `{"name": "add", "title": "Sum", "time_limit": 1.5, "memory_limit": 64, "type": `

var tpsFiles = files{
	"problem.json": tpsStart + `"Batch"}`,
	"subtasks.json": `{"global_validators": ["all.cpp"], "subtask_sensitive_validators": ["all.cpp --group {subtask}"],
		"subtasks": {"samples": {"index": 0, "score": 0}, "full": {"index": 2, "score": 70},
			"small": {"index": 1, "score": 30, "validators": ["small.py 9", "grep 1"]}}}`,
	"solutions.json": `{"a.cpp": {"verdict": "model_solution"},
		"b.cpp": {"verdict": "correct", "except": {"full": "time_limit"}},
		"c.cpp": {"verdict": "partially_correct"}, "d.cpp": {"verdict": "incorrect", "except": {"big": "correct"}}}`,
	"gen/data": "@subtask samples\ncopy ../public/1.in\n# note\n@testset edge\nmanual 0.in\n@subtask small\n" +
		"@include edge samples\ngen\t5 x\n\n@subtask full\n@include small edge\ngen '9'\n",
	"public/1.in": "", "gen/manual/0.in": "", "gen/gen.cpp": "", "checker/checker.cpp": "", "checker/testlib.h": "",
	"grader/cpp/grader.cpp": "", "grader/cpp/add.h": "", "grader/java/grader.java": "",
	"validator/all.cpp": "", "validator/small.py": "",
	"solution/a.cpp": "", "solution/b.cpp": "", "solution/c.cpp": "", "solution/d.cpp": "",
}

func rules(p *problem.Problem) []any {
	return []any{p.Title, p.Aliases, p.Limits.Time, p.Limits.Memory, p.InputFile, p.Checker != nil,
		p.Conditions.Languages, p.Tests[0].Sample, p.Tests[0].OutputNames}
}

func TestTPSTests(t *testing.T) {
	wantLoaded(t, tpsFiles,
		"0-01:public/1.in[] edge-01:gen/manual/0.in[] 1-01:gen/gen.cpp[5 x] 2-01:gen/gen.cpp[9]", origins)
	wantLoaded(t, tpsFiles, "samples=0[0] small=30[0 1 2] full=70[0 1 2 3] 100", scoring)

	made := tpsFiles.with(files{"tests/mapping": "small a\r\nfull a\r\nfull b\r\n", "gen/input.header": "",
		"tests/a.in": "", "tests/a.out": "", "tests/b.in": ""})
	wantLoaded(t, made, "a:tests/a.in[]tests/a.out b:tests/b.in[]", origins)
	wantLoaded(t, made, "small=30[0] full=70[0 1] 100", scoring)
}

func TestTPSSettings(t *testing.T) {
	for written, want := range map[string]string{
		`"Batch"}`:                        " true [cpp java] false []",
		`"Batch", "java_enabled": false}`: " true [cpp] false []",
		`"Batch", "has_grader": false, "has_checker": false}`:                         " false [] true []",
		`"Batch", "task_type_parameters": ["alone", ["a.in", ""], "diff"]}`:           "a.in false [] true []",
		`"Batch", "type_params": {"task_type_parameters_Batch_io_0_inputfile": "b"}}`: "b true [cpp java] false []",
		`"OutputOnly"}`: " true [] true [output_01.txt 01.out]",
	} {
		task := tpsFiles.with(files{"problem.json": "\ufeff" + tpsStart + written})
		wantLoaded(t, task, "Sum [add] 1.5s 64MB "+want, rules)
	}
}

func TestTPSValidatorsAndLabels(t *testing.T) {
	wantLoaded(t, tpsFiles, "false true map[all.cpp:[] all.cpp --group {subtask}:[--group small] small.py 9:[9]] 1 1",
		func(p *problem.Problem) []any {
			return []any{p.Validators[0].Narrows, p.Validators[2].Narrows, p.Tests[2].Bounds[0].Args,
				len(p.Tests[3].Bounds), len(p.Warnings)}
		})
	wantLoaded(t, tpsFiles, "AC [][AC][]false partial [0 1 2][AC][]false [0 1 2 3][][TLE]false partial [][][WA]true "+
		"[solution/d.cpp]", func(p *problem.Problem) (shown []any) {
		for _, s := range p.Solutions {
			shown = append(shown, s.Label)
			for _, e := range s.Expect {
				shown = append(shown, fmt.Sprintf("%v%v%v%v", e.Tests, e.Permitted, e.Required, e.Score != nil))
			}
		}
		return append(shown, p.Unlabelled)
	})
}

func TestATPSExport(t *testing.T) {
	export := files{
		"problem.json": `{"code": "add", "name": "Sum", "time_limit": 2, "memory_limit": 67108864, "task_type": "Batch",
			"task_type_params": "{\"task_type_parameters_Batch_compilation\": \"grader\"}"}`,
		"graders/grader.cpp": "", "tests/1-01.in": "", "tests/1-01.out": "", "tests/2-01.in": "", "tests/2-01.out": "",
	}
	wantLoaded(t, export, "Sum [add] 2s 64MB  false [cpp] false []", rules)
	wantLoaded(t, export, "=100[0 1] 100", scoring)
	wantLoaded(t, export.with(files{
		"subtasks/01-small.json": `{"score": 40, "testcases": ["1-01"]}`,
		"subtasks/02-full.json":  `{"score": 60, "testcases": ["2-01", "1-01"]}`,
	}), "small=40[0] full=60[0 1] 100", scoring)
}

func TestTPSFaults(t *testing.T) {
	data := func(lines string) files { return files{"gen/data": tpsFiles["gen/data"] + lines} }
	for want, change := range map[string]files{
		`type "Communication" are not supported`: {"problem.json": tpsStart + `"Communication"}`},
		`type "TwoSteps" are not supported`:      {"problem.json": tpsStart + `"TwoSteps"}`},
		"has_manager is not supported":           {"problem.json": tpsStart + `"Batch", "has_manager": true}`},
		"did you mean has_grader":                {"problem.json": tpsStart + `"Batch", "has_graders": true}`},
		"it lacks a grader":                      {"problem.json": tpsStart + `"Batch", "grader_name": "stub"}`},
		"are not like":                           {"problem.json": tpsStart + `"Batch", "task_type_parameters": [1]}`},
		"problem.json:2: this is not valid JSON": {"problem.json": tpsStart + "\n,}"},
		"problem.json:1: time_limit cannot be":   {"problem.json": `{"time_limit": "1s"}`},
		"full has no score":                      {"subtasks.json": `{"subtasks":{"samples":{},"small":{},"full":{}}}`},
		"lacks the subtask more":                 data("@subtask more"),
		"data:13: no subtask or testset above":   data("@include huge"),
		"data:13: @subtask needs a new name":     data("@subtask full"),
		"has no gen/../../x to copy":             data("copy ../../x"),
		"a shell script; run 'tps gen'":          data("big").with(files{"gen/big.sh": ""}),
		"data:13: a quote or a backslash":        data(`gen "a b`),
		"reads the file manual/0.in":             data("gen manual/0.in"),
		"it lacks tests/a.in; run 'tps gen'":     {"tests/mapping": "full a"},
		"a model_solution to give the answer":    {"solutions.json": "{}"},
	} {
		wantBroken(t, want, Folder(tpsFiles.with(change).write(t), settings), want)
	}
}

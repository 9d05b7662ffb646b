package layout

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"cairn/judge/internal/fault"
	"cairn/runner/compare"
)

// These layouts use files outside a problem's folder. Judging with them is tested through
// the command, in judge/testdata/script.

var (
	libraryFiles = files{
		"common/random.h":       "",
		"set/sum/info.toml":     "timelimit = 1\n[[tests]]\nname = 'a.cpp'\nnumber = 1\n",
		"set/sum/hash.json":     `{"a_00.in": "1", "a_00.out": "2"}`,
		"set/sum/gen/a.cpp":     `#include "random.h"`,
		"set/sum/checker.cpp":   "",
		"set/sum/verifier.cpp":  "",
		"set/sum/sol/wrong.cpp": "", "set/sum/sol/correct.cpp": "",
		"private/random.h": "", "private/1.in": "",
	}
	contestFiles = files{"c/data/sum/1.in": "1\n", "c/data/sum/1.out": "1\n", "private/1.in": ""}
)

// cdf returns a contest of one task, with fields that replace the task's and its case's.
func cdf(task, testCase string) files {
	return contestFiles.with(files{"c/c.cdf": `{"tasks": [{"sourceFileName": "sum", "comparisonMode": 1,
		"inputFileName": "sum.in", "outputFileName": "sum.out", "testCases": [{"fullScore": 100, "timeLimit": 1000,
		"memoryLimit": 64, "inputFiles": ["sum/1.in"], "outputFiles": ["sum/1.out"]` + testCase + `}]` + task + `}]}`})
}

func dataconf(compareType int, more string) files {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	fmt.Fprintf(w, `<cena><contest><problem title="&#x548C;" filename="sum" comparetype="%d">
		<input filename="sum.in"/><output filename="sum.out"/>%s
		<testcase timelimit="0.5" memorylimit="2048" score="2.5">
		<input filename="SUM\1.IN"/><output filename="sum\1.out"/></testcase>
		<testcase timelimit="2" memorylimit="4096" score="5">
		<input filename="sum\1.in"/><output filename="sum\1.out"/></testcase>
		</problem></contest></cena>`, compareType, more)
	w.Close()
	return contestFiles.with(files{"c/data/dataconf.xml": packed.String()})
}

func TestCenaStatesEachCase(t *testing.T) {
	entry := Folder(filepath.Join(dataconf(1, "").write(t), "c/data/sum"), settings)
	check(t, entry.Err)
	p := entry.Problem
	got := fmt.Sprintln(p.Title, p.InputFile, p.OutputFile, p.Rule.Mode, p.Conditions.AnyExitStatus, p.Groups.Points,
		p.Tests[0].Name, p.Tests[0].Limits.Time, p.Tests[0].Limits.Memory, p.Limits.Time, p.Limits.Memory)
	if want := "和 sum.in sum.out tokens-by-line true 7.5 1 500ms 2MB 2s 4MB\n"; got != want {
		t.Errorf("got %swant %s", got, want)
	}
}

func TestAContestIsNoProblem(t *testing.T) {
	wantBroken(t, "a folder", Folder(filepath.Join(cdf("", "").write(t), "c"), settings), "is a contest")
	wantBroken(t, "a zip", files{"c/data/dataconf.xml": "", "c/src/ann/sum.c": ""}.loadZip(t), "is a contest")
}

func TestLemonsComparisons(t *testing.T) {
	for fields, want := range map[string]compare.Rule{
		`, "comparisonMode": 0`:                     {Mode: compare.ExactLines},
		`, "comparisonMode": 3, "realPrecision": 2`: {Mode: compare.Floats, Absolute: 0.01, Relative: 0.01},
	} {
		entry := Folder(filepath.Join(cdf(fields, "").write(t), "c/data/sum"), settings)
		check(t, entry.Err)
		if got := entry.Problem.Rule; got != want {
			t.Errorf("%s gives %v", fields, got)
		}
	}
}

func TestContestsAndRepositoriesAreRefusedByName(t *testing.T) {
	library := func(name, content string) files { return libraryFiles.with(files{name: content}) }
	linkedCommon := library("common", "-> private")
	delete(linkedCommon, "common/random.h")
	info := libraryFiles["set/sum/info.toml"]
	for want, all := range map[string][]files{
		"": {
			libraryFiles, cdf("", ""), dataconf(0, ""),
			linkedCommon.with(files{"set/sum/common/random.h": ""}),
			cdf("", "").with(files{"c/data/sum/chk.cpp": "", "c/data/sum/config.yaml": "time: 1s"}),
		},
		"needs common/random.h": {linkedCommon, library("common/random.h", "-> ../private/random.h")},
		"is outside the package": {
			library("set/sum/gen/random.h", "-> ../../../common/random.h"),
			cdf("", "").with(files{"c/data/sum/1.in": "-> $TOP/private/1.in"}),
			cdf("", "").with(files{"c/data/other/1.in": "-> $TOP/private/1.in"}),
			{"c/c.cdf": cdf("", "")["c/c.cdf"], "c/data": "-> ../d", "d/sum/1.in": "", "d/sum/1.out": ""},
		},
		"headers of one name": {libraryFiles.with(files{
			"set/sum/gen/a.cpp": "#include \"random.h\"\n#include \"../random.h\"", "set/sum/random.h": "",
		})},
		"not a path inside":        {library("set/sum/info.toml", "checker = '../../private/random.h'\n"+info)},
		"lacks the hashes of a_01": {library("set/sum/info.toml", strings.Replace(info, "r = 1", "r = 9999999999", 1))},
		"b_00.in, which is no test": {
			library("set/sum/hash.json", `{"a_00.in": "1", "a_00.out": "2", "b_00.in": "3"}`),
		},
		"is none of AC": {library("set/sum/info.toml", info+"[[solutions]]\nname = 'wrong.cpp'\nexpect = 'PE'")},
		"unknown key":   {library("set/sum/info.toml", "interactive = true\n"+info)},

		"binary form":           {contestFiles.with(files{"c/c.cdf": "\x20\x11\x11\x27"})},
		"both describe":         {cdf("", "").with(files{"c/old.cdf": "{}"})},
		"is damaged":            {cdf(",", ""), contestFiles.with(files{"c/data/dataconf.xml": "<cena>"})},
		"comparison by diff":    {cdf(`, "comparisonMode": 2`, "")},
		"communication":         {cdf(`, "taskType": 3`, "")},
		"choice of compilers":   {cdf(`, "compilerConfiguration": {"gcc": "disable", "mine": "default"}`, "")},
		"is no Linux program":   {cdf(`, "comparisonMode": 4, "specialJudge": "sum/spj.exe"`, "")},
		"two plain file names":  {cdf(`, "outputFileName": "sum.in"`, ""), cdf(`, "inputFileName": ""`, "")},
		"a file outside data/":  {cdf("", `, "inputFiles": ["..\\..\\private\\1.in"]`)},
		"it lacks":              {cdf("", `, "inputFiles": ["sum/2.in"]`)},
		"out of range":          {cdf("", `, "timeLimit": 0`)},
		"name an earlier case":  {cdf("", `, "inputFiles": ["sum/1.in", "1_lemon_SUbtaskDEPENDENCE_fLAg"]`)},
		"Cena's custom checker": {dataconf(2, "")},
		"the library a.h":       {dataconf(1, `<library filename="a.h"/>`)},
		"2 input files":         {dataconf(1, `<input filename="more.in"/>`)},
	} {
		for i, f := range all {
			dir := "c/data/sum"
			if f["set/sum/info.toml"] != "" {
				dir = "set/sum"
			}
			err := Folder(filepath.Join(f.write(t), dir), settings).Err
			if _, placed := fault.PlaceOf(err); placed != (want != "") || !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("case %d of %q: %v", i, want, err)
			}
		}
	}
}

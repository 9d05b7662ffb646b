package icpc

import (
	"cmp"
	"slices"
	"strings"

	"cairn/judge/internal/problem"
	"cairn/runner"
)

// This file has the format's words, for loading a package and for writing one.

// Version is the latest of the format.
const Version = "2025-09"

// The ways to aggregate a group's scores.
const (
	AllOrNothing = "pass-fail"
	Summed       = "sum"
	Least        = "min"
)

var aggregations = map[string]problem.Combine{AllOrNothing: problem.Whole, Summed: problem.Sum, Least: problem.Min}

type verdicts = []runner.Verdict

// The format has no MLE or OLE: a program that passes those limits crashes.
var (
	accepted = verdicts{runner.AC}
	wrong    = verdicts{runner.WA}
	slow     = verdicts{runner.TLE}
	crashed  = verdicts{runner.RE, runner.MLE, runner.OLE}
)

var verdictWords = map[string]verdicts{"AC": accepted, "WA": wrong, "TLE": slow, "RTE": crashed}

// WordsFor returns the format's words for some verdicts, in its order.
func WordsFor(given ...runner.Verdict) []string {
	isGiven := func(v runner.Verdict) bool { return slices.Contains(given, v) }
	return slices.DeleteFunc([]string{"AC", "WA", "TLE", "RTE"}, func(word string) bool {
		return !slices.ContainsFunc(verdictWords[word], isGiven)
	})
}

// Folders of submissions/.
const (
	AcceptedFolder = "accepted"
	RejectedFolder = "rejected"
	PartialFolder  = "partially_accepted"
)

// FailureFolders has the folder that requires each verdict.
var FailureFolders = map[string]string{"WA": "wrong_answer", "TLE": "time_limit_exceeded", "RTE": "run_time_error"}

// A standard is a folder whose meaning the format gives.
type standard struct {
	label               string
	permitted, required verdicts // in 2025-09
	permittedInLegacy   verdicts
}

var standards = map[string]standard{
	AcceptedFolder:        {"AC", accepted, nil, accepted},
	FailureFolders["WA"]:  {"WA", acceptedOr(wrong), wrong, acceptedOr(wrong)},
	FailureFolders["TLE"]: {"TLE", acceptedOr(slow), slow, acceptedOr(slow, wrong)},
	FailureFolders["RTE"]: {"RE", acceptedOr(crashed), crashed, nil},
	RejectedFolder:        {"rejected", nil, slices.Concat(wrong, slow, crashed), nil},
	"brute_force": {
		"brute force", acceptedOr(slow, crashed), slices.Concat(slow, crashed), acceptedOr(slow, crashed),
	},
}

func acceptedOr(others ...verdicts) verdicts {
	return slices.Concat(accepted, slices.Concat(others...))
}

// PermittedIn returns the words for the verdicts that a folder permits, unless it is told otherwise.
func PermittedIn(folder string) []string { return WordsFor(standards[folder].permitted...) }

// The format's languages, and the file endings that decide one.
var (
	LanguageCodes = strings.Fields(`
		ada algol68 apl bash c cgmp cobol cpp cppgmp crystal csharp d dart elixir erlang forth fortran fsharp
		gerbil go haskell java javaalgs4 javascript julia kotlin lisp lua modula2 nim objectivec ocaml octave odin
		pascal perl php prolog python2 python3 python3numpy racket ruby rust scala simula smalltalk snobol swift
		typescript visualbasic zig`)
	LanguageEndings = strings.Fields(`
		.adb .ads .a68 .apl .sh .c .cob .cc .cpp .cxx .C .cr .cs .d .dart .ex .erl .fth .4th .forth .frt .f90 .fs
		.ss .go .hs .java .js .jl .kt .lisp .cl .lua .mod .def .nim .m .ml .odin .pas .pm .php .pl .py2 .py .py3
		.rkt .rb .rs .scala .sim .st .sno .swift .ts .vb .zig`)
)

// AnyLanguage is the folder of include/ for a language that has none of its own.
const AnyLanguage = "default"

// languageIDs has the format's language codes that differ from Cairn's.
var languageIDs = map[string]string{
	"python3": "python", "python3numpy": "python", "pypy3": "pypy",
	"cgmp": "c", "cppgmp": "cpp", "c++": "cpp", "javaalgs4": "java",
}

func languageID(code string) string { return cmp.Or(languageIDs[code], code) }

// LanguageCode returns the format's code for one of Cairn's languages.
func LanguageCode(id string) string {
	if id == "python" || id == "pypy" {
		return "python3"
	}
	return id
}

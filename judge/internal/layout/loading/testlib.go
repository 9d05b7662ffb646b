package loading

import (
	"path/filepath"
	"regexp"
	"slices"

	"cairn/judge/internal/config"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
	"cairn/runner/compare"
)

// This file looks into programs, most of which are written with testlib.

var standardCheckers = map[string]compare.Rule{
	"wcmp": {}, "ncmp": {}, "icmp": {}, "hcmp": {},
	"yesno":  {IgnoreCase: true},
	"nyesno": {IgnoreCase: true},
	"rcmp4":  {Mode: compare.Floats, Absolute: 1e-4, Relative: 1e-4},
	"rcmp6":  {Mode: compare.Floats, Absolute: 1e-6, Relative: 1e-6},
	"dcmp":   {Mode: compare.Floats, Absolute: 1e-6, Relative: 1e-6},
	"rcmp9":  {Mode: compare.Floats, Absolute: 1e-9, Relative: 1e-9},
	"acmp":   {Mode: compare.Floats, Absolute: 1.5e-6},
	"rcmp":   {Mode: compare.Floats, Absolute: 1.5e-6},
	"rncmp":  {Mode: compare.Floats, Absolute: 1.5e-5},
}

// UseStandardChecker sets the rule that stands in for one of testlib's checkers,
// such as "wcmp", and reports whether there is one.
func (d Draft) UseStandardChecker(name string) bool {
	rule, known := standardCheckers[name]
	if known {
		d.Rule = rule
	}
	return known
}

// Mentions reports whether a file's [OwnText] matches a pattern. It reads more than
// any settings file or checker holds, and no further.
func Mentions(path, pattern string) bool {
	data, err := userfile.ReadStart(path, 2*int64(config.LargestSettings))
	return err == nil && regexp.MustCompile(pattern).Match(OwnText(data))
}

var (
	testlibGuard = memo.Regexp(`(?m)^[ \t]*#[ \t]*ifndef[ \t]+_TESTLIB_H_\b`)
	conditional  = memo.Regexp(`(?m)^[ \t]*#[ \t]*(if|endif)`)
)

// OwnText decodes a source, and leaves out a copy of testlib.h that was pasted
// into it, which has every call that tells what a program is for.
func OwnText(source []byte) []byte {
	source = text.Decode(source)
	guard := testlibGuard().FindIndex(source)
	if guard == nil {
		return source
	}
	before, pasted := source[:guard[0]], source[guard[0]:]
	depth := 0
	for _, at := range conditional().FindAllSubmatchIndex(pasted, -1) {
		if string(pasted[at[2]:at[3]]) == "if" {
			depth++
		} else {
			depth--
		}
		if depth == 0 {
			return slices.Concat(before, pasted[at[1]:])
		}
	}
	return source
}

// IncludesTestlib is the pattern of a source that includes testlib.h.
const IncludesTestlib = `(?m)^[ \t]*#[ \t]*include[ \t]*["<]testlib\.h`

// WithTestlib adds to some headers the testlib.h at the top of the workspace whose problem
// is in dir, unless they have their own.
func WithTestlib(headers []string, dir string) []string {
	absolute, _ := filepath.Abs(dir)
	shared := filepath.Join(dir, "..", "..", "testlib.h")
	if filepath.Base(filepath.Dir(absolute)) != "problems" || userfile.Check(shared) != nil ||
		slices.ContainsFunc(headers, func(path string) bool { return filepath.Base(path) == "testlib.h" }) {
		return headers
	}
	return append(slices.Clip(headers), shared)
}

// LacksTestlib reports whether a program includes testlib.h, which is neither
// beside it nor among the system's headers.
func LacksTestlib(code lang.Code) bool {
	const header = "testlib.h"
	installed := func(dir string) bool { return userfile.Check(filepath.Join(dir, header)) == nil }
	return !slices.ContainsFunc(code.Beside, func(path string) bool { return filepath.Base(path) == header }) &&
		!installed("/usr/local/include") && !installed("/usr/include") && Mentions(code.Path, IncludesTestlib)
}

package problem

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
	"cairn/runner/compare"
)

// This file serves the loaders of formats whose programs are written with testlib.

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
func (p *Problem) UseStandardChecker(name string) bool {
	rule, known := standardCheckers[name]
	if known {
		p.Rule = rule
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
	before, pasted, depth := source[:guard[0]], source[guard[0]:], 0
	for _, at := range conditional().FindAllSubmatchIndex(pasted, -1) {
		if string(pasted[at[2]:at[3]]) == "if" {
			depth++
		} else if depth--; depth == 0 {
			return slices.Concat(before, pasted[at[1]:])
		}
	}
	return source
}

// IncludesTestlib reports whether a source file includes testlib.h.
func IncludesTestlib(path string) bool {
	return Mentions(path, `(?m)^[ \t]*#[ \t]*include[ \t]*["<]testlib\.h`)
}

// LacksTestlib reports whether a program includes testlib.h, which is neither
// beside it nor among the system's headers.
func LacksTestlib(code lang.Code) bool {
	const header = "testlib.h"
	installed := func(dir string) bool { return userfile.Check(filepath.Join(dir, header)) == nil }
	return !slices.ContainsFunc(code.Beside, func(path string) bool { return filepath.Base(path) == header }) &&
		!installed("/usr/local/include") && !installed("/usr/include") && IncludesTestlib(code.Path)
}

// Inside returns the path of a file that a package's settings name, with either
// kind of slash. It is an error if the name leads out of dir.
func Inside(dir, name string) (string, error) {
	local := strings.ReplaceAll(name, `\`, "/")
	if !filepath.IsLocal(local) {
		return "", fmt.Errorf("%q is not a path inside the package: correct it", name)
	}
	return filepath.Join(dir, local), nil
}

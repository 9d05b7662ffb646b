package problem

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/text"
)

// Conditions are what a problem says about programs besides the limits of a test.
// The zero value says nothing.
type Conditions struct {
	// Languages has the IDs of those that a solution may be in. With none, any will do.
	Languages []string
	// LargestSource bounds a solution's own files together, unless it is 0.
	LargestSource config.Size
	// Build and Checking are the least that a solution's compiler, and a checker or
	// an interactor, must be given.
	Build    config.BuildLimits
	Checking config.Limits

	// RefuseThreads is as in [runner.Job].
	RefuseThreads bool
	Writing       Writing
	// OwnFiles gives solutions and validators their files in the working folder.
	OwnFiles bool
}

// Writing says what files a solution may write.
type Writing int

// The rules on writing.
const (
	UsualScratch      Writing = iota
	NoWriting                 // it can only read
	WritingLikeOutput         // as much as it may print, if that is more than usual
)

func (c Conditions) admits(language string) bool {
	return len(c.Languages) == 0 || slices.Contains(c.Languages, language)
}

// Dialect returns a solution in the variety of its language that the problem wants.
func (p *Problem) Dialect(code lang.Code) lang.Code {
	code = p.asStated(code)
	code.PreferPyPy = p.PyPy
	// Where a problem has named files, this macro guards the lines that open them.
	code.Offline = p.InputFile != "" || p.OutputFile != ""
	// A .C may be in either language.
	onlyCpp := !p.Conditions.admits("c") || p.Included["cpp"] != "" && p.Included["c"] == ""
	if onlyCpp && cmp.Or(code.Language, "c") == "c" && filepath.Ext(code.Path) == ".C" {
		code.Language = "cpp"
	}
	return code
}

// asStated gives one of the problem's own solutions what the problem says about it,
// by whichever command and path it was named.
func (p *Problem) asStated(code lang.Code) lang.Code {
	for _, own := range append(slices.Clip(p.Solutions), Solution{Code: p.Reference}, Solution{Code: p.Brute}) {
		if filepath.Base(own.Path) != filepath.Base(code.Path) {
			continue
		}
		a, _ := os.Stat(own.Path)
		b, _ := os.Stat(code.Path)
		if os.SameFile(a, b) {
			stated := own.Code
			stated.Path, stated.Language = code.Path, cmp.Or(own.Language, code.Language)
			stated.Entry, stated.Encoding = cmp.Or(own.Entry, code.Entry), cmp.Or(own.Encoding, code.Encoding)
			return stated
		}
	}
	return code
}

// Refusal says why a solution is not admitted, or returns "".
func (c Conditions) Refusal(source *lang.Source) string {
	if !c.admits(source.Toolchain.ID) {
		return text.Safe(fmt.Sprintf("the problem does not accept this language (%s); it accepts %s", source.Toolchain.ID, strings.Join(c.Languages, ", ")))
	}
	if c.LargestSource > 0 && source.Size > int64(c.LargestSource) {
		return fmt.Sprintf("the source has %d bytes, and the problem accepts at most %s", source.Size, c.LargestSource)
	}
	return ""
}

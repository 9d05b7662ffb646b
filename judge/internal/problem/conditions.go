package problem

import (
	"fmt"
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

	// These two are as in [runner.Job].
	RefuseThreads, AnyExitStatus bool

	Writing Writing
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

// Admits reports whether a solution may be in a language.
func (c Conditions) Admits(language string) bool {
	return len(c.Languages) == 0 || slices.Contains(c.Languages, language)
}

// Refusal says why a solution is not admitted, or returns "".
func (c Conditions) Refusal(source *lang.Source) string {
	if !c.Admits(source.Toolchain.ID) {
		return text.Safe(fmt.Sprintf("the problem does not accept this language (%s); it accepts %s",
			source.Toolchain.ID, strings.Join(c.Languages, ", ")))
	}
	if c.LargestSource > 0 && source.Size > int64(c.LargestSource) {
		return fmt.Sprintf("the source has %d bytes, and the problem accepts at most %s", source.Size, c.LargestSource)
	}
	return ""
}

package lang

import (
	"path"
	"slices"
	"strings"

	"cairn/judge/internal/memo"
)

// This file says which of a folder's files are a program's data.

// MayBeData reports whether a file that is no source is kept beside a program.
func MayBeData(name string, size int64) bool {
	return size <= largestSource && !IsLeftover(name)
}

// trialFile matches what authors call the input and output that they try a program on.
var trialFile = memo.Regexp(`(?i)^(in|out)(put)?\d*\.txt$|\.(in|inp|out|ans)$`)

// IsTrialFile reports whether a file is named like a test's input or output.
func IsTrialFile(name string) bool { return trialFile().MatchString(name) }

// DataNames returns the files that a program may open in its working folder. Its
// author's trial input is not among them, lest it be read in place of a test.
func (s *Source) DataNames() []string {
	return slices.DeleteFunc(s.FileNames(), func(name string) bool {
		extension := strings.ToLower(path.Ext(name))
		return slices.Contains(s.units, name) || IsHeader(name) || IsTrialFile(name) ||
			extension == path.Ext(s.Toolchain.Source) || slices.Contains(s.Toolchain.Extensions, extension)
	})
}

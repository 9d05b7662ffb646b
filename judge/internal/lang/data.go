package lang

import "slices"

// This file serves those who put a program's folder together for [Builder.Read].

// A program's folder is read up to these bounds.
const (
	MostFiles    = mostFiles
	LargestTotal = largestTotal
)

// MayBeData reports whether a file that is no source is kept beside a program.
func MayBeData(name string, size int64) bool {
	return size <= largestSource && !leftoverFile().MatchString(name)
}

// IsGeneratedMark reports whether a file shows that a build tool filled its folder.
func IsGeneratedMark(name string) bool { return slices.Contains(generatedMarks, name) }

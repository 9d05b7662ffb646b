package polygon

import "testing"

func TestTheStandardOfASourceType(t *testing.T) {
	for sourceType, want := range map[string]string{
		"cpp.g++11": "11", "cpp.msys2-mingw64-9-g++17": "17", "cpp.gcc11-64-winlibs-g++20": "20",
		"cpp.gcc14-64-msys2-g++23": "23", "cpp.ms2017": "17", "c.gcc11": "11", "java8": "8", "java21": "21",
		"cpp.g++": "", "cpp.ms": "", "c.gcc": "", "python.3": "", "kotlin16": "", "": "",
	} {
		if got := standardOf(sourceType); got != want {
			t.Errorf("%s: got %q, want %q", sourceType, got, want)
		}
	}
}

package config

import (
	"fmt"
	"strings"
	"testing"
)

const perl = "[languages.perl]\nextensions = ['.pl']\ntool = ['perl']\nrun = ['{tool}', '{source}']\n"

func TestErrorsNameTheLineAndTheCure(t *testing.T) {
	for _, c := range []struct {
		content string
		line    int
		want    string
	}{
		// Misspelt
		{"[limits]\nmemroy = '1MB'", 2, `limits.memroy: unknown key; did you mean "memory"?`},
		{"[limits]\nTime = '1s'", 2, `did you mean "time"?`},
		{"[limits]\ntime_limit = '1s'", 2, `did you mean "time"?`},
		{"\n[limit]\ntime = '1s'", 2, `did you mean "limits"?`},
		{"[build]\nzzz = 1", 2, "the keys here are memory, time"},
		{"\nlimits = {tim = '1s'}", 2, `did you mean "time"?`},
		{"\nlimits.tim = '1s'", 2, `did you mean "time"?`},
		{"[limits]\n# tim = 1\n'tim' = '1s'", 3, `did you mean "time"?`},
		{"[languages.java]\ntime = '2s'", 2, `did you mean "time_factor"?`},
		{"[languages.pyton]\ntime_factor = 3", 1, `did you mean "python"?`},
		{"[languages.c]\nsample = '''\n[limits]\nzzz = 1\n'''\nzzz = 1", 6, "unknown key"},
		// Misplaced
		{"time = '1s'", 1, "put it below a [limits] line"},
		{"[limits]\nmode = 'all'", 2, "put it below a [scoring] line"},
		{"[limits.build]\ntime = '1s'", 1, "write [build]"},
		// Units
		{"[limits]\ntime = 1", 2, "1 has no unit"},
		{"[limits]\ntime = 1.5", 2, "1.5 has no unit"},
		{"[limits]\nmemory = '32'  # 1MB = 1024KB", 2, "32 has no unit"},
		{"[languages.java]\nmemory_allowance = 96", 2, "96 has no unit"},
		{"[cache]\nsize = '2 parsecs'", 2, "unknown unit"},
		// Syntax
		{"[limits]\ntime = 1s", 2, `write "1s"`},
		{"[limits]\nmemory = 32 MB # enough", 2, `write "32 MB"`},
		{"[limits]\ntime = 0.5s", 2, `write "0.5s"`},
		{"[scoring]\nmode = share", 2, `write "share"`},
		{"[limits]\ntime = “1s”", 2, "straight quotes"},
		{"[limits]\ntime = '1s'\ntime = '2s'", 3, "already"},
		// Types and ranges
		{"[limits]\nthreads = '4'", 2, "whole number"},
		{"[limits]\nthreads = 0", 2, "whole number"},
		{"[limits]\ntime = true", 2, "with a unit"},
		{"[limits]\ntime = ['1s']", 2, "with a unit"},
		{"[scoring]\ntotal = 0", 2, "positive number"},
		{"[scoring]\ntotal = nan", 2, "positive number"},
		{"[scoring]\nmode = 'some'", 2, "unknown mode"},
		{"limits = 5", 1, "this is a table"},
		{"[[limits]]\ntime = '1s'", 1, "this is a table"},
		{"languages = ['go']", 1, "this is a table"},
		{"[[languages]]\nname = 'go'", 1, "this is a table"},
		{"[languages]\ngo = false", 2, "this is a table"},
		{"[languages.c]\nbuild = 'gcc'", 2, "must be a list"},
		{"[languages.c]\nname = 1", 2, "text in quotes"},
		{"[languages.c]\ntime_factor = '2'", 2, "number without quotes"},
		{"[languages.c]\ntime_factor = 0", 2, "more than 0"},
		{"[languages.c]\nmemory_factor = nan", 2, "more than 0"},
		// Languages
		{"[languages.c]\nrun = []", 2, "must not be empty"},
		{"[languages.c]\nbuild = ['gcc -O2 main.c']", 2, "each word"},
		{"[languages.c]\nrun = ['{exe}']", 2, "unknown placeholder {exe}"},
		{"[languages.c]\nrun = ['{program+1}']", 2, "are numbers"},
		{"[languages.c]\nsource = '../main.c'", 2, "plain file name"},
		{"[languages.c]\nkind = 'c'", 2, "must be go, java"},
		{"[languages.c]\nlink = ['ld', '-s']", 2, "link step"},
		{"[languages.c]\ntool = ['gcc -O2']", 2, "options go in build"},
		{"[languages.c]\ntool = ['~/bin/gcc']", 2, "absolute path"},
		{"[languages.c]\nenv = ['DEBUG']", 2, "NAME=value"},
		{"[languages.c]\nextensions = ['*.c']", 2, "match no file"},
		{"\n[languages.c]\ntool = []", 2, "needs the key tool"},
		{"[languages.go]\nlink = []", 1, "both build and link"},
		{"[languages.ruby]\nextensions = ['.rb']", 1, "needs extensions"},
		{perl + "[languages.prolog]\nextensions = ['PL']\nrun = ['swipl']", 6, "belongs to perl too"},
	} {
		path := write(t, c.content)
		_, _, err := Default().Read(path)
		if err == nil || !strings.HasPrefix(err.Error(), fmt.Sprintf("%s:%d: ", path, c.line)) ||
			!strings.Contains(err.Error(), c.want) {
			t.Errorf("%q:\ngot %v\nwant line %d and %q", c.content, err, c.line, c.want)
		}
	}
}

func TestPlacesInAnotherKindOfFile(t *testing.T) {
	var into struct {
		Title  string `toml:"title"`
		Input  string `toml:"input"`
		Limits Limits `toml:"limits"`
	}
	for content, line := range map[string]int{
		"\ninput = 'n'":                            2,
		"input = '''n\nm'''":                       1,
		"input = \"\"\"\nn\n\"\"\"":                2,
		"title = '''\ninput = 1\n'''\ninput = 'n'": 4,
	} {
		path := write(t, content)
		file, err := ReadFile(path, "", &into)
		if err != nil {
			t.Fatal(err)
		}
		if got, want := file.PlaceInText("input", 1).String(), fmt.Sprintf("%s:%d", path, line); got != want ||
			!file.Has("input") || file.Has("limits") {
			t.Errorf("%q: got %s, want %s", content, got, want)
		}
	}
	if _, err := ReadFile(write(t, "[limits]\ntitle = 'x'"), "", &into); err == nil ||
		!strings.Contains(err.Error(), "top of the file") {
		t.Errorf("got %v", err)
	}
}

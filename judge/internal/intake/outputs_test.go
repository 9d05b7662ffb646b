package intake

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOutputs(t *testing.T) {
	const moodle = "d.zip/Ann Lee_7_assignsubmission_file/"
	// A submission is its contestant, each staged file with its content, and "?" for each doubt.
	for name, test := range map[string]struct {
		files            fixture
		path, pick, want string
	}{
		"a zip":            {files("s/ann/maze.zip/x/1.OUT=a s/ann/maze.zip/x/big/1.txt=c"), "s", "", "ann 0=a 2=c"},
		"a zip each":       {files("c/ann_maze.zip/1.out=a c/bo_maze.zip/maze2.out=b"), "c", "", "ann 0=a | bo 1=b"},
		"loose":            {files("ann/1.out=a ann/2.out.txt=b ann/2.in=in"), "ann", "maze", "ann 0=a 1=b"},
		"one's folders":    {files("ann/output/1.out=a ann/big/1.out=c"), "ann", "maze", "ann 0=a 2=c"},
		"by problem":       {files("c/maze/ann/1.out=a c/maze/bo/1.out=b"), "c", "", "ann 0=a | bo 0=b"},
		"Moodle":           {fixture{moodle + "1.out=a", moodle + "o.zip/2.txt=b"}, "d.zip", "maze", "Ann Lee 0=a 1=b"},
		"Canvas":           {files("c/ann_11_20_1-1.out=a c/bo_12_21_2.out=b"), "c", "maze", "ann 0=a | bo 1=b"},
		"a browser's copy": {fixture{"s/ann/maze/2 (1).out=b"}, "s", "", "ann 1=b"},
		"after the input": {files("s/ann/maze/1.in.out=a s/ann/maze/2.in.txt=in s/bo/maze/t1.in.out=a"), "s", "",
			"ann 0=a | bo ?"},
		"twice the same":   {files("s/ann/maze/1.out=a s/ann/maze/1.txt=a"), "s", "", "ann 0=a"},
		"two that differ":  {files("s/ann/maze/1.out=a s/ann/maze/1.txt=b s/ann/maze/2.out=b"), "s", "", "ann 1=b ? ?"},
		"a link in a zip":  {files("s/ann/maze.zip/1.out>2.out s/ann/maze.zip/2.out=b"), "s", "", "ann 1=b ?"},
		"damaged":          {files("s/ann/maze.zip/1.out=CORRUPT s/ann/maze.zip/2.out=b"), "s", "", "ann 1=b ?"},
		"a spare":          {files("s/ann/maze/1.out=a s/ann/maze/9.out=x s/ann/maze/notes.txt=x"), "s", "", "ann 0=a"},
		"another ending":   {files("s/ann/maze/1.out=a s/ann/maze/2.rtf=b"), "s", "", "ann 0=a ?"},
		"no problem named": {files("s/ann/1.out=a s/bo/maze/1.out=b s/bo/2.out=x"), "s", "", "ann ? | bo 0=b"},
		"another's trial":  {files("s/ann/nim/1.out=a s/bo/maze/1.out=b"), "s", "", "bo 0=b"},
	} {
		t.Run(name, func(t *testing.T) {
			test.files.write(t)
			f := finder(t, test.pick)
			names := [][]string{{"1.out"}, {"2.out"}, {"big/1.out"}}
			f.Problems = append(f.Problems, Problem{ID: "maze", Outputs: names})
			if test.pick == "" {
				f.Selected = append(f.Selected, "maze")
			}
			batch, err := f.Find(t.Context(), []string{test.path})
			if err != nil {
				t.Fatal(err)
			}
			var found []string
			for _, s := range batch.Submissions {
				line := s.Contestant
				staged, _ := os.ReadDir(s.Path)
				for _, file := range staged {
					content, _ := os.ReadFile(filepath.Join(s.Path, file.Name()))
					line += fmt.Sprintf(" %s=%s", file.Name(), content)
				}
				found = append(found, line+strings.Repeat(" ?", len(s.Doubts)))
			}
			if got := strings.Join(found, " | "); got != test.want {
				t.Errorf("found %s, want %s; skipped %v", got, test.want, batch.Skipped)
			}
		})
	}
}

package submission

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cairn/judge/internal/config"
)

func TestFind(t *testing.T) {
	for name, test := range map[string]struct{ files, paths, found, skipped string }{
		"natural order": {
			"s/u10/nim.c s/u9/nim.go s/u9/1.py", "s",
			"u9 1 python s/u9/1.py, u9 nim go s/u9/nim.go, u10 nim c s/u10/nim.c", ""},
		"any case":                {"s/a/NIM.CPP", "s", "a nim cpp s/a/NIM.CPP", ""},
		"source beats executable": {"s/a/nim s/a/src/nim.c", "s", "a nim c s/a/src/nim.c", "s/a/nim"},
		"shallow beats deep":      {"s/a/nim.py s/a/bak/nim.c", "s", "a nim python s/a/nim.py", "s/a/bak/nim.c"},
		"then the first name":     {"s/a/nim.py s/a/nim.c", "s", "a nim c s/a/nim.c", "s/a/nim.py"},
		"IDs with a dot":          {"s/a/1.2 s/b/1.2.c s/c/1", "s", "a 1.2 executable s/a/1.2, b 1.2 c s/b/1.2.c, c 1 executable s/c/1", ""},
		"folder of a contestant":  {"s/a/old/nim.c", "s/a/old", "a nim c s/a/old/nim.c", ""},
		"through a link":          {"s/a/old/nim.c link>s", "link/a/old", "a nim c link/a/old/nim.c", ""},
		"outside solutions":       {"late/a/nim.c late/nim.c", "late", "a nim c late/a/nim.c, late nim c late/nim.c", ""},
		"paths that overlap":      {"s/a/nim.c s/a/.git/x", "s s/a s", "a nim c s/a/nim.c", "s/a/.git"},
		"link not named":          {"x.c s/a/nim.c>../../x.c", "s", "", "s/a/nim.c"},
		"link named":              {"x.c s/a/nim.c>../../x.c", "s s/a/nim.c", "a nim c s/a/nim.c", ""},
		"linked folder named":     {"s/b/nim.c s/a>b", "s s/a", "a nim c s/a/nim.c, b nim c s/b/nim.c", ""},
		"problem not picked":      {"s/a/other.c", "s", "", "s/a/other.c"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			for file := range strings.FieldsSeq(test.files) {
				path, target, isLink := strings.Cut(file, ">")
				err := os.MkdirAll(filepath.Dir(path), 0o755)
				if isLink {
					err = errors.Join(err, os.Symlink(target, path))
				} else {
					err = errors.Join(err, os.WriteFile(path, nil, 0o644))
				}
				if err != nil {
					t.Fatal(err)
				}
			}
			ids := []string{"1", "1.2", "nim", "other"}
			finder := Finder{Solutions: "s", Problems: ids, Selected: ids[:3], Languages: config.Default().Languages}
			submissions, skips, err := finder.Find(strings.Fields(test.paths))
			var found, skipped []string
			for _, s := range submissions {
				found = append(found, fmt.Sprintf("%s %s %s %s", s.Contestant, s.Problem, s.Language.ID, s.Path))
			}
			for _, s := range skips {
				skipped = append(skipped, s.Path)
			}
			if err != nil || strings.Join(found, ", ") != test.found || strings.Join(skipped, " ") != test.skipped {
				t.Errorf("found %q and skipped %q (%v)\nwant %q and %q", found, skips, err, test.found, test.skipped)
			}
		})
	}
}

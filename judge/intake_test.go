package main

import (
	"archive/zip"
	"bytes"
	"strings"
	"testing"
)

func zipped(t *testing.T, content files) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for name, data := range content {
		to, err := w.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		to.Write([]byte(data))
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestDownloadIsGradedFromItsZips(t *testing.T) {
	t.Parallel()
	need(t, "auto", "c", "python")
	const (
		ann = "Ann Lee_1_assignsubmission_file/"
		bo  = "Bo Ek_2_assignsubmission_file/"
		cy  = "Cy Fu_3_assignsubmission_file/"
	)
	dir := sumWorkspace(t, files{"class.zip": zipped(t, files{
		ann + "hw.zip": zipped(t, files{
			"hw/main.c": "#include \"add.h\"\nint main(void) { add(); }", "hw/add.h": "void add(void);",
			"hw/draft.c": "void add(void) { unfinished",
			"hw/add.c":   "#include <stdio.h>\n#include \"add.h\"\nvoid add(void) { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", a + b); }",
		}),
		bo + "start.py": "import adder", bo + "adder.py": "print(0)",
		bo + "adder (1).py": "print(sum(map(int, input().split())))",
		cy + "hw.zip":       "PK",
	})})
	var got []string
	r := gradeIn(t, dir, "class.zip")
	for _, result := range r.Results {
		got = append(got, result.Contestant+" "+result.Verdict.String()+" "+result.Source)
	}
	for _, file := range r.Skipped {
		got = append(got, file.Path)
	}
	want := []string{"Ann Lee AC class.zip/" + ann + "hw.zip/hw/main.c", "Bo Ek AC class.zip/" + bo + "start.py",
		"class.zip/" + ann + "hw.zip/hw/draft.c", "class.zip/" + bo + "adder.py", "class.zip/" + cy + "hw.zip"}
	if strings.Join(got, "\n") != strings.Join(want, "\n") {
		t.Errorf("got %q\nwant %q", got, want)
	}
	sources := strings.Join(r.Results[0].Sources, " ")
	if len(r.Results[0].Sources) != 3 || !strings.Contains(sources, "class.zip/"+ann+"hw.zip/hw/add.h") {
		t.Errorf("the files that were graded are %q", sources)
	}
}

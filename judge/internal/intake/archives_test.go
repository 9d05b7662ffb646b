package intake

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"strings"
	"testing"
)

// tarred returns a tar.gz of files written as "path=content".
func tarred(t *testing.T, files ...string) string {
	var b bytes.Buffer
	zipped := gzip.NewWriter(&b)
	w := tar.NewWriter(zipped)
	for _, file := range files {
		name, content, _ := strings.Cut(file, "=")
		if err := w.WriteHeader(&tar.Header{Name: name, Size: int64(len(content))}); err != nil {
			t.Fatal(err)
		}
		w.Write([]byte(content))
	}
	w.Close()
	zipped.Close()
	return b.String()
}

func TestOtherArchives(t *testing.T) {
	work, bomb := tarred(t, "hw/nim.py=a"), tarred(t, "nim.py="+strings.Repeat("\n", 6<<20))
	deep := work
	for range deepestZip {
		deep = tarred(t, "hw.tgz="+deep)
	}
	runSiteTests(t, map[string]siteTest{
		"one each": {paths: "d", want: "al nim:a | bo bash-game:b | cy nim:a", files: fixture{
			"d/al.tar.gz=" + work, "d/bo_B.TGZ=" + tarred(t, "main.py=b"), "d/cy/renamed.zip=" + work}},
		"a download": {paths: "d.tar.gz", want: "al@x.edu=al@x.edu nim:a", skipped: "earlier attempt", files: fixture{
			"d.tar.gz=" + tarred(t, "al@x.edu/1_hw.tgz="+bomb, "al@x.edu/2_hw.tgz="+work)}},
		"Canvas's second": {paths: "d", want: "al=7 nim:new", skipped: "earlier copy", files: fixture{
			"d/al_7_20_hw.tar.gz=" + work, "d/al_7_21_hw.tar-1.gz=" + tarred(t, "nim.py=new")}},
		"bombs": {paths: "d", want: "al nim? | bo nim? | cy nim:a", skipped: "zip bomb | zip bomb", files: fixture{
			"d/al.tgz=" + bomb, "d/bo.zip/hw.tgz=" + bomb, "d/cy.tgz=" + work}},
		"too deep": {paths: "d", want: "al nim? | bo nim:a", skipped: "3 deep", files: fixture{
			"d/al.tgz=" + deep, "d/bo.tgz=" + work}},
		"parts": {paths: "d", want: "al nim?", skipped: "several parts", files: files("d/al/nim.7z.001=7z")},
	})
}

func TestAnArchiveInOnePersonsFolder(t *testing.T) {
	fixture{"al/nim.zip/main.py=1", "al/B.tgz=" + tarred(t, "main.py=1")}.write(t)
	batch, err := finder(t, "").FindInFolder(t.Context(), "al", "al")
	if err != nil || len(batch.Submissions) != 2 || batch.Skipped != nil {
		t.Errorf("%+v, %v", batch, err)
	}
}

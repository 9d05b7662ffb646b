package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestDeepSettingsAreRefused(t *testing.T) {
	const deep = "2: this is nested more than 32 levels"
	for content, want := range map[string]string{
		"x = " + strings.Repeat("{a=", 8000):                                     deep,
		"x = " + strings.Repeat("[", 8000):                                       deep,
		"x = " + strings.Repeat("{b=1,a.a.a.a=", 9):                              deep,
		"a" + strings.Repeat(`."a"`, 8000) + " = 1":                              deep,
		"[a" + strings.Repeat(" . a", 8000) + "]":                                deep,
		"['" + strings.Repeat("a", 300) + "']":                                   "2: a key is longer than 256 bytes",
		"x = {" + strings.Repeat("a", 300) + " = 1}":                             "2: a key is longer than 256 bytes",
		"x = [" + strings.Repeat("[1.5], {a.b = 1},", 99) + "]":                  "x: unknown key",
		"x = ['" + strings.Repeat("[.", 300) + "'] # " + strings.Repeat("{", 99): "x: unknown key",
	} {
		if _, _, err := Default().Read(write(t, "\n"+content)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.40s: got %v, want %s", content, err, want)
		}
	}
}

func TestSettingsInACodePage(t *testing.T) {
	const gbk, shiftJIS = "\xcf\xc8\xca\xd6", "\x95\x5c" // the second ends in a backslash
	weights := func(key string) string { return "[weights]\n\"" + key + "\" = 2\n" }
	stated := Default()
	stated.Encoding = "gbk"
	for _, c := range []struct {
		over          Config
		content, want string
	}{
		{Default(), "# " + gbk + "\n" + weights("先手"), "先手"},
		{stated, "# " + gbk + "\n" + weights("先手"), "先手"},
		{stated, weights(gbk), "先手"},
		{Default(), "encoding = 'gbk'\n" + weights(gbk), "先手"},
		{stated, "encoding = 'shift_jis'\n" + weights(shiftJIS), "表"},
		{Default(), weights("a") + "[languages.c]\nname = '" + gbk + "'", "a"},
	} {
		got, err := c.over.InWorkspace(write(t, c.content))
		if _, found := got.Weights[c.want]; !found {
			t.Errorf("%q: got %v, %v", c.content, got.Weights, err)
		}
	}
	for _, content := range []string{weights(gbk), weights(shiftJIS), "[languages.c]\nenv = ['A=" + gbk + "']",
		"a\x00=\x001\x00"} {
		path := write(t, content)
		if _, _, err := Default().Read(path); !strings.Contains(fmt.Sprint(err), path) ||
			!strings.Contains(fmt.Sprint(err), "--encoding") {
			t.Errorf("%q: got %v", content, err)
		}
	}
}

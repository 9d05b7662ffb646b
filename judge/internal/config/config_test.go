package config

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
)

func write(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.toml")
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func load(t *testing.T, content string) Config {
	t.Helper()
	c, _, err := Default().Read(write(t, content))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestTheTemplateStatesTheDefaults(t *testing.T) {
	for _, content := range []string{Template, ""} {
		got := load(t, content)
		got.StatedLimits = Limits{}
		if !reflect.DeepEqual(got, Default()) {
			t.Errorf("got %+v, want %+v", got, Default())
		}
	}
	if root, err := os.ReadFile("../../../config.toml"); err != nil || string(root) != Template {
		t.Errorf("copy template.toml to the root's config.toml (%v)", err)
	}
	if want := (Limits{Duration(time.Second), 32 << 20, 64 << 20, 64}); Default().Limits != want {
		t.Errorf("the default limits are %+v", Default().Limits)
	}
}

func TestOnlyAMissingFileIsOptional(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "config.toml")
	if got, _, err := Default().Read(path); err != nil || !reflect.DeepEqual(got, Default()) {
		t.Errorf("got %+v and %v", got, err)
	}
	if err := os.Symlink("nothing", path); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{path, dir} {
		if _, _, err := Default().Read(path); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func TestSettingsGoOverTheDefaults(t *testing.T) {
	want := Default()
	want.Limits.Time, want.Limits.Threads = Duration(2*time.Second), 8
	want.Scoring = Scoring{Mode: Share, Total: 2.5}
	want.Build.Memory, want.Setter.Output, want.CacheSize = 2<<30, 1<<20, 5<<30
	got := load(t, `cache.size = "5GB"
scoring = {mode = "share", total = 2.5}
[limits]
time = "2s"
threads = 8
[build]
memory = "2GB"
[setter]
output = "1MB"`)
	want.StatedLimits = Limits{Time: want.Limits.Time, Threads: 8}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := (Limits{Time: 1, Output: 1}).Over(Limits{2, 2, 2, 2}); got != (Limits{1, 2, 1, 2}) {
		t.Errorf("got %+v", got)
	}
	if got := (Scoring{Total: 5}).Over(want.Scoring); got != (Scoring{Mode: Share, Total: 5}) {
		t.Errorf("got %+v", got)
	}
}

func TestEncodings(t *testing.T) {
	wide := func(order binary.AppendByteOrder, text string) string {
		var data []byte
		for _, unit := range utf16.Encode([]rune(text)) {
			data = order.AppendUint16(data, unit)
		}
		return string(data)
	}
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	for name, encode := range map[string]func(string) string{
		"CRLF":     crlf,
		"CR":       strings.NewReplacer("\n", "\r").Replace,
		"BOM":      func(s string) string { return "\ufeff" + s },
		"UTF-16LE": func(s string) string { return wide(binary.LittleEndian, "\ufeff"+crlf(s)) },
		"UTF-16BE": func(s string) string { return wide(binary.BigEndian, "\ufeff"+s) },
		"GBK":      strings.NewReplacer("内存", "\xc4\xda\xb4\xe6").Replace,
	} {
		const content = "[limits]\n# 内存\nmemory = \"7MB\"\n"
		if got := load(t, encode(content)).Limits.Memory; got != 7<<20 {
			t.Errorf("%s: got %s", name, got)
		}
		if _, _, err := Default().Read(write(t, encode(content+"tim = 1\n"))); err == nil ||
			!strings.Contains(err.Error(), "config.toml:4: ") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

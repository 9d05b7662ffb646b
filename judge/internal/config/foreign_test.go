package config

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAnotherToolsFileIsToldFromAFaultyOne(t *testing.T) {
	const hugo = "baseURL = 'x'\ntitle = 'y'\ntimeout = '9s'\n[languages.cs]\nweight = 1\n[build]\nwriteStats = true\n" +
		"[[menu.main]]\nname = 'z'\n[caches.images]\ndir = 'd'"
	for content, want := range map[string]bool{
		hugo: true,
		"[build]\ntarget = 'x'\n[alias]\nb = 'build'": true,
		"[server]\nport = 1":                          true,

		"":                                       false,
		"[limts]\ntme = '2s'":                    false,
		"time = '2s'":                            false,
		"[contest]\nmemory = '2MB'":              false,
		"[cache]\nsze = '1GB'":                   false,
		"title = 'x'\n[scoring]\nmode = 'share'": false,
		"title = 'x'\n[languages.cpp]\nbuld = []": false,
		"title = 'x'\n[languages.zig]\nrun = []":  false,
		"[limits\n":                               false,
	} {
		path := filepath.Join(t.TempDir(), "config.toml")
		os.WriteFile(path, []byte(content), 0o666)
		if got := IsForeign(path); got != want {
			t.Errorf("%q: got %v", content, got)
		}
	}
}

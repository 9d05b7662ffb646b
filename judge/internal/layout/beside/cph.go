package beside

import (
	"cmp"
	"context"
	"crypto/md5"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
)

// This file reads what CPH, the Competitive Programming Helper for VS Code, keeps.

type cphProblem struct {
	Interactive       bool
	TimeLimit         float64 // in milliseconds
	MemoryLimit       float64 // in megabytes
	Local             bool    // it came from no site, and its limits are CPH's placeholders
	CustomCheckerPath string
	Tests             []struct{ Input, Output string }
}

// findCPH returns the source's file, or "". That is named for the source and the hash of
// its full path, so in a folder that was moved, the newest with the right name serves.
func (l *loader) findCPH() (found string) {
	dir, start := filepath.Join(l.Dir, ".cph"), "."+filepath.Base(l.source)+"_"
	l.Loose.Folders = append(l.Loose.Folders, dir)
	full, _ := filepath.Abs(l.source)
	exact := fmt.Sprintf("%s%x.prob", start, md5.Sum([]byte(full)))
	entries, _ := os.ReadDir(dir)
	var newest time.Time
	for _, entry := range entries {
		name := entry.Name()
		info, err := entry.Info()
		switch {
		case name == exact:
			return filepath.Join(dir, name)
		case err != nil, len(name) != len(exact), !strings.HasPrefix(name, start), filepath.Ext(name) != ".prob":
		case found == "" || info.ModTime().After(newest):
			found, newest = filepath.Join(dir, name), info.ModTime()
		}
	}
	return found
}

func (l *loader) readCPH(ctx context.Context, store *cache.Cache) error {
	const largest = 64 << 20
	path := l.findCPH()
	if path == "" {
		return nil
	}
	l.LoadedFrom = append(l.LoadedFrom, path)
	data, err := config.ReadSettings(path, largest)
	if err != nil {
		return err
	}
	var p cphProblem
	if err := json.Unmarshal(data, &p); err != nil {
		return fault.Of(path, "is not as CPH writes it (%v)", err).WithFix("save the tests in CPH again, or remove it")
	}
	if !p.Local {
		l.Limits = l.Limits.Over(SiteLimits(p.TimeLimit, p.MemoryLimit))
	}
	if p.Interactive {
		l.Loose.WantsInteractor = cmp.Or(l.Loose.WantsInteractor, path)
	}
	if strings.TrimSpace(p.CustomCheckerPath) != "" {
		l.Loose.WantsChecker = path
	}
	dir, err := store.Dir(ctx, "cph", cache.KeyOf(string(data)), func(dir string) (err error) {
		for i, test := range p.Tests {
			err = cmp.Or(err, os.WriteFile(filepath.Join(dir, fmt.Sprint(i+1, ".in")), []byte(test.Input), 0o644),
				os.WriteFile(filepath.Join(dir, fmt.Sprint(i+1, ".ans")), []byte(test.Output), 0o644))
		}
		return err
	})
	for i, test := range p.Tests {
		if number := fmt.Sprint(i + 1); test.Input+test.Output != "" {
			l.add("cph/"+number, filepath.Join(dir, number+".in"), answerIn(dir, number+".ans"), sure)
		}
	}
	return err
}

// SiteLimits reads limits as Competitive Companion gives them. One that is out of range is not set.
func SiteLimits(milliseconds, megabytes float64) (limits config.Limits) {
	limits.Time.Set(fmt.Sprintf("%.0fms", milliseconds))
	limits.Memory.Set(fmt.Sprintf("%.0fMB", megabytes))
	return limits
}

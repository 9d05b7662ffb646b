package lemon

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
	"cairn/runner/compare"
)

// This file serves a contest with no settings, where each folder in data/ is a problem.

func (c *Contest) folders() (tasks []task, err error) {
	names, err := listing.Names(c.Data)
	slices.SortFunc(names, text.NaturalCompare)
	for _, name := range append([]string{"."}, names...) {
		folder := filepath.Join(c.Data, name)
		if target, _ := os.Readlink(folder); target != "" {
			return nil, fault.Of(folder, "is a link to %s", target).WithFix("put a copy in its place")
		}
		if name != "." && userfile.IsFolder(folder) {
			tasks = append(tasks, task{name: name})
		}
	}
	if err == nil && len(tasks) == 0 {
		err = fault.Of(c.Data, "holds no problem").WithFix("put each problem's tests in a folder of its name there")
	}
	return tasks, err
}

// Complete gives one of the contest's problems that states no settings those that
// LemonLime gives a new task, but for the workspace's limits.
func (c *Contest) Complete(p *problem.Problem, languages config.Languages) {
	if filepath.Dir(p.Dir) != c.Data || p.Places.Settings().File != p.Dir {
		return
	}
	p.Rule, p.Scoring.Mode = compare.Rule{Mode: compare.TokensByLine}, config.Share
	streams := "standard input and output"
	if p.Interactor == nil && c.opensFiles(p.ID, languages) {
		p.InputFile, p.OutputFile = p.ID+".in", p.ID+".out"
		streams = p.InputFile + " and " + p.OutputFile
	}
	p.Warnings = append(p.Warnings, p.Dir+" has no settings, so it gets the workspace's limits and, going by the "+
		"contestants' sources, "+streams+"; to state others, add problem.toml there")
}

// opensFiles reports whether at least half of the sources for a problem name its input file.
func (c *Contest) opensFiles(id string, languages config.Languages) bool {
	lead := 0
	contestants, _ := listing.Names(c.Sources)
	for _, contestant := range contestants {
		own := filepath.Join(c.Sources, contestant)
		for _, folder := range []string{own, filepath.Join(own, id)} {
			names, _ := listing.Names(folder)
			for _, name := range names {
				extension := filepath.Ext(name)
				if extension == "" || !strings.EqualFold(name, id+extension) || languages.ForFile(name) == nil {
					continue
				}
				source, _ := userfile.ReadStart(filepath.Join(folder, name), int64(config.LargestSettings))
				if bytes.Contains(text.Decode(source), []byte(id+".in")) {
					lead++
				} else {
					lead--
				}
			}
		}
	}
	return lead >= 0
}

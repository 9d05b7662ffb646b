package export

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
)

// This file puts several problems together.

var notInShortName = memo.Regexp(`[^a-z0-9]+`)

// ShortName returns a name with only the characters that a package's may have.
func ShortName(name string) string {
	return notInShortName().ReplaceAllString(strings.ToLower(name), "")
}

// Contest returns one package that holds others, and the folder of each in it.
// For students that is a workspace.
func (e *Exporter) Contest(name string, problems []*Package) (whole *Package, folders []string, err error) {
	type entry struct {
		ID    string  `yaml:"id"`
		Label string  `yaml:"label"`
		Name  string  `yaml:"name"`
		Time  float64 `yaml:"time_limit,omitempty"`
	}
	var entries []entry
	d := &draft{Exporter: e, Package: &Package{files: map[string]file{}}}
	owners := map[string]string{}
	for i, p := range problems {
		folder := cmp.Or(ShortName(p.ID), ShortName(text.Letters(i)))
		if e.Target == Samples {
			folder = "problems/" + p.ID
		}
		if other := owners[folder]; other != "" {
			return nil, nil, fmt.Errorf("%s and %s would both be in the folder %s: rename one", other, p.ID, folder)
		}
		owners[folder] = p.ID
		for inside, f := range p.files {
			d.files[folder+"/"+inside] = f
		}
		folders = append(folders, folder)
		entries = append(entries, entry{folder, text.Letters(i), p.Title, time.Duration(p.Limits.Time).Seconds()})
	}
	if e.Target != Samples {
		d.addYAML("problems.yaml", entries)
		// DOMjudge requires both times. One far ahead shows the problems to nobody until it is set.
		start := time.Date(2099, 1, 1, 0, 0, 0, 0, time.UTC)
		d.addYAML("contest.yaml", map[string]any{
			"id": cmp.Or(ShortName(name), "contest"), "name": name, "start_time": start, "duration": "5:00:00",
		})
	}
	return d.Package, folders, cmp.Or(d.errs...)
}

// Package lemon loads the contests of LemonLime and Cena. One settings file describes
// all of a contest's tasks, whose files lie anywhere in data/. A task's folder is taken
// to be data/<the name of its source>, which need not exist.
package lemon

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/userfile"
)

// A Contest is a folder with tests and contestants' sources.
type Contest struct {
	Data, Sources string // folders
	// settings has the .cdf or dataconf.xml. A contest may have none, and more is a fault.
	settings []string
}

// Find returns the contest in a folder, or nil.
func Find(dir string) *Contest {
	c := &Contest{Data: filepath.Join(dir, "data"), Sources: filepath.Join(dir, "source")}
	if !userfile.IsFolder(c.Data) {
		return nil
	}
	names, _ := listing.Names(dir)
	for _, name := range names {
		if strings.EqualFold(path.Ext(name), ".cdf") {
			c.settings = append(c.settings, filepath.Join(dir, name))
		}
	}
	if c.settings == nil && listing.Has(c.Data, cenaName) {
		c.settings, c.Sources = []string{filepath.Join(c.Data, cenaName)}, filepath.Join(dir, "src")
	}
	if c.settings == nil && !userfile.IsFolder(c.Sources) {
		return nil
	}
	return c
}

// HasSettings reports whether a file describes the tasks.
func (c *Contest) HasSettings() bool { return c.settings != nil }

// The bounds on a settings file. A .cdf holds every contestant's results too.
const (
	largestSettings = config.Size(32 << 20)
	mostTasks       = 100
)

// tasks returns those in the settings, or with none, one with just a name for each folder.
func (c *Contest) tasks() (tasks []task, err error) {
	switch {
	case !c.HasSettings():
		return c.folders()
	case len(c.settings) > 1:
		return nil, fault.Of(c.settings[0], "and %s both describe the contest", c.settings[1]).WithFix("move one away")
	case filepath.Base(c.settings[0]) == cenaName:
		tasks, err = readCena(c.settings[0])
	default:
		tasks, err = readLemon(c.settings[0])
	}
	if err != nil {
		return nil, err
	}
	if len(tasks) == 0 || len(tasks) > mostTasks {
		return nil, fault.Of(c.settings[0], "has %d tasks, and needs from 1 to %d", len(tasks), mostTasks)
	}
	for i, t := range tasks {
		clashes := func(other task) bool { return strings.EqualFold(other.name, t.name) }
		if slices.ContainsFunc(tasks[:i], clashes) || !listing.IsFileName(t.name) {
			return nil, fault.In(c.settings[0], "the task %q has the source name %q", t.title, t.name).
				WithFix("give each task a plain file name of its own")
		}
	}
	return tasks, nil
}

// IDs returns the names of the contest's tasks.
func (c *Contest) IDs() (ids []string, err error) {
	tasks, err := c.tasks()
	for _, t := range tasks {
		ids = append(ids, t.name)
	}
	return ids, err
}

// Placement returns the contest's rule on where work lies. Given a path in a
// contestant's folder, it returns the tasks that take the file.
func (c *Contest) Placement(languages config.Languages) func(name string) []string {
	tasks, _ := c.tasks() // IDs reports a fault
	// A place that ends in "." takes any source, and one that ends in "/" any file.
	places := map[string][]string{}
	add := func(t task, place string) {
		place = strings.ToLower(place)
		if !slices.Contains(places[place], t.name) {
			places[place] = append(places[place], t.name)
		}
	}
	for _, t := range tasks {
		for _, name := range t.workNames() {
			if !t.inFolder {
				add(t, name)
			}
			if t.inFolder || !c.HasSettings() {
				add(t, t.name+"/"+name)
			}
		}
		if listing.Has(filepath.Join(c.Data, t.name), "problem.toml") { // which may ask for outputs
			add(t, t.name+"/")
		}
	}
	return func(name string) []string {
		name = strings.ToLower(name)
		ids := slices.Concat(places[name], places[path.Dir(name)+"/"])
		// Both judges know BASIC, so such a program must not pass for nothing.
		if extension := path.Ext(name); extension == ".bas" || extension != "" && languages.ForFile(name) != nil {
			ids = append(ids, places[strings.TrimSuffix(name, extension)+"."]...)
		}
		return ids
	}
}

// workNames returns the names of the files that a contestant hands in, a source's up to its dot.
func (t task) workNames() (names []string) {
	if !t.outputOnly {
		return []string{t.name + "."}
	}
	for _, s := range t.subtasks {
		for _, input := range s.inputs {
			names = append(names, t.outputName(input))
		}
	}
	return names
}

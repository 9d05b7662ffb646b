package cms

import (
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/layout/loading"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/userfile"
)

// This file reads contest.yaml.

// ContestTasks returns the names of the tasks that a folder's contest.yaml lists, if it
// is CMS's. Other formats' files of that name have no such key.
func ContestTasks(dir string) (names []string, err error) {
	path := filepath.Join(dir, "contest.yaml")
	if !loading.Mentions(path, `(?m)^(tasks|problemi)\s*:`) {
		return nil, nil
	}
	written, err := readMapping(loading.NewDraft(dir, ""), path)
	if err != nil {
		return nil, err
	}
	for _, key := range []string{"tasks", "problemi"} {
		if written[key] == nil {
			continue
		}
		for _, item := range itemsOf(written[key]) {
			if !listing.IsFileName(item.Value) || !userfile.IsFolder(filepath.Join(dir, item.Value)) {
				return nil, fault.At(fault.Place{File: path, Line: item.Line},
					"the task %q has no folder beside this file: add it, or remove the task", item.Value)
			}
			names = append(names, item.Value)
		}
	}
	return names, nil
}

// admitContestLanguages narrows a task's languages to those of the contest that lists it.
func (l *loader) admitContestLanguages() error {
	dir := filepath.Join(l.Dir, "..")
	path := filepath.Join(dir, "contest.yaml")
	if l.OutputOnly || !loading.Mentions(path, `(?m)^languages\s*:`) {
		return nil
	}
	if tasks, err := ContestTasks(dir); err != nil || !slices.Contains(tasks, l.ID) {
		return err
	}
	written, err := readMapping(loading.NewDraft(dir, ""), path)
	if err != nil || written["languages"] == nil {
		return err
	}
	var admitted []string
	for _, item := range itemsOf(written["languages"]) {
		for _, id := range languagesCalled(item.Value) {
			if l.Languages[id] != nil && l.Conditions.Admits(id) && !slices.Contains(admitted, id) {
				admitted = append(admitted, id)
			}
		}
	}
	if admitted == nil {
		return fault.At(fault.Place{File: path, Line: written["languages"].Line},
			`none of the languages can be used for %s: list one that it takes, like ["C++17 / g++"]`, l.ID)
	}
	l.Conditions.Languages = admitted
	l.Solutions = slices.DeleteFunc(l.Solutions, func(s problem.Solution) bool {
		isBarred := !l.Conditions.Admits(l.Languages.ForFile(s.Code.Path).ID)
		if isBarred && s.Code.Path != l.Reference.Path {
			l.Warnf("%s is not judged, as %s does not list its language", s.Code.Path, path)
		}
		return isBarred
	})
	return nil
}

// languagesCalled returns the IDs for one of CMS's names, such as "C++17 / g++".
func languagesCalled(name string) []string {
	name, _, _ = strings.Cut(strings.ToLower(name), "/")
	if strings.HasPrefix(name, "python 2") {
		return []string{"python2"}
	}
	return loading.Varieties(strings.NewReplacer("++", "pp", "#", "sharp").Replace(strings.Trim(name, " 0123456789")))
}

package layout

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/layout/cms"
	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/text"
)

// IDs returns the IDs of the problems in dir, folders and zips, in natural order.
func IDs(dir string) ([]string, error) {
	if tasks, err := cms.ContestTasks(dir); tasks != nil || err != nil {
		slices.SortFunc(tasks, text.NaturalCompare)
		return slices.Compact(tasks), err
	}
	entries, err := os.ReadDir(dir)
	var ids []string
	for _, entry := range entries {
		if listing.IsClutter(entry.Name()) {
			continue
		}
		// A link to nothing is kept, to be reported as a broken problem.
		if info, err := os.Stat(filepath.Join(dir, entry.Name())); err == nil && info.IsDir() {
			ids = append(ids, entry.Name())
		} else if id := ZipID(entry.Name()); err != nil || id != entry.Name() {
			ids = append(ids, id)
		}
	}
	slices.SortFunc(ids, text.NaturalCompare)
	return slices.Compact(ids), err
}

// InContest returns the folders of the problems that a contest's folder lists, or nil.
func InContest(dir string) ([]string, error) {
	tasks, err := cms.ContestTasks(dir)
	for i, task := range tasks {
		tasks[i] = filepath.Join(dir, task)
	}
	return tasks, err
}

// ZipID returns a file's name without the extension of a zip, if it has one.
func ZipID(name string) string {
	extension := filepath.Ext(name)
	if strings.EqualFold(extension, ".zip") || strings.EqualFold(extension, ".kpp") {
		return strings.TrimSuffix(name, extension)
	}
	return name
}

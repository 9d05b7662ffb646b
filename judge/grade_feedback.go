package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/report"
	"cairn/judge/internal/userfile"
)

// A feedbackFolder is the folder that --feedback names.
//
// Each file in it ends with a checksum of the rest. Only a file whose checksum
// holds is the judge's, to be replaced.
type feedbackFolder string

const sealWords = "Written by judge grade. Checksum "

func seal(content []byte) []byte {
	return fmt.Appendf(slices.Clip(content), "\n%s%.8x\n", sealWords, sha256.Sum256(content))
}

// isSealed reports whether a file is as the judge wrote it.
func isSealed(path string) bool {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	data, err := os.ReadFile(path)
	end := bytes.LastIndex(data, []byte("\n"+sealWords))
	return err == nil && end >= 0 && bytes.Equal(data, seal(data[:end]))
}

// check finds before the work what would otherwise fail after it.
func (f feedbackFolder) check(found findings) error {
	dir := string(f)
	read := slices.Clone(found.paths)
	for _, p := range found.problems {
		read = append(read, p.Dir)
	}
	if place := enclosing(dir, read); place != "" {
		return fmt.Errorf("--feedback %s is in %s, which this command reads: choose a folder outside it", dir, place)
	}
	nearest := dir
	for !userfile.Exists(nearest) && nearest != filepath.Dir(nearest) {
		nearest = filepath.Dir(nearest)
	}
	info, err := os.Stat(nearest)
	if err == nil && !info.IsDir() {
		err = fmt.Errorf("%s is a file", nearest)
	} else if err == nil {
		err = unix.Access(nearest, unix.W_OK|unix.X_OK)
	}
	if err != nil {
		return fmt.Errorf("cannot write to %s (%v): give --feedback a folder that you can write to", dir, err)
	}
	return nil
}

// write gives the folder a file for each contestant, and returns how many it wrote.
func (f feedbackFolder) write(r *grade.Report) (written int, err error) {
	dir, book := string(f), r.Gradebook()
	names := report.FeedbackNames(book.Rows)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return 0, err
	}
	f.warnOfOthers(names)
	var kept []string
	for i, row := range book.Rows {
		path := filepath.Join(dir, names[i])
		if userfile.Exists(path) && !isSealed(path) {
			kept = append(kept, path)
			continue
		}
		content, err := report.Feedback(book, row)
		if err == nil {
			err = replaceFile(path, seal(content))
		}
		if err != nil {
			return written, fmt.Errorf("write %s: %w", path, err)
		}
		written++
	}
	if len(kept) > 0 {
		return written, errors.New("these files were edited, or are not the judge's, so they were left as they are and do not show these results; " +
			"move them away and run the command again, or give --feedback another folder:\n" + strings.Join(kept, "\n"))
	}
	return written, nil
}

// warnOfOthers names an earlier run's files that this one does not replace. They
// stay, as the batch may be only the students who handed in late.
func (f feedbackFolder) warnOfOthers(names []string) {
	const mostNamed = 5
	entries, _ := os.ReadDir(string(f))
	var others []string
	for _, entry := range entries {
		if name := entry.Name(); filepath.Ext(name) == ".txt" && !slices.Contains(names, name) && isSealed(filepath.Join(string(f), name)) {
			others = append(others, name)
		}
	}
	if count := len(others); count > 0 {
		if count > mostNamed {
			others = append(others[:mostNamed], "...")
		}
		warn("%s also has an earlier run's feedback for %d who are not in this batch by that name: %s", f, count, strings.Join(others, ", "))
	}
}

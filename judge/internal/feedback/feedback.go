// Package feedback keeps a folder, or a zip for the course site, with a file of feedback
// for each contestant.
//
// Each file is sealed: it ends with a checksum of the rest. Only a file whose checksum
// holds is the judge's, to be replaced.
package feedback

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

	"cairn/judge/internal/atomicfile"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/grade"
	"cairn/judge/internal/marks"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/report"
	"cairn/judge/internal/samefile"
	"cairn/judge/internal/userfile"
)

const sealWords = "Written by judge grade. Checksum "

func seal(content []byte) []byte {
	return fmt.Appendf(slices.Clip(content), "\n%s%.8x\n", sealWords, sha256.Sum256(content))
}

// readSealed returns a file that is as the judge wrote it, or else nil.
func readSealed(path string) []byte {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	if data, err := os.ReadFile(path); err == nil && isSealed(data) {
		return data
	}
	return nil
}

func isSealed(data []byte) bool {
	end := bytes.LastIndex(data, []byte("\n"+sealWords))
	return end >= 0 && bytes.Equal(data, seal(data[:end]))
}

// Check finds before the work what would otherwise fail after it. The folder need not
// exist, and must lie outside the problems and the places searched for submissions.
func Check(dir string, problems []problem.Entry, searched []string) error {
	read := slices.Clone(searched)
	for _, entry := range problems {
		read = append(read, entry.Dir)
	}
	if place := samefile.Enclosing(dir, read); place != "" {
		return fault.About(dir, "--feedback %s is in %s, which this command reads: choose a folder outside it",
			dir, place)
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
		return fault.About(dir, "cannot write to %s (%v): give --feedback a folder that you can write to", dir, err)
	}
	return nil
}

// Earlier returns the marks in the files that [Write] would replace.
func Earlier(dir string, book grade.Gradebook) (earlier []marks.Row) {
	for i, name := range report.FeedbackNames(book.Rows) {
		rows, _ := marks.Read(readSealed(filepath.Join(dir, name)), "")
		for _, row := range rows {
			// The file's name has paired it with its row.
			row.Name, row.ID = book.Rows[i].Key, book.Rows[i].ID
			earlier = append(earlier, row)
		}
	}
	return earlier
}

// Write gives the folder a file for each contestant, and returns how many it wrote.
func Write(dir string, book grade.Gradebook, warn func(format string, args ...any)) (written int, err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return 0, err
	}
	names := report.FeedbackNames(book.Rows)
	if count, some := others(dir, names); count > 0 {
		warn("%s also has an earlier run's feedback for %d who are not in this batch by that name: %s",
			dir, count, some)
	}
	var kept []string
	for i, row := range book.Rows {
		path := filepath.Join(dir, names[i])
		if userfile.Exists(path) && readSealed(path) == nil {
			kept = append(kept, path)
			continue
		}
		content, err := report.Feedback(book, row)
		if err == nil {
			err = atomicfile.Write(path, seal(content))
		}
		if err != nil {
			return written, fmt.Errorf("write %s: %w", path, err)
		}
		written++
	}
	if len(kept) > 0 {
		return written, errors.New("these files were edited, or are not the judge's, so they were left as they are " +
			"and do not show these results; move them away and run the command again, " +
			"or give --feedback another folder:\n" + strings.Join(kept, "\n"))
	}
	return written, nil
}

// others counts an earlier run's files that this one does not replace, and names some.
// They stay, as the batch may be only the students who handed in late.
func others(dir string, names []string) (count int, some string) {
	const mostNamed = 5
	var found []string
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name := entry.Name()
		if filepath.Ext(name) == ".txt" && !slices.Contains(names, name) &&
			readSealed(filepath.Join(dir, name)) != nil {
			found = append(found, name)
		}
	}
	if len(found) > mostNamed {
		return len(found), strings.Join(found[:mostNamed], ", ") + ", ..."
	}
	return len(found), strings.Join(found, ", ")
}

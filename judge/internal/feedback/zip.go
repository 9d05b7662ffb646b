package feedback

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"cairn/judge/internal/atomicfile"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/grade"
	"cairn/judge/internal/intake"
	"cairn/judge/internal/marks"
	"cairn/judge/internal/report"
	"cairn/judge/internal/userfile"
	"cairn/judge/internal/workspace"
)

// IsZip reports whether feedback is to be a zip, and not a folder.
func IsZip(path string) bool {
	return strings.EqualFold(filepath.Ext(path), ".zip") && !userfile.IsFolder(path)
}

// A Zip is feedback as Moodle or Canvas takes it in bulk.
type Zip struct {
	path    string
	entries map[string]string // by contestant
}

// NewZip finds the name that the site knows each contestant's feedback by.
func NewZip(path string, batch workspace.Batch) (*Zip, error) {
	names, err := entries(batch)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		return nil, fault.About(path, "--feedback %s needs a download from %s or %s, with its names unchanged: "+
			"for a file for each contestant, give a folder", path, intake.Moodle, intake.Canvas)
	}
	return &Zip{path, names}, nil
}

// Earlier returns the marks in the zip that is there, and false if it is not as the judge wrote it.
func (z *Zip) Earlier() (rows []marks.Row, isOwn bool) {
	if !userfile.Exists(z.path) {
		return nil, true
	}
	if userfile.Check(z.path) != nil {
		return nil, false
	}
	data, _ := os.ReadFile(z.path) // with no data, it is no zip
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, false
	}
	for _, file := range archive.File {
		content, _ := fs.ReadFile(archive, file.Name)
		if inner, err := zip.NewReader(bytes.NewReader(content), int64(len(content))); err == nil {
			content, _ = fs.ReadFile(inner, fileName)
		}
		found, _ := marks.Read(content, "")
		if !isSealed(content) || len(found) != 1 {
			return nil, false
		}
		found[0].ID, found[0].Name, _ = strings.Cut(file.Comment, "\n")
		rows = append(rows, found[0])
	}
	return rows, true
}

// Write replaces the zip, and returns how many contestants it serves.
func (z *Zip) Write(book grade.Gradebook, warn func(format string, args ...any)) (served int, err error) {
	var names, nowhere []string
	teams := map[string][]grade.Row{}
	for _, row := range book.Rows {
		name, known := z.entries[row.Key]
		switch {
		case row.IsEmpty():
		case !known:
			nowhere = append(nowhere, row.Key)
		default:
			if teams[name] == nil {
				names = append(names, name)
			}
			teams[name] = append(teams[name], row)
		}
	}
	const instead = "give --feedback a folder to get it"
	if nowhere != nil {
		warn("%s has no feedback for %s, as the site has no file of theirs to attach it to: %s",
			z.path, strings.Join(nowhere, "; "), instead)
	}
	var files []zipped
	for _, name := range names {
		team := teams[name]
		content, err := teamFeedback(book, team)
		if err != nil {
			return 0, err
		}
		if content == nil {
			warn("%s has no feedback for the group of %s, as all would read it, and theirs differs: %s",
				z.path, team[0].Key, instead)
			continue
		}
		// Canvas gives the file the name of the one that was handed in.
		content = seal(content)
		if strings.EqualFold(filepath.Ext(name), ".zip") {
			content = pack(zipped{name: fileName, content: content})
		}
		files, served = append(files, zipped{name, team[0].ID + "\n" + team[0].Key, content}), served+len(team)
	}
	if err := atomicfile.Write(z.path, pack(files...)); err != nil {
		return 0, fmt.Errorf("write %s: %w", z.path, err)
	}
	return served, nil
}

// teamFeedback returns the one text for all who share a submission, or nil if there is none.
func teamFeedback(book grade.Gradebook, team []grade.Row) (content []byte, err error) {
	var names []string
	for _, row := range team {
		names = append(names, row.Name)
	}
	for i, row := range team {
		if len(team) > 1 {
			row.Name, row.ID = strings.Join(names, "; "), ""
		}
		own, err := report.Feedback(book, row)
		if err != nil || i > 0 && !bytes.Equal(own, content) {
			return nil, err
		}
		content = own
	}
	return content, nil
}

// A zipped is a file in a zip. Its comment says whose it is.
type zipped struct {
	name, comment string
	content       []byte
}

func pack(files ...zipped) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, file := range files {
		header := &zip.FileHeader{Name: file.name, Comment: file.comment, Method: zip.Deflate, Modified: time.Now()}
		// Only a name that no download can have fails.
		if to, err := archive.CreateHeader(header); err == nil {
			to.Write(file.content)
		}
	}
	archive.Close()
	return out.Bytes()
}

package workspace

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/intake"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/userfile"
)

// This file finds a single program that a command line names.

// Source is [Workspace.Locate] for a program, which must be in a known language.
func (w *Workspace) Source(name string) (string, error) {
	path, err := w.Locate(name)
	if err != nil {
		return "", err
	}
	_, err = w.languageAt(path)
	return path, err
}

// SubmissionAt returns a batch of the one submission at a path. In a folder it is what
// [Workspace.Batch] would find or, if that is no program, the whole folder.
func (w *Workspace) SubmissionAt(ctx context.Context, path string, entry problem.Entry) (intake.Batch, error) {
	finder := w.finder([]problem.Entry{entry}, true)
	owner := cmp.Or(finder.Contestant(filepath.Dir(path), path), "solutions")
	if p := finder.Problems[0]; p.Outputs != nil {
		found, err := finder.FindOutputs(ctx, path, p)
		if err == nil && found.Path == "" && found.Doubts == nil {
			err = fault.Of(path, "has no outputs, and %s takes no program", entry.ID).
				WithFix("give a folder or zip with files like %s", p.Outputs[0][0])
		}
		found.Contestant = owner
		return intake.Batch{Submissions: []intake.Submission{found}}, err
	}
	if userfile.IsFolder(path) {
		if err := refuseLinks(path); err != nil {
			return intake.Batch{}, err
		}
		ids, _ := w.ProblemIDs() // there need be no workspace
		for _, id := range ids {
			if id != entry.ID {
				finder.Problems = append(finder.Problems, intake.Problem{ID: id})
			}
		}
		batch, err := finder.FindInFolder(ctx, path, owner)
		if err != nil {
			return batch, err
		}
		if found := batch.Submissions; len(found) > 0 && found[0].Path != "" {
			if len(found[0].Rivals) == 0 {
				found[0].Name = path
			}
			return batch, nil
		}
	}
	language, err := w.languageAt(path)
	if err != nil {
		err = cmp.Or(entry.Err, err) // a broken problem may be one that takes outputs
	}
	only := intake.Submission{Contestant: owner, Problem: entry.ID, Path: path, Name: path, Language: language}
	return intake.Batch{Submissions: []intake.Submission{only}}, err
}

// ProgramIn returns the only program that [Workspace.SubmissionAt] finds in a folder,
// with all of the folder that it may use.
func (w *Workspace) ProgramIn(ctx context.Context, folder lang.Code, p *problem.Problem) (lang.Code, error) {
	batch, err := w.SubmissionAt(ctx, folder.Path, p.Entry())
	if err != nil {
		return folder, err
	}
	program := &batch.Submissions[0]
	if len(program.Rivals) > 0 {
		return folder, fault.Of(program.Name, "and %s are two programs: name the one to stress", program.Rivals[0].Name)
	}
	for program.Whole != nil {
		program = program.Whole
	}
	folder.Path, folder.Language, folder.Entry = program.Path, program.Language.ID, program.Entry
	return folder, nil
}

func (w *Workspace) languageAt(path string) (*config.Language, error) {
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		err = refuseLinks(path)
	} else if err == nil && !info.Mode().IsRegular() {
		err = fault.Of(path, "is not a file: give a source file, a folder of them or an executable")
	}
	if err != nil {
		return nil, err
	}
	return lang.Code{Path: path, NoScripts: true}.Identify(w.Config.Languages)
}

// refuseLinks keeps a program of several files from taking in the reference.
func refuseLinks(dir string) error {
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fault.In(dir, "%w", err)
		}
		hidden := name != "." && strings.HasPrefix(entry.Name(), ".")
		switch {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && entry.Type()&fs.ModeSymlink != 0:
			return fault.Of(filepath.Join(dir, name),
				"is a link, and links in a program's folder are not followed: put a copy there")
		}
		return nil
	})
}

package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/intake"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/similar"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
)

// This file reads a batch's sources, for comparing them with each other.

// anyProblem stands for the assignment where no problem is defined.
func (w *Workspace) anyProblem() problem.Entry {
	p := problem.New(w.Dir, w.Config.Encoding)
	p.ID = similar.NoProblem
	return p.Entry()
}

// Works returns every program in a batch, and the files that are in none.
func (w *Workspace) Works(ctx context.Context, b Batch) (all []similar.Problem, skipped []similar.Skipped, err error) {
	done := map[string]bool{}
	skip := func(name, reason string) {
		if !done[name] && reason != intake.NotPicked {
			done[name], skipped = true, append(skipped, similar.Skipped{Path: name, Reason: reason})
		}
	}
	for _, entry := range b.Problems {
		if entry.Err != nil {
			w.Warn("%s is broken, so only its starter/ is known to be handed out: %v", entry.ID, entry.Err)
			entry.Problem = problem.New(entry.Dir, w.Config.Encoding)
		}
		p := similar.Problem{ID: entry.ID}
		encoding := cmp.Or(w.Encoding, entry.Problem.Encoding)
		if p.Starter, err = w.handout(entry, encoding); err != nil {
			return nil, nil, err
		}
		named := map[string]int{}
		for _, piece := range b.Pieces {
			if piece.Problem != p.ID || piece.Path == "" || ctx.Err() != nil {
				continue
			}
			for _, program := range append([]intake.Submission{piece.Submission}, piece.Rivals...) {
				for program.Whole != nil && len(piece.Rivals) == 0 {
					program = *program.Whole
				}
				files, err := w.sourcesOf(program, encoding)
				if err != nil {
					skip(program.Name, w.names.Text(err.Error()))
					continue
				}
				for _, name := range append(slices.Clip(program.Files), program.Name) {
					done[name] = true
				}
				named[piece.Contestant]++
				p.Works = append(p.Works,
					similar.Work{Name: piece.Contestant, Authors: piece.Authors, Class: piece.Turn, Files: files})
			}
		}
		for i, work := range p.Works {
			if named[work.Name] > 1 {
				p.Works[i].Name = fmt.Sprintf("%s (%s)", work.Name, work.Files[0].Name)
			}
		}
		all = append(all, p)
	}
	for _, file := range b.Skipped {
		skip(file.Path, file.Reason)
	}
	return all, skipped, ctx.Err()
}

// sourcesOf reads a program, its entry point first.
func (w *Workspace) sourcesOf(s intake.Submission, encoding text.Encoding) ([]similar.File, error) {
	if s.Language == nil {
		return nil, errors.New("it is not a program")
	}
	if s.Language.ID == evaluate.Outputs {
		return nil, errors.New("outputs are not compared, as right ones are alike")
	}
	if !userfile.IsFolder(s.Path) {
		source, err := readSource(s.Path, encoding)
		return []similar.File{{Name: s.Name, Language: s.Language, Text: source}}, err
	}
	files, err := w.sourcesIn(s.Path, s.Language, encoding)
	for i, file := range files {
		if files[i].Name, _ = filepath.Rel(s.Path, file.Name); files[i].Name == s.Entry {
			files[i].Name = s.Name
			files[0], files[i] = files[i], files[0]
		}
	}
	if err == nil && len(files) == 0 {
		err = errors.New("it has no source")
	}
	return files, err
}

// handout reads a problem's starter and included code. A header may be in C or in C++.
func (w *Workspace) handout(entry problem.Entry, encoding text.Encoding) (all []similar.File, err error) {
	roots := entry.Problem.Included.Paths()
	if starter := filepath.Join(entry.Dir, "starter"); userfile.IsFolder(starter) {
		roots = append(roots, starter+"/") // which follows a link
	}
	for _, root := range roots {
		for _, headers := range []string{"c", "cpp"} {
			files, err := w.sourcesIn(root, w.Config.Languages[headers], encoding)
			if err != nil {
				return nil, err
			}
			all = append(all, slices.DeleteFunc(files, func(f similar.File) bool {
				return headers == "cpp" && !lang.IsHeader(f.Name)
			})...)
		}
	}
	return all, nil
}

// sourcesIn reads the sources at or below a path, and takes headers to be in a language.
func (w *Workspace) sourcesIn(
	root string, headers *config.Language, encoding text.Encoding,
) (files []similar.File, err error) {
	err = filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		language := w.Config.Languages.ForFile(name)
		if lang.IsHeader(name) {
			language = headers
		}
		if err != nil || entry.IsDir() || language == nil || path.Ext(name) == "" || entry.Name()[0] == '.' {
			return userfile.Unreadable(name, err)
		}
		source, err := readSource(name, encoding)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		files = append(files, similar.File{Name: name, Language: language, Text: source})
		return nil
	})
	return files, err
}

func readSource(name string, encoding text.Encoding) (string, error) {
	const largest = 4 << 20
	data, err := userfile.ReadStart(name, largest+1)
	if err != nil {
		return "", err
	} else if len(data) > largest {
		return "", fmt.Errorf("it is larger than %s", config.Size(largest))
	}
	// Bytes that are no character are as alike in a copy as any others.
	decoded, _ := encoding.Decode(data)
	if source := string(decoded); !strings.Contains(source, "\x00") {
		return source, nil
	}
	return "", errors.New("it is not text: ask for the source, saved as UTF-8")
}

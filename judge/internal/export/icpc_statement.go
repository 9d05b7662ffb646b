package export

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/layout/loading"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/statement"
	"cairn/judge/internal/userfile"
)

// This file writes the statements.

func (w *icpcWriter) statementDir() string {
	if w.Target == Legacy {
		return "problem_statement"
	}
	return "statement"
}

var naturalLanguage = memo.Regexp(`^[a-z]{2,3}(-[A-Z]{2})?$`)

// addStatements returns the problem's name in each language.
func (w *icpcWriter) addStatements() map[string]string {
	if len(w.problem.Statements) == 0 {
		w.failf("it has no statement, and the format requires one: add statement.md, or give --statement FILE")
	}
	names, images := map[string]string{}, map[string]string{}
	for _, own := range slices.Sorted(maps.Keys(w.problem.Statements)) {
		path, language := w.problem.Statements[own], own
		if code, region, found := strings.Cut(own, "-"); found {
			language = code + "-" + strings.ToUpper(region)
		}
		if !naturalLanguage().MatchString(language) || names[language] != "" {
			w.fail(fault.In(path, "the format names a language like zh or pt-BR, and each once: rename the file"))
		}
		if err := userfile.Check(path); err != nil {
			w.fail(err)
			continue
		}
		data, err := os.ReadFile(path)
		w.fail(err)
		stem := w.statementDir() + "/problem." + language
		name := stem + filepath.Ext(path)
		var title, source string
		if filepath.Ext(path) == ".md" || filepath.Ext(path) == ".tex" {
			source = string(w.decode(path, data))
		}
		switch folder := filepath.Dir(path); {
		case filepath.Ext(path) == ".pdf":
			w.add(name, data)
			if w.Target == Legacy {
				w.warnf("problemtools takes no PDF as a legacy statement: for it, give --statement a Markdown file")
			}
		case filepath.Ext(path) == ".md":
			w.refuseConstants(path, source)
			title, source = w.markdown(path, language, images)
			if w.Target == Legacy {
				name = stem + ".tex"
			}
			w.add(name, []byte(source))
		case filepath.Ext(path) == ".tex" && strings.HasSuffix(folder, "statement") &&
			!wholeDocument().MatchString(source):
			w.refuseConstants(path, source)
			w.add(name, endLine([]byte(source)))
			w.addFigures(folder)
		case filepath.Ext(path) == ".txt" && len(w.problem.Statements) > 1:
			continue // DOMjudge's copy of another
		default:
			w.fail(fault.Of(path,
				"is not a statement that the format takes, which is Markdown, PDF, or LaTeX in its own style").
				WithFix("give one with --statement FILE"))
		}
		names[language] = w.titleIn(language, title)
	}
	return names
}

// titleIn takes a statement's own title. One that the problem states is the English one.
func (w *icpcWriter) titleIn(language, own string) string {
	if own == "" || language == "en" && w.problem.Title != w.problem.ID {
		return w.problem.Title
	}
	return own
}

var (
	wholeDocument = memo.Regexp(`\\documentclass|\\begin\{problem\}`)
	constant      = memo.Regexp(`\\constant\{\w[\w.]*\}|\{\{[a-zA-Z_][\w.]*\}\}`)
)

// refuseConstants is for another tool's package, whose constants are not carried over.
func (w *icpcWriter) refuseConstants(path, source string) {
	hasConstants := func(file string) bool { return loading.Mentions(file, `(?m)^constants:`) }
	if !slices.ContainsFunc(w.problem.LoadedFrom, hasConstants) {
		return
	}
	for _, used := range constant().FindAllString(source, -1) {
		if used != statement.NextSample && used != statement.RemainingSamples {
			w.fail(fault.Of(path, "uses %s, and constants are not exported", used).
				WithFix("write its value there"))
		}
	}
}

// addFigures adds all that a LaTeX statement might read from its folder.
func (w *icpcWriter) addFigures(folder string) {
	entries, err := os.ReadDir(folder)
	w.fail(err)
	for _, entry := range entries {
		isStatement := strings.HasPrefix(entry.Name(), "problem.") &&
			slices.Contains([]string{".tex", ".md", ".pdf"}, filepath.Ext(entry.Name()))
		if !isStatement && allowedPath().MatchString(entry.Name()) {
			w.addCopy(w.statementDir()+"/"+entry.Name(), filepath.Join(folder, entry.Name()))
		}
	}
}

// readMarkdown returns a statement with its samples marked, or nil if it cannot be read.
func (w *icpcWriter) readMarkdown(path string) *statement.Document {
	document, err := statement.Read(w.problem, path)
	if err != nil {
		w.fail(err)
		return nil
	}
	samples, err := statement.SamplesOf(w.problem, w.set.Tests)
	w.fail(err)
	for _, stale := range document.PlaceSamples(samples) {
		w.warnf("%v", stale)
	}
	return document
}

// markdown returns a statement's title, and its text as the format wants it: without
// the samples, which a judging system adds itself, and for legacy in LaTeX.
func (w *icpcWriter) markdown(path, language string, images map[string]string) (title, body string) {
	document := w.readMarkdown(path)
	if document == nil {
		return "", ""
	}
	addImage := func(image string) string {
		if images[image] == "" {
			extension := filepath.Ext(image)
			stem := strings.TrimSuffix(filepath.Base(image), extension)
			images[image] = w.freeName(w.statementDir(), stem+strings.ToLower(extension), "image")
			w.addCopy(w.statementDir()+"/"+images[image], image)
		}
		return images[image]
	}
	var faults []error
	if w.Target == Legacy {
		name := strings.Join(strings.Fields(w.titleIn(language, document.Title)), " ")
		body, faults = document.LaTeX(name, addImage)
		body = "%% plainproblemname: " + name + "\n" + body
	} else {
		body, faults = document.Markdown(addImage)
	}
	for _, err := range faults {
		w.fail(err)
	}
	return document.Title, body
}

package intake

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/memo"
)

// This file collects one person's sources from their folders and zips.

// languageOf returns the language of a file that may be a program, or nil.
func (s *search) languageOf(n *node) *config.Language {
	if n.holdsFiles() || n.name == "" {
		return nil
	}
	language := s.Languages.ForFile(n.name)
	switch {
	case language != nil && !lang.IsExecutable(language):
		return language
	case s.isNamedAsProblem(n):
		return s.Languages.ForFile("")
	case language == nil || n.fault != "":
		return nil
	}
	// Not every file without an extension is a program: there are Makefiles.
	if start, _ := n.read(4); bytes.HasPrefix(start, []byte("#!")) || lang.StartsBinary(start) {
		return language
	}
	return nil
}

// isNamedAsProblem reports whether a file's whole name is a problem's. An ID may have a
// dot, as in 1.2, but nim.txt is no program for a problem called nim-txt beside one called nim.
func (s *search) isNamedAsProblem(n *node) bool {
	endsInNumber := strings.Trim(path.Ext(n.name), ".0123456789") == ""
	return s.problems.exact(n.name) != "" && (endsInNumber || s.problems.exact(n.stem()) == "")
}

func (s *search) isSource(n *node) bool { return s.languageOf(n) != nil }

var (
	otherArchive = memo.Regexp(`(?i)\.(gz|bz2|t?xz|zst|(7z|zip|rar)\.\d{3}|[rz]\d\d)$`)
	document     = memo.Regexp(`(?i)\.(pdf|docx?|odt|rtf|pages|pptx?|png|jpe?g|heic|gif)$`)
	compiled     = memo.Regexp(`(?i)\.(exe|class|jar|o|obj|pyc)$`)
)

func (s *search) notAProgram(name string) string {
	switch {
	case otherArchive().MatchString(name):
		return "this kind of archive is not opened, nor one in several parts; " +
			"put its files in its place, or ask for a .zip"
	case document().MatchString(name):
		return "documents and pictures are not graded"
	case strings.EqualFold(path.Ext(name), ".ipynb"):
		return "notebooks are not graded; export the code as a script"
	case compiled().MatchString(name):
		return "a compiler's output is not graded; its source is"
	case s.Languages.ForFile(name) != nil:
		return "it has no extension, and is neither a script nor a built program"
	}
	return s.Languages.Unknown(name)
}

// spend takes what is about to be unpacked from the person's allowance.
func (w *work) spend(n *node) bool {
	if n.fault != "" || n.entry == nil && (!n.zip || w.bytesLeft >= 0) {
		return true
	} else if n.size() > w.bytesLeft {
		n.fault = fmt.Sprintf("this contestant's zips and sources unpack to more than %v: "+
			"ask for only the source files", personLimits.Total)
		return false
	} else if err := n.chargeEntry(); err != nil {
		n.fault = err.Error()
		return false
	}
	w.bytesLeft -= n.entry.Size
	return true
}

// gather adds the files at and below a node, and skips the clutter.
func (w *work) gather(n *node, at trail) {
	language := w.languageOf(n)
	if n.name != "." {
		at.chain = append(slices.Clip(at.chain), n)
	}
	switch {
	case n.name != "." && n.isClutter():
		if !w.plain {
			w.nobody.skip(n, clutter(n.name))
		}
	case language != nil || lang.IsHeader(n.name) && !n.folder:
		// A faulty one is kept, so that no program is graded without it.
		if !w.plain {
			w.spend(n)
		}
		w.files = append(w.files, &file{node: n, trail: at, language: language, outcome: n.fault})
	case n.fault != "":
		w.others = append(w.others, &file{node: n, trail: at})
	case !n.holdsFiles():
		w.others = append(w.others, &file{node: n, trail: at, outcome: w.notAProgram(n.name)})
	case n.zip && w.plain:
	case n.zip && !w.openZip(n, at):
		w.others = append(w.others, &file{node: n, trail: at})
	default:
		if n.name != "." {
			stem := w.unsigned(n.stem())
			at.dir = path.Join(at.dir, n.name)
			at.aside, at.tooling = at.aside || w.problems.isAside(stem), at.tooling || w.problems.isTooling(stem, true)
			if m := w.problems.match(stem); m.ids != nil {
				at.folders, at.home = m, at.dir
			}
		}
		if n.zip {
			at.within, at.zips = at.dir, at.zips+1
		}
		made := n.madeByTools()
		for _, child := range n.children {
			if w.plain && len(w.files) > mostFilesOfOne {
				break
			}
			if !made(child) {
				w.gather(child, at)
			} else if !w.plain {
				w.nobody.skip(child, "what build tools made is not graded")
			}
		}
	}
}

var environmentPart = memo.Regexp(`(?i)^(bin|scripts|lib|lib64|include|share|etc|pyvenv\.cfg)$`)

// madeByTools returns a test of whether a build tool made something in a folder.
// A student may write programs at the top of a virtual environment.
func (n *node) madeByTools() func(child *node) bool {
	isEnvironment := func(n *node) bool { return n.name == "pyvenv.cfg" }
	isMark := func(n *node) bool { return lang.IsGeneratedMark(n.name) }
	if slices.ContainsFunc(n.children, isEnvironment) {
		return func(child *node) bool { return environmentPart().MatchString(child.name) }
	}
	return func(child *node) bool {
		return slices.ContainsFunc(child.children, isMark) && !slices.ContainsFunc(child.children, isEnvironment)
	}
}

func (w *work) openZip(n *node, at trail) bool {
	if at.zips == deepestZip {
		n.fault = fmt.Sprintf("zips are opened only %d deep: ask for the source files in one zip", deepestZip)
	} else if w.entriesLeft <= 0 {
		n.fault = fmt.Sprintf("this contestant's zips hold more than %d entries: ask for only the source files",
			personLimits.Entries)
	} else if w.spend(n) {
		w.entriesLeft -= n.open(personLimits)
		w.bytesLeft -= n.unpacked
	}
	return n.fault == ""
}

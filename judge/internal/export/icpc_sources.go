package export

import (
	"cmp"
	"path/filepath"
	"strings"

	"cairn/judge/internal/lang"
	"cairn/judge/internal/layout/icpc"
	"cairn/judge/internal/userfile"
)

// addSources adds what the problem gives to contestants' programs and to
// contestants, and the generators for the record.
func (w *icpcWriter) addSources() {
	for id, paths := range w.problem.Included {
		for _, from := range paths {
			name := "include/" + cmp.Or(icpc.LanguageCode(id), icpc.AnyLanguage)
			if !userfile.IsFolder(from) {
				name += "/" + filepath.Base(from)
			}
			w.addCopy(name, from)
		}
	}
	if len(w.problem.Included) > 0 && !w.problem.OnlyOverlay {
		w.warnf("other systems only copy include/ over a submission: tell contestants there to give " +
			"their file the name that the driver uses, if it uses one, and to leave out their own main")
	}
	if len(w.problem.Included) > 0 && w.Target != Legacy {
		w.warnf("BAPCtools does not read include/; Kattis and problemtools do, with --to legacy")
	}
	w.addHandout("attachments")

	names := map[string]string{}
	var calls []string
	for _, p := range w.plan.folders() {
		for i, index := range p.tests {
			test := &w.problem.Tests[index]
			if test.Input != "" {
				continue
			}
			code := w.set.Generator(test).Code
			if names[code.Path] == "" {
				names[code.Path] = w.addGenerator(code)
			}
			calls = append(calls, p.paths[i]+": "+names[code.Path]+" "+quoteAll(test.GeneratorArgs))
		}
	}
	if len(calls) > 0 {
		const opening = "Each of these inputs was made by a generator, with these arguments.\n\n"
		w.add("generators/README.txt", []byte(opening+strings.Join(calls, "\n")+"\n"))
	}
}

// addGenerator returns the generator's name in the package. Nothing runs it there,
// so it may be a built executable, which is only named.
func (w *icpcWriter) addGenerator(code lang.Code) string {
	name := w.freeName("generators", filepath.Base(code.Path), "generator")
	aside := newDraft(w.Exporter, w.problem, w.set) // its faults do not count
	if p := aside.read(code); p != nil {
		for _, inside := range p.names() {
			target := "generators/" + p.ownName(inside)
			if p.isFolder {
				target = "generators/" + name + "/" + inside
			} else if inside == p.Units[0] {
				target = "generators/" + name
			}
			if allowedPath().MatchString(target) {
				w.add(target, p.content(inside))
			}
		}
	}
	return name
}

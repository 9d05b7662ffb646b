package output

import (
	"cmp"
	"errors"
	"slices"

	"cairn/judge/internal/report"
	"cairn/judge/internal/similar"
	"cairn/judge/internal/userfile"
	"cairn/judge/internal/workspace"
)

// Similar are the formats of a [similar.Report].
var Similar = slices.Concat(Common, Formats{{Name: "html", extensions: []string{".html", ".htm"}}})

// CheckSimilar refuses to replace marks or what a batch was read from. An earlier report
// of the same command may be replaced, even among the submissions.
func (p Plan) CheckSimilar(w *workspace.Workspace, batch workspace.Batch) error {
	p.Targets = slices.DeleteFunc(slices.Clone(p.Targets), func(t Target) bool {
		start, _ := userfile.ReadStart(t.File, 200)
		return report.IsSimilar(start)
	})
	return cmp.Or(p.ProtectInputs(w, batch.Problems, batch.Inputs...),
		p.protectSubmissions(w.Encoding, batch.Searched...), p.ProtectGradebooks())
}

// WriteSimilar is [Write] for a report of the formats in [Similar].
func (p Plan) WriteSimilar(r *similar.Report) (err error) {
	for _, t := range p.Targets {
		draw := report.Similar
		if t.Name == "html" {
			draw = func(r *similar.Report, _ report.Style) []byte { return report.SimilarPage(r) }
		}
		err = errors.Join(err, Write(Plan{Targets: []Target{t}}, r, draw))
	}
	return err
}

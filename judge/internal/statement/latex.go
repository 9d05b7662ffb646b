package statement

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/memo"
)

// LaTeX returns the statement in problemtools' style, under a title, and without the
// samples that [Document.PlaceSamples] found. addPicture is given each picture's file
// once, and returns a name for it that needs no escaping.
func (d *Document) LaTeX(title string, addPicture func(path string) string) (source string, faults []error) {
	w := &latexWriter{Document: d, addPicture: once(addPicture), faults: d.Faults()}
	if len(w.faults) > 0 {
		return "", w.faults
	}
	// The samples follow the statement, so their heading would stand over nothing.
	blocks := slices.DeleteFunc(slices.Clone(d.blocks), func(n *node) bool { return n.kind >= sampleSlot })
	for i := len(blocks) - 1; i >= 0; i-- {
		isEmpty := i == len(blocks)-1 || blocks[i+1].kind == heading && blocks[i+1].number <= blocks[i].number
		if isEmpty && isSamplesHeading(blocks[i]) {
			blocks = slices.Delete(blocks, i, i+1)
			break
		}
	}
	return `\problemname{` + escapeLaTeX(title) + "}\n\n" + strings.TrimSpace(w.all(blocks)) + "\n", w.faults
}

func isSamplesHeading(n *node) bool { return n.kind == heading && sampleWord().MatchString(n.words()) }

type latexWriter struct {
	*Document
	addPicture func(path string) string
	faults     []error
	inCell     bool
}

var latexAround = map[kind][2]string{
	emphasis: {`\emph{`, "}"}, strong: {`\textbf{`, "}"}, paragraph: {"", "\n\n"},
	subscript: {`$_{\textrm{`, "}}$"}, superscript: {`$^{\textrm{`, "}}$"}, item: {`\item{} `, "\n"},
	quotation: {"\\begin{quote}\n", "\\end{quote}\n\n"}, bullets: {"\\begin{itemize}\n", "\\end{itemize}\n\n"},
	numbered: {"\\begin{enumerate}\n", "\\end{enumerate}\n\n"}, rule: {`\bigskip`, "\n\n"},
}

func (w *latexWriter) all(nodes []*node) string {
	var out strings.Builder
	for _, n := range nodes {
		out.WriteString(w.one(n))
	}
	return out.String()
}

func (w *latexWriter) one(n *node) string {
	switch n.kind {
	case plain:
		return escapeLaTeX(n.text)
	case literal:
		return typewritten(n.text)
	case lineBreak:
		if w.inCell {
			return " "
		}
		return "\\mbox{}\\newline\n"
	case formula, displayed:
		// A blank line would end the formula.
		tex := texCommand().ReplaceAllStringFunc(latexSigns.Replace(squeezed(n.text)),
			func(command string) string { return cmp.Or(webCommands[command], command) })
		if n.kind == formula || w.inCell {
			return "$" + tex + " $"
		}
		return "\n\\[ " + tex + " \\]\n"
	case link:
		if webAddress().MatchString(n.text) && n.words() != n.text {
			return w.all(n.children) + " (" + typewritten(n.text) + ")"
		}
	case picture:
		if n.made == "" || strings.EqualFold(filepath.Ext(n.made), ".svg") {
			w.faults = append(w.faults, fault.At(w.placeOf(n.from), "LaTeX cannot show the image %.40s", n.text).
				WithFix("save it as a PNG or JPEG file"))
			return ""
		}
		share := min(1, float64(cmp.Or(max(n.number, 0), 320))/640)
		return fmt.Sprintf(`\includegraphics[width=%.2f\textwidth]{%s}`, share, w.addPicture(n.made))
	case heading:
		if n.number > 2 {
			return `\subsection*{` + w.all(n.children) + "}\n\n"
		}
		return `\section*{` + w.all(n.children) + "}\n\n"
	case codeBlock:
		if !strings.Contains(n.text, "verbatim") {
			return "\n\\begin{verbatim}\n" + n.text + "\\end{verbatim}\n\n"
		}
		// The code might end that environment.
		lines := strings.ReplaceAll(typewritten(strings.TrimSuffix(n.text, "\n")), "\n", "\\newline\n\\mbox{}")
		return "\n\n\\noindent" + lines + "\n\n"
	case table:
		return w.table(n)
	}
	return latexAround[n.kind][0] + w.all(n.children) + latexAround[n.kind][1]
}

func (w *latexWriter) table(n *node) string {
	w.inCell = true
	defer func() { w.inCell = false }()
	var columns []string
	var rows strings.Builder
	for _, row := range n.children {
		var cells []string
		for i, cell := range row.children {
			if i == len(columns) {
				columns = append(columns, cell.text[:1])
			}
			cells = append(cells, w.all(cell.children))
		}
		rows.WriteString(strings.Join(cells, " & ") + " \\\\ \\hline\n")
	}
	return "\\begin{center}\n\\begin{tabular}{|" + strings.Join(columns, "|") + "|}\n\\hline\n" + rows.String() +
		"\\end{tabular}\n\\end{center}\n\n"
}

func typewritten(code string) string {
	return `\texttt{` + strings.NewReplacer("--", "-{}-", "  ", " ~").Replace(escapeLaTeX(code)) + "}"
}

var (
	latexSpecials = strings.NewReplacer(`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "$", `\$`, "&", `\&`, "#", `\#`,
		"%", `\%`, "_", `\_`, "^", `\textasciicircum{}`, "~", `\textasciitilde{}`, "<", `\textless{}`,
		">", `\textgreater{}`, "|", `\textbar{}`, "`", "{`}", "[", "{[}", "]", "{]}")
	// pdfLaTeX knows none of these characters.
	latexSigns = strings.NewReplacer("≤", `\le `, "≥", `\ge `, "≠", `\ne `, "≈", `\approx `, "≡", `\equiv `,
		"−", "-", "·", `\cdot `, "⋅", `\cdot `, "×", `\times `, "…", `\ldots `, "→", `\to `, "←", `\gets `,
		"∞", `\infty `, "∈", `\in `, "∑", `\sum `, "Σ", `\Sigma `, "⊕", `\oplus `, "√", `\surd `, "π", `\pi `,
		"φ", `\varphi `, "α", `\alpha `, "β", `\beta `, "ε", `\varepsilon `, "⌊", `\lfloor `, "⌋", `\rfloor `,
		"⌈", `\lceil `, "⌉", `\rceil `)
	// webCommands are common in formulas on the web, but problemtools' LaTeX lacks them.
	webCommands = map[string]string{
		`\lt`: "<", `\gt`: ">", `\N`: `\mathbb{N}`, `\Z`: `\mathbb{Z}`, `\R`: `\mathbb{R}`, `\degree`: `^{\circ}`,
		`\argmax`: `\operatorname*{arg\,max}`, `\argmin`: `\operatorname*{arg\,min}`, `\coloneqq`: ":=",
		`\lparen`: "(", `\rparen`: ")", `\mathscr`: `\mathcal`,
	}
	texCommand = memo.Regexp(`\\(?:[a-zA-Z]+|.)`)
	unusual    = memo.Regexp(`[⁰¹²³⁴-⁹⁺⁻ⁿⁱ]+|[₀-₉₊₋ₐₑₓₖₘₙᵢⱼ]+|[^\n -~]`)
)

const (
	raised, raisedAs   = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱ", "0123456789+-ni"
	lowered, loweredAs = "₀₁₂₃₄₅₆₇₈₉₊₋ₐₑₓₖₘₙᵢⱼ", "0123456789+-aexkmnij"
)

// escapeLaTeX returns text that prints as it is.
func escapeLaTeX(text string) string {
	return unusual().ReplaceAllStringFunc(latexSpecials.Replace(text), func(s string) string {
		ordinary := func(small, as string) string {
			return strings.Map(func(r rune) rune { return rune(as[slices.Index([]rune(small), r)]) }, s)
		}
		switch first := []rune(s)[0]; {
		case strings.ContainsRune(raised, first):
			return `\ensuremath{^{` + ordinary(raised, raisedAs) + "}}"
		case strings.ContainsRune(lowered, first):
			return `\ensuremath{_{` + ordinary(lowered, loweredAs) + "}}"
		case unicode.IsControl(first):
			return " "
		case latexSigns.Replace(s) != s:
			return `\ensuremath{` + strings.TrimSpace(latexSigns.Replace(s)) + "}"
		}
		return s
	})
}

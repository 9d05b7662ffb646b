package export

import (
	"cmp"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/layout/loading"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/testset"
	"cairn/judge/internal/userfile"
)

// This file writes statement/.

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
		name := "statement/problem." + language + filepath.Ext(path)
		var title, source string
		if filepath.Ext(path) == ".md" || filepath.Ext(path) == ".tex" {
			source = string(w.decode(path, data))
		}
		switch folder := filepath.Dir(path); {
		case filepath.Ext(path) == ".pdf":
			w.add(name, data)
		case filepath.Ext(path) == ".md":
			w.refuseConstants(path, source)
			title, source = w.markdown(path, source, images)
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
		// A title that was stated is the English one.
		if language == "en" && w.problem.Title != w.problem.ID {
			title = w.problem.Title
		}
		names[language] = cmp.Or(title, w.problem.Title)
	}
	return names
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
		if used != nextSample && used != "{{remainingsamples}}" {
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
			w.addCopy("statement/"+entry.Name(), filepath.Join(folder, entry.Name()))
		}
	}
}

// A block of Markdown is a fenced piece of code, or what lies between two.
type block struct {
	text   string
	fenced bool
	code   string // inside the fence
	line   int
}

var fence = memo.Regexp("^[ \t]*(```+|~~~+)[^`]*$")

func blocksOf(source string) []block {
	blocks := []block{{line: 1}}
	opening := "" // the fence that is open
	line := 0
	for text := range strings.Lines(source) {
		line++
		last, mark := &blocks[len(blocks)-1], fence().FindStringSubmatch(text)
		switch {
		case opening == "" && mark != nil:
			opening = mark[1]
			blocks = append(blocks, block{text: text, fenced: true, line: line})
		case opening != "" && mark != nil && strings.HasPrefix(mark[1], opening) && strings.TrimSpace(text) == mark[1]:
			last.text += text
			opening = ""
			blocks = append(blocks, block{line: line + 1})
		default:
			last.text += text
			if last.fenced {
				last.code += text
			}
		}
	}
	return blocks
}

var (
	titleLine = memo.Regexp(`\A\s*(?:# +(.*?)(?: +#+)?[ \t]*|(\S.*)\n=+[ \t]*)\n`)
	// A caption is a short last line such as "Input:" or "**Sample output 1**".
	caption = memo.Regexp(`(?m)^(?:.{1,30}[:：]\**|\*\*.{1,30}\*\*|#+ .{0,20}(?i:input|output|输入|输出).{0,10})\s*\z`)
)

const nextSample = "{{nextsample}}"

// markdown returns a statement's title, and the rest as the format wants it: with
// neither that title nor the samples, which a judging system adds itself.
func (w *icpcWriter) markdown(path, source string, images map[string]string) (title, body string) {
	blocks := blocksOf(string(endLine([]byte(source))))
	references := imageReference().FindAllStringSubmatch(source, -1)
	for i, b := range blocks {
		if !b.fenced {
			blocks[i].text = w.prose(path, b, references, images)
		}
	}
	if match := titleLine().FindStringSubmatch(blocks[0].text); match != nil {
		title = strings.TrimSpace(match[1] + match[2])
		blocks[0].text = blocks[0].text[len(match[0]):]
	}
	next := 0
	for i := 1; i+2 < len(blocks); i += 2 {
		at := slices.IndexFunc(w.plan.sample.tests, func(test int) bool {
			return shows(blocks[i], w.set.Tests[test].Input) && shows(blocks[i+2], w.set.Tests[test].Answer)
		})
		if at < 0 || strings.TrimSpace(caption().ReplaceAllString(blocks[i+1].text, "")) != "" {
			continue
		}
		blocks[i-1].text = strings.TrimRight(caption().ReplaceAllString(blocks[i-1].text, ""), "\n") + "\n\n"
		clear(blocks[i : i+3])
		if at == next {
			blocks[i].text = nextSample + "\n"
			next++
		}
	}
	for _, b := range blocks {
		body += b.text
	}
	return title, strings.Trim(body, "\n") + "\n"
}

func shows(b block, data testset.Data) bool {
	if data.Size > int64(2*len(b.code)+100) {
		return false
	}
	content, err := data.Bytes()
	return err == nil && slices.Equal(strings.Fields(b.code), strings.Fields(string(content)))
}

var (
	inlineCode = memo.Regexp("``[^\n]+?``|`[^`\n]+`")
	scripting  = memo.Regexp(`(?i)<script\b|<(?:iframe|object|embed|link|style|video|audio)(?:\s[^<>]*)?>|` +
		`<[a-z][^<>]*\son[a-z]+\s*=\s*["'][^<>]*>|[("'=<]\s*javascript:`)
	// In each, the last group that matches is the address.
	image = memo.Regexp(`!\[[^\]]*\]\(\s*(?:<([^>\n]*)>|((?:[^\s()]|\([^\s()]*\))+))|` +
		`(?i:<img\s[^>]*?\bsrc\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+)))|` +
		`(?m:^ {0,3}\[([^\]^][^\]]*)\]:[ \t]*(?:<([^>\n]*)>|(\S+)))`)
	imageReference = memo.Regexp(`!\[([^\]]*)\](?:\[([^\]]*)\]|[^(]|$)`)
	activeSVG      = memo.Regexp(`(?i)<script|\son[a-z]+\s*=|javascript:|` +
		`(?:href\s*=\s*["']|url\(\s*["']?)\s*(?:https?:|//)`)
)

// prose returns text with its images' names in the package, and adds the images.
func (w *icpcWriter) prose(path string, b block, references [][]string, images map[string]string) string {
	masked := inlineCode().ReplaceAllStringFunc(b.text,
		func(code string) string { return strings.Repeat(" ", len(code)) })
	placeOf := func(at int) fault.Place {
		return fault.Place{File: path, Line: b.line + strings.Count(b.text[:at], "\n")}
	}
	if at := scripting().FindStringIndex(masked); at != nil {
		w.fail(fault.At(placeOf(at[0]), "the format allows no scripts or embedded content in a statement: "+
			"remove %.40q", masked[at[0]:at[1]]))
	}
	var out strings.Builder
	done := 0
	for _, match := range image().FindAllStringSubmatchIndex(masked, -1) {
		const labelGroup = 6
		label := match[2*labelGroup:]
		hasLabel := func(r []string) bool { return strings.EqualFold(cmp.Or(r[2], r[1]), masked[label[0]:label[1]]) }
		if label[0] >= 0 && !slices.ContainsFunc(references, hasLabel) {
			continue // it defines a link, not an image
		}
		for match[len(match)-1] < 0 {
			match = match[:len(match)-2]
		}
		from, to := match[len(match)-2], match[len(match)-1]
		name, wrong := w.addImage(filepath.Dir(path), b.text[from:to], images)
		if wrong != "" {
			w.fail(fault.At(placeOf(from), "the image %.80s %s", b.text[from:to], wrong))
		}
		out.WriteString(b.text[done:from] + name)
		done = to
	}
	return out.String() + b.text[done:]
}

// isImageIn reports whether a path, with links followed, keeps its extension and stays in dir.
func isImageIn(dir, path string) bool {
	resolve := func(path string) string {
		absolute, _ := filepath.Abs(path)
		real, _ := filepath.EvalSymlinks(absolute)
		return real
	}
	below, err := filepath.Rel(resolve(dir), resolve(path))
	return err == nil && filepath.IsLocal(below) && filepath.Ext(below) == filepath.Ext(path)
}

// addImage returns an image's address in the package, or else what is wrong with it.
func (w *icpcWriter) addImage(dir, address string, images map[string]string) (name, wrong string) {
	if strings.HasPrefix(address, "data:") {
		return address, ""
	}
	if strings.Contains(address, "://") || strings.HasPrefix(address, "//") {
		return "", "is not in the package, as the format requires: save it beside the statement, and give its name"
	}
	if plain, err := url.PathUnescape(address); err == nil {
		address = plain
	}
	path := filepath.Join(dir, address)
	inside, _ := filepath.Rel(w.problem.Dir, path)
	extension := strings.ToLower(filepath.Ext(path))
	switch {
	case images[path] != "":
		return images[path], ""
	case filepath.IsAbs(address) || !filepath.IsLocal(address) && !filepath.IsLocal(inside):
		return "", "is outside the problem's folder: copy it there"
	case !slices.Contains([]string{".png", ".jpg", ".jpeg", ".svg"}, extension):
		return "", "is of a kind that the format does not take: convert it to PNG, JPEG or SVG"
	case userfile.Check(path) != nil:
		return "", "does not exist: add it, or correct its name"
	case !isImageIn(w.problem.Dir, path):
		return "", "is a link that leads out of the problem's folder, or to no image: put a copy in its place"
	case extension == ".svg" && loading.Mentions(path, activeSVG().String()):
		return "", "has a script or refers to another site, which the format forbids: remove that"
	}
	stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	images[path] = w.freeName("statement", stem+extension, "image")
	w.addCopy("statement/"+images[path], path)
	return images[path], ""
}

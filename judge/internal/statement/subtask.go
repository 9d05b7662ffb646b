package statement

import (
	"html/template"
	"math"
	"slices"
	"strconv"
	"strings"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
)

// subtasks is the table of a problem's groups, without the columns that would be empty.
type subtasks struct {
	Heads []string
	Rows  [][]template.HTML
}

// scoredGroups returns the outermost named groups, without those that have only samples.
func scoredGroups(p *problem.Problem, root *problem.Group) (groups []*problem.Group) {
	if root == nil {
		return nil
	}
	for _, member := range root.Members {
		g := member.Group
		if g == nil || g.Ignored {
			continue
		}
		below := scoredGroups(p, g)
		isHidden := func(test int) bool { return !p.Tests[test].Sample }
		if g.Name == "" || g.Name == "secret" && len(below) > 0 {
			groups = append(groups, below...)
		} else if g.Points > 0 && (slices.ContainsFunc(g.Tests(), isHidden) || !math.IsInf(g.Points, 0)) {
			groups = append(groups, g)
		}
	}
	return groups
}

func pointsOf(g *problem.Group) string {
	return strings.Replace(strconv.FormatFloat(problem.Tidy(g.Points), 'f', -1, 64), "+Inf", "∞", 1)
}

// PlaceSubtasks finds a table whose rows each begin with a group's name and a number,
// which the booklet completes. It returns a fault for each number that is not the group's points.
func (d *Document) PlaceSubtasks(p *problem.Problem) (stale []error) {
	points := map[string]string{}
	for _, g := range scoredGroups(p, p.Groups) {
		points[g.Name] = pointsOf(g)
	}
	isOther := func(row *node) bool {
		if len(row.children) < 2 || points[row.children[0].words()] == "" {
			return true
		}
		_, err := strconv.ParseFloat(row.children[1].words(), 64)
		return err != nil
	}
	for _, block := range d.blocks {
		if block.kind != table || len(block.children) < 2 || slices.ContainsFunc(block.children[1:], isOther) {
			continue
		}
		d.subtasks = block
		for _, row := range block.children[1:] {
			name, stated := row.children[0].words(), row.children[1]
			number, _ := strconv.ParseFloat(stated.words(), 64)
			if strconv.FormatFloat(number, 'f', -1, 64) != points[name] {
				stale = append(stale, fault.At(d.placeOf(stated.from), "the group %s is worth %s, not %s",
					name, points[name], stated.words()).WithFix("correct the table"))
			}
		}
		break
	}
	return stale
}

// subtasksOf returns nil for a problem with no groups to show.
func (b *Booklet) subtasksOf(p *problem.Problem, d *Document, say func(string) string) (*subtasks, error) {
	groups := scoredGroups(p, p.Groups)
	if len(groups) == 0 || len(groups) == 1 && groups[0].Name == "secret" && d.subtasks == nil {
		return nil, nil
	}
	written := map[string][]*node{}
	if d.subtasks != nil {
		for _, row := range d.subtasks.children[1:] {
			written[row.children[0].words()] = row.children[2:]
		}
	}
	made := &subtasks{Heads: []string{"Subtask", "Points", "Bounds", "Needs", "Limits", "Scoring"}}
	for _, g := range groups {
		var needs, limits []string
		for _, needed := range g.Needs {
			needs = append(needs, needed.Name)
		}
		for _, test := range g.Tests() {
			limits = append(limits, b.ownLimits(p.Tests[test]))
		}
		if slices.Sort(limits); len(slices.Compact(limits)) != 1 {
			limits = []string{say("by test")}
		}
		scoring := ""
		if g.Combine == problem.Sum || g.Combine == problem.Mean {
			scoring = say("by test")
		}
		bounds := boundsOf(p, g)
		var row []template.HTML
		for _, words := range []string{g.Name, pointsOf(g), bounds, strings.Join(needs, ", "), limits[0], scoring} {
			row = append(row, template.HTML(template.HTMLEscapeString(words)))
		}
		for i, cell := range written[g.Name] {
			head := d.subtasks.headOf(2 + i)
			repeats := head == nil && strings.Contains(bare.Replace(bounds)+";", bare.Replace(cell.words())+";")
			if repeats || len(cell.children) == 0 {
				continue
			}
			own, err := htmlOf(slices.Concat(head, cell.children)...)
			if err != nil {
				return nil, err
			}
			if row[2] != "" {
				row[2] += "<br>"
			}
			row[2] += own
		}
		made.Rows = append(made.Rows, row)
	}
	for column := len(made.Heads) - 1; column > 0; column-- {
		if !slices.ContainsFunc(made.Rows, func(row []template.HTML) bool { return row[column] != "" }) {
			made.Heads = slices.Delete(made.Heads, column, column+1)
			for i, row := range made.Rows {
				made.Rows[i] = slices.Delete(row, column, column+1)
			}
		}
	}
	return made, nil
}

// bare makes a bound in TeX like one in plain text.
var bare = strings.NewReplacer(" ", "", `\leq`, "≤", `\le`, "≤", "<=", "≤")

var boundsWord = memo.Regexp(`(?i)^$|bound|constraint|约束|約束|限制|范围|範圍|ограничен`)

// headOf returns what a table's cell needs before it to be understood among the bounds:
// its column's heading, such as "n ≤", unless that only says that it is a bound.
func (n *node) headOf(column int) []*node {
	heads := n.children[0].children
	if column >= len(heads) || boundsWord().MatchString(heads[column].words()) {
		return nil
	}
	return slices.Concat(heads[column].children, []*node{{text: ": "}})
}

var (
	fieldRange  = memo.Regexp(`(\w+(?:\[[^\]]*\])*):\s*([\w^*+-]+(?:\.\d+)?)\.\.([\w^*+-]+(?:\.\d+)?)`)
	fieldStart  = memo.Regexp(`[,;{]\s*(\w+(?:\[[^\]]*\])*:)`)
	specComment = memo.Regexp(`(?m)(?:^|\s)#.*`)
)

// boundsOf returns the parts of the input format that a group narrows.
func boundsOf(p *problem.Problem, g *problem.Group) string {
	tests := g.Tests()
	if len(tests) == 0 || p.Format == nil {
		return ""
	}
	piecesOf := func(spec string) (pieces []string) {
		spec = specComment().ReplaceAllString(spec, "")
		for _, piece := range strings.Split(fieldStart().ReplaceAllString(spec, "\n$1"), "\n") {
			pieces = append(pieces, strings.Trim(piece, " \t{}"))
		}
		return pieces
	}
	var narrowed []string
	for _, bounds := range p.Tests[tests[0]].Bounds {
		if bounds.Group != g.Name || bounds.Format == nil {
			continue
		}
		usual := piecesOf(p.Format.String())
		for _, piece := range piecesOf(bounds.Format.String()) {
			if piece != "" && !slices.Contains(usual, piece) {
				piece = fieldRange().ReplaceAllString(piece, "$2 ≤ $1 ≤ $3")
				narrowed = append(narrowed, strings.ReplaceAll(piece, "<=", "≤"))
			}
		}
	}
	return strings.Join(narrowed, "; ")
}

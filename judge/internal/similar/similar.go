// Package similar ranks pairs of programs by how alike they are, and finds the passages
// that match. It reads no files and runs nothing.
//
// A program is its tokens, with all names alike but for where one recurs (runs.go). Two
// are compared by the runs of consecutive tokens that both have. A run weighs less the
// more of the class has it, and nothing if it is in starter code or in a long passage
// that most of the class has (class.go). docs/agreement.md has the method's figures.
package similar

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"cairn/judge/internal/config"
	"cairn/judge/internal/text"
)

// A File is a source, in UTF-8.
type File struct {
	Name     string
	Language *config.Language
	Text     string
}

// A Work is one program that was handed in.
type Work struct {
	Name string // no two of a problem share one
	// Authors has at least one key. Works that have one in common are not paired.
	Authors []string
	// Class numbers the path that it came under, such as an earlier year's folder.
	Class int
	Files []File
}

// NoProblem is the ID of the problem that all work is for where none is defined.
const NoProblem = "-"

// A Problem is the works to compare with each other.
type Problem struct {
	ID      string
	Starter []File // what their authors were handed
	Works   []Work
}

// A Report is what was found, the most alike first.
type Report struct {
	Format int     `json:"format"`
	Pairs  []Pair  `json:"pairs"`
	Groups []Group `json:"groups"`
	// Compared counts the works, and Omitted the pairs that are too far down to be listed.
	Compared int `json:"compared"`
	Omitted  int `json:"omitted_pairs"`
	// TooLittle are the works with so little of their own that being alike proves nothing.
	TooLittle []Group `json:"too_little"`
	// SameAuthor are the works that were not paired with each other.
	SameAuthor []Group   `json:"same_author"`
	Skipped    []Skipped `json:"skipped"`
}

// A Pair is two works for one problem.
type Pair struct {
	Problem string `json:"problem"`
	A       string `json:"a"`
	B       string `json:"b"`
	// Similarity is the share of the smaller work's weight that both have, from 0 to 1.
	Similarity float64 `json:"similarity"`
	// TooLittle pairs have their Similarity kept under a half.
	TooLittle bool `json:"too_little"`
	// Shown reports that it is one of the few for a person to read. Only those have Passages.
	Shown    bool         `json:"-"`
	Passages [][2]Passage `json:"passages,omitempty"`
	Works    [2]*Work     `json:"-"`

	programs [2]*program
	rank     int // among the pairs of its group, from 1; or 0
}

// A Passage is a part of a work that matches one of another.
type Passage struct {
	File      string `json:"file"`
	FirstLine int    `json:"first_line"`
	LastLine  int    `json:"last_line"`
	From, To  int    `json:"-"` // in bytes
}

// A Group is some of the works for one problem.
type Group struct {
	Problem string   `json:"problem"`
	Members []string `json:"members"`
}

// Skipped is a file that was not compared.
type Skipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

const (
	// Alike is the least similarity that joins two works in a group.
	Alike = 0.8

	mostTokens = 200_000 // in a work
	mostShown  = 100
	mostLoose  = 20 // of those shown, the pairs that are in no group
)

// Compare reports on the problems, and adds to the files that were skipped in reading them.
func Compare(ctx context.Context, problems []Problem, skipped []Skipped) (*Report, error) {
	r := &Report{
		Format: 1, Pairs: []Pair{}, Groups: []Group{}, TooLittle: []Group{}, SameAuthor: []Group{},
		Skipped: append([]Skipped{}, skipped...),
	}
	for _, problem := range problems {
		c := class{starter: newProgram(&Work{Files: problem.Starter}, 10*mostTokens)}
		for i := range problem.Works {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if p := newProgram(&problem.Works[i], mostTokens+1); len(p.tokens) <= mostTokens {
				c.programs = append(c.programs, p)
			} else {
				reason := fmt.Sprintf("its program has more than %d tokens: remove its tables or libraries", mostTokens)
				r.Skipped = append(r.Skipped, Skipped{p.Files[0].Name, reason})
			}
		}
		if err := c.compare(ctx); err != nil {
			return nil, err
		}
		r.add(problem.ID, c)
	}
	slices.SortFunc(r.Pairs, func(a, b Pair) int {
		if a.Similarity != b.Similarity {
			return cmp.Compare(b.Similarity, a.Similarity)
		}
		return cmp.Or(cmp.Compare(a.Problem, b.Problem), cmp.Compare(a.programs[0].place, b.programs[0].place),
			cmp.Compare(a.programs[1].place, b.programs[1].place))
	})
	r.group()
	r.show()
	return r, nil
}

func (r *Report) add(problem string, c class) {
	listed, byAuthor := map[link]bool{}, map[string][]string{}
	var short []string
	for _, p := range c.programs {
		for _, l := range p.nearest {
			if !listed[l] {
				listed[l] = true
				r.Pairs = append(r.Pairs, Pair{
					Problem: problem, A: l.a.Name, B: l.b.Name, Similarity: l.similarity, TooLittle: l.tooLittle,
					Works: [2]*Work{l.a.Work, l.b.Work}, programs: [2]*program{l.a, l.b},
				})
			}
		}
		if p.tooLittle {
			short = append(short, p.Name)
		}
		byAuthor[p.Authors[0]] = append(byAuthor[p.Authors[0]], p.Name)
	}
	for _, p := range c.programs {
		if own := byAuthor[p.Authors[0]]; len(own) > 1 && own[0] == p.Name {
			r.SameAuthor = append(r.SameAuthor, Group{problem, own})
		}
	}
	if short != nil {
		r.TooLittle = append(r.TooLittle, Group{problem, short})
	}
	r.Compared += len(c.programs)
	r.Omitted += c.pairs - len(listed)
}

// group joins the works that a chain of alike pairs leads between.
func (r *Report) group() {
	joined := map[*program]*program{}
	var head func(p *program) *program
	head = func(p *program) *program {
		if joined[p] == nil {
			return p
		}
		joined[p] = head(joined[p])
		return joined[p]
	}
	alike := r.Pairs
	if end := slices.IndexFunc(alike, func(p Pair) bool { return p.Similarity < Alike }); end >= 0 {
		alike = alike[:end]
	}
	for _, pair := range alike {
		if a, b := head(pair.programs[0]), head(pair.programs[1]); a != b {
			joined[b] = a
		}
	}
	places, pairs := map[*program]int{}, map[*program]int{}
	for i, pair := range alike {
		h := head(pair.programs[0])
		if pairs[h]++; pairs[h] == 1 {
			places[h], r.Groups = len(r.Groups), append(r.Groups, Group{Problem: pair.Problem})
		}
		alike[i].rank = pairs[h]
		r.Groups[places[h]].Members = append(r.Groups[places[h]].Members, pair.A, pair.B)
	}
	for i, g := range r.Groups {
		slices.Sort(g.Members)
		r.Groups[i].Members = slices.Compact(g.Members)
		slices.SortStableFunc(r.Groups[i].Members, text.NaturalCompare)
	}
}

// show picks the pairs to read. Groups take turns, so that a large one hides no other.
func (r *Report) show() {
	var grouped, loose []*Pair
	for i := range r.Pairs {
		if pair := &r.Pairs[i]; pair.rank > 0 {
			grouped = append(grouped, pair)
		} else if pair.Similarity > 0 && len(loose) < mostLoose {
			loose = append(loose, pair)
		}
	}
	slices.SortStableFunc(grouped, func(a, b *Pair) int { return cmp.Compare(a.rank, b.rank) })
	for _, pair := range append(grouped, loose...)[:min(len(grouped)+len(loose), mostShown)] {
		pair.Shown, pair.Passages = true, passages(pair.programs[0], pair.programs[1])
	}
}

package hydro

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strconv"

	"cairn/judge/internal/config"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
)

// This file scores a problem as Hydro does.

// addSubtasks adds the tests and their groups.
func (l *loader) addSubtasks() error {
	subtasks, err := l.subtasks()
	if err != nil {
		return err
	}
	scores := make([]float64, len(subtasks))
	for i, s := range subtasks {
		scores[i] = s.Score
	}
	share(100, scores)

	groups := make([]*problem.Group, len(subtasks))
	byID := map[int]*problem.Group{}
	for i, s := range subtasks {
		s.Score = scores[i]
		if byID[*s.ID] != nil {
			return l.errorf("two subtasks have the id %d: change one", *s.ID)
		}
		if groups[i], err = l.newGroup(s); err != nil {
			return err
		}
		byID[*s.ID] = groups[i]
	}
	for i, s := range subtasks {
		for _, id := range s.If {
			if byID[id] == nil {
				return l.errorf("the subtask %s depends on %d, and no subtask has that id: correct it",
					groups[i].Name, id)
			}
			groups[i].Needs = append(groups[i].Needs, byID[id])
		}
	}
	if l.Groups, err = problem.SumOf(groups); err != nil {
		return l.errorf("%v", err)
	}
	for i := range l.Tests {
		if l.Tests[i].Limits == l.Limits {
			l.Tests[i].Limits = config.Limits{}
		}
	}
	if len(groups) == 1 {
		groups[0].Name = ""
	}
	return nil
}

var (
	subtaskInName = memo.Regexp(`(\d{1,9})[-_]\d+(\.[A-Za-z]+)+$`)
	caseInName    = memo.Regexp(`(\d+)\D*$`)
)

// subtasks returns those that the settings list. If no case is listed, the files
// give them, and one named like 2-1.in is in the subtask 2.
func (l *loader) subtasks() ([]subtask, error) {
	all := l.settings.Subtasks
	for i := range all {
		all[i].ID = cmp.Or(all[i].ID, new(i+1))
	}
	if len(l.settings.Cases) > 0 {
		return []subtask{{ID: new(1), Type: "sum", Cases: l.settings.Cases}}, nil
	}
	if slices.ContainsFunc(all, func(s subtask) bool { return len(s.Cases) > 0 }) {
		return all, nil
	}
	places := map[int]int{} // by ID
	for at, s := range slices.Backward(all) {
		places[*s.ID] = at
	}
	cases, err := l.findCases()
	for _, c := range cases {
		implied := subtask{ID: new(1), Type: "sum"}
		if match := subtaskInName().FindStringSubmatch(path.Base(c.Input)); match != nil {
			*implied.ID, _ = strconv.Atoi(match[1])
			implied.Type = "min"
		}
		if match := caseInName().FindStringSubmatch(c.Input); match != nil {
			c.ID, _ = strconv.Atoi(match[1])
		}
		at, known := places[*implied.ID]
		if !known {
			at = len(all)
			all = append(all, implied)
			places[*implied.ID] = at
		}
		all[at].Cases = append(all[at].Cases, c)
	}
	slices.SortFunc(all, func(a, b subtask) int { return *a.ID - *b.ID })
	return all, err
}

func (l *loader) newGroup(s subtask) (*problem.Group, error) {
	g := &problem.Group{Name: strconv.Itoa(*s.ID), Points: s.Score}
	if len(s.Cases) == 0 {
		return nil, l.Incomplete(l.file, "the subtask %d of %s has no tests; add them, or remove it", *s.ID, l.file)
	}
	scores := make([]float64, len(s.Cases))
	for i, c := range s.Cases {
		scores[i] = c.Score
		if !(min(c.Score, s.Score) >= 0 && max(c.Score, s.Score) <= 1e9) {
			return nil, l.errorf("the subtask %d has a score that is not from 0 to 1e9: correct it", *s.ID)
		}
	}
	switch s.Type {
	case "sum":
		g.Points = share(s.Score, scores)
	case "min", "":
		g.Combine, g.StopAtFailure = problem.Min, true
	case "max":
		g.Combine, g.StopAtFull = problem.Max, true
	default:
		return nil, l.errorf("the subtask %d has the unknown type %q: use sum, min or max", *s.ID, s.Type)
	}
	for i, c := range s.Cases {
		limits, err := l.limitsOf(c, s)
		if err != nil {
			return nil, err
		}
		c.ID = cmp.Or[any](c.ID, i+1)
		test, err := l.addTest(c, limits)
		if err != nil {
			return nil, err
		}
		if g.Combine != problem.Sum {
			scores[i] = min(cmp.Or(c.Score, s.Score), s.Score)
		}
		g.Members = append(g.Members, problem.Member{Test: test, Points: scores[i]})
	}
	return g, nil
}

// share gives what is left of total to the scores that are 0, in whole numbers
// with the larger ones last. It returns the sum of them all.
func share(total float64, scores []float64) (sum float64) {
	open := 0.0 // how many are still 0
	for _, score := range scores {
		sum += score
		if score == 0 {
			open++
		}
	}
	for i, score := range scores {
		if score == 0 {
			scores[i] = max(problem.Tidy(total-sum), 0) / open
			if open > 1 {
				scores[i] = math.Floor(scores[i])
			}
			sum += scores[i]
			open--
		}
	}
	return problem.Tidy(sum)
}

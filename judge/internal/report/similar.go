package report

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"cairn/judge/internal/similar"
	"cairn/judge/internal/text"
)

// The table and the page use the same words.
const (
	similarTitle = "Similar submissions"
	onlyEvidence = "This is evidence for a person to read, and changes no mark. " +
		"People who solve one task, or learn from one book, can write alike without copying."
	tooLittle = "too little to tell"
)

// IsSimilar reports whether a file starts as a report of similar submissions does.
func IsSimilar(start []byte) bool {
	return slices.ContainsFunc([]string{similarTitle + "\n", similarHead, "{\n  \"format\": 1,\n  \"pairs\": ["},
		func(own string) bool { return bytes.HasPrefix(start, []byte(own)) })
}

// Similar lays out the pairs that are most alike.
func Similar(r *similar.Report, style Style) []byte {
	p := &page{Style: style}
	p.heading(similarTitle)
	pairs := shownPairs(r)
	p.paragraph("", 0, similarSummary(r, len(pairs))+" "+onlyEvidence)
	if pairs != nil {
		p.heading("Pairs")
	}
	for _, pair := range pairs {
		both := text.Safe(ofProblem(pair.Problem, pair.A+" and "+pair.B))
		if pair.TooLittle {
			both += " (" + tooLittle + ")"
		}
		p.paragraph(fmt.Sprintf("%6s  ", likeness(pair)), 8, both)
	}
	for _, list := range slices.Insert(similarCaveats(r), 0, similarGroups(r)) {
		if len(list.items) > 0 {
			p.heading(list.title)
		}
		for _, item := range list.items {
			p.paragraph("  ", 4, text.Safe(item))
		}
	}
	return p.Bytes()
}

func shownPairs(r *similar.Report) (shown []similar.Pair) {
	for _, pair := range r.Pairs {
		if pair.Shown {
			shown = append(shown, pair)
		}
	}
	return shown
}

// likeness is rounded down, so that 100% means all and a group's pairs are plain to see.
func likeness(pair similar.Pair) string { return fmt.Sprintf("%d%%", int(pair.Similarity*1000+0.5)/10) }

func similarSummary(r *similar.Report, shown int) string {
	return fmt.Sprintf("%s of alike work among %s; %d of %s shown.", text.Count(len(r.Groups), "group"),
		text.Count(r.Compared, "submission"), shown, text.Count(len(r.Pairs)+r.Omitted, "pair"))
}

// A titledList has users' text in its items.
type titledList struct {
	title string
	items []string
}

func listOfGroups(title string, groups []similar.Group) titledList {
	list := titledList{title: title}
	for _, g := range groups {
		list.items = append(list.items, ofProblem(g.Problem, strings.Join(g.Members, "; ")))
	}
	return list
}

func ofProblem(id, what string) string {
	if id == similar.NoProblem {
		return what
	}
	return id + ": " + what
}

func similarGroups(r *similar.Report) titledList {
	return listOfGroups(fmt.Sprintf("Groups, joined by pairs of %.0f%% or more", 100*similar.Alike), r.Groups)
}

// similarCaveats lists what the pairs say nothing about.
func similarCaveats(r *similar.Report) []titledList {
	skipped := titledList{title: "Not compared"}
	for _, file := range r.Skipped {
		skipped.items = append(skipped.items, file.Path+": "+file.Reason)
	}
	return []titledList{
		listOfGroups("Too little to tell: short, or mostly starter code or what the class shares", r.TooLittle),
		listOfGroups("Taken for one author's, and not paired with each other", r.SameAuthor),
		skipped,
	}
}

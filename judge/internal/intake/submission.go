// Package intake works out who submitted what, from files, folders, zips and
// course downloads. docs/submissions.md states the rules.
//
// Every file under the given paths ends up either in a submission or as skipped,
// with the reason. What is wrong with one person's files costs nobody else.
// Where two problems or two people fit, neither is guessed.
//
// The paths become a tree (tree.go), whose branches are given to people
// (owners.go). Each person's files are collected (gather.go), matched to problems
// (names.go), grouped into programs (uses.go) and chosen among (choose.go,
// rivals.go). Only the chosen ones are unpacked (stage.go), and what cannot be is
// a doubt (doubts.go). Last, people get their keys (contestant.go), and the
// work that counts for them (join.go).
package intake

import (
	"cmp"
	"context"
	"errors"
	"time"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/intake/roster"
	"cairn/judge/internal/text"
)

// A Batch is everything that was found.
type Batch struct {
	Contestants []Contestant
	Submissions []Submission
	Skipped     []Skipped
	// Pieces is all the work, of which Submissions has what counts.
	Pieces []Piece
	// Warnings are doubts about who is who, each with its fix.
	Warnings []string
	// Read lists the user's files that submissions were taken from.
	Read []string
	// Aliases has, by key, the names and numbers that a contestant's files came under.
	Aliases map[string][]string
	// Receipts has, by key, those of all that a contestant has in course downloads,
	// whether or not it is graded.
	Receipts map[string][]Receipt
}

// A Receipt is what a course download says of one piece of work.
type Receipt struct {
	Site  string // such as "Moodle" or "Canvas"
	Entry string // the name of its folder or file, exactly as the download has it
	Late  bool   // the site marks it so
	// Time is when it was handed in, or zero. Unless it is Zoned, it is what the site's
	// clock showed, and its location means nothing.
	Time  time.Time
	Zoned bool
}

// A Contestant is someone who submitted, or was expected to.
type Contestant struct {
	// Key is what results call the contestant. No two in a batch share one.
	Key string `json:"contestant"`
	// Name and ID are as the roster gives them, or else the course download.
	Name string `json:"name"`
	ID   string `json:"id,omitempty"`
	// Unlisted reports that there is a roster, and the contestant is not on it.
	Unlisted bool `json:"not_on_roster,omitempty"`
	// Doubt says why an unlisted contestant may be someone on the roster, with the fix.
	Doubt string `json:"doubt,omitempty"`
	// Late reports that the course download marks a submission as late.
	Late bool `json:"late,omitempty"`
}

// A Submission is one contestant's work for one problem. With no Path, none of it
// can be judged, and Doubts say why.
type Submission struct {
	Contestant string // a Contestant's Key
	Problem    string
	Path       string // a file, or a folder of files that make one program
	Name       string // Path as the user knows it, which may lead into a zip
	Language   *config.Language
	// For a program of several files, Entry is the one to start, within Path, and
	// Name is that file's. Files lists them all as the user knows them.
	Entry string
	Files []string
	// Built reports a built executable from outside the workspace.
	Built bool
	// Receipt is nil unless there is a Path, and it is from a course download or replaces
	// work that is. Each of Whole and Rivals has its own.
	Receipt *Receipt

	// Whole, if set, is the same program with more of its folder, such as data.
	Whole *Submission
	// Rivals are programs that have as good a claim. The best of all counts.
	Rivals []Submission
	// Doubts are files that cannot be judged, and might do better. One with a
	// Contestant is in that row, and only may be this contestant's.
	Doubts  []Skipped
	doubted *Receipt // that of the first, if there are only Doubts
	// unplaced: there are only Doubts, and they do not name the problem.
	unplaced bool
	// slight: nothing in it is plainly work for the problem, so it replaces none.
	slight bool
	turn   int // its owner's
}

// Skipped is a file that is not graded.
type Skipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
	// Contestant is whose it is, if anyone's.
	Contestant string `json:"contestant,omitempty"`
}

// NotPicked is the reason given for a file of a problem that is not selected.
const NotPicked = "its problem was not picked with -p"

// A Problem is the names that a problem's files may have.
type Problem struct {
	ID      string
	Aliases []string
	// Starter is the folder of what students were handed. It need not exist.
	Starter string
	// Included reports that the problem adds files to each program, which may hold its main.
	Included bool
	// Outputs is set if it is output-only. It has the names of each test's output, the usual one first.
	Outputs [][]string
	// Broken reports that it could not be loaded, so that it may be output-only.
	Broken bool
}

// A Finder matches files to contestants and problems.
type Finder struct {
	// Solutions is the workspace's folder of contestants. However a file in it
	// is reached, it belongs to the contestant whose folder it is under.
	Solutions string
	// Placement, if set, is given each path within a contestant's folder there. It returns
	// the problems that the file is for, and one with none is not graded.
	Placement func(name string) []string
	Problems  []Problem // those that exist
	Selected  []string  // the IDs to grade
	// Picked reports that the user chose Selected. A lone pick takes every file
	// that names no other problem.
	Picked    bool
	Languages config.Languages
	Roster    *roster.Roster // may be nil
	// Encoding is that of the names of files that are not UTF-8.
	Encoding text.Encoding
	// TempDir makes the folder for unpacked files, if there are any. It must last
	// as long as the batch is used.
	TempDir func() (string, error)
}

type search struct {
	Finder
	ctx      context.Context
	problems *catalogue
	starters map[string]starter // by problem
	seen     map[string]bool
	people   []*person
	byOrigin map[string]*person
	nobody   person // holds the files that are no one's
	stage    stage
	unpacker *unpacker
	batch    Batch
}

func (f Finder) newSearch(ctx context.Context) (s *search, err error) {
	s = &search{Finder: f, ctx: ctx, seen: map[string]bool{}, byOrigin: map[string]*person{}}
	s.stage.makeDir = f.TempDir
	s.unpacker = &unpacker{encoding: f.Encoding, reserve: sharedReserve, ctx: ctx, stage: &s.stage}
	if s.problems, err = newCatalogue(f.Problems); err == nil {
		s.starters, err = readStarters(f.Problems)
	}
	return s, err
}

// Find returns the submissions under the paths, in order of contestant and
// problem, with at most one for each pair.
func (f Finder) Find(ctx context.Context, paths []string) (Batch, error) {
	s, err := f.newSearch(ctx)
	if err != nil {
		return Batch{}, err
	}
	defer s.stage.close()
	roots, err := s.roots(paths)
	if err != nil {
		return Batch{}, err
	}
	for _, root := range roots {
		defer root.release()
		s.distribute(root, s.placeOf(root))
	}
	if first := roots[0].children; len(paths) == 1 && len(first) == 1 && first[0].named &&
		first[0].zip && first[0].fault != "" {
		return Batch{}, fault.In(first[0].shown, "%s", first[0].fault)
	}
	for _, p := range s.people {
		p.dropReplaced()
		if err := cmp.Or(s.choose(p), ctx.Err()); err != nil {
			return Batch{}, err
		}
	}
	s.dropUnassigned()
	s.nameContestants()
	s.collect()
	s.batch.Pieces = s.pieces()
	return s.batch, nil
}

func cause(err error) string { return cmp.Or(errors.Unwrap(err), err).Error() }

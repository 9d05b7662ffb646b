package cluster

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"cairn/judge/internal/config"
	"cairn/judge/internal/lang"
	"cairn/runner/sandbox"
)

// An offer is a worker's announcement of what it can do.
type offer struct {
	Queue string
	Slots int
	// Lease is how long the offer holds, and how long a job is left with a worker
	// that gives no sign of life.
	Lease     time.Duration
	Stage     stage
	Languages map[string]ability // by ID
	// Withdrawn says, by ID, what is wrong with those of Languages that do not work.
	Withdrawn map[string]string
	// Surveying says that it is looking at its toolchains, so their states may be old.
	Surveying bool
	Platform  string
	By        signature
}

type stage int

const (
	working stage = iota
	draining
	left
)

// An ability is a language that a worker has.
type ability struct {
	Recipe string
	State  string // [lang.Toolchain.State]
}

// A signature is what a report needs to know of the worker that gave a result.
type signature struct {
	ID        string // of the process
	Name      string
	Judge     string // its version, for people
	Isolation sandbox.Isolation
	Gaps      []string
	// Pace is the CPU time that it takes for a fixed piece of work.
	Pace time.Duration
	// Machine stands for its build of the judge and its processor.
	Machine string
	// Basis is [offer.basis] for the job, in an answer.
	Basis string
}

// nameHeader is the part of an offer that every version can read.
const nameHeader = "Cairn-Worker"

const platform = runtime.GOOS + "/" + runtime.GOARCH

// recipeOf stands for how a language is built and run. It leaves out the terms,
// which the workspace decides, and where the toolchain is, which the machine does.
func recipeOf(language *config.Language) string {
	l := languageTerms{}.over(*language)
	if len(l.Tool) > 0 {
		l.Tool = []string{filepath.Base(l.Tool[0])}
	}
	l.Locate, l.LocatePrefix, l.Version, l.Expose, l.Install = nil, "", nil, nil, ""
	return short(string(encode(l)))
}

// needs are what a worker must have to take a job.
type needs struct {
	languages []*config.Language // in order of ID
	native    bool               // the grading command's platform
}

// with adds what a program needs.
func (n needs) with(code lang.Code, all config.Languages) (needs, error) {
	languages, native, err := code.Needs(all)
	languages = append(languages, n.languages...)
	n.languages = slices.DeleteFunc(all.Sorted(), func(l *config.Language) bool { return !slices.Contains(languages, l) })
	// Any other system is not the one that such a program was built for.
	n.native = n.native || native && runtime.GOOS == "linux"
	return n, err
}

func (n needs) ids() (ids []string) {
	for _, language := range n.languages {
		ids = append(ids, language.ID)
	}
	return ids
}

// strength orders the isolation levels. Auto and None demand nothing.
var strength = map[sandbox.Isolation]int{sandbox.Landlock: 1, sandbox.Namespaces: 2}

// A demand is needs, in the form that offers are held to.
type demand struct {
	needs
	recipes   []string // as the languages
	isolation sandbox.Isolation
	judge     string   // its version
	avoid     []string // as [job.Avoid]
}

func (n needs) demand(isolation sandbox.Isolation, judge string) demand {
	d := demand{needs: n, isolation: isolation, judge: judge}
	for _, language := range n.languages {
		d.recipes = append(d.recipes, recipeOf(language))
	}
	return d
}

// lacks says what keeps the worker from a job, or returns "".
func (o *offer) lacks(d demand) string {
	for i, language := range d.languages {
		if has, ok := o.Languages[language.ID]; !ok {
			return "has no " + language.Name + " toolchain"
		} else if has.Recipe != d.recipes[i] {
			return fmt.Sprintf("has other commands under languages.%s: start it with -C and a folder that has the workspace's config.toml", language.ID)
		}
	}
	switch {
	case o.By.Judge != d.judge:
		return fmt.Sprintf("has version %s of the judge, not %s: install the same on every machine", o.By.Judge, d.judge)
	case d.native && o.Platform != platform:
		return "cannot run a program that was built for " + platform
	case strength[o.By.Isolation] < strength[d.isolation]:
		return fmt.Sprintf("has the isolation %s, not %s", o.By.Isolation, d.isolation)
	}
	return o.withdrawal(d.ids())
}

// basis stands for all that a worker brings to a job in some languages. A stored
// result holds for as long as some worker has the same.
func (o *offer) basis(languages []string) string {
	parts := []string{o.By.Machine, string(o.By.Isolation)}
	for _, id := range languages {
		parts = append(parts, o.Languages[id].Recipe, o.Languages[id].State)
	}
	return short(parts...)
}

// queue is the same for workers that can take the same jobs on the same terms.
func (o *offer) queue() string {
	recipes := map[string]string{}
	for id, has := range o.Languages {
		recipes[id] = has.Recipe
	}
	return short(version(), o.By.Judge, string(encode(recipes)), o.Platform, string(o.By.Isolation), o.Lease.String())
}

// setApart gives the worker a queue of its own, for good.
func (o *offer) setApart() { o.Queue = o.By.ID }

package cluster

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"cairn/judge/internal/config"
	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/lang"
	"cairn/runner/sandbox"
)

// A status is what a worker announces about itself.
type status struct {
	workerInfo
	Queue string
	Slots int
	// Lease is how long the status holds, and how long a job is left with a worker
	// that gives no sign of life.
	Lease     time.Duration
	Stage     stage
	Platform  string
	Languages map[string]toolchain // by ID
	// Withdrawn says, by ID, what is wrong with those of Languages that do not work.
	Withdrawn map[string]string
	// Scanning says that it is looking at its toolchains, so their states may be old.
	Scanning bool
}

type stage int

const (
	working stage = iota
	draining
	stopped
)

// A toolchain is a language as a worker has it.
type toolchain struct {
	Commands string // see [commandsHash]
	State    string // [lang.Toolchain.State]
}

// workerInfo is what a batch needs to know of the worker that gave a result.
type workerInfo struct {
	ID        string // of the process
	Name      string
	Judge     string // its version, for people
	Isolation sandbox.Isolation
	Gaps      []string
	Pace      time.Duration // see [measurePace]
	Machine   string        // a hash of its build of the judge and its processor
}

const platform = runtime.GOOS + "/" + runtime.GOARCH

// commandsHash covers how a language is built and run. It leaves out the settings
// that the workspace decides, and where the toolchain is, which the machine does.
func commandsHash(language *config.Language) string {
	l := languageSettings{}.over(*language)
	if len(l.Tool) > 0 {
		l.Tool = []string{filepath.Base(l.Tool[0])}
	}
	l.Locate, l.LocatePrefix, l.Version, l.Expose, l.Install = nil, "", nil, nil, ""
	return shortHash(string(encode(l)))
}

// setup is a hash of all that a worker brings to a job in some languages. A stored
// result holds for as long as some worker has the same.
func (s *status) setup(languages []string) string {
	parts := []string{s.Machine, string(s.Isolation)}
	for _, id := range languages {
		parts = append(parts, s.Languages[id].Commands, s.Languages[id].State)
	}
	return shortHash(parts...)
}

// sharedQueue is the same for workers that can take the same jobs on the same terms.
func (s *status) sharedQueue() string {
	commands := map[string]string{}
	for id, has := range s.Languages {
		commands[id] = has.Commands
	}
	return shortHash(version(), s.Judge, string(encode(commands)), s.Platform, string(s.Isolation), s.Lease.String())
}

// useOwnQueue is for a worker that has become unlike the rest of its queue: its
// languages have changed, or a job must avoid it. It never goes back.
func (s *status) useOwnQueue() { s.Queue = s.ID }

// requirements are what a worker must have to take a job.
type requirements struct {
	languages []*config.Language // in order of ID
	commands  []string           // the [commandsHash] of each
	native    bool               // the grading command's platform
	isolation sandbox.Isolation  // at least
	judge     string             // its version
	avoid     []string           // as [job.Avoid]
}

// with adds what a program needs.
func (r requirements) with(code lang.Code, all config.Languages) (requirements, error) {
	if code.Language == evaluate.Outputs {
		return r, nil
	}
	needed, native, err := code.Needs(all)
	needed = append(needed, r.languages...)
	r.languages, r.commands = nil, nil
	for _, language := range all.Sorted() {
		if slices.Contains(needed, language) {
			r.languages, r.commands = append(r.languages, language), append(r.commands, commandsHash(language))
		}
	}
	// Any other system is not the one that such a program was built for.
	r.native = r.native || native && runtime.GOOS == "linux"
	return r, err
}

func (r requirements) ids() (ids []string) {
	for _, language := range r.languages {
		ids = append(ids, language.ID)
	}
	return ids
}

// strength orders the isolation levels. Auto and None require nothing.
var strength = map[sandbox.Isolation]int{sandbox.Landlock: 1, sandbox.Namespaces: 2}

// lacks says which requirement the worker does not meet, or returns "".
func (s *status) lacks(r requirements) string {
	for i, language := range r.languages {
		if has, ok := s.Languages[language.ID]; !ok {
			return "has no " + language.Name + " toolchain"
		} else if has.Commands != r.commands[i] {
			return "has other commands under languages." + language.ID +
				": start it with -C and a folder that has the workspace's config.toml"
		}
	}
	switch {
	case s.Judge != r.judge:
		return fmt.Sprintf("has version %s of the judge, not %s: install the same on every machine", s.Judge, r.judge)
	case r.native && s.Platform != platform:
		return "cannot run a program that was built for " + platform
	case strength[s.Isolation] < strength[r.isolation]:
		return fmt.Sprintf("has the isolation %s, not %s", s.Isolation, r.isolation)
	}
	return s.withdrawal(r.ids()...)
}

// canTake reports whether a job may be sent to the worker now.
func (s *status) canTake(r requirements) bool {
	return s.Stage == working && !slices.Contains(r.avoid, s.ID) && s.lacks(r) == ""
}

// withdrawal returns why one of some languages is withdrawn, or "".
func (s *status) withdrawal(ids ...string) string {
	for _, id := range ids {
		if s.Withdrawn[id] != "" {
			return "has withdrawn " + id + ": " + s.Withdrawn[id]
		}
	}
	return ""
}

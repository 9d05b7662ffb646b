package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"cairn/judge/internal/grade"
	"cairn/runner/sandbox"
)

// A machineLog records which machines gave a batch's results.
type machineLog struct {
	workers       sync.Map // the workerInfo of each, by name
	ownToolchains sync.Map // this machine's versions, by language
	replaced      sync.Map // its keys describe the results that this machine's replaced
}

// A Summary is what a report must say of the machines that had a part in it.
type Summary struct {
	// Isolation is the weakest of theirs, and Gaps has all of theirs.
	Isolation sandbox.Isolation
	Gaps      []string
	Warnings  []string
}

// Summarize takes the batch's report, which has this machine's isolation.
func (b *Batch) Summarize(r *grade.Report) Summary {
	s := b.machines.summarize(r)
	s.Warnings = slices.Concat(b.workers.mismatches(), b.workers.withdrawals(), s.Warnings)
	return s
}

// Err returns an error if a broken toolchain left jobs with no worker.
func (b *Batch) Err() error {
	if b.workers.stranded.Load() {
		return errors.New("some submissions were not judged, as a worker's toolchain is broken and no other worker " +
			"could take them: repair it, and run the command again")
	}
	return nil
}

const thisMachine = "this machine"

func (m *machineLog) summarize(r *grade.Report) Summary {
	var workers []workerInfo
	for _, worker := range m.workers.Range {
		workers = append(workers, worker.(workerInfo))
	}
	slices.SortFunc(workers, func(a, b workerInfo) int { return cmp.Compare(a.Name, b.Name) })
	results := slices.Clone(r.Results)
	for id, version := range m.ownToolchains.Range {
		results = append(results, grade.Result{Worker: thisMachine, Language: id.(string), Toolchain: version.(string)})
	}
	var replaced []string
	for phrase := range m.replaced.Range {
		replaced = append(replaced, phrase.(string))
	}
	slices.Sort(replaced)

	s := Summary{Gaps: []string{}, Warnings: append(unevenWorkers(workers), unevenToolchains(results)...)}
	if len(replaced) > 0 {
		s.Warnings = append(s.Warnings, fmt.Sprintf("%s gave other results, and they count (%s): "+
			"give the workers its toolchains and libraries", thisMachine, listed(replaced)))
	}
	if len(replaced) > 0 || len(workers) == 0 {
		workers = append(workers, workerInfo{Isolation: r.Isolation, Gaps: r.Gaps})
	}
	for i, w := range workers {
		if i == 0 || strength[w.Isolation] < strength[s.Isolation] {
			s.Isolation = w.Isolation
		}
		for _, gap := range w.Gaps {
			if !slices.Contains(s.Gaps, gap) {
				s.Gaps = append(s.Gaps, gap)
			}
		}
	}
	return s
}

func unevenWorkers(workers []workerInfo) (warnings []string) {
	if len(workers) == 0 {
		return nil
	}
	var unconfined []string
	for _, w := range workers {
		if w.Isolation == sandbox.None {
			unconfined = append(unconfined, w.Name)
		}
	}
	if len(unconfined) > 0 {
		warnings = append(warnings, fmt.Sprintf("programs ran unconfined on some workers (%s); "+
			"--isolation landlock keeps jobs from those", listed(unconfined)))
	}
	byPace := func(a, b workerInfo) int { return cmp.Compare(a.Pace, b.Pace) }
	fast, slow := slices.MinFunc(workers, byPace), slices.MaxFunc(workers, byPace)
	if ratio := float64(slow.Pace) / float64(fast.Pace); ratio >= unevenPace {
		warnings = append(warnings, fmt.Sprintf("the worker %s takes %.1f times as long as %s for the same work, "+
			"so its TLEs are judged again while a faster one is there; use machines of one kind",
			slow.Name, ratio, fast.Name))
	}
	return warnings
}

func unevenToolchains(results []grade.Result) (warnings []string) {
	users := map[string]map[string]string{} // a worker, by language and toolchain
	for _, result := range results {
		if result.Worker != "" && result.Toolchain != "" {
			if users[result.Language] == nil {
				users[result.Language] = map[string]string{}
			}
			users[result.Language][result.Toolchain] = result.Worker
		}
	}
	for _, language := range slices.Sorted(maps.Keys(users)) {
		var versions []string
		for _, toolchain := range slices.Sorted(maps.Keys(users[language])) {
			versions = append(versions, users[language][toolchain]+" has "+toolchain)
		}
		if len(versions) > 1 {
			warnings = append(warnings, fmt.Sprintf("the toolchains for %s differ: %s", language, listed(versions)))
		}
	}
	return warnings
}

package cluster

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"cairn/judge/internal/grade"
	"cairn/runner/sandbox"
)

// Conclude gives a report the isolation of the weakest worker that had a part in
// it, and returns what its reader should be warned of.
func (b *Batch) Conclude(r *grade.Report) (warnings []string) {
	var workers []signature
	for _, worker := range b.signatures.Range {
		workers = append(workers, worker.(signature))
	}
	slices.SortFunc(workers, func(a, b signature) int { return cmp.Compare(a.Name, b.Name) })
	return append(b.roster.mismatches(), conclude(r, workers)...)
}

// unevenPace is how many times slower than another a worker is, for a warning.
const unevenPace = 1.5

func conclude(r *grade.Report, workers []signature) (warnings []string) {
	if len(workers) == 0 {
		return nil
	}
	r.Isolation, r.Gaps = workers[0].Isolation, []string{}
	var unconfined, otherBuilds []string
	for _, w := range workers {
		if strength[w.Isolation] < strength[r.Isolation] {
			r.Isolation = w.Isolation
		}
		for _, gap := range w.Gaps {
			if !slices.Contains(r.Gaps, gap) {
				r.Gaps = append(r.Gaps, gap)
			}
		}
		if w.Isolation == sandbox.None {
			unconfined = append(unconfined, w.Name)
		}
		if w.Judge != r.Judge {
			otherBuilds = append(otherBuilds, w.Name+" has "+w.Judge)
		}
	}
	if len(unconfined) > 0 {
		warnings = append(warnings, fmt.Sprintf("programs ran unconfined on some workers (%s); --isolation landlock keeps jobs from those", listed(unconfined)))
	}
	if len(otherBuilds) > 0 {
		warnings = append(warnings, fmt.Sprintf("this judge is version %s, but %s", r.Judge, listed(otherBuilds)))
	}
	byPace := func(a, b signature) int { return cmp.Compare(a.Pace, b.Pace) }
	fast, slow := slices.MinFunc(workers, byPace), slices.MaxFunc(workers, byPace)
	if ratio := float64(slow.Pace) / float64(fast.Pace); ratio >= unevenPace {
		warnings = append(warnings, fmt.Sprintf("the worker %s takes %.1f times as long as %s for the same work, so a verdict near the time limit depends on which had the job; use machines of one kind", slow.Name, ratio, fast.Name))
	}
	return append(warnings, unevenToolchains(r.Results)...)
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
			warnings = append(warnings, fmt.Sprintf("the workers' toolchains for %s differ: %s", language, listed(versions)))
		}
	}
	return warnings
}

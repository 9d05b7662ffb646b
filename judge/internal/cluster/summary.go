package cluster

import (
	"cmp"
	"errors"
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
	own := signature{Isolation: r.Isolation, Gaps: r.Gaps}
	results := slices.Clone(r.Results)
	for language, version := range b.toolchains.Range {
		results = append(results, grade.Result{Worker: here, Language: language.(string), Toolchain: version.(string)})
	}
	warnings = slices.Concat(b.roster.mismatches(), b.roster.withdrawals(),
		conclude(r, workers), unevenToolchains(results))
	var overruled []string
	for phrase := range b.overruled.Range {
		overruled = append(overruled, phrase.(string))
	}
	if len(overruled) > 0 {
		slices.Sort(overruled)
		weaken(r, own)
		warnings = append(warnings, fmt.Sprintf("%s gave other results, and they count (%s): "+
			"give the workers its toolchains and libraries", here, listed(overruled)))
	}
	return warnings
}

// Err returns an error if a broken toolchain left jobs with no worker.
func (b *Batch) Err() error {
	if b.roster.stranded.Load() {
		return errors.New("some submissions were not judged, as a worker's toolchain is broken and no other worker " +
			"could take them: repair it, and run the command again")
	}
	return nil
}

// weaken makes a report claim no more isolation than a machine had.
func weaken(r *grade.Report, machine signature) {
	if strength[machine.Isolation] < strength[r.Isolation] {
		r.Isolation = machine.Isolation
	}
	for _, gap := range machine.Gaps {
		if !slices.Contains(r.Gaps, gap) {
			r.Gaps = append(r.Gaps, gap)
		}
	}
}

// unevenPace is how many times slower than another a worker must be for that to matter.
const unevenPace = 1.5

func conclude(r *grade.Report, workers []signature) (warnings []string) {
	if len(workers) == 0 {
		return nil
	}
	r.Isolation, r.Gaps = workers[0].Isolation, []string{}
	var unconfined []string
	for _, w := range workers {
		weaken(r, w)
		if w.Isolation == sandbox.None {
			unconfined = append(unconfined, w.Name)
		}
	}
	if len(unconfined) > 0 {
		warnings = append(warnings, fmt.Sprintf("programs ran unconfined on some workers (%s); --isolation landlock keeps jobs from those", listed(unconfined)))
	}
	byPace := func(a, b signature) int { return cmp.Compare(a.Pace, b.Pace) }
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

package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/problem"
)

// weights is the value of --weight.
type weights map[string]config.Weight

func (w *weights) Set(list string) error {
	if *w == nil {
		*w = weights{}
	}
	for pair := range strings.SplitSeq(list, ",") {
		at := strings.LastIndexByte(pair, '=')
		if at < 1 {
			return fmt.Errorf("write a problem's id and its weight, like nim=2")
		}
		var weight config.Weight
		if err := weight.Set(pair[at+1:]); err != nil {
			return err
		}
		(*w)[pair[:at]] = weight
	}
	return nil
}

func (*weights) Type() string   { return "weights" }
func (*weights) String() string { return "" }

// check refuses a weight for no problem, which would leave a total wrong unseen.
func (w weights) check(place string, workspace *workspace, picked []problem.Entry) error {
	ids, _ := workspace.problemIDs()
	for _, p := range picked {
		if !slices.Contains(ids, p.ID) {
			ids = append(ids, p.ID)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(w)) {
		if !slices.Contains(ids, id) {
			return fmt.Errorf("%s: %w", place, unknownProblem(id, ids))
		}
	}
	return nil
}

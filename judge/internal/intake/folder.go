package intake

import (
	"context"
	"slices"
)

// FindInFolder is [Finder.Find] for a folder that is known to be one person's, whose
// key is given.
func (f Finder) FindInFolder(ctx context.Context, dir, key string) (Batch, error) {
	s, err := f.newSearch(ctx)
	if err != nil {
		return Batch{}, err
	}
	defer s.stage.close()
	top := &node{name: ".", shown: dir, disk: dir, folder: true, named: true}
	s.readFolder(top)
	p := &person{tops: []*node{top}, inSolutions: true}
	if err := s.choose(p); err != nil {
		return Batch{}, err
	}
	batch := Batch{Submissions: p.found, Skipped: slices.Concat(p.skipped, s.nobody.skipped)}
	for i := range batch.Submissions {
		batch.Submissions[i].Contestant = key
	}
	for i := range batch.Skipped {
		batch.Skipped[i].Contestant = key
	}
	return batch, nil
}

package workspace

import (
	"cairn/judge/internal/layout/lemon"
	"cairn/judge/internal/userfile"
)

// This file lets a contest of LemonLime or Cena be a workspace.

// contest returns the one that the folder is, or nil.
func (o Options) contest() *lemon.Contest {
	if userfile.Exists(o.Join("problems")) || userfile.Exists(o.Join("solutions")) {
		return nil
	}
	return lemon.Find(o.Dir)
}

func (o Options) problemsDir() string {
	if c := o.contest(); c != nil {
		return c.Data
	}
	return o.Join("problems")
}

// SolutionsDir returns the folder that has a folder for each contestant.
func (o Options) SolutionsDir() string {
	if c := o.contest(); c != nil {
		return c.Sources
	}
	return o.Join("solutions")
}

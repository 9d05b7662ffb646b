package export

import (
	"cmp"
	"path/filepath"
	"slices"

	"cairn/judge/internal/inputspec"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/testset"
	"cairn/runner"
)

// This file writes input_validators/.

// specValidator is the name of the one that is made from the input spec.
const specValidator = "format"

// addInputValidators takes the bounds that each flag of a legacy package stands for.
func (w *icpcWriter) addInputValidators(flags map[string]problem.Bounds) {
	const dir = "input_validators"
	if w.problem.Format == nil && len(w.problem.Validators) == 0 {
		w.failf("nothing says which inputs are valid, and the format requires a validator: " +
			"state an input format, with input in problem.toml or with --input, or add a validator program")
	}
	if w.problem.Format != nil {
		groups := map[string]*inputspec.Spec{}
		for _, test := range w.problem.Tests {
			for _, bounds := range test.Bounds {
				if bounds.Format != nil && w.Target != Legacy {
					groups[bounds.Group] = bounds.Format
					w.narrowed[bounds.Group] = true
				}
			}
		}
		for flag, bounds := range flags {
			groups[flag] = cmp.Or(bounds.Format, w.problem.Format)
		}
		source, err := w.problem.Format.GroupValidator(groups)
		w.fail(err)
		w.add(dir+"/"+specValidator+"/format.cpp", source)
	}
	for _, v := range w.problem.Validators {
		if v.Narrows { // the format runs every validator on every test
			continue
		}
		name := w.freeName(dir, allowedName(v.Name, "validator"), "validator")
		w.validators[v.Name] = name
		if extension := filepath.Ext(v.Path); extension == ".ctd" || extension == ".viva" {
			w.addCopy(dir+"/"+name+extension, v.Path)
			continue
		}
		choice := chooseArgs(v.Name, flags)
		switch p := w.read(v.Code); {
		case p == nil:
		case v.Convention == runner.Testlib:
			k := w.newKit(dir + "/" + name)
			k.finish(choice + k.include("validator", p) + " \"$@\" && exit 42\nexit 43")
		case choice == "" && (p.needsNoScripts() || p.Scripted):
			w.addPlain(dir+"/"+name, p)
		default:
			k := w.newKit(dir + "/" + name)
			k.finish(choice + "exec " + k.include("validator", p) + ` "$@"`)
		}
	}
}

// boundsIn returns what makes a test's input valid in one folder.
func boundsIn(p *part, test *problem.Test) problem.Bounds {
	all := testset.BoundsOf(test)
	return all[max(0, slices.IndexFunc(all, func(b problem.Bounds) bool { return b.Group == p.name }))]
}

func argsOf(validator string, bounds problem.Bounds) []string {
	if own, named := bounds.Args[validator]; named {
		return own
	}
	return bounds.Args[""]
}

// inputArgs returns each validator's arguments for a test in one folder.
func (w *icpcWriter) inputArgs(p *part, test *problem.Test) map[string][]string {
	bounds := boundsIn(p, test)
	args := map[string][]string{}
	if w.narrowed[bounds.Group] {
		args[specValidator] = []string{bounds.Group}
	} else if w.problem.Format != nil && len(test.Args) > 0 {
		args[specValidator] = []string{""} // or it would take the test's argument for a group
	}
	for name, inPackage := range w.validators {
		own := argsOf(name, bounds)
		// The format adds the test's own arguments.
		if n := len(own) - len(test.Args); n >= 0 && slices.Equal(own[n:], test.Args) {
			own = own[:n]
		}
		if len(own) > 0 {
			args[inPackage] = own
		}
	}
	return args
}

package export

import (
	"path/filepath"
	"slices"

	"cairn/judge/internal/inputspec"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/testset"
	"cairn/runner"
)

// This file writes input_validators/.

const formatValidator = "format"

func (j *job) addInputValidators() {
	const dir = "input_validators"
	j.formats, j.validators = map[string]bool{}, map[string]string{}
	if j.p.Format == nil && len(j.p.Validators) == 0 {
		j.faultf("nothing says which inputs are valid, and the format requires a validator: state an input format, with input in problem.toml or with --input, or add a validator program")
	}
	if j.p.Format != nil {
		groups := map[string]*inputspec.Spec{}
		for _, test := range j.p.Tests {
			for _, bounds := range test.Bounds {
				if bounds.Format != nil {
					groups[bounds.Group], j.formats[bounds.Group] = bounds.Format, true
				}
			}
		}
		source, err := j.p.Format.GroupValidator(groups)
		j.fault(err)
		j.add(dir+"/"+formatValidator+"/format.cpp", source)
	}
	for _, v := range j.p.Validators {
		name := j.freeName(dir, allowedName(v.Name, "validator"), "validator")
		j.validators[v.Name] = name
		if extension := filepath.Ext(v.Path); extension == ".ctd" || extension == ".viva" {
			j.addCopy(dir+"/"+name+extension, v.Path)
			continue
		}
		switch p := j.read(v.Code); {
		case p == nil:
		case v.Convention == runner.Testlib:
			k := j.newKit(dir + "/" + name)
			k.finish(k.include("validator", p) + " \"$@\" && exit 42\nexit 43")
		case p.needsNoScripts() || p.Scripted:
			j.addPlain(dir+"/"+name, p)
		default:
			k := j.newKit(dir + "/" + name)
			k.finish("exec " + k.include("validator", p) + ` "$@"`)
		}
	}
}

// inputArgs returns each validator's arguments for a test in one folder.
func (j *job) inputArgs(p *part, test *problem.Test) map[string][]string {
	all := testset.BoundsOf(test)
	bounds := all[max(0, slices.IndexFunc(all, func(b problem.Bounds) bool { return b.Group == p.name }))]
	args := map[string][]string{}
	if j.formats[bounds.Group] {
		args[formatValidator] = []string{bounds.Group}
	} else if j.p.Format != nil && len(test.Args) > 0 {
		args[formatValidator] = []string{""} // or it would take the test's argument for a group
	}
	for name, inPackage := range j.validators {
		own, named := bounds.Args[name]
		if !named {
			own = bounds.Args[""]
		}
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

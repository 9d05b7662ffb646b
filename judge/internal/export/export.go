// Package export writes a problem as an ICPC package of version 2025-09, which
// DOMjudge's importer reads too.
//
// A package grades as its problem does. What the format cannot express is an
// error that names it and the fix; where a result must differ, or DOMjudge would
// go wrong, the package comes with a warning. Its bytes depend on the problem and
// the options alone: never on the machine, the clock or a measured time.
package export

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha1"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/config"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/progress"
	"cairn/judge/internal/testset"
	"cairn/judge/internal/userfile"
)

// A Type is one of the format's types of problem.
type Type string

// The types.
const (
	PassFail Type = "pass-fail"
	Scoring  Type = "scoring"
)

// An Exporter makes packages.
type Exporter struct {
	Builder *lang.Builder
	Bar     *progress.Bar
	// Limits override the problem's and the workspace's.
	Limits config.Limits
	// Type is chosen to keep the scores, unless it is set.
	Type Type
}

// A Package is ready to be written, for as long as the cache is open.
type Package struct {
	Type Type
	// Limits have no time if that is to be derived from the submissions.
	Limits                               config.Limits
	Samples, Secret, Groups, Submissions int
	// Favours says that in Cairn some languages have more than the limits.
	Favours  bool
	Warnings []string

	files map[string]file
}

// A file has data, or else a path.
type file struct {
	data       []byte
	path       string
	hash       string
	executable bool
}

// A job makes one package. It goes on past a fault, so as to name them all.
type job struct {
	*Exporter
	*Package
	p      *problem.Problem
	set    *testset.Prepared
	faults []error

	judges judges
	plan   plan
	// formats names the groups that the input format's validator knows.
	formats map[string]bool
	// validators has the name in the package of each of the problem's.
	validators map[string]string
}

// Export makes the problem's tests, and returns its package.
func (e *Exporter) Export(ctx context.Context, p *problem.Problem) (*Package, error) {
	e.Bar.Expect(len(p.Tests))
	set, err := testset.Prepare(ctx, e.Builder, p, e.Bar)
	if err != nil {
		return nil, err
	}
	j := &job{Exporter: e, Package: &Package{files: map[string]file{}}, p: p, set: set}
	if name := cmp.Or(p.InputFile, p.OutputFile); name != "" {
		j.faultf("it uses the file %s, and the format has only standard input and output: remove the named files from its settings, statement and solutions", name)
	}
	if p.Passes > 1 {
		j.faultf("it is a multi-pass problem, which export does not write: use the package as it is")
	}
	j.readJudges()
	j.makePlan()
	j.addOutputValidator()
	j.addInputValidators()
	j.addTests()
	j.addSubmissions()
	j.addSources()
	j.addSettings(j.addStatements())
	if len(j.faults) == 0 {
		j.checkFavoured(ctx)
	}
	if len(j.faults) > 0 {
		lines := strings.ReplaceAll(errors.Join(j.faults...).Error(), "\n", "\n  ")
		return nil, fmt.Errorf("%s cannot be exported:\n  %s", p.ID, lines)
	}
	return j.Package, ctx.Err()
}

// decode returns one of the problem's files as UTF-8.
func (j *job) decode(path string, data []byte) []byte {
	decoded, err := j.p.Encoding.Decode(data)
	if err != nil {
		j.faultf("%s %w", path, err)
	}
	return decoded
}

func (j *job) fault(err error) {
	if err != nil && !slices.ContainsFunc(j.faults, func(other error) bool { return other.Error() == err.Error() }) {
		j.faults = append(j.faults, err)
	}
}

func (j *job) faultf(format string, args ...any) { j.fault(fmt.Errorf(format, args...)) }

func (j *job) warnf(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(j.Warnings, warning) {
		j.Warnings = append(j.Warnings, warning)
	}
}

var (
	allowedPath = memo.Regexp(`^(\w[\w.-]{0,254}(/|$))+$`)
	notAllowed  = memo.Regexp(`[^\w-]+`)
)

// allowedName returns a name like the given one that the format allows, with no dot.
func allowedName(name, otherwise string) string {
	const longest = 100
	name = strings.Trim(notAllowed().ReplaceAllString(name, "-"), "-")
	return cmp.Or(name[:min(len(name), longest)], otherwise)
}

// freeName returns an allowed name for a file or folder that dir lacks so far, even
// where case does not count. With its extension off, it is unlike the others too.
func (j *job) freeName(dir, name, otherwise string) string {
	extension := path.Ext(name)
	if !allowedPath().MatchString("x" + extension) {
		extension = ""
	}
	stem := allowedName(strings.TrimSuffix(name, extension), otherwise)
	for n, free := 2, stem; ; n, free = n+1, fmt.Sprintf("%s-%d", stem, n) {
		taken := false
		for other := range j.files {
			rest, shared := strings.CutPrefix(strings.ToLower(other), strings.ToLower(dir+"/"+free))
			taken = taken || shared && (rest == "" || rest[0] == '.' || rest[0] == '/')
		}
		if !taken {
			return free + extension
		}
	}
}

func (j *job) put(name string, f file) {
	if !allowedPath().MatchString(name) {
		j.faultf("%s is not a name that the format allows: rename the file, using only A-Z, a-z, 0-9, _, . and -", name)
	}
	j.files[name] = f
}

func (j *job) add(name string, data []byte) { j.put(name, file{data: data}) }

func (j *job) addScript(name, script string) {
	j.put(name, file{data: []byte(script), executable: true})
}

func (j *job) addYAML(name string, value any) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	// DOMjudge refuses a file with no keys.
	if j.fault(errors.Join(encoder.Encode(value), encoder.Close())); out.String() != "{}\n" {
		j.add(name, out.Bytes())
	}
}

// addCopy adds a file, or the files below a folder.
func (j *job) addCopy(name, source string) {
	const deepest = 16 // links can make a loop
	entries, err := os.ReadDir(source)
	if err != nil || strings.Count(name, "/") > deepest {
		f := file{path: source}
		if err = userfile.Check(source); err == nil {
			f.hash, err = cache.HashFile(source)
		}
		j.fault(err)
		j.put(name, f)
		return
	}
	for _, entry := range entries {
		if !problem.IsClutter(entry.Name()) {
			j.addCopy(name+"/"+entry.Name(), filepath.Join(source, entry.Name()))
		}
	}
}

type limitSettings struct {
	Time              float64            `yaml:"time_limit,omitempty"`
	Resolution        float64            `yaml:"time_resolution,omitempty"`
	Multipliers       map[string]float64 `yaml:"time_multipliers,omitempty"`
	Memory            int64              `yaml:"memory"`
	Output            int64              `yaml:"output"`
	Code              int64              `yaml:"code,omitempty"`
	CompilationTime   int64              `yaml:"compilation_time,omitempty"`
	CompilationMemory int64              `yaml:"compilation_memory,omitempty"`
	ValidationTime    int64              `yaml:"validation_time,omitempty"`
	ValidationMemory  int64              `yaml:"validation_memory,omitempty"`
	ValidationOutput  int64              `yaml:"validation_output,omitempty"`
}

// addSettings comes last, as the version covers the other files.
func (j *job) addSettings(names map[string]string) {
	settings := struct {
		Format    string        `yaml:"problem_format_version"`
		Type      any           `yaml:"type"`
		Name      any           `yaml:"name"`
		UUID      string        `yaml:"uuid"`
		Version   string        `yaml:"version"`
		Limits    limitSettings `yaml:"limits"`
		Languages []string      `yaml:"languages,omitempty"`
		Writing   bool          `yaml:"allow_file_writing,omitempty"`
	}{Format: "2025-09", Type: j.Package.Type, Name: names, UUID: uuidOf(j.p), Limits: j.limits()}
	settings.Writing = j.p.Conditions.Writing != problem.NoWriting
	for _, id := range j.p.Conditions.Languages {
		if code := languageCode(id); !slices.Contains(settings.Languages, code) {
			settings.Languages = append(settings.Languages, code)
		}
	}
	if len(names) == 1 && names["en"] != "" {
		settings.Name = names["en"]
	}
	if j.p.Interactor != nil && j.Package.Type == Scoring {
		settings.Type = []Type{Scoring, "interactive"}
	} else if j.p.Interactor != nil {
		settings.Type = "interactive"
	}
	j.addForDOMjudge()
	j.addYAML("problem.yaml", settings)
	settings.Version = hashOf(j.manifest())[:12]
	j.addYAML("problem.yaml", settings)
}

// uuidOf returns a name-based UUID, which lasts while the id and the title do.
func uuidOf(p *problem.Problem) string {
	const namespace = "\x6b\xa7\xb8\x11\x9d\xad\x11\xd1\x80\xb4\x00\xc0\x4f\xd4\x30\xc8" // that of URLs
	sum := sha1.Sum([]byte(namespace + "cairn:" + p.ID + "/" + p.Title))
	sum[6], sum[8] = sum[6]&0x0f|0x50, sum[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}

func (j *job) limits() (s limitSettings) {
	stated := j.Exporter.Limits.Over(j.p.Limits)
	limits := stated.Over(j.Builder.Config.Limits)
	if timing := j.p.Timing; timing != nil {
		s.Resolution = timing.Resolution.Seconds()
		s.Multipliers = map[string]float64{"ac_to_time_limit": timing.Multiplier, "time_limit_to_tle": timing.Margin}
		maps.DeleteFunc(s.Multipliers, func(_ string, factor float64) bool { return factor < 1 })
		limits.Time = stated.Time
	}
	if limit := time.Duration(limits.Time); limit > 0 {
		// The limit must be a multiple of the resolution, whose default is 1.
		if s.Time, s.Resolution = limit.Seconds(), 0; limit%time.Second != 0 {
			s.Resolution = s.Time
		}
	}
	mebibytes := func(what string, size config.Size) int64 {
		if size%(1<<20) != 0 {
			j.faultf("the %s limit is %s, and the format counts whole MB: change it to %s", what, size, (size>>20+1)<<20)
		}
		return int64(size >> 20)
	}
	s.Memory, s.Output = mebibytes("memory", limits.Memory), mebibytes("output", limits.Output)
	c := j.p.Conditions
	s.Code = inUnits(c.LargestSource, 1<<10)
	s.CompilationTime, s.CompilationMemory = inUnits(c.Build.Time, config.Duration(time.Second)), inUnits(c.Build.Memory, 1<<20)
	s.ValidationTime, s.ValidationMemory = inUnits(c.Checking.Time, config.Duration(time.Second)), inUnits(c.Checking.Memory, 1<<20)
	s.ValidationOutput = inUnits(c.Checking.Output, 1<<20)
	if j.judges.rejectsPartial() {
		const usual = 8
		s.ValidationOutput = 2*s.Output + usual // the adapter keeps the output in a file, and at times a copy
	}
	j.Package.Limits = limits
	return s
}

// inUnits rounds up.
func inUnits[T ~int64](amount, unit T) int64 { return int64((amount + unit - 1) / unit) }

package export

import (
	"cmp"
	"context"
	"crypto/sha1"
	"fmt"
	"maps"
	"slices"
	"time"

	"cairn/judge/internal/config"
	"cairn/judge/internal/layout/icpc"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/testset"
)

// An icpcWriter fills a draft with a package of the format's latest version, or the legacy one.
type icpcWriter struct {
	*draft
	judges judges
	plan   plan
	// narrowed names the groups that the input spec's validator knows.
	narrowed map[string]bool
	// validators has the name in the package of each of the problem's.
	validators      map[string]string
	warnedOfNewline bool
}

// typeWords has each kind of task that can be written, with the word that it adds to the type.
var typeWords = map[string]Type{"batch": "", "interactive": "interactive"}

func writeICPC(ctx context.Context, d *draft) {
	w := &icpcWriter{draft: d, narrowed: map[string]bool{}, validators: map[string]string{}}
	if w.kind.TakesOutputs {
		w.failf("it is output-only, and the format's type submit-answer does not say how outputs are handed in: " +
			"remove its kind to export it as a problem for programs")
		return
	}
	if name := cmp.Or(w.problem.InputFile, w.problem.OutputFile); name != "" {
		w.failf("it uses the file %s, and the format has only standard input and output: "+
			"remove the named files from its settings, statement and solutions", name)
	}
	if _, known := typeWords[w.kind.Name]; !known {
		w.failf("it is a %s problem, which export does not write: use the package as it is", w.kind.Name)
	}
	w.readJudges()
	w.makePlan()
	w.addSubmissions(ctx)
	w.addSources()
	if w.Target == Legacy {
		w.addLegacyParts()
	} else {
		w.addOutputValidator("output_validator")
		w.addInputValidators(nil)
		w.addTests()
		w.addSettings(w.addStatements())
	}
	if len(w.errs) == 0 {
		w.checkFavoured(ctx)
	}
}

type limitSettings struct {
	// Legacy has these two in place of the next three.
	Multiplier float64 `yaml:"time_multiplier,omitempty"`
	Margin     float64 `yaml:"time_safety_margin,omitempty"`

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
func (w *icpcWriter) addSettings(names map[string]string) {
	settings := struct {
		Format    string        `yaml:"problem_format_version"`
		Type      any           `yaml:"type"`
		Name      any           `yaml:"name"`
		UUID      string        `yaml:"uuid"`
		Version   string        `yaml:"version"`
		Limits    limitSettings `yaml:"limits"`
		Languages []string      `yaml:"languages,omitempty"`
		Writing   bool          `yaml:"allow_file_writing,omitempty"`
	}{Format: icpc.Version, Type: w.Package.Type, Name: names, UUID: uuidOf(w.problem), Limits: w.limits()}
	settings.Writing = w.problem.Conditions.Writing != problem.NoWriting
	for _, id := range w.problem.Conditions.Languages {
		if code := icpc.LanguageCode(id); !slices.Contains(settings.Languages, code) {
			settings.Languages = append(settings.Languages, code)
		}
	}
	if len(names) == 1 && names["en"] != "" {
		settings.Name = names["en"]
	}
	if word := typeWords[w.kind.Name]; word != "" && w.Package.Type == Scoring {
		settings.Type = []Type{Scoring, word}
	} else if word != "" {
		settings.Type = word
	}
	w.addForDOMjudge()
	w.addYAML("problem.yaml", settings)
	settings.Version = hashOf(w.manifest())[:12]
	w.addYAML("problem.yaml", settings)
}

// uuidOf returns a name-based UUID, which lasts while the id and the title do.
func uuidOf(p *problem.Problem) string {
	const namespace = "\x6b\xa7\xb8\x11\x9d\xad\x11\xd1\x80\xb4\x00\xc0\x4f\xd4\x30\xc8" // that of URLs
	sum := sha1.Sum([]byte(namespace + "cairn:" + p.ID + "/" + p.Title))
	sum[6], sum[8] = sum[6]&0x0f|0x50, sum[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}

func (w *icpcWriter) limits() (s limitSettings) {
	stated := w.Exporter.Limits.Over(w.problem.Limits)
	limits := stated.Over(w.Builder.Config.Limits)
	for _, test := range testset.Overridden(w.set.Tests, w.Exporter.Limits) {
		if test.Limits.Over(limits) != limits {
			w.failf("%s has limits of its own, and the format has the same for every test: "+
				"remove them, or replace them all with --time-limit and --memory-limit", test.Name)
			break
		}
	}
	if timing := w.problem.Timing; timing != nil {
		s.Resolution = timing.Resolution.Seconds()
		s.Multipliers = map[string]float64{"ac_to_time_limit": timing.Multiplier, "time_limit_to_tle": timing.Margin}
		maps.DeleteFunc(s.Multipliers, func(_ string, factor float64) bool { return factor < 1 })
		limits.Time = stated.Time
	}
	if limit := time.Duration(limits.Time); limit > 0 {
		// The limit must be a multiple of the resolution, whose default is 1.
		s.Time, s.Resolution = limit.Seconds(), 0
		if limit%time.Second != 0 {
			s.Resolution = s.Time
		}
	}
	mebibytes := func(what string, size config.Size) int64 {
		if size%(1<<20) != 0 {
			w.failf("the %s limit is %s, and the format counts whole MB: change it to %s",
				what, size, (size>>20+1)<<20)
		}
		return int64(size >> 20)
	}
	s.Memory, s.Output = mebibytes("memory", limits.Memory), mebibytes("output", limits.Output)
	c := w.problem.Conditions
	s.Code = inUnits(c.LargestSource, 1<<10)
	const second = config.Duration(time.Second)
	s.CompilationTime, s.CompilationMemory = inUnits(c.Build.Time, second), inUnits(c.Build.Memory, 1<<20)
	s.ValidationTime, s.ValidationMemory = inUnits(c.Checking.Time, second), inUnits(c.Checking.Memory, 1<<20)
	s.ValidationOutput = inUnits(c.Checking.Output, 1<<20)
	if w.judges.rejectsPartial() {
		const usual = 8
		s.ValidationOutput = 2*s.Output + usual // the adapter keeps the output in a file, and at times a copy
	}
	w.Package.Limits = limits
	return s
}

// inUnits rounds up.
func inUnits[T ~int64](amount, unit T) int64 { return int64((amount + unit - 1) / unit) }

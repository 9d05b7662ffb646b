package statement

import (
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/testset"
	"cairn/judge/internal/userfile"
)

// longestSample is the most of an input, an answer or a dialogue that is read.
const longestSample = 1 << 20

// A Sample is what contestants are shown of a test. It has a dialogue, or an input and
// an output, or nothing if the test is only for an interactor to read.
type Sample struct {
	Input, Output, Dialogue string
	test                    testset.Test
	isShown                 bool
}

// SamplesOf returns the samples among a problem's tests. As in an ICPC package, files
// such as 1.interaction and 1.in.statement are shown in the place of 1.in.
func SamplesOf(p *problem.Problem, tests []testset.Test) (samples []Sample, err error) {
	for _, test := range tests {
		if !test.Sample {
			continue
		}
		s := Sample{test: test}
		stem := strings.TrimSuffix(test.Origin.Input, filepath.Ext(test.Origin.Input))
		if !evaluate.KindOf(&p.Task).Dialogue {
			if s.Input, err = startOf(test.Input); err != nil {
				return nil, err
			}
			if s.Output, err = startOf(test.Answer); err != nil {
				return nil, err
			}
			s.isShown = true
		}
		for _, shown := range []struct {
			ending string
			text   *string
		}{{".out", &s.Output}, {".ans.statement", &s.Output}, {".in.statement",
			&s.Input}, {".interaction", &s.Dialogue}} {
			path := stem + shown.ending
			isAnswer := shown.ending == ".out" && (!p.Policy.ShowsOutFiles || path == test.Origin.Answer)
			if stem == "" || isAnswer || !userfile.Exists(path) {
				continue
			}
			if *shown.text, err = readShown(p, path); err != nil {
				return nil, err
			}
			s.isShown = true
		}
		samples = append(samples, s)
	}
	return samples, nil
}

func startOf(data testset.Data) (string, error) {
	if data.Hash == "" {
		return "", nil
	}
	start, err := data.Start(longestSample)
	return string(start), err
}

func readShown(p *problem.Problem, path string) (string, error) {
	data, err := userfile.ReadStart(path, longestSample)
	if err != nil {
		return "", err
	}
	if !staysIn(p.Dir, path) {
		return "", leadsOut(path)
	}
	if data, err = p.Encoding.Decode(data); err != nil {
		return "", fault.Of(path, "%w", err)
	}
	return string(data), nil
}

func leadsOut(path string) error {
	return fault.Of(path, "is a link that leads out of the problem's folder, or to another kind of file").
		WithFix("put a copy in its place")
}

// The marks of an ICPC statement for where samples go.
const (
	NextSample       = "{{nextsample}}"
	RemainingSamples = "{{remainingsamples}}"
)

var (
	sampleWord = memo.Regexp(`(?i)\b(?:sample|example)|样例|樣例|示例|范例|範例|пример`)
	inputWord  = memo.Regexp(`(?i)input|输入|輸入|ввод|вход`)
	outputWord = memo.Regexp(`(?i)output|answer|输出|輸出|вывод|выход`)
)

// isCaption reports whether a block is a short line such as "Input:" or "**Sample output 1**".
func isCaption(n *node) bool {
	words := strings.TrimSpace(n.words())
	if n.kind != paragraph && n.kind != heading || len([]rune(words)) > 32 {
		return false
	}
	isMarked := len(n.children) == 1 && n.children[0].kind == strong || strings.TrimRight(words, ":：") != words
	namesSide := inputWord().MatchString(words) || outputWord().MatchString(words)
	return n.kind == paragraph && isMarked || namesSide && strings.TrimRight(words, ".。") == words
}

// A spelling is two blocks of code with at most a caption above each.
type spelling struct {
	input, output *node
	captions      [2]string
	blocks        int
}

func spellingAt(blocks []*node) (s spelling, found bool) {
	for side, code := range []**node{&s.input, &s.output} {
		if s.blocks < len(blocks) && isCaption(blocks[s.blocks]) {
			s.captions[side] = blocks[s.blocks].words()
			s.blocks++
		}
		if s.blocks == len(blocks) || blocks[s.blocks].kind != codeBlock {
			return s, false
		}
		*code = blocks[s.blocks]
		s.blocks++
	}
	return s, true
}

// squeezed returns text with its white space made alike.
func squeezed(text string) string { return strings.Join(strings.Fields(text), " ") }

// PlaceSamples puts a mark in the place of each sample that the statement spells out.
// It returns a fault for each example that is none of the samples.
func (d *Document) PlaceSamples(samples []Sample) (stale []error) {
	byText, inputs := map[[2]string]int{}, map[string]bool{}
	for i, s := range slices.Backward(samples) {
		if s.Dialogue != "" {
			byText[[2]string{squeezed(s.Dialogue), "dialogue"}] = i
		} else if s.isShown {
			byText[[2]string{squeezed(s.Input), squeezed(s.Output)}], inputs[squeezed(s.Input)] = i, true
		}
	}
	var placed []*node
	section, next := 0, 0 // section is the level of the samples' heading, while under it
	for i := 0; i < len(d.blocks); i++ {
		block := d.blocks[i]
		slot := func(sample, blocks int) {
			i += blocks - 1
			block = &node{kind: sampleSlot, number: sample, span: span{block.from, d.blocks[i].to}}
			if d.shown[sample] == nil {
				d.shown[sample] = block
			}
			next = sample + 1
		}
		if block.kind == heading && sampleWord().MatchString(block.words()) {
			section = block.number
		} else if block.kind == heading && block.number <= section && !isCaption(block) {
			section = 0
		}
		s, isPair := spellingAt(d.blocks[i:])
		dialogue, isDialogue := byText[[2]string{squeezed(block.text), "dialogue"}]
		switch {
		case block.kind == paragraph && block.words() == NextSample:
			slot(next, 1)
		case block.kind == paragraph && block.words() == RemainingSamples:
			block.kind = restSlot
		case block.kind == codeBlock && isDialogue:
			slot(dialogue, 1)
		case isPair && len(inputs) > 0:
			input := squeezed(s.input.text)
			isExample := section > 0 || sampleWord().MatchString(s.captions[0])
			isLabelled := inputWord().MatchString(s.captions[0]) && outputWord().MatchString(s.captions[1])
			opensSection := i > 0 && d.blocks[i-1].kind == heading && s.captions[1] == ""
			followsSample := len(placed) > 0 && placed[len(placed)-1].kind == sampleSlot && s.captions == [2]string{}
			if sample, found := byText[[2]string{input, squeezed(s.output.text)}]; found {
				slot(sample, s.blocks)
			} else if isExample && (isLabelled || opensSection || followsSample) || isLabelled && inputs[input] {
				if len(stale) < mostFaults {
					stale = append(stale, d.staleFault(s, inputs[input]))
				}
				placed = append(placed, d.blocks[i:i+s.blocks]...)
				i += s.blocks - 1
				continue
			}
		}
		placed = append(placed, block)
	}
	d.blocks = placed
	return stale
}

func (d *Document) staleFault(s spelling, hasSamplesInput bool) error {
	if hasSamplesInput {
		return fault.At(d.placeOf(s.output.from), "this output is not the sample's answer").
			WithFix("correct it, or delete the example, as the booklet shows the samples anyway")
	}
	return fault.At(d.placeOf(s.input.from), "this example is not one of the problem's samples").
		WithFix("correct it, add it to them, or delete it, as the booklet shows the samples anyway")
}

package lemon

import (
	"bytes"
	"compress/gzip"
	"encoding/xml"
	"fmt"
	"io"
	"time"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/runner/compare"
)

const cenaName = "dataconf.xml"

type cenaFile struct {
	Name string `xml:"filename,attr"`
}

type cenaProblem struct {
	Title       string     `xml:"title,attr"`
	Name        string     `xml:"filename,attr"`
	CompareType int        `xml:"comparetype,attr"`
	Inputs      []cenaFile `xml:"input"`
	Output      cenaFile   `xml:"output"`
	Libraries   []cenaFile `xml:"library"`
	Cases       []struct {
		Seconds   float64  `xml:"timelimit,attr"`
		Kilobytes int32    `xml:"memorylimit,attr"`
		Score     float64  `xml:"score,attr"`
		Input     cenaFile `xml:"input"`
		Output    cenaFile `xml:"output"`
	} `xml:"testcase"`
}

// readCena reads XML, which Cena saves with gzip, and reads with or without.
func readCena(path string) (tasks []task, err error) {
	data, err := config.ReadSettings(path, largestSettings)
	if err != nil {
		return nil, err
	}
	var content io.Reader = bytes.NewReader(data)
	if unzipped, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
		content = io.LimitReader(unzipped, int64(largestSettings))
	}
	var file struct {
		Problems []cenaProblem `xml:"contest>problem"`
	}
	if err := xml.NewDecoder(content).Decode(&file); err != nil {
		return nil, fault.Of(path, "is damaged, or larger than %v (%v)", largestSettings, err).
			WithFix("save the contest again in Cena")
	}
	for _, p := range file.Problems {
		tasks = append(tasks, p.task())
	}
	return tasks, nil
}

func (p cenaProblem) task() task {
	const binary, text = 0, 1
	t := task{title: p.Title, name: p.Name, rule: compare.Rule{Mode: compare.TokensByLine}, anyExitStatus: true}
	switch {
	case p.CompareType != binary && p.CompareType != text:
		t.unsupported = "Cena's custom checker"
	case len(p.Inputs) != 1:
		t.unsupported = fmt.Sprint(len(p.Inputs), " input files")
	case len(p.Libraries) > 0:
		t.unsupported = "the library " + p.Libraries[0].Name
	default:
		t.inputFile, t.outputFile = &p.Inputs[0].Name, &p.Output.Name
	}
	if p.CompareType == binary {
		t.rule.Mode = compare.Exact
	}
	for _, c := range p.Cases {
		t.subtasks = append(t.subtasks, subtask{
			score: c.Score, inputs: []string{c.Input.Name}, answers: []string{c.Output.Name},
			limits: config.Limits{
				Time: config.Duration(c.Seconds * float64(time.Second)), Memory: config.Size(c.Kilobytes) << 10,
			},
		})
	}
	return t
}

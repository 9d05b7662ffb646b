package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"strings"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/text"
	"cairn/runner"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitSuite struct {
	junitCounts
	Skipped int         `xml:"skipped,attr"`
	Cases   []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string       `xml:"classname,attr"`
	Name    string       `xml:"name,attr"`
	Seconds string       `xml:"time,attr"`
	Failure *junitRemark `xml:"failure"`
	Error   *junitRemark `xml:"error"`
	Skipped *junitRemark `xml:"skipped"`
	Out     string       `xml:"system-out,omitempty"`
}

type junitRemark struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Body    string `xml:",chardata"`
}

func (s *junitSuite) add(name string, c junitCase) {
	c.Class, c.Name, c.Seconds = s.Name, text.Safe(name), cmp.Or(c.Seconds, "0")
	s.Cases = append(s.Cases, c)
	switch s.Tests++; {
	case c.Failure != nil:
		s.Failures++
	case c.Error != nil:
		s.Errors++
	case c.Skipped != nil:
		s.Skipped++
	}
}

// JUnit returns a suite for each problem, with a case for each contestant. What
// could not be judged is an error, so that a build does not pass by it.
func JUnit(r *grade.Report) ([]byte, error) {
	root := struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suites []junitSuite `xml:"testsuite"`
	}{junitCounts: junitCounts{Name: "judge"}}
	suite := func(name string) *junitSuite {
		root.Suites = append(root.Suites, junitSuite{junitCounts: junitCounts{Name: text.Safe(name)}})
		return &root.Suites[len(root.Suites)-1]
	}
	book := r.Gradebook()
	for i, p := range book.Problems {
		s := suite(p.ID)
		for _, row := range book.Rows {
			s.add(row.Key, caseOf(row.Cells[i], p))
		}
	}
	if len(r.Errors) > 0 {
		s := suite("broken problems")
		for _, broken := range r.Errors {
			s.add(broken.Problem, junitCase{Error: remark("JE", broken.Message)})
		}
	}
	if len(r.Skipped) > 0 {
		s := suite("files not graded")
		for _, file := range r.Skipped {
			s.add(file.Path, junitCase{Skipped: &junitRemark{Message: text.Safe(file.Reason)}})
		}
	}
	for _, s := range root.Suites {
		root.Tests, root.Failures, root.Errors = root.Tests+s.Tests, root.Failures+s.Failures, root.Errors+s.Errors
	}
	data, err := xml.MarshalIndent(root, "", "  ")
	return append(append([]byte(xml.Header), data...), '\n'), err
}

func remark(kind, message string) *junitRemark {
	first, _, _ := strings.Cut(message, "\n")
	return &junitRemark{Message: text.Safe(first), Type: kind, Body: text.SafeLines(message)}
}

func caseOf(cell grade.Cell, p grade.Problem) (c junitCase) {
	result := cell.Result
	switch {
	case cell.Unjudged != nil:
		return junitCase{Error: remark(notJudged, cell.Unjudged.Source+": "+cell.Unjudged.Reason)}
	case result == nil:
		return junitCase{Skipped: &junitRemark{Message: "no submission"}}
	case result.Verdict == runner.JE:
		return junitCase{Error: remark("JE", result.Message)}
	case result.FailedTest != "":
		c.Failure = remark(result.Verdict.String(),
			fmt.Sprintf("%s on %s: %s", result.Verdict, result.FailedTest, result.Message))
	case result.Verdict != runner.AC:
		c.Failure = remark(result.Verdict.String(), fmt.Sprintf("%s: %s", result.Verdict, result.Message))
		c.Failure.Message = text.Safe(fmt.Sprintf("%s: %s", result.Verdict, result.Headline()))
	}
	out, ms := fmt.Sprintf("%s: score %s\n", text.Safe(result.Source), outOf(result.Score, p.Total)), 0.0
	for _, test := range result.Tests {
		out += fmt.Sprintf("%s %s %s %s\n",
			text.Safe(test.Name), test.Verdict, duration(test.Time), memory(test.Memory))
		ms += test.Time
	}
	c.Out, c.Seconds = out, fmt.Sprintf("%.3f", ms/1000)
	return c
}

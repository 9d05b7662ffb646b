package testset

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"cairn/judge/internal/config"
	"cairn/judge/internal/problem"
	"cairn/runner/compare"
)

// comparesText reports whether outputs must match answers that nobody has proved.
func comparesText(p *problem.Problem) bool {
	return p.Checker == nil && p.Interactor == nil && !p.Reviewed
}

// checkTest refuses a test that right programs would fail.
func checkTest(c config.Config, p *problem.Problem, test Test) error {
	spec := test.Spec
	if spec.Input != "" && p.Format != nil && test.Input.IsBlank() && p.Format.Validate(strings.NewReader("")) != nil {
		return fmt.Errorf("%s is empty, which the input format in problem.toml does not allow: fill it in, or remove the test", spec.Input)
	}
	// A file for a checker or an interactor need not be anything that a program prints.
	if p.Interactor != nil || p.Checker != nil && spec.Answer != "" {
		return nil
	}
	info, err := os.Stat(test.Answer.Path)
	if err != nil {
		return err
	}
	if limit := p.Limits.Over(c.Limits).Output; info.Size() > int64(limit) {
		return fmt.Errorf("%s: the answer to %s is larger than the %s that a program may print; raise limits.output in problem.toml",
			cmp.Or(spec.Answer, p.Reference.Path), spec.Name, limit)
	}
	if spec.Answer == "" || !comparesText(p) || p.Rule.Mode == compare.Exact {
		return nil
	}
	inAnswer, err := findStrays(test.Answer.Path)
	if len(inAnswer) == 0 || err != nil {
		return err
	}
	// A program can be expected to repeat what it was given.
	inInput, err := findStrays(test.Input.Path)
	if err != nil {
		return err
	}
	for _, s := range inAnswer {
		if !slices.ContainsFunc(inInput, func(given stray) bool { return given.fault == s.fault }) {
			return fmt.Errorf(`%s:%d: %s; if programs must print that, set compare = "exact" under [checker] in problem.toml`, spec.Answer, s.line, s.fault)
		}
	}
	return nil
}

// A stray is something that editors and web pages leave in text unseen.
type stray struct {
	fault string
	line  int
}

func strayFault(r rune, size int) string {
	switch {
	case r == 0x1a:
		return "the answer has a Ctrl-Z character: remove it"
	case r == '\u00a0':
		return "the answer has a no-break space (U+00A0): type a plain space in its place"
	case r == '\u200b' || r == '\ufeff':
		return fmt.Sprintf("the answer has the invisible character %U: remove it", r)
	case r == utf8.RuneError && size == 1:
		// Sources are converted, so their text is printed as UTF-8.
		return "the answer is not UTF-8 text: save it as UTF-8"
	}
	return ""
}

// findStrays returns the first of each kind in a file.
func findStrays(path string) (found []stray, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	for reader, line := bufio.NewReader(file), 1; ; {
		r, size, err := reader.ReadRune()
		switch {
		case err == io.EOF:
			return found, nil
		case err != nil:
			return nil, err
		case r == '\n':
			line++
		case r < ' ' || r > '~':
			if fault := strayFault(r, size); fault != "" && !slices.ContainsFunc(found, func(s stray) bool { return s.fault == fault }) {
				found = append(found, stray{fault, line})
			}
		}
	}
}

package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// checkJSON is the scripts' "json PATH WANT". The steps of PATH are joined by
// dots: a field, an index, * for every element, len for the length, or FIELD=VALUE
// for the elements that have it. What they lead to is joined by spaces, and must
// equal WANT, or match it if it starts with ~. A missing field is an error.
//
//	json results.*.verdict 'AC WA'
//	json results.contestant=bob.message '~expected "3"'
func checkJSON(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) != 2 {
		ts.Fatalf("usage: json PATH WANT")
	}
	got := lookUp(ts, args[0])
	matches := got == args[1]
	if pattern, ok := strings.CutPrefix(args[1], "~"); ok {
		matches = regexp.MustCompile(pattern).MatchString(got)
	}
	if matches == negated {
		ts.Fatalf("%s is %q", args[0], got)
	}
}

func rememberJSON(ts *testscript.TestScript, args []string) {
	got := lookUp(ts, args[1])
	match := regexp.MustCompile(args[2]).FindStringSubmatch(got)
	if len(match) != 2 {
		ts.Fatalf("%s is %q", args[1], got)
	}
	ts.Setenv(args[0], match[1])
}

func lookUp(ts *testscript.TestScript, path string) string {
	var document any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &document))
	found, err := follow(document, strings.Split(path, "."))
	ts.Check(err)
	return strings.Join(found, " ")
}

func follow(value any, steps []string) (found []string, err error) {
	if len(steps) == 0 {
		if number, ok := value.(float64); ok {
			value = strconv.FormatFloat(number, 'f', -1, 64)
		}
		return []string{fmt.Sprint(value)}, nil
	}
	step := steps[0]
	if object, ok := value.(map[string]any); ok && object[step] != nil {
		return follow(object[step], steps[1:])
	}
	list, ok := value.([]any)
	if !ok {
		return nil, fmt.Errorf("there is no %q in %v", step, value)
	}
	if step == "len" {
		return []string{strconv.Itoa(len(list))}, nil
	}
	field, wanted, filters := strings.Cut(step, "=")
	for i, element := range list {
		object, _ := element.(map[string]any)
		if step == "*" || step == strconv.Itoa(i) || filters && fmt.Sprint(object[field]) == wanted {
			more, err := follow(element, steps[1:])
			if err != nil {
				return nil, err
			}
			found = append(found, more...)
		}
	}
	if found == nil {
		return nil, fmt.Errorf("no element is %q in %v", step, value)
	}
	return found, nil
}

package inputspec

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cairn/judge/internal/inputspec/internal/num"
	usertext "cairn/judge/internal/text"
)

//go:embed runtime/validator.cpp
var validatorRuntime string

// GroupValidator returns the C++17 source of an ICPC input validator, which reads
// stdin and exits with 42 if it is valid, or else prints the line at fault and
// exits with 43. Its first argument, if it has one, names the format in groups to
// use in place of f. It exits with 2 if there is no such group.
//
// It agrees with [Spec.Validate] but for one case: ICPC tools expect an empty
// file to be refused, so "repeat until eof" with no count does not accept one.
func (f *Spec) GroupValidator(groups map[string]*Spec) (source []byte, err error) {
	w := new(cppWriter)
	w.WriteString(validatorRuntime)
	w.line("\nconst int maxMissingLines = %d;", maxMissingLines)
	w.format("readMain", f)
	table := []string{`{"", readMain},`}
	for i, name := range slices.Sorted(maps.Keys(groups)) {
		if name == "" || strings.ContainsRune(name, 0) {
			return nil, fmt.Errorf("the group name %q cannot be an argument of a validator; rename the group", name)
		}
		function := fmt.Sprint("readGroup", i+1)
		w.format(function, groups[name])
		table = append(table, fmt.Sprintf("{%s, %s},", cppString(name), function))
	}
	w.line("\nint main(int argc, char **argv) {\n  return run(argc, argv, {\n    %s\n  });\n}",
		strings.Join(table, "\n    "))
	return w.Bytes(), nil
}

// A cppWriter turns formats into calls of the runtime.
type cppWriter struct {
	bytes.Buffer
	sums  []*sum
	depth int
}

func (w *cppWriter) line(format string, args ...any) {
	fmt.Fprintf(w, strings.Repeat("  ", w.depth)+format+"\n", args...)
}

func (w *cppWriter) format(function string, f *Spec) {
	w.line("")
	for line := range strings.Lines(f.source) {
		// A backslash would carry the comment on to the next line.
		w.line("%s", strings.TrimRight("// "+usertext.Safe(strings.Join(strings.Fields(line), " ")), `\ `))
	}
	w.line("void %s() {", function)
	w.sums, w.depth = f.sums, 1
	if f.body[0].toEOF && f.body[0].uncounted() {
		w.line("refuseEmptyInput();")
	}
	w.block(f.body, nil)
	w.depth = 0
	w.line("}")
}

// block writes the items of a repeat, or of the whole format if it is nil.
func (w *cppWriter) block(items []*item, scope *item) {
	for _, s := range w.sums {
		if s.scope == scope {
			w.line("Num sum%d = 0;", s.id)
		}
	}
	for _, it := range items {
		name := cppString(it.label(-1))
		if it.marks() != "" {
			w.line("size_t start%d = position;", it.id)
		}
		switch {
		case it.kind == scalar:
			w.assign(it, "%s", it.cppValue(name))
		case it.kind == array:
			w.assign(it, "readArray(%s, %s, %s, [&]([[maybe_unused]] Num i%d) { return %s; })",
				name, it.measure.cpp(), it.cppOrder(), it.id, it.cppValue(cppString("a value of "+it.name)))
		case it.kind == text:
			w.assign(it, "readString(%s, %s, %s, %s)", name, it.measure.cpp(), it.cppOrder(), cppString(it.alphabet))
		case it.tag != nil:
			w.line("if %s {", it.measure.lo.cpp())
			w.depth++
			w.block(it.body, it)
			w.depth--
			w.line("}")
		default:
			w.repeat(it, name)
		}
		if it.marks() != "" {
			w.line("checkOnce(%s, start%d, %s);", name, it.id, cppString(it.marks()))
		}
		if it.isColumn() {
			w.line("column%d.push_back(%s);", it.id, it.variable())
		}
		if it.isVertex() && it.id == scope.id+2 {
			w.line("graph%d.add(%s, %s);", scope.id, items[0].variable(), it.variable())
		}
		if it.kind != repeat {
			w.addToSums(it)
		}
		if it.endsLine {
			w.line("endLine();")
		}
	}
}

// cppValue returns the call that reads one value of a field.
func (it *item) cppValue(name string) string {
	switch {
	case it.words != nil:
		return fmt.Sprintf("readWord(%s, %s)", name, cppStrings(it.words))
	case it.places > 0:
		return fmt.Sprintf("readNumber(%s, %s, %d)", name, it.values.cpp(), it.places)
	case it.parity != "":
		return fmt.Sprintf("withParity(%s, %q, readNumber(%[1]s, %[3]s))", name, it.parity, it.values.cpp())
	}
	return fmt.Sprintf("readNumber(%s, %s)", name, it.values.cpp())
}

func (it *item) cppOrder() string {
	return cppFlags("anyOrder",
		map[string]bool{"sorted": it.sorted, "distinct": it.distinct, "descending": it.descending})
}

// assign writes a call, and keeps its result if anything needs it.
func (w *cppWriter) assign(it *item, call string, args ...any) {
	if it.used || it.isVertex() || it.isColumn() {
		call = "Num " + it.variable() + " = " + call
	}
	w.line(call+";", args...)
}

func (w *cppWriter) addToSums(it *item) {
	for _, s := range it.sums {
		w.line("addToSum(%s, sum%d, %s, %s);", cppString(s.term.text), s.id, s.term.cpp(), constant(s.limit).cpp())
	}
}

func (w *cppWriter) repeat(it *item, name string) {
	if it.used {
		w.assign(it, "%s", it.measure.hi.cpp())
	}
	if g := it.graph; g != nil {
		rules := cppFlags("anyGraph",
			map[string]bool{"simple": g.simple, "connected": g.connected, "directed": g.directed, "acyclic": g.acyclic})
		w.line("Graph graph%d(%s, %s, %s);", it.id, rules, g.vertices.cpp(), it.measure.hi.cpp())
	}
	loop := "counted()"
	if it.toEOF {
		loop = "untilEof()"
	} else if it.terminator != nil {
		loop = "until(" + cppStrings(it.terminator) + ")"
	}
	columns := slices.DeleteFunc(slices.Clone(it.body), func(inner *item) bool { return !inner.isColumn() })
	for _, inner := range columns {
		w.line("vector<Num> column%d;", inner.id)
	}
	w.line("for (Cases cases(%s, %s); cases.%s;) {", name, it.measure.cpp(), loop)
	w.depth++
	if it.indexed {
		w.line("Num i%d = cases.number();", it.id)
	}
	w.block(it.body, it)
	w.depth--
	w.line("}")
	for _, inner := range columns {
		w.line("checkOrder(%s, %s, column%d);", cppString(inner.name), inner.cppOrder(), inner.id)
	}
	if it.graph != nil {
		w.line("graph%d.check();", it.id)
	}
	w.addToSums(it)
}

// variable returns a name that no other item, keyword or macro has.
func (it *item) variable() string { return fmt.Sprintf("v%d_%s", it.id, it.name) }

func (b bounds) cpp() string { return "{" + b.lo.cpp() + ", " + b.hi.cpp() + "}" }

var cppOperators = [...]string{
	opIs: "(%s == %s)", opAdd: "(%s + %s)", opSub: "(%s - %s)", opMul: "(%s * %s)",
	opDiv: "quotient(%s, %s)", opPow: "power(%s, %s)", opMin: "least(%s, %s)", opMax: "greatest(%s, %s)",
}

// cpp writes an expression. Constants are folded, so each operator has a Num on one side at least.
func (e *expr) cpp() string {
	switch n := e.extent.Lo; {
	case e.op == opRef:
		return e.ref.variable()
	case e.op == opIndex:
		return fmt.Sprint("i", e.ref.id)
	case e.op != opConst:
		return fmt.Sprintf(cppOperators[e.op], e.left.cpp(), e.right.cpp())
	case n == num.Huge:
		return "unbounded"
	case n.Abs().BitLen() < 64:
		return n.String()
	default:
		return fmt.Sprintf("wide(%d, %du)", n.High, n.Low)
	}
}

// cppFlags joins the flags that are set.
func cppFlags(none string, flags map[string]bool) string {
	maps.DeleteFunc(flags, func(_ string, set bool) bool { return !set })
	return cmp.Or(strings.Join(slices.Sorted(maps.Keys(flags)), " | "), none)
}

func cppStrings(words []string) string {
	var literals []string
	for _, word := range words {
		literals = append(literals, cppString(word))
	}
	return "{" + strings.Join(literals, ", ") + "}"
}

func cppString(s string) string {
	var literal strings.Builder
	for _, c := range []byte(s) {
		if c != ' ' && !isVisible(c) || c == '"' || c == '\\' || c == '?' {
			fmt.Fprintf(&literal, `\%03o`, c)
		} else {
			literal.WriteByte(c)
		}
	}
	return `"` + literal.String() + `"`
}

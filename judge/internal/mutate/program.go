package mutate

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"strings"
)

// This file reads a program's types with go/types, and needs no Go toolchain to do it.

// library declares the parts of the standard library that numbers most often come from
// or go to. Any other part has no known type, and the type checker passes over its uses.
var library = map[string]string{
	"strconv": `
		func Atoi(string) (int, error)
		func ParseInt(string, int, int) (int64, error)
		func ParseUint(string, int, int) (uint64, error)
		func ParseFloat(string, int) (float64, error)
		func Itoa(int) string
		func FormatInt(int64, int) string
		func FormatUint(uint64, int) string
		func FormatFloat(float64, byte, int, int) string
		func AppendInt([]byte, int64, int) []byte
		func AppendUint([]byte, uint64, int) []byte
		func AppendFloat([]byte, float64, byte, int, int) []byte`,
	"math/bits": `var Len, Len32, Len64, OnesCount, OnesCount32, OnesCount64 func(any) int`,
	"sort":      `var Search, SearchInts, SearchFloat64s, SearchStrings func(...any) int`,
	"math": `
		const MinInt, MaxInt, MaxUint = -1 << 63, 1<<63 - 1, 1<<64 - 1
		const MinInt64, MaxInt64, MaxUint64 = MinInt, MaxInt, MaxUint
		const MinInt32, MaxInt32, MaxUint32 = -1 << 31, 1<<31 - 1, 1<<32 - 1
		const Pi, E, Sqrt2, Phi, MaxFloat64 = 3.14, 2.72, 1.41, 1.62, 1.7e308
		var Inf, Pow10 func(int) float64
		var Abs, Acos, Asin, Atan, Atan2, Cbrt, Ceil, Cos, Exp, Floor, Hypot, Log, Log10, Log2,
			Max, Min, Mod, Pow, Round, Sin, Sqrt, Tan, Trunc func(...float64) float64`,
}

// A partialImporter knows only the library.
type partialImporter struct{}

// Import always gives an error too, which tells the type checker that names may be missing.
func (partialImporter) Import(imported string) (*types.Package, error) {
	files := token.NewFileSet()
	name := path.Base(strings.TrimSuffix(imported, "/v2"))
	file, err := parser.ParseFile(files, "", "package "+name+"\n"+library[imported], 0)
	if err != nil {
		return nil, err
	}
	pkg, err := (&types.Config{IgnoreFuncBodies: true}).Check(imported, files, []*ast.File{file}, nil)
	return pkg, errors.Join(err, errors.ErrUnsupported)
}

// A program is a source that has been parsed and type-checked.
type program struct {
	types.Info
	source []byte
	file   *ast.File
	// faults counts compile errors. Some are false, but as many in the original as in a mutant.
	faults int
}

func parse(source []byte) (*program, error) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	p := &program{source: source, file: file, Info: types.Info{
		Types: map[ast.Expr]types.TypeAndValue{},
		Defs:  map[*ast.Ident]types.Object{},
		Uses:  map[*ast.Ident]types.Object{},
	}}
	config := types.Config{Importer: partialImporter{}, Error: func(error) { p.faults++ }}
	pkg, _ := config.Check("main", files, []*ast.File{file}, &p.Info)

	// The type checker does not report an unused variable whose type it does not know.
	used := map[types.Object]bool{}
	for _, object := range p.Uses {
		used[object] = true
	}
	for _, object := range p.Defs {
		if v, ok := object.(*types.Var); ok && !used[v] && !v.IsField() && v.Parent() != pkg.Scope() {
			p.faults++
		}
	}
	return p, nil
}

// predeclared reports whether e is one of the language's own names, such as min or int64.
func (p *program) predeclared(e ast.Expr, name string) bool {
	id, ok := e.(*ast.Ident)
	return ok && p.Uses[id] == types.Universe.Lookup(name)
}

// member returns the last name in e, and the path of the package before it if there is one.
func (p *program) member(e ast.Expr) (pkg, name string) {
	switch e := e.(type) {
	case *ast.Ident:
		return "", e.Name
	case *ast.SelectorExpr:
		id, _ := e.X.(*ast.Ident)
		if imported, ok := p.Uses[id].(*types.PkgName); ok {
			pkg = imported.Imported().Path()
		}
		return pkg, e.Sel.Name
	}
	return "", ""
}

// basic returns the name of the type of an expression, if that is predeclared.
func (p *program) basic(e ast.Expr) string {
	if t, ok := types.Default(p.TypeOf(e)).(*types.Basic); ok && t.Kind() != types.Invalid {
		return t.Name()
	}
	// Where one operand comes from an unknown library, the other may show the type.
	if b, ok := ast.Unparen(e).(*ast.BinaryExpr); ok && b.Op.Precedence() > token.EQL.Precedence() {
		operands := []ast.Expr{b.X, b.Y}
		if b.Op == token.SHL || b.Op == token.SHR {
			operands = operands[:1]
		}
		for _, operand := range operands {
			if t := p.basic(operand); t != "" && (!p.isConstant(operand) || holds[*ast.CallExpr](operand)) {
				return t
			}
		}
	}
	return ""
}

func (p *program) isNumber(e ast.Expr) bool {
	t, ok := p.TypeOf(e).(*types.Basic)
	return ok && t.Info()&types.IsNumeric != 0
}

func (p *program) isConstant(e ast.Expr) bool { return p.Types[e].Value != nil }

// canSlice reports whether e is a slice or a string.
func (p *program) canSlice(e ast.Expr) bool {
	t := p.TypeOf(e)
	if t == nil {
		return false
	}
	_, isSlice := t.Underlying().(*types.Slice)
	return isSlice || p.basic(e) == "string"
}

// holds reports whether n or anything in it is a T.
func holds[T ast.Node](n ast.Node) bool {
	for inner := range ast.Preorder(n) {
		if _, ok := inner.(T); ok {
			return true
		}
	}
	return false
}

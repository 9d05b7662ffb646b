package mutate

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
)

// library declares the parts of the standard library through which numbers
// most often pass. Any other use of a package is an error that every mutant
// shares, and has no type.
var library = map[string]string{
	"strconv": `
		func Atoi(string) (int, error)
		func Itoa(int) string
		func ParseInt(string, int, int) (int64, error)
		func ParseUint(string, int, int) (uint64, error)
		func ParseFloat(string, int) (float64, error)
		func FormatInt(int64, int) string
		func FormatUint(uint64, int) string
		func FormatFloat(float64, byte, int, int) string
		func AppendInt([]byte, int64, int) []byte
		func AppendUint([]byte, uint64, int) []byte
		func AppendFloat([]byte, float64, byte, int, int) []byte`,
	"math": `
		const MaxInt, MinInt, MaxInt64, MinInt64, MaxUint64 = 1<<63 - 1, -1 << 63, 1<<63 - 1, -1 << 63, 1<<64 - 1
		const MaxInt32, MinInt32, MaxUint32, MaxFloat64, Pi, Phi = 1<<31 - 1, -1 << 31, 1<<32 - 1, 1.7e308, 3.14, 1.61
		var Abs, Ceil, Floor, Round, Trunc, Sqrt, Cbrt, Exp, Log, Log2, Log10, Sin, Cos, Tan, Asin, Acos, Atan func(float64) float64
		var Atan2, Hypot, Max, Min, Mod, Pow func(float64, float64) float64
		func Inf(int) float64`,
	"math/bits": `
		var Len, OnesCount, LeadingZeros, TrailingZeros func(uint) int
		var Len64, OnesCount64, LeadingZeros64, TrailingZeros64 func(uint64) int
		func Mul64(x, y uint64) (hi, lo uint64)
		func Div64(hi, lo, y uint64) (quo, rem uint64)
		func Rem64(hi, lo, y uint64) uint64`,
	"sort": `
		func Ints([]int)
		func Float64s([]float64)
		func Search(int, func(int) bool) int
		func SearchInts([]int, int) int`,
}

// A program is a parsed and type checked source.
type program struct {
	source []byte
	file   *ast.File
	info   *types.Info
	errors int
}

// A checker type checks programs without reading any file.
type checker struct {
	packages map[string]*types.Package
}

func newChecker() *checker { return &checker{map[string]*types.Package{}} }

func (c *checker) check(source []byte) (*program, error) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	p := &program{source: source, file: file, info: &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{},
		Defs:  map[*ast.Ident]types.Object{},
		Uses:  map[*ast.Ident]types.Object{},
	}}
	config := types.Config{Importer: c, Error: func(error) { p.errors++ }}
	config.Check("main", files, []*ast.File{file}, p.info) // its error is the first of those counted
	return p, nil
}

// Import implements [types.Importer].
func (c *checker) Import(name string) (*types.Package, error) {
	if known := c.packages[name]; known != nil {
		return known, nil
	}
	if library[name] == "" {
		return nil, errors.ErrUnsupported
	}
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", "package "+path.Base(name)+library[name], parser.SkipObjectResolution)
	if err == nil {
		c.packages[name], err = (&types.Config{IgnoreFuncBodies: true}).Check(name, files, []*ast.File{file}, nil)
	}
	return c.packages[name], err
}

// basic returns the predeclared type of an expression, or Invalid if it has another or none is known.
func (p *program) basic(e ast.Expr) *types.Basic {
	if t, ok := types.Unalias(p.info.TypeOf(e)).(*types.Basic); ok {
		return t
	}
	return types.Typ[types.Invalid]
}

func (p *program) isConstant(e ast.Expr) bool { return p.info.Types[e].Value != nil }

// predeclared reports whether e is one of the language's own names, such as min or int64.
func (p *program) predeclared(e ast.Expr, name string) bool {
	id, ok := e.(*ast.Ident)
	return ok && id.Name == name && p.info.Uses[id] == types.Universe.Lookup(name)
}

// callee returns the last name of what a call calls, and the package before it if there is one.
func (p *program) callee(call *ast.CallExpr) (pkg, name string) {
	switch f := call.Fun.(type) {
	case *ast.Ident:
		return "", f.Name
	case *ast.SelectorExpr:
		if id, ok := f.X.(*ast.Ident); ok {
			if imported, ok := p.info.Uses[id].(*types.PkgName); ok {
				pkg = imported.Imported().Path()
			}
		}
		return pkg, f.Sel.Name
	}
	return "", ""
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

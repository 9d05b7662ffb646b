//lint:file-ignore SA1019 The parser's own resolution is enough for one file, and go/types would slow every start of the command.

package mutate

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strings"
)

// A program is a parsed source, with what can be told of its types and
// constants without reading any other file.
type program struct {
	source  []byte
	file    *ast.File
	imports map[string]string   // paths by name
	outside map[*ast.Ident]bool // uses of predeclared names and packages
	types   map[ast.Expr]ast.Expr
	values  map[ast.Expr]constant.Value
}

func parse(source []byte) (*program, error) {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, 0)
	if err != nil {
		return nil, err
	}
	p := &program{source, file, map[string]string{}, map[*ast.Ident]bool{}, map[ast.Expr]ast.Expr{}, map[ast.Expr]constant.Value{}}
	for _, spec := range file.Imports {
		imported := strings.Trim(spec.Path.Value, "\"`")
		name := path.Base(strings.TrimSuffix(imported, "/v2"))
		if spec.Name != nil {
			name = spec.Name.Name
		}
		p.imports[name] = imported
	}
	for _, id := range file.Unresolved {
		p.outside[id] = true
	}
	return p, nil
}

// predeclared reports whether e is one of the language's own names, such as min or int64.
func (p *program) predeclared(e ast.Expr, name string) bool {
	id, ok := e.(*ast.Ident)
	return ok && id.Name == name && p.outside[id]
}

// member returns the last name in e, and the path of the package before it if there is one.
func (p *program) member(e ast.Expr) (pkg, name string) {
	switch e := e.(type) {
	case *ast.Ident:
		return "", e.Name
	case *ast.SelectorExpr:
		if id, ok := e.X.(*ast.Ident); ok && p.outside[id] {
			pkg = p.imports[id.Name]
		}
		return pkg, e.Sel.Name
	}
	return "", ""
}

// isLocal reports whether a name is declared inside a function.
func (p *program) isLocal(id *ast.Ident) bool { return p.file.Scope.Lookup(id.Name) != id.Obj }

// A declaration is where a variable, constant, function or type gets its meaning.
type declaration struct {
	name     *ast.Ident
	kind     ast.ObjKind
	declared ast.Expr   // its type, if written
	values   []ast.Expr // of all the names declared with it
	index    int        // among those names
}

// declarationOf returns the zero declaration if id is not declared in the file.
func declarationOf(id *ast.Ident) (d declaration) {
	if id.Obj == nil {
		return d
	}
	var names []*ast.Ident
	switch at := id.Obj.Decl.(type) {
	case *ast.Field:
		names, d.declared = at.Names, at.Type
	case *ast.FuncDecl:
		names, d.declared = []*ast.Ident{at.Name}, at.Type
	case *ast.TypeSpec:
		names, d.declared = []*ast.Ident{at.Name}, at.Type
	case *ast.ValueSpec:
		names, d.declared, d.values = at.Names, at.Type, at.Values
	case *ast.AssignStmt:
		for _, left := range at.Lhs {
			name, _ := left.(*ast.Ident)
			names = append(names, name)
		}
		d.values = at.Rhs
	}
	if d.index = slices.IndexFunc(names, func(name *ast.Ident) bool { return name != nil && name.Name == id.Name }); d.index < 0 {
		return declaration{}
	}
	d.name, d.kind = names[d.index], id.Obj.Kind
	return d
}

func (d declaration) isConstant() bool { return d.kind == ast.Con }
func (d declaration) isVariable() bool { return d.kind == ast.Var }
func (d declaration) isType() bool     { return d.kind == ast.Typ }

// value returns a numeric constant, which may be Unknown, or nil if e is not one.
func (p *program) value(e ast.Expr) constant.Value {
	v, ok := p.values[e]
	if !ok {
		p.values[e] = nil // ends a cycle
		v = p.evaluate(e)
		p.values[e] = v
	}
	return v
}

func (p *program) evaluate(e ast.Expr) constant.Value {
	switch e := e.(type) {
	case *ast.BasicLit:
		if e.Kind != token.STRING && e.Kind != token.IMAG {
			return constant.MakeFromLiteral(e.Value, e.Kind, 0)
		}
	case *ast.ParenExpr:
		return p.value(e.X)
	case *ast.Ident:
		if d := declarationOf(e); d.isConstant() && d.index < len(d.values) {
			return p.value(d.values[d.index])
		} else if d.isConstant() || p.predeclared(e, "iota") {
			return constant.MakeUnknown()
		}
	case *ast.SelectorExpr:
		if pkg, name := p.member(e); pkg == "math" {
			return mathConstant(name)
		}
	case *ast.CallExpr:
		if _, name := p.member(e.Fun); len(e.Args) == 1 && isNumeric(name) && p.predeclared(e.Fun, name) {
			return p.value(e.Args[0])
		}
	case *ast.UnaryExpr:
		if x := p.value(e.X); x != nil && (e.Op == token.SUB || e.Op == token.ADD) {
			return constant.UnaryOp(e.Op, x, 0)
		}
	case *ast.BinaryExpr:
		if x, y := p.value(e.X), p.value(e.Y); x != nil && y != nil {
			return fold(x, e.Op, y)
		}
	}
	return nil
}

func mathConstant(name string) constant.Value {
	if bits, ok := integers[strings.ToLower(strings.TrimPrefix(strings.TrimPrefix(name, "Max"), "Min"))]; ok {
		lo, hi := bits.ends()
		if strings.HasPrefix(name, "Min") {
			return lo
		}
		return hi
	}
	if name == "MaxFloat64" {
		return constant.MakeFloat64(1.7e308)
	}
	return constant.MakeUnknown()
}

// fold applies an operator to constants. It gives nil for a comparison, and Unknown for what Go refuses.
func fold(x constant.Value, op token.Token, y constant.Value) constant.Value {
	whole := x.Kind() == constant.Int && y.Kind() == constant.Int
	switch op {
	case token.ADD, token.SUB, token.MUL:
	case token.SHL, token.SHR:
		if count, ok := constant.Uint64Val(constant.ToInt(y)); ok && count <= 512 {
			return constant.Shift(constant.ToInt(x), op, uint(count))
		}
		return constant.MakeUnknown()
	case token.QUO, token.REM, token.AND, token.OR, token.XOR, token.AND_NOT:
		if !whole && op != token.QUO || constant.Sign(y) == 0 && (op == token.QUO || op == token.REM) {
			return constant.MakeUnknown()
		}
		if whole && op == token.QUO {
			op = token.QUO_ASSIGN // which go/constant takes for integer division
		}
	default:
		return nil
	}
	if v := constant.BinaryOp(x, op, y); v.Kind() != constant.Int || constant.BitLen(v) <= 1024 {
		return v
	}
	return constant.MakeUnknown()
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

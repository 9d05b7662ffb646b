package mutate

import (
	"go/ast"
	"go/constant"
	"go/token"
	"strings"
)

// A width is the number of bits of an integer type, negated if it is signed.
type width int

var integers = map[string]width{
	"int": -64, "int8": -8, "int16": -16, "int32": -32, "rune": -32, "int64": -64,
	"uint": 64, "uint8": 8, "byte": 8, "uint16": 16, "uint32": 32, "uint64": 64,
}

func (w width) ends() (lo, hi constant.Value) {
	one := constant.MakeInt64(1)
	if w > 0 {
		return constant.MakeInt64(0), constant.BinaryOp(constant.Shift(one, token.SHL, uint(w)), token.SUB, one)
	}
	half := constant.Shift(one, token.SHL, uint(-w-1))
	return constant.UnaryOp(token.SUB, half, 0), constant.BinaryOp(half, token.SUB, one)
}

func isNumeric(name string) bool {
	return integers[name] != 0 || name == "float64" || name == "float32"
}

// typeOf returns the type of an expression as it could be written, or nil if that is not known.
func (p *program) typeOf(e ast.Expr) ast.Expr {
	t, ok := p.types[e]
	if !ok {
		p.types[e] = nil // ends a cycle
		t = p.infer(e)
		p.types[e] = t
	}
	return t
}

// basic returns the name of the type of an expression, if it is predeclared.
func (p *program) basic(e ast.Expr) string { return basicName(p.typeOf(e)) }

func basicName(t ast.Expr) string {
	if id, ok := t.(*ast.Ident); ok && declarationOf(id).name == nil {
		return id.Name
	}
	return ""
}

// underlying follows the names of types, and pointers to them.
func underlying(t ast.Expr) ast.Expr {
	for range 10 {
		if pointer, ok := t.(*ast.StarExpr); ok {
			t = pointer.X
		} else if id, ok := t.(*ast.Ident); ok && declarationOf(id).isType() {
			t = declarationOf(id).declared
		}
	}
	return t
}

// parts returns the types of the keys and elements of a list, a map or a string.
func parts(t ast.Expr) (key, element ast.Expr) {
	switch t := underlying(t).(type) {
	case *ast.ArrayType:
		return ast.NewIdent("int"), t.Elt
	case *ast.MapType:
		return t.Key, t.Value
	case *ast.Ident:
		if t.Name == "string" {
			return ast.NewIdent("int"), ast.NewIdent("byte")
		}
	}
	return nil, nil
}

// nth returns the type of a parameter or result.
func nth(list *ast.FieldList, index int) ast.Expr {
	for i := 0; list != nil && i < len(list.List); i++ {
		if index -= max(len(list.List[i].Names), 1); index < 0 {
			return list.List[i].Type
		}
	}
	return nil
}

func (p *program) infer(e ast.Expr) ast.Expr {
	switch e := e.(type) {
	case *ast.BasicLit:
		return ast.NewIdent(map[token.Token]string{token.INT: "int", token.FLOAT: "float64", token.CHAR: "rune", token.STRING: "string"}[e.Kind])
	case *ast.CompositeLit:
		return e.Type
	case *ast.FuncLit:
		return e.Type
	case *ast.Ident:
		return p.declaredType(declarationOf(e))
	case *ast.ParenExpr:
		return p.typeOf(e.X)
	case *ast.SliceExpr:
		return p.typeOf(e.X)
	case *ast.StarExpr:
		if pointer, ok := p.typeOf(e.X).(*ast.StarExpr); ok {
			return pointer.X
		}
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return &ast.StarExpr{X: p.typeOf(e.X)}
		} else if e.Op != token.ARROW {
			return p.typeOf(e.X)
		}
	case *ast.BinaryExpr:
		if e.Op.Precedence() <= token.EQL.Precedence() {
			return ast.NewIdent("bool")
		} else if e.Op == token.SHL || e.Op == token.SHR {
			return p.firstType(e.X) // a shifted literal takes its type from around it
		}
		return p.firstType(e.X, e.Y)
	case *ast.IndexExpr:
		_, element := parts(p.typeOf(e.X))
		return element
	case *ast.SelectorExpr:
		if fields, ok := underlying(p.typeOf(e.X)).(*ast.StructType); ok {
			for _, field := range fields.Fields.List {
				for _, name := range field.Names {
					if name.Name == e.Sel.Name {
						return field.Type
					}
				}
			}
		}
	case *ast.CallExpr:
		return p.result(e, 0)
	}
	return nil
}

// firstType returns the first type known of operands that share one. A number takes it from the others.
func (p *program) firstType(operands ...ast.Expr) ast.Expr {
	for _, e := range operands {
		if t := p.typeOf(e); t != nil && (p.value(e) == nil || holds[*ast.CallExpr](e)) {
			return t
		}
	}
	return nil
}

func (p *program) declaredType(d declaration) ast.Expr {
	if d.declared != nil || len(d.values) == 0 {
		return d.declared
	}
	if loop, ok := d.values[0].(*ast.UnaryExpr); ok && loop.Op == token.RANGE {
		switch key, element := parts(p.typeOf(loop.X)); {
		case isNumeric(p.basic(loop.X)):
			return p.typeOf(loop.X)
		case d.index == 0:
			return key
		case basicName(underlying(p.typeOf(loop.X))) == "string":
			return ast.NewIdent("rune")
		default:
			return element
		}
	}
	if call, ok := d.values[0].(*ast.CallExpr); ok && len(d.values) == 1 {
		return p.result(call, d.index)
	}
	if d.index < len(d.values) {
		return p.typeOf(d.values[d.index])
	}
	return nil
}

// result returns the type of one result of a call or conversion.
func (p *program) result(call *ast.CallExpr, index int) ast.Expr {
	if signature, ok := underlying(p.typeOf(call.Fun)).(*ast.FuncType); ok {
		if signature.TypeParams != nil {
			return nil
		}
		return nth(signature.Results, index)
	}
	switch pkg, name := p.member(call.Fun); {
	case index > 0:
	case pkg != "":
		if t := libraryResult(pkg, name); t != "" {
			return ast.NewIdent(t)
		}
	case len(call.Args) == 0 || !p.predeclared(call.Fun, name):
	case isNumeric(name) || name == "string":
		return call.Fun
	case name == "len" || name == "cap":
		return ast.NewIdent("int")
	case name == "make":
		return call.Args[0]
	case name == "append":
		return p.typeOf(call.Args[0])
	case name == "min" || name == "max":
		return p.firstType(call.Args...)
	}
	return nil
}

// libraryResult knows the parts of the standard library that numbers most often come from.
func libraryResult(pkg, name string) string {
	switch {
	case pkg == "strconv" && (name == "ParseInt" || name == "ParseUint" || name == "ParseFloat"):
		return strings.ToLower(strings.TrimPrefix(name, "Parse")) + "64"
	case pkg == "strconv" && name == "Atoi", pkg == "sort" && strings.HasPrefix(name, "Search"):
		return "int"
	case pkg == "math" && !strings.HasPrefix(name, "Is") && !strings.Contains(name, "bit") && name != "Ilogb":
		return "float64"
	}
	return ""
}

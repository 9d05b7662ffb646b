package mutate

import (
	"go/ast"
	"go/constant"
	"go/token"
	"math"
)

// faults counts the compile errors of the kinds that mutations cause. It may
// miscount, but as often in the original as in a mutant.
func (p *program) faults() int {
	c := &checker{program: p, uses: map[*ast.Ident]int{}}
	for n := range ast.Preorder(p.file) {
		c.check(n)
	}
	for _, uses := range c.uses {
		c.refuse(uses == 0)
	}
	return c.found
}

type checker struct {
	*program
	found int
	uses  map[*ast.Ident]int // of each local variable, by its declaration
}

func (c *checker) refuse(wrong bool) {
	if wrong {
		c.found++
	}
}

func (c *checker) check(n ast.Node) {
	switch n := n.(type) {
	case *ast.Ident:
		c.use(n, 1)
	case *ast.BinaryExpr:
		c.operation(n.X, n.Op, n.Y)
	case *ast.IncDecStmt:
		c.use(n.X, -1)
	case *ast.AssignStmt:
		for i, left := range n.Lhs {
			if c.use(left, -1); n.Tok >= token.ADD_ASSIGN && n.Tok <= token.AND_NOT_ASSIGN {
				c.operation(left, n.Tok-token.ADD_ASSIGN+token.ADD, n.Rhs[0])
			} else if len(n.Lhs) == len(n.Rhs) {
				c.fits(n.Rhs[i], c.typeOf(left))
			}
		}
	case *ast.ValueSpec:
		for _, value := range n.Values {
			c.fits(value, n.Type)
		}
	case *ast.IndexExpr:
		c.index(n.X, n.Index)
	case *ast.SliceExpr:
		c.fits(n.Low, ast.NewIdent("uint"))
		c.fits(n.High, ast.NewIdent("uint"))
	case *ast.CallExpr:
		signature, _ := underlying(c.typeOf(n.Fun)).(*ast.FuncType)
		for i, arg := range n.Args {
			if signature != nil {
				c.fits(arg, nth(signature.Params, i))
			} else {
				c.fits(arg, c.typeOf(n))
			}
		}
	case *ast.FuncDecl:
		if n.Body != nil {
			c.returns(n.Type, n.Body)
		}
	case *ast.FuncLit:
		c.returns(n.Type, n.Body)
	case *ast.CompositeLit:
		var keys []ast.Expr
		_, element := parts(n.Type)
		for _, e := range n.Elts {
			if pair, ok := e.(*ast.KeyValueExpr); ok {
				keys, e = append(keys, pair.Key), pair.Value
			}
			c.fits(e, element)
		}
		c.distinct(keys)
	case *ast.SwitchStmt:
		var cases []ast.Expr
		for _, clause := range n.Body.List {
			cases = append(cases, clause.(*ast.CaseClause).List...)
		}
		for _, e := range cases {
			c.fits(e, c.typeOf(n.Tag))
		}
		c.distinct(cases)
	}
}

// use counts a mention of a variable, or takes one back that only assigns to it.
func (c *checker) use(e ast.Expr, count int) {
	if id, ok := e.(*ast.Ident); ok {
		if d := declarationOf(id); d.isVariable() && c.isLocal(id) {
			if d.name == id {
				count = 0
			}
			c.uses[d.name] += count
		}
	}
}

func (c *checker) operation(x ast.Expr, op token.Token, y ast.Expr) {
	if op == token.SHL || op == token.SHR {
		c.fits(y, ast.NewIdent("uint"))
		return
	}
	divisor := c.value(y)
	c.refuse((op == token.QUO || op == token.REM) && divisor != nil && constant.Sign(divisor) == 0)
	c.refuse(op == token.SUB && (c.basic(x) == "string" || c.basic(y) == "string"))
	c.fits(x, c.firstType(y))
	c.fits(y, c.firstType(x))
}

func (c *checker) index(list, index ast.Expr) {
	array, ok := underlying(c.typeOf(list)).(*ast.ArrayType)
	if key, _ := parts(c.typeOf(list)); !ok && key != nil && c.basic(list) != "string" {
		c.fits(index, key)
		return
	}
	c.fits(index, ast.NewIdent("uint"))
	if ok && c.value(array.Len) != nil && c.value(index) != nil {
		c.refuse(constant.Compare(c.value(index), token.GEQ, c.value(array.Len)))
	}
}

func (c *checker) returns(signature *ast.FuncType, body *ast.BlockStmt) {
	ast.Inspect(body, func(n ast.Node) bool {
		if s, ok := n.(*ast.ReturnStmt); ok {
			for i, result := range s.Results {
				c.fits(result, nth(signature.Results, i))
			}
		}
		_, nested := n.(*ast.FuncLit)
		return !nested
	})
}

// fits refuses a constant that a type cannot hold.
func (c *checker) fits(e, t ast.Expr) {
	v := c.value(e)
	if _, pointer := t.(*ast.StarExpr); pointer || v == nil || v.Kind() == constant.Unknown {
		return
	}
	if name := basicName(underlying(t)); name == "float32" {
		f, _ := constant.Float64Val(v)
		c.refuse(math.Abs(f) > math.MaxFloat32)
	} else if bits := integers[name]; bits != 0 {
		lo, hi := bits.ends()
		c.refuse(constant.ToInt(v).Kind() != constant.Int || constant.Compare(v, token.LSS, lo) || constant.Compare(v, token.GTR, hi))
	}
}

func (c *checker) distinct(list []ast.Expr) {
	seen := map[string]bool{}
	for _, e := range list {
		if v := c.value(e); v != nil && v.Kind() != constant.Unknown {
			c.refuse(seen[v.ExactString()])
			seen[v.ExactString()] = true
		}
	}
}

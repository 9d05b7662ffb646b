package mutate

import (
	"go/ast"
	"go/token"
	"strings"
)

// This file makes the mistake of using too narrow a type.

// narrower lists the types that each may be mistaken for.
var narrower = [...]struct{ wide, narrow string }{
	{"int", "int32"}, {"int64", "int32"}, {"uint", "uint32"}, {"uint64", "int64"},
	{"uint64", "uint32"}, {"float64", "float32"},
}

// narrowEverywhere renames each wide type throughout, except in a conversion that hands a
// value to strconv. It leaves int, which is the type of every length, and a program that
// calls something like bits.Len64, whose need of the wide type the type check cannot see.
func (m *mutator) narrowEverywhere() {
	for _, pair := range narrower[1:] {
		var edits []edit
		kept := map[ast.Node]bool{}
		for n := range ast.Preorder(m.file) {
			switch n := n.(type) {
			case *ast.CallExpr:
				pkg, name := m.member(n.Fun)
				if strings.Contains(name, "64") && !m.Types[n.Fun].IsType() {
					return
				}
				for _, arg := range n.Args {
					if conversion, ok := arg.(*ast.CallExpr); ok && pkg == "strconv" {
						kept[conversion.Fun] = true
					}
				}
			case *ast.Ident:
				if m.predeclared(n, pair.wide) && !kept[n] {
					edits = append(edits, replace(n, pair.narrow))
				}
			}
		}
		m.offer(pair.wide+" as "+pair.narrow+" everywhere", edits...)
	}
}

// truncate passes a value through a narrower type where it is read, computed or returned.
func (m *mutator) truncate(n ast.Node) {
	switch n := n.(type) {
	case *ast.BinaryExpr:
		// A sum of ints is nearly always an index or a count.
		if t := m.basic(n); !m.isConstant(n) &&
			(n.Op == token.MUL || n.Op == token.SHL || n.Op == token.ADD && t != "int") {
			m.through(t, "computed", func(wrap wrapper) edit { return replace(n, wrap(m.text(n))) })
		}
	case *ast.AssignStmt:
		if grows := n.Tok == token.ADD_ASSIGN || n.Tok == token.MUL_ASSIGN ||
			n.Tok == token.SHL_ASSIGN; grows && !holds[*ast.CallExpr](n.Lhs[0]) {
			target, operand := m.text(n.Lhs[0]), m.text(n.Rhs[0])
			if _, ok := n.Rhs[0].(*ast.BinaryExpr); ok {
				operand = "(" + operand + ")"
			}
			value := target + " " + strings.TrimSuffix(n.Tok.String(), "=") + " " + operand
			m.through(m.basic(n.Lhs[0]), "computed", func(wrap wrapper) edit {
				return replace(n, target+" = "+wrap(value))
			})
		}
	case *ast.ReturnStmt:
		for _, result := range n.Results {
			if !m.isConstant(result) {
				m.through(m.basic(result), "returned", func(wrap wrapper) edit {
					return replace(result, wrap(m.text(result)))
				})
			}
		}
	case *ast.BlockStmt:
		m.truncateReads(n.List)
	case *ast.CaseClause:
		m.truncateReads(n.Body)
	}
}

// truncateReads follows each statement that scans or parses numbers with their truncation.
func (m *mutator) truncateReads(statements []ast.Stmt) {
	for i, s := range statements {
		for _, target := range m.readBy(s) {
			name := m.text(target)
			m.through(m.basic(target), "read", func(wrap wrapper) edit {
				// After a block, the next line shows the change better than a closing brace.
				if holds[*ast.BlockStmt](s) && i+1 < len(statements) {
					return edit{statements[i+1].Pos(), statements[i+1].Pos(), name + " = " + wrap(name) + "; "}
				}
				return edit{s.End(), s.End(), "; " + name + " = " + wrap(name)}
			})
		}
	}
}

// readBy returns what a statement reads from the input, outside its own blocks.
func (m *mutator) readBy(s ast.Stmt) (targets []ast.Expr) {
	ast.Inspect(s, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.BlockStmt, *ast.CaseClause:
			return false
		case *ast.AssignStmt:
			if call, ok := n.Rhs[0].(*ast.CallExpr); ok && len(n.Lhs) == 2 && !holds[*ast.CallExpr](n.Lhs[0]) {
				if pkg, _ := m.member(call.Fun); pkg == "strconv" {
					targets = append(targets, n.Lhs[0])
				}
			}
		case *ast.CallExpr:
			if pkg, name := m.member(n.Fun); pkg == "fmt" && strings.Contains(strings.ToLower(name), "scan") {
				for _, arg := range n.Args {
					if address, ok := arg.(*ast.UnaryExpr); ok && address.Op == token.AND &&
						!holds[*ast.CallExpr](arg) {
						targets = append(targets, address.X)
					}
				}
			}
		}
		return true
	})
	return targets
}

// A wrapper converts an expression to a narrower type and back.
type wrapper func(expression string) string

// through offers an edit for each type that is narrower than t.
func (m *mutator) through(t, how string, change func(wrapper) edit) {
	for _, pair := range narrower {
		if pair.wide == t {
			m.offer(pair.wide+" "+how+" as "+pair.narrow, change(func(e string) string {
				return pair.wide + "(" + pair.narrow + "(" + e + "))"
			}))
		}
	}
}

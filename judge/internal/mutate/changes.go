package mutate

import (
	"go/ast"
	"go/constant"
	"go/token"
	"strings"
)

// This file makes the mistakes in operators, constants, conditions and bounds.

// mistaken lists what each operator may be mistaken for.
var mistaken = [...][]token.Token{
	token.LSS: {token.LEQ}, token.LEQ: {token.LSS}, token.GTR: {token.GEQ}, token.GEQ: {token.GTR},
	token.EQL: {token.NEQ}, token.NEQ: {token.EQL}, token.LAND: {token.LOR}, token.LOR: {token.LAND},
	token.ADD: {token.SUB}, token.SUB: {token.ADD}, token.MUL: {token.QUO},
	token.QUO: {token.MUL}, token.REM: {token.QUO},
	token.XOR: {token.OR, token.AND}, token.OR: {token.XOR, token.AND}, token.AND: {token.OR},
	token.AND_NOT: {token.AND},
	token.SHL:     {token.SHR}, token.SHR: {token.SHL}, token.INC: {token.DEC}, token.DEC: {token.INC},

	token.ADD_ASSIGN: {token.SUB_ASSIGN, token.ASSIGN}, token.SUB_ASSIGN: {token.ADD_ASSIGN},
	token.MUL_ASSIGN: {token.QUO_ASSIGN, token.ASSIGN}, token.QUO_ASSIGN: {token.MUL_ASSIGN},
	token.REM_ASSIGN: {token.QUO_ASSIGN},
	token.XOR_ASSIGN: {token.OR_ASSIGN, token.ADD_ASSIGN, token.ASSIGN},
	token.OR_ASSIGN:  {token.XOR_ASSIGN, token.ASSIGN},
	token.AND_ASSIGN: {token.OR_ASSIGN, token.ASSIGN}, token.AND_NOT_ASSIGN: {token.AND_ASSIGN},
	token.SHL_ASSIGN: {token.SHR_ASSIGN}, token.SHR_ASSIGN: {token.SHL_ASSIGN},

	token.CONTINUE: {token.BREAK},
}

func (m *mutator) changeOperator(n ast.Node) {
	swap := func(at token.Pos, op token.Token) {
		if int(op) >= len(mistaken) {
			return
		}
		for _, other := range mistaken[op] {
			m.offer(op.String()+" as "+other.String(), edit{at, at + token.Pos(len(op.String())), other.String()})
		}
	}
	switch n := n.(type) {
	case *ast.BinaryExpr:
		// The type check may not know enough of the other operand to refuse a - on strings.
		if n.Op != token.ADD || m.basic(n.X) != "string" && m.basic(n.Y) != "string" {
			swap(n.OpPos, n.Op)
		}
	case *ast.AssignStmt:
		swap(n.TokPos, n.Tok)
	case *ast.IncDecStmt:
		swap(n.TokPos, n.Tok)
	case *ast.BranchStmt:
		swap(n.TokPos, n.Tok)
	case *ast.UnaryExpr:
		if n.Op == token.NOT || n.Op == token.SUB {
			m.offer(n.Op.String()+" dropped", edit{n.OpPos, n.OpPos + 1, ""})
		}
	case *ast.Ident:
		for _, pair := range [][2]string{{"min", "max"}, {"max", "min"}, {"true", "false"}, {"false", "true"}} {
			if m.predeclared(n, pair[0]) {
				m.offer(pair[0]+" as "+pair[1], replace(n, pair[1]))
			}
		}
	}
}

func (m *mutator) changeConstant(n ast.Node) {
	literal, ok := n.(*ast.BasicLit)
	if !ok || literal.Kind != token.INT && literal.Kind != token.FLOAT {
		return
	}
	value, point := constant.MakeFromLiteral(literal.Value, literal.Kind, 0), ""
	if literal.Kind == token.FLOAT {
		point = ".0"
	}
	if whole := constant.ToInt(value); whole.Kind() == constant.Int && constant.BitLen(whole) <= 64 {
		for _, op := range []token.Token{token.ADD, token.SUB} {
			changed := constant.BinaryOp(whole, op, constant.MakeInt64(1)).ExactString() + point
			m.offer(literal.Value+" as "+changed, replace(n, changed))
		}
	}
	if constant.Sign(value) != 0 {
		m.offer(literal.Value+" as 0", replace(n, "0"+point))
	}
}

func (m *mutator) changeCondition(n ast.Node) {
	switch n := n.(type) {
	case *ast.IfStmt:
		if m.plumbing[n.Cond] {
			return
		}
		// Changes of operators already negate the others.
		_, negated := n.Cond.(*ast.UnaryExpr)
		if b, ok := n.Cond.(*ast.BinaryExpr); !negated && (!ok || b.Op != token.EQL && b.Op != token.NEQ) {
			m.offer("condition negated", replace(n.Cond, "!("+m.text(n.Cond)+")"))
		}
		m.force("condition never holds", n.Cond, false)
		m.force("condition always holds", n.Cond, true)
	case *ast.BinaryExpr:
		if n.Op != token.LAND && n.Op != token.LOR {
			return
		}
		for _, side := range []ast.Expr{n.X, n.Y} {
			// In a chain, each term is dropped alone.
			if inner, ok := side.(*ast.BinaryExpr); !m.plumbing[side] && (!ok || inner.Op != n.Op) {
				m.force("part of a condition dropped", side, n.Op == token.LAND)
			}
		}
	}
}

// force gives a condition a fixed value. Its text stays, never evaluated, if
// it may be the only use of a variable or a package.
func (m *mutator) force(description string, condition ast.Expr, value bool) {
	plain, guard := "false", "(false && ("
	if value {
		plain, guard = "true", "(true || ("
	}
	if holds[*ast.SelectorExpr](condition) || !m.offer(description, replace(condition, plain)) {
		m.offer(description, replace(condition, guard+m.text(condition)+"))"))
	}
}

// changeBound moves the ends of ranges and slices. Those of other loops are operators and constants.
func (m *mutator) changeBound(n ast.Node) {
	shift := func(what string, e ast.Expr) {
		if _, literal := e.(*ast.BasicLit); e != nil && !literal {
			m.offer(what+" one less", replace(e, m.text(e)+"-1"))
			m.offer(what+" one more", replace(e, m.text(e)+"+1"))
		}
	}
	switch n := n.(type) {
	case *ast.RangeStmt:
		if m.isNumber(n.X) {
			shift("loop bound", n.X)
		} else if m.canSlice(n.X) && !holds[*ast.CompositeLit](n.X) {
			list := m.text(n.X)
			if strings.HasPrefix(list, "*") {
				list = "(" + list + ")"
			}
			m.offer("loop misses the last element", replace(n.X, list+"[:max(len("+m.text(n.X)+")-1, 0)]"))
		}
	case *ast.SliceExpr:
		shift("slice start", n.Low)
		shift("slice end", n.High)
	}
}

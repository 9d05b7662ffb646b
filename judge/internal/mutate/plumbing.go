package mutate

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// findPlumbing marks the code whose mutants say nothing about the tests:
// imports, sizes of buffers and tables, number bases and checks of errors.
func (m *mutator) findPlumbing() {
	m.plumbing = map[ast.Node]bool{}
	for n := range ast.Preorder(m.file) {
		switch n := n.(type) {
		case *ast.ImportSpec, *ast.ArrayType:
			m.plumbing[n] = true
		case *ast.BinaryExpr:
			id, ok := n.X.(*ast.Ident)
			m.plumbing[n] = m.plumbing[n] || ok && strings.HasPrefix(id.Name, "err") && !m.isNumber(id)
		case *ast.ForStmt:
			// Counting the wrong way fails on any input.
			if _, counts := n.Post.(*ast.IncDecStmt); counts {
				m.plumbing[n.Post] = true
			}
		case *ast.CallExpr:
			pkg, name := m.member(n.Fun)
			sizes := m.predeclared(n.Fun, "make") ||
				slices.Contains([]string{"NewReaderSize", "NewWriterSize", "Buffer", "Grow"}, name)
			for _, arg := range n.Args {
				_, literal := arg.(*ast.BasicLit)
				m.plumbing[arg] = sizes || pkg == "runtime/debug" || pkg == "strconv" && literal
			}
		}
	}

	// A constant that only plumbing uses is plumbing too.
	matters := map[types.Object]bool{}
	ast.Inspect(m.file, func(n ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && !m.plumbing[n] {
			matters[m.Uses[id]] = true
		}
		return !m.plumbing[n]
	})
	for n := range ast.Preorder(m.file) {
		if spec, ok := n.(*ast.ValueSpec); ok && len(spec.Names) == len(spec.Values) {
			for i, name := range spec.Names {
				if c, ok := m.Defs[name].(*types.Const); ok && !matters[c] {
					m.plumbing[spec.Values[i]] = true
				}
			}
		}
	}
}

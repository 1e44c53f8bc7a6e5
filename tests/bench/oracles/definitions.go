// Prints, for each path on standard input, its definitions as go/ast sees them: functions, methods,
// types, the methods of named interfaces, and package-level constants and variables.
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
)

func main() {
	for paths := bufio.NewScanner(os.Stdin); paths.Scan(); {
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, paths.Text(), nil, parser.SkipObjectResolution)
		if err != nil {
			continue
		}
		definitions := []string{}
		add := func(node ast.Node, names ...*ast.Ident) {
			for _, name := range names {
				first, last := files.PositionFor(node.Pos(), false), files.PositionFor(node.End(), false)
				definitions = append(definitions, fmt.Sprintf("%s %d-%d", name.Name, first.Line, last.Line))
			}
		}
		for _, declaration := range file.Decls {
			if group, ok := declaration.(*ast.GenDecl); ok {
				for _, spec := range group.Specs {
					if value, ok := spec.(*ast.ValueSpec); ok {
						add(value, value.Names...)
					}
				}
			}
		}
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				add(node, node.Name)
			case *ast.TypeSpec:
				add(node, node.Name)
				if members, ok := node.Type.(*ast.InterfaceType); ok {
					for _, method := range members.Methods.List {
						add(method, method.Names...)
					}
				}
			}
			return true
		})
		json.NewEncoder(os.Stdout).Encode(map[string]any{"path": paths.Text(), "definitions": definitions})
	}
}

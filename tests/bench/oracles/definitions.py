"""Prints, for each path on standard input, its classes and functions as `ast` sees them."""
import ast
import json
import sys
import warnings

warnings.simplefilter("ignore")
for path in sys.stdin.read().splitlines():
    try:
        with open(path, "rb") as file:
            tree = ast.parse(file.read())
    except (SyntaxError, ValueError):
        continue
    definitions = [
        f"{node.name} {min(part.lineno for part in [node, *node.decorator_list])}-{node.end_lineno}"
        for node in ast.walk(tree)
        if isinstance(node, (ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef))
    ]
    print(json.dumps({"path": path, "definitions": definitions}))

"""Prints cosmic-ray's mutants of a file as JSON: mutants.py FILE lists them, mutants.py FILE OPERATOR N applies one."""

import json
import sys
from pathlib import Path

from cosmic_ray import plugins
from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code


def list_mutants(source: str) -> list[dict[str, object]]:
    nodes = list(ast_nodes(get_ast(source)))
    mutants: list[dict[str, object]] = []
    for name in sorted(plugins.operator_names()):
        kind = plugins.get_operator(name)
        if kind.arguments():
            continue
        starts = [start for node in nodes for start, _ in kind().mutation_positions(node)]
        mutants += [
            {"operator": name, "nth": nth, "line": line, "column": column}
            for nth, (line, column) in enumerate(starts)
        ]
    return mutants


text = Path(sys.argv[1]).read_text(encoding="utf-8")
if len(sys.argv) > 2:
    print(json.dumps(mutate_code(text, plugins.get_operator(sys.argv[2])(), int(sys.argv[3]))))
else:
    print(json.dumps(list_mutants(text)))

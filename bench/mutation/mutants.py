"""Prints cosmic-ray's mutants of a file as JSON. With OPERATOR:N after the file, it prints those mutants' sources."""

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


def apply(source: str, mutant: str) -> object:
    name, nth = mutant.split(":")
    return mutate_code(source, plugins.get_operator(name)(), int(nth))


text = Path(sys.argv[1]).read_text(encoding="utf-8")
print(json.dumps([apply(text, mutant) for mutant in sys.argv[2:]] or list_mutants(text)))

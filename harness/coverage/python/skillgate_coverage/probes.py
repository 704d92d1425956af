"""Compiles a module with a probe before each statement and on each branch. Line numbers stay as they are."""

from __future__ import annotations

import ast
import math
from types import CodeType
from typing import Any

from .operands import OperandWrapper

MAX_CLUES = 40
MAX_CONSTANT_LENGTH = 40
# Their text may be read at run time, so it must stay as written.
ANNOTATIONS = {"annotation", "returns", "type_params"}


def constant_of(node: ast.AST) -> object:
    value = node.value if isinstance(node, ast.Constant) else None
    if isinstance(value, str):
        return value if len(value) <= MAX_CONSTANT_LENGTH else None
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if type(value) is int and abs(value) < 2**53 else None


def must_come_first(node: ast.stmt) -> bool:
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_docstring or (isinstance(node, ast.ImportFrom) and node.module == "__future__")


class Prober:
    def __init__(self, function: str, operand_function: str, first_number: int) -> None:
        self.probes: list[dict[str, Any]] = []
        self.decisions: list[dict[str, Any]] = []
        self._function = function
        self._operands = OperandWrapper(operand_function, self._add_site)
        self._first_number = first_number
        self._definitions: dict[str, ast.AST] = {}
        self._routine: dict[str, int] = {}

    def visit(self, node: ast.AST, constants: list[object]) -> None:
        if (constant := constant_of(node)) is not None:
            constants.append(constant)
        if isinstance(node, (ast.Assign, ast.AnnAssign)) and node.value:
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                self._definitions[getattr(target, "id", None) or getattr(target, "attr", "")] = node.value
        decision = self._decision_of(node)
        outer = self._routine
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)):
            self._routine = {"routine": node.lineno}
        for name, member in ast.iter_fields(node):
            if name in ANNOTATIONS:
                continue
            if isinstance(member, list) and member and isinstance(member[0], ast.stmt):
                setattr(node, name, self._with_lines(member))
                continue
            for child in member if isinstance(member, list) else [member]:
                if isinstance(child, ast.AST):
                    self.visit(child, constants)
        self._routine = outer
        if outer:
            self._operands.wrap(node)
        if decision is not None:
            self._add_branches(node, decision)

    def _with_lines(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        probed: list[ast.stmt] = []
        for statement in statements:
            if not must_come_first(statement) and type(statement).__name__ != "TypeAlias":
                constants: list[object] = []
                probed.append(self._statement(statement, line=statement.lineno, constants=constants))
                self.visit(statement, constants)
            probed.append(statement)
        return probed

    def _decision_of(self, node: Any) -> int | None:
        if isinstance(node, (ast.If, ast.IfExp)):
            tests = [node.test]
        elif isinstance(node, ast.BoolOp):
            tests = node.values
        elif type(node).__name__ == "Match":
            tests = [node.subject, *(case.pattern for case in node.cases)]
        else:
            return None
        self.decisions.append({"line": node.lineno, "column": node.col_offset, **self._clues_in(tests)})
        return len(self.decisions) - 1

    def _add_branches(self, node: Any, decision: int) -> None:
        def after_probe(value: ast.expr) -> ast.expr:
            probe = self._probe(value, line=node.lineno, decision=decision)
            return ast.copy_location(ast.BoolOp(ast.Or(), [probe, value]), value)

        if isinstance(node, ast.IfExp):
            node.body, node.orelse = after_probe(node.body), after_probe(node.orelse)
        elif isinstance(node, ast.BoolOp):
            node.values = [after_probe(value) for value in node.values]
        else:
            for body in (
                [node.body, node.orelse] if isinstance(node, ast.If) else [one.body for one in node.cases]
            ):
                body.insert(0, self._statement(node, line=node.lineno, decision=decision))

    def _add_site(self, at: Any, kind: str) -> int:
        """Two numbers can lie in five ways, each with a probe of its own."""
        first = self._first_number + len(self.probes)
        probe = {"line": at.lineno, "uncounted": True, **self._routine}
        self.probes += [probe] * (5 if kind in ("equals", "orders") else 1)
        return first

    def _clues_in(self, tests: list[ast.expr]) -> dict[str, list[object]]:
        """What the tests mention, and what the variables among that were set to, two steps back."""
        names: dict[object, None] = {}
        constants: dict[object, None] = {}
        patterns: dict[object, None] = {}
        pending: list[tuple[ast.AST, int]] = [(test, 2) for test in tests]
        for wrapped, left in pending:
            node = self._operands.unwrapped(wrapped)
            name = getattr(node, "id", None) or getattr(node, "attr", None)
            if name and name not in names and left and name in self._definitions:
                pending.append((self._definitions[name], left - 1))
            if name:
                names[name] = None
            if (constant := constant_of(node)) is not None:
                constants[constant] = None
            if isinstance(node, ast.Call):
                if getattr(node.func, "id", None) == self._function:
                    continue
                uses_re = getattr(getattr(node.func, "value", None), "id", None) == "re"
                if uses_re and node.args and isinstance(pattern := getattr(node.args[0], "value", None), str):
                    patterns[pattern] = None
            if len(pending) < MAX_CLUES * 10:
                pending.extend((child, left) for child in ast.iter_child_nodes(node))
        found = {"names": names, "constants": constants, "patterns": patterns}
        return {kind: list(items)[:MAX_CLUES] for kind, items in found.items()}

    def _probe(self, at: ast.AST, **probe: object) -> ast.expr:
        number = ast.copy_location(ast.Constant(self._first_number + len(self.probes)), at)
        self.probes.append({**probe, **self._routine})
        function = ast.copy_location(ast.Name(self._function, ast.Load()), at)
        return ast.copy_location(ast.Call(function, [number], []), at)

    def _statement(self, at: ast.AST, **probe: object) -> ast.stmt:
        return ast.copy_location(ast.Expr(self._probe(at, **probe)), at)


def compile_with_probes(
    source: bytes, file: str, function: str, operand_function: str, first_number: int
) -> tuple[CodeType, dict[str, Any]]:
    """The code, which calls `function` with the number of each probe that it passes, and its outline."""
    tree = ast.parse(source, file)
    prober = Prober(function, operand_function, first_number)
    prober.visit(tree, [])
    code = compile(tree, file, "exec", dont_inherit=True)
    return code, {"probes": prober.probes, "decisions": prober.decisions}

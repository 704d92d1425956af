"""Finds the comparisons and look-ups in a syntax tree, and wraps their operands so that a watch can see them."""

from __future__ import annotations

import ast
from typing import Callable

KINDS_BY_OPERATOR = {
    **dict.fromkeys((ast.Eq, ast.NotEq), "equals"),
    **dict.fromkeys((ast.Lt, ast.LtE, ast.Gt, ast.GtE), "orders"),
    **dict.fromkeys((ast.In, ast.NotIn), "is-in"),
}
# Between the object and the first argument. A leading "<" says that the argument is the subject.
KINDS_BY_METHOD = {
    **dict.fromkeys(("get", "pop", "index", "find", "count"), "<is-in"),
    **dict.fromkeys(("split", "rsplit", "partition", "rpartition"), "splits-at"),
    **dict.fromkeys(("match", "fullmatch", "search", "findall", "finditer"), "<matches"),
    "startswith": "starts-with",
    "endswith": "ends-with",
}


class OperandWrapper:
    """`new_site` gives the number for a comparison of a kind."""

    def __init__(self, function: str, new_site: Callable[[ast.AST, str], int]) -> None:
        self._function = function
        self._new_site = new_site

    def wrap(self, node: ast.AST) -> None:
        if isinstance(node, ast.Compare):
            kinds = [KINDS_BY_OPERATOR.get(type(operator), "") for operator in node.ops]
            if all(kinds):
                node.left, *node.comparators = self._wrapped([node.left, *node.comparators], kinds)
        elif isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load):
            is_position = type(getattr(node.slice, "value", None)) is int
            if not is_position and not isinstance(node.slice, (ast.Slice, ast.Tuple, ast.UnaryOp)):
                node.value, node.slice = self._wrapped([node.value, node.slice], ["<is-in"])
        elif isinstance(node, ast.Call) and node.args and ast.Starred not in map(type, node.args):
            self._wrap_call(node)

    def unwrapped(self, node: ast.AST) -> ast.AST:
        is_ours = isinstance(node, ast.Call) and getattr(node.func, "id", None) == self._function
        return node.args[0].elts[0] if is_ours else node  # type: ignore[attr-defined]

    def _wrap_call(self, call: ast.Call) -> None:
        callee = call.func
        if isinstance(callee, ast.Name):
            # It may be an enumeration.
            if callee.id[0].isupper() and len(call.args) == 1 and not callee.id.endswith("Error"):
                call.func, call.args[0] = self._wrapped([callee, call.args[0]], ["<is-in"])
        elif isinstance(callee, ast.Attribute):
            kind = "fits-layout" if callee.attr == "strptime" else KINDS_BY_METHOD.get(callee.attr)
            if kind == "fits-layout" or (kind == "<matches" and getattr(callee.value, "id", None) == "re"):
                if len(call.args) > 1:
                    call.args[:2] = self._wrapped(call.args[:2], [kind])
            elif kind:
                callee.value, call.args[0] = self._wrapped([callee.value, call.args[0]], [kind])

    def _wrapped(self, operands: list[ast.expr], kinds: list[str]) -> list[ast.expr]:
        sites = [self._new_site(operand, kind) for operand, kind in zip(operands, kinds)]
        wrapped: list[ast.expr] = []
        for operand, *notes in zip(operands, [0, *sites], ["", *kinds], [*sites, 0]):
            packed = ast.Tuple([operand, *map(ast.Constant, notes)], ast.Load())  # type: ignore[arg-type]
            call = ast.Call(ast.Name(self._function, ast.Load()), [packed], [])
            for made in (call, call.func, packed, *packed.elts[1:]):
                ast.copy_location(made, operand)
            wrapped.append(call)
        return wrapped

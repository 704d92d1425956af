"""Notes the values that the library's own comparisons meet. Their form is `Comparison` in core/coverage.ts."""

from __future__ import annotations

import builtins
import math
import re
from datetime import date, datetime, timedelta
from decimal import Decimal
from enum import Enum, EnumMeta
from fractions import Fraction
from itertools import islice
from operator import itemgetter
from typing import Any, Callable

# Each operand passes through this builtin, as (value, the site that it ends, its kind, the site that it begins).
OPERAND_FUNCTION = "__skillgate_operand__"
PASS_THROUGH = itemgetter(0)
MOST_OPERANDS = 30_000
# In a loop, a site is noted until it has used this up: 3 for new values, and 1 for a repeat.
ROOM_FOR_A_SITE = 48
MOST_KEPT = 400
MOST_ITEMS = 60
LONGEST_TEXT = 300
SEQUENCES: tuple[type, ...] = (list, tuple, type({}.keys()), type({}.values()))


def scalar_of(value: Any) -> Any:
    """It goes by exact types, so that none of the library's code runs. Moments and spans become seconds."""
    kind = type(value)
    if kind is str:
        return value[:LONGEST_TEXT]
    if kind is int:
        return value if abs(value) < 2**53 else None
    if kind in (float, Decimal, Fraction):
        return float(value) if math.isfinite(value) else None
    if kind is timedelta:
        return value.total_seconds()
    if kind in (date, datetime):
        clock = value.hour * 3600 + value.minute * 60 + value.second if kind is datetime else 0
        return value.toordinal() * 86_400 + clock
    return scalar_of(value._value_) if issubclass(kind, Enum) else None


def summary_of(value: Any) -> Any:
    kind = type(value)
    if kind is re.Pattern:
        return scalar_of(value.pattern)
    if issubclass(kind, dict):
        return {"keys": scalars_in(dict.keys(value))}
    if issubclass(kind, EnumMeta):
        return scalars_in(value._value2member_map_)
    if kind in (set, frozenset):
        # Their order differs from one process to the next.
        return sorted(scalars_in(value), key=str)
    return scalars_in(value) if kind in SEQUENCES else scalar_of(value)


def scalars_in(items: Any) -> list[object]:
    return [one for one in map(scalar_of, islice(items, MOST_ITEMS)) if one is not None]


class ComparisonWatch:
    """`hit` gets the probe for how two numbers lay: well below, just below, equal, just above or well above."""

    def __init__(self, hit: Callable[[int], None]) -> None:
        self._hit = hit
        self._left = MOST_OPERANDS
        self._waiting: dict[int, Any] = {}
        self._counts: dict[int, int] = {}
        self._noted: dict[str, dict[str, object]] = {}
        setattr(builtins, OPERAND_FUNCTION, self._operand)

    def end(self) -> list[dict[str, object]]:
        setattr(builtins, OPERAND_FUNCTION, PASS_THROUGH)
        self._waiting.clear()
        return list(self._noted.values())[-MOST_KEPT:]

    def _operand(self, operand: tuple[Any, int, str, int]) -> Any:
        value, site, kind, next_site = operand
        self._left -= 1
        try:
            if kind and site in self._waiting:
                self._note(site, kind, self._waiting.pop(site), value)
            if self._left <= 0:
                self.end()
            elif next_site:
                self._waiting[next_site] = value
        except Exception:
            pass
        return value

    def _note(self, site: int, kind: str, first: Any, second: Any) -> None:
        if kind in ("equals", "orders"):
            left, right = scalar_of(first), scalar_of(second)
            if isinstance(left, (int, float)) and isinstance(right, (int, float)):
                gap = left - right
                self._hit(site + (gap >= -1) + (gap >= 0) + (gap > 0) + (gap > 1))
        count = self._counts.get(site, 0)
        if count >= ROOM_FOR_A_SITE:
            return
        left, right = summary_of(first), summary_of(second)
        if left is None or right is None:
            return
        # A leading "<" says that the subject is written second, as in `table.get(key)`.
        if kind[0] == "<":
            kind, left, right = kind[1:], right, left
        key = f"{site} {left} {right}"
        self._counts[site] = count + (1 if self._noted.pop(key, None) else 3)
        self._noted[key] = {"site": site, "kind": kind, "left": left, "right": right}

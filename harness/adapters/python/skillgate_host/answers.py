"""What a handler returned or raised, as the JSON of a `HostAnswer`."""

from __future__ import annotations

import json
import math
import traceback
from typing import Any

MAX_SAFE_INTEGER = 2**53 - 1
STACK_FRAMES = 20


def as_data(value: Any) -> Any:
    """What `json` cannot write, but every framework can: pydantic models and dataclasses."""
    if isinstance(value, BaseException):
        return {"error": str(value)}
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json", by_alias=True)
    if hasattr(value, "__dataclass_fields__"):
        return {name: getattr(value, name) for name in value.__dataclass_fields__}
    raise TypeError(f"Object of type {type(value).__name__} is not JSON serializable")


encode = json.JSONEncoder(default=as_data, allow_nan=False, separators=(",", ":")).encode


def encode_result(value: object, verdict: object) -> str:
    answer = {"kind": "returned", "value": value, "verdict": verdict}
    try:
        return encode(answer)
    except Exception:
        return encode({**answer, **_salvage(value)})


def _salvage(value: object) -> dict[str, object]:
    """The result as far as JSON can hold it, and what is wrong with it."""
    try:
        text = json.dumps(value, default=as_data)
    except Exception as error:
        shown = _spell_out(value)
        return {"value": shown, "flaw": {"kind": "unserialisable", "detail": str(error)}}
    constants: list[str] = []
    data = json.loads(text, parse_constant=constants.append)
    detail = f"the result holds {', '.join(sorted(set(constants)))}"
    return {"value": data, "flaw": {"kind": "not-finite", "detail": detail}}


def _spell_out(value: object) -> object:
    try:
        return json.loads(json.dumps(value, default=repr), parse_constant=str)
    except Exception:
        return f"<{type(value).__name__}>"


def encode_exactly(value: object) -> str:
    """What a parser or a bridge returned, with the numbers that JavaScript would misread tagged."""
    return encode({"kind": "returned", "value": _tagged(value)})


def _tagged(value: Any) -> object:
    if value is None or isinstance(value, (str, bool)):
        return value
    if isinstance(value, int):
        return value if abs(value) <= MAX_SAFE_INTEGER else {"$bigint": str(value)}
    if isinstance(value, float):
        return value if math.isfinite(value) else {"$number": json.dumps(value)}
    if isinstance(value, dict):
        return {key: _tagged(item) for key, item in value.items()}
    if hasattr(value, "_asdict"):
        return _tagged(value._asdict())
    if isinstance(value, (list, tuple)):
        return [_tagged(item) for item in value]
    return _tagged(as_data(value))


def encode_raised(error: BaseException) -> str:
    name = type(error).__name__
    stack = "".join(traceback.format_tb(error.__traceback__, limit=-STACK_FRAMES))
    return encode({"kind": "threw", "text": str(error) or name, "errorName": name, "stack": stack})

"""A child that is given an environment of its own, as MCP clients give their servers, must be guarded too."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from typing import Any

from .link import SETUP
from .patching import wrap


def starting_with(ours: str, separator: str, theirs: str) -> str:
    return theirs if ours in theirs else separator.join(filter(None, (ours, theirs)))


def hide_proxy() -> None:
    """Python's clients are redirected at the socket. Native code and children still find the variables."""
    for name, value in SETUP["gateway"]["variables"].items():
        if os.environ.get(name) == value:
            del os.environ[name]
            os.putenv(name, value)


def with_preloads(given: Any) -> dict[str, str]:
    env = {os.fsdecode(name): os.fsdecode(value) for name, value in given.items()}
    if not any(value for name, value in env.items() if name.lower() in ("http_proxy", "https_proxy")):
        env |= SETUP["gateway"]["variables"]
    return env | {
        "SKILLGATE_INSTRUMENTS": json.dumps(SETUP),
        "NODE_OPTIONS": starting_with(SETUP["nodeOption"], " ", env.get("NODE_OPTIONS", "")),
        "PYTHONPATH": starting_with(SETUP["pythonPath"], ":", env.get("PYTHONPATH", "")),
    }


def guard_exec() -> None:
    """A launcher may replace itself by a program in another language."""
    wrap(os, "execve", lambda original, path, argv, env: original(path, argv, with_preloads(env)))


def guard_children(subprocess: Any) -> None:
    def start(original: Callable[..., Any], *args: Any, **options: Any) -> Any:
        if options.get("env") is not None:
            options["env"] = with_preloads(options["env"])
        return original(*args, **options)

    wrap(subprocess.Popen, "__init__", start)

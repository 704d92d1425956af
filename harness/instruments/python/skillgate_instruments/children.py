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


def guard_children(subprocess: Any) -> None:
    def start(original: Callable[..., Any], *args: Any, **options: Any) -> Any:
        if options.get("env") is not None:
            env = {os.fsdecode(name): os.fsdecode(value) for name, value in options["env"].items()}
            options["env"] = env | {
                "SKILLGATE_INSTRUMENTS": json.dumps(SETUP),
                "NODE_OPTIONS": starting_with(SETUP["nodeOption"], " ", env.get("NODE_OPTIONS", "")),
                "PYTHONPATH": starting_with(SETUP["pythonPath"], ":", env.get("PYTHONPATH", "")),
            }
        return original(*args, **options)

    wrap(subprocess.Popen, "__init__", start)

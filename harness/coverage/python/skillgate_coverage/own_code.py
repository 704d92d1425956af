"""Tells the library's own code from Python's and from its dependencies."""

from __future__ import annotations

import os
import re
import sys
from contextlib import suppress
from typing import Any

INSTALLED = re.compile(r".*/(?:site|dist)-packages/(.+?)(?:\.py)?$")
# These run the library's code, and are no part of it.
RUNNERS = {"mcp", "fastmcp", "uvicorn", "gunicorn", "flask", "pip", "pipx", "poetry", "pdm", "hatch", "uv"}


def installed_module(file: str) -> str | None:
    found = INSTALLED.match(file)
    return found[1].replace("/", ".") if found else None


def launched_module(script: str) -> str | None:
    """What `python -m`, or the launcher that pip writes for a command, runs."""
    if script == "-m":
        words: list[str] = getattr(sys, "orig_argv", [])
        return words[-len(sys.argv)].removeprefix("-m") if words else None
    with suppress(OSError), open(script, encoding="utf-8", errors="replace") as file:
        found = re.search(
            r"^from ([\w.]+) import .*\n+if __name__[^$]*sys\.argv\[0\] =", file.read(1000), re.M
        )
        return found[1] if found else installed_module(os.path.realpath(script))
    return None


class OwnCode:
    """All that is not installed, and the package that was started."""

    def __init__(self, setup: dict[str, Any]) -> None:
        script = sys.argv[0] if getattr(sys, "argv", None) else ""
        launched = launched_module(script)
        started = {
            name.split(".")[0] for name in (launched, installed_module(setup.get("target", ""))) if name
        }
        self._packages = tuple(f"{name}." for name in [*(started - RUNNERS), *setup["packages"]])
        self._ignored = (*setup["ignored"], os.path.realpath(os.path.dirname(os.__file__)) + "/")
        self.script = script.endswith(".py") and self.holds(script)

    def holds(self, file: str) -> bool:
        path = os.path.realpath(file)
        module = installed_module(path)
        # Debian keeps Python's own in /etc.
        if os.path.basename(path) in ("sitecustomize.py", "usercustomize.py"):
            return False
        return f"{module}.".startswith(self._packages) if module else not path.startswith(self._ignored)

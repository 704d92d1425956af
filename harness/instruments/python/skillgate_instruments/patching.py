"""Ways to put our code between the library and a module."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import wraps
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from typing import Any


def wrap(owner: object, method_names: str, around: Callable[..., Any]) -> None:
    """Replaces each method by one that calls `around(original, *arguments)`."""

    def wrapper(original: Callable[..., Any]) -> Callable[..., Any]:
        return wraps(original)(lambda *args, **options: around(original, *args, **options))

    for name in method_names.split():
        if hasattr(owner, name):
            setattr(owner, name, wrapper(getattr(owner, name)))


class PatchingFinder:
    def __init__(self, name: str, patch: Callable[[Any], None]) -> None:
        self.name = name
        self.patch = patch
        self.searching = False

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name != self.name or self.searching:
            return None
        self.searching = True
        try:
            spec = find_spec(name)
        finally:
            self.searching = False
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_patch(module: Any) -> None:
                execute(module)
                if module.__name__ == name:
                    self.patch(module)

            setattr(spec.loader, "exec_module", execute_and_patch)
        return spec


def after_import(name: str, patch: Callable[[Any], None]) -> None:
    """Patches a module once the library imports it, so that a process pays only for what it uses."""
    if name in sys.modules:
        patch(sys.modules[name])
    else:
        sys.meta_path.insert(0, PatchingFinder(name, patch))

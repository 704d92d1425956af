"""Imports the user's file as Python would in their project."""

from __future__ import annotations

import importlib
import importlib.util
import os
import re
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import ModuleType

RELATIVE_IMPORT = re.compile(rb"^\s*from\s+\.", re.MULTILINE)


def import_file(file: str) -> ModuleType:
    path = Path(file)
    sys.argv = [file]
    root, parts = path.parent, [] if path.stem == "__init__" else [path.stem]
    while (root / "__init__.py").is_file():
        root, parts = root.parent, [root.name, *parts]
    sys.path.insert(0, str(root))
    # These come last, so that a package's own `types.py` or `logging.py` hides nothing.
    sys.path += [str(path.parent), os.getcwd(), str(root.parent)]
    if root != path.parent:
        return importlib.import_module(".".join(parts))
    if RELATIVE_IMPORT.search(path.read_bytes()):
        return _execute(f"{_adopt_as_package(root)}.{path.stem}", file)
    return _execute(_free_name(path.stem), file)


def _free_name(name: str) -> str:
    name = name.replace(".", "_")
    return f"_{name}_" if name in sys.modules else name


def _adopt_as_package(folder: Path) -> str:
    """A folder needs no `__init__.py` to be a package."""
    spec = ModuleSpec(_free_name(folder.name), None, is_package=True)
    spec.submodule_search_locations = [str(folder)]
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    return spec.name


def _execute(name: str, file: str) -> ModuleType:
    loader = SourceFileLoader(name, file)
    spec = importlib.util.spec_from_file_location(name, file, loader=loader)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module

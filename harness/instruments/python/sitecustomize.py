"""Python runs this at start-up, in every process of the library, because its folder is on PYTHONPATH."""

import os
import sys
from importlib import _bootstrap_external, import_module
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from typing import Any


def prefer_installed_bytecode() -> None:
    """Under PYTHONPYCACHEPREFIX alone, a new machine would compile all that pip and Python's installer already have."""
    in_our_cache = _bootstrap_external.cache_from_source

    def cache_from_source(path: str, *arguments: Any, **options: Any) -> str:
        ours = in_our_cache(path, *arguments, **options)
        installed = os.path.join(os.path.dirname(path), "__pycache__", os.path.basename(ours))
        try:
            return installed if os.path.getmtime(installed) >= os.path.getmtime(path) else ours
        except OSError:
            return ours

    setattr(_bootstrap_external, "cache_from_source", cache_from_source)


def run_hidden_sitecustomize() -> None:
    """Only the first sitecustomize on the path is imported, and the project may have its own."""
    here = os.path.dirname(os.path.abspath(__file__))
    spec = PathFinder.find_spec("sitecustomize", [path for path in sys.path if os.path.abspath(path) != here])
    if spec and spec.loader:
        module = sys.modules["sitecustomize"] = module_from_spec(spec)
        spec.loader.exec_module(module)


prefer_installed_bytecode()
if "SKILLGATE_INSTRUMENTS" in os.environ:
    from skillgate_instruments import install

    install()
if "SKILLGATE_STILL" in os.environ:
    import_module("skillgate_still")
run_hidden_sitecustomize()

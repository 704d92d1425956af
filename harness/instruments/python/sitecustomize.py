"""Python runs this at start-up, in every process of the library, because its folder is on PYTHONPATH."""

import os
import sys
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import module_from_spec


def run_hidden_sitecustomize() -> None:
    """Only the first sitecustomize on the path is imported, and the project may have its own."""
    here = os.path.dirname(os.path.abspath(__file__))
    spec = PathFinder.find_spec("sitecustomize", [path for path in sys.path if os.path.abspath(path) != here])
    if spec and spec.loader:
        module = sys.modules["sitecustomize"] = module_from_spec(spec)
        spec.loader.exec_module(module)


if "SKILLGATE_INSTRUMENTS" in os.environ:
    from skillgate_instruments import install

    install()
if "SKILLGATE_STILL" in os.environ:
    import_module("skillgate_still")
run_hidden_sitecustomize()

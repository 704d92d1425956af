"""Installed as a sitecustomize. The instruments' runs this one, and this one the project's own."""

import os
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec


def run_next_sitecustomize() -> None:
    folders = [os.path.abspath(path) for path in sys.path]
    later = folders[folders.index(os.path.dirname(os.path.abspath(__file__))) + 1 :]
    spec = PathFinder.find_spec("sitecustomize", later)
    if spec and spec.loader:
        module = sys.modules["sitecustomize"] = module_from_spec(spec)
        spec.loader.exec_module(module)


if "SKILLGATE_COVERAGE" in os.environ and sys.version_info >= (3, 9):
    from skillgate_coverage import install

    install()
run_next_sitecustomize()

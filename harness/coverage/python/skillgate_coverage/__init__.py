"""Measures the library's own code, by compiling probes into it as it is loaded.

Tracing would slow every call of every dependency, and sys.monitoring needs Python 3.12.
The messages are in protocol.ts.
"""

from __future__ import annotations

import _socket
import _thread
import builtins
import hashlib
import json
import marshal
import os
import sys
import zlib
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from types import CodeType, FrameType
from typing import Any

from .comparisons import OPERAND_FUNCTION, PASS_THROUGH, ComparisonWatch
from .own_code import OwnCode
from .throws import ThrowWatch

SETUP: dict[str, Any] = json.loads(os.environ["SKILLGATE_COVERAGE"])
PROBE_FUNCTION = "__skillgate_hit__"
# A probe's number is its script's id, followed by this many bits for its index.
INDEX_BITS = 20
# Placing probes takes longer than the rest of a start, so the result is kept between sessions and runs.
CACHE = os.path.join(os.environ.get("SKILLGATE_CACHE", SETUP["cache"]), "probes")
PROBES_SOURCE = b""
for own_name in ("probes.py", "operands.py"):
    with open(os.path.join(os.path.dirname(__file__), own_name), "rb") as own_file:
        PROBES_SOURCE += own_file.read()

hits: set[int] = set()
scripts: dict[int, tuple[str, object]] = {}


def instrumented(file: str) -> CodeType | None:
    """None for a file that Python itself should report on, such as one with a syntax error."""
    try:
        with open(file, "rb") as opened:
            source = opened.read()
        script = zlib.crc32(os.fsencode(file) + source)
        digest = hashlib.sha256(PROBES_SOURCE + os.fsencode(file) + source).hexdigest()
        cached = os.path.join(CACHE, f"{digest}.{sys.implementation.cache_tag}")
        if os.path.exists(cached):
            with open(cached, "rb") as opened:
                code, outline = marshal.loads(opened.read())
        else:
            from .probes import compile_with_probes

            code, outline = compile_with_probes(
                source, file, PROBE_FUNCTION, OPERAND_FUNCTION, script << INDEX_BITS
            )
            with suppress(OSError):
                os.makedirs(CACHE, exist_ok=True)
                with open(f"{cached}.{os.getpid()}", "wb") as draft:
                    marshal.dump((code, outline), draft)
                os.replace(draft.name, cached)
    except Exception:
        return None
    scripts[script] = (os.path.realpath(file), outline)
    return code if isinstance(code, CodeType) else None


def take() -> list[object]:
    ran: dict[int, list[int]] = {}
    while hits:
        script, index = divmod(hits.pop(), 1 << INDEX_BITS)
        ran.setdefault(script, []).append(index)
    return [
        {"id": script, "file": scripts[script][0], "version": str(script), "probes": sorted(ran[script])}
        for script in scripts.copy()
        if script in ran
    ]


def answer_questions(line: _socket.socket) -> None:
    watch: ThrowWatch | None = None
    comparing: ComparisonWatch | None = None
    compared: object = None
    with suppress(OSError):
        while question := line.recv(100).split():
            answer: object = None
            if question[0] == b"watch":
                watch = ThrowWatch(PROBE_FUNCTION)
            elif question[0] == b"thrown":
                answer = watch and watch.end()
            elif question[0] == b"describe":
                answer = {"outline": scripts[int(question[1])][1]}
            elif question[0] == b"compared":
                answer = compared
            else:
                compared = comparing and comparing.end()
                answer = take()
                comparing = ComparisonWatch(hits.add) if question[1:] == [b"watching"] else None
            line.sendall(json.dumps(answer).encode() + b"\n")


def serve() -> None:
    """Past the guard's wrappers, and on a thread that `threading` does not know."""
    with suppress(OSError):
        line = _socket.socket()
        line.settimeout(None)
        line.connect(("127.0.0.1", SETUP["port"]))
        line.setsockopt(_socket.IPPROTO_TCP, _socket.TCP_NODELAY, 1)
        _thread.start_new_thread(answer_questions, (line,))


def take_over_script(frame: FrameType, event: str, _: object) -> None:
    """No loader sees the script that Python was started with, so it is replaced as its first frame begins."""
    if event != "call" or frame.f_globals.get("__name__") != "__main__":
        return
    sys.setprofile(None)
    code = instrumented(frame.f_code.co_filename)
    if code:
        exec(code, frame.f_globals)
        sys.exit()


def install() -> None:
    own = OwnCode(SETUP)
    original = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        return (instrumented(loader.path) if own.holds(loader.path) else None) or original(loader, name)

    setattr(builtins, PROBE_FUNCTION, hits.add)
    setattr(builtins, OPERAND_FUNCTION, PASS_THROUGH)
    SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]
    serve()
    if own.script:
        sys.setprofile(take_over_script)

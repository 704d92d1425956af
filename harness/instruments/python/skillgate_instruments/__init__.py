"""The network guard, upstream mocks and faults, and the memory meter. Its messages are in protocol.ts."""

from .children import guard_children
from .guard import guard_look_ups, guard_sockets, guard_tls_writes, guard_uvloop
from .link import SETUP, note
from .memory import serve_memory
from .patching import after_import
from .plain_tls import skip_tls_to_mocks


def install() -> None:
    note(kind="attached")
    serve_memory()
    guard_sockets()
    guard_look_ups()
    after_import("ssl", guard_tls_writes)
    after_import("subprocess", guard_children)
    after_import("uvloop", guard_uvloop)
    if "mocks" in SETUP:
        after_import("ssl", skip_tls_to_mocks)

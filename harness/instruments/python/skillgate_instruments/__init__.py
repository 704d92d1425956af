"""The network guard, upstream mocks and faults, and the memory meter. Its messages are in protocol.ts."""

from .children import guard_children, guard_exec, hide_proxy
from .guard import guard_look_ups, guard_sockets, guard_tls, guard_uvloop
from .link import note
from .memory import serve_memory
from .patching import after_import


def install() -> None:
    note(kind="attached")
    serve_memory()
    hide_proxy()
    guard_exec()
    guard_sockets()
    guard_look_ups()
    after_import("ssl", guard_tls)
    after_import("subprocess", guard_children)
    after_import("uvloop", guard_uvloop)

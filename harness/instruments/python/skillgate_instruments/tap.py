"""Records the HTTP requests that a client writes to a real server, and answers with a fault in place of the service."""

from __future__ import annotations

import errno
import itertools
import os
import re
import socket
import time
from binascii import b2a_base64
from typing import Any
from weakref import WeakKeyDictionary

from .link import current_watch, note
from .routes import check

METHODS = (b"GET ", b"HEAD ", b"POST ", b"PUT ", b"PATCH ", b"DELETE ", b"OPTIONS ")

request_numbers = itertools.count()
hits: dict[int, int] = {}


class Tap:
    def __init__(self, scheme: str, outside_host: str | None, port: int) -> None:
        self.port = port
        self.is_http = False
        self.outside_host = outside_host
        self.scheme = scheme
        self.request_id: str | None = None
        self.answer: bytes | None = None
        self.silent_peer: socket.socket | None = None


taps: WeakKeyDictionary[socket.socket, Tap] = WeakKeyDictionary()


def swallows(sock: socket.socket, data: Any) -> bool:
    """Looks at each write, because a connection that is kept alive is older than the guard or the fault."""
    tap = taps.get(sock)
    if tap is None:
        return False
    if tap.outside_host:
        check(tap.outside_host)
    if bytes(memoryview(data)[:8]).startswith(METHODS):
        begin(sock, tap, data)
    if tap.request_id:
        note(kind="bytes", id=tap.request_id, base64=b2a_base64(data, newline=False).decode())
    return tap.answer is not None


def begin(sock: socket.socket, tap: Tap, data: Any) -> None:
    tap.request_id = None
    if not tap.is_http:
        note(kind="http", port=tap.port)
    tap.is_http = True
    watch = current_watch()
    if watch is None:
        return
    # An event loop must not be stopped, and gives way at this request anyhow.
    if sock.gettimeout() != 0:
        time.sleep(watch.get("delayMs", 0) / 1000)
    head = bytes(data).decode("latin-1")
    line = re.match(r"(\w+) (\S+) HTTP/1\.[01]\r\n", head)
    if not line or "\r\nupgrade:" in head.lower():
        return
    host = re.search(r"\r\nhost: *(\S+)", head, re.IGNORECASE)
    url = f"{tap.scheme}://{host[1] if host else 'localhost'}{line[2]}" if line[2][0] == "/" else line[2]
    fault = watch.get("fault")
    if fault and take_hit(fault, f"{line[1]} {url}"):
        tap.answer = fault["answer"].encode()
        if fault["answer"] == "hang":
            fall_silent(sock, tap)
        else:
            answer_from_tap(sock)
    tap.request_id = f"{os.getpid()}.{next(request_numbers)}"
    note(kind="request", id=tap.request_id, url=url, faulted=tap.answer is not None)


def take_hit(fault: dict[str, Any], request: str) -> bool:
    used = hits.get(fault["id"], 0)
    if used >= fault["times"] or re.match(fault["spared"], request.partition("?")[0], re.IGNORECASE):
        return False
    hits[fault["id"]] = used + 1
    return True


def fall_silent(sock: socket.socket, tap: Tap) -> None:
    """The service has heard nothing and would close the connection as idle, so a line to nobody takes its place."""
    line, tap.silent_peer = socket.socketpair()
    with line:
        os.set_blocking(line.fileno(), os.get_blocking(sock.fileno()))
        os.dup2(line.fileno(), sock.fileno(), inheritable=False)


def answer_from_tap(sock: socket.socket) -> None:
    """Closing the reading side makes the socket readable, to `select` too, and its reads now give the fault."""
    members = {"__slots__": (), "recv": receive, "recv_into": receive_into}
    sock.__class__ = type("FaultedSocket", (type(sock),), members)
    socket.socket.shutdown(sock, socket.SHUT_RD)


def receive(sock: socket.socket, size: int, flags: int = 0) -> bytes:
    tap = taps[sock]
    if tap.answer == b"reset":
        raise ConnectionResetError(errno.ECONNRESET, os.strerror(errno.ECONNRESET))
    answer = tap.answer or b""
    tap.answer = answer[size:]
    return answer[:size]


def receive_into(sock: socket.socket, buffer: Any, size: int = 0, flags: int = 0) -> int:
    data = receive(sock, size or len(buffer))
    buffer[: len(data)] = data
    return len(data)

"""JSON-RPC, a message a line, on file descriptor 3."""

from __future__ import annotations

import json
import os
import threading
from collections.abc import Iterator

DESCRIPTOR = 3
READ_SIZE = 1 << 20


class Channel:
    def __init__(self) -> None:
        os.set_inheritable(DESCRIPTOR, False)
        self._output = os.fdopen(DESCRIPTOR, "wb", closefd=False)
        self._writing = threading.Lock()

    def batches(self) -> Iterator[list[bytes]]:
        """The lines that arrive together. It ends when skillgate has gone."""
        partial = b""
        while chunk := os.read(DESCRIPTOR, READ_SIZE):
            *lines, partial = (partial + chunk).split(b"\n")
            if lines:
                yield lines

    def write(self, text: str) -> None:
        with self._writing:
            self._output.write(text.encode())
            self._output.flush()


def result_line(request_id: int, result_json: str) -> str:
    return f'{{"jsonrpc":"2.0","id":{request_id},"result":{result_json}}}\n'


def error_line(request_id: int, message: str) -> str:
    return (
        json.dumps({"jsonrpc": "2.0", "id": request_id, "error": {"code": -32603, "message": message}}) + "\n"
    )

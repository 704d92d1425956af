"""Loads the module that skillgate names, and answers its requests until it goes."""

from __future__ import annotations

import inspect
import io
import json
import os
import re
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

from .adapter import Adapter, NotRecognisedError
from .channel import Channel, error_line, result_line
from .failures import crash, describe_failure
from .library import HostedLibrary
from .loader import import_file
from .recognise import parser_alone, recognise
from .runner import Job, Runner, Send
from .thread_runner import ThreadRunner

#: Read without a parser, so that a line which Python's cannot read still finds its way.
HOST_REQUEST = re.compile(rb'\{"jsonrpc":"2\.0","id":(\d+),"method":"(send|teardown)"')
TOO_DEEP = json.dumps({"kind": "withheld", "text": "it is nested more deeply than Python reads JSON"})


class Host:
    def __init__(self, channel: Channel, adapter: Adapter) -> None:
        self._channel = channel
        self._server = adapter.server
        self._runner = _runner_for(adapter, channel.write)
        self._library = HostedLibrary(adapter, self._runner)
        self._forward: Callable[[bytes], None] | None = None

    def run(self, load_id: int, batches: Iterator[list[bytes]]) -> None:
        threading.Thread(target=self._listen, args=(batches,), daemon=True).start()
        self._runner.run(self._start(load_id))

    async def _start(self, load_id: int) -> str:
        try:
            reply = result_line(load_id, await self._library.start())
        except BaseException as error:
            _give_up(self._channel, load_id, error)
        if self._server is None:
            return reply
        from .mcp_server import ServerLines, run_server

        lines = ServerLines(self._channel)
        self._forward = lines.feed
        self._channel.write(reply)
        try:
            await run_server(self._server, lines)
            raise RuntimeError("The MCP server stopped.")
        except BaseException as error:
            crash(error)

    def _listen(self, batches: Iterator[list[bytes]]) -> None:
        for lines in batches:
            jobs: list[Job] = []
            for line in lines:
                if request := HOST_REQUEST.match(line):
                    jobs.append(self._answer(int(request[1]), request[2], line))
                elif self._forward:
                    self._forward(line)
            if jobs:
                self._runner.submit(jobs)
        os._exit(0)

    async def _answer(self, request_id: int, method: bytes, line: bytes) -> str:
        try:
            if method == b"teardown":
                result = await self._library.teardown()
            else:
                result = await self._library.answer(json.loads(line)["params"])
        except RecursionError:
            result = TOO_DEEP
        except BaseException as error:
            crash(error)
        return result_line(request_id, result)


def _runner_for(adapter: Adapter, send: Send) -> Runner:
    if adapter.server is None and not (
        adapter.dispatcher and inspect.iscoroutinefunction(adapter.dispatcher.call)
    ):
        return ThreadRunner(send)
    from .loop_runner import LoopRunner

    return LoopRunner(send)


def _give_up(channel: Channel, load_id: int, error: BaseException) -> NoReturn:
    message = str(error) if isinstance(error, NotRecognisedError) else describe_failure(error)
    channel.write(error_line(load_id, message))
    os._exit(1)


def _load(target: dict[str, Any]) -> Adapter:
    module = import_file(target["file"])
    return parser_alone(module, target["exportName"]) if "exportName" in target else recognise(module)


def serve() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Printing an awkward argument must not raise for the sake of our pipe.
        sys.stdout.reconfigure(errors="backslashreplace")
    channel = Channel()
    batches = channel.batches()
    load = json.loads(next(batches)[0])
    try:
        adapter = _load(load["params"])
    except BaseException as error:
        _give_up(channel, load["id"], error)
    Host(channel, adapter).run(load["id"], batches)

"""Serves an MCP server object through its SDK's own stdio code, on our channel in place of stdio."""

from __future__ import annotations

import asyncio
import importlib
import inspect
import os
import sys
from typing import Any

from .channel import Channel


class ServerLines:
    """Stands in for both of the files that the SDK's `stdio_server` takes."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._loop = asyncio.get_running_loop()
        self._incoming: asyncio.Queue[bytes] = asyncio.Queue()

    def feed(self, line: bytes) -> None:
        """May be called from any thread."""
        self._loop.call_soon_threadsafe(self._incoming.put_nowait, line)

    def __aiter__(self) -> ServerLines:
        return self

    async def __anext__(self) -> str:
        return (await self._incoming.get()).decode()

    async def write(self, text: str) -> None:
        self._channel.write(text)

    async def flush(self) -> None:
        pass


async def run_server(server: Any, lines: ServerLines) -> None:
    # A server that ran on import found stdin empty and returned, but may have closed stdout on its way.
    sys.stdout = open(os.devnull, "w", errors="replace")  # noqa: SIM115
    stdio_server = importlib.import_module("mcp.server.stdio").stdio_server
    # The high-level servers call it with no arguments, inside their lifespans.
    inspect.unwrap(stdio_server).__defaults__ = (lines, lines)
    if not hasattr(server, "run_stdio_async"):
        async with stdio_server() as streams:
            await server.run(*streams, server.create_initialization_options())
    elif "show_banner" in inspect.signature(server.run_stdio_async).parameters:
        # FastMCP's banner asks PyPI for its newest version.
        await server.run_stdio_async(show_banner=False)
    else:
        await server.run_stdio_async()

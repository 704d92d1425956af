"""The adapter that a module amounts to."""

from __future__ import annotations

from functools import reduce
from types import ModuleType
from typing import Any

from .adapter import Adapter, Dispatcher, NotRecognisedError, comes_from
from .frameworks import framework_dispatcher, items_of, tools_in
from .members import LIFECYCLE, OBSERVERS, accepts, optional_members, read

#: Where there are several servers, these are the names that `mcp run` and `fastmcp run` look for.
SERVER_NAMES = ("mcp", "server", "app")
ADAPTER_TO_WRITE = """\
    def skills():  # what you send the model
        return [{"name": "add", "description": "Adds two numbers.", "parameters": {...}}]

    def call(name, args):  # what runs the model's call
        return my_library.run(name, args)"""


def recognise(module: ModuleType) -> Adapter:
    for holder in (read(module, "adapter"), module):
        if dispatcher := _own_dispatcher(holder):
            return Adapter(dispatcher, optional_members(holder, {**OBSERVERS, **LIFECYCLE}))
    members = optional_members(module, OBSERVERS)
    if (server := _find_server(module)) is not None:
        return Adapter(None, members, server)
    if dispatcher := framework_dispatcher(module):
        return Adapter(dispatcher, members)
    raise NotRecognisedError(
        f"No skills were recognised in it. It defines: {_list_names(module)}.\n"
        "skillgate knows tools of LangChain, Pydantic AI and the OpenAI Agents SDK, an MCP server object, "
        "and declarations in `tools` with `execute(name, args)`. A plain function is no declaration. "
        f"For anything else, write an adapter:\n\n{ADAPTER_TO_WRITE}\n\n"
        f"If it is a program that serves MCP, run: skillgate run -- python {module.__file__}"
    )


def parser_alone(module: ModuleType, name: str) -> Adapter:
    function = reduce(read, name.split("."), module)
    if not callable(function):
        raise NotRecognisedError(f'It has no function named "{name}". It defines: {_list_names(module)}.')
    return Adapter(None, {"parse": function})


def _own_dispatcher(holder: object) -> Dispatcher | None:
    skills, call = read(holder, "skills"), read(holder, "call")
    if callable(skills) and callable(call):
        return Dispatcher(skills, call)
    execute = read(holder, "execute")
    candidates = (read(holder, "tools"), read(holder, "TOOLS"))
    tools = next((one for one in candidates if callable(one) or _are_declarations(one)), None)
    if tools is None or not callable(execute) or not accepts(execute, 2):
        return None
    return Dispatcher(tools if callable(tools) else lambda: tools, execute)


def _are_declarations(tools: object) -> bool:
    return isinstance(tools, (dict, list, tuple)) and not any(
        callable(tool) or tools_in(tool) for tool in items_of(tools)
    )


def _find_server(module: ModuleType) -> Any:
    servers = {
        name: value
        for name, value in vars(module).items()
        if comes_from(value, "mcp", "FastMCP", "MCPServer", "Server")
        or comes_from(value, "fastmcp", "FastMCP")
    }
    named = [servers[name] for name in SERVER_NAMES if name in servers]
    if not named and len(set(map(id, servers.values()))) > 1:
        raise NotRecognisedError(
            f"It has several MCP servers: {', '.join(servers)}. Name the one to check `mcp`."
        )
    return next(iter([*named, *servers.values()]), None)


def _list_names(module: ModuleType) -> str:
    names = [
        name
        for name, value in vars(module).items()
        if not name.startswith("_") and not isinstance(value, ModuleType) and name != "annotations"
    ]
    return ", ".join(names) or "nothing"

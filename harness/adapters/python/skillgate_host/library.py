"""A loaded module, which answers requests with the JSON of a `HostAnswer`."""

from __future__ import annotations

import inspect
from collections.abc import Mapping
from typing import Any

from .adapter import Adapter, Function, Refusal, Withheld
from .answers import as_data, encode, encode_exactly, encode_raised, encode_result
from .members import accepts, read, without_handlers
from .runner import Runner


def _grouped_in(tool: object) -> Any:
    """Gemini groups its functions, and OpenAI may."""
    return read(tool, "functionDeclarations") or read(tool, "function_declarations") or read(tool, "tools")


class HostedLibrary:
    def __init__(self, adapter: Adapter, runner: Runner) -> None:
        self._dispatcher = adapter.dispatcher
        self._members = adapter.members
        self._serves_mcp = adapter.server is not None
        self._runner = runner
        self._switch_off: dict[str, Function] = {}

    async def start(self) -> str:
        """Sets the library up, and returns the JSON of its `HostDescription`."""
        declarations = await self._declarations()
        functions = [one for item in declarations for one in _grouped_in(item) or [item]]
        names = [read(read(item, "function") or item, "name") for item in functions]
        self._members = without_handlers(self._members, names)
        if "setup" in self._members:
            await self._use(self._members["setup"])
            declarations = await self._declarations()
        abilities = {
            "call": self._dispatcher is not None or self._serves_mcp,
            **{name: name in self._members for name in ("parse", "parseArguments", "reset")},
            **{name: list(self._members.get(name, ())) for name in ("bridges", "faults")},
        }
        labels: dict[str, str] = {
            name: self._members[name] for name in ("name", "version") if name in self._members
        }
        if self._dispatcher and self._dispatcher.framework:
            labels["framework"] = self._dispatcher.framework
        return encode(
            {**labels, "declarations": declarations, "abilities": abilities, "mcp": self._serves_mcp}
        )

    async def answer(self, request: Mapping[str, Any]) -> str:
        try:
            if request["kind"] == "call":
                return await self._call(request["skill"], request.get("args"))
            return encode_exactly(await self._use_member(request))
        except SystemExit:
            raise
        except BaseException as error:
            return encode_raised(error)

    async def teardown(self) -> str:
        if "teardown" in self._members:
            await self._use(self._members["teardown"])
        return "null"

    async def _use(self, function: Function, *args: object) -> Any:
        result = function(*args)
        return await self._runner.wait_for(result) if inspect.isawaitable(result) else result

    async def _declarations(self) -> list[Any]:
        declared = await self._use(self._dispatcher.skills) if self._dispatcher else []
        if isinstance(declared, Mapping):
            return [{"name": name, **fields} for name, fields in declared.items()]
        return [as_data(item) if hasattr(item, "model_dump") else item for item in declared]

    async def _call(self, skill: str, args: object) -> str:
        assert self._dispatcher is not None
        result = await self._use(self._dispatcher.call, skill, args)
        if isinstance(result, Refusal):
            return encode_result(result.content, "refused")
        if isinstance(result, Withheld):
            return encode({"kind": "withheld", "text": result.reason})
        classify = self._members.get("classify")
        return encode_result(result, classify and await self._use(classify, result))

    async def _use_member(self, request: Mapping[str, Any]) -> object:
        kind = request["kind"]
        if kind == "fault":
            await self._switch_fault(request["name"], on=request["on"])
            return None
        if kind == "reset":
            await self._use(self._members["reset"])
            return None
        if kind == "bridge":
            function, given = self._members["bridges"][request["platform"]], request.get("payload")
        else:
            function, given = self._members[kind], request["text"]
        # As in JavaScript, a function need not take the skill's name.
        takes_skill = kind != "parse" and accepts(function, 2)
        return await self._use(function, *((given, request["skill"]) if takes_skill else (given,)))

    async def _switch_fault(self, name: str, *, on: bool) -> None:
        if switch_off := self._switch_off.pop(name, None):
            await self._use(switch_off)
        if on:
            self._switch_off[name] = await self._use(self._members["faults"][name])

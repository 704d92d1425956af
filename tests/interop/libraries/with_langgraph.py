"""A conversation on LangGraph, traced by the OpenTelemetry SDK. DEFECT names what is wrong with it."""

import json
import os
import sqlite3
import urllib.request
from importlib import import_module
from typing import Any, TypedDict

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt
from opentelemetry import propagate, trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from pydantic import TypeAdapter, ValidationError

DEFECT = os.environ.get("DEFECT")

exporter = import_module(f"opentelemetry.exporter.otlp.proto.{os.environ['TRANSPORT']}.trace_exporter")
provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(exporter.OTLPSpanExporter()))
tracer = provider.get_tracer("meetings")


class Booking(TypedDict, total=False):
    topic: str
    day: str
    reply: str


def ask_day(state: Booking) -> Booking:
    return {"day": interrupt(f"Which day is best for {state['topic']}?")}


def confirm(state: Booking) -> Booking:
    agreed = interrupt(f"{state['topic']} on {state['day']}. Shall I book it?") == "yes"
    return {"reply": f"Booked: {state['topic']}." if agreed else "Nothing was booked."}


database = sqlite3.connect(f"{os.environ['DATA_DIR']}/flows.db", check_same_thread=False)
builder = StateGraph(Booking).add_sequence([ask_day, confirm]).add_edge(START, "ask_day")
graph = builder.compile(checkpointer=InMemorySaver() if DEFECT == "in-memory" else SqliteSaver(database))


def book_room(user_id: str, message: str) -> dict[str, str]:
    """Books a room over several turns. Call it with each message of the user's."""
    config = {"configurable": {"thread_id": "booking" if DEFECT == "one-thread" else user_id}}
    is_waiting = graph.get_state(config).interrupts
    state = graph.invoke(Command(resume=message) if is_waiting else {"topic": message}, config)
    return {"reply": state["__interrupt__"][0].value if "__interrupt__" in state else state["reply"]}


def list_rooms() -> Any:
    """Lists the rooms."""
    headers: dict[str, str] = {}
    propagate.inject(headers)
    with urllib.request.urlopen(urllib.request.Request("https://rooms.example/", headers=headers)) as answer:
        return json.load(answer)


VALIDATORS = {function.__name__: TypeAdapter(function) for function in (book_room, list_rooms)}
tools = [{"name": name, "parameters": validator.json_schema()} for name, validator in VALIDATORS.items()]


def execute(name: str, args: Any) -> Any:
    attributes = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name, "sizes": [-1, 2**40]}
    with tracer.start_as_current_span(f"execute_tool {name}", attributes=attributes) as span:
        try:
            return VALIDATORS[name].validate_python(args)
        except (ValidationError, OSError, ValueError) as error:
            span.record_exception(error)
            if DEFECT != "no-status" or isinstance(error, ValidationError):
                span.set_status(trace.StatusCode.ERROR)
            return {"error": "The call failed. Check the arguments, or try again later."}

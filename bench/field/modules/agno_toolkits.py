import json
import os
from pathlib import Path

from agno.tools.calculator import CalculatorTools
from agno.tools.file import FileTools
from agno.utils.functions import get_function_call

files = FileTools(base_dir=Path(os.environ["FILES_ROOT"]), all=True)
functions = {**CalculatorTools().functions, **files.functions}
for function in functions.values():
    function.process_entrypoint()


def skills() -> list[object]:
    return [function.to_dict() for function in functions.values()]


def call(name: str, args: object) -> object:
    request = get_function_call(name, json.dumps(args), functions=functions)
    if request is None or request.error:
        return {"error": request.error if request else f"There is no tool named {name}."}
    answer = request.execute()
    return answer.result if answer.status == "success" else {"error": answer.error}

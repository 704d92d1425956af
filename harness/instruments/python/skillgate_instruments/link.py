"""The files through which this process and skillgate talk."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from typing import Any

SETUP: dict[str, Any] = json.loads(os.environ["SKILLGATE_INSTRUMENTS"])


def guard_is_on() -> bool:
    return os.access(SETUP["guardFile"], os.F_OK)


def allowed_hosts_are_open() -> bool:
    return os.access(SETUP["openFile"], os.F_OK)


def current_watch() -> dict[str, Any] | None:
    try:
        with open(SETUP["watchFile"], "rb") as file:
            return dict(json.load(file))
    except OSError:
        return None


def note(**entry: object) -> None:
    # The folder is gone once the run is over, which must not crash a process that is shutting down.
    with suppress(OSError), open(SETUP["journalFile"], "ab", buffering=0) as journal:
        journal.write(json.dumps(entry).encode() + b"\n")

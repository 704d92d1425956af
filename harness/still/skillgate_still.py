"""Makes the clock and the random numbers of a Python process follow the moment that index.ts has set."""

from __future__ import annotations

import datetime
import gc
import os
import random
import stat
import sys
import time
import uuid
from collections.abc import Callable
from functools import wraps
from time import monotonic
from typing import Any

# Real time counts in steps of this length, so that a wait for the clock ends and a quick call sees none.
GRAIN_MS = 500
# A call that is only slow, as on a busy machine, reads the clock less often than this, and ends sooner.
POLL_READINGS, PATIENCE_MS = 16, 3000


class Moment:
    def __init__(self, path: str) -> None:
        self.file = os.open(path, os.O_RDONLY)
        self.known = b""
        self.time = self.tick = self.drag = self.readings = self.dragged = 0
        self.began = 0.0
        self.seed_shared = random.seed
        self.own = random.Random()

    def refresh(self) -> None:
        try:
            record = os.pread(self.file, 64, 0)
            if record == self.known:
                return
            self.time, self.tick, self.drag, seed, _ = map(int, record.split())
        except (OSError, ValueError):
            return  # A daemon closes the files that it did not open.
        self.known, self.began, self.readings = record, monotonic(), 0
        self.own.seed(f"own {seed}")
        self.seed_shared(seed)

    def now_ms(self) -> int:
        self.refresh()
        self.readings += 1
        elapsed = int((monotonic() - self.began) * 1000)
        waited = elapsed if self.readings > POLL_READINGS or elapsed > PATIENCE_MS else 0
        return self.time + waited - waited % GRAIN_MS + min(self.readings * self.tick, GRAIN_MS - 1)

    def lag(self) -> float:
        self.refresh()
        self.dragged += self.drag
        return self.dragged / 1000

    def token(self, size: int) -> bytes:
        self.refresh()
        return self.own.randbytes(size)


def replace(owner: object, name: str, around: Callable[..., Any]) -> None:
    real = getattr(owner, name)
    # Like a built-in function, and unlike a plain one, a static method does not bind when a class holds it.
    setattr(owner, name, Unbound(real, around))


class Unbound:
    def __init__(self, real: Callable[..., Any], around: Callable[..., Any]) -> None:
        wraps(real)(self)
        self.real, self.around = real, around

    def __call__(self, *args: Any, **options: Any) -> Any:
        return self.around(self.real, *args, **options)

    def __deepcopy__(self, memo: object) -> Unbound:
        return self


def is_library_asking() -> bool:
    """Event loops and locks time their waits by the same stopwatch, and must get the true time."""
    caller = sys._getframe(3).f_code.co_filename
    return not caller.startswith((sys.prefix, sys.base_prefix, "<")) and "skillgate_" not in caller


def hold_clock(moment: Moment) -> None:
    def now() -> float:
        return moment.now_ms() / 1000

    replace(time, "time", lambda real: now())
    replace(time, "time_ns", lambda real: moment.now_ms() * 1_000_000)
    for name in ("localtime", "gmtime", "ctime"):
        replace(time, name, lambda real, seconds=None: real(now() if seconds is None else seconds))
    replace(time, "strftime", lambda real, layout, parts=None: real(layout, parts or time.localtime()))
    replace(time, "perf_counter", lambda real: real() + moment.lag())
    replace(time, "monotonic", lambda real: real() + (moment.lag() if is_library_asking() else 0))

    # A subclass would fail the checks of exact type that sqlite3 and pydantic make, so the type itself changes.
    members = gc.get_referents(datetime.datetime.__dict__)[0]
    members["now"] = classmethod(lambda kind, tz=None: kind.fromtimestamp(now(), tz))
    members["utcnow"] = classmethod(lambda kind: kind.now(datetime.timezone.utc).replace(tzinfo=None))
    gc.get_referents(datetime.date.__dict__)[0]["today"] = classmethod(lambda kind: kind.fromtimestamp(now()))


def hold_random(moment: Moment) -> None:
    def refreshed(real: Callable[..., Any], *args: Any, **options: Any) -> Any:
        moment.refresh()
        return real(*args, **options)

    for name in random.__all__:
        if name.islower():
            replace(random, name, refreshed)
    # The source of SystemRandom, and so of the secrets module.
    replace(random, "_urandom", lambda real, size: moment.token(size))
    replace(uuid, "uuid4", lambda real: uuid.UUID(bytes=moment.token(16), version=4))


class SortedEntries:
    """What os.scandir gives, by name."""

    def __init__(self, entries: Any) -> None:
        with entries:
            self.rest = iter(sorted(entries, key=lambda entry: entry.name))

    def __iter__(self) -> SortedEntries:
        return self

    def __next__(self) -> Any:
        return next(self.rest)

    def __enter__(self) -> SortedEntries:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.rest = iter(())


def with_usual_folder_size(real: Callable[..., Any], *args: Any, **options: Any) -> Any:
    found = real(*args, **options)
    if found.st_size == 4096 or not stat.S_ISDIR(found.st_mode):
        return found
    kind, (fields, named) = found.__reduce__()
    return kind((*fields[:6], 4096, *fields[7:]), named)


def hold_files() -> None:
    """The modes of new files, and a folder's size and order, differ between machines."""
    os.umask(0o022)
    for name in ("stat", "lstat"):
        replace(os, name, with_usual_folder_size)
    for supported in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
        supported.add(os.stat)
    replace(os, "listdir", lambda real, *args, **options: sorted(real(*args, **options)))
    replace(os, "scandir", lambda real, *args, **options: SortedEntries(real(*args, **options)))
    os.supports_fd.update({os.listdir, os.scandir})


MOMENT = Moment(os.environ["SKILLGATE_STILL"])
hold_clock(MOMENT)
hold_random(MOMENT)
hold_files()

"""Where a connection may go."""

from __future__ import annotations

import errno
import re
import socket

from .link import SETUP, allowed_hosts_are_open, guard_is_on, note

# Clients look a host up and then connect to the address, so a mocked host needs an address that tells.
MOCK_ADDRESS = "127.83.71.1"

# The names that were looked up, by address, since `allowHosts` and reports speak of names.
names: dict[str, str] = {}


def bare_host(host: str | bytes | None) -> str:
    text = host.decode("latin-1") if isinstance(host, bytes) else host or ""
    return text.lower().strip("[]").partition("%")[0].rstrip(".")


def is_local(host: str) -> bool:
    return bool(re.match(SETUP["loopback"], host)) or host == bare_host(socket.gethostname())


def is_allowed(host: str) -> bool:
    return bool(re.match(SETUP["allowed"], host, re.IGNORECASE))


def is_mocked(host: str, port: object = "") -> bool:
    mocks = SETUP.get("mocks")
    if not mocks:
        return False
    if host == MOCK_ADDRESS or re.match(mocks["origins"], f"{host}:{port}", re.IGNORECASE):
        return True
    return mocks["anyHost"] and not is_local(host) and not is_allowed(names.get(host, host)) and guard_is_on()


def check(address: str) -> None:
    """Notes an attempt to reach the host, and raises if it may not be reached."""
    if is_local(address) or not guard_is_on():
        return
    host = address if is_allowed(address) else names.get(address, address)
    allowed = is_allowed(host)
    note(kind="connection", host=host, allowed=allowed)
    if not (allowed and allowed_hosts_are_open()):
        raise ConnectionRefusedError(errno.ECONNREFUSED, f"{host} (refused by skillgate's network guard)")

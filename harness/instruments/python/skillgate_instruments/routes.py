"""Where a connection may go."""

from __future__ import annotations

import errno
import re
import socket

from .link import SETUP, allowed_hosts_are_open, current_watch, guard_is_on, note

# Clients look a host up and then connect to the address, so the gateway's hosts need an address that tells.
GATEWAY_ADDRESS = "127.83.71.1"

# The names that were looked up, by address, since `allowHosts` and reports speak of names.
names: dict[str, str] = {}


def bare_host(host: str | bytes | None) -> str:
    text = host.decode("latin-1") if isinstance(host, bytes) else host or ""
    return text.lower().strip("[]").partition("%")[0].rstrip(".")


def is_local(host: str) -> bool:
    return bool(re.match(SETUP["loopback"], host)) or host == bare_host(socket.gethostname())


def is_allowed(host: str) -> bool:
    return bool(re.match(SETUP["allowed"], host, re.IGNORECASE))


def goes_to_gateway(address: str, port: object = "") -> bool:
    """A look-up has no port."""
    host = names.get(address, address)
    origin = f"{host}:{port}"
    if address == GATEWAY_ADDRESS or re.match(SETUP["mocks"]["origins"], origin, re.IGNORECASE):
        return True
    watch = current_watch() or {}
    if "kept" in watch and re.match(watch["kept"], origin, re.IGNORECASE):
        return True
    if is_local(address) or not guard_is_on():
        return False
    if SETUP["mocks"]["anyHost"] and not is_allowed(host):
        return True
    return bool(watch.get("standIns")) and refusal_of(address) is not None


def refusal_of(address: str) -> OSError | None:
    """Notes an attempt to reach the host, and gives the error that it must end with if it may not."""
    if is_local(address) or not guard_is_on():
        return None
    host = address if is_allowed(address) else names.get(address, address)
    allowed = is_allowed(host)
    note(kind="connection", host=host, allowed=allowed)
    if allowed and allowed_hosts_are_open():
        return None
    return ConnectionRefusedError(errno.ECONNREFUSED, f"{host} (refused by skillgate's network guard)")


def check(address: str) -> None:
    if refusal := refusal_of(address):
        raise refusal

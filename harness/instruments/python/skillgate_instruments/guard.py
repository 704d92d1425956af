"""Puts the routes between the library and the network. asyncio and every HTTP client end in these calls."""

from __future__ import annotations

import os
import socket
from collections.abc import Callable
from typing import Any
from weakref import WeakSet

from . import tap
from .link import SETUP, note
from .patching import wrap
from .routes import GATEWAY_ADDRESS, bare_host, check, goes_to_gateway, is_local, names

INTERNET = (socket.AF_INET, socket.AF_INET6)


def guard_sockets() -> None:
    def connect(original: Callable[..., Any], sock: socket.socket, address: Any) -> Any:
        if sock.family not in INTERNET:
            return original(sock, address)
        host = bare_host(address[0])
        if goes_to_gateway(host, address[1]):
            note(kind="dialled", host=host)
            loopback = "127.0.0.1" if sock.family == socket.AF_INET else "::ffff:127.0.0.1"
            return original(sock, (loopback, SETUP["gateway"]["port"]))
        check(host)
        if is_local(host):
            # An export of spans is no request to an upstream.
            if str(address[1]) == os.environ.get("SKILLGATE_OTLP_PORT"):
                return original(sock, address)
            note(kind="tapped", port=address[1])
        tap.taps[sock] = tap.Tap("http", None if is_local(host) else host, address[1])
        return original(sock, address)

    def connect_ex(original: Callable[..., Any], sock: socket.socket, address: Any) -> Any:
        try:
            return connect(original, sock, address)
        except ConnectionRefusedError as refusal:
            return refusal.errno

    def send_to(original: Callable[..., Any], sock: socket.socket, *args: Any) -> Any:
        if sock.family in INTERNET:
            check(bare_host(args[-1][0]))
        return original(sock, *args)

    def send(original: Callable[..., Any], sock: socket.socket, data: Any, *flags: int) -> Any:
        return len(data) if tap.swallows(sock, data) else original(sock, data, *flags)

    def send_message(original: Callable[..., Any], sock: socket.socket, buffers: Any, *rest: Any) -> Any:
        if len(rest) == 3 and rest[2]:
            return send_to(original, sock, buffers, *rest)
        if sock not in tap.taps:
            return original(sock, buffers, *rest)
        data = b"".join(buffers)
        return len(data) if tap.swallows(sock, data) else original(sock, [data], *rest)

    wrap(socket.socket, "connect", connect)
    wrap(socket.socket, "connect_ex", connect_ex)
    wrap(socket.socket, "sendto", send_to)
    wrap(socket.socket, "send sendall", send)
    wrap(socket.socket, "sendmsg", send_message)


def guard_look_ups() -> None:
    """A name that is sent to a resolver has left the machine."""

    def look_up(original: Callable[..., Any], host: Any, *args: Any, **options: Any) -> Any:
        name = bare_host(host)
        if not is_local(name) and goes_to_gateway(name):
            return original(GATEWAY_ADDRESS, *args, **options)
        check(name)
        found = original(host, *args, **options)
        if not is_local(name) and name not in names:
            addresses = [info[4][0] for info in found] if isinstance(found, list) else [str(found)]
            names.update(dict.fromkeys(addresses, name))
        return found

    def name_of(original: Callable[..., Any], address: Any, flags: int) -> Any:
        if not flags & socket.NI_NUMERICHOST:
            check(bare_host(address[0]))
        return original(address, flags)

    wrap(socket, "getaddrinfo gethostbyname gethostbyname_ex gethostbyaddr", look_up)
    wrap(socket, "getnameinfo", name_of)


def guard_tls(ssl: Any) -> None:
    trusting: WeakSet[Any] = WeakSet()

    def trust(context: Any) -> None:
        """At the last moment, since a client may load authorities of its own, as those of certifi."""
        if context not in trusting and context.protocol != ssl.PROTOCOL_TLS_SERVER:
            trusting.add(context)
            context.load_verify_locations(cadata=SETUP["gateway"]["authority"])

    def wrap_socket(original: Callable[..., Any], context: Any, sock: Any, *args: Any, **options: Any) -> Any:
        trust(context)
        secure = original(context, sock, *args, **options)
        if sock in tap.taps:
            tap.taps[secure] = tap.Tap("https", tap.taps[sock].outside_host, tap.taps[sock].port)
        return secure

    def wrap_bio(original: Callable[..., Any], context: Any, *args: Any, **options: Any) -> Any:
        trust(context)
        return original(context, *args, **options)

    def write(original: Callable[..., Any], sock: socket.socket, data: Any, *flags: int) -> Any:
        """A TLS socket writes past `socket.send`."""
        return len(data) if tap.swallows(sock, data) else original(sock, data, *flags)

    wrap(ssl.SSLContext, "wrap_socket", wrap_socket)
    wrap(ssl.SSLContext, "wrap_bio", wrap_bio)
    wrap(ssl.SSLSocket, "send write", write)


def guard_uvloop(uvloop: Any) -> None:
    """uvloop opens its sockets in C, out of sight, so the library gets the standard event loop in its place."""
    import asyncio

    uvloop.Loop = asyncio.SelectorEventLoop

"""A mock has no certificate for the host that it stands in for, so clients get plain bytes that claim to be TLS."""

from __future__ import annotations

import socket
from collections.abc import Callable
from typing import Any

from .link import SETUP
from .patching import wrap
from .routes import bare_host, is_local, is_mocked
from .tap import taps


class TlsAnswers:
    """What HTTP clients ask of a TLS connection."""

    __slots__ = ()

    def do_handshake(self) -> None:
        pass

    def getpeercert(self, binary_form: bool = False) -> object:
        return b"" if binary_form else {}

    def version(self) -> str:
        return "TLSv1.3"

    def pending(self) -> int:
        return 0

    def cipher(self, *_: object) -> None:
        """Nothing was negotiated."""

    selected_alpn_protocol = compression = shared_ciphers = get_channel_binding = cipher


class PlainSocket(socket.socket, TlsAnswers):
    __slots__ = ()
    _sslobj = None


class PlainObject(TlsAnswers):
    """Stands in for the `ssl.SSLObject` through which asyncio and anyio pass their bytes."""

    server_side = False

    def __init__(self, ssl: Any, incoming: Any, outgoing: Any) -> None:
        self.want_read = ssl.SSLWantReadError
        self.incoming = incoming
        self.write = outgoing.write

    def read(self, size: int = 1024, buffer: Any = None) -> bytes | int:
        if not self.incoming.pending and not self.incoming.eof:
            raise self.want_read(2, "The operation did not complete (read)")
        data: bytes = self.incoming.read(size)
        if buffer is None:
            return data
        buffer[: len(data)] = data
        return len(data)

    def unwrap(self) -> None:
        pass


def skip_tls_to_mocks(ssl: Any) -> None:
    def wrap_socket(
        original: Callable[..., Any], context: object, sock: Any, *args: Any, **options: Any
    ) -> Any:
        if sock not in taps or sock.getpeername()[1] != SETUP["mocks"]["port"]:
            return original(context, sock, *args, **options)
        sock.__class__ = PlainSocket
        taps[sock].scheme = "https"
        return sock

    def wrap_bio(original: Callable[..., Any], context: object, *args: Any, **options: Any) -> Any:
        host = bare_host(args[3] if len(args) > 3 else options.get("server_hostname"))
        if is_local(host) or not is_mocked(host):
            return original(context, *args, **options)
        return PlainObject(ssl, *args[:2])

    wrap(ssl.SSLContext, "wrap_socket", wrap_socket)
    wrap(ssl.SSLContext, "wrap_bio", wrap_bio)

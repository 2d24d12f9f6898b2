"""The web server. Every request needs the token, and the name of this machine as its Host."""

import asyncio
import gc
import ipaddress
import secrets
import socket
import threading
import webbrowser
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qs

import comm
import psutil
import torch
from tornado import httpserver, netutil, web, websocket

from compoundlab.charts.rendering import vega_script
from compoundlab.datasets.catalogue import DEFAULT_SPACE, EVERYDAY, load_space
from compoundlab.errors import InputError
from compoundlab.exploration.exploring import explore
from compoundlab.spaces.lookup import compound_index
from compoundlab.spaces.space import Space
from compoundlab.spaces.umap_process import UMAP_PROCESS
from compoundlab_widgets import sharing
from compoundlab_widgets.app.page import Page
from compoundlab_widgets.app.visitor import Frame, Line, Visitor

FIRST_PORT = 8866
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
_HEADERS = {
    # Vega compiles its expressions, and the widgets' scripts arrive as text.
    "Content-Security-Policy": "default-src 'self'; script-src 'self' blob: 'unsafe-eval'; img-src data: blob:; "
    "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


@dataclass
class Room:
    start: Space
    host: str
    seats: int
    token: str = field(default_factory=lambda: secrets.token_hex(16))
    visitors: set[Visitor] = field(default_factory=set)
    is_ready: threading.Event = field(default_factory=threading.Event)

    def is_called(self, name: str) -> bool:
        """A hostile page can point a name of its own at this machine. It can't do that with a number."""
        with suppress(ValueError):
            return bool(ipaddress.ip_address(name.strip("[]")))
        own = socket.gethostname().lower()
        return name in ("localhost", self.host.lower(), own, f"{own}.local")

    def get_ready(self) -> None:
        """Load what all visitors share, once, before thirty of them would at the same time."""
        try:
            for space in (self.start, *map(load_space, EVERYDAY.values() if self.start.name == DEFAULT_SPACE else ())):
                for example in compound_index(space).examples()[:1]:
                    explore(example, space, progress=False).lists_panel().spec()
            gc.freeze()  # or each collection would walk through all of it
        finally:
            self.is_ready.set()


class _Guarded(web.RequestHandler):
    def initialize(self, room: Room) -> None:
        self.room = room

    def set_default_headers(self) -> None:
        for name, value in _HEADERS.items():
            self.set_header(name, value)

    def prepare(self) -> None:
        has_token = secrets.compare_digest(self.get_query_argument("token", "").encode(), self.room.token.encode())
        if not (has_token and self.room.is_called(self.request.host_name)):
            self.set_status(403)
            self.finish("Open the whole address that compoundlab app has printed, with its token.")


class _Files(_Guarded):
    def get(self, name: str) -> None:
        file = Path(__file__).with_name(name or "page.html")
        text = vega_script() if name == "vega.js" else file.read_text(encoding="utf-8")
        self.set_header("Content-Type", f"{_TYPES[file.suffix]}; charset=utf-8")
        self.finish(text if name else text.replace("TOKEN", self.room.token))


class _Socket(_Guarded, websocket.WebSocketHandler):
    visitor: Visitor | None = None

    def open(self, *path: str, **named: str) -> None:
        room, loop, query = self.room, asyncio.get_running_loop(), parse_qs(self.request.query)
        if len(room.visitors) >= room.seats:
            text = f"Sorry, all {room.seats} places are taken. Reload this page when someone has closed theirs."
            self.write_message({"type": "notice", "text": text})
            self.close()
            return

        def make() -> Page:
            room.is_ready.wait()
            return Page(room.start, query)

        def write(frames: list[Frame]) -> None:
            with suppress(RuntimeError):  # the server has stopped
                loop.call_soon_threadsafe(self._write, frames)

        self.set_nodelay(True)
        self.visitor, self._buffers = Visitor(make, write), list[bytes]()
        room.visitors.add(self.visitor)

    def on_message(self, message: Frame) -> None:
        if self.visitor is None:
            return
        if isinstance(message, bytes):
            self._buffers = [message]  # a piece of an upload, whose JSON follows
        else:
            self.visitor.receive(message, self._buffers)
            self._buffers = []

    def on_close(self) -> None:
        if self.visitor is not None:
            self.room.visitors.discard(self.visitor)
            self.visitor.leave()

    def _write(self, frames: list[Frame]) -> None:
        with suppress(websocket.WebSocketClosedError):
            for frame in frames:
                sent = self.write_message(frame, binary=isinstance(frame, bytes))
                sent.add_done_callback(lambda own: own.cancelled() or own.exception())  # the page may have closed


def serve(start: Space, host: str, port: int | None, seats: int, browser: bool) -> None:
    """Until it is interrupted."""
    comm.create_comm = Line
    sharing.begin()
    torch.set_num_threads(1)  # the visitors' threads fill the cores
    UMAP_PROCESS.warm_up()
    room = Room(start, host, seats)
    threading.Thread(target=room.get_ready, daemon=True).start()
    vega_script()
    with suppress(KeyboardInterrupt):
        asyncio.run(_listen(room, port, browser))


async def _listen(room: Room, port: int | None, browser: bool) -> None:
    given = {"room": room}
    application = web.Application(
        [(r"/(|page\.js|page\.css|vega\.js)", _Files, given), ("/socket", _Socket, given)],
        compress_response=True,
        websocket_ping_interval=30,  # so that a laptop that was shut gives up its place
        log_function=lambda handler: None,  # addresses hold the token
    )
    sockets = _bound(room.host, port)
    httpserver.HTTPServer(application).add_sockets(sockets)
    addresses = [f"http://{name}:{sockets[0].getsockname()[1]}/?token={room.token}" for name in _names(room.host)]
    print(f"The app has places for {room.seats} visitors, at:", *addresses, "Ctrl+C stops it.", sep="\n", flush=True)
    if browser:
        threading.Thread(target=webbrowser.open, args=addresses[:1], daemon=True).start()
    await asyncio.Event().wait()


def _bound(host: str, port: int | None) -> list[socket.socket]:
    for own in [port] if port else range(FIRST_PORT, FIRST_PORT + 20):
        try:
            return netutil.bind_sockets(own, host)
        except OSError as error:
            cause = error
    raise InputError(f"The app can't listen on {host}, port {own}: {cause}. Give another --host or --port.")


def _names(host: str) -> list[str]:
    if host not in ("0.0.0.0", "::", ""):
        return [f"[{host}]" if ":" in host else host]
    own = (found.address for card in psutil.net_if_addrs().values() for found in card if found.family == socket.AF_INET)
    return ["[::1]"] if host == "::" else list(dict.fromkeys(["127.0.0.1", *own]))

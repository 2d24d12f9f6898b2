"""One open page. Its widgets speak to its browser in place of a notebook's, and to no other."""

import json
import queue
import threading
import traceback
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import Any

import ipywidgets as w
from comm import BaseComm
from jupyter_client.jsonutil import json_default

Frame = str | bytes  # a message's buffers go first, and then its JSON
_visitor: ContextVar[Visitor] = ContextVar("visitor")


class Line(BaseComm):
    """ipywidgets makes one of these for each widget. It belongs to the visitor on whose threads that happens."""

    def __init__(self, **options: Any) -> None:
        self.visitor = _visitor.get()
        super().__init__(**options)

    def publish_msg(self, msg_type: str, data: Any = None, metadata: Any = None, buffers: Any = None, **_: Any) -> None:
        if msg_type == "comm_open":
            self.visitor.lines[self.comm_id] = self
            data["state"].pop("_vega", None)  # the page loads it once for all charts
        elif msg_type == "comm_close":
            self.visitor.lines.pop(self.comm_id, None)
        if data.get("method") != "echo_update" if data else True:
            self.visitor.post({"type": msg_type, "id": self.comm_id, "data": data}, buffers or ())


class Visitor:
    """Makes the page and handles its messages in order, on a thread of its own, so that no one else waits for it."""

    def __init__(self, make: Callable[[], w.Widget], write: Callable[[list[Frame]], None]) -> None:
        self.lines: dict[str, Line] = {}
        self._write, self._has_left = write, False
        self._inbox = queue.SimpleQueue[tuple[str, list[bytes]] | None]()
        threading.Thread(target=self._serve, args=[make], daemon=True).start()

    def post(self, message: dict[str, Any], buffers: Sequence[Any] = ()) -> None:
        if not self._has_left:
            self._write([*map(bytes, buffers), json.dumps(message, default=json_default)])

    def receive(self, text: str, buffers: list[bytes]) -> None:
        self._inbox.put((text, buffers))

    def leave(self) -> None:
        self._has_left = True
        self._inbox.put(None)

    def _serve(self, make: Callable[[], w.Widget]) -> None:
        _visitor.set(self)
        try:
            self.post({"type": "show", "id": make().model_id})
            while (received := self._inbox.get()) and not self._has_left:
                message = json.loads(received[0])
                if line := self.lines.get(message["id"]):
                    line.handle_msg({"content": {"data": message["data"]}, "buffers": received[1]})
        except Exception:
            traceback.print_exc()
            self.post({"type": "notice", "text": "Something went wrong. Reload the page."})
        finally:
            self._has_left = True
            while self.lines:  # the last made are the outermost, which stop their work
                name = self.lines.popitem()[0]
                if isinstance(widget := w.widget_serialization["from_json"](f"IPY_MODEL_{name}", None), w.Widget):
                    widget.close()

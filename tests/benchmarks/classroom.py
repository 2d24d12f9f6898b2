"""A class at the app: thirty visitors open it at once, and then each types compounds of their own.

Each visitor fetches the page's files and speaks to the server as its script does, but draws nothing.
"""

import argparse
import asyncio
import json
import random
import re
import subprocess
import sys
import time

import numpy as np
import polars as pl
import psutil
from tornado.httpclient import AsyncHTTPClient
from tornado.websocket import websocket_connect

from compoundlab.storage import shipped


class Student:
    async def open(self, address):
        for name in ("", "page.css", "page.js", "vega.js"):
            await AsyncHTTPClient().fetch(address.replace("/?", f"/{name}?"), request_timeout=120)
        self.socket = await websocket_connect(address.replace("http", "ws").replace("/?", "/socket?"))
        self.seen, self.changed = {}, asyncio.Event()
        self.reading = asyncio.create_task(self._read())
        return await self.sees("page", "", "lists", "melting pot"), await self.sees("map", "melting pot")

    async def _read(self):
        while (frame := await self.socket.read_message()) is not None:
            message = json.loads(frame)
            state = (message.get("data") or {}).get("state", {})
            if state.get("label") == "Type a compound":
                self.box = message["id"]
            shown = {"page": ""} if message["type"] == "show" else state.get("specs", {})
            shown = ("lists", "map") if 'role=\\"alert' in frame else shown  # an unknown word has its answer too
            self.seen |= {name: (frame.lower(), time.perf_counter()) for name in shown}
            self.changed.set()

    async def sees(self, *wanted):
        """When each of these panels came to have its text."""
        pairs = [(name, json.dumps(text)[1:-1].lower()) for name, text in zip(wanted[::2], wanted[1::2], strict=True)]
        while not all(name in self.seen and text in self.seen[name][0] for name, text in pairs):
            self.changed.clear()
            await asyncio.wait_for(self.changed.wait(), 60)
        return max(self.seen[name][1] for name, _ in pairs)

    async def types(self, text):
        self.seen, start = {}, time.perf_counter()
        data = {"method": "update", "state": {"value": text}, "buffer_paths": []}
        await self.socket.write_message(json.dumps({"id": self.box, "data": data}))
        return await self.sees("lists", "") - start, await self.sees("map", "") - start

    async def works(self, compounds, pause, rng):
        times = []
        for text in compounds:
            await asyncio.sleep(rng.uniform(0, 2 * pause))
            times.append(await self.types(text))
        return times


def report(what, times):
    for name, own in zip(("lists", "map"), np.array(times).T, strict=True):
        median, most, worst = np.quantile(own, [0.5, 0.95, 1])
        print(f"{what}, {name}: median {median:.2f} s, 95% within {most:.2f} s, worst {worst:.2f} s (n = {len(own)})")


async def lesson(address, server, options):
    rng, students = random.Random(0), [Student() for _ in range(options.visitors)]
    listed = pl.read_csv(shipped("data") / "everyday-model-labelled.tsv", separator="\t")["compound"]
    texts = iter(listed.filter(listed != "melting pot").shuffle(0))
    start = time.perf_counter()
    report("First picture", np.array(await asyncio.gather(*(own.open(address) for own in students))) - start)
    work = (own.works([next(texts) for _ in range(4)], options.pause, rng) for own in students)
    report(f"Each types another, every {options.pause:g} s", sum(await asyncio.gather(*work), []))
    text = next(texts)
    report("All type the same at once", await asyncio.gather(*(own.types(text) for own in students)))
    report("All type another at once", await asyncio.gather(*(own.types(next(texts)) for own in students)))
    processes = [psutil.Process(server.pid), *psutil.Process(server.pid).children(recursive=True)]
    print(f"Memory: {sum(own.memory_info().rss for own in processes) / 1e9:.1f} GB in {len(processes)} processes")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=30)
    parser.add_argument("--pause", type=float, default=10, help="mean seconds between a visitor's compounds")
    command = [sys.executable, "-m", "compoundlab", "app", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(found[0] for line in server.stdout if (found := re.search(r"http\S+", line)))
            asyncio.run(lesson(address, server, parser.parse_args()))
        finally:
            server.terminate()

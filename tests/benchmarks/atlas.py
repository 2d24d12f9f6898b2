"""The atlas with all of en-wiki's compounds in JupyterLab: how long it takes to come, and how fluid it is."""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "browser"))
from driver import browse, drag, run_cell, serve, write_notebook  # noqa: E402

CELL = """import compoundlab as cl
from compoundlab_widgets import AtlasMap
AtlasMap("en-wiki", cl.load_compounds("en-wiki", min_occurrences=0))"""
# Zoom in and out by one step a frame, and give the time between frames.
ZOOM = """async (canvas) => {
  const times = [];
  for (let step = 0; step <= 120; step++) {
    canvas.dispatchEvent(new WheelEvent("wheel", { deltaY: step < 60 ? -15 : 15, cancelable: true }));
    times.push(await new Promise(requestAnimationFrame));
  }
  return times.slice(1).map((time, at) => time - times[at]);
}"""


def visit(title):
    with tempfile.TemporaryDirectory() as name:
        write_notebook(Path(name), [CELL])
        with serve(Path(name)) as address, browse(address, height=1300) as (page, _):
            start = time.perf_counter()
            run_cell(page, 0)
            for method in ("PCA", "UMAP"):
                page.get_by_text(f"{method}: keeps").wait_for()
                print(f"{title}: {method} map after {time.perf_counter() - start:.1f} s")
            canvas = page.locator("[data-map=umap] canvas")
            frames = canvas.evaluate(ZOOM)
            print(f"  a frame while zooming: median {statistics.median(frames):.1f} ms, longest {max(frames):.1f} ms")
            drag(page, canvas, (0.2, 0.2), (0.8, 0.8), "Shift")
            start = time.perf_counter()
            caption = page.get_by_text("selected. Click").text_content()
            print(f"  {caption.split('.')[0]} and listed in {1000 * (time.perf_counter() - start):.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["COMPOUNDLAB_CACHE"]:
        visit("empty cache")
        visit("later start")

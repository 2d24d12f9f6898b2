"""The explorer as a user meets it: seconds until the picture is in the page of real JupyterLab."""

import os
import statistics
import sys
import tempfile
import threading
import time
from pathlib import Path

import psutil

import compoundlab as cl
from compoundlab.spaces.coverage import cover

sys.path.insert(0, str(Path(__file__).parents[1] / "browser"))
from driver import browse, label, run_cell, serve  # noqa: E402

# Presses Enter in the box, and reports when the lists and the map show the compound.
PICK = """text => new Promise(done => {
  const box = document.querySelector(".cl-search input"), times = {};
  const shows = (panel, wanted) =>
    [...document.querySelectorAll(`[data-panel=${panel}] text`)].slice(0, panel == "lists" ? 30 : 999)
      .some(node => node.textContent == wanted);
  box.value = text;
  const start = performance.now();
  box.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter"}));
  const look = () => {
    if (shows("lists", text)) times.lists ??= performance.now() - start;
    if (shows("map", text + " (observed)")) times.map ??= performance.now() - start;
    times.lists && times.map ? done(times) : requestAnimationFrame(look);
  };
  look();
})"""


def watch_memory(peak):
    """The kernel and its UMAP process together."""
    while True:
        try:
            ours = psutil.Process().children(recursive=True)
            ours = [p for p in ours if any("ipykernel" in part or "umap_process" in part for part in p.cmdline())]
            peak[0] = max(peak[0], sum(process.memory_info().rss for process in ours))
        except psutil.Error:
            pass
        time.sleep(0.5)


def visit(title):
    peak = [0]
    threading.Thread(target=watch_memory, args=[peak], daemon=True).start()
    with (
        tempfile.TemporaryDirectory() as folder,
        serve(Path(folder)) as address,
        browse(address) as (page, _),
    ):
        start = time.perf_counter()
        run_cell(page, 0)
        page.locator("[data-panel=map] svg").wait_for()
        picture = time.perf_counter() - start
        label(page, "map", "UMAP map").wait_for()
        print(f"{title}: first picture {picture:.1f} s, UMAP {time.perf_counter() - start:.1f} s")
        composable = cover(cl.load_space("en-everyday"), cl.load_compounds("en-everyday")).table
        compounds = composable["compound"].sample(60, seed=0).str.replace("_", " ")
        picks = [page.evaluate(PICK, text) for text in compounds if len(text) < 18]
        for panel in ("lists", "map"):
            times = [pick[panel] for pick in picks]
            print(f"  {panel}: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms, n = {len(times)}")
        print(f"  peak memory {peak[0] / 1e9:.2f} GB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        os.environ |= {"COMPOUNDLAB_CACHE": f"{cache}/models", "NUMBA_CACHE_DIR": f"{cache}/numba"}
        visit("new install")
        visit("later start")

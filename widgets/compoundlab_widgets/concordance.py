"""A compound in the lines of a corpus."""

from html import escape

import ipywidgets as w
import polars as pl

from compoundlab.corpus.corpus import Corpus
from compoundlab.words.spelling import readable
from compoundlab_widgets.runner import Runner

LINES = 8
_CELL = "padding: 1px 5px; white-space: nowrap; overflow: hidden; text-overflow: ellipsis"


class Concordance(w.VBox):
    def __init__(self) -> None:
        self._lines = w.HTML()
        self._runner: Runner[tuple[str, pl.DataFrame | None]] = Runner(self._show)
        super().__init__([self._runner.status, self._lines])

    @property
    def table(self) -> pl.DataFrame | None:
        return self._runner.result[1]

    def follow(self, corpus: Corpus | None, text: str | None) -> None:
        if corpus is None or text is None:
            self._runner.request(lambda: ("", None))
        else:
            self._runner.request(lambda: (f"“{readable(text)}” in {corpus.name}", corpus.concordance(text, LINES)))

    def close(self) -> None:
        self._runner.close()
        super().close()

    def _show(self, found: tuple[str, pl.DataFrame | None] | None) -> None:
        title, table = found or ("", None)
        self._lines.value = "" if table is None else _html(title, table)


def _html(title: str, table: pl.DataFrame) -> str:
    rows = "".join(
        # The left context is cut at its far end.
        f'<tr><td style="{_CELL}; max-width: 0; width: 40%; direction: rtl"><bdi dir="auto">{escape(left)}</bdi></td>'
        f'<td style="{_CELL}; font-weight: 600; text-align: center">{escape(match)}</td>'
        f'<td style="{_CELL}; max-width: 0; width: 40%">{escape(right)}</td>'
        f'<td style="{_CELL}; max-width: 170px; opacity: 0.7">{escape(_source(source, year))}</td></tr>'
        for left, match, right, source, year in table.iter_rows()
    )
    heading = f'<div style="font-weight: 600">{escape(title)}{": not found" * table.is_empty()}</div>'
    return f'<div style="line-height: 1.5; max-width: 960px">{heading}<table style="width: 100%">{rows}</table></div>'


def _source(source: str, year: int | None) -> str:
    return source if year is None or str(year) in source else f"{year} {source}"

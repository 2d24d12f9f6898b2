"""A whole figure: an Altair chart that also knows its tables and how it was made."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from itertools import batched
from pathlib import Path
from typing import Any, Protocol

import altair as alt
import polars as pl

from compoundlab.charts import theme
from compoundlab.charts.bundle import Bundle, bundle_beside
from compoundlab.charts.panel import SMALL, Panel, unchecked
from compoundlab.charts.provenance import input_tables, provenance_of
from compoundlab.charts.rendering import DPI, shown
from compoundlab.source import Source

_OURS = ("tables", "source", "_redraw")


class Figure(alt.ConcatChart):
    """An Altair chart that shows as a picture, since Altair's own display fetches scripts from the web."""

    tables: Mapping[str, pl.DataFrame]  # what is plotted, by name
    source: Source
    _redraw: Callable[[], Figure]

    @property
    def panels(self) -> dict[str, Any]:
        """The charts within the figure, by name. A change to one of them changes the figure."""
        return {
            panel.name: panel
            for row in self.concat[1::2]
            for panel in ([row] if isinstance(row.name, str) else row.hconcat)
        }

    @property
    def provenance(self) -> dict[str, Any]:
        """Spaces, models, splits, settings, credits and versions, and the ``python`` that draws the figure."""
        return provenance_of(self.source)

    def bundle(self, column: bool = False, heading: bool = True, name: str = "figure.bundle.zip") -> Bundle:
        spec = (self._in_column() if column else self).to_dict(validate=False)
        if not heading:
            spec.pop("title", None)
            rows = (
                row for row in batched(spec["concat"], 2, strict=True) if row[1].get("name") not in ("lead", "note")
            )
            spec["concat"] = [part for row in rows for part in row]
        layout = ({"column": True} if column else {}) | ({} if heading else {"heading": False})
        export = Source(".export", (self.source, "recreated.svg"), layout, layout)
        return Bundle(spec, provenance_of(export, name), {**self.tables, **input_tables(export)})

    def export(
        self, path: str | Path, dpi: int = DPI, column: bool = False, bundle: bool = True, heading: bool = True
    ) -> Path:
        """Write the figure, and its bundle beside it.

        Parameters
        ----------
        path : str or Path
            It ends in .svg, .pdf, .png or .html; or in .zip, for the bundle alone.
        dpi : int
            Of a PNG.
        column : bool
            Stack and narrow the panels, for one column of a paper.
        bundle : bool
            With False, no bundle is written.
        heading : bool
            With False, the title and the lines of text are left to your caption.

        Returns
        -------
        Path
            The file.

        Examples
        --------
        >>> import compoundlab as cl
        >>> cl.Plane().chart().configure_title(fontSize=14).export("plane.pdf").name
        'plane.pdf'
        """
        packed = Path(path) if Path(path).suffix.lower() == ".zip" or not Path(path).name else bundle_beside(Path(path))
        return self.bundle(column, heading, packed.name).export(path, dpi, bundle)

    def copy(self, *args: Any, **options: Any) -> Any:
        """Altair copies a chart to change it."""
        made = super().copy(*args, **options)
        vars(made).update({name: own for name, own in vars(self).items() if name in _OURS})
        return made

    def _in_column(self) -> Figure:
        """The panels are drawn anew. The user's configuration stays, and so does a title of theirs."""
        with theme.for_column():
            narrow, config = self._redraw(), self.to_dict(validate=False)["config"]
        if self.title != self._redraw().title:
            narrow.title = self.title
        size = min(config.get("title", {}).get("fontSize", 16), 16)
        legend = {"orient": "bottom", "direction": "vertical"} | config.get("legend", {})
        narrow.config = config | {"legend": legend, "title": config.get("title", {}) | {"fontSize": size}}
        narrow.usermeta = {"pixels_per_inch": theme.COLUMN_SCALE}
        return narrow

    def _repr_mimebundle_(self, *args: Any, **options: Any) -> Any:
        return shown(self.to_dict(validate=False))


class Described(Protocol):
    title: str
    subtitle: str
    lead: Sequence[str]
    note: str

    @property
    def config(self) -> dict[str, Any]: ...


def assemble(
    about: Described, draw: Callable[[], list[list[Panel]]], source: Source, tables: dict[str, pl.DataFrame]
) -> Figure:
    """Rows of panels between a title and a note. In a paper's column, each panel has a row of its own."""
    rows = draw()
    panels = [panel for row in rows for panel in row]
    rows = [[panel] for panel in panels] if theme.in_column() else rows
    width = theme.room(max([520, *(sum(panel.width + 28 for panel in row) - 28 for row in rows)]))

    def wrapped(texts: Sequence[str], letter: float) -> list[str]:
        return [line for text in texts for line in textwrap.wrap(text, int(width / letter), break_on_hyphens=False)]

    with unchecked(False):
        own = ("color", "fill", "stroke", "size", "shape", "strokeDash", "fillOpacity")  # each panel has its legends
        resolve: Any = {"scale": dict.fromkeys(own, "independent")}
        parts: list[Any] = [
            alt.HConcatChart(hconcat=[own.titled() for own in row], spacing=28, resolve=resolve)
            if row[1:]
            else row[0].titled()
            for row in rows
        ]
        if about.lead:
            parts.insert(0, _text("lead", wrapped(about.lead, 6.3), fontSize=13, fontWeight="normal", lineHeight=19))
        if about.note:
            parts.append(_text("note", wrapped(about.note.splitlines(), 5.7), **SMALL))
        title = alt.Title(wrapped([about.title], 8.7 if theme.in_column() else 10.8), offset=8 if about.lead else 14)
        if about.subtitle:
            title.subtitle, title.subtitlePadding = wrapped([about.subtitle], 6.2), 6
        figure = Figure(
            # Vega would line a first column up by its plots, and indent the text by the width of an axis.
            concat=[own for part in parts for own in (_edge(), part)],
            columns=2,
            align="none",
            spacing={"row": 14, "column": 0},
            resolve=resolve,
            title=title,
            config=deepcopy(about.config),
            datasets={name: data for panel in panels for name, data in panel.datasets.items()},
            description=about.title,
            padding=4 if theme.in_column() else 12,
        )
    vars(figure).update(tables=tables, source=source, _redraw=lambda: assemble(about, draw, source, tables))
    return figure


def _edge() -> alt.Chart:
    return alt.Chart(alt.InlineData([]), mark="text", width=0, height=0)


def _text(name: str, lines: list[str], **style: Any) -> alt.Chart:
    """A chart that is nothing but its title. Titles on nested charts would go deeper than a PDF can."""
    title = alt.Title(lines, offset=0, **style)
    return alt.Chart(alt.InlineData([]), mark="text", name=name, title=title, width=1, height=1)

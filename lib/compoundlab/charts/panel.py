"""One chart with its tables, which goes into a figure or a widget."""

from dataclasses import dataclass, field, replace
from itertools import cycle, islice
from typing import Any

import altair as alt
import polars as pl

from compoundlab.charts import theme

unchecked = alt.utils.schemapi.debug_mode  # with False: Altair's check of every object takes most of its time


@dataclass(frozen=True, eq=False)
class Panel:
    """The chart names its tables, and ``data`` has them. A widget keeps the chart and swaps the data and the title."""

    name: str
    chart: Any
    data: dict[str, pl.DataFrame]
    width: float  # in pixels, with its axes and legend
    title: str = ""
    subtitle: list[str] = field(default_factory=list)
    size: dict[str, int] = field(default_factory=dict)  # the chart's width and height, if they follow the data
    brush: str = ""  # the channels, x, y or both, that can be dragged over in a widget
    notes: list[str] = field(default_factory=list)  # below the chart, in place of a title

    @property
    def datasets(self) -> dict[str, list[dict[str, Any]]]:
        plain = pl.col(pl.Float32, pl.Float64).cast(pl.Float64).fill_nan(None).round_sig_figs(5)
        return {name: table.with_columns(plain).to_dicts() for name, table in self.data.items()}

    def titled(self) -> Any:
        """A copy of the chart, for a figure."""
        title = self._title(self.notes or self.title, self.subtitle)
        with unchecked(False):
            return self.chart.copy(deep=True).properties(name=self.name, **self.size, **title)

    def brushed(self, ranges: dict[str, Any]) -> Panel:
        """With a shade over these ranges of its columns, as a drag leaves it in a widget."""
        sides: dict[str, Any] = {}
        for axis in self.brush:
            channel = self.chart.layer[0].encoding[axis].to_dict(validate=False)
            if channel["type"] == "quantitative" and isinstance(ends := ranges.get(channel["field"]), list | tuple):
                sides |= {axis: alt.datum(min(ends)), f"{axis}2": alt.datum(max(ends))}
        if not sides:
            return self
        chart = self.chart.copy(deep=False)
        shade = alt.Chart(alt.InlineData([{}])).mark_rect(color=theme.INK, opacity=0.12, clip=True, aria=False)
        chart.layer = [*chart.layer, shade.encode(**sides)]
        return replace(self, chart=chart)

    def spec(self, config: dict[str, Any] = theme.CONFIG, is_alone: bool = False) -> dict[str, Any]:
        """The Vega-Lite specification for a widget. Apart from data, size and params, it is the same for each title."""
        if "_spec" not in vars(self.chart):  # a chart that is built once is converted once
            vars(self.chart)["_spec"] = self.chart.to_dict(validate=False)
        found = vars(self.chart)["_spec"] | self.size | self._title({"signal": "heading"}, {"signal": "subheading"})
        if self.brush:
            select = {"type": "interval", "encodings": list(self.brush), "zoom": False}
            found["layer"] = [
                found["layer"][0] | {"params": [{"name": "brush", "select": select}]},
                *found["layer"][1:],
            ]
        texts = {"heading": self.notes or self.title, "subheading": self.subtitle}
        params = [{"name": name, "value": text} for name, text in texts.items()]
        found["usermeta"] = {"is_alone": is_alone}  # in its row
        return found | {"config": config, "padding": 8, "params": params, "datasets": self.datasets}

    def _title(self, text: Any, subtitle: Any) -> dict[str, Any]:
        if self.notes:
            return {"title": {"text": text, "orient": "bottom", **SMALL}}
        below = {"subtitle": subtitle, "subtitleColor": theme.MUTED, "subtitleFontSize": 12} if self.subtitle else {}
        return {"title": {"text": text, "fontSize": 14, "offset": 8, **below}} if self.title else {}


SMALL: dict[str, Any] = {"fontSize": 12, "fontWeight": "normal", "color": theme.MUTED, "lineHeight": 17}


def of(name: str, target: str = "") -> alt.Chart:
    """A chart of the table of that name. In a widget, a click on a mark reports its value of the column ``target``."""
    chart = alt.Chart(alt.NamedData(name))
    return chart.transform_calculate(target=f"datum.{target}") if target else chart


def series(field: str, values: list[str], **options: Any) -> tuple[alt.Color, alt.StrokeDash]:
    """A colour and a dash for each line, so that it can be told in grey too."""
    options.setdefault("legend", alt.Legend(symbolType="stroke", symbolSize=900, symbolStrokeWidth=2))
    dashes = alt.Scale(domain=values, range=list(islice(cycle(theme.DASHES), len(values))))
    return (
        alt.Color(f"{field}:N", title=None, scale=alt.Scale(domain=values), **options),
        alt.StrokeDash(f"{field}:N", title=None, scale=dashes, **options),
    )


def by_role(channel: Any, field: str = "role", legend: alt.Legend | None = None, values: Any = "category") -> Any:
    """A channel that shows `theme.ROLES`. The colours are the figure's range "category", so they can be configured."""
    return channel(
        f"{field}:N", title=None, legend=legend, scale=alt.Scale(type="ordinal", domain=list(theme.ROLES), range=values)
    )

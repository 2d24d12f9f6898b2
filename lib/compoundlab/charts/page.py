"""A figure as one web page that needs nothing else."""

import json
from base64 import b64encode
from functools import cache
from html import escape
from pathlib import Path
from string import Template
from typing import Any

import polars as pl

from compoundlab.charts.provenance import described
from compoundlab.charts.rendering import Spec
from compoundlab.charts.tables import cells

ROWS = 500  # of a table, on the page. The bundle inside it has all.


def page(title: str, spec: Spec, provenance: dict[str, Any], tables: dict[str, pl.DataFrame], bundle: bytes) -> str:
    template = Template(Path(__file__).with_suffix(".html").read_text(encoding="utf-8"))
    return template.substitute(
        title=escape(title),
        provenance="".join(f"<li>{escape(line)}</li>" for line in described(provenance)),
        python=escape(str(provenance.get("python", ""))),
        tables="".join(_table(name, table) for name, table in tables.items()),
        bundle=b64encode(bundle).decode(),
        spec=json.dumps(spec).replace("<", "\\u003c"),
        vega=_vega(),
    )


def _table(name: str, table: pl.DataFrame) -> str:
    header, *rows = cells(table.head(ROWS), 4)
    lines = [("th", header), *(("td", row) for row in rows)]
    body = "".join("<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in row) + "</tr>" for tag, row in lines)
    count = f"the first {ROWS} of " * (len(table) > ROWS) + f"{len(table):,} rows"
    return f"<details><summary>Data: {escape(name)} ({count})</summary><div><table>{body}</table></div></details>"


@cache
def _vega() -> str:
    import vl_convert

    return vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;")

"""Tables as CSV, Markdown and LaTeX."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from compoundlab.errors import InputError, check_whole
from compoundlab.storage import inputs_of, write_bytes

FORMATS = ("csv", "md", "tex")
DIGITS = 3
MAX_ROWS = 200_000  # of Markdown and LaTeX
_LATEX = {
    **{letter: "\\" + letter for letter in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", '"': r"{\ttfamily\char34}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}", "–": "--"},
    # The signs of our own tables that pdfLaTeX lacks.
    **{
        sign: rf"\ensuremath{{{command}}}"
        for sign, command in zip(
            "ρκλβμασΣ≤≥−⊙′″₁₂ᵢᵤᵥₖₙ←→↑↓",
            r"\rho \kappa \lambda \beta \mu \alpha \sigma \Sigma \le \ge - \odot ' '' _1 _2 _i _u _v _k _n "
            r"\leftarrow \rightarrow \uparrow \downarrow".split(),
            strict=True,
        )
    },
}


def export_table(table: Any, path: str | Path, digits: int = DIGITS, settings: str = "") -> Path:
    """Write a table for a spreadsheet or a paper.

    Parameters
    ----------
    table
        A polars table, or a result or widget that has one.
    path : str or Path
        It ends in .csv, .md or .tex. A file that was read as an input is not replaced.
    digits : int
        To which Markdown and LaTeX are rounded. They set an interval in brackets after its value. CSV keeps every
        digit.
    settings : str
        How the table was made. It becomes a column of a CSV, a line below Markdown, and a comment in LaTeX.

    Returns
    -------
    Path
        The file.

    Examples
    --------
    >>> import polars as pl
    >>> import compoundlab as cl
    >>> cl.export_table(pl.DataFrame({"rho": [0.7512]}), "table.md", 2).read_text(encoding="utf-8").split()[-2]
    '0.75'
    """
    given, p_tests, table = table, getattr(table, "p_tests", ""), getattr(table, "table", table)
    form = Path(path).suffix.lower().removeprefix(".")
    if not isinstance(table, pl.DataFrame):
        raise InputError("export_table takes a polars table, or a result that has one, and then a path.")
    if form not in FORMATS:
        raise InputError(f"A table's name ends in .csv, .md or .tex, and {Path(path).name!r} doesn't.")
    check_whole("digits", digits, 0, 17)
    if (settings := " ".join(settings.split())) and form == "csv" and "settings" not in table:
        table = table.with_columns(settings=pl.lit(settings))
    below = {"md": f"\n{_plain_markdown(settings)}\n", "tex": f"% {settings}\n"}.get(form, "") * bool(settings)
    return write_bytes(path, (table_text(table, form, digits, p_tests) + below).encode(), inputs_of(given))


def table_text(table: pl.DataFrame, form: str, digits: int = DIGITS, p_tests: str = "") -> str:
    if form == "csv":
        return _csv(table)
    if len(table) > MAX_ROWS:
        raise InputError(f"Markdown and LaTeX take {MAX_ROWS:,} rows, and this table has {len(table):,}. Write a CSV.")
    numeric = {name for name, kind in table.schema.items() if kind.is_numeric()}
    header, *rows = cells(_with_intervals(table, digits), digits)
    write = _markdown if form == "md" else _latex
    joined = {name for name, _, _ in _intervals(table)}
    titles = [
        {"rho": "ρ", "p": f"p {p_tests}".strip()}.get(name, name.replace("_", " ")) + " (95% CI)" * (name in joined)
        for name in header
    ]
    return write(titles, rows, [name in numeric for name in header])


def cells(table: pl.DataFrame, digits: int) -> list[list[str]]:
    """The header and the rows as text."""
    return [table.columns, *([_text(value, digits) for value in row] for row in table.iter_rows())]


def _text(value: object, digits: int) -> str:
    if isinstance(value, list):
        return "; ".join(_text(item, digits) for item in value)
    if isinstance(value, float):
        return f"{value:z.{digits}f}"
    return "" if value is None else " ".join(str(value).split())


def _intervals(table: pl.DataFrame) -> Iterator[tuple[str, str, str]]:
    """``top5_low`` and ``top5_high`` belong to ``top5``; ``low`` and ``high`` to the column before them."""
    floats = {name for name, kind in table.schema.items() if kind.is_float()}
    for before, low in zip(table.columns, table.columns[1:], strict=False):
        name, high = before if low == "low" else low.removesuffix("_low"), low.removesuffix("low") + "high"
        if low.endswith("low") and name != low and {name, low, high} <= floats:
            yield name, low, high


def _with_intervals(table: pl.DataFrame, digits: int) -> pl.DataFrame:
    for name, low, high in list(_intervals(table)):
        texts = ([_text(value, digits) for value in row] for row in table.select(name, low, high).iter_rows())
        joined = [value + f" ({start} to {end})" * bool(start and end) for value, start, end in texts]
        table = table.with_columns(pl.Series(name, joined, pl.String)).drop(low, high)
    if "p" in table and table["p"].dtype.is_float():  # which is never 0
        least = 10**-digits
        shown = [f"< {least:.{digits}f}" if p is not None and p < least else _text(p, digits) for p in table["p"]]
        table = table.with_columns(p=pl.Series(shown, dtype=pl.String))
    return table


def _csv(table: pl.DataFrame) -> str:
    """A spreadsheet would run text that starts like a formula, and needs the byte-order mark to read umlauts."""

    def guarded(column: pl.Series) -> pl.Series:
        if column.dtype.is_nested() or column.dtype in (pl.Object, pl.Binary):
            column = pl.Series(column.name, [_text(value, 17) for value in column.to_list()], pl.String)
        is_text = column.dtype in (pl.String, pl.Categorical, pl.Enum)
        return column.cast(pl.String).str.replace(r"^([\t\r]|\s*[=+\-@])", "'$1") if is_text else column

    table = pl.DataFrame([guarded(column) for column in table])
    table.columns = guarded(pl.Series(table.columns, dtype=pl.String)).to_list()
    return table.write_csv(include_bom=True)


def _plain_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|~&$]", r"\\\g<0>", text)


def _markdown(header: list[str], rows: list[list[str]], numeric: list[bool]) -> str:
    def line(texts: list[str]) -> str:
        return "| " + " | ".join(map(_plain_markdown, texts)) + " |\n"

    rule = "|" + "|".join("---:" if is_number else "---" for is_number in numeric) + "|\n"
    return "".join([line(header), rule, *map(line, rows)])


def _latex(header: list[str], rows: list[list[str]], numeric: list[bool]) -> str:
    escapes = str.maketrans(_LATEX)

    def line(texts: list[str]) -> str:
        signed = (text.replace("-", "−") if own else text for text, own in zip(texts, numeric, strict=True))
        return " & ".join(text.translate(escapes) for text in signed) + " \\\\\n"

    columns = "".join("r" if is_number else "l" for is_number in numeric)
    start = f"% Needs \\usepackage{{booktabs}}\n\\begin{{tabular}}{{{columns}}}\n\\toprule\n"
    return "".join([start, line(header), "\\midrule\n", *map(line, rows), "\\bottomrule\n\\end{tabular}\n"])

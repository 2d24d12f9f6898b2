"""A figure with all that a reader needs to check it. The stored form is described in docs/formats.md."""

import csv
import io
import json
import lzma
import warnings
import zlib
from base64 import b64encode
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from html import escape
from pathlib import Path
from string import Template
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

import polars as pl

from compoundlab.charts.provenance import described
from compoundlab.charts.rendering import (
    DPI,
    SCALE,
    Spec,
    check_figure_path,
    drawable,
    from_svg,
    shown,
    to_svg,
    vega_script,
)
from compoundlab.charts.tables import cells, table_text
from compoundlab.errors import InputError
from compoundlab.storage import FORMAT_VERSIONS, check_replaceable, check_version, write_bytes

ENDING = ".bundle.zip"
MAX_BYTES = 1_000_000_000  # unpacked


@dataclass(frozen=True, eq=False, repr=False)
class Bundle:
    spec: Spec
    provenance: dict[str, Any]
    tables: dict[str, pl.DataFrame]
    stored_svg: str | None = None  # the picture as it was drawn when the bundle was written
    files: tuple[Path, ...] = ()  # that it was read from

    @cached_property
    def svg(self) -> str:
        return to_svg(self.spec)

    @property
    def title(self) -> str:
        return str(self.spec.get("description", ""))

    def render(self, form: str, dpi: int = DPI) -> bytes:
        if form == "html":
            return _page(self, self._packed()).encode(errors="replace")
        scale = self.spec.get("usermeta", {}).get("pixels_per_inch", SCALE)
        return self._packed() if form == "zip" else from_svg(self.svg, form, dpi, scale)

    def export(self, path: str | Path, dpi: int = DPI, bundle: bool = True) -> Path:
        """Write .svg, .pdf, .png or .html, and the bundle beside it; or with .zip, the bundle alone."""
        form, path = check_figure_path(path, dpi), Path(path).expanduser()
        has_bundle = bundle and form != "zip"
        for file in (path, bundle_beside(path))[: 1 + has_bundle]:
            check_replaceable(file, self.files)
        picture = self.render(form, dpi)
        packed = self._packed(picture) if has_bundle else None
        write_bytes(path, picture)
        if packed is not None:
            write_bytes(bundle_beside(path), packed)
        return path

    def __repr__(self) -> str:
        tables = [f"Table: {name}, {len(table):,} rows" for name, table in self.tables.items()]
        return "\n".join([self.title, *tables, *described(self.provenance)])

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return shown(self.spec) | {"text/plain": repr(self)}

    def _packed(self, picture: bytes | None = None) -> bytes:
        texts = {
            "provenance.json": json.dumps(self.provenance, indent=2, ensure_ascii=False, default=str),
            "figure.vl.json": json.dumps(drawable(self.spec), ensure_ascii=False),
            "figure.svg": self.svg,
        }
        files = {name: text.encode(errors="backslashreplace") for name, text in texts.items()}
        for name, table in self.tables.items():
            table.write_parquet(exact := io.BytesIO())
            files |= {f"data/{name}.parquet": exact.getvalue(), f"data/{name}.csv": table_text(table, "csv").encode()}
        header = {"format": "figure", "version": FORMAT_VERSIONS["figure"], "tables": list(self.tables)}
        header["sha256"] = {name: sha256(content).hexdigest() for name, content in files.items()}
        if picture is not None:
            header["picture"] = sha256(picture).hexdigest()
        files = {"bundle.json": json.dumps(header).encode()} | files
        with ZipFile(packed := io.BytesIO(), "w") as archive:
            for name, content in files.items():
                entry = ZipInfo(name)  # without today's date, so that the same figure gives the same file
                entry.external_attr = 0o644 << 16
                archive.writestr(entry, content, ZIP_DEFLATED)
        return packed.getvalue()


def bundle_beside(picture: Path) -> Path:
    """The picture's ending stays in the name, since two formats of one name may hold different figures."""
    return picture.with_name(picture.name + ENDING)


def _has_address(part: Any) -> bool:
    if isinstance(part, dict):
        return any(key in ("url", "href") or _has_address(own) for key, own in part.items())
    return isinstance(part, list) and any(map(_has_address, part))


def _changed_entries(archive: ZipFile, header: dict[str, Any]) -> list[str]:
    """An early bundle has no hashes, but it has each table twice."""
    tables = [f"data/{name}.{form}" for name in header["tables"] for form in ("csv", "parquet")]
    present = {name for name in archive.namelist() if name.startswith("data/") and name.endswith((".csv", ".parquet"))}
    if unlisted := present.symmetric_difference(tables):
        return sorted(unlisted)
    if "sha256" in header:
        names = ("provenance.json", "figure.vl.json", "figure.svg", *tables)
        return [name for name in names if sha256(archive.read(name)).hexdigest() != header["sha256"][name]]
    changed = []
    for text, exact in zip(tables[::2], tables[1::2], strict=True):
        stored, expected = archive.read(text).decode(), table_text(pl.read_parquet(archive.read(exact)), "csv")
        if stored != expected and _values(stored) != _values(expected):
            changed.append(f"{text} or {exact}")
    return changed


def _values(text: str) -> list[list[str]]:
    """The cells of a CSV, however a version of polars writes numbers."""

    def value(cell: str) -> str:
        try:
            return repr(float(cell))
        except ValueError:
            return cell

    return [list(map(value, row)) for row in csv.reader(io.StringIO(text.removeprefix("\ufeff"), newline=""))]


def _check_picture(picture: Path, header: dict[str, Any], svg: bytes) -> None:
    expected = header.get("picture", sha256(svg).hexdigest() if picture.suffix.lower() == ".svg" else None)
    if expected is None:
        warnings.warn(f"The bundle of {picture} doesn't say which picture it was written with.", stacklevel=3)
    elif sha256(picture.read_bytes()).hexdigest() != expected:
        raise InputError(
            f"The picture {picture} and its bundle differ: one was replaced or edited after they were written. "
            f"To open the bundle alone, name {bundle_beside(picture).name}."
        )


def load_figure(path: str | Path) -> Bundle:
    """Open the bundle that was saved beside a figure. One that was changed since is refused.

    Parameters
    ----------
    path : str or Path
        The bundle, or the picture beside it, which must then be the one that it was written with.

    Returns
    -------
    Bundle
        It has the chart's `spec`, its `tables` and its `provenance`, and can `export` the figure again.

    Examples
    --------
    >>> import compoundlab as cl
    >>> path = cl.Plane().save("plane.svg")
    >>> list(cl.load_figure(path).tables)
    ['table']
    """
    given = path = Path(path).expanduser()
    if path.name and bundle_beside(path).is_file():
        path = bundle_beside(path)
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    try:
        with ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
                raise InputError(f"{path} unpacks to more than the limit of {MAX_BYTES / 1e9:g} GB.")
            header, provenance, spec = (
                json.loads(archive.read(f"{name}.json")) for name in ("bundle", "provenance", "figure.vl")
            )
            check_version(path, header, "figure")
            if _has_address(spec):
                raise InputError(f"The chart in {path} refers to other files or addresses, which a bundle may not.")
            if changed := _changed_entries(archive, header):
                raise InputError(
                    f"{path} is damaged or was edited. What differs from the original: {', '.join(changed)}."
                )
            if given != path and given.is_file():
                _check_picture(given, header, archive.read("figure.svg"))
            tables = {name: pl.read_parquet(archive.read(f"data/{name}.parquet")) for name in header["tables"]}
            found = Bundle(
                dict(spec), provenance, tables, archive.read("figure.svg").decode(), (given.absolute(), path.absolute())
            )
            repr(found)  # a damaged provenance shows now
            return found
    except InputError:
        raise
    except (
        BadZipFile,
        zlib.error,
        lzma.LZMAError,
        csv.Error,
        EOFError,
        OSError,
        LookupError,
        ValueError,
        TypeError,
        AttributeError,
        RuntimeError,  # also for what zipfile takes to be encrypted
        pl.exceptions.PolarsError,
    ) as error:
        raise InputError(
            f"{path} is not a figure's bundle, or it is damaged. A bundle's name ends in {ENDING}."
        ) from error


ROWS = 500  # of a table, on the page. The bundle inside it has all.


def _page(found: Bundle, bundle: bytes) -> str:
    template = Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8"))
    return template.substitute(
        title=escape(found.title),
        provenance="".join(f"<li>{escape(line)}</li>" for line in described(found.provenance)),
        python=escape(str(found.provenance.get("python", ""))),
        tables="".join(_table(name, table) for name, table in found.tables.items()),
        bundle=b64encode(bundle).decode(),
        spec=json.dumps(drawable(found.spec)).replace("<", "\\u003c"),
        vega=vega_script(),
        picture=b64encode(found.svg.encode()).decode(),
    )


def _table(name: str, table: pl.DataFrame) -> str:
    header, *rows = cells(table.head(ROWS), 4)
    lines = [("th", header), *(("td", row) for row in rows)]
    body = "".join("<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in row) + "</tr>" for tag, row in lines)
    count = f"the first {ROWS} of " * (len(table) > ROWS) + f"{len(table):,} rows"
    return f"<details><summary>Data: {escape(name)} ({count})</summary><div><table>{body}</table></div></details>"

"""A figure with all that a reader needs to check it. The stored form is described in docs/formats.md."""

import io
import json
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

import polars as pl

from compoundlab.charts.page import page
from compoundlab.charts.provenance import described
from compoundlab.charts.rendering import DPI, SCALE, Spec, check_figure_path, from_svg, shown, to_svg
from compoundlab.charts.tables import table_text
from compoundlab.errors import InputError
from compoundlab.storage import FORMAT_VERSIONS, check_version, write_bytes

ENDING = ".bundle.zip"
MAX_BYTES = 1_000_000_000  # unpacked


@dataclass(frozen=True, eq=False, repr=False)
class Bundle:
    spec: Spec
    provenance: dict[str, Any]
    tables: dict[str, pl.DataFrame]
    stored_svg: str | None = None  # the picture as it was drawn when the bundle was written

    @cached_property
    def svg(self) -> str:
        return to_svg(self.spec)

    @property
    def title(self) -> str:
        return str(self.spec.get("description", ""))

    def render(self, form: str, dpi: int = DPI) -> bytes:
        if form == "html":
            return page(self.title, self.spec, self.provenance, self.tables, self._packed()).encode()
        scale = self.spec.get("usermeta", {}).get("pixels_per_inch", SCALE)
        return self._packed() if form == "zip" else from_svg(self.svg, form, dpi, scale)

    def export(self, path: str | Path, dpi: int = DPI, bundle: bool = True) -> Path:
        """Write .svg, .pdf, .png or .html, and the bundle beside it; or with .zip, the bundle alone."""
        form, path = check_figure_path(path, dpi), Path(path).expanduser()
        picture, packed = self.render(form, dpi), self._packed() if bundle and form != "zip" else None
        write_bytes(path, picture)
        if packed is not None:
            write_bytes(bundle_beside(path), packed)
        return path

    def __repr__(self) -> str:
        tables = [f"Table: {name}, {len(table):,} rows" for name, table in self.tables.items()]
        return "\n".join([self.title, *tables, *described(self.provenance)])

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return shown(self.spec) | {"text/plain": repr(self)}

    def _packed(self) -> bytes:
        header = {"format": "figure", "version": FORMAT_VERSIONS["figure"], "tables": list(self.tables)}
        files: dict[str, str | bytes] = {
            "bundle.json": json.dumps(header),
            "provenance.json": json.dumps(self.provenance, indent=2, ensure_ascii=False, default=str),
            "figure.vl.json": json.dumps(self.spec, ensure_ascii=False),
            "figure.svg": self.svg,
        }
        for name, table in self.tables.items():
            table.write_parquet(exact := io.BytesIO())
            files |= {f"data/{name}.parquet": exact.getvalue(), f"data/{name}.csv": table_text(table, "csv")}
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


def load_figure(path: str | Path) -> Bundle:
    """Open a figure's bundle, given its path or that of the picture beside it."""
    path = Path(path).expanduser()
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
            tables = {name: pl.read_parquet(archive.read(f"data/{name}.parquet")) for name in header["tables"]}
            found = Bundle(dict(spec), provenance, tables, archive.read("figure.svg").decode())
            repr(found)  # a damaged provenance shows now
            return found
    except InputError:
        raise
    except (
        BadZipFile,
        zlib.error,
        LookupError,
        ValueError,
        TypeError,
        AttributeError,
        RecursionError,
        pl.exceptions.PolarsError,
    ) as error:
        raise InputError(
            f"{path} is not a figure's bundle, or it is damaged. A bundle's name ends in {ENDING}."
        ) from error

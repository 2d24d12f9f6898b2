"""Labelled pictures, encoded by a pretrained vision model."""

import io
import re
import warnings
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import polars as pl
import torch
from torch import Tensor

from compoundlab.cache import Part, file_hash, result_step
from compoundlab.errors import InputError
from compoundlab.pretrained import encoding, load_pretrained, model_state
from compoundlab.source import Source, called
from compoundlab.storage import remember_read
from compoundlab.workers import HERE

MODEL = "facebook/dinov2-small"
ENDINGS = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".svg")
BATCH = 32


@dataclass(frozen=True, eq=False, repr=False)
class Pictures:
    table: pl.DataFrame  # word, file
    vectors: Tensor  # one for each row
    model: str
    source: Source | None = None

    def __repr__(self) -> str:
        files, words = (self.table[name].n_unique() for name in ("file", "word"))
        return f"<Pictures: {files:,} of {words:,} words, encoded by {self.model}>"


def encode_pictures(folder: str | Path, labels: pl.DataFrame | None = None, model: str | Path = MODEL) -> Pictures:
    """Turn pictures into vectors, for `fuse`. The model is downloaded on first use.

    Parameters
    ----------
    folder : str or Path
        Each picture is of the word that its subfolder is named after, or else itself: cake_2.jpg.
    labels : DataFrame, optional
        Columns file and word, in place of those names. Files are relative to the folder.
    model : str or Path
        An image encoder on Hugging Face's hub, or a folder.

    Returns
    -------
    Pictures
        With a `table` of words and files, and their `vectors`.

    Examples
    --------
    >>> import compoundlab as cl
    >>> pictures = cl.encode_pictures("my-pictures")  # doctest: +SKIP
    """
    source = called(encode_pictures, locals())
    folder, model = Path(folder).expanduser(), str(model)
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}.")
    if labels is None:
        labels = _named(folder)
    elif not isinstance(labels, pl.DataFrame) or not {"file", "word"} <= set(labels.columns):
        raise InputError("labels is a table with the columns file and word.")
    table = labels.select(pl.col("word", "file").cast(str)).drop_nulls().unique(maintain_order=True)
    if table.is_empty():
        raise InputError(f"{folder} has no pictures ({', '.join(ENDINGS)}).")
    names = table["file"].unique().sort()
    files = [Path(remember_read(folder / name)) for name in names]
    if missing := [file for file in files if not file.is_file()]:
        raise InputError(f"There is no picture {missing[0]}.")
    step = result_step("pictures", [(file.suffix, file_hash(file)) for file in files], model_state(model))
    step.make_room()
    batches = [files[first : first + BATCH] for first in range(0, len(files), BATCH)]
    parts = step.each("Encoding pictures", len(batches), lambda number: partial(_encode, batches[number], model), HERE)
    vectors = np.concatenate([part["vectors"] for part in parts])
    return Pictures(table, torch.from_numpy(vectors[names.search_sorted(table["file"]).to_numpy()]), model, source)


def _named(folder: Path) -> pl.DataFrame:
    found = (file.relative_to(folder) for file in sorted(folder.rglob("*")) if file.suffix.lower() in ENDINGS)
    rows = [
        (file.parent.name or re.sub(r"[\s_-]*\(?\d+\)?$", "", file.stem), file.as_posix())
        for file in found
        if not any(part.startswith(".") for part in file.parts)
    ]
    return pl.DataFrame(rows, {"word": str, "file": str}, orient="row")


def _encode(files: list[Path], name: str) -> Part:
    model, processor = load_pretrained(name, "AutoImageProcessor")
    pixels = processor([_opened(file) for file in files], return_tensors="pt")["pixel_values"].to(model.device)
    with encoding(model):
        states = getattr(model, "vision_model", model)(pixel_values=pixels).last_hidden_state.float()
    # A convolutional network gives a map, and a transformer sums the picture up in its first token.
    return {"vectors": (states.mean((2, 3)) if states.ndim == 4 else states[:, 0]).cpu().numpy()}


def _without_links(file: Path) -> str:
    """The SVG without its references to other files and addresses, which the renderer would fetch."""
    root, dropped = ElementTree.parse(file).getroot(), 0
    for element in root.iter():
        for name, value in element.items():
            if name.rpartition("}")[2] == "href" and not value.startswith(("#", "data:")):
                del element.attrib[name]
                dropped += element.tag.rpartition("}")[2] != "a"
    if dropped:
        warnings.warn(f"{file} is drawn without what it links to ({dropped:,}). Embed that in it.", stacklevel=2)
    return ElementTree.tostring(root, encoding="unicode")


def _opened(file: Path) -> Any:
    """Upright, and on a white square, since the model would cut off the sides."""
    import vl_convert
    from PIL import Image, ImageOps

    try:
        is_svg = file.suffix.lower() == ".svg"
        with Image.open(io.BytesIO(vl_convert.svg_to_png(_without_links(file), 3)) if is_svg else file) as opened:
            opened.draft("RGB", (512, 512))
            picture = ImageOps.pad(ImageOps.exif_transpose(opened).convert("RGBA"), (256, 256), color=(0, 0, 0, 0))
    except (OSError, ValueError, ElementTree.ParseError, Image.DecompressionBombError) as error:
        raise InputError(f"{file} can't be read as a picture: {error}") from error
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")

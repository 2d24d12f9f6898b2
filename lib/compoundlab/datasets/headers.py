"""Which of a table's first rows names its columns, and which columns hold the words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain

from compoundlab.datasets.column_types import MARKS, MISSING, number_pattern
from compoundlab.datasets.delimited import Row
from compoundlab.errors import InputError, check_choice
from compoundlab.words.spelling import pieces
from compoundlab.words.tables import COLUMNS

Columns = Mapping[str, str | int]
ADVICE = (
    "Name two columns “modifier” and “head”, or one “compound”. Or say which they are: "
    "columns={'modifier': …, 'head': …} takes their names, or without a header their numbers."
)
_NAMES = {
    "modifier": "modifier w1 modifier1(|modifier2)",
    "head": "head w2",
    "compound": "compound",
}
_OTHER_NAMES = {  # each counts where the name above is missing
    "modifier": "mod word1 noun1 firstword firstnoun erstglied vorderglied bestimmungswort modifikator",
    "head": "word2 noun2 secondword secondnoun zweitglied hinterglied letztglied grundwort kopf",
    "compound": "compounds kompositum komposita",
}


def check_columns(columns: Columns | None) -> Columns:
    if not isinstance(columns := columns or {}, Mapping):
        raise InputError("columns is a dict such as {'modifier': 'Word 1', 'head': 'Word 2'}.")
    for role in columns:
        check_choice("key of columns", role, COLUMNS)
    if len({_plain(str(name)) for name in columns.values()}) < len(columns):
        raise InputError(f"columns names one column twice: {dict(columns)}.")
    return columns


def roles(cells: Sequence[str], columns: Columns) -> dict[str, list[int]]:
    """Where these cells name modifier, head and compound. Nothing, if they are no header."""
    plain = list(map(_plain, cells))
    found = {
        role: [at for at, cell in enumerate(cells) if cell == name]
        or [at for at, cell in enumerate(plain) if cell == _plain(str(name))]
        for role, name in columns.items()
    }
    if not all(found.values()):
        return {}
    for known in (_NAMES, _OTHER_NAMES):
        taken = {at for places in found.values() for at in places}
        for role in [role for role in COLUMNS if role not in found]:
            if places := [at for at, cell in enumerate(plain) if cell in known[role].split() and at not in taken]:
                found[role] = places
    if {"modifier", "head"} <= set(found):
        return found
    return {"compound": found["compound"]} if "compound" in found else {}


def header_at(top: Sequence[Row], columns: Columns) -> int | None:
    if _are_places(top, columns):
        return None
    named = {at: len(found) for at, (_, cells) in enumerate(top) if (found := roles(cells, columns))}
    with_parts = (at for at, count in named.items() if count > 1)
    # Within a list of pairs, "prison, compound" is one more.
    others = (at for at in named if columns or not at or not all(_fits(cells) for _, cells in top[: at + 2]))
    return next(chain(with_parts, others), None)


def names_of(cells: Sequence[str], columns: Columns, where: str) -> list[str]:
    """A header's names. A column that has the name of one in ``columns`` makes way, as ``given_`` and that name."""
    names = [f"given_{cell}" if cell in COLUMNS else " ".join(cell.split()) for cell in cells]
    for role, places in roles(cells, columns).items():
        for at in places:
            names[at] = role
    if repeated := [name for name, count in Counter(names).items() if name and count > 1]:
        advice = ADVICE if repeated[0] in COLUMNS else "Rename one."
        raise InputError(f"{where} has more than one {repeated[0]} column: {', '.join(cells)}. {advice}")
    return names


def names_without_header(top: Sequence[Row], columns: Columns, where: str, notes: list[str]) -> list[str]:
    """Modifier, head and compound in that order, as in Dima's sets, unless ``columns`` gives their numbers."""
    (line, first), *others = top
    is_unlike = len(shapes := {_shape(cells) for _, cells in others}) == 1 and _shape(first) not in shapes
    note = (
        f"It has no header that is known, so line {line} is read as a compound: {' '.join(first).strip()}. "
        "If it is a header, pass its names in columns=."
    )
    if _are_places(top, columns):
        lacks_numbers = others and not any(map(is_number, first)) and any(map(is_number, others[0][1]))
        notes += [note] * bool(is_unlike or lacks_numbers or roles(first, {}))
        places = {int(number): role for role, number in columns.items()}
        if not all(1 <= number <= max(len(cells) for _, cells in top) for number in places):
            raise InputError(f"{where} has no columns of the numbers {list(places)}. The first is 1.")
        return [places.get(number, "") for number in range(1, max(places) + 1)]
    if columns:
        widest = max((cells for _, cells in top), key=lambda cells: sum(map(bool, cells)))
        raise InputError(
            f"{where} has no header with {' and '.join(map(repr, columns.values()))} that gives both modifier and "
            f"head, or the compound. Its columns: {', '.join(filter(None, widest))}."
        )
    is_list = not any(any(cells[1:]) for _, cells in top)
    if (is_unlike and not any(first[2:])) or not (is_list or all(_fits(cells) for _, cells in top[:2])):
        raise InputError(
            f"{where}, line {line} is not a header with modifier and head, nor clearly a row of modifier, head and "
            f"compound in that order: {', '.join(filter(None, first))}. {ADVICE}"
        )
    if not any(first[2:]):  # a compound in the third cell proves that it is a row
        notes.append(note)
    return ["compound"] if is_list else list(COLUMNS)


def descriptions(names: Sequence[str], rows: Sequence[Row]) -> int:
    """How many of the rows below the header describe the columns, as in a survey's export."""
    columns = ([cells[at] for _, cells in rows[1:] if at < len(cells) and cells[at]] for at in range(len(names)))
    numeric = [at for at, own in enumerate(columns) if any(map(is_number, own)) and all(map(_is_value, own[1:]))]
    for count, (_, cells) in enumerate(rows[:2]):
        record = dict(zip(names, cells, strict=False))
        above = [cells[at] for at in numeric if at < len(cells) and cells[at]]
        parts = [record[side] for side in COLUMNS[:2] if record.get(side)]
        is_prose = all(" " in part for part in parts) if parts else len(pieces(record.get("compound", ""))) > 2
        is_question = any(re.search(r"\w \w.*\?$", cell) for cell in above)
        is_words = bool(above) and not any(map(_is_value, above)) and (is_prose or is_question)
        if not (is_words or len(roles(cells, {})) > 1 or all(cell[:2] == '{"' for cell in cells if cell)):
            return count
    return len(rows[:2])


def is_number(cell: str) -> bool:
    return any(re.match(number_pattern(mark), cell) for mark in MARKS)


def _is_value(cell: str) -> bool:
    return cell in MISSING or is_number(cell)


def _are_places(top: Sequence[Row], columns: Columns) -> bool:
    are_numbers = bool(columns) and all(str(name).isdecimal() for name in columns.values())
    return are_numbers and not (top and all(name in top[0][1] for name in columns.values()))


def _plain(cell: str) -> str:
    return re.sub(r"[\s_.\ufeff]", "", unicodedata.normalize("NFC", cell)).lower()


def _fits(cells: Sequence[str]) -> bool:
    head, compound, *_ = (cell.casefold() for cell in (*cells[1:], "", ""))
    return any(map(str.isalpha, head)) and (not compound or head[:2] in compound)


def _shape(cells: Sequence[str]) -> tuple[bool, ...]:
    """What sets a header apart from the words below it: capitals, digits or spaces in all its cells."""
    filled = list(filter(None, cells))
    return all(cell[0].isupper() for cell in filled), *(
        all(re.search(sign, cell) for cell in filled) for sign in (r"\d", r"[\s_-]")
    )

"""Refusing a file whose start shows another format than its ending. Tags and ids would pass for words."""

import csv
import re

from compoundlab.corpus.passages import File
from compoundlab.errors import InputError

START = 5000  # characters that are looked at
_TAG = re.compile(r"<[/?!]?[A-Za-z][^<>\t]*>")
_WORD_CLASS = r"(?:[A-Z][A-Z\d$+-]{1,9}|[NVA]|\$?[.,:(])(?::\w+)?"
_TOKEN = re.compile(rf"\S+(\t\S+){{2}}(\t.*)?|\S+\t\S+|(\S+ +){{1,3}}{_WORD_CLASS}( +\S+){{0,2}}")
_CONLL = re.compile(r"\d+([-.]\d+)?((\t[^\t]+){9}|( +\S+){5} +[\d_]+( +\S+){3})")
_NUMBERED = re.compile(r"\d+ *\t[^\t]* [^\t]*")
_NAME = re.compile(r"[^\W\d][\w.:-]*( [\w.:-]+)?|")


def check_format(start: str, file: File) -> None:
    if "\0" in start:
        raise UnicodeError("text has no null characters")
    if not file.is_stated and (found := _other_format(start, file)):
        kind, advice = found
        raise InputError(f'{file.path} seems to {kind}. {advice} If it is not, give format="{file.format}".')


def _other_format(start: str, file: File) -> tuple[str, str] | None:
    def give(format: str) -> str:
        return f'Give its format: format="{format}".'

    def mostly(pattern: re.Pattern[str]) -> bool:
        return sum(bool(pattern.fullmatch(line)) for line in lines) > 0.7 * len(lines)

    start = start.lstrip()
    lines = [line for line in map(str.strip, start.split("\n")) if line and line[0] != "#" and not _TAG.fullmatch(line)]
    if mostly(_CONLL):
        return "be CoNLL-U", give("conllu")
    has_tabs = sum("\t" in line for line in lines) > len(lines) / 2
    is_even = len({len(line.split()) for line in lines[:-1]}) == 1 and len(set(lines)) > 2 and not start.isupper()
    is_long = len(lines) > 2 or "\t" in start
    if (has_tabs or is_even) and is_long and mostly(_TOKEN) and not _is_table(lines, needs_text=True):
        return "have one token a line", give("vertical")
    if re.match(r"<doc id=[^\n]* url=[^\n]*>\s*\n", start):
        return "be from WikiExtractor", give("wikiextractor")
    if file.format == "xml":
        return None
    words, ends = len(start.split()), len(re.findall(r"</[A-Za-z][\w:.-]*>", start))
    if re.match(r"<[?!]\w|<\w[\w:.-]*(\s+[\w:]+=|>\s*<(?!unk))", start) or ends > (
        0 if start[:1] == "<" else 2 + words / 50
    ):
        return "be XML or HTML", give("xml")
    if re.match(r'(\[\s*)?\{\s*"|\[\s*"[^"\n]*"\s*,\s*"', start):
        return "be JSON", 'If it has a record a line, give its format: format="jsonl".'
    if start.startswith(("%PDF-", "{\\rtf")):
        return "be PDF or RTF", "Save it as plain text."
    if len(re.findall(r"\S(?:/[A-Za-z]{2,4}|[/_|][A-Z][A-Z\d$]{1,5})(?:[/_|]\S+)?(?!\S)", start)) > max(words / 2, 2):
        return "have words as word/tag", "Write it as a vertical file, a token a line."
    if mostly(_NUMBERED):
        return "have numbered sentences, as the Leipzig corpora do", give("leipzig")
    if _is_table(lines) or has_tabs and mostly(re.compile(r"([^\t ]*\d[^\t ]*\t)+.*")):
        return "be a table", 'Give its format, format="csv", and if need be its text_field.'
    return None


def _is_table(lines: list[str], needs_text: bool = False) -> bool:
    """Whether the first line is a header: it names a column text, or short names stand above cells with spaces."""
    for divider in ",;\t|" if len(lines) > 1 else "":
        header, *rows = (next(csv.reader([line], delimiter=divider)) for line in lines[:6])
        if len(header) > 1 and all(map(_NAME.fullmatch, header)):
            is_even = all(len(row) == len(header) and any(cell.count(" ") > 1 for cell in row) for row in rows[:3])
            if ("text" in map(str.lower, header) and len(rows[0]) > 1 and " " in lines[1]) or (
                is_even and not needs_text
            ):
                return True
    return False

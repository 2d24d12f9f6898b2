"""Tagged text as a table of tokens: from CoNLL-U, from vertical files, or by a spaCy pipeline."""

import re
from functools import cache
from typing import Any

import polars as pl

from compoundlab.corpus.passages import Passage
from compoundlab.corpus.typesetting import plain_letters
from compoundlab.errors import InputError

# The form has a space before it if the text has. The governor is given by its distance, and a root's is 0.
SCHEMA = {"form": str, "lemma": str, "tag": str, "relation": str, "governor": int, "starts_line": bool}
# Universal Dependencies, the Penn Treebank with TreeTagger's variants, STTS, CLAWS, and TreeTagger's Romance tags.
_TAGS = {
    "name": r"PROPN|NNPS?$|NPS?$|NP\d|NPR|NE$|NAM",
    "noun": r"NOUN|NN|NOM|NC$|N$|SUBST",
    "verb": r"VERB|V[BVHDAM]|VER|VL|V$",
    "adjective": r"ADJ|JJ|AJ|A$",
    "adverb": r"ADV|RB|AV0|RR",
}
_OTHER_TAGS = r"DET|DT|AT[01]?$|ART|IN$|II|ADP|APP|PRP|PRO|PP|PR[EF]|CC|KO[NU]|CD|CARD|NUM|AUX|SENT|PUN|\$"
_ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'"}


def word_class(tag: pl.Expr) -> pl.Expr:
    known = (pl.when(tag.str.contains(f"(?i)^({tags})")).then(pl.lit(name)) for name, tags in _TAGS.items())
    return pl.coalesce(*known, pl.when(tag.is_not_null()).then(pl.lit("other")))


def read_conllu(passage: Passage) -> pl.DataFrame:
    line, first = pl.col("line"), pl.col("fields").list.get(0, null_on_oob=True)
    rows = _lines(passage).filter((line != "") & ~line.str.starts_with("#"))
    is_token = (pl.col("fields").list.len() == 10) & first.str.contains(r"^\d{1,9}([-.]\d+)?$")
    cause = 'is not a CoNLL-U token, which has a number and nine more columns. For others, give format="vertical"'
    _refuse(rows.filter(~is_token), passage, cause)
    rows = rows.filter(~first.str.contains("[-.]"))  # ranges and empty nodes repeat the words

    def field(at: int) -> pl.Expr:
        return pl.col("fields").list.get(at).replace("_", None)

    number, governor = first.cast(int), field(6).cast(int, strict=False)
    starts = number == 1
    _refuse(rows.filter(~starts & number.ne_missing(number.shift() + 1)), passage, "doesn't follow the token before it")
    is_outside = ~governor.is_between(0, pl.len().over("sentence")).fill_null(field(6).is_null())
    outside = rows.with_columns(sentence=starts.cum_sum()).filter(is_outside)
    _refuse(outside, passage, "names a head that its sentence doesn't have")
    is_glued = field(9).str.contains("SpaceAfter=No").shift().fill_null(False) & ~starts
    return rows.select(
        "number",
        form=_spaced(field(1).fill_null("_"), is_glued),
        lemma=field(2),
        tag=pl.coalesce(field(3), field(4)),
        relation=field(7),
        governor=pl.when(governor > 0).then(governor - number).otherwise(0),
        starts_line=starts,
    )


def read_vertical(passage: Passage) -> pl.DataFrame:
    """The first column that isn't all numbers is the word. Tag and lemma are told apart by their content."""
    line, fields = pl.col("line"), pl.col("fields")
    is_markup = (line == "") | line.str.contains(r"^\s*<[^\t ][^\t]*>$|^-DOCSTART-|^# [^\t]* = [^\t]*$")
    is_break = (line == "") | line.str.contains(r"^\s*</?(s|p|text|doc)\b[^\t]*>$")
    rows = (
        _lines(passage, _ENTITIES)
        .with_columns(breaks=is_break.cum_sum(), is_glued=line.str.contains("^<g ?/>").shift(fill_value=False))
        .filter(~is_markup)
    )
    _refuse(
        rows.filter(fields.list.len() < 2), passage, "has no tag. A vertical file has word, tag and lemma between tabs"
    )
    columns = [fields.list.get(at, null_on_oob=True) for at in range(8)]
    while (
        len(columns) > 3 and len(rows) and rows.select(columns[0].str.contains(r"^\d+$").all(ignore_nulls=False)).item()
    ):
        columns.pop(0)  # the numbers of the text and the token
    form = columns.pop(0).fill_null("0")
    ends = form.is_in([".", "!", "?"]) | pl.any_horizontal(column.is_in(["SENT", "$."]) for column in columns[:2])
    start, known = form.str.head(2).str.to_lowercase(), f"(?i)^({'|'.join([*_TAGS.values(), _OTHER_TAGS])})"
    lemma, share = _likeliest(rows, columns, lambda column: column.str.head(2).str.to_lowercase() == start)
    others = [column for column in columns if column is not lemma or share <= 0.5]
    tag, _ = _likeliest(rows, others, lambda column: column.str.contains(known))
    lemma = lemma.str.replace(r"(.)\|.*$", "$1") if share > 0.5 else pl.lit(None, pl.String)
    if (rows.select(lemma.str.contains(r".-[a-z]$").mean()).item() or 0) > 0.5:  # Sketch Engine's oil-n
        lemma = lemma.str.replace(r"-[a-z]$", "")
    return rows.select(
        "number",
        form=_spaced(form, pl.col("is_glued") | form.str.contains(r"^([.,;:!?)]|['’]s|n['’]t)$")),
        lemma=pl.when(~lemma.str.contains(r"^([<(]unknown[>)]|@\w+@|_|)$")).then(lemma),
        tag=tag,
        relation=pl.lit(None, pl.String),
        governor=pl.lit(0, pl.Int64),
        starts_line=pl.col("breaks").ne_missing(pl.col("breaks").shift())
        | (ends & ("</s>" not in passage.text)).shift().fill_null(False),
    )


def _likeliest(rows: pl.DataFrame, columns: list[pl.Expr], fits: Any) -> tuple[pl.Expr, float]:
    shares = [rows.head(5000).select(fits(column).fill_null(False).mean()).item() or 0 for column in columns]
    return columns[shares.index(max(shares))], max(shares)


def tag_text(passages: list[Passage], tagger: str, parse: bool) -> list[pl.DataFrame]:
    lines = [
        (" ".join(words), at)
        for at, passage in enumerate(passages)
        for line in plain_letters(pl.Series([passage.text])).item().split("\n")
        if (words := line.split())
    ]
    rows: list[list[tuple[Any, ...]]] = [[] for _ in passages]
    for doc, at in _pipeline(tagger, parse).pipe(lines, as_tuples=True, batch_size=64):
        space = " "
        for t in doc:
            rows[at].append(
                (space + t.text, t.lemma_ or None, t.pos_ or t.tag_ or None, t.dep_ or None, t.head.i - t.i, not t.i)
            )
            space = t.whitespace_
    return [pl.DataFrame(tokens, SCHEMA, orient="row") for tokens in rows]


@cache
def _pipeline(name: str, parse: bool) -> Any:
    try:
        import spacy

        pipeline = spacy.load(name, exclude=["ner"] if parse else ["ner", "parser"])
    except (ImportError, OSError) as error:
        install = f" Install it with: pip install spacy && python -m spacy download {name}"
        raise InputError(
            f"The spaCy pipeline {name} can't be loaded." + install * bool(re.fullmatch(r"\w+", name))
        ) from error
    if parse and "parser" not in pipeline.pipe_names:
        raise InputError(f"The spaCy pipeline {name} has no parser.")
    return pipeline


def _lines(passage: Passage, entities: dict[str, str] | None = None) -> pl.DataFrame:
    """Columns stand between tabs or, in a text without any, between spaces."""
    lines = pl.DataFrame({"line": passage.text.split("\n")}).with_row_index("number", passage.line)
    line = pl.col("line").str.strip_chars_end()
    text = line.str.replace_many(entities) if entities and "&" in passage.text else line
    if "\t" not in passage.text:
        return lines.with_columns(line, fields=text.str.extract_all("[^ ]+"))
    return lines.with_columns(line, fields=text.str.split("\t").list.eval(pl.element().str.strip_chars()))


def _spaced(form: pl.Expr, is_glued: pl.Expr) -> pl.Expr:
    return pl.when(is_glued).then(form).otherwise(" " + form)


def _refuse(bad: pl.DataFrame, passage: Passage, cause: str) -> None:
    if len(bad):
        raise InputError(f"{passage.file.path}, line {bad['number'][0]} {cause}.")

"""The text of each gold set as a table. Ratings rise with compositionality, on the set's own scale."""

import io
import json
import re
from collections.abc import Sequence

import polars as pl

from compoundlab.datasets.column_types import typed
from compoundlab.words.tables import check_table

_BEFORE_ITS_NOUN = (
    "^(alt[oa]|baix[oa]|bo[am]|curto|livre|longa|má|maus?|nov[oa]|primeir[oa]s?|pronto|puro|quinta|segund[oa]s?|sexto|"
    "terceir[oa]|velho)$"
)
PARTS = ("train", "dev", "test")
_LINKS = ("s", "es", "n", "en", "e", "er", "ns", "ens")
_OSEAGHDHA = ("ABOUT", "ACTOR", "BE", "HAVE", "IN", "INST")


def reddy(text: str) -> pl.DataFrame:
    rows = [re.sub(r"-[a-z]\b", "", line).split() for line in text.splitlines()[1:]]
    scores = [f"{side}_{name}" for side in ("modifier", "head", "compound") for name in ("rating", "sd")]
    table = pl.DataFrame([row[:8] for row in rows], ["modifier", "head", *scores], orient="row")
    return check_table(table.with_columns(pl.col(scores).cast(float)))


def cordeiro(*texts: str) -> pl.DataFrame:
    tables = (
        pl.read_csv(io.StringIO(text), separator="\t", quote_char=None, infer_schema=False).select(
            modifier=pl.col("compound_lemma").str.split("_").list.first(),
            head=pl.col("compound_lemma").str.split("_").list.last(),
            modifier_rating=pl.col("avgModifier").cast(float),
            modifier_sd=pl.col("stdevModifier").cast(float),
            head_rating=pl.col("avgHead").cast(float),
            head_sd=pl.col("stdevHead").cast(float),
            compound_rating=pl.col("compositionality").cast(float),
            compound_sd=pl.col("stdevHeadModifier").cast(float),
        )
        for text in texts
    )
    return check_table(pl.concat(tables))


def the_280(first: str, *others: str) -> pl.DataFrame:
    return pl.concat([reddy(first), cordeiro(*others)])


def nctti_synonyms(text: str) -> pl.DataFrame:
    """What people gave for each of the 280, alone or in a sentence, other than one of its own words."""
    table = pl.read_csv(io.StringIO(text), separator="\t", infer_schema=False)
    words = pl.col("compound").str.to_lowercase().str.split(" ")
    given = pl.concat_str(pl.col("^Synonyms.*$"), separator=";", ignore_nulls=True).str.to_lowercase().str.split(";")
    given = given.list.eval(pl.element().str.strip_chars().filter(pl.element().str.contains(r"\w")))
    return check_table(
        table.select(
            modifier=words.list.first(), head=words.list.last(), synonyms=given.list.set_difference(words).list.sort()
        )
    )


def nctti_ratings(text: str) -> pl.DataFrame:
    """The ratings of the compounds out of context. The head comes first, except after one of a few adjectives."""
    table = pl.read_csv(io.StringIO(text), separator="\t", infer_schema=False)
    words = pl.col("compound").str.extract_all(r"[^\s-]+")
    first, last = words.list.first(), words.list.last()
    is_before = first.str.contains(_BEFORE_ITS_NOUN)
    head, modifier = pl.when(is_before).then(last).otherwise(first), pl.when(is_before).then(first).otherwise(last)
    return check_table(
        table.select(
            modifier=modifier,
            head=head,
            compound="compound",
            compound_rating=pl.col("CompType").cast(float),
            language=pl.lit("pt"),
        )
    )


def nctti(*texts: str) -> pl.DataFrame:
    """Ratings of a compound in a sentence, from 0 to 5. A sentence that the files only point to is left out."""
    parts = []
    for language, ratings, sentences in zip(("en", "pt"), texts[::2], texts[1::2], strict=True):
        rated = pl.read_csv(io.StringIO(ratings), separator="\t", infer_schema=False)
        rows = pl.read_csv(io.StringIO(sentences), infer_schema=False).join(rated, "compound", maintain_order="left")
        parts += [
            rows.select(
                "compound", sentence=f"sentence{n}", rating=pl.col(f"MeanS{n}").cast(float), language=pl.lit(language)
            )
            for n in (1, 2, 3)
        ]
    table = pl.concat(parts).filter(~pl.col("sentence").str.contains(r"^sent\d:"))
    return table.sort("language", "compound", maintain_order=True)


def semeval2022(train: str, dev: str, labels: str) -> pl.DataFrame:
    """The zero-shot training part and the dev part, which share no compound. A proper name counts as literal."""
    first, second, gold = (pl.read_csv(io.StringIO(text), infer_schema=False) for text in (train, dev, labels))
    parts = {"train": first, "dev": second.join(gold["ID", "Label"], "ID", maintain_order="left")}
    columns = {"literal": pl.col("Label") == "1", "language": pl.col("Language").str.to_lowercase()}
    return pl.concat(
        table.select(compound="MWE", sentence="Target", **columns, part=pl.lit(name)) for name, table in parts.items()
    )


def farahmand(text: str) -> pl.DataFrame:
    """A judge's column is 1 if they found the compound compositional, and the rating is the mean of the four."""
    rows = [(*words.split(), *(1 - int(vote) for vote in votes)) for words, *votes in _rows(text, ",")]
    judges = [f"judge_{number}" for number in range(1, 5)]
    table = pl.DataFrame(rows, ["modifier", "head", *judges], orient="row")
    return check_table(table.select("modifier", "head", pl.mean_horizontal(judges).alias("compound_rating"), *judges))


def ladec(text: str) -> pl.DataFrame:
    """The rightly parsed compounds, rated from 0 to 100, and all other columns under LADEC's names."""
    table = pl.read_csv(io.StringIO(text), infer_schema=False).filter(correctParse="yes")
    ratings = {"modifier_rating": "ratingC1", "head_rating": "ratingC2", "compound_rating": "ratingcmp"}
    others = table.drop("c1", "c2", "stim", "isPlural", *ratings.values())
    ours = table.select(
        modifier="c1",
        head="c2",
        compound="stim",
        **{name: pl.col(column).cast(float) for name, column in ratings.items()},
        is_plural=pl.col("isPlural") == "1",
    )
    return ours.hstack(others.with_columns(typed(others, ".", None, [])))


def brysbaert(text: str) -> pl.DataFrame:
    """From 1 (abstract) to 5."""
    rows = [(word, float(mean)) for word, _, mean, *_ in _rows(text)[1:]]
    return pl.DataFrame(rows, ["word", "concreteness"], orient="row")


def tratz(*texts: str) -> pl.DataFrame:
    return check_table(_in_parts(texts, "modifier", "head", "relation"))


def oseaghdha(indices: str, *texts: str) -> pl.DataFrame:
    words = {number: word for word, number in _rows(indices, " ")}
    table = _in_parts([text.replace(" ", "\t") for text in texts], "modifier", "head", "relation")
    relation = pl.col("relation").cast(int).replace_strict(dict(enumerate(_OSEAGHDHA)))
    return check_table(table.with_columns(pl.col("modifier", "head").replace_strict(words), relation))


def fares(text: str) -> pl.DataFrame:
    rows = [(*words.rsplit(" ", 1), *labels) for words, *labels in _rows(text)]
    return check_table(pl.DataFrame(rows, ["modifier", "head", "nombank", "pcedt"], orient="row"))


def word_pairs(*texts: str) -> pl.DataFrame:
    return _in_parts(texts, "x", "y", "relation")


def compound_list(*texts: str) -> pl.DataFrame:
    return check_table(_in_parts(texts, "modifier", "head"))


def paraphrases(*texts: str) -> pl.DataFrame:
    records = [(json.loads(line), part) for text, part in zip(texts, PARTS, strict=True) for line in text.splitlines()]
    rows = [(*record["compound"].rsplit(" ", 1), record["paraphrases"], part) for record, part in records]
    return check_table(pl.DataFrame(rows, ["modifier", "head", "paraphrases", "part"], orient="row"))


def properties(*texts: str) -> pl.DataFrame:
    return _in_parts(texts, "word", "holds").with_columns(pl.col("holds") == "True")


def semeval(*texts: str) -> pl.DataFrame:
    """A few paraphrases have tabs inside, and are then in quotes."""
    rows = [
        (modifier, head, " ".join(" ".join(words).strip('"').split()), int(count), part)
        for text, part in zip(texts, ("train", "test"), strict=True)
        for modifier, head, *words, count in _rows(text)
    ]
    return check_table(pl.DataFrame(rows, ["modifier", "head", "paraphrase", "count", "part"], orient="row"))


def _rows(text: str, separator: str = "\t") -> list[list[str]]:
    return [line.split(separator) for line in text.splitlines() if line.strip()]


def _in_parts(texts: Sequence[str], *columns: str) -> pl.DataFrame:
    rows = [(*row, part) for text, part in zip(texts, PARTS, strict=True) for row in _rows(text)]
    return pl.DataFrame(rows, [*columns, "part"], orient="row")


def mitchell_lapata(text: str) -> pl.DataFrame:
    """One row a judgement of two noun-noun compounds, from 1 (unlike) to 7."""
    table = pl.read_csv(io.StringIO(text), separator=" ").filter(type="compoundnouns")
    words = {"modifier_1": "s1lemma1", "head_1": "s1lemma2", "modifier_2": "s2lemma1", "head_2": "s2lemma2"}
    return table.select("participant", **words, rating="rating")


def gecodb(text: str) -> pl.DataFrame:
    """In ``huhn_+=er_käfig``, + adds letters, - drops them and = is an umlaut."""
    rows = []
    for line in text.splitlines():
        modifier, *changes, head = line.split("\t")[0].split("_")
        form = modifier
        for change in changes:
            if "=" in change:
                form = _with_umlaut(form)
            form = form.removesuffix(change[1:]) if change[0] == "-" else form + change.lstrip("+=")
        rows.append((modifier.capitalize(), head.capitalize(), (form + head).capitalize()))
    return pl.DataFrame(rows, ["modifier", "head", "compound"], orient="row")


def _with_umlaut(word: str) -> str:
    at = max(word.rfind(vowel) for vowel in "aou")
    at -= word[at - 1 : at + 1] == "au"
    return word if at < 0 else word[:at] + "äöü"["aou".index(word[at])] + word[at + 1 :]


def wikidata_de(text: str) -> pl.DataFrame:
    """The rows whose parts, linking elements aside, are two nouns."""
    rows = []
    for word, *parts in (line.split("\t") for line in text.splitlines()):
        nouns = [part for at, part in enumerate(parts) if not (part in _LINKS and 0 < at < len(parts) - 1)]
        if len(nouns) == 2 and all(noun[:1].isupper() for noun in (word, *nouns)):
            rows.append((*nouns, word))
    return pl.DataFrame(rows, ["modifier", "head", "compound"], orient="row")

"""German text as lemmas. Its compounds are single words already, but each is spread over several forms."""

from pathlib import Path

import polars as pl

from compoundlab.corpus.preparing import Tally, batches, write_sentences
from compoundlab.datasets.german.lexicon import embedded_lexicon
from compoundlab.datasets.german.splitting import noun_lemma

_TOKEN = r"\p{L}[\p{L}\p{M}]*(?:-\p{L}[\p{L}\p{M}]*)*|\p{N}[\p{L}\p{N}]*(?:[.,]\p{N}+)*|[.!?:]"
# A capital doesn't tell a noun from a name, but an article or a declined adjective before it mostly does.
_BEFORE_NOUN = r"^(d(er|ie|as|es|em|en)|ein|kein|sein|ihr|[iav]o?m|zu[mr]|beim|ins|\p{Ll}{2,}e[mnrs]?)$"


def tokenise(lines: list[str]) -> pl.DataFrame:
    """One row a token: line, token, initial (in its sentence), named (not after an article or adjective)."""
    token = pl.col("token")
    before = pl.when(pl.col("line") == pl.col("line").shift()).then(token.shift())
    opens = token.is_in([".", "!", "?", ":"])
    return (
        pl.DataFrame({"text": lines}, schema={"text": pl.String})
        .with_row_index("line")
        .select("line", token=pl.col("text").str.normalize("NFC").str.replace_all("\xad", "").str.extract_all(_TOKEN))
        .explode("token", empty_as_null=False)
        .drop_nulls()
        .with_columns(
            initial=before.is_null() | opens.shift(fill_value=True),
            named=~before.str.to_lowercase().str.contains(_BEFORE_NOUN).fill_null(False),
        )
        .filter(~opens)
    )


def lemmas(token: str) -> list[str]:
    """What a token becomes. A hyphen divides it, unless the whole is a word: *E-Mail*, *Fußball-Verein*."""
    lexicon = embedded_lexicon()
    if not token[0].isalpha():
        return ["0"]
    if "-" in token:
        whole = next((form for form in (token, token.replace("-", "")) if form.lower() in lexicon.nouns), None)
        if whole and token[0].isupper():
            return [noun_lemma(whole)]
        return [lemma for part in token.split("-") for lemma in lemmas(part)]
    if token.istitle():
        return [noun_lemma(token)]
    row = lexicon.forms["verb"].get(token, lexicon.forms["adjective"].get(token))
    return [token if row is None else lexicon[row].lemma]


def write_lemmas(files: list[Path], text: Path) -> pl.DataFrame:
    """Write the corpus as lemmas, and count them: word, occurrences, named."""
    seen = Tally("initial")
    for lines in batches(files, "Finding words"):
        seen.add(tokenise(lines).rename({"token": "word"}))
    types = seen.total()
    inside = dict(types.select("word", pl.col("occurrences") - pl.col("initial")).rows())
    # At the start of a sentence, a word has the case that it mostly has elsewhere.
    lowered = [word for word, n in inside.items() if inside.get(word.lower(), 0) > n]
    table = pl.DataFrame(
        {"token": list(inside), "word": [lemmas(word) for word in inside]}, {"token": str, "word": pl.List(str)}
    )
    token = pl.col("token")
    cased = pl.when(pl.col("initial") & token.is_in(lowered)).then(token.str.to_lowercase()).otherwise(token)
    parts = (
        tokenise(lines)
        .with_columns(cased)
        .join(table, "token", maintain_order="left")
        .explode("word", empty_as_null=False)
        for lines in batches(files, "Lemmatising")
    )
    return write_sentences(parts, text)

"""German text as lemmas. Its compounds are single words already, but each is spread over several forms."""

import re

import numpy as np
import polars as pl

from compoundlab.corpus.languages import CLASSES, LETTERS, Rules, Shards
from compoundlab.progress import tracked
from compoundlab.words.german.lexicon import embedded_lexicon
from compoundlab.words.german.splitting import find_compounds, noun_lemma

# Each lemma is followed by its other forms.
_VERBS = """
    sein bin bist ist sind seid war waren sei wäre wären gewesen;
    haben habe hast hat hatte hatten hätte hätten gehabt;
    werden werde wird wurde wurden würde würden worden geworden; können kann konnte konnten könnte könnten;
    müssen muss musste mussten müsste; sollen soll sollte sollten; wollen will wollte wollten;
    dürfen darf durfte durften; kommen komme kommt kam kamen gekommen; lassen lässt ließ ließen;
    bringen bringt brachte brachten gebracht; stehen stand standen; entstehen entstand entstanden;
    fallen fällt fiel fielen; führen führte führten; denken dachte dachten; wissen wusste wussten;
    nennen nannte nannten; geben gibt gab gaben; gehen ging gingen"""
_ADJECTIVES = """
    groß größer größere größeren größte größten größter; letzt letzte letzten letzter letztes;
    wichtig wichtigste wichtigsten; erst erste ersten erster erstes"""
_OTHERS = """
    der; des; deren; unter; hinter; während; indem; schon; meist meiste meisten; laut; acht; sieben;
    ein eine einem einen einer eines; kein keine keinem keinen keiner keines; seine seinem seinen seiner seines;
    ihr ihre ihrem ihren ihrer ihres; dies diese diesem diesen dieser dieses; alle allem allen aller alles;
    jede jedem jeden jeder jedes; welche welchem welchen welcher welches; beide beiden beider;
    mehrere mehreren mehrerer; einige einigen einiger; manche manchen mancher; solche solchen solcher;
    andere anderem anderen anderer anderes"""

IRREGULAR = {
    form: (forms[0], pos)
    for pos, text in {"verb": _VERBS, "adjective": _ADJECTIVES, "other": _OTHERS}.items()
    for forms in map(str.split, text.split(";"))
    for form in forms
}


# A capital doesn't tell a noun from a name, but an article or a declined adjective before it mostly does.
_BEFORE_NOUN = r"^(d(er|ie|as|es|em|en)|ein|kein|sein|ihr|[iav]o?m|zu[mr]|beim|ins|\p{Ll}{2,}e[mnrs]?)$"
_PARTICIPLE = re.compile(
    r"(ab|an|auf|aus|durch|ein|fort|mit|um|vor|zu)?ge(?!h[tö]|l[ait]|n[eü]|sch[ie]|stalt|w[äi])\w+t(e[mnrs]?)?"
)
NAME_SHARE = 0.75


class German(Rules):
    word_pattern = rf"{LETTERS}(?:-{LETTERS})*"

    def split(self, chunks: pl.Series) -> pl.Series:
        """A hyphen divides a token, unless the whole is a word: *E-Mail*, *Fußball-Verein*."""
        tokens = super().split(chunks)
        hyphenated = chunks.str.contains(r"\p{L}-\p{L}")
        divided = [
            [
                part
                for token in row
                for part in ([token] if _whole(token.strip()) else re.split("(-)", token))
                if part.strip()
            ]
            for row in tokens.filter(hyphenated).to_list()
        ]
        order = np.argsort(np.argsort(hyphenated.to_numpy(), kind="stable"))
        return pl.concat([tokens.filter(~hyphenated), pl.Series(divided, dtype=tokens.dtype)])[order]

    def cased(self, word: pl.Expr) -> pl.Expr:
        return word

    def describe(self, types: pl.DataFrame, shards: Shards) -> pl.DataFrame:
        types = super().describe(types, shards)
        word, occurrences = pl.col("word"), pl.col("occurrences")
        if not types["lemma"].count():
            types = _lemmatised(types)
        if not types["tag"].count():
            listed = embedded_lexicon().words.filter(pos="noun")["lemma"].implode()
            types = types.with_columns(bare=_without_article(types, shards))
            is_bare = pl.col("bare").sum().over("word")
            is_name = ~word.is_in(listed) & (is_bare > NAME_SHARE * occurrences.sum().over("word"))
            pos = pl.when((pl.col("pos") == "noun") & is_name).then(pl.lit("name")).otherwise("pos")
            types = types.with_columns(pos=pos.cast(CLASSES))
        return types.with_columns(singular=word, named=(pl.col("pos") == "name") * occurrences)

    def closed_compounds(self, types: pl.DataFrame, min_count: int) -> pl.DataFrame:
        words = types.drop_nulls("word").group_by("word").agg(pl.col("occurrences", "named").sum())
        words = words.filter(pl.col("occurrences") >= min_count).sort("word")
        names = words.filter(pl.col("named") > NAME_SHARE * pl.col("occurrences"))["word"].implode()
        found = find_compounds(words["word"].to_list()).filter(~pl.col("compound").is_in(names))
        counts = words.select(compound="word", frequency="occurrences")
        return found.join(counts, "compound").sort("frequency", "compound", descending=[True, False])


def _whole(token: str) -> str | None:
    nouns = embedded_lexicon().nouns
    return next(
        (form for form in (token, token.replace("-", "")) if token[0].isupper() and form.lower() in nouns), None
    )


def _analysis(token: str) -> tuple[str, str]:
    """Lemma and class."""
    lexicon = embedded_lexicon()
    if "-" in token or token.istitle():
        return noun_lemma(_whole(token) or token if "-" in token else token), "noun"
    if token in IRREGULAR:
        return IRREGULAR[token]
    if _PARTICIPLE.fullmatch(token) and token in lexicon.forms["verb"]:  # the lexicon would make it eingesetzen
        return re.sub("e[mnrs]?$", "", token), "adjective"
    for pos in ("verb", "adjective"):
        if (row := lexicon.forms[pos].get(token)) is not None:
            return lexicon[row].lemma, pos
    return token, "other"


def _lemmatised(types: pl.DataFrame) -> pl.DataFrame:
    """At the start of a sentence, a word has the case that it mostly has elsewhere."""
    word, lower = pl.col("word"), pl.col("word").str.to_lowercase()
    inside = types.filter(~pl.col("initial")).drop_nulls("word").group_by("word").agg(pl.col("occurrences").sum())

    def uses(form: pl.Expr) -> pl.Expr:
        return form.replace_strict(inside["word"], inside["occurrences"], default=0, return_dtype=pl.Int64)

    types = types.with_columns(word=pl.when(pl.col("initial") & (uses(lower) > uses(word))).then(lower).otherwise(word))
    forms = types["word"].drop_nulls().unique()
    batches = [forms[start : start + 20_000] for start in range(0, len(forms), 20_000)]
    rows = [(form, *_analysis(form)) for batch in tracked(batches, "Lemmatising", len(batches)) for form in batch]
    table = pl.DataFrame(rows, {"word": str, "found": str, "guess": CLASSES}, orient="row")
    return (
        types.join(table, "word", "left", maintain_order="left")
        .with_columns(word="found", pos=pl.col("pos").fill_null(pl.col("guess")))
        .drop("found", "guess")
    )


def _without_article(types: pl.DataFrame, shards: Shards) -> np.ndarray:
    announces = types["key"].str.contains(_BEFORE_NOUN).fill_null(False).to_numpy()
    is_quote = types["form"].str.contains(r"^ ?[\p{Pi}\p{Pf}\p{Ps}\"]$").to_numpy()
    counts = types["occurrences"].to_numpy().copy()
    for shard in shards("Finding names"):
        ids = shard.ids[~is_quote[shard.ids]]
        np.subtract.at(counts, ids[1:][announces[ids[:-1]]], 1)
    return counts

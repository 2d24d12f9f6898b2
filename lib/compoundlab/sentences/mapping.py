"""All uses of a compound on one map, beside the uses of its words."""

import re
from collections.abc import Sequence

import polars as pl

from compoundlab import charts
from compoundlab.charts.result import Result, Rows
from compoundlab.corpus.corpus import Corpus
from compoundlab.errors import InputError, check_choice, check_whole
from compoundlab.sentences.evidence import encoder_for, vectors_of
from compoundlab.sentences.finding import Found, find, language_of, words_of
from compoundlab.sentences.judging import judge_sentences
from compoundlab.source import called
from compoundlab.spaces.projection import METHODS, UmapSettings, project
from compoundlab.spaces.vocabulary import MAX_TYPED
from compoundlab.words.spelling import pieces, readable
from compoundlab.words.uses import uses_in

MAX_USES = 2000
LISTED = 10


def map_uses(
    compound: str,
    sentences: Sequence[str] = (),
    corpus: Corpus | str | None = None,
    n: int = 40,
    language: str | None = None,
    method: str = "umap",
) -> Result:
    """Judge each use of a compound, and put them all on a map beside the uses of its words. It needs an encoder.

    Parameters
    ----------
    compound : str
        As you would type it.
    sentences : list of str
        Your own. One without the compound counts as a use of its words if it has one, and is otherwise reported.
    corpus : Corpus or str, optional
        A corpus or its path, from which further uses are taken.
    n : int
        At most so many uses come from the corpus: of the compound, and of each of its words.
    language : str, optional
        A code. Default: the corpus's, or that of the sentences.
    method : str
        "umap" or "pca".

    Returns
    -------
    Result
        `table` has the rows of `judge_sentences`, with their origin. `points` has the map: word, sentence, x and y.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.map_uses("front line", corpus="sotu").save("uses.pdf")  # doctest: +SKIP
    """
    source = called(map_uses, locals())
    check_whole("n", n, 1, MAX_USES)
    check_choice("projection", method, METHODS)
    lines = sentences.splitlines() if isinstance(sentences, str) else list(sentences)
    if not isinstance(compound, str) or not pieces(compound) or len(compound) > MAX_TYPED:
        raise InputError("Type a compound, such as “gold mine”.")
    if len(lines) > MAX_USES or not all(isinstance(line, str) for line in lines):
        raise InputError(f"sentences is a list of at most {MAX_USES:,} texts. For more, use judge_sentences.")
    corpus = corpus if corpus is None or isinstance(corpus, Corpus) else Corpus(corpus, language=language or "en")
    language = language or (corpus.language if corpus else language_of(compound, " ".join(lines[:20])))
    compound, words = readable(compound).strip(), words_of(compound, language)
    ends = list(dict.fromkeys((words[0], words[-1]))) if len(words) > 1 else []
    typed = [(line.strip(), "yours") for line in lines if line.strip()]
    taken = {text: quoted(corpus, text, n) for text in (compound, *ends)}
    rows = pl.DataFrame([*typed, *taken[compound]], {"sentence": str, "origin": str}, orient="row")
    if rows.is_empty():
        raise InputError(f"{corpus.name} has no “{compound}”." if corpus else f"Give some sentences with “{compound}”.")
    table = judge_sentences(rows.select(pl.lit(compound).alias("compound"), pl.all()), language=language)
    scored = table.drop_nulls("literal")
    found = [own for text in scored["sentence"] if (own := find(compound, text, language))]
    points = [scored.select("sentence", "origin", "literal", "reading", word="compound")]
    for word in ends if found else ():
        alone = []
        for text, origin in (*typed, *taken[word]):
            if not uses_in(text, words, language) and (uses := uses_in(text, [word], language)):
                alone.append((text, origin))
                found.append(Found(word, (word,), language, uses[0]))
        points.append(pl.DataFrame(alone, rows.schema, orient="row").with_columns(word=pl.lit(word)))
    placed, caption = pl.concat(points, how="diagonal").with_columns(x=0.0, y=0.0), ""
    encoder = encoder_for(language)
    if len(found) >= 3:
        vectors = vectors_of(found, encoder)
        settings = UmapSettings(n_neighbors=40, min_dist=0.5) if len(found) > 40 else None
        layout = project(vectors - vectors.mean(0), placed, method, settings)
        placed, caption = layout.table, f"{layout.method.upper()} map, which {layout.caption}"
        source = source.stating(maps=layout.settings)
    counts = ", ".join(f"{count} {name}" for name, count in scored["reading"].value_counts(sort=True).rows())
    missing = table.filter(pl.col("literal").is_null())["sentence"]
    lead = [f"{len(scored):,} use{'s' * (len(scored) != 1)}: {counts}."] * bool(len(scored))
    if len(missing):
        lead.append(f"{len(missing):,} not scored, without “{compound}”, such as “{missing[0][:80]}”")
    note = (
        f"By layer {encoder.layer} of {encoder.model}, and weights that never saw this compound. After the arrow: "
        "words that could stand in its place." + (f" Uses from {corpus.name}." if corpus else "")
    )
    parts = {"points": placed, "caption": caption, "words": [compound, *ends]}
    return Result(table, f"“{compound}” in sentences", note, _draw, source.stating(table), lead=lead, **parts)


def quoted(corpus: Corpus | None, text: str, n: int) -> list[tuple[str, str]]:
    """The sentence around each use, as far as the concordance has it."""
    if corpus is None:
        return []
    lines = corpus.concordance(text, n, 25).select("left", "match", "right", "source").rows()
    end = r"(?<=[a-zà-ÿ]{2}[.!?])\s"
    return [
        (f"{re.split(end, left + ' ')[-1]}{match} {re.split(end, right)[0]}".strip(), origin)
        for left, match, right, origin in lines
    ]


def _draw(found: Result) -> Rows:
    """Your own sentences come first. Others are taken evenly from idiomatic to literal."""
    scored = found.table.drop_nulls("literal")
    own, others = (
        scored.filter(origin="yours").tail(2 * LISTED),
        scored.filter(pl.col("origin") != "yours").sort("literal"),
    )
    room = min(max(LISTED - len(own), 0), len(others))
    listed = pl.concat([own, others[[round(at * (len(others) - 1) / max(room - 1, 1)) for at in range(room)]]])
    panels = [charts.use_list(listed, len(scored))] if len(listed) else []
    if found.caption:
        panels.append(charts.use_map(found.points, found.words, found.caption))
    return [panels] if panels else []

"""The words of the German lexicon, from Wiktionary's nouns and from plain word counts."""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from compoundlab.corpus.reading import blocks
from compoundlab.corpus.sources import corpus_files
from compoundlab.spaces.pipelines import read_pipeline

SCHEMA = {"lemma": str, "pos": str, "frequency": pl.Float32, "genders": str, "plurals": str, "forms": str}
UNSEEN = 0.1  # the frequency of a word that only Wiktionary has
_NAMES = "Toponym|Vorname|Nachname|Eigenname|Straßenname|Abkürzung"


class Noun(NamedTuple):
    genders: set[str]
    plurals: set[str]
    forms: set[str]


def frequencies(corpus: Path, pipeline: str) -> dict[str, float]:
    """The mean of a word's count in the corpus and the count that its rank in the pipeline suggests."""
    lines = (
        [line for part in block for line in part.text.split("\n")] for block in blocks(corpus_files(corpus), 10**7)
    )
    texts = (pl.Series("word", batch) for batch in lines)
    inside = (text.str.replace(r"^\W*\w+", "").str.extract_all(r"\p{L}+").explode() for text in texts)
    counts = dict(pl.concat(inside).drop_nulls().value_counts(sort=True).rows())
    ranked = [word for word in read_pipeline(pipeline).words if word.isalpha()]
    at_rank, knee = np.array(list(counts.values())), 50_000  # past the knee the corpus is too small to say
    ranks = np.arange(len(ranked))
    expected = at_rank[np.minimum(ranks, knee)] * np.maximum(ranks / knee, 1) ** -1.5
    web = dict(zip(ranked, expected.tolist(), strict=True))
    # The pipeline's list doesn't tell Ich from a sentence that starts with ich.
    web = {word: n if n >= web.get(word.lower(), 0) else min(n, 1) for word, n in web.items()}
    return {word: (counts.get(word, 0) + web.get(word, 0)) / 2 for word in sorted(counts.keys() | web.keys())}


def _row(lemma: str, pos: str, frequency: float, genders: set[str], plurals: set[str], forms: set[str]) -> tuple:
    rounded = float(f"{frequency:.2g}")  # which compresses far better
    return (
        lemma,
        pos,
        rounded,
        "".join(sorted(genders)),
        *(" ".join(sorted(s)).lower() for s in (plurals, forms - {lemma})),
    )


def _table(rows: list[tuple]) -> pl.DataFrame:
    return pl.DataFrame(sorted(rows), SCHEMA, orient="row")


def wiktionary_nouns(file: Path, counts: dict[str, float]) -> pl.DataFrame:
    table = pl.read_csv(file, infer_schema=False).filter(
        pl.col("lemma").str.contains(r"^\p{Lu}[\p{L}-]*\p{L}$")
        & ~pl.col("pos").str.contains("Affix|Gebunden|Buchstabe")
        # An adjective as a noun is listed once: Angehöriger, not also Angehörige.
        & ~(pl.col("pos").str.contains("adjektivisch") & pl.col("lemma").str.ends_with("e"))
    )

    def cells(pattern: str) -> pl.Expr:
        return pl.concat_list(pl.col(pattern)).list.drop_nulls().list.eval(pl.element().filter(_is_word()))

    has_plural = cells("^nominativ plural.*$").list.len() > 0
    table = table.select(
        "lemma",
        pl.col("pos").str.contains(_NAMES) & ~((pl.col("pos") == "Eigenname,Substantiv") & has_plural),  # Sonne
        genders=cells("^genus.*$"),
        plurals=cells("^nominativ plural.*$"),
        forms=cells("^.*(singular|plural).*$"),
    )
    nouns: dict[str, Noun] = defaultdict(lambda: Noun(set(), set(), set()))
    names = set()
    for lemma, is_name, *known in table.iter_rows():
        if is_name:
            names.add(lemma)
        else:
            for have, more in zip(nouns[lemma], known, strict=True):
                have.update(more)

    def count(word: str) -> float:
        return counts.get(word, UNSEEN)

    def own_uses(lemma: str, other: str) -> float:
        """How often the forms occur that only this one of the two words has."""
        return sum(counts.get(form, 0) for form in nouns[lemma].forms - nouns[other].forms - {lemma})

    def is_form_of(lemma: str, other: str) -> bool:
        """Whether a lemma is nearly always an inflected form in text: Gedanken and Reisen, but not Posten."""
        genders, plurals, forms = nouns[lemma]
        if other in forms or count(other) < count(lemma) * (0.2 if lemma.endswith("n") and genders else 5):
            return False
        is_infinitive = genders == {"n"} and not plurals
        return not genders or (lemma.endswith("n") and (is_infinitive or own_uses(lemma, other) < count(lemma) / 300))

    # Many entries have no table of forms. They get the regular ones that occur.
    for lemma, noun in nouns.items():
        if not noun.forms:
            endings = ("n", "s") if lemma.endswith(("e", "er", "el")) else ("e", "en", "es", "s")
            noun.forms.update(f for e in endings if (f := lemma + e) in counts and f not in nouns and f not in names)
    owners = defaultdict(list)
    for lemma, noun in nouns.items():
        for form in noun.forms - {lemma}:
            owners[form].append(lemma)
    lemmas = [lemma for lemma in nouns if not any(is_form_of(lemma, other) for other in owners.get(lemma, ()))]
    # A shared form (Medien) goes to the word that is more used. Its own forms count most: Media is also English.
    forms = defaultdict(set)
    for form, claims in owners.items():
        use = {one: count(one) + 20 * max(own_uses(one, other) for other in claims) for one in claims}
        forms[max(use, key=use.__getitem__)].add(form)
    inflected = {form for lemma in lemmas for form in forms[lemma] if count(lemma) > count(form) / 20}
    rows = [_row(lemma, "noun", count(lemma), *nouns[lemma][:2], forms[lemma]) for lemma in lemmas]
    named = [_row(name, "name", count(name), set(), set(), {name + "s"}) for name in names - inflected - nouns.keys()]
    return pl.concat([_table(rows), _table(named)])  # Rest before REST


def _is_word() -> pl.Expr:
    return pl.element().str.contains(r"^[\p{L}-]+$")


def unlisted_nouns(listed: pl.DataFrame, verbs: set[str], counts: dict[str, float]) -> pl.DataFrame:
    """Capitalised words that Wiktionary lacks: compounds, derivations and names."""
    lemmas = set(listed["lemma"].str.to_lowercase())
    lemma_of = {
        form: lemma.lower() for lemma, forms in listed["lemma", "forms"].reverse().rows() for form in forms.split()
    }
    known = lemmas | lemma_of.keys()
    known_with_ss = {word.replace("ß", "ss") for word in known}

    def is_bound(word: str) -> bool:
        """Forms that stand only before a hyphen: Wasch- und Gebirgs-."""
        return word + "en" in verbs or (word.endswith("s") and word[:-1] + "e" in lemmas)

    words = {
        word.lower(): n
        for word, n in counts.items()
        if re.fullmatch("[A-ZÄÖÜ][a-zäöüß]{3,}", word)
        and word.lower().replace("ß", "ss") not in known_with_ss
        and not is_bound(word.lower())
        and n != 0.5  # a word that the corpus has once may be a slip
        and (n > counts.get(word.lower(), 0) or word.endswith("n"))  # das Lernen
    }
    forms: dict[str, set[str]] = {word: set() for word in words}
    for word in sorted(words, key=len, reverse=True):
        bases = [word.removesuffix(ending) for ending in ("n", "en", "s", "es", "e", "nen") if word.endswith(ending)]
        bases = [base for base in bases if words.get(base, 0) > words[word] / 5 and not word.endswith("chen")]
        # A compound is inflected like its head.
        if at := next((at for at in range(3, len(word) - 3) if word[at:] in known), None):
            like_head = word[:at] + lemma_of.get(word[at:], "")
            bases = [] if word[at:] in lemmas else [like_head] if like_head in words or not bases else bases
        if bases and bases[0] not in known and bases[0] not in forms[word] and word != bases[0]:
            forms.setdefault(bases[0], set()).update({word}, forms.pop(word))
        elif bases:
            del forms[word]
    return _table([
        _row(word.capitalize(), "unlisted", max(words.get(word, 0), UNSEEN), set(), set(), inflected)
        for word, inflected in forms.items()
    ])  # fmt: skip


def verbs_and_adjectives(counts: dict[str, float]) -> pl.DataFrame:
    """Words that are known by their regular forms. The irregular forms of strong verbs stay words of their own."""
    lower = {word: n for word, n in counts.items() if word.islower() and n > counts.get(word.capitalize(), 0) / 50}
    rows = [_row("sonder", "adjective", lower["besondere"], set(), set(), set())]  # which lives on as a modifier
    for word, n in lower.items():
        # hoch, hohe; dunkel, dunkle; sauer, saure; leise, leiser
        stem = "hoh" if word == "hoch" else re.sub("(?<=[bdk])e(?=l$)|(?<=[ae]u)e(?=r$)|e$", "", word)
        declined = {stem + ending for ending in ("e", "en", "er", "es", "em")} & lower.keys()
        if (
            len(word) > 2
            and len(declined) >= 4
            and not (word.endswith("e") and stem in lower or re.match("ge.{3,}en$", word))
        ):
            rows.append(_row(word, "adjective", n + sum(lower[form] for form in declined), set(), set(), declined))
        elif re.fullmatch(".{3,}((?<!ei)en|eln|ern)", word) and word[:-2] + "em" not in lower:
            if word.endswith(("eren", "elen")) and lower.get(word[:-2] + "n", 0) > n:  # a slip for -ern
                continue
            stem = word[:-2] if word.endswith("en") else word[:-1]
            stem += "e" * bool(re.search("([dt]|[^aeiouäöürlmnh][mn]|ch[mn])$", stem))
            forms = {stem + ending for ending in ("t", "te", "ten", "st")} & lower.keys()
            is_inflected = (
                sum(lower.get(form, 0) for form in (*forms, "ge" + word, "geg" + word)) > n / 100
            )  # sondern is not
            if is_inflected and not lower.keys().isdisjoint({stem + "t", word + "d", word + "de", "ge" + word}):
                rows.append(_row(word, "verb", n + sum(lower[form] for form in forms), set(), set(), forms))
    return _table(rows)

"""The compounds and words of `en-everyday` and `de-everyday`."""

from itertools import zip_longest

import polars as pl
from candidates import gold_pairs, gold_words
from english_words import closed_compounds

import compoundlab as cl
from compoundlab.words.english import wordnet_compounds
from compoundlab.words.spelling import pieces, token
from compoundlab.words.tables import COLUMNS, MIN_OCCURRENCES
from compoundlab.words.wordnet import WordNet

MIN_PMI = 3  # bits; below this, pairs such as "day visit" are mostly chance


def english_candidates(corpus: cl.Corpus, wordnet: WordNet, wiktionary: pl.DataFrame) -> pl.DataFrame:
    """The two-word nouns of both dictionaries and of the gold sets, the discovered ones, and all nouns that can be
    cut into two words. Listing the last only files their plurals with them: the splitter decides on them later.
    """
    nouns = wiktionary.filter(pos="n")["word"].unique().sort()
    pairs = [pieces(noun.lower()) for noun in nouns.filter(nouns.str.contains(r"^[A-Za-z]+('s)?[ -][a-z]+$"))]
    rows = [(*pair, "_".join(pair)) for pair in [*pairs, *gold_pairs(wordnet).rows()]]
    words = {*wiktionary["word"], *(word for senses in wordnet.senses.values() for word in senses)}
    for noun in sorted(noun for noun in {*nouns, *wordnet.nouns} if noun.isalpha() and noun.islower()):
        cuts = [(noun[:at], noun[at:]) for at in range(3, len(noun) - 2)]
        rows += [(*cut, noun) for cut in cuts if cut[0] in words and cut[1] in words][:1]
    found = corpus.discover(min_count=MIN_OCCURRENCES).filter(pl.col("pmi") >= MIN_PMI).select(COLUMNS)
    tables = [wordnet_compounds(wordnet), pl.DataFrame(rows, list(COLUMNS), orient="row"), found]
    return pl.concat(tables).unique("compound", keep="first", maintain_order=True)


def common_words(wordnet: WordNet, wiktionary: pl.DataFrame) -> set[str]:
    """What either dictionary lists in lower case, as tokens."""
    listed = {lemma for synsets in wordnet.synsets.values() for synset in synsets.values() for lemma in synset.lemmas}
    listed |= set(wiktionary.filter(pl.col("pos") != "pn")["word"])
    return {token(word.split("(")[0]) for word in listed if word.islower()}  # WordNet has "galore(ip)"


def english_vocabulary(corpus: cl.Corpus, common: set[str]) -> list[str]:
    """Besides compounds and their parts: the dictionaries' words, forms in -ing, and all that are frequent."""
    word, seen = pl.col("word"), pl.col("occurrences")
    is_name = pl.col("named") > seen / 2
    words = corpus.joined.words.head(corpus.joined.size)
    least = pl.when(word.is_in(list(common))).then(10).when(is_name).then(300)
    least = least.when(word.str.contains("^[a-z]{7,}$") & ~word.str.contains("(s|ed)$")).then(20).otherwise(100)
    return [*words.filter(seen >= least)["word"], *gold_words()]


def definitions_of(wiktionary: pl.DataFrame, wordnet: WordNet | None = None) -> dict[str, list[str]]:
    """The definitions of each common noun, by its token. The dictionaries take turns, main senses first."""
    nouns = wiktionary.filter(pos="n").group_by("word", maintain_order=True).agg(pl.col("definition").drop_nulls())
    found = {token(word if wordnet is None else word.lower()): texts for word, texts in reversed(nouns.rows())}
    for lemma in sorted(wordnet.nouns) if wordnet else ():
        if lemma.split("_")[-1].islower():
            senses = [sense.definition for sense in wordnet.noun_senses(lemma.lower()) if lemma in sense.lemmas]
            turns = zip_longest(senses, found.get(word := token(lemma.lower()), ()))
            found[word] = list(dict.fromkeys(text for turn in turns for text in turn if text))
    return found


def english_compounds(corpus: cl.Corpus, wordnet: WordNet, definitions: dict[str, list[str]]) -> pl.DataFrame:
    """The corpus's open compounds, the dictionaries' nouns of three words, and the closed ones, or null parts."""
    pairs = corpus.listed.filter(pl.col("compound").str.contains("_")).select(COLUMNS)
    words = corpus.joined.words.filter(pl.col("occurrences") >= 5)
    new = words.filter(pl.col("occurrences") >= 10, pl.col("named") <= pl.col("occurrences") / 2)["word"]
    others = {word for pos in wordnet.PARTS_OF_SPEECH[1:] for word in wordnet.senses[pos]}
    nouns = {*definitions, *(word for word in new if word not in others and not word.endswith(("s", "ed")))}
    closed = closed_compounds(nouns, pairs, wordnet, definitions, dict(words.select("word", "occurrences").rows()))
    longer = [(*word.rsplit("_", 1), word) for word in sorted(definitions) if word.count("_") == 2]
    return pl.concat([pairs, closed, pl.DataFrame(longer, list(COLUMNS), orient="row")]).unique(
        "compound", keep="first", maintain_order=True
    )


def german_compounds(corpus: cl.Corpus, definitions: dict[str, list[str]]) -> pl.DataFrame:
    """The corpus's compounds, and Wiktionary's nouns that the splitter splits."""
    rows = [
        (*parts, word)
        for word in sorted(definitions)
        if word.istitle() and word.isalpha() and (parts := cl.split_compound(word))
    ]
    tables = [corpus.listed.select(COLUMNS), pl.DataFrame(rows, list(COLUMNS), orient="row")]
    return pl.concat(tables).unique("compound", keep="first", maintain_order=True)

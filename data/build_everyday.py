"""The recipe of `en-everyday` and `de-everyday`, their tables and their fits: python data/build_everyday.py --help"""

import argparse
import lzma
from pathlib import Path

import everyday_compounds as listing
import polars as pl
import slide_words
import torch
import wiktionary
from contexts import context_cosines
from definitions import definition_evidence
from english_words import with_missed
from torch.nn.functional import normalize

import compoundlab as cl
from compoundlab.cache import Step
from compoundlab.composition.shipped import write_fit
from compoundlab.words.spelling import token
from compoundlab.words.tables import COLUMNS, MIN_OCCURRENCES
from compoundlab.words.wordnet import WordNet

HERE = Path(__file__).parent
METHODS = {
    "en": cl.Blend(),
    "de": cl.Blend(
        [
            cl.SkipGram(160, epochs=6, sample=1e-4, add_contexts=True),
            cl.Counts(2, dimensions=160, most_frequent=15_000),
        ],
        dimensions=144,
    ),
}
CREDITS = {
    "en": "Vectors and counts: from Wikipedia (CC BY-SA), books, debates, talk and web text. "
    "Compounds: Wiktionary (CC BY-SA). Glosses: WordNet 3.0, © 2006 Princeton University.",
    "de": "Vectors and counts: from German Wikipedia and Klexikon (CC BY-SA), parliaments, plays and novels. "
    "Lemmas: Wiktionary (CC BY-SA).",
}
INDUCED_WORTH = 10  # occurrences, beside which a rare word's own count


class Recipe:
    def __init__(self, language: str, corpora: Path, wordnet: WordNet, dictionaries: Path, work: Path) -> None:
        self.language, self.name, self.corpora, self.work = language, f"{language}-everyday", corpora, work
        self.entries = wiktionary.entries(dictionaries, language)
        self.wordnet, self.candidates = wordnet if language == "en" else None, None
        self.definitions = listing.definitions_of(self.entries, self.wordnet)
        if language == "en":
            self.candidates = listing.english_candidates(self.corpus(), wordnet, self.entries)
            self.common = listing.common_words(wordnet, self.entries)
            self.compounds = listing.english_compounds(self.corpus(), wordnet, self.definitions)
        else:
            self.common = set(map(token, self.entries.filter(pl.col("pos") != "pn")["word"]))
            self.compounds = listing.german_compounds(self.corpus(), self.definitions)

    def corpus(self, min_count: int = 5) -> cl.Corpus:
        folders = [self.corpora / f"{self.language}-wiki", self.corpora / self.name]
        return cl.Corpus(
            folders, language=self.language, compounds=self.candidates, min_count=min_count, work=self.work
        )

    def space(self) -> cl.Space:
        corpus, whole = self.corpus(), self.corpus(min_count=1)
        keep = listing.english_vocabulary(corpus, self.common) if self.language == "en" else corpus.words["word"]
        base = cl.build_space(corpus, METHODS[self.language], max_words=1, keep=keep)
        words = self._chosen(whole, base)
        induced = cl.build_space(whole, cl.Induced(base), max_words=1, keep=words["word"])
        words = words.filter(pl.col("word").is_in([*base.words, *induced.words]))

        def rows_in(space: cl.Space) -> torch.Tensor:
            rows = torch.tensor([space.vocabulary.rows.get(word, -1) for word in words["word"]])
            return space.vectors[rows] * (rows >= 0)[:, None]

        seen = words["occurrences"].to_torch()[:, None]
        trained = rows_in(base)
        is_unsure = (seen < MIN_OCCURRENCES) | ~trained.any(1, keepdim=True)
        vectors = normalize(seen * trained + INDUCED_WORTH * is_unsure * rows_in(induced))
        banned = slide_words.unfit(words["word"].to_list(), self.language, self.entries, self.wordnet)
        has_vector = pl.all_horizontal(pl.col(COLUMNS).is_in(words["word"].implode()))
        compounds = self.compounds.filter(has_vector, ~pl.col("compound").is_in(list(banned)))
        provenance = base.provenance | {
            "corpus": f"{self.language}-wiki and {self.name}",
            "credits": CREDITS[self.language],
        }
        if self.language == "de":
            compounds = compounds.join(
                corpus.listed.select("compound", "modifier_pos"), "compound", "left", maintain_order="left"
            )
        lexicon = self._lexicon(words, set(compounds["compound"]), banned)
        lexicon = lexicon.with_columns(slide_words.crowding(vectors, lexicon["listed_as"].is_not_null()))
        return cl.Space(
            words["word"], vectors, name=self.name, lexicon=lexicon, compounds=compounds, provenance=provenance
        )

    def _chosen(self, whole: cl.Corpus, base: cl.Space) -> pl.DataFrame:
        """A rare word stays if it is a dictionary's compound, or a part of a compound that stays."""
        word, seen, words = pl.col("word"), pl.col("occurrences"), whole.joined.words
        compounds = self.compounds.drop_nulls().join(words, left_on="compound", right_on="word")
        least = MIN_OCCURRENCES if self.language == "de" else 10
        compounds = compounds.filter(pl.col("compound").is_in(list(self.definitions)) | (seen >= least))
        defined = self.compounds.drop_nulls().filter(pl.col("compound").is_in(list(self.definitions)))
        parts = {*compounds["modifier"], *compounds["head"], *self.common & {*defined["modifier"], *defined["head"]}}
        is_common = word.is_in(base.words) & (seen >= least)
        if self.language == "de":
            is_common &= (seen >= 100) | ((seen >= MIN_OCCURRENCES) & word.is_in(list(self.common)))
        return words.filter(is_common | word.is_in([*compounds["compound"], *parts]))

    def _lexicon(self, words: pl.DataFrame, compounds: set[str], banned: set[str]) -> pl.DataFrame:
        lexicon = words.select("word", frequency="occurrences", occurrences="occurrences")
        if self.wordnet is None:
            return lexicon.with_columns(slide_words.german_lists(words, compounds, self.common, banned))
        texts = (
            lzma.decompress((self.corpora / f"en-{name}-frequencies.tsv.xz").read_bytes())
            for name in ("wiki", "everyday")
        )
        counts = pl.concat(pl.read_csv(text, separator="\t", quote_char=None) for text in texts).group_by("word").sum()
        whole = pl.col("word").replace_strict(counts["word"], counts["count"], default=0)
        glosses = [self.wordnet.gloss(word, senses=2 if word in compounds else 1) for word in words["word"]]
        return lexicon.with_columns(
            slide_words.english_lists(words, self.common, banned, self.wordnet),
            frequency=pl.max_horizontal(whole, "occurrences"),
            gloss=pl.Series(glosses, dtype=pl.String),
        )

    def table(self, space: cl.Space) -> pl.DataFrame:
        """The evidence of definitions and contexts, in hundredths. Words that are no compounds have only their name."""
        words = with_missed(self.compounds) if self.language == "en" else self.compounds
        whole, compounds = self.corpus(min_count=1), words.drop_nulls()
        step = Step(self.work, "definitions", compounds.rows())
        table = step.once(lambda: {"table": definition_evidence(compounds, self.definitions, self.language)})["table"]
        defined = pl.selectors.float()
        table = table.with_columns(defined.fill_null(defined.mean().over("modifier", "head")))  # gold mine, goldmine
        seen = pl.col("compound").replace_strict(whole.words["word"], whole.words["frequency"], default=0)
        table = table.hstack(context_cosines(whole, compounds, space)).with_columns(occurrences=seen.cast(pl.Int32))
        table = table.filter((pl.col("occurrences") > 0) | pl.col("names_head").is_not_null())
        table = pl.concat([table, words.filter(pl.col("head").is_null())], how="diagonal").sort("compound")
        return table.with_columns((pl.selectors.float() * 100).round().cast(pl.Int8))

    def write(self) -> None:
        self.space().save(file := HERE / f"{self.name}.space", precision="int8")
        print(space := cl.load_space(file), flush=True)
        write_fit(cl.fit("kernel", space, cl.make_split(cl.load_compounds(space))), HERE / f"{self.name}.fit")
        self.table(space).write_parquet(HERE / f"{self.name}-compounds.parquet", compression_level=19)


def from_arguments(description: str) -> Recipe:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("language", choices=list(METHODS))
    parser.add_argument(
        "corpora", type=Path, help="folder with en-wiki/, en-everyday/, their frequencies, or the German ones"
    )
    parser.add_argument("wordnet", type=WordNet, help="folder with WordNet 3.0's data.noun")
    parser.add_argument("dictionaries", type=Path, help="folder with FreeDict's files, such as /usr/share/dictd")
    parser.add_argument("--work", type=Path, default=Path("everyday.work"), help="folder for finished steps")
    return Recipe(**vars(parser.parse_args()))


if __name__ == "__main__":
    from_arguments("Build a default space. Run it again to resume after an interrupt.").write()

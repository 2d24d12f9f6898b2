"""A corpus, and what can be asked of it. Each answer is worked out on first use, and its steps are kept on disk."""

import copy
import hashlib
import re
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import polars as pl

from compoundlab import cache
from compoundlab.corpus import concordance, counting, discovery, listing, paths
from compoundlab.corpus.english import English
from compoundlab.corpus.german import German
from compoundlab.corpus.joining import Joined
from compoundlab.corpus.languages import CLASSES, Rules
from compoundlab.corpus.passages import File, PassedOver, report
from compoundlab.corpus.sources import TAGGED, Texts, corpus_files, source_name
from compoundlab.corpus.tokens import Span, Tokens
from compoundlab.errors import InputError, check_choice, check_whole
from compoundlab.source import called, with_source
from compoundlab.spaces.vocabulary import MAX_TYPED
from compoundlab.storage import remember_read, write_bytes
from compoundlab.words.spelling import Language, pieces, token
from compoundlab.words.wordnet import WordNet
from compoundlab.workers import Workers, check_workers

LANGUAGES = {"en": English, "de": German}
KEPT_BYTES = 10_000_000_000  # of the other corpora in the cache


class Corpus:
    """Text, with its compounds joined into single words. It is read on first use, and only once.

    Parameters
    ----------
    source : str, Path or list
        A file, a folder, a pattern, a list of these, or "sotu" for the State of the Union addresses.
    language : str
        A code such as "de".
    compounds : list, DataFrame or Path, optional
        The compounds to join, as a list, a table or a file. Default: those that `discover` finds.
    wordnet : str, Path or WordNet, optional
        WordNet's folder, for its English compounds and definitions.
    min_count : int
        Occurrences that a word needs.
    format : str, optional
        What the files are, if their ending doesn't say: "text", "lines" (never wrapped), "paragraphs" (wrapped),
        "leipzig", "jsonl", "csv", "parquet", "xml", "wikiextractor", "conllu" or "vertical".
    encoding : str, optional
        Such as "cp1252" or "utf-16". Default: UTF-8, or what an XML file declares.
    text_field : str, optional
        The field, column or XML element that holds the text. Default: text.
    year_field : str, optional
        The field, column, element or attribute that holds the date. Default: year or date. With "filename", the
        year is taken from each file's name, even where it looks like a serial number.
    tagger : str, optional
        A spaCy pipeline that gives plain text its word classes.
    parse : bool
        Have the tagger find dependencies too.
    executor : str or Executor, optional
        Where the work runs: "here", "processes", or a Dask cluster. Default: here, until processes pay.
    work : str or Path, optional
        A folder for the finished steps. Default: the cache.

    Examples
    --------
    >>> import compoundlab as cl
    >>> cl.Corpus.of(["We like olive oil.", "Olive oil is dear."], compounds=["olive oil"]).words.row(0)
    ('olive_oil', 2)
    """

    def __init__(
        self,
        source: Texts,
        *,
        language: str = "en",
        compounds: listing.Listed | None = None,
        wordnet: str | Path | WordNet | None = None,
        min_count: int = 5,
        format: str | None = None,
        encoding: str | None = None,
        text_field: str | None = None,
        year_field: str | None = None,
        tagger: str | None = None,
        parse: bool = False,
        executor: Workers | None = None,
        work: str | Path | None = None,
    ) -> None:
        self.source = called(Corpus.__init__, locals())
        Language(language)
        check_whole("min_count", min_count, 1)
        check_workers(executor)
        self._find_files = partial(corpus_files, source, format, encoding, text_field, year_field)
        first, self.name = self.files[0], source_name(source)
        if language != "en" and wordnet is not None:
            raise InputError("WordNet lists English compounds. For another language, leave it out.")
        if parse and tagger is None:
            raise InputError("parse needs a tagger, such as en_core_web_sm. A CoNLL-U corpus needs neither.")
        if tagger is not None and first.format in TAGGED:
            raise InputError(f"{first.path.name} is tagged already. Leave the tagger out.")
        if (own := re.match("([a-z]{2,3})_(core|dep)_", str(tagger))) and own[1] != language:
            raise InputError(f"The tagger {tagger} is for {own[1]}, and the corpus's language is {language}.")
        self.language, self.min_count, self.executor = language, min_count, executor
        self._tagging = (None if tagger is None else str(tagger)), parse
        self._rules = LANGUAGES.get(language, Rules)(language)
        self.wordnet = WordNet(wordnet) if isinstance(wordnet, str | Path) else wordnet
        self._given = listing.given(compounds, self.wordnet, self._rules)
        self.work = _cached(self.files) if work is None else Path(work).expanduser().absolute()

    @cached_property
    def files(self) -> list[File]:
        self._passed = PassedOver()
        files = self._find_files(self._passed)
        for file in files:
            remember_read(file.path)
        return files

    @classmethod
    def of(cls, lines: Sequence[str], name: str = "sentences", min_count: int = 1, **options: Any) -> Corpus:
        """A small corpus from a list of sentences. The options are those of `Corpus`."""
        lines = [lines] if isinstance(lines, str) else list(lines)
        if not all(isinstance(line, str) for line in lines):
            raise InputError("Corpus.of takes a list of strings.")
        text = "\n".join(lines).encode(errors="replace")
        file = cache.cache_folder() / "corpora" / hashlib.sha256(text).hexdigest()[:16] / "sentences.txt"
        if not file.exists():
            write_bytes(file, text)
        format = "text" if any("\n" in line.strip() for line in lines) else "lines"
        corpus = cls(file, min_count=min_count, **{"work": file.parent, "format": format, **options})
        corpus.name, corpus.source = name, called(Corpus.of, locals())
        return corpus

    def __repr__(self) -> str:
        about = [f"{len(self.files):,} file" + "s" * (len(self.files) > 1)]
        if "joined" in vars(self):
            about += [f"{self.size:,} words", f"{self.joined.size:,} of them distinct and frequent enough"]
        return f"<Corpus {self.name} ({self.language}): {', '.join(about)}>"

    @cached_property
    def tokens(self) -> Tokens:
        tokens = Tokens(self.files, self._rules, *self._tagging, self.work, self.executor)
        report(self.name, self._passed + tokens.passed)
        return tokens

    @property
    def passed_over(self) -> pl.DataFrame:
        """The files, records, elements and dates that were left out: what, count."""
        passed = self.tokens.passed + self._passed
        return pl.DataFrame(list(passed.items()), {"what": str, "count": int}, orient="row")

    @cached_property
    def types(self) -> pl.DataFrame:
        step = cache.Step(self.work, "types", self.tokens.key)
        return step.once(lambda: {"types": self._rules.describe(self.tokens.types, self.tokens.shards)})["types"]

    @cached_property
    def joined(self) -> Joined:
        joined = Joined(self.tokens, self.types, self.listed, self._rules, self.min_count, self.work, self.executor)
        if not joined.size:
            raise InputError(f"No word occurs {self.min_count} times in {self.name}. Lower min_count.")
        return joined

    @property
    def size(self) -> int:
        """The number of running words, with a compound as one."""
        return int(self.joined.words["occurrences"].sum())

    @property
    def words(self) -> pl.DataFrame:
        """The words with at least ``min_count`` occurrences, commonest first: word, frequency."""
        return self.joined.words.head(self.joined.size).select("word", frequency="occurrences")

    @cached_property
    def attested(self) -> pl.DataFrame:
        """The compounds that are among the `words`."""
        return self.listed.filter(pl.col("compound").is_in(self.words["word"].implode()))

    @cached_property
    def compounds(self) -> pl.DataFrame:
        """The attested compounds, commonest first, with the frequency and the family size of each constituent."""
        found = [self.discover()] if self.has_classes else []
        return listing.with_families(listing.with_frequencies(self.attested, self.joined.words), *found)

    def discover(
        self,
        modifiers: str | Sequence[str] = "noun",
        measure: str = "log_likelihood",
        *,
        head_first: bool = False,
        min_count: int | None = None,
        significant: bool = True,
    ) -> pl.DataFrame:
        """Candidate compounds, best first, with frequency, log_likelihood, pmi, lmi and the sizes of their families.

        A candidate is a word of one of the classes ``modifiers`` and a noun. In German the splitter finds them.
        """
        source = called(Corpus.discover, locals())
        classes = [modifiers] if isinstance(modifiers, str) else list(modifiers)
        for name in classes:
            check_choice("word class", name, CLASSES.categories.to_list())
        check_choice("measure", measure, discovery.MEASURES)
        check_whole("min_count", min_count := self.min_count if min_count is None else min_count, 1)
        self.require_classes("Discovering compounds", " Or give a list of compounds.")
        self._rules.check_spelling(self.types, self.name)
        least = discovery.SIGNIFICANT if significant else None

        def find() -> cache.Part:
            table = self._rules.closed_compounds(self.types, min_count)
            if table is None:
                table = discovery.discover(self.tokens, self.types, classes, head_first, min_count, least)
            return {"found": listing.with_families(table)}

        step = cache.Step(self.work, "found", self.tokens.key, classes, head_first, min_count, least)
        found = step.once(find)["found"]
        return with_source(
            found.sort(measure, "compound", descending=[True, False]) if measure in found else found, source
        )

    def concordance(self, text: str, n: int = 10, width: int = 12) -> pl.DataFrame:
        """Up to ``n`` occurrences of a word or any compound, with ``width`` tokens on each side.

        The table has left, match, right, source and year.
        """
        check_whole("n", n, 1, 100_000)
        check_whole("width", width, 0, 1000)
        if not isinstance(text, str) or not pieces(text) or len(text) > MAX_TYPED:
            raise InputError("A concordance is of a word or a compound, such as “olive oil”.")
        wanted = listing.spelled(token(text), self.types, self._rules)
        return concordance.concordance(self.tokens, self.types, self._rules, wanted, n, width)

    def count(
        self, window: int = 5, contexts: str = "all", most_frequent: int | None = None, side: str = "both"
    ) -> counting.Cooccurrences:
        """How often each word has each context. The options are those of `Counts`."""
        return self.counted(counting.Contexts(window, contexts, most_frequent, side))

    def counted(self, settings: counting.Contexts) -> counting.Cooccurrences:
        if settings.contexts == "dependencies":
            self.require_parse("Dependency contexts")
        elif settings.contexts != "all":
            self.require_classes(f"Contexts of {settings.contexts}")
        return counting.count(self.joined, settings)

    def paths(
        self, pairs: pl.DataFrame | Sequence[tuple[str, str]], max_edges: int = 4, satellites: bool = False
    ) -> pl.DataFrame:
        """The dependency paths between the two words of each pair, in its first two columns: x, y, path, count.

        With ``satellites``, a path includes a word such as *other* that depends on one of its ends.
        """
        check_whole("max_edges", max_edges, 1, paths.MAX_EDGES)
        self.require_parse("Paths")
        return with_source(paths.paths(self.joined, pairs, max_edges, satellites), called(Corpus.paths, locals()))

    @property
    def years(self) -> pl.DataFrame:
        """The number of ``words`` in each ``year``, which is null for undated text."""
        return (
            self.tokens.years.filter(pl.col("words") > 0)
            .group_by("year")
            .agg(pl.sum("words"))
            .sort("year", nulls_last=True)
        )

    def between(self, first: int, last: int, share: float = 1) -> Corpus:
        """The text of these years as a corpus, or a random ``share`` of its lines. It joins this one's compounds."""
        check_whole("first", first, 0)
        check_whole("last", last, first)
        if not 0 < share <= 1:
            raise InputError("share is above 0, and at most 1.")
        span = Span(self.tokens, int(first), int(last), share, self.work)
        occurrences = span.types["occurrences"]
        named = pl.col("named") * occurrences // pl.max_horizontal("occurrences", 1)
        types = self.types.with_columns(occurrences=occurrences, named=named)
        part = self._copy(tokens=span, types=types, listed=self.attested, name=f"{self.name} {first}–{last}")
        part.source = called(Corpus.between, locals())
        return part

    def joining(self, compounds: Sequence[str]) -> Corpus:
        """This corpus with some more compounds joined."""
        added = listing.given(compounds, None, self._rules)
        return self._copy(listed=self.listed if added is None else listing.merged([self.listed, added]))

    def _copy(self, **changes: Any) -> Corpus:
        """A copy that joins its compounds anew."""
        made = copy.copy(self)
        for name in ("joined", "attested", "compounds"):
            vars(made).pop(name, None)
        vars(made).update(changes)
        return made

    def clear(self) -> None:
        """Delete the steps on disk, so that the files are read again as they are now."""
        if isinstance(vars(self).get("tokens"), Span):
            raise InputError(f"{self.name} is part of a corpus, and shares its steps. Clear the whole corpus.")
        cache.clear(self.work)
        for name in ("files", "tokens", "types", "listed", "joined", "attested", "compounds"):
            vars(self).pop(name, None)

    def require_classes(self, job: str, advice: str = "") -> None:
        if not self.has_classes:
            raise InputError(f"{job}: {self.name} has no word classes. Take a tagged corpus, or name a tagger.{advice}")

    def require_parse(self, job: str) -> None:
        if not self.is_parsed:
            raise InputError(f"{job}: {self.name} is not parsed. Take CoNLL-U, or name a tagger with parse=True.")

    @property
    def is_parsed(self) -> bool:
        return bool(self.types["relation"].count())

    @property
    def has_classes(self) -> bool:
        return self.language in LANGUAGES or bool(self.types["tag"].count())

    @cached_property
    def listed(self) -> pl.DataFrame:
        """The compounds that are looked for. In German a list only corrects the splitter and adds to its finds."""
        if self._given is not None and self.language != "de":
            return self._given
        found = self.discover().select(pl.col("^(modifier|head|compound|modifier_pos)$"))
        return listing.merged([found] if self._given is None else [self._given, found])


def _cached(files: Sequence[Any]) -> Path:
    """The corpus's folder in the cache, from which corpora that were last used long ago are dropped."""
    folder = cache.cache_folder() / "corpora" / cache.digest([str(file.path) for file in files])
    cache.make_room(folder, "*", KEPT_BYTES)
    return folder

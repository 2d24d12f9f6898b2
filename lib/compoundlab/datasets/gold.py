"""Public gold sets. Each is downloaded on first use, checked and cached; none is distributed with compoundlab."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import polars as pl

from compoundlab.datasets import gold_readers as read
from compoundlab.datasets import printed
from compoundlab.datasets.downloads import Download
from compoundlab.datasets.gold_files import FILES
from compoundlab.errors import check_choice
from compoundlab.source import called, with_source


@dataclass(frozen=True)
class GoldSet:
    files: Sequence[Download]
    parse: Callable[..., pl.DataFrame]  # is given the text of each file
    credit: str
    terms: str = "none stated"

    @property
    def citation(self) -> str:
        return f"{self.credit} (terms: {self.terms})"

    def load(self) -> pl.DataFrame:
        return self.parse(*(file.fetch(self.credit).read_text(encoding="utf-8") for file in self.files))


def _files(*names: str) -> list[Download]:
    """In a name, {} stands for each of the three parts."""
    return [FILES[name.format(part)] for name in names for part in (("train", "val", "test") if "{}" in name else "_")]


_REDDY, _CORDEIRO = "Reddy, McCarthy & Manandhar 2011", "Cordeiro, Villavicencio, Idiart & Ramisch 2019"
_CORDEIRO_FILES = _files("cordeiro/compounds90.txt", "cordeiro/compounds_ext.txt")
_GECODB = "Schäfer & Pankratz 2018; sample by Shmalts 2024", "CC BY-NC 4.0"
_HOSTED = "hosting repository Apache-2.0; none stated for the data"
_NCTTI = "Garcia, Kramer Vieira, Scarton, Idiart & Villavicencio 2021"
_SHWARTZ = "Shwartz 2019", "Apache-2.0"
_WORD_PAIRS = {
    "bless": "Baroni & Lenci 2011",
    "evalution": "Santus et al. 2015",
    "khn": "Necsulescu et al. 2015",
    "root09": "Santus et al. 2016",
}

GOLD_SETS = {
    "reddy": GoldSet(_files("reddy/ratings.txt"), read.reddy, _REDDY),
    "cordeiro": GoldSet(_CORDEIRO_FILES, read.cordeiro, _CORDEIRO),
    "the-280": GoldSet(_files("reddy/ratings.txt") + _CORDEIRO_FILES, read.the_280, f"{_REDDY}; {_CORDEIRO}"),
    "nctti": GoldSet(
        _files("nctti/data_en.tsv", "nctti/sentids_en.csv", "nctti/data_pt.tsv", "nctti/sentids_pt.csv"),
        read.nctti,
        _NCTTI,
    ),
    "nctti-pt": GoldSet(_files("nctti/data_pt.tsv"), read.nctti_ratings, f"{_CORDEIRO}; as given by {_NCTTI}"),
    "nctti-synonyms": GoldSet(_files("nctti/data_en.tsv"), read.nctti_synonyms, _NCTTI),
    "semeval2022": GoldSet(
        _files("semeval2022/train_zero_shot.csv", "semeval2022/dev.csv", "semeval2022/dev_gold.csv"),
        read.semeval2022,
        "Tayyar Madabushi, Gow-Smith, Garcia, Scarton, Idiart & Villavicencio 2022",
        "GPL-3.0",
    ),
    "farahmand": GoldSet(
        _files("farahmand/nonComp-judgments.csv"), read.farahmand, "Farahmand, Smith & Nivre 2015", "CC BY-SA 3.0"
    ),
    "ladec": GoldSet(
        _files("ladec/LADECv1-2019.csv"),
        read.ladec,
        "Gagné, Spalding & Schmidtke 2019",
        "CC BY-NC 4.0 (as reported by a third party)",
    ),
    "concrete-nn-printed": GoldSet([], printed.concrete_nn, f"10 of the 244 of Concrete-NN, {printed.SLIDES}"),
    "ghost-nn-printed": GoldSet([], printed.ghost_nn, f"13 of the 868 of GhoSt-NN, {printed.SLIDES}"),
    "hypernymy-printed": GoldSet([], printed.hypernymy, f"75 of the 1,099 of Feature-NN, {printed.SLIDES}"),
    "concreteness-printed": GoldSet([], printed.concreteness, f"25 of the 1,099 of Feature-NN, {printed.SLIDES}"),
    "brysbaert": GoldSet(_files("brysbaert/concreteness.txt"), read.brysbaert, "Brysbaert, Warriner & Kuperman 2014"),
    "mitchell-lapata": GoldSet(_files("mitchell-lapata/ratings.txt"), read.mitchell_lapata, "Mitchell & Lapata 2010"),
    **{
        f"tratz-{name}": GoldSet(
            _files(f"tratz/{name}/{{}}.tsv"), read.tratz, "Tratz 2011; splits by Shwartz & Waterson 2018", _HOSTED
        )
        for name in ("fine-random", "fine-lexical", "coarse-random", "coarse-lexical")
    },
    "oseaghdha": GoldSet(
        _files("oseaghdha/indices.txt", "oseaghdha/{}.txt"),
        read.oseaghdha,
        "Ó Séaghdha & Copestake 2007",
        "CC BY-SA 3.0",
    ),
    "fares": GoldSet(_files("fares/compound_types-NNP0.txt"), read.fares, "Fares 2016", "CC BY-NC-SA 3.0"),
    "shwartz-compounds": GoldSet(_files("shwartz-paraphrases/ncs_{}.txt"), read.compound_list, *_SHWARTZ),
    "shwartz-cooccurrence": GoldSet(_files("shwartz-paraphrases/cooccurrence_{}.jsonl"), read.paraphrases, *_SHWARTZ),
    "shwartz-backtranslation": GoldSet(
        _files("shwartz-paraphrases/backtranslation_{}.txt"), read.paraphrases, *_SHWARTZ
    ),
    **{
        name.replace("_", "-"): GoldSet(
            _files(f"shwartz-properties/{name}_{{}}.tsv"),
            read.properties,
            "Shwartz 2019, after McRae et al. 2005",
            "Apache-2.0",
        )
        for name in ("a_weapon", "different_colours", "is_round", "made_of_metal", "used_for_transportation")
    },
    "semeval2013": GoldSet(
        _files("semeval2013/train_gold.txt", "semeval2013/test_gold.txt"), read.semeval, "Hendrickx et al. 2013"
    ),
    **{
        name: GoldSet(
            _files(f"lexical-relations/{name}/{{}}.tsv"),
            read.word_pairs,
            f"{credit}; splits by Shwartz & Dagan 2016",
            _HOSTED,
        )
        for name, credit in _WORD_PAIRS.items()
    },
    "gecodb-dev": GoldSet(_files("gecodb/dev_1000.tsv"), read.gecodb, *_GECODB),
    "gecodb-train": GoldSet(_files("gecodb/train_50000.tsv"), read.gecodb, *_GECODB),
    "wikidata-de": GoldSet(
        _files("wikidata-de/compounds.tsv"),
        read.wikidata_de,
        "Wikidata lexeme editors",
        "none stated for the file; Wikidata lexemes are CC0",
    ),
}


def load_gold(name: str) -> pl.DataFrame:
    """Get a public data set. It is downloaded on first use.

    Parameters
    ----------
    name : str
        One of `gold_sets`.

    Returns
    -------
    DataFrame
        Its columns depend on the set.

    Examples
    --------
    >>> import compoundlab as cl
    >>> len(cl.load_gold("ghost-nn-printed"))
    13
    """
    check_choice("gold set", name, list(GOLD_SETS))
    return with_source(GOLD_SETS[name].load(), called(load_gold, locals()).stating(credits=GOLD_SETS[name].citation))


def gold_sets() -> pl.DataFrame:
    """List the public data sets that `load_gold` knows. Several may not be used commercially.

    Returns
    -------
    DataFrame
        Columns name, credit and terms.

    Examples
    --------
    >>> import compoundlab as cl
    >>> "reddy" in cl.gold_sets()["name"]
    True
    """
    rows = [(name, entry.credit, entry.terms) for name, entry in GOLD_SETS.items()]
    return pl.DataFrame(rows, ["name", "credit", "terms"], orient="row")

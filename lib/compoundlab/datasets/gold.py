"""Public gold sets. Each is downloaded on first use, checked and cached; none is distributed with compoundlab."""

import io
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from compoundlab.errors import InputError, check_choice
from compoundlab.storage import cache_folder

_GITHUB = "https://raw.githubusercontent.com"
_LINKS = ("s", "es", "n", "en", "e", "er", "ns", "ens")


@dataclass(frozen=True)
class GoldSet:
    file: str  # in the cache, and in the folder that COMPOUNDLAB_MIRROR names
    url: str
    sha256: str
    credit: str
    terms: str
    parse: Callable[[str], pl.DataFrame]

    def load(self) -> pl.DataFrame:
        return self.parse(self._fetch().read_text(encoding="utf-8"))

    def _fetch(self) -> Path:
        import pooch

        if mirror := os.environ.get("COMPOUNDLAB_MIRROR"):
            path = Path(mirror, self.file)
            if not path.is_file() or pooch.file_hash(str(path)) != self.sha256:
                raise InputError(
                    f"{path} is missing or changed. Replace it with {self.url}, or unset COMPOUNDLAB_MIRROR."
                )
            return path
        path = cache_folder() / "gold" / self.file
        pooch.get_logger().setLevel("WARNING")
        try:
            return Path(pooch.retrieve(self.url, self.sha256, path.name, path.parent))
        except (OSError, ValueError) as error:
            cause = "what arrived is not the expected file" if isinstance(error, ValueError) else "no connection"
            raise InputError(
                f"The data of {self.credit} could not be downloaded ({cause}). Try again online, or save {self.url} "
                f"as {path}."
            ) from error


def _mitchell_lapata(text: str) -> pl.DataFrame:
    """One row a judgement of two noun-noun compounds, from 1 (unlike) to 7."""
    table = pl.read_csv(io.StringIO(text), separator=" ").filter(type="compoundnouns")
    words = {"modifier_1": "s1lemma1", "head_1": "s1lemma2", "modifier_2": "s2lemma1", "head_2": "s2lemma2"}
    return table.select("participant", **words, rating="rating")


def _gecodb(text: str) -> pl.DataFrame:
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


def _wikidata_de(text: str) -> pl.DataFrame:
    """The rows whose parts, linking elements aside, are two nouns."""
    rows = []
    for word, *parts in (line.split("\t") for line in text.splitlines()):
        nouns = [part for at, part in enumerate(parts) if not (part in _LINKS and 0 < at < len(parts) - 1)]
        if len(nouns) == 2 and all(noun[:1].isupper() for noun in (word, *nouns)):
            rows.append((*nouns, word))
    return pl.DataFrame(rows, ["modifier", "head", "compound"], orient="row")


GOLD_SETS = {
    "mitchell-lapata": GoldSet(
        "mitchell-lapata/ratings.txt",
        f"{_GITHUB}/tianran/vecdcs/481dcbea42ff3f77a5ec647e63e47188a4c0d84c"
        "/acl2016_eval/phrase_similarity/original/mitchell_data.txt",
        "dfe02577b0aa0b85a2c9d26e94d224d52d10e32fafa467dbc4f4c65f9d089800",
        "Mitchell & Lapata 2010",
        "none stated",
        _mitchell_lapata,
    ),
    "gecodb-dev": GoldSet(
        "gecodb/dev_1000.tsv",
        f"{_GITHUB}/maxschmaltz/DEKOR/21dbd4a963e0faebead9619626f77f3ea86a1f1b/resources/datasets/dev_1000.tsv",
        "f994dd097853670e83d70a910cb546a17d94cacf852a5a0b6ee114b073b34920",
        "Schäfer & Pankratz 2018; sample by Shmalts 2024",
        "CC BY-NC 4.0",
        _gecodb,
    ),
    "wikidata-de": GoldSet(
        "wikidata-de/compounds.tsv",
        f"{_GITHUB}/karlb/wikdict-compound/40cab8e6f61745011e43c2aa9e4aa13932304f72"
        "/tests/wikidata/wikidata_grouped_de.tsv",
        "71d803fcbe4bdff65821d0fbb379c05cbb08456384917e72a3ec1b6e4bbb5edb",
        "Wikidata lexeme editors",
        "none stated for the file; Wikidata lexemes are CC0",
        _wikidata_de,
    ),
}


def load_gold(name: str) -> pl.DataFrame:
    """A gold set as a table. ``GOLD_SETS[name]`` has its credit and terms."""
    check_choice("gold set", name, list(GOLD_SETS))
    return GOLD_SETS[name].load()

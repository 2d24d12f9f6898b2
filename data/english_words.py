"""Which English words are closed compounds. The gold sets' analyses are not read."""

import re
from collections import Counter
from collections.abc import Iterable

import polars as pl

from compoundlab.words.english import BOUND, SUFFIXES, is_derived, split_closed_compounds
from compoundlab.words.spelling import singulars
from compoundlab.words.tables import COLUMNS
from compoundlab.words.wordnet import WordNet

_AFFIXED = re.compile(
    r"(ante|aqua|arch|auto|fore|homo|hydro|kilo|photo|post|radio|stereo)\+.*|.*\+.?(age|aging|ant|ate|ent|est|ing|ive)"
)
_PLACES = {"out", "over", "under"}  # before a noun they make a compound, and not a derived word: underdog
# Common words that these rules would take for compounds. The list is model-labelled.
_SIMPLE = frozenset(
    """albacore altercation alternative analog andiron archive baldrick bandanna bargain barrack barrow bennet
    bittern bobbin boondock brandish cabinet caprice carmine carnation carpal carpentry carpet carrack carton
    cartoon cartridge cashmere castrate catamount caterpillar chapman charlotte collapse collateral colleague
    colspan compaction companion copepod crappie decline declining demographic determiner deterrent earnest
    fanfare farthing ganglion garland garnet generating goodman havelock heathen hemlock hippie hippocampus
    hottest hottie incrementally introversion kitten knowledge lactone landscape landscaper legend leghorn
    lieutenant limerick malefactor mandate mandating mandrake mangold mangrove manoeuvre margrave marmite
    massacre metropole mimicking mission moderate molestation mustache newmarket newton nickelodeon paddock
    paleontology panache pantheist pantie pantomime parlance partaking partridge pastoral penchant pendragon
    penultimate peptide peptone phenylalanine pickwick plankton platform platformer portfolio pronouncement
    pyrophosphate quadrant rampart rapport rattan redaction reinforcing reinstatement repeater repeating
    reproach reptile rotten sagacity scarcity seamstress season shamrock shootout sinecure soundscape sparrow
    strangelove summerset tartan teething temporal thousand trafficking trimester unicorn uniform universe
    vaseline vigilante warrant washington windlass woodruff""".split()
)

# And those that they miss, also model-labelled. They are split when typed, but no composer learns from them.
_MISSED = """air+ship ale+house ale+wife back+gammon back+hoe bat+wing beach+comber bloat+ware bow+sprit
    break+through brew+pub brick+bat bug+bear butter+scotch carry+all cat+nip catch+all cell+mate chat+bot
    city+scape clod+hopper coffer+dam craw+fish cuttle+fish dew+lap dim+wit ding+bat dove+cote dub+step
    ear+muff ear+ring eaves+dropper egg+nog fore+arm get+away globe+trotter god+send god+son grand+son
    gun+ship gun+slinger hand+kerchief hang+out hash+rate hear+say helms+man hitch+hiker hitch+hiking
    honey+dew honey+suckle hop+scotch inn+keeper kill+joy land+scape lark+spur lock+jaw milk+sop monks+hood
    new+born nit+wit nose+gay photo+bomb play+date pod+cast post+man pull+over roe+buck sea+scape slug+fest
    sound+scape stale+mate star+ship start+up step+son sun+dew swash+buckler take+away web+cam
    weight+lifting work+out"""


def with_missed(compounds: pl.DataFrame) -> pl.DataFrame:
    rows = [(*cut.split("+"), cut.replace("+", "")) for cut in _MISSED.split()]
    return pl.concat([pl.DataFrame(rows, list(COLUMNS), orient="row"), compounds]).unique(
        "compound", keep="first", maintain_order=True
    )


def closed_compounds(
    words: Iterable[str], pairs: pl.DataFrame, wordnet: WordNet, definitions: dict[str, list[str]], seen: dict[str, int]
) -> pl.DataFrame:
    """Each of the words that can be cut in two. Modifier and head are null if it is no compound: *carpet*.

    A cut is *attested* by WordNet, by the open ``pairs``, or by a definition that has its head or both parts. Any other
    needs parts that are common words, and that stand in these positions elsewhere.
    """
    lower = {lemma for synsets in wordnet.synsets.values() for s in synsets.values() for lemma in s.lemmas}
    known = {word for word in lower | definitions.keys() if word.islower() and seen.get(word, 0) >= 5} - BOUND
    nouns = known & (wordnet.nouns | definitions.keys())

    known |= _PLACES

    def cuts(word: str) -> list[tuple[str, str]]:
        found = ((word[:at], word[at:]) for at in range(3, len(word) - 2))
        return [
            (m, h) for m, h in found if h in nouns and (m in known or (len(m) > 4 and m.removesuffix("s") in nouns))
        ]

    options = {word: found for word in sorted(words) if re.fullmatch("[a-z]{6,}", word) and (found := cuts(word))}
    spaced, by_wordnet = set(pairs.select("modifier", "head").rows()), split_closed_compounds(wordnet)

    def is_attested(word: str, cut: tuple[str, str]) -> bool:
        written = re.findall("[a-z]+", " ".join(definitions.get(word, ())).lower())
        defining = {*written, *(one for form in written for one in singulars(form))}
        return (
            by_wordnet.get(word) == cut
            or cut in spaced
            or set(cut) <= defining
            or (len(cut[1]) > 3 and cut[1] in defining)
        )

    attested = {cut for word, found in options.items() for cut in found if is_attested(word, cut)}
    closed, family = ([Counter(cut[side] for cut in each) for side in (0, 1)] for each in (attested, attested | spaced))

    def weight(cut: tuple[str, str]) -> float:
        if (
            cut[1] in SUFFIXES
            or _AFFIXED.fullmatch("+".join(cut))
            or is_derived(cut, known)
            or min(seen.get(part, 0) for part in cut) < 50
        ):
            return 0
        # Three letters turn up by chance inside many words, so only closed compounds vouch for them.
        first, second = (closed[n][part] if len(part) == 3 else family[n][part] + 1 for n, part in enumerate(cut))
        if len(cut[1]) > 3 and closed[1][cut[1]] > 1:  # a head that is usual in them vouches for its modifier
            first += family[0][cut[0]] > 1
        return first * second

    rows = []
    for word, found in options.items():
        cut = max(found, key=lambda cut: (cut in attested, weight(cut)))
        is_simple = word in _SIMPLE or cut[1] in ("ament", "hip", "teen")  # towns+hip
        rows.append((*(cut if not is_simple and (cut in attested or weight(cut) >= 2) else (None, None)), word))
    return pl.DataFrame(rows, list(COLUMNS), orient="row")

"""Which words of the default spaces may stand in a list of neighbours, and which are forms of one word."""

import re

import polars as pl
import torch

from compoundlab.words.german.lexicon import embedded_lexicon
from compoundlab.words.spelling import singulars, token
from compoundlab.words.tables import MIN_OCCURRENCES
from compoundlab.words.wordnet import WordNet

# What the dictionaries leave unmarked. Both lists are model-labelled.
_OFFENSIVE = {
    "en": r"fuck|shit|cunt|nigg[ae]|bitch|whore|slut|porn|masturbat|bastard|fagg|^wank(er|ing)?$|douche|dildo"
    r"|blow_?job|hand_?job|(^|_)(ass(hole|hat)?|(dumb|bad|smart|jack|fat|kick)ass|arse(hole)?|dick(head)?"
    r"|cock(sucker)?|pussy|tit(ty|tie)?|boob(ie)?|cum|jizz|piss(ed|ing)?|crap(py)?|fag|dyke|homo|tranny|retard(ed)?"
    r"|negro(es|id)?|negress|coon|chink|gook|spic|wop|kike|paki|jap|squaw|redskin|darky|darkie|mulatto|coolie"
    r"|gyp(sy|sies)|midget|spastic|twat|prick|boner|horny|turd|bollocks|bugger|goddamn(ed)?|skank|hooker|anal|orgasm"
    r"|butthole|scumbag|cuck|white_trash|half_breed)s?($|_)",
    "de": r"(?i)fick(?!t?ion)|schei(ß|ss)|arsch(?<!marsch)(?<!barsch)(?<!harsch)|\bhure|nutte|fotze|wichs|neger"
    r"|zigeuner|schwuchtel|kanake|schlampe|porno|titte|kacke|\bpiss|krüppel|\bmohr$|mulatt|polack|itzig$"
    r"|untermensch|\bweib(er)?$|bastard|judensau|spast",
}
_MARKED = (
    r"(?i)^[^:]{0,60}\b(vulgar|offensive|derogatory|slur|vulgär|derb|Schimpfwort|diskriminierend|trademark)\b[^:]*:"
    r"|^(misspelling|alternative (form|spelling)) of"
)
_USAGES = {"ethnic_slur", "obscenity", "trade_name", "trademark", "disparagement"}


def unfit(words: list[str], language: str, wiktionary: pl.DataFrame, wordnet: WordNet | None = None) -> set[str]:
    """Slurs, obscenities, product names and misspellings: by half of a word's senses, or by WordNet's first."""
    shares = wiktionary.drop_nulls().group_by("word").agg(share=pl.col("definition").str.contains(_MARKED).mean())
    found = set(map(token, shares.filter(pl.col("share") >= 0.5)["word"]))
    for word in words if wordnet else ():
        for sense in wordnet.noun_senses(word)[:1]:
            marks = {mark for usage in sense.usages for mark in wordnet.synsets["noun"][usage].lemmas}
            # A drug's trade names share their sense with its generic name.
            if marks & _USAGES - {"trade_name", "trademark"} or (marks & _USAGES and word not in sense.lemmas):
                found.add(word)
    return (found & set(words)) | set(filter(re.compile(_OFFENSIVE[language]).search, words))


def english_lists(words: pl.DataFrame, common: set[str], banned: set[str], wordnet: WordNet) -> pl.Series:
    """``listed_as`` for a table of word, occurrences and named: null to hide, the lemma of a form, or else empty."""
    seen = dict(words.select("word", "occurrences").rows())
    irregular = dict(line.split()[:2] for pos in ("noun", "verb") for line in (wordnet.folder / f"{pos}.exc").open())

    def lemma(word: str) -> str | None:
        stem = re.sub("(ing|ed)$", "", word)
        verbs = [stem, stem + "e", re.sub(r"(.)\1$", r"\1", stem)] if stem != word and len(stem) > 2 else []
        forms = [irregular.get(word), *(form for form in verbs if form in wordnet.senses["verb"]), *singulars(word)]
        return next((form for form in forms if form in common and 5 * seen.get(form, 0) > seen[word] / 20), None)

    def listed_as(word: str, occurrences: int, named: int) -> str | None:
        is_word = word in common or (
            "_" in word and occurrences >= 50 and all(part in common for part in word.split("_"))
        )
        if not is_word or word in banned or len(word) < 3 or occurrences < MIN_OCCURRENCES or named > occurrences / 2:
            return None
        base = lemma(word)
        return None if base and base in singulars(word) and seen[base] > occurrences else base or ""

    return pl.Series("listed_as", [listed_as(*row) for row in words.rows()], pl.String)


def german_lists(words: pl.DataFrame, compounds: set[str], common: set[str], banned: set[str]) -> pl.Series:
    """The words are lemmas already. Those of Wiktionary are shown, and the splitter's compounds."""
    kinds = embedded_lexicon().words
    nouns, names = (set(kinds.filter(pos=pos)["lemma"]) for pos in ("noun", "name"))
    fit = (compounds | common | (nouns - names)) - banned
    word, seen = pl.col("word"), pl.col("occurrences")
    is_shown = (
        word.is_in(list(fit)) & (seen >= MIN_OCCURRENCES) & (pl.col("named") <= seen / 2) & (word.str.len_chars() > 1)
    )
    return words.select(listed_as=pl.when(is_shown).then(pl.lit(""))).to_series()


def crowding(vectors: torch.Tensor, is_shown: pl.Series) -> pl.Series:
    """For each word that lists show, its mean cosine with the ten nearest of them."""
    shown = vectors[is_shown.to_torch()]
    means = torch.cat([(batch @ shown.T).topk(11).values[:, 1:].mean(1) for batch in shown.split(2000)])
    empty = pl.Series("crowding", [None] * len(vectors), pl.Float64)
    return empty.scatter(is_shown.arg_true(), pl.Series(means.double().numpy()).round(2))

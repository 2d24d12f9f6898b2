"""Turning text into tokens, with each compound as one token."""

from collections.abc import Collection

import polars as pl

from compoundlab.spelling import pieces, plurals

# A word keeps the hyphen before it. Punctuation is a token, so that "olive, oil" is not a pair.
_TOKEN = r"-?\p{L}[\p{L}\p{M}]*(?:'\p{L}+)?|\p{N}[\p{L}\p{N}]*(?:[.,]\p{N}+)*|\S"
# With one of these, two words are a compound only when hyphenated or in capitals: a has-been, vitamin A.
_FUNCTION_WORDS = frozenset(
    "a about after all an and are around as at away be been between by do down for from has have he her how i "
    "in is it me my no not of off on or out over she so the through to under up we what who with you".split()
)
_ALSO_MODIFIERS = frozenset({"away", "down", "up"})  # before a noun they are adjectives: down payment
NAME_MARK = "/name"


def tokenise(lines: list[str]) -> pl.DataFrame:
    """One row a token: line, word (lower case), possessive, hyphen (before it), capital, upper, initial."""
    text = pl.col("text").str.normalize("NFC").str.replace_many(["’", "\u2010", "\u2011", "_"], ["'", "-", "-", "-"])
    token = pl.col("token")
    tokens = (
        pl.DataFrame({"text": lines}, schema={"text": pl.String})
        .with_row_index("line")
        .select("line", token=text.str.extract_all(_TOKEN))
        .explode("token", empty_as_null=False)
        .drop_nulls()
    )
    # Every question is asked once for each distinct token, not for each occurrence.
    bare = token.str.strip_prefix("-")
    types = tokens.select(token.unique()).with_columns(
        word=pl.when(bare.str.contains(r"^\p{L}"))
        .then(bare.str.to_lowercase().str.strip_suffix("'s"))
        .when(bare.str.contains(r"^\p{N}"))
        .then(pl.lit("0")),
        possessive=token.str.ends_with("'s"),
        hyphen=token.str.starts_with("-"),
        capital=bare.str.contains(r"^\p{Lu}\p{Ll}"),
        upper=bare.str.contains(r"^\p{Lu}+$"),
        opens=token.is_in([".", "!", "?", ":"]),
    )
    new_line = pl.col("line").ne_missing(pl.col("line").shift())
    return (
        tokens.join(types, on="token", how="left", maintain_order="left")
        .with_columns(initial=new_line | pl.col("opens").shift(fill_value=True))
        .drop("token", "opens")
    )


class Joiner:
    """Finds the given compounds (``olive_oil``, ``honeymoon``) with their plural and hyphenated spellings."""

    def __init__(self, compounds: pl.DataFrame) -> None:
        pairs: dict[tuple[str, bool, str], tuple[str, bool]] = {}
        closed: dict[str, str] = {}
        rows = compounds.select("modifier", "head", "compound").rows()
        # Plurals are entered first: where a list has "civil right" and "civil rights", they are one compound.
        for inflect in (plurals, lambda word: [word]):
            for *_, compound in rows:
                if len(pieces(compound)) == 2:
                    first, second = pieces(compound)
                    needs_hyphen = second in _FUNCTION_WORDS or first in _FUNCTION_WORDS - _ALSO_MODIFIERS
                    for form in inflect(second):
                        key = (first.removesuffix("'s"), first.endswith("'s"), form)
                        pairs.setdefault(key, (compound, needs_hyphen))
                    continue
                for form in inflect(compound):
                    closed.setdefault(form, compound)
        for modifier, head, compound in rows:
            for form in (head, *plurals(head)) if compound == modifier + head else ():
                pairs.setdefault((modifier, False, form), (closed[compound], True))  # honey-moon
        self._closed = closed
        self._pairs = pl.DataFrame(
            [(*key, *value) for key, value in pairs.items()],
            schema={"word": str, "possessive": bool, "next": str, "compound": str, "needs_hyphen": bool},
            orient="row",
        )

    def mark(self, lines: list[str]) -> pl.DataFrame:
        """The tokens, with the ``compound`` that starts at each. Neighbouring compounds may overlap."""
        follows = pl.col("line") == pl.col("line").shift(-1)
        is_name = pl.col("capital").shift(-1)  # the White House
        in_capitals = pl.col("upper") & ~pl.col("initial")
        is_marked = pl.col("hyphen").shift(-1) | in_capitals | in_capitals.shift(-1)
        return (
            tokenise(lines)
            .with_columns(next=pl.when(follows & ~is_name).then(pl.col("word").shift(-1)))
            .join(self._pairs, on=["word", "possessive", "next"], how="left", maintain_order="left")
            .select(
                "line",
                pl.col("word").replace(self._closed),
                named=pl.col("capital") & ~pl.col("initial"),
                compound=pl.when(~pl.col("needs_hyphen") | is_marked).then("compound"),
            )
        )

    def join(self, lines: list[str], needy: Collection[str] = (), names: Collection[str] = ()) -> pl.DataFrame:
        """One row a token of the joined text: line, word, named.

        Of two overlapping compounds the left one is joined (*high_school student*), unless the right one
        is ``needy`` and has no occurrences to spare. Two needy ones take turns. The words in ``names`` get a
        token of their own where they are capitalised inside a sentence, so *Apple* does not colour *apple*.
        """
        found = pl.col("compound").is_not_null()
        wanted, starts, claim = pl.col("wanted"), pl.col("starts"), pl.col("claim")
        at = pl.int_range(pl.len())
        rival = pl.max_horizontal(claim.shift(1, fill_value=0), claim.shift(-1, fill_value=0))
        run_start = pl.when(~wanted).then(at + 1).forward_fill().fill_null(0)
        word = pl.col("word")
        return (
            self.mark(lines)
            .with_columns(claim=pl.when(pl.col("compound").is_in(list(needy))).then(1 + at % 2).otherwise(0))
            .with_columns(wanted=found & (claim >= rival))
            .with_columns(starts=wanted & ((at - run_start) % 2 == 0))
            .filter(~starts.shift(fill_value=False) & word.is_not_null())
            .select(
                "line",
                word=pl.when(starts)
                .then("compound")
                .when(pl.col("named") & word.is_in(list(names)))
                .then(word + NAME_MARK)
                .otherwise(word),
                named=pl.col("named") & ~starts,
            )
        )

import polars as pl
import pytest
import torch

import compoundlab as cl
from compoundlab.spaces.lookup import compound_index
from compoundlab.words.compound import Compound


def test_olive_oil_is_literal_and_melting_pot_is_not():
    oil, pot = cl.explore("olive oil"), cl.explore("melting pot")
    assert (oil.reading.verdict, pot.reading.verdict) == ("literal", "idiomatic")
    assert oil.scores["rank"][0] == 1 and pot.scores["rank"][0] > 50
    assert oil.about["gloss"] == "oil from olives"


def test_the_lists_are_the_neighbours_of_the_held_out_and_the_observed_vector(toy, toy_split):
    modifier, head, compound = toy_split.train.row(0)
    found = cl.explore(compound, toy, k=8)
    model = cl.fit("kernel", toy, toy_split)
    composed = toy.neighbours(model.held_out(modifier, head), 9).filter(pl.col("word") != compound)["word"][:8]
    observed = toy.neighbours(compound, 8)["word"]
    assert found.table["word"].to_list() == [*composed, *observed]
    assert set(found.table.filter("in_other_list")["word"]) == set(composed) & set(observed)
    assert found.scores["overlap"][0] == len(set(composed) & set(observed))
    assert found.scores["rank"][0] == cl.evaluate(model, toy, toy_split.train[:1]).table["rank"][0]


def test_rare_words_are_not_neighbours(english):
    table = cl.explore("parsley cake", k=30).table
    assert len(table) == 30 and table["occurrences"].min() >= 20


def test_the_percentile_places_the_cosine_among_the_held_out_ones(toy, toy_split):
    cosines = cl.evaluate(cl.fit("kernel", toy, toy_split), toy, toy_split.train).table["cosine"]
    scores = cl.explore(toy_split.test["compound"][0], toy).scores.row(0, named=True)
    assert scores["percentile"] == pytest.approx(100 * (cosines < scores["cosine"]).mean())


def test_hiding_shared_constituents_refills_the_lists():
    shown, hidden = (cl.explore("railway station", hide_shared=hide).table for hide in (False, True))
    assert shown["shares_constituent"].any() and not hidden["shares_constituent"].any()
    assert len(hidden) == 20


@pytest.mark.parametrize(
    ("word", "shares"),
    [("olives", True), ("palm_oil", True), ("oilfield", True), ("soil", False), ("butter", False)],
)
def test_what_shares_a_constituent(english, word, shares):
    assert compound_index(english).shares_constituent(word, Compound("olive", "oil", "olive_oil")) == shares


def test_a_new_compound_has_only_a_composed_side():
    found = cl.explore("parsley cake", compare="addition")
    assert found.table["source"].unique(maintain_order=True).to_list() == ["kernel", "addition"]
    assert found.scores["rank"].to_list() == [None, None]
    assert "There is no observed vector" in found.reading.sentences[-1]
    assert "observed" not in found.map("pca").table["role"]


def test_a_rare_compound_is_flagged():
    rare = cl.load_compounds(min_occurrences=1).filter(pl.col("occurrences") == 2, pl.col("head") == "oil")
    assert "only 2 times, so its observed vector is less sure" in cl.explore(rare["compound"][0]).reading.cautions[0]


def test_a_composer_that_misses_everything_is_flagged_and_leaves_the_verdict_alone():
    reading = cl.explore("olive oil", composer="mul").reading
    assert reading.verdict == "literal" and "mul misses most compounds" in reading.cautions[0]


def test_a_list_is_fit_for_a_slide():
    for typed in ("coffee cup", "gold mine", "pop star", "swear word", "Kaffeetasse"):
        found = cl.explore(typed, k=30)
        lemma = compound_index(found.space).lemma
        for _, words in found.table.group_by("source").agg("word").rows():
            assert len({*map(lemma, [*words, found.compound.word or ""])}) == 31
    assert {"mugs", "starbucks", "definately", "shit"}.isdisjoint(
        set(cl.load_space().words) - compound_index(cl.load_space()).hidden
    )


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Olive Oils", ("olive", "oil", "olive_oil")),
        ("honey-moon", ("honey", "moon", "honeymoon")),
        ("Honeymoon", ("honey", "moon", "honeymoon")),
        ("hedge hog", ("hedge", "hog", "hedgehog")),
        ("Parsley  cake", ("parsley", "cake", None)),
    ],
)
def test_what_is_typed(english, typed, expected):
    assert compound_index(english).resolve(typed) == Compound(*expected)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("meltng pot", "Did you mean melting pot"),
        ("honeymon", "Did you mean honeymoon"),
        ("big olivve oil", "“olivve” is not in the space"),
        (" ", "Type a compound"),
        ("x" * 10**6, "Type a compound"),
    ],
    ids=lambda value: value[:12],
)
def test_what_cannot_be_explored_says_why(typed, message):
    with pytest.raises(cl.InputError, match=message):
        cl.explore(typed)


def test_suggestions_while_typing(english):
    complete = compound_index(english).complete
    assert complete("Olive")[0] == "olive oil"
    assert complete("melting-p") == ["melting point", "melting pot"]
    assert "honeymoon" in complete("moon", 99)
    assert complete("(") == complete("") == []


@pytest.fixture(scope="module")
def linked():
    """A capitalised list with linking elements, over lower-case vectors that can only be memorised."""
    rng = torch.Generator().manual_seed(0)
    simple = torch.randn(20, 64, generator=rng)
    rows = [(f"M{m}", f"H{h}", f"M{m}sh{h}") for m in range(10) for h in range(10)]
    words = [f"{side}{n}" for side in "mh" for n in range(10)] + [f"m{n}s" for n in range(10)]
    vectors = torch.cat([simple, simple[:10], torch.randn(100, 64, generator=rng)])
    table = pl.DataFrame(rows, ["modifier", "head", "compound"], orient="row")
    return cl.Space(words + [row[2].lower() for row in rows], vectors, compounds=table)


def test_every_way_of_typing_a_linked_compound_is_held_out(linked):
    split = cl.make_split(linked.compounds)
    modifier, head, compound = split.train.row(0)
    found = [cl.explore(text, linked) for text in (compound, f"{modifier} {head}", f"{modifier}s {head}")]
    assert {each.compound for each in found} == {Compound(modifier.lower(), head.lower(), compound.lower())}
    model = cl.fit("kernel", linked, split)
    assert torch.equal(model.held_out(modifier + "s", head), found[0].vectors["kernel"])
    assert linked.similarity(model.compose(modifier, head), compound) > found[0].scores["cosine"][0] + 0.3


def test_a_space_without_a_compound_list_works_with_a_fixed_formula(toy):
    bare = cl.Space(toy.words, toy.vectors)
    assert cl.explore(toy.words[50], bare).scores["rank"][0] >= 1
    with pytest.raises(cl.InputError, match="Choose the composer addition"):
        cl.explore(toy.words[50], bare, "kernel")
